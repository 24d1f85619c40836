// Today's briefing, and what the pages under Today have in common.

import { address, call } from "../api.js";
import { approved } from "../approval.js";
import { h } from "../dom.js";
import { action } from "../forms.js";
import { badge, card, empty, heading, hint, item, list, notice, sourceLink } from "../parts.js";
import { refresh, route } from "../router.js";
import { count, exact, money, prose, totals } from "../words.js";

const TABS = [
  ["/today", "Today"],
  ["/today/diary", "Diary"],
  ["/today/free", "Free time"],
  ["/today/reminders", "Reminders"],
];

/** @type {(title: string, ...actions: Part[]) => Part} */
export function todayHeading(title, ...actions) {
  const links = TABS.map(([page, name]) =>
    h("a", { href: `#${page}`, "aria-current": page === route() && "page" }, name),
  );
  return [h("nav.tabs", { "aria-label": "The day" }, links), heading(title, ...actions)];
}

/**
 * Calls a tool, and has it approved if it must be. Only one that ran at once has a result.
 * @type {(name: string, given?: Record<string, string | null>) => Promise<any>}
 */
export async function use(name, given = {}) {
  const { error, result, approval_id } = await call("tool", { name, arguments: given });
  if (error) throw error;
  if (approval_id) await approved(await call("approval", { id: approval_id }));
  return result;
}

// The box gives each time in the owner's zone, which need not be this browser's, so times are
// shown as they are written.

/** @type {(time: string) => string} */
export const dayOf = (time) => time.slice(0, 10);

/** @type {(time: string) => string} */
export const clockOf = (time) => time.slice(11, 16);

/** @type {(day: string, days: number) => string} */
export const dayAfter = (day, days) =>
  dayOf(new Date(Date.parse(day) + days * 86_400_000).toISOString());

/** @type {(time: string) => string} */
export const dayName = (time) =>
  new Date(dayOf(time)).toLocaleDateString(undefined, {
    weekday: "long",
    day: "numeric",
    month: "long",
    year: time.startsWith(String(new Date().getFullYear())) ? undefined : "numeric",
    timeZone: "UTC",
  });

/** @type {(event: DiaryEvent) => string} */
export function lastDayOf({ start, end }) {
  const endsAtMidnight = ["", "00:00"].includes(clockOf(end)) && dayOf(end) > dayOf(start);
  return dayAfter(dayOf(end), endsAtMidnight ? -1 : 0);
}

/** @type {(event: DiaryEvent, day: string) => string} */
function hoursOn(event, day) {
  const [from, until] = [clockOf(event.start), clockOf(event.end)];
  const [starts, ends] = [dayOf(event.start) === day, lastDayOf(event) === day];
  if (!from || (!starts && !ends)) return "All day";
  if (starts && ends) return event.start === event.end ? from : `${from} to ${until}`;
  return starts ? `From ${from}` : `Until ${until}`;
}

/** @type {(event: DiaryEvent, day: string, ...actions: Part[]) => Part} */
export function eventRow(event, day, ...actions) {
  const title = [exact(event.summary), event.declined && [" ", badge("calm", "Declined")]];
  const facts = [hoursOn(event, day), exact(event.location ?? ""), event.repeats && "Repeats"];
  return item(title, facts.filter(Boolean).join(" · "), ...actions);
}

/** @type {(reminder: Omit<Reminder, "is_from_outside">) => Part} */
export function reminderRow({ id, when, text, is_due }) {
  const dismiss = () => use("dismiss_reminder", { reminder: id }).then(refresh);
  return item(
    [exact(text), is_due && [" ", badge("warn", "Due")]],
    `${dayName(when)}, ${clockOf(when)}`,
    action("button", "Dismiss", dismiss, text),
  );
}

/** @type {(sentences: Maybe<string>[]) => Part} */
export const cautions = (sentences) =>
  sentences.map((text) => text && notice("warn", h("p", prose(exact(text)))));

/**
 * A part with nothing in it is left out.
 * @type {(title: string, rows: Part[], ...footer: Part[]) => Part}
 */
const part = (title, rows, ...footer) => rows.length > 0 && card(title, list(rows), footer);

/** @type {(href: string, words: string) => Part} */
const onward = (href, words) => h("p", h("a", { href }, words));

/** @type {(id: string, subject: string) => Part} */
const mailLink = (id, subject) =>
  h("a", { href: address("#/mail/thread", { id }) }, exact(subject) || "No subject");

/** @type {(day: Briefing) => Part[]} */
function partsOf(day) {
  const nameOf = (/** @type {Maybe<string>} */ party) => exact(party ?? "Not stated");
  const customers = day.late_customers.map(({ party, outstanding, due, ...rest }) =>
    item(
      nameOf(party),
      [count(rest.count, "invoice"), due && `, due since ${dayName(due)}`],
      h("span.figures", totals(outstanding)),
    ),
  );
  const bills = day.bills_due.map((bill) =>
    item(
      sourceLink({ path: bill.source, place: bill.place }, nameOf(bill.party)),
      `${bill.status === "overdue" ? "Was due" : "Due"} on ${dayName(bill.due ?? bill.date)}`,
      h("span.figures", money(bill.outstanding, bill.currency)),
    ),
  );
  const approvals = day.approvals.map(({ to, subject }) =>
    item(exact(subject) || "No subject", to && `To ${exact(to)}`),
  );
  return [
    part(
      "Events",
      day.events.map((event) => eventRow(event, day.date)),
    ),
    part("Reminders", day.reminders.map(reminderRow)),
    part("Waiting for your approval", approvals, onward("#/approvals", "Review them")),
    part(
      "Mail to answer",
      day.mail_to_answer.map(({ id, subject, from }) => item(mailLink(id, subject), exact(from))),
      day.mail_to_answer_count > day.mail_to_answer.length &&
        onward("#/mail?status=unanswered", `All ${count(day.mail_to_answer_count, "mail")}`),
    ),
    part(
      "Late customers",
      customers,
      onward("#/books/debts", `${totals(day.late_total)} overdue in all`),
    ),
    part(
      "Bills due within a week",
      bills,
      onward(
        "#/books/debts",
        `${totals(day.bills_due_total)} on ${count(day.bills_due_count, "bill")}`,
      ),
    ),
  ].filter(Boolean);
}

/** @type {Page} */
export async function today() {
  /** @type {Briefing} */
  const day = await use("briefing");
  const warnings = day.warnings.map(({ mail, subject, from, text }) =>
    notice(
      "bad",
      h("p", h("strong", "Take care with "), mailLink(mail, subject), ` from ${exact(from)}.`),
      h("p", exact(text)),
    ),
  );
  const parts = partsOf(day);
  const quiet = day.not_read.length ? "Nothing in what could be read" : "Nothing needs you today";
  return [
    todayHeading("Today"),
    hint(dayName(day.date)),
    cautions(day.not_read),
    warnings,
    parts.length > 0 ? h("div.columns", parts) : !warnings.length && empty(quiet),
    day.notes.map((note) => hint(prose(note))),
  ];
}
