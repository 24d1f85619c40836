// The questions of the books, who owes what, marking an invoice as paid, and the exports.

import assert from "node:assert/strict";
import { claim, given, newOwner, story } from "./owner.mjs";

await story(async () => {
  const owner = await newOwner();
  await claim(owner);
  await owner.page.goto(`${given.url}#/ask`);
  await owner.open("Books");
  await owner.open(/^Questions/, "Questions");
  await owner.inspect("questions");
  await owner.press(/^It is: On 2026-03-20/);
  await owner.sees("Your answers");
  await owner.choose("The rows are", "Sales");
  await owner.choose("Wann, such as 2026-03-05", "Date");
  await owner.choose("Wer, such as Kiosk", "Supp");
  await owner.choose("Wieviel, such as 7.00 EUR", "Total");
  await owner.press("Read it like this");
  await owner.sees("No questions");
  await owner.press(/^Bring back/);
  await owner.page.getByText("Dismissed by you").waitFor({ state: "hidden" });

  await owner.open("Owed", "Owed and owing");
  await owner.sees("607.00 EUR");
  await owner.inspect("debts");
  await owner.press("Dock Hotel");
  const rows = (await owner.download("List as CSV", "open.csv")).trim().split("\n");
  assert.match(rows.slice(1).join("|"), /^[^|]*Q-102[^|]*overdue,600.00\r?$/);
  await owner.download("Pack for the accountant", "pack.zip");
  await owner.press("Dock Hotel · Q-102");
  await owner.press("Mark as paid");
  await owner.sees("Nothing is left to pay.");
  await owner.press("It was not paid");
  await owner.sees("600.00 EUR is open.");

  await owner.open("Books");
  await owner.open("Tax");
  await owner.choose("Period", "All");
  await owner.sees("120.00 EUR");
  await owner.inspect("tax");
  await owner.open("Bank");
  await owner.sees("215.00 EUR");
  await owner.inspect("bank");
});
