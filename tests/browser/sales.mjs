// A quote becomes an invoice and is credited in part. A statement goes out, and the late are chased.

import { PIN, claim, given, newOwner, story } from "./owner.mjs";

async function done(owner, title) {
  await owner.sees(title);
  await owner.press("Done");
}

const seesThePdf = (owner) =>
  owner.page.waitForFunction(() => document.querySelector("img.paper")?.naturalWidth > 0);

async function giveDetails(owner) {
  await owner.page.goto(`${given.url}#/books`);
  await owner.open("Selling", "Quotes and invoices");
  await owner.open("Add your details", "Your details");
  await owner.type("Business name", "Quay Bakery");
  await owner.type("Address", "1 Quay Street, Bristol BS1 4ST");
  await owner.type("VAT or tax number", "GB123456789");
  await owner.type("IBAN", "GB33 BUKB 2020 1555 5555 55");
  await owner.inspect("sales-details");
  await owner.press("Save");
  await owner.approve();
  await owner.sees("The next invoice will be QB-0100");
}

async function quoteAndInvoice(owner) {
  await owner.open("New quote");
  await owner.type("Customer", "Pier Cafe");
  await owner.type("Item 1", "sourdough");
  await owner.type("Quantity 1", "40");
  await owner.type("Item 2", "Brownies (tray)");
  await owner.press("Add a line");
  await owner.type("Item 3", given.markup);
  await owner.type("Price 3", "7.50");
  await owner.press("Make the quote");
  await owner.sees("Several items of the price list fit");
  await owner.inspect("sales-new");
  await owner.type("Item 1", "Sourdough loaf (each)");
  await owner.press("Make the quote");
  await owner.sees("227.40");
  await seesThePdf(owner);
  await owner.inspect("sales-quote");
  await owner.press("Send");
  await owner.approve();
  await done(owner, "The mail was sent");

  await owner.open("Turn into an invoice", "Draft invoice");
  await seesThePdf(owner);
  await owner.inspect("sales-draft");
  await owner.press("Send and issue");
  await owner.sees("Invoice QB-0100.pdf");
  await owner.inspect("sales-approval");
  await owner.approve();
  await done(owner, "The mail was sent");
  await owner.at("Invoice QB-0100");

  await owner.press("Credit it");
  await owner.type("Amount", "9");
  await owner.open("Make the draft", "Draft credit note");
  await owner.press("Issue without sending");
  await owner.approve();
  await done(owner, "It is issued");
  await owner.at("Credit note QB-0101");
}

async function stateAndChase(owner) {
  await owner.open("All quotes and invoices", "Quotes and invoices");
  await owner.choose("Customer", "Pier");
  await owner.press("Review the statement");
  await owner.approve();
  await done(owner, "The mail was sent");

  await owner.press("Remind them all");
  await owner.sees("one mail address of Dock Hotel", owner.page.getByRole("dialog"));
  await owner.press("Done");
  await owner.page.getByLabel("Send to jo@pier.example").check();
  await owner.inspect("sales-reminders");
  await owner.type("PIN", PIN);
  await owner.press("Approve the ticked mails");
  await done(owner, "was sent");
  await owner.press("Remind: Dock Hotel");
  await owner.type("Mail address", "accounts@dock.example");
  await owner.press("Review");
  await owner.approve();
  await done(owner, "The mail was sent");
  await owner.sees("last chased on");
  await owner.inspect("sales");
}

await story(async () => {
  const owner = await newOwner();
  await claim(owner);
  await giveDetails(owner);
  await quoteAndInvoice(owner);
  await stateAndChase(owner);
});
