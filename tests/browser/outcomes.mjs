// What the pages say of a mail, a setting and a note while other devices and tabs change them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { PIN, claim, eventually, given, newOwner, ngari, story } from "./owner.mjs";

const goTo = (owner, page) => owner.page.goto(`${given.url}#${page}`);
const isGone = (owner, text) =>
  eventually(async () => !(await owner.page.getByText(text).filter({ visible: true }).count()));
const greens = (owner) => owner.page.locator("main .good").count();
const propose = (to, subject) =>
  ngari("tool", "send_email", JSON.stringify({ to, subject, body: "Hello" }));

/** Approves the one action that waits, on the page Approvals. */
async function approveThere(owner) {
  await owner.type("PIN", PIN);
  await owner.press("Approve");
}

async function maildirIsNotGreen(owner) {
  await owner.ask('send_email("me", "Hello")');
  await owner.press("Review and approve");
  await owner.approve();
  await owner.sees(/^Not sent$/);
  assert.equal(await greens(owner), 0);
  await owner.open("Approvals");
  propose("me", "Second");
  await approveThere(owner);
  await owner.sees("did not leave this machine", owner.page.getByRole("main").getByRole("status"));
  const decided = owner.page.getByRole("listitem").filter({ hasText: "Second" });
  await owner.sees(/^Not sent$/, decided);
  assert.equal(await owner.page.locator(".notice.good").count(), 0);
  await owner.inspect("outcome-maildir");
}

async function deniedSettingIsTakenBack(owner) {
  const address = () => owner.page.getByLabel("Your mail address").inputValue();
  await goTo(owner, "/box/accounts");
  for (const backOut of ["Deny", "Not now"]) {
    await owner.type("Your mail address", "other@example.org");
    await owner.press("Save");
    await owner.sees("Approve this?");
    await owner.press(backOut);
    await owner.sees("nothing was saved");
    assert.equal(await address(), "owner@example.com");
  }
  await owner.inspect("setting-denied");
  await owner.page.reload();
  assert.equal(await address(), "owner@example.com");

  await owner.type("Your mail address", "typed@example.org");
  await owner.page.reload();
  await owner.sees("Not saved.");
  await owner.inspect("setting-unsaved");
  await owner.press("Show what is saved");
  assert.equal(await address(), "owner@example.com");

  const sending = owner.page.getByRole("region", { name: "Sending mail" });
  await owner.type("Server", given.smtp, sending);
  await owner.press("Save and test", sending);
  await owner.approve();
  await owner.approve();
  await owner.sees("was sent", sending);
  await isGone(owner, "Not saved.");
}

async function askFollowsAnotherDevice(owner, other) {
  await owner.open("Ask");
  await owner.ask('send_email("first@example.org", "Hello")');
  await owner.page.waitForURL(/\?id=/);
  await owner.sees("has not been sent");
  await other.page.goto(owner.page.url());
  await other.sees("has not been sent");
  await other.ask('memory_search("flour")');
  await other.sees("Search the memories");
  await other.press("Review and approve");
  await other.approve();
  await owner.sees("was sent");
  await owner.sees("Search the memories");
  await isGone(owner, "has not been sent");
  assert.equal(await owner.page.locator("article.turn").count(), 2);
}

async function routinesFollow(owner, other) {
  await goTo(owner, "/box/routines");
  await owner.type(
    "When, and what",
    'every Monday at 8, send_email("refuse-message@example.org", "Hello")',
  );
  await owner.press("Add");
  await owner.approve();
  await owner.press(/^Run now/);
  await owner.sees("The routine has run");
  await owner.sees("has not been sent");
  await other.open("Approvals");
  await approveThere(other);
  await owner.sees("was not sent");
  await owner.press("Done");
  await owner.sees(/^Failed$/);
  await owner.press("Last: ");
  await owner.inspect("routine-failed");
}

async function noEarlierSuccessAboveAHangingMail(owner, other) {
  await owner.open("Approvals");
  propose("first@example.org", "Goes through");
  await approveThere(owner);
  await owner.page.locator(".notice.good", { hasText: "Goes through" }).waitFor();
  await other.open("Ask");
  await other.ask('send_email("stall@example.org", "Hello")');
  await approveThere(owner);
  await owner.sees("is being sent", owner.page.getByRole("main").getByRole("status"));
  assert.equal(await owner.page.locator(".notice.good").count(), 0);
  await owner.inspect("outcome-hanging");
  await other.sees("Under way");
  await isGone(other, "Review and approve");
}

async function editorKeepsTheOtherEdit(owner, other) {
  const saved = () => readFileSync(`${given.home}/state/vault/Bread.md`, "utf8");
  const label = "Text, in Markdown";
  for (const one of [owner, other]) await goTo(one, "/vault/note?path=Bread.md&edit=yes");
  await owner.type(label, "Flour");
  await other.type(label, "Salt comes first");
  await other.press("Save");
  await other.sees("Rename");
  await owner.press("Save");
  await owner.sees("Salt comes first");
  await owner.type(label, "Flour and water");

  await owner.page.reload();
  await owner.sees("Salt comes first");
  assert.equal(await owner.page.getByLabel(label).inputValue(), "Flour and water");
  await owner.press("Save");
  await owner.sees("Yours is not saved yet");
  assert.equal(saved(), "Salt comes first");
  await owner.press("Save");
  await owner.sees("Rename");
  assert.equal(saved(), "Flour and water");
}

async function trashKeepsAndEmpties(owner) {
  await owner.press("Delete");
  await owner.sees("It goes to the trash");
  await owner.press("Delete");
  await owner.open("Trash");
  await owner.sees("Earlier versions");
  await owner.inspect("trash");
  await owner.press("Restore: Bread.md");
  await owner.sees("Bread.md is back");
  await owner.press("Done");
  await isGone(owner, /^Deleted$/);
  await owner.press("Empty the trash");
  await owner.sees("Bread.md, as it was until");
  await owner.inspect("trash-approval");
  await owner.approve();
  await owner.sees("The trash is empty");
  assert.equal(readFileSync(`${given.home}/state/vault/Bread.md`, "utf8"), "Flour and water");
}

async function linksSayWhichStillWork(owner) {
  const works = async (link) => (await fetch(link)).ok;
  const makeLink = async () => {
    await owner.press("Make a read-only link");
    return owner.page.getByRole("group", { name: "Read-only link" }).textContent();
  };
  const share = async () => {
    for (const button of ["Share", "Preview"]) await owner.press(button);
    await owner.sees("This is what you share");
    await owner.press("Share");
  };
  await goTo(owner, "/vault?path=shared");
  await owner.at("shared");
  await share();
  const first = await makeLink();
  await isGone(owner, "no longer works");
  await owner.press("Done");
  const second = await makeLink();
  await owner.sees("earlier link no longer works");
  assert.deepEqual([await works(first), await works(second)], [false, true]);
  await owner.press("Done");
  await owner.press("Done");

  await share();
  const ofAnotherShare = await makeLink();
  await owner.sees("which still works until");
  await isGone(owner, "no longer works");
  await owner.inspect("second-link");
  assert.ok(await works(second));
  await owner.press("End that link: shared");
  await owner.sees("has ended");
  assert.deepEqual([await works(second), await works(ofAnotherShare)], [false, true]);
}

await story(async () => {
  const owner = await newOwner();
  await claim(owner);
  await goTo(owner, "/ask");
  const other = await newOwner();
  await other.logIn();
  await other.at("Ask");
  const parts = {
    mail: [
      maildirIsNotGreen,
      deniedSettingIsTakenBack,
      askFollowsAnotherDevice,
      routinesFollow,
      noEarlierSuccessAboveAHangingMail,
    ],
    vault: [editorKeepsTheOtherEdit, trashKeepsAndEmpties, linksSayWhichStillWork],
  };
  for (const part of parts[given.part]) await part(owner, other);
});
