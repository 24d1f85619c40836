// From a new box to two approved mails, a verified receipt, and a share that is revoked.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { PIN, claim, given, newOwner, story } from "./owner.mjs";

const MOST_BYTES = 200_000;

async function account(owner, title, server, password) {
  const card = owner.page.getByRole("region", { name: title });
  await owner.type("Server", server, card);
  if (password) await owner.type("Password", password, card);
  await owner.press("Save and test", card);
  await owner.approve();
  return card;
}

async function setUp(owner) {
  await owner.at("Welcome");
  await owner.inspect("welcome");
  const code = await claim(owner);
  await owner.inspect("recovery-code");
  await owner.press("I have written it down");
  await owner.type("Recovery code", code.slice(1));
  await owner.press("Confirm");
  await owner.sees("That is not the code.");
  await owner.type("Recovery code", code.toLowerCase().replaceAll("-", " "));
  await owner.press("Confirm");

  await owner.type("Your mail address", "owner@example.com");
  await owner.choose("Time zone", "Atlantic/Rey");
  await owner.inspect("about-you");
  await owner.press("Save");
  await owner.approve();
  await owner.sees("Ready");
  await owner.open("Continue", "Mail and calendar");

  const sending = await account(owner, "Sending mail", given.smtp);
  await owner.sees("A test from your box");
  await owner.approve();
  await owner.sees("was sent", sending);
  await owner.sees("refused", await account(owner, "Reading mail", given.imap, "wrong"));
  await owner.sees("It works", await account(owner, "Reading mail", given.imap, given.secret));
  await owner.sees("It works", await account(owner, "Calendar", given.calendar, given.secret));
  await owner.inspect("setup-accounts");
  await owner.open("Continue", "Trust this box");
  assert.match(await owner.download("Download the certificate", "ca.crt"), /BEGIN CERTIFICATE/);
  await owner.press("Show it on the box");
  await owner.sees("It is now in the box");
  await owner.inspect("setup-certificate");

  await owner.open("Continue", "Approve with a touch");
  await owner.type("A name for this device", "phone");
  await owner.inspect("setup-passkey");
  await owner.press("Add a passkey");
  await owner.approve();
  await owner.sees("Add your invoices and documents");
  await owner.inspect("ask-empty");
}

async function mainJob(owner) {
  await owner.open("Vault");
  await owner.sees("Nothing here yet");
  await owner.inspect("vault-empty");
  await owner.press("New folder");
  await owner.type("Name", "invoices");
  await owner.press("Create");
  await owner.open("invoices/", "invoices");
  const files = readdirSync(`${given.home}/files`).map((it) => `${given.home}/files/${it}`);
  await owner.pick(owner.page.getByRole("button", { name: "Choose files" }), files);
  await owner.sees("4 of 4 files handled");
  await owner.inspect("vault-imported");

  await owner.open("Ask");
  await owner.ask("Summarise last week's invoices and email them to me");
  await owner.sees("Waits for you");
  await owner.sees("This conversation holds outside text");
  await owner.inspect("ask-answered");
  await owner.press("Review and approve");
  await owner.sees("2026.75 EUR", owner.page.getByRole("dialog"));
  const recipient = await owner.front.getByText("owner@example.com").first().boundingBox();
  assert.ok(recipient.y > 0, "the recipient is in view");
  await owner.inspect("approve-dialog");
  await owner.press("Approve with a passkey");
  await owner.sees("was sent");
  await owner.press("Receipt");
  await owner.sees("Verified.");
  await owner.inspect("receipt");
  await owner.download("Download the receipt", "receipt.json");
  await owner.press("Done");
}

async function byPinOnAnotherDevice(owner) {
  const other = await newOwner();
  await other.logIn();
  await other.open("Approvals");
  await other.sees("Nothing waits for you");
  await owner.ask('send_email("books@example.org", invoice_summary("last week"))');
  await other.sees("First time.");
  await other.sees("Another login");
  await other.inspect("approvals");
  await other.type("PIN", "918273");
  await other.press("Approve");
  await other.sees("is not the PIN");
  await other.type("PIN", PIN);
  await other.press("Approve");
  await other.sees("Nothing waits for you");
  await owner.sees(/books@example.org.* was sent|was sent to books@example.org/);
}

async function shareAndRevoke(owner) {
  await owner.open("Vault");
  await owner.open("invoices/", "invoices");
  await owner.press("Share");
  await owner.press("Preview");
  await owner.sees("invoices/oven-service.pdf");
  await owner.inspect("share-preview");
  await owner.press("Share");
  await owner.press("Make a read-only link");
  const link = await owner.page.getByRole("group", { name: "Read-only link" }).textContent();
  await owner.press("Done");
  await owner.press("Done");
  const reader = await newOwner(link);
  await reader.sees("flour.pdf");
  await reader.inspect("read-only");

  await owner.open("Box", "Status");
  await owner.open("Agents");
  await owner.sees("Last used");
  await owner.press("Revoke: invoices");
  await owner.press("Revoke");
  await owner.sees("Revoked");
  await reader.page.reload();
  await reader.sees("The link has ended");
}

await story(async () => {
  const owner = await newOwner();
  await owner.at("Welcome");
  const bytes = await owner.page.evaluate(() =>
    performance.getEntries().reduce((sum, it) => sum + (it.transferSize ?? 0), 0),
  );
  console.log(`The first page took ${bytes} bytes.`);
  assert.ok(bytes > 10_000 && bytes <= MOST_BYTES);
  await owner.plugInAuthenticator();

  await setUp(owner);
  await mainJob(owner);
  await byPinOnAnotherDevice(owner);
  await shareAndRevoke(owner);
});
