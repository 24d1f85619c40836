// A box is set up while its model is still on the way.

import { writeFileSync } from "node:fs";
import { claim, given, newOwner, story } from "./owner.mjs";

await story(async () => {
  const owner = await newOwner();
  await claim(owner);
  await owner.page.goto(`${given.url}#/setup?step=model`);
  await owner.sees(/^Downloading.*: .* of /);
  await owner.inspect("setup-model");
  writeFileSync(`${given.home}/seen`, "");
  await owner.sees("Ready");
});
