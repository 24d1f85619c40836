// A new mail and its edit, several mails under one passkey, and another try at one that failed.

import { claim, given, newOwner, story } from "./owner.mjs";

async function writeAndEdit(owner) {
  await owner.page.goto(`${given.url}#/mail`);
  await owner.open("New mail");
  await owner.press("Signature");
  await owner.type("Signature", "Sam Reed\nQuay Bakery");
  await owner.press("Save");
  await owner.approve();
  await owner.page.getByRole("dialog").waitFor({ state: "hidden" });
  await owner.type("To", "Jo");
  await owner.type("Copy to", "Pier Cafe");
  await owner.type("Text", "Our prices.");
  await owner.type("Attach", "price list");
  await owner.press("Review and send");
  await owner.sees("not clear who is meant");
  await owner.inspect("new-mail");
  await owner.type("To", "my accountant");
  await owner.press("Review and send");
  await owner.sees(/Hello Jo Marsh,[^]*Sam Reed\s+Quay Bakery/);
  await owner.press("Edit");
  await owner.type("Text", "Hello Jo,\n\nOur new prices.");
  await owner.inspect("edit-mail");
  await owner.press("Save");
  await owner.page.locator("pre.letter", { hasText: "Our new prices." }).waitFor();
  await owner.approve();
  await owner.sees("The mail was sent");
  await owner.page.keyboard.press("Escape");
  await owner.at("Mail");
}

async function togetherAndAgain(owner) {
  await owner.plugInAuthenticator();
  await owner.page.goto(`${given.url}#/box/security`);
  await owner.type("A name for this device", "phone");
  await owner.press("Add a passkey");
  await owner.approve();
  await owner.open("Approvals");
  await owner.press("Review 3 mails together");
  await owner.sees("looks like marsh.example");
  await owner.inspect("together");
  await owner.press("Approve the ticked mails with a passkey");
  await owner.sees("Looks like spam");
  await owner.inspect("after-together");
  await owner.press(/^Try again/);
  await owner.page.getByRole("dialog").waitFor();
  await owner.press("Edit");
  await owner.type("To", "b@dock.example");
  await owner.press("Save");
  await owner.sees("Check that b@dock.example may see", owner.page.getByRole("dialog"));
  await owner.approve();
  await owner.sees("The mail to b@dock.example was sent");
}

await story(async () => {
  const owner = await newOwner();
  await claim(owner);
  await writeAndEdit(owner);
  await togetherAndAgain(owner);
});
