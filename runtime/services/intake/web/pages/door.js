// The way in: claiming a new box, logging in, and resetting a forgotten password.

import { Failure, door } from "../api.js";
import { failureOf } from "../approval.js";
import { ask } from "../dialogs.js";
import { fill, h } from "../dom.js";
import { CANCELLED, action, field, form, pinField, primary } from "../forms.js";
import { heading, hint, trouble } from "../parts.js";
import { pause } from "../pulse.js";
import { main } from "../router.js";

/** Someone at the box vouches for whoever holds this. */
const secret = Array.from(crypto.getRandomValues(new Uint32Array(8)), (it) =>
  it.toString(16).padStart(8, "0"),
).join("");

/** The PIN of a box that was just claimed, so that the next step need not ask for it again. */
export const justClaimed = { pin: "" };

export const PIN_HELP = "6 to 20 digits. It approves what the box does, so tell it to nobody.";

/** @type {(title: string, ...content: Part[]) => void} */
function show(title, ...content) {
  document.body.className = "plain";
  document.title = `${title} · ngari`;
  const logo = h("img.logo", { src: "console/icon.svg", alt: "" });
  fill(main, h("div.card.stack", logo, heading(title), content));
  (main.querySelector("input") ?? main.querySelector("h1"))?.focus();
}

const password = () =>
  field("Password", "password", {
    type: "password",
    autocomplete: "current-password",
    required: true,
  });

export function newPassword() {
  const kind = { type: "password", autocomplete: "new-password", minlength: 8, required: true };
  return [
    field(
      "New password",
      "password",
      kind,
      "8 characters or more. It logs in, and never approves.",
    ),
    field("New password again", "password_again", kind),
  ];
}

export const newPin = () => [
  pinField("New PIN", PIN_HELP),
  field("New PIN again", "pin_again", { type: "password", inputmode: "numeric", required: true }),
];

/** @type {(values: Record<string, string>, name: "password" | "pin") => string} */
export function typedTwice(values, name) {
  if (values[name] === values[`${name}_again`]) return values[name];
  throw new Failure(`the two ${name === "pin" ? "PIN" : name}s differ`, "Type them again.");
}

/**
 * Settles once someone at the box has vouched for this browser.
 * @type {(look: Door, asked: Approval) => Promise<void>}
 */
async function presence({ has_button, has_display }, { id, digest, has_code }) {
  /** @type {(values: Record<string, string>) => Promise<unknown>} */
  const submit = ({ code }) => door("approve", { secret, id, code }).then(() => wake());
  let wake = () => {};
  const where = has_display
    ? "on its display"
    : "in the terminal where it runs, or its log says where the code is";
  const code = field("Code", "code", { inputmode: "numeric", required: true });
  show(
    "Show that you are at the box",
    has_code && [
      h("p", `The box shows a code ${where}.`),
      form(submit, [code, primary("Confirm")]),
    ],
    has_button &&
      has_display &&
      h(
        "p",
        `${has_code ? "Or press" : "Press"} the box's button briefly, once its display shows `,
        h("code", digest.slice(0, 8)),
        ".",
      ),
    h(
      "div.row",
      action("button.quiet", "Cancel", () => door("deny", { secret, id }).then(wake)),
    ),
  );
  for (;;) {
    await Promise.race([pause(), new Promise((resolve) => (wake = () => resolve(null)))]);
    const now = await door("show", { secret, id }).catch(() => undefined);
    if (now?.state === "done") return;
    if (now && !["pending", "sending"].includes(now.state)) {
      throw now.error ? failureOf(now) : new Failure(now.summary, "Start again.");
    }
  }
}

/** @type {(title: string, fields: Part, submit: (values: Record<string, string>) => Promise<any>) => Promise<any>} */
const step = (title, fields, submit) =>
  new Promise((resolve) =>
    show(
      title,
      form((values) => submit(values).then(resolve), fields),
    ),
  );

/** @type {(look: Door, said: Part) => Promise<void>} */
async function claim(look, said) {
  const welcome = h(
    "p",
    "This box has no owner yet. It reads your documents, mail and calendar, and sends nothing until you approve it. Setting it up takes a few minutes.",
  );
  const knock = () => door("knock", { secret });
  await presence(look, await step("Welcome", [said, welcome, primary("Set up this box")], knock));
  await step(
    "Choose a password and a PIN",
    [newPassword(), newPin(), primary("Continue")],
    (it) => {
      justClaimed.pin = typedTwice(it, "pin");
      return door("claim", { secret, password: typedTwice(it, "password"), pin: justClaimed.pin });
    },
  );
  history.replaceState(null, "", "#/setup");
}

/** @type {(look: Door) => Promise<void>} */
async function reset(look) {
  const fields = [
    h("p", "You need the recovery code, and to stand at the box."),
    field("Recovery code", "recovery_code", { required: true, spellcheck: "false" }),
    primary("Continue"),
    h(
      "div.row",
      action("button.quiet", "Back", () => location.reload()),
    ),
  ];
  /** @type {(values: Record<string, string>) => Promise<Approval>} */
  const knock = ({ recovery_code }) => door("knock", { secret, recovery_code });
  await presence(look, await step("Reset the password", fields, knock));
  await step("Choose a new password", [newPassword(), primary("Continue")], (it) =>
    door("reset", { secret, password: typedTwice(it, "password") }),
  );
}

/** @type {(look: Door, said: Part) => Promise<void>} */
const logIn = (look, said) =>
  new Promise((resolve, reject) => {
    const forgot = action("button.quiet", "Forgot the password?", () =>
      reset(look).then(resolve, reject),
    );
    const fields = [said, password(), primary("Log in"), h("div.row", forgot)];
    step("Log in", fields, ({ password }) => door("log_in", { password })).then(resolve);
  });

/** Settles once this browser is logged in. */
export async function enter() {
  /** @type {Part} */
  let said;
  for (;;) {
    const look = await door("look").catch((error) => {
      show("Waiting for the box", trouble(error), hint("This page keeps trying."));
      return pause().then(() => undefined);
    });
    if (look?.is_logged_in) return;
    try {
      if (look) return await (look.is_claimed ? logIn : claim)(look, said);
    } catch (error) {
      said = trouble(error);
    }
  }
}

/** The page stays as it is behind the question, with all that was typed. */
export async function logInAgain() {
  const fields = [h("p", "Log in again to go on. What you typed is kept."), password()];
  try {
    await ask("Your login has expired", "Log in", fields, ({ password }) =>
      door("log_in", { password }),
    );
  } catch (error) {
    if (error === CANCELLED) location.reload();
    throw error;
  }
}
