// What the box remembers, and how far it trusts each.

import { call } from "../api.js";
import { approved } from "../approval.js";
import { confirmed } from "../dialogs.js";
import { h } from "../dom.js";
import { action } from "../forms.js";
import { empty, heading, hint, item, list, state } from "../parts.js";
import { refresh } from "../router.js";
import { moment } from "../words.js";
import { crumbs } from "./vault.js";

/** @type {(memory: Memory) => Part} */
function row({ id, text, origin, trust, saved_at }) {
  const endorse = async () => approved(await call("endorse", { id })).then(refresh);
  const forget = () =>
    confirmed("Delete this memory?", "Delete", text, () => call("forget", { id })).then(refresh);
  return item(
    h("span.lines", text),
    [state(trust), ` From ${origin}, ${moment(saved_at)}`],
    trust !== "trusted" && action("button", "Endorse", endorse, text),
    action("button.danger", "Delete", forget, text),
  );
}

/** @type {Page} */
export async function memories() {
  const all = await call("memories");
  const first = h("p", h("a", { href: "#/ask" }, "Ask the box"), " to remember something.");
  return [
    crumbs(""),
    heading("Memories"),
    hint(
      "An untrusted memory came of outside text, and counts as such wherever it is used. Endorse it if it is true.",
    ),
    all.length ? h("div.card", list(all.map(row))) : empty("No memories yet", first),
  ];
}
