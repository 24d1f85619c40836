// What the box does on a schedule.

import { call } from "../api.js";
import { approved, asOwner } from "../approval.js";
import { confirmed, tell } from "../dialogs.js";
import { fill, h } from "../dom.js";
import { action, field, form, primary } from "../forms.js";
import { card, item, list, trouble } from "../parts.js";
import { isUnsettled, summaryOf, turnBadge } from "../progress.js";
import { onEachBeat } from "../pulse.js";
import { refresh } from "../router.js";
import { capital, moment, prose } from "../words.js";
import { boxHeading } from "./box.js";

/**
 * The reply has its errors in a terminal's words, so a run that met one is shown by its steps.
 * @type {(run: RoutineRun) => Part}
 */
function report({ reply, steps, error }) {
  if (error) return trouble(error);
  if (steps.some((step) => step.error)) return steps.map((step) => h("p", summaryOf(step)));
  return h("pre.letter", prose(reply));
}

/**
 * The last run of one routine. It is drawn anew as its approvals move on, and stays unfolded.
 * @typedef {{ element: HTMLElement, show: (last: Routine["last"]) => void }} LastRun
 * @returns {LastRun}
 */
function lastRun() {
  const [summary, reply] = [h("summary"), h("div")];
  const element = h("details", summary, reply);
  let shown = "";
  /** @type {LastRun["show"]} */
  const show = (last) => {
    element.hidden = !last;
    if (!last || JSON.stringify(last) === shown) return;
    shown = JSON.stringify(last);
    fill(summary, `Last: ${moment(last.at)} `, turnBadge(last));
    fill(reply, report(last));
  };
  return { element, show };
}

/** @type {(routine: Routine, last: LastRun, update: () => Promise<void>) => Part} */
function row({ id, when, request, plan, next }, last, update) {
  const run = async () => {
    await asOwner(() => call("run_routine", { id }));
    await update();
    last.element.setAttribute("open", "");
    await tell("The routine has run", last.element).then(refresh);
  };
  const remove = () =>
    confirmed("Remove this routine?", "Remove", request, () => call("remove_routine", { id }));
  const detail = [
    h("div", h("code", plan)),
    next && h("div", `Next: ${moment(next)}`),
    last.element,
  ];
  return item(
    `${capital(when)}: ${request}`,
    detail,
    action("button", "Run now", run, request),
    action("button.danger", "Remove", () => remove().then(refresh), request),
  );
}

/** @type {Page} */
export async function routines({ signal }) {
  let all = await call("routines");
  const lastRuns = new Map(all.map(({ id }) => [id, lastRun()]));
  const show = () => all.forEach(({ id, last }) => lastRuns.get(id)?.show(last));
  let asked = 0;
  const update = async () => {
    const own = ++asked;
    const now = await call("routines");
    if (own < asked) return;
    all = now;
    show();
  };
  onEachBeat(() => all.some(({ last }) => last?.steps.some(isUnsettled)) && update(), signal);
  show();
  const rows = all.map((it) => row(it, lastRuns.get(it.id) ?? lastRun(), update));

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
    card("Scheduled", list(rows, "There are none yet. Add one below.")),
    card("New routine", form(add, fields, "routine")),
  ];
}
