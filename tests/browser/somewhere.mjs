// Joining a Somewhere network, and using it.

import { claim, given, newOwner, ngari, story } from "./owner.mjs";

await story(async () => {
  const owner = await newOwner();
  await claim(owner);
  await owner.page.goto(`${given.url}#/agents`);
  await owner.open("Somewhere");
  await owner.type("Its gateway", given.origin);
  await owner.inspect("somewhere-join");
  await owner.press("Ask to join");
  await owner.approve();
  const key = await owner.page.getByRole("group", { name: "Your key" }).textContent();
  await owner.inspect("somewhere-waiting");
  ngari("somewhere", "admit", key, "--state", given.operator);

  await owner.press("Claim test credits");
  await owner.sees(/^10,000 test credits$/);
  await owner.press("Transfer");
  await owner.type("To", given.peer);
  await owner.type("Test credits", "250");
  await owner.press("Transfer");
  await owner.sees("Transfer of 250 test credits");
  await owner.inspect("somewhere-transfer");
  await owner.approve();
  await owner.sees(/^9,750 test credits$/);
  await owner.press("New message");
  await owner.type("To", given.peer);
  await owner.type("Text", "Paid for the flour");
  await owner.press("Send");
  await owner.approve();
  await owner.sees("Message sent");
  await owner.inspect("somewhere");
});
