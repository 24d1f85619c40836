// A supplier's owner looks at a job, approves its settlement, and closes a grant of their own.

import { PIN, claim, given, newOwner, story } from "./owner.mjs";

await story(async () => {
  const owner = await newOwner();
  await claim(owner);
  await owner.page.goto(`${given.url}#/agents/somewhere`);
  await owner.sees("Awarded");
  await owner.sees('{"n":8051}');
  await owner.open("Approvals");
  await owner.sees('{"a":83,"b":97}');
  await owner.inspect("settlement");
  await owner.type("PIN", PIN);
  await owner.page.keyboard.press("Enter");
  await owner.sees("three validators committed it");

  await owner.page.goto(`${given.url}#/agents/somewhere`);
  await owner.sees("You were paid 40 test credits.");
  await owner.inspect("jobs");
  await owner.press(/^Close/);
  await owner.approve();
  await owner.sees(/^10,040 test credits$/);
});
