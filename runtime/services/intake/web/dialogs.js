// Questions that stand in front of the page.

import { h } from "./dom.js";
import { CANCELLED, action, form, primary } from "./forms.js";

/**
 * It settles with what `content` passes to `close`, and is `CANCELLED` if it ends otherwise.
 * @template T
 * @param {string} title
 * @param {(close: (value: T) => void, cancel: () => void, ended: AbortSignal) => Part} content
 * @returns {Promise<T>}
 */
export function dialog(title, content) {
  return new Promise((resolve, reject) => {
    const ended = new AbortController();
    const cancel = () => {
      reject(CANCELLED);
      ended.abort();
      element.close();
      element.remove();
    };
    /** @type {(value: T) => void} */
    const close = (value) => {
      resolve(value);
      cancel();
    };
    const top = h("h2", title);
    const inside = h("div.stack", top, content(close, cancel, ended.signal));
    const element = h("dialog", { "aria-label": title, onclose: cancel }, inside);
    document.body.append(element);
    element.showModal();
    // What is long is read from its start, and not from its first button.
    if (element.scrollHeight > element.clientHeight) {
      top.tabIndex = -1;
      top.focus();
    }
    addEventListener("hashchange", cancel, { signal: ended.signal });
  });
}

/**
 * It stays open until `submit` succeeds.
 * @template T
 * @param {string} title
 * @param {string} verb
 * @param {Part} fields
 * @param {(values: Record<string, string>, form: HTMLFormElement) => Promise<T>} submit
 * @returns {Promise<T>}
 */
export function ask(title, verb, fields, submit) {
  return dialog(title, (close, cancel) => {
    const buttons = h("div.row", primary(verb), action("button", "Cancel", cancel));
    return form(async (...given) => close(await submit(...given)), [fields, buttons]);
  });
}

/** @type {(title: string, verb: string, effect: string, work: () => Promise<any>) => Promise<any>} */
export const confirmed = (title, verb, effect, work) => ask(title, verb, h("p", effect), work);

/** @type {(title: string, ...content: Part[]) => Promise<void>} */
export function tell(title, ...content) {
  /** @type {(close: (value: void) => void) => Part} */
  const inside = (close) => [content, h("div.row", action("button.primary", "Done", close))];
  return dialog(title, inside).catch(() => {});
}
