// A week's events, and the forms that add, move and cancel one.

import { address } from "../api.js";
import { ask, tell } from "../dialogs.js";
import { h } from "../dom.js";
import { action, check, choice, field, form } from "../forms.js";
import { card, empty, hint, list } from "../parts.js";
import { go } from "../router.js";
import { exact } from "../words.js";
import {
  cautions,
  clockOf,
  dayAfter,
  dayName,
  dayOf,
  eventRow,
  lastDayOf,
  todayHeading,
  use,
} from "./today.js";

/** @typedef {{ summary?: string, location?: Maybe<string>, start: string, end: string }} Draft */

/**
 * When the start is changed, the end follows, so that the event keeps its length.
 * @type {(element: HTMLElement) => HTMLElement}
 */
function keepingItsLength(element) {
  const [day, from, to, until] = ["day", "from", "to", "until"].map(
    (name) => /** @type {HTMLInputElement} */ (element.querySelector(`[name=${name}]`)),
  );
  const start = () => Date.parse(`${day.value}T${from.value || "00:00"}Z`);
  const measure = () => Date.parse(`${until.value || day.value}T${to.value || "00:00"}Z`) - start();
  let length = measure();
  element.addEventListener("input", ({ target }) => {
    const isStart = target === day || (target === from && from.value && to.value);
    if (!isStart) length = measure();
    if (!isStart || !(to.value || until.value) || !(start() + length >= start())) return;
    const end = new Date(start() + length).toISOString();
    until.value = dayOf(end) === day.value ? "" : dayOf(end);
    to.value &&= clockOf(end);
  });
  return element;
}

/** @type {(draft: Draft) => Part} */
function fields({ summary, location, start, end }) {
  const lastDay = clockOf(end) ? dayOf(end) : end && dayAfter(end, -1);
  const until = lastDay === dayOf(start) ? "" : lastDay;
  const all = [
    field("Title", "title", { required: true, maxlength: 300, value: summary }),
    field("Day", "day", { type: "date", required: true, value: dayOf(start) }),
    h(
      "div.row.inline",
      field("From", "from", { type: "time", value: clockOf(start) }),
      field("To", "to", { type: "time", value: clockOf(end) }),
    ),
    hint("With no times, it lasts all day."),
    field("Last day", "until", { type: "date", value: until }, "Only if it ends on another day."),
    field("Where", "location", { maxlength: 300, value: location }),
  ];
  return keepingItsLength(h("div.stack", all));
}

/** @type {(typed: Query) => Record<string, string | null>} */
function given({ title, location, day, from, to, until }) {
  const lastDay = until || day;
  const end = to ? `${lastDay}T${to}` : until || (from ? null : day);
  return { title, location, start: from ? `${day}T${from}` : day, end };
}

/**
 * Shows the week of the event. A change that took no approval has shown no warning yet.
 * @type {(day: string, result: Maybe<{ warnings: string[] }>) => Promise<void>}
 */
async function showOutcome(day, result) {
  await go("/today/diary", { day });
  if (result?.warnings.length) await tell("Saved in the diary", cautions(result.warnings));
}

/** @type {(draft: Draft, calendars?: string[]) => Promise<void>} */
export async function addEvent(draft, calendars = []) {
  const options = calendars.map((name) => [name]);
  const calendar =
    options.length > 1 && choice("Calendar", "calendar", [["", "The usual one"], ...options]);
  const { day, result } = await ask("New event", "Add", [fields(draft), calendar], async (it) => ({
    day: it.day,
    result: await use("add_event", { ...given(it), calendar: it.calendar || null }),
  }));
  await showOutcome(day, result);
}

/** @type {(event: DiaryEvent) => Promise<void>} */
async function move(event) {
  const note = event.repeats && hint("It repeats. Only this occurrence is moved.");
  const { day, result } = await ask(
    "Move the event",
    "Move",
    [note, fields(event)],
    async (it) => ({
      day: it.day,
      result: await use("move_event", { event: event.id, ...given(it) }),
    }),
  );
  await showOutcome(day, result);
}

/** @type {(event: DiaryEvent) => Promise<void>} */
async function cancel({ id, summary, start, repeats }) {
  const content = [
    h("p", `${exact(summary)}, ${dayName(start)} ${clockOf(start)}`),
    repeats && check("Also every other occurrence, the past ones too", "series"),
  ];
  const result = await ask("Remove this event?", "Remove", content, ({ series }) =>
    use("cancel_event", { event: id, series: series ? "yes" : null }),
  );
  await showOutcome(dayOf(start), result);
}

/** @type {(event: DiaryEvent, day: string) => Part} */
function row(event, day) {
  if (["feed", "file"].includes(event.kept_in)) {
    return eventRow(event, day, h("span.hint", `From a ${event.kept_in}`));
  }
  const about = `${event.summary}, ${dayName(day)}`;
  return eventRow(
    event,
    day,
    action("button", "Move", () => move(event), about),
    action("button.danger", "Remove", () => cancel(event), about),
  );
}

/**
 * The seven days from the Monday of `day` on, as a tool takes them.
 * @type {(day?: string) => Record<string, string>}
 */
export function weekOf(day) {
  if (!day || Number.isNaN(Date.parse(day))) return { period: "this week" };
  const from = dayAfter(day, -((new Date(day).getUTCDay() + 6) % 7));
  return { from, to: dayAfter(from, 6) };
}

/** @type {(page: string, monday: string, others?: Values) => Part} */
export function weekLinks(page, monday, others = {}) {
  /** @type {(name: string, day?: string) => Part} */
  const link = (name, day) => h("a.button", { href: address(page, { ...others, day }) }, name);
  return h(
    "div.row",
    link("Earlier", dayAfter(monday, -7)),
    link("This week"),
    link("Later", dayAfter(monday, 7)),
  );
}

/** @type {Page} */
export async function diary({ query }) {
  const { name = "" } = query;
  /** @type {Agenda} */
  const found = await use("list_calendar", name ? { name } : weekOf(query.day));
  const days = name
    ? [...new Set(found.events.map(({ start }) => dayOf(start)))]
    : Array.from({ length: 7 }, (_, index) => dayAfter(found.from, index));
  const cards = days.map((day) => {
    const events = found.events.filter((it) => dayOf(it.start) <= day && day <= lastDayOf(it));
    const title = dayName(day) + (day === found.today ? " (today)" : "");
    const rows = events.map((event) => row(event, day));
    return rows.length > 0 ? card(title, list(rows)) : hint(`${title}: no event`);
  });
  const start = query.day && !days.includes(found.today) ? query.day : found.today;
  const add = () => addEvent({ start, end: "" }, found.calendars);
  const search = form(
    (typed) => go("/today/diary", { name: typed.name }),
    h(
      "div.row.inline",
      field("Name of an event", "name", { type: "search", value: name }),
      h("button", "Find"),
    ),
  );
  return [
    todayHeading("Diary", action("button.primary", "New event", add)),
    cautions([found.warning, ...found.left_out.map((cause) => `Left out: ${cause}.`)]),
    !name && weekLinks("#/today/diary", found.from),
    cards.length > 0 ? cards : empty("No coming event has that name"),
    search,
  ];
}
