// Forms and buttons that do one thing at a time, say why it failed, and keep what was typed.

import { Failure } from "./api.js";
import { fill, h } from "./dom.js";
import { notice, trouble } from "./parts.js";

/** Thrown where a person has backed out, which needs no message. */
export const CANCELLED = Symbol("cancelled");

/** The code of a fault which says that a person did not approve a change. */
export const DECLINED = "DECLINED";

let fields = 0;

/** @type {(label: string, control: HTMLElement, help?: Part) => Part} */
export function labelled(label, control, help) {
  const id = (control.id = `field-${++fields}`);
  if (help) control.setAttribute("aria-describedby", `${id}-help`);
  const aside = help && h("p.hint", { id: `${id}-help` }, help);
  return h("div.field", h("label", { for: id }, label), control, aside);
}

/** @type {(label: string, name: string, attributes?: Attributes, help?: Part) => Part} */
export const field = (label, name, attributes, help) =>
  labelled(label, h("input", { name, autocomplete: "off", ...attributes }), help);

/** @type {(label: string, name: string, options: string[][], chosen?: string | null) => Part} */
export function choice(label, name, options, chosen) {
  const each = options.map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text ?? value),
  );
  return labelled(label, h("select", { name }, each));
}

/** @type {(label: string, name: string, checked?: boolean) => Part} */
export const check = (label, name, checked) =>
  h("label.check", h("input", { type: "checkbox", name, checked }), label);

/** @type {(label: string, help?: string) => Part} */
export function pinField(label, help) {
  return field(label, "pin", { type: "password", inputmode: "numeric", required: true }, help);
}

/** @type {(label: string) => HTMLButtonElement} */
export const primary = (label) => h("button.primary", label);

/**
 * It is not disabled meanwhile, since that would take the keyboard's focus away.
 * @type {(control: Element, work: () => unknown, fail: (error: unknown) => void) => Promise<void>}
 */
async function once(control, work, fail) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    if (error !== CANCELLED) fail(error);
  } finally {
    control.ariaBusy = null;
  }
}

/** @type {(spec: string, label: string, work: () => unknown, about?: string) => HTMLElement} */
export function action(spec, label, work, about) {
  /** @type {HTMLElement | undefined} */
  let said;
  const onclick = () => {
    said?.remove();
    return once(button, work, (error) => {
      (button.closest("li, .row, .heading") ?? button).after((said = trouble(error)));
      said.scrollIntoView({ block: "nearest" });
    });
  };
  const name = about && `${label}: ${about}`;
  const button = h(spec, { type: "button", onclick, "aria-label": name }, label);
  return button;
}

/**
 * With a `draft`, what is typed outlives the page until it is submitted. Passwords never do.
 * @param {(values: Record<string, string>, form: HTMLFormElement) => unknown} submit
 * @param {Part} content
 * @param {string} [draft]
 */
export function form(submit, content, draft) {
  const said = h("div.said");
  const element = h("form.stack", content, said);
  const key = `draft ${draft}`;
  /** @type {HTMLInputElement[]} */
  const typed = Array.from(element.querySelectorAll(TYPED));
  if (draft) {
    const kept = JSON.parse(sessionStorage.getItem(key) ?? "{}");
    typed.forEach((it) => (it.value = kept[it.name] ?? it.value));
    element.addEventListener("input", () => {
      const values = Object.fromEntries(controlsOf(element).map((it) => [it.name, it.value]));
      sessionStorage.setItem(key, JSON.stringify(values));
    });
  }
  const work = async () => {
    fill(said);
    const all = [...new FormData(element)].map(([name, value]) => [name, String(value)]);
    const kept = sessionStorage.getItem(key);
    // It goes first, since `submit` may draw the form anew.
    dropDraft(draft);
    try {
      await submit(Object.fromEntries(all), element);
    } catch (error) {
      const isDeclined = error instanceof Failure && error.code === DECLINED;
      if (kept && !isDeclined && !sessionStorage.getItem(key)) sessionStorage.setItem(key, kept);
      throw error;
    }
  };
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    once(element, work, (error) => {
      fill(said, trouble(error));
      said.scrollIntoView({ block: "nearest" });
    });
  });
  return element;
}

const TYPED = "textarea, select, input:not([type=password], [type=checkbox], [type=file])";

/** @type {(draft?: string) => void} */
export const dropDraft = (draft) => sessionStorage.removeItem(`draft ${draft}`);

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

/** @type {(element: HTMLFormElement) => Control[]} */
const controlsOf = (element) => Array.from(element.querySelectorAll(TYPED));

/** @type {(control: Control) => string} */
function savedValue(control) {
  if (!(control instanceof HTMLSelectElement)) return control.defaultValue;
  const options = [...control.options];
  return (options.find((option) => option.defaultSelected) ?? options[0])?.value ?? "";
}

/**
 * For a form that stays on the page once the box has stored what it holds.
 * @type {(element: HTMLFormElement) => void}
 */
export function markSaved(element) {
  for (const control of controlsOf(element)) {
    const { value } = control;
    if (control instanceof HTMLSelectElement) {
      for (const option of control.options) option.defaultSelected = option.value === value;
    } else {
      control.defaultValue = value;
    }
  }
  element.dispatchEvent(new Event("change"));
}

/**
 * A form that shows what the box has stored. While it holds anything else, it says so. A change
 * that is declined is taken back.
 * @type {typeof form}
 */
export function savedForm(submit, content, draft) {
  const unsaved = h("div", { role: "status" });
  const takeBack = () => {
    dropDraft(draft);
    element.reset();
    show();
  };
  const warning = notice(
    "warn",
    h("p", h("strong", "Not saved."), " The box does not use what you have typed here."),
    h("div.row", action("button", "Show what is saved", takeBack)),
  );
  const show = () => {
    const differs = controlsOf(element).some((control) => control.value !== savedValue(control));
    if (differs !== unsaved.contains(warning)) fill(unsaved, differs && warning);
  };
  const element = form(
    async (...given) => {
      try {
        await submit(...given);
      } catch (error) {
        if (error instanceof Failure && error.code === DECLINED) takeBack();
        throw error;
      }
    },
    [content, unsaved],
    draft,
  );
  element.addEventListener("input", show);
  element.addEventListener("change", show);
  show();
  return element;
}
