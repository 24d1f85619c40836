// Three accounts are connected: iCloud's by a password, Microsoft's by a code, Google's by a link.

import { claim, given, newOwner, story } from "./owner.mjs";

/** Steers the stand-in of a provider, as the owner would on its own pages. */
async function order(provider, fields) {
  const request = { method: "POST", body: JSON.stringify(fields) };
  return (await fetch(`http://127.0.0.1/${provider}`, request)).json();
}

async function find(owner, address) {
  await owner.type("The account's address", address);
  await owner.press("Find its servers");
}

async function byPassword(owner, card, password) {
  await find(owner, "owner@icloud.com");
  await owner.sees("imap.mail.me.com", card);
  await owner.type("The account's password", password);
  await owner.inspect("connect-found");
  await owner.press("Connect");
  await owner.sees("contacts.icloud.com", owner.page.getByRole("dialog"));
  await owner.inspect("connect-approval");
  await owner.approve();
}

await story(async () => {
  const owner = await newOwner();
  await claim(owner);
  await owner.page.goto(`${given.url}#/box/accounts`);
  const card = owner.page.getByRole("region", { name: "Connect an account" });
  await find(owner, "owner@nowhere.example");
  await owner.sees("does not say where its mail servers are", card);

  await byPassword(owner, card, "the usual one");
  await owner.sees("Calendar: the same problem.", card);
  await owner.inspect("connect-refused");
  await byPassword(owner, card, given.password);
  await owner.sees("p42-caldav.icloud.com and p42-contacts.icloud.com", card);
  await owner.inspect("connect-other-host");
  await owner.press("Allow it");
  await owner.approve();
  await owner.sees("Contacts: it works", card);

  await find(owner, "owner@firm.example");
  await owner.press("Sign in to Microsoft 365");
  await owner.sees("FLOUR-42", owner.page.getByRole("dialog"));
  await owner.inspect("connect-code");
  await order("microsoft", { allow_device: true });
  await owner.approve();
  await owner.sees("smtp.office365.com:587 is accepted", card);

  await find(owner, "owner@gmail.com");
  await owner.sees("apidata.googleusercontent.com", card);
  await owner.inspect("connect-google");
  await owner.press("Sign in to Google");
  const link = owner.page.getByRole("link", { name: "Open Google's page" });
  const last = await order("google", { visit: await link.getAttribute("href") });
  await owner.type("The last page's address", last);
  await owner.inspect("connect-link");
  await owner.press("Continue");
  await owner.approve();
  await owner.sees("smtp.gmail.com:465 is accepted", card);
  await owner.inspect("connect-done");

  await order("google", { end: "refresh_tokens" });
  await owner.press("Test what is connected");
  await owner.sees("Connect the account again, and sign in.", card);
  await owner.inspect("connect-revoked");
});
