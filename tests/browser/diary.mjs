// Today's briefing, a reminder that is due, and a week in the diary with an account behind it.

import assert from "node:assert/strict";

import { claim, given, newOwner, ngari, story } from "./owner.mjs";

/** A browser's own pickers take no inserted text. */
const fill = (owner, label, value) => owner.front.getByLabel(label, { exact: true }).fill(value);
const gone = (owner, text) =>
  owner.page.getByText(text).filter({ visible: true }).first().waitFor({ state: "detached" });

async function theDay(owner) {
  await owner.page.goto(`${given.url}#/ask`);
  await owner.sees("Reminder: Ring the mill");
  await owner.inspect("reminder-due");
  await owner.open("Today");
  for (const text of ["Stocktaking", "Rolls", "Pier Cafe", "Dairy", "Opening hours"]) {
    await owner.sees(text);
  }
  await owner.sees("which looks like marsh.example");
  await owner.inspect("today");
  await owner.open("Reminders");
  await owner.press("Dismiss: Ring the mill");
  await gone(owner, "Ring the mill");
  await owner.type("Remind me of", given.markup);
  await owner.type("When", "Friday at 9");
  await owner.press("Set the reminder");
  await owner.sees(given.markup);
  await owner.inspect("reminders");
}

async function theOwnCalendar(owner) {
  await owner.open("Diary");
  await owner.press("New event");
  await owner.type("Title", given.markup);
  await owner.press("Add");
  await owner.sees('It clashes with "Stocktaking"');
  await owner.press("Done");
  await owner.sees(given.markup);
}

async function theAccount(owner) {
  ngari("config", "set", "calendar.url", given.calendar);
  ngari("config", "set", "calendar.password", given.secret);
  await owner.page.goto(`${given.url}#/today/diary?day=2040-03-15`);
  await owner.press(/^Move: Team lunch/);
  await fill(owner, "From", "11:30");
  await owner.inspect("move-event");
  await owner.press("Move");
  await owner.sees("this occurrence only");
  await owner.inspect("approve-event");
  await owner.approve();
  await owner.sees("11:30 to 12:30");

  await owner.open("Free time");
  await owner.type("Days and hours", "Thu 9-15");
  await owner.press("Save");
  await owner.approve();
  await owner.page.goto(`${given.url}#/today/free?day=2040-03-15`);
  await owner.sees("12:30 to 15:00");
  await owner.inspect("free-time");
  await owner.press(/^Book: .*12:30 to 15:00/);
  await owner.type("Title", "Tasting");
  await owner.type("Where", "Pier Cafe");
  await owner.press("Add");
  await owner.approve();
  await owner.sees("12:30 to 13:00 · Pier Cafe");
  await owner.inspect("diary");

  await owner.press(/^Remove: Team lunch/);
  await owner.press("Remove");
  await owner.approve();
  await gone(owner, "11:30 to 12:30");
  await owner.press("Later");
  await owner.sees("Team lunch");
  assert.equal(await owner.page.getByText("Tasting").count(), 0);
}

await story(async () => {
  const owner = await newOwner();
  await claim(owner);
  await theDay(owner);
  await theOwnCalendar(owner);
  await theAccount(owner);
});
