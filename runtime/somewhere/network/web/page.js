// What every page of the gateway needs: its calls, its elements, and one place for trouble.

/** @typedef {Node | string | false | null | undefined} Part */

/** @type {(path: string, body?: object) => Promise<any>} */
export async function call(path, body) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(
    path,
    body && { method: "POST", headers, body: JSON.stringify(body) },
  );
  const answer = await response.json();
  if (!response.ok) throw new Error(`The gateway refuses: ${answer.message}.`);
  return answer;
}

/**
 * A string becomes text, and never markup.
 * @type {(tag: string, ...parts: (Part | Part[])[]) => HTMLElement}
 */
export function h(tag, ...parts) {
  const [name = "", className] = tag.split(".");
  const element = Object.assign(document.createElement(name), className && { className });
  for (const part of parts.flat()) if (part) element.append(part);
  return element;
}

/** @type {(...parts: Part[]) => void} */
export const show = (...parts) =>
  document.getElementById("content")?.replaceChildren(h("div", parts));

/** @type {(title: string, ...parts: (Part | Part[])[]) => HTMLElement} */
export const section = (title, ...parts) => h("section", h("h2", title), ...parts);

/** @type {(seconds: number) => string} */
export const moment = (seconds) =>
  new Date(seconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @type {(work: () => Promise<unknown>) => Promise<void>} */
export async function attempt(work) {
  const trouble = document.getElementById("trouble");
  trouble?.replaceChildren();
  await work().catch((error) => {
    const wasRefused = error.name === "NotAllowedError";
    trouble?.replaceChildren(wasRefused ? "The passkey was not used. Try again." : error.message);
    trouble?.scrollIntoView({ block: "nearest" });
  });
}

/** @type {(label: string, work: () => Promise<unknown>) => HTMLElement} */
export function button(label, work) {
  const element = h("button", label);
  element.addEventListener("click", async () => {
    if (element.ariaDisabled) return;
    element.ariaDisabled = "true";
    await attempt(work);
    element.ariaDisabled = null;
  });
  return element;
}
