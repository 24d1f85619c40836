// A new box's first run, one step at a time. Every step can be done later as well.

import { call } from "../api.js";
import { h } from "../dom.js";
import { action } from "../forms.js";
import { card, heading, hint } from "../parts.js";
import { fresh } from "../pulse.js";
import { go } from "../router.js";
import { accountCards, ownerForm, settings } from "./accounts.js";
import { modelState } from "./box.js";
import { certificateSteps } from "./certificate.js";
import { justClaimed } from "./door.js";
import { addPasskey, recoveryCode } from "./security.js";

/** @typedef {(next: () => unknown, signal: AbortSignal) => Promise<Part>} SetupStep */

/** @type {(next: () => unknown, label?: string) => Part} */
const onward = (next, label) =>
  h("div.row", action(label ? "button.quiet" : "button.primary", label ?? "Continue", next));

/** @type {SetupStep} */
async function recovery(next) {
  const { pin } = justClaimed;
  justClaimed.pin = "";
  const place = h("div.stack");
  if (pin) {
    const { id, digest } = await call("request", { permit: "make_recovery_code" });
    await call("approve", { id, digest, proof: { pin } });
    return h("div.card.stack", await recoveryCode(next, true));
  }
  const make = async () => place.replaceChildren(await recoveryCode(next));
  place.append(
    h("p", "The recovery code resets a forgotten password, and opens your backups."),
    h("div.row", action("button.primary", "Make a recovery code", make)),
  );
  return [
    h("div.card", place),
    (await fresh()).status.has_recovery_code && onward(next, "Keep mine"),
  ];
}

/** @type {[string, string, SetupStep][]} */
const STEPS = [
  ["recovery", "Keep your recovery code", recovery],
  ["owner", "About you", async (next) => h("div.card", ownerForm(await settings(), next))],
  [
    "model",
    "The model",
    async (next, signal) => [
      card("It runs on the box, and nowhere else", modelState(signal)),
      hint("You need not wait for it."),
      onward(next),
    ],
  ],
  [
    "accounts",
    "Mail and calendar",
    async (next) => {
      const all = await settings();
      return [hint("Each is optional."), accountCards(all), onward(next)];
    },
  ],
  [
    "certificate",
    "Trust this box",
    async (next) => [await certificateSteps("#/setup?step=passkey"), onward(next)],
  ],
  [
    "passkey",
    "Approve with a touch",
    async (next) => [
      card("Add a passkey", await addPasskey(next)),
      onward(next, "Finish without one"),
    ],
  ],
];

/** @type {Page} */
export async function setup({ query, signal }) {
  const index = Math.max(
    0,
    STEPS.findIndex(([name]) => name === query.step),
  );
  const [, title, content] = STEPS[index];
  const after = STEPS[index + 1];
  const next = () => (after ? go("/setup", { step: after[0] }) : go("/ask"));
  const label = `Step ${index + 1} of ${STEPS.length}`;
  return [
    h("progress", { max: STEPS.length, value: index + 1, "aria-label": label }),
    heading(title, hint(label)),
    await content(next, signal),
  ];
}
