// Writing: a new mail, a reply, and the signature that both end with.

import { call } from "../api.js";
import { approved } from "../approval.js";
import { ask, tell } from "../dialogs.js";
import { h } from "../dom.js";
import { action, check, field, form, labelled, primary } from "../forms.js";
import { card, heading, hint } from "../parts.js";
import { go, refresh } from "../router.js";
import { exact, prose } from "../words.js";
import { change, settings } from "./accounts.js";

const WHO = "Names of your contacts, or addresses, with commas between them.";

const attachField = () =>
  field("Attach", "attach", {}, "Names of files in your vault, with commas between them.");

/**
 * Returns once the mail has been approved and carried out.
 * @type {(tool: string, noun: string, typed: Query) => Promise<void>}
 */
async function send(tool, noun, typed) {
  const given = Object.fromEntries(Object.entries(typed).filter(([, text]) => text.trim()));
  const { error, approval_id } = await call("tool", { name: tool, arguments: given });
  if (error || !approval_id) throw error;
  const { stays_local, summary } = await approved(await call("approval", { id: approval_id }));
  await tell(`The ${noun} was ${stays_local ? "not " : ""}sent`, h("p", prose(summary)));
}

async function editSignature() {
  const all = await settings();
  const lines = (all["mail.signature"].value ?? "").replaceAll(/ ?\| ?/g, "\n");
  const fields = [
    labelled(
      "Signature",
      h("textarea", { name: "signature", rows: 5 }, lines),
      'If it is empty, mail ends with the name of your business. Write "none" for no signature.',
    ),
    check("Add a greeting to mail that has none", "greets", all["mail.greeting"].value !== "false"),
  ];
  await ask("Greeting and signature", "Save", fields, ({ signature, greets }) =>
    change(all, {
      "mail.signature": signature
        .trim()
        .split(/ *\r?\n */)
        .join(" | "),
      "mail.greeting": greets ? "" : "false",
    }),
  );
}

const buttons = () =>
  h("div.row", primary("Review and send"), action("button", "Signature", editSignature));

/** @type {(mail: ListedMail) => Part} */
export function replying({ id, from }) {
  const fields = [
    labelled("Your reply", h("textarea", { name: "body", rows: 6, required: true })),
    h("div.columns", field("Copy to", "cc", {}, WHO), attachField()),
    buttons(),
  ];
  /** @type {(typed: Query) => Promise<void>} */
  const submit = (typed) => send("reply_to", "reply", { ...typed, mail: id }).then(refresh);
  return card("Reply", hint(`It goes to ${exact(from)}.`), form(submit, fields, `reply ${id}`));
}

/** @type {Page} */
export async function newMail() {
  const fields = [
    h("div.columns", field("To", "to", { required: true }, WHO), field("Copy to", "cc")),
    field("Subject", "subject"),
    labelled("Text", h("textarea", { name: "body", rows: 10, required: true })),
    attachField(),
    buttons(),
  ];
  /** @type {(typed: Query) => Promise<unknown>} */
  const submit = (typed) => send("send_email", "mail", typed).then(() => go("/mail"));
  return [
    h("p", h("a", { href: "#/mail" }, "All mail")),
    heading("New mail"),
    h("section.card", form(submit, fields, "new mail")),
  ];
}
