// What the box does on a schedule.

import { call } from "../api.js";
import { approved, asOwner } from "../approval.js";
import { confirmed, tell } from "../dialogs.js";
import { h } from "../dom.js";
import { action, field, form, primary } from "../forms.js";
import { card, item, list, state } from "../parts.js";
import { refresh } from "../router.js";
import { capital, moment, prose } from "../words.js";
import { boxHeading } from "./box.js";

/** @type {(routine: Routine) => Part} */
function row({ id, when, request, plan, next, last }) {
  const run = async () => {
    const { reply } = await asOwner(() => call("run_routine", { id }));
    await tell("The routine has run", h("pre.letter", prose(reply))).then(refresh);
  };
  const remove = () =>
    confirmed("Remove this routine?", "Remove", request, () => call("remove_routine", { id }));
  const detail = [
    h("div", h("code", plan)),
    next && h("div", `Next: ${moment(next)}`),
    last &&
      h(
        "details",
        h("summary", `Last: ${moment(last.at)} `, state(last.state)),
        h("pre.letter", prose(last.reply)),
      ),
  ];
  return item(
    `${capital(when)}: ${request}`,
    detail,
    action("button", "Run now", run, request),
    action("button.danger", "Remove", () => remove().then(refresh), request),
  );
}

/** @type {Page} */
export async function routines() {
  /** @type {(values: Record<string, string>) => Promise<void>} */
  const add = async ({ text }) => approved(await call("add_routine", { text })).then(refresh);
  const help =
    "Such as: every Monday at 8, email me last week's invoices. Each mail waits for you.";
  const fields = [
    field("When, and what", "text", { required: true }, help),
    h("div.row", primary("Add")),
  ];
  return [
    boxHeading(),
    card(
      "Scheduled",
      list((await call("routines")).map(row), "There are none yet. Add one below."),
    ),
    card("New routine", form(add, fields, "routine")),
  ];
}
