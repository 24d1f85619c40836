// The reminders, and the banner that shows those which are due on every other page.

import { call } from "../api.js";
import { fill, h } from "../dom.js";
import { action, field, form, primary } from "../forms.js";
import { card, list, notice } from "../parts.js";
import { onEachPage, refresh, route } from "../router.js";
import { exact } from "../words.js";
import { reminderRow, todayHeading, use } from "./today.js";

const LOOK_EVERY_MS = 20_000;
/** The banner names this many, and the page has them all. */
const IN_THE_BANNER = 3;
/** They list the due reminders themselves. */
const WITHOUT_BANNER = ["/today", "/today/reminders"];

export function dueReminders() {
  const element = h("div.banners", { role: "status" });
  let shown = "[]";
  /** @type {(reminder: Reminder) => Part} */
  const banner = ({ id, text }) => {
    const dismiss = () => use("dismiss_reminder", { reminder: id }).then(look);
    const words = h("p.words", h("strong", "Reminder: "), exact(text));
    return notice("warn", h("div.row", words, action("button", "Dismiss", dismiss, text)));
  };
  async function look() {
    // The frame says so if the box cannot be reached.
    const all = await call("due_reminders").catch(() => []);
    const due = WITHOUT_BANNER.includes(route()) ? [] : all;
    if (JSON.stringify(due) === shown) return;
    shown = JSON.stringify(due);
    const more = h("a", { href: "#/today/reminders" }, `All ${due.length} reminders that are due`);
    fill(element, due.slice(0, IN_THE_BANNER).map(banner), due.length > IN_THE_BANNER && more);
  }
  onEachPage(look);
  setInterval(() => document.hidden || look(), LOOK_EVERY_MS);
  return element;
}

/** @type {Page} */
export async function reminders() {
  /** @type {{ reminders: Reminder[] }} */
  const found = await use("list_reminders");
  const fields = [
    field("Remind me of", "text", { required: true, maxlength: 1000 }),
    field("When", "when", { required: true }, "Such as: tomorrow at 9, Friday, or in 20 minutes"),
    h("div.row", primary("Set the reminder")),
  ];
  /** @type {(typed: Query) => Promise<void>} */
  const set = (typed) => use("remind", typed).then(refresh);
  return [
    todayHeading("Reminders"),
    card("Set", list(found.reminders.map(reminderRow), "There are none. Add one below.")),
    card("New reminder", form(set, fields, "reminder")),
  ];
}
