// When there is time in a week, and the working hours by which that is judged.

import { request } from "../approval.js";
import { h } from "../dom.js";
import { action, choice, field, form, primary, savedForm } from "../forms.js";
import { card, empty, hint, item, list } from "../parts.js";
import { go, refresh } from "../router.js";
import { exact } from "../words.js";
import { addEvent, weekLinks, weekOf } from "./diary.js";
import { cautions, clockOf, dayAfter, dayName, todayHeading, use } from "./today.js";

const LENGTHS = [
  ["15", "15 minutes"],
  ["30", "30 minutes"],
  ["60", "1 hour"],
  ["120", "2 hours"],
  ["240", "4 hours"],
];

/** @type {(slot: { start: string, end: string }, minutes: number) => Part} */
function row({ start, end }, minutes) {
  const [day, hours] = [dayName(start), `${clockOf(start)} to ${clockOf(end)}`];
  const until = new Date(Date.parse(`${start.slice(0, 16)}Z`) + minutes * 60_000).toISOString();
  const book = () => addEvent({ start, end: until });
  return item(hours, day, action("button", "Book", book, `${day}, ${hours}`));
}

/** @type {(hours: string) => Part} */
function workingHours(hours) {
  const help = "Such as: Mon-Fri 7-12, 13-18; Sat 8-13";
  return savedForm(
    (typed) => request({ settings: [["owner.working_hours", typed.hours || null]] }).then(refresh),
    [field("Days and hours", "hours", { value: hours }, help), h("div.row", primary("Save"))],
  );
}

/** @type {Page} */
export async function freeTime({ query }) {
  const { day, minutes = "30" } = query;
  /** @type {FreeTime} */
  const found = await use("free_time", { ...weekOf(day), minutes });
  const length = form(
    (typed) => go("/today/free", { day, minutes: typed.minutes }),
    h("div.row.inline", choice("At least", "minutes", LENGTHS, minutes), h("button", "Show")),
  );
  const week = `${dayName(found.from)} to ${dayName(dayAfter(found.from, 6))}`;
  return [
    todayHeading("Free time"),
    cautions([found.warning]),
    weekLinks("#/today/free", found.from, { minutes }),
    length,
    found.slots.length > 0
      ? card(week, list(found.slots.map((slot) => row(slot, found.minutes))))
      : empty("No free time", h("p", week)),
    found.notes.map((note) => hint(exact(note))),
    card("Working hours", workingHours(found.working_hours)),
  ];
}
