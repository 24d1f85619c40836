// The box's own pages: status, routines, the PIN, the password, a backup and its restore.

import assert from "node:assert/strict";
import { PIN, claim, codeAfter, eventually, given, newOwner, ngari, story } from "./owner.mjs";

async function pages(owner) {
  await owner.sees("Landlock");
  await owner.sees("mail.example.com");
  await owner.inspect("box");
  for (const name of ["Accounts", "Security", "Certificate", "Updates and backups", "Routines"]) {
    await owner.open(name);
    await owner.inspect(`box-${name.split(" ")[0].toLowerCase()}`);
  }
}

async function routine(owner) {
  await owner.type("When, and what", 'every Monday at 8, invoice_summary("last week")');
  await owner.press("Add");
  await owner.approve();
  await owner.press(/^Run now/);
  await owner.sees("The routine has run");
  await owner.tabTo(owner.front.getByRole("button", { name: "Done" }));
  await owner.page.keyboard.press("Enter");
  await owner.sees("Last:");
  await owner.inspect("routine");
}

async function backUpAndRestore(owner, code) {
  await owner.open("Updates and backups");
  const download = owner.page.waitForEvent("download");
  await owner.press("Download a backup");
  await owner.approve();
  const backup = await (await download).path();
  ngari("routines", "remove", ngari("routines", "list").routines[0].id);
  await owner.pick(owner.page.getByLabel("Backup", { exact: true }), backup);
  await owner.type("Its recovery code", code);
  await owner.sees("A restore removes the PIN and all passkeys.");
  await owner.press("Replace everything with it");
  await owner.approve();
  await owner.sees("The box restarts as");
}

async function newPinAfterTheRestore(owner, code) {
  const restores = () => ngari("audit", "verify").epochs.length;
  await eventually(() => {
    try {
      return restores() === 1 && ngari("status").ready;
    } catch {
      return false;
    }
  });
  const address = ngari("status").endpoints.console.replace("127.0.0.1", "localhost");
  await owner.page.goto(`${address}/`);
  await owner.logIn("oats and rye");
  await owner.sees("A restore or a repair has removed the PIN");
  await owner.inspect("pin-lost");
  await owner.press("Choose a new PIN");
  for (const label of ["New PIN", "New PIN again"]) await owner.type(label, PIN);
  await owner.press("Save");
  await owner.type("Recovery code", code);
  await owner.inspect("pin-by-recovery-code");
  await owner.press("Use the recovery code");
  await eventually(() => !ngari("status").warnings.join().includes("PIN"));
}

async function forgetful(owner, code) {
  const other = await newOwner();
  await other.logIn("not the password");
  await other.sees("That is not the password.");
  await other.inspect("login");
  await other.press("Forgot the password?");
  await other.type("Recovery code", code);
  await other.type("Code", await codeAfter(() => other.press("Continue")));
  await other.press("Confirm");
  for (const label of ["New password", "New password again"])
    await other.type(label, "rye and salt");
  await other.press("Continue");
  await other.at("Ask");

  await owner.sees("Your login has expired");
  await owner.logIn("rye and salt");
  await owner.open("Ask");
  await owner.press("Confirm it is you");
  await owner.approve();
  await owner.open("Box", "Status");
  await owner.open("Security");
  await owner.press("Change the password");
  for (const label of ["New password", "New password again"])
    await owner.type(label, "oats and rye");
  await owner.press("Save");
  await owner.approve();
  await owner.sees("The password is changed");
  await owner.press("Done");
}

await story(async () => {
  const owner = await newOwner();
  const code = await claim(owner);
  await owner.press("I have written it down");
  await owner.type("Recovery code", code);
  await owner.press("Confirm");
  await owner.at("About you");
  await owner.page.goto(`${given.url}#/box`);
  await pages(owner);
  await routine(owner);
  await forgetful(owner, code);
  await backUpAndRestore(owner, code);
  assert.match(await owner.front.innerText(), /Restored/);
  await newPinAfterTheRestore(owner, code);
});
