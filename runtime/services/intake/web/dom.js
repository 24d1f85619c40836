// Makes elements. A string only ever becomes a text node or an attribute's value.

/** @type {(part: Part) => (Node | string)[]} */
export function nodes(part) {
  if (Array.isArray(part)) return part.flatMap(nodes);
  if (part instanceof Node) return [part];
  return typeof part === "string" && part ? [part] : [];
}

/**
 * `h("a.quiet", { href }, "text")`. An attribute that is a function listens for that event.
 * @template {string} S
 * @param {S} spec
 * @param {(Part | Attributes)[]} parts
 * @returns {ElementOf<S>}
 */
export function h(spec, ...parts) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  for (const part of parts) {
    if (part?.constructor !== Object) {
      element.append(...nodes(/** @type {Part} */ (part)));
      continue;
    }
    for (const [name, value] of Object.entries(part)) {
      if (typeof value === "function") element.addEventListener(name.slice(2), value);
      else if (value === true) element.setAttribute(name, "");
      else if (value || value === 0 || value === "") element.setAttribute(name, value);
    }
  }
  return /** @type {ElementOf<S>} */ (element);
}

/** @type {(element: Element, ...parts: Part[]) => void} */
export function fill(element, ...parts) {
  element.replaceChildren(...nodes(parts));
}

/** @type {(name: string, content: BlobPart) => void} */
export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {(base64: string) => Uint8Array<ArrayBuffer>} */
export function decoded(base64) {
  const plain = base64.replaceAll("-", "+").replaceAll("_", "/");
  return Uint8Array.from(atob(plain), (letter) => letter.charCodeAt(0));
}
