// An invited person at a Somewhere gateway's dashboard, and the node that they link.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { promisify } from "node:util";

import { given, newOwner, story } from "./owner.mjs";

await story(async () => {
  const person = await newOwner(given.invitation);
  const { page } = person;
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("WebAuthn.enable");
  const verifying = { hasUserVerification: true, isUserVerified: true, hasResidentKey: true };
  const options = { protocol: "ctap2", transport: "internal", ...verifying };
  await devtools.send("WebAuthn.addVirtualAuthenticator", { options });
  let touches = 0;
  devtools.on("WebAuthn.credentialAsserted", () => touches++);

  await person.inspect("dashboard-door");
  await person.press("Enrol a passkey");
  await person.press("Connect an agent");
  const address = await page.locator(".secret").textContent();
  assert.equal(touches, 1, "one touch registers and signs in");

  const env = { HOME: given.home, NGARI_STATE: `${given.home}/state` };
  const command = promisify(execFile)(given.binary, ["somewhere", "connect-owner", "--json"], {
    env,
  });
  command.child.stdin.end(`${address}\n`);
  await person.sees(given.agent);
  await person.sees(given.markup);
  await person.inspect("dashboard-review");
  assert.equal(command.child.exitCode, null, "the node waits for its owner");
  await person.press("Approve with passkey");
  assert.equal(JSON.parse((await command).stdout).state, "done");

  // As a browser that has never been here.
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await person.press("Sign in");
  await person.sees("Linked until");
  await person.sees("math.factors/1");
  await person.sees("You linked");
  await person.inspect("dashboard");
  await page.reload();
  touches = 0;
  await person.press("Sign in");
  await person.press("Unlink");
  await person.sees("None is linked.");
  assert.equal(touches, 1);

  await page.goto(given.invitation);
  await person.press("Enrol a passkey");
  await person.sees("the invitation is unknown, used");
  await page.goto(new URL("/status", given.invitation).href);
  await person.sees("Reachable at");
  await person.inspect("gateway-status");
  await page.goto(new URL("/connect-agent/", given.invitation).href);
  await person.inspect("connect-agent");
});
