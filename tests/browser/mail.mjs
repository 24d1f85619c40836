// The inbox, a warning on a forged mail, and a reply.

import { claim, given, newOwner, story } from "./owner.mjs";

await story(async () => {
  const owner = await newOwner();
  await claim(owner);
  await owner.page.goto(`${given.url}#/ask`);
  await owner.open("Mail");
  await owner.sees("which looks like marsh.example");
  await owner.inspect("inbox");
  await owner.open("Rolls");
  await owner.sees(given.markup);
  await owner.type("Your reply", "Yes, on Friday.");
  await owner.inspect("thread");
  await owner.press("Review and send");
  await owner.approve();
  await owner.sees("The reply was sent");
  await owner.page.keyboard.press("Escape");
  await owner.open("All mail", "Mail");
  await owner.press("To answer");
  await owner.page.getByRole("heading", { name: "1 mail", exact: true }).waitFor();
});
