// The ways of approving, the password and the recovery code.

import { Failure, call } from "../api.js";
import { request } from "../approval.js";
import { ask, dialog, tell } from "../dialogs.js";
import { h } from "../dom.js";
import { action, field, form, primary } from "../forms.js";
import { card, hint, item, list, notice, secret } from "../parts.js";
import { canHavePasskeys, makePasskey } from "../passkeys.js";
import { fresh } from "../pulse.js";
import { refresh } from "../router.js";
import { count, lastUse } from "../words.js";
import { boxHeading } from "./box.js";
import { newPassword, newPin, typedTwice } from "./door.js";

/** @type {(code: string) => string} */
const bare = (code) => code.toUpperCase().replace(/[^A-Z0-9]/g, "");

/**
 * Makes a new one, and has it typed back while it is out of sight. Only then does it count.
 * @type {(then: () => unknown, isPermitted?: boolean) => Promise<HTMLElement>}
 */
export async function recoveryCode(then, isPermitted) {
  if (!isPermitted) await request({ permit: "make_recovery_code" });
  const code = await call("new_recovery_code");
  /** @type {(values: Record<string, string>) => unknown} */
  const compare = async ({ typed }) => {
    if (bare(typed) !== bare(code)) {
      throw new Failure("that is not the code", "Look at it again, and correct your copy.");
    }
    await call("confirm_recovery_code", { code: typed });
    return then();
  };
  /** @type {(to: HTMLElement) => void} */
  const turnTo = (to) => {
    element.replaceChildren(to);
    /** @type {HTMLElement | null} */ (to.querySelector("input, button"))?.focus();
  };
  const typing = form(compare, [
    field(
      "Recovery code",
      "typed",
      { required: true, spellcheck: "false" },
      "Type it from your copy.",
    ),
    h(
      "div.row",
      primary("Confirm"),
      action("button.quiet", "Show it again", () => turnTo(showing)),
    ),
  ]);
  /** @type {HTMLElement} */
  const showing = h(
    "div.stack",
    h(
      "p",
      "Write it down, and keep it away from the box. It resets a forgotten password and opens your backups. It is never shown again. It counts once you have typed it back, and any earlier code holds until then.",
    ),
    secret("Recovery code", code),
    h(
      "div.row",
      action("button.primary", "I have written it down", () => turnTo(typing)),
    ),
  );
  const element = h("div", showing);
  return element;
}

/** @type {(then: () => unknown) => Promise<Part>} */
export async function addPasskey(then) {
  if (!canHavePasskeys()) {
    const { name } = await call("tls");
    return hint(
      `A passkey needs the box's certificate, and its name in the address bar: ${name}, or localhost on the box itself.`,
    );
  }
  /** @type {(values: Record<string, string>) => Promise<unknown>} */
  const submit = async ({ name }) =>
    request({ passkey: { name, passkey: await makePasskey(await fresh()) } }).then(then);
  return form(submit, [
    hint("With a passkey, your fingerprint or face approves in place of the PIN."),
    field("A name for this device", "name", { required: true, placeholder: "phone" }),
    h("div.row", primary("Add a passkey")),
  ]);
}

export const changePin = () =>
  ask("Set a new PIN", "Save", newPin(), async (it) => request({ pin: typedTwice(it, "pin") }));

async function changePassword() {
  const fields = [
    newPassword(),
    hint(
      "Every other login ends. Grants, connected agents and shared folders go on: look through them under Agents.",
    ),
  ];
  await ask("Change the password", "Save", fields, async (values) => {
    const password = typedTwice(values, "password");
    await request({ permit: "change_password" });
    await call("change_password", { password });
  });
  await tell("The password is changed");
}

async function replaceCode() {
  let confirm = () => {};
  const content = await recoveryCode(() => confirm());
  await dialog("Your new recovery code", (close) => ((confirm = () => close(null)), content));
  await refresh();
}

/** @type {Page} */
export async function security() {
  const { status, standing } = await fresh();
  const passkeys = standing.passkeys.map(({ id, name, origin, last_used }) => {
    const remove = () => request({ remove_passkey: id }).then(refresh);
    const detail = `${lastUse(last_used)} · ${origin}`;
    return item(name, detail, action("button.danger", "Remove", remove, name));
  });
  const pin = {
    not_set: "There is none yet.",
    set: "It is set, and the command line needs it too.",
    locked: "It is locked.",
    lost: "A restore or a repair has removed it, and nothing is approved until there is a new one.",
  };
  return [
    boxHeading(),
    standing.button_only && notice("calm", h("p", "Only the box's button approves.")),
    card("Passkeys", list(passkeys, "There are none yet."), await addPasskey(refresh)),
    card(
      "PIN",
      h("p", pin[standing.pin], " A code on the box, or the recovery code, approves a new one."),
      standing.wrong_pins > 0 &&
        notice(
          "warn",
          h("p", `The box has been given ${count(standing.wrong_pins, "wrong PIN")}.`),
        ),
      h(
        "div.row",
        action("button", "Set a new PIN", () => changePin().then(refresh)),
      ),
    ),
    card(
      "Password",
      h("p", "It logs in, and agents that use the vault may know it. It approves nothing."),
      h("div.row", action("button", "Change the password", changePassword)),
    ),
    card(
      "Recovery code",
      h(
        "p",
        status.has_recovery_code
          ? "There is one. A new one replaces it once you have typed it back, but older backups still need the old one."
          : "You have confirmed none, so a forgotten password cannot be reset.",
      ),
      h("div.row", action("button", "Make a new recovery code", replaceCode)),
    ),
  ];
}
