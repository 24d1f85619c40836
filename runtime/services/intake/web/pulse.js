// Asks the box how it is, for as long as the page is in view, and tells whoever watches.

import { call } from "./api.js";

const EVERY_MS = 1500;
const beats = new EventTarget();

/** @type {{ latest?: Pulse, fault?: Fault & { code?: string } }} */
export const box = {};

export async function beat() {
  try {
    box.latest = await call("pulse");
    box.fault = undefined;
  } catch (fault) {
    box.fault = /** @type {Fault} */ (fault);
  }
  beats.dispatchEvent(new Event("beat"));
}

export const pause = () => new Promise((resolve) => setTimeout(resolve, EVERY_MS));

export async function keepBeating() {
  for (;;) {
    await pause();
    if (!document.hidden) await beat();
  }
}

/**
 * Calls `changed` whenever what `pick` gives is new. If that fails, the next beat tries again.
 * @type {(pick: () => unknown, changed: () => unknown, signal?: AbortSignal) => void}
 */
export function watch(pick, changed, signal) {
  let known = JSON.stringify(pick());
  const look = async () => {
    const before = known;
    known = JSON.stringify(pick());
    try {
      if (known !== before) await changed();
    } catch {
      known = "";
    }
  };
  beats.addEventListener("beat", look, { signal });
}

/** @type {(work: () => unknown, signal: AbortSignal) => void} */
export const onEachBeat = (work, signal) => watch(Math.random, work, signal);

export const waiting = () => box.latest?.standing?.waiting ?? [];

/** @type {() => Promise<Pulse & { standing: Standing }>} */
export async function fresh() {
  await beat();
  const { status, standing } = box.latest ?? {};
  if (box.fault || !status || !standing) {
    throw box.fault ?? { message: "the approval service has stopped", next_step: "It restarts." };
  }
  return { status, standing };
}
