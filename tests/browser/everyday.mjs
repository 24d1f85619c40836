// The books, the vault, memories, agents and the log, on a box that has documents.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { claim, given, newOwner, ngari, story } from "./owner.mjs";

async function books(owner) {
  await owner.open("Books");
  await owner.choose("Period", "Last w");
  await owner.sees("2,026.75 EUR");
  await owner.inspect("books");
  await owner.press(/^Valley Dairy 194.25/);
  await owner.sees("2 invoices, 194.25 EUR");
  const exported = await owner.download("List as CSV", "books.csv");
  assert.deepEqual(exported.match(/received,[^,]*/g), Array(2).fill("received,Valley Dairy"));
  await owner.press("Valley Dairy · VD-2231");
  await owner.press("The lines around it");
  await owner.sees("VD-2231", owner.page.locator("mark"));
  await owner.inspect("source-table");
  await owner.type("Total", "lots");
  await owner.press("Save the correction");
  await owner.sees("is not a bare amount");
  for (const [label, value] of [
    ["Total", "111"],
    ["Total", "222,75"],
    ["Number", "VD-1"],
  ]) {
    const before = await owner.page.getByLabel("Total").elementHandle();
    await owner.type(label, value);
    await owner.press("Save the correction");
    await before.waitForElementState("hidden");
  }
  assert.equal(await owner.page.getByText("Corrected by you").count(), 1);
  await owner.page.goBack();
  await owner.sees("2,036.75 EUR");
  await owner.press("market-receipt.pdf");
  await owner.press("Count it, or dismiss it");
  await owner.press("It is no invoice");
  await owner.sees("Dismissed by you");
}

async function sources(owner) {
  await owner.open("Ask");
  await owner.ask('rag_search("notice period")');
  await owner.press("lease.pdf, page 2");
  const page = owner.page.getByRole("img", { name: "Page 2 of lease.pdf" });
  assert.ok(await page.evaluate((it) => it.decode().then(() => it.naturalWidth > 500)));
  await owner.inspect("source-pdf");
  await owner.open("Vault");
  await owner.type("Search the vault", "notice period");
  await owner.press("Search");
  await owner.sees("six months");
  await owner.inspect("search");
}

async function notes(owner) {
  await owner.open("Vault");
  const dataTransfer = await owner.page.evaluateHandle(() => {
    const dropped = new DataTransfer();
    dropped.items.add(new File(["# Rye\n\nSee [[Bread]]."], "Rye.md"));
    return dropped;
  });
  await owner.page.dispatchEvent("main", "drop", { dataTransfer });
  await owner.sees("1 of 1 file handled");
  await owner.press("New note");
  await owner.type("Name", "Bread");
  await owner.press("Create");
  await owner.type("Text, in Markdown", "# Bread\n\n- [ ] Order **flour**");
  const file = `${given.home}/state/vault/Bread.md`;
  writeFileSync(file, "# Bread\n\nSalt comes first.\n");
  await owner.press("Save");
  await owner.sees("Salt comes first.");
  assert.match(readFileSync(file, "utf8"), /Salt/);
  await owner.inspect("note-conflict");
  await owner.press("Save");
  await owner.sees("Linked from");
  assert.match(readFileSync(file, "utf8"), /Order \*\*flour/);
  await owner.inspect("note");
  await owner.open("Rye");
  await owner.open("Bread");
}

async function memories(owner) {
  await owner.open("Ask");
  await owner.ask('rag_search("notice period")');
  await owner.sees("This conversation holds outside text");
  await owner.ask('memory_save("The mill closes in August")');
  await owner.press("Review and approve");
  await owner.approve();
  await owner.open("Vault");
  await owner.open("Memories");
  await owner.sees(/^Untrusted$/);
  await owner.inspect("memories");
  await owner.press(/^Endorse/);
  await owner.approve();
  await owner.sees(/^Trusted$/);
}

async function agents(owner) {
  await owner.open("Box", "Status");
  await owner.open("Agents");
  await owner.press("New grant");
  await owner.type("Name", "accountant");
  await owner.type("Folder", ".");
  await owner.inspect("new-grant");
  await owner.press("Create");
  await owner.approve();
  await owner.sees("rag_search searches the whole vault");
  await owner.press("Done");
  await owner.press("New peer");
  await owner.type("Name", "mill");
  await owner.type("Its public key", given.key);
  await owner.press("Add");
  await owner.approve();
  await owner.press("Connect an agent");
  await owner.press("Make a link");
  await owner.press("Done");
  await owner.sees("Unused link");
  await owner.inspect("agents");
  assert.equal(ngari("grants", "list").grants[0].state, "active");
  for (const left of [2, 1, 0]) {
    await owner.press(/^Revoke: /);
    await owner.press("Revoke");
    await owner.page
      .getByRole("button", { name: /^Revoke: / })
      .nth(left)
      .waitFor({ state: "detached" });
  }
  assert.equal(ngari("grants", "list").grants[0].state, "revoked");
  assert.deepEqual(ngari("peers", "list").peers, []);
}

async function activity(owner) {
  await owner.open("Box", "Status");
  await owner.open("Activity");
  await owner.sees("revoked a grant");
  await owner.press("Verify the log");
  await owner.sees("Verified.");
  await owner.inspect("activity");
  await owner.download("Export", "audit.jsonl");
  await owner.choose("What", "Save a");
  await owner.choose("Verdict", "Needed");
  await owner.press("Filter");
  await owner.sees(/^1 of the log's/);
  await owner.press("asked to save a memory: needs approval");
  await owner.press("Receipt");
  await owner.sees("Verified.");
}

await story(async () => {
  const owner = await newOwner();
  await claim(owner);
  await owner.page.goto(`${given.url}#/ask`);
  for (const part of [books, sources, notes, memories, agents, activity]) await part(owner);
});
