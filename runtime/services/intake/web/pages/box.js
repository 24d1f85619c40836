// How the box is: its services, model, key and gauges, and whom it may contact.

import { call } from "../api.js";
import { fill, h } from "../dom.js";
import { explain } from "../errors.js";
import {
  badge,
  card,
  facts,
  heading,
  hint,
  item,
  list,
  notice,
  secret,
  state,
  trouble,
} from "../parts.js";
import { box, fresh, onEachBeat, watch } from "../pulse.js";
import { route } from "../router.js";
import { capital, count, prose, sentence, size } from "../words.js";

const TABS = [
  ["/box", "Status"],
  ["/box/accounts", "Accounts"],
  ["/box/security", "Security"],
  ["/box/certificate", "Certificate"],
  ["/box/routines", "Routines"],
  ["/box/upkeep", "Updates and backups"],
];

/** @type {[keyof Layers, string][]} */
const LAYERS = [
  ["no_capabilities", "No capabilities"],
  ["no_new_privs", "No new privileges"],
  ["landlock", "Landlock"],
  ["seccomp", "seccomp"],
];

export function boxHeading() {
  const links = TABS.map(([page, name]) =>
    h("a", { href: `#${page}`, "aria-current": page === route() && "page" }, name),
  );
  const title = TABS.find(([page]) => page === route())?.[1] ?? "";
  const others = [
    h("a.on-phones", { href: "#/activity" }, "Activity"),
    h("a.on-phones", { href: "#/agents" }, "Agents"),
  ];
  return [h("nav.tabs", { "aria-label": "The box" }, links, others), heading(title)];
}

/** @type {(draw: (status: Status) => Part, signal: AbortSignal) => Part} */
function live(draw, signal) {
  const element = h("div.stack");
  const show = () => fill(element, box.latest && draw(box.latest.status));
  watch(() => box.latest?.status, show, signal);
  show();
  return element;
}

/** @type {(service: ServiceStatus & { state: "starting" }) => Part} */
function starting({ doing, progress }) {
  const figure = progress?.unit === "bytes" ? size : String;
  const far = progress ? `: ${figure(progress.done)} of ${figure(progress.total)}` : "";
  const label = capital(doing ?? "starting");
  return [
    h("p", label + far),
    h("progress", { value: progress?.done, max: progress?.total, "aria-label": label }),
  ];
}

/** @type {(signal: AbortSignal) => Part} */
export const modelState = (signal) =>
  live(({ model, device, services }) => {
    const service = services.find((it) => it.name === "inference");
    if (service?.state === "starting") return starting(service);
    if (service?.state === "failed") return trouble(service.error);
    if (!model || model === "none") return h("p", "This box runs without a model.");
    return [h("p", badge("good", "Ready"), " ", model), hint(`On: ${device}. `, service?.note)];
  }, signal);

/** @type {(service: ServiceStatus) => Part} */
function row(service) {
  const { name, state: now, sandbox, restarts, note } = service;
  const layers = LAYERS.map(([layer, label]) =>
    sandbox?.[layer] ? badge("calm", label) : now === "ready" && badge("bad", `Missing: ${label}`),
  );
  const detail = [
    h("div.row.tight", layers),
    name === "agent" && note && h("div", sentence(note)),
    restarts > 0 && h("div", `Restarted ${count(restarts, "time")}`),
    service.state === "failed" && h("div", sentence(explain(service.error).cause)),
  ];
  return item([name, " ", state(now)], detail);
}

/** @type {(label: string, room: Room | null) => [string, Part]} */
function gauge(label, room) {
  if (!room) return [label, "Cannot be read"];
  const { total, available } = room;
  const bar = h("progress", {
    value: total - available,
    max: total,
    "aria-label": `${label} in use`,
  });
  return [label, [bar, `${size(available)} free of ${size(total)}`]];
}

/** @type {Page} */
export async function status({ signal }) {
  const [{ status: now }, hosts] = await Promise.all([
    fresh().catch((error) => box.latest ?? Promise.reject(error)),
    call("hosts").catch(trouble),
  ]);
  const gauges = h("div");
  const measure = async () => {
    const { memory, disk, temperatures } = await call("gauges");
    const heat = temperatures.map(([name, degrees]) =>
      h("div", `${name}: ${degrees.toFixed(0)} °C`),
    );
    const warmth = heat.length ? heat : "The box has no sensor";
    fill(gauges, facts(gauge("Memory", memory), gauge("Disk", disk), ["Temperature", warmth]));
  };
  await measure();
  onEachBeat(measure, signal);
  const sealed = now.sealed ? "Sealed to the TPM" : "In a file on the disk, with no TPM to seal it";
  return [
    boxHeading(),
    live(
      ({ warnings }) => warnings.map((it) => notice("warn", h("p", prose(sentence(it))))),
      signal,
    ),
    h("div.columns", card("Model", modelState(signal)), card("Room", gauges)),
    card(
      "Services",
      hint("Each runs in a sandbox of these layers."),
      live(({ services }) => list(services.map(row)), signal),
    ),
    card(
      "Key",
      facts(["This box", h("code", now.node_id)], ["Its key", sealed]),
      h("details", h("summary", "Public key"), secret("Public key", now.public_key)),
    ),
    card(
      "Hosts that the box may contact",
      Array.isArray(hosts)
        ? list(
            hosts.map((it) => item(it.name, it.purpose)),
            "None. Nothing leaves this box.",
          )
        : hosts,
    ),
  ];
}
