// Changes a mail that waits for approval.

import { call } from "./api.js";
import { ask } from "./dialogs.js";
import { h } from "./dom.js";
import { check, field, labelled } from "./forms.js";
import { hint } from "./parts.js";
import { exact } from "./words.js";

/**
 * Gives the approval of the edited mail, which is the same one if nothing was changed.
 * @type {(approval: Approval) => Promise<Approval>}
 */
export function editMail({ id, to, cc, subject, body, attachments }) {
  const address = { autocapitalize: "none", spellcheck: "false" };
  const fields = [
    field("To", "to", { ...address, value: to, required: true }, "Addresses, with commas."),
    field("Copy to", "cc", { ...address, value: cc }),
    field("Subject", "subject", { value: subject }),
    labelled("Text", h("textarea", { name: "body", rows: 12 }, body)),
    attachments.map(({ name }, index) => check(`Attach ${exact(name)}`, `file${index}`, true)),
    hint("Nothing is sent yet. You approve the edited mail next."),
  ];
  return ask("Edit the mail", "Save", fields, (typed) => {
    const detach = attachments.filter((_, index) => !typed[`file${index}`]).map((it) => it.name);
    const edit = { to: typed.to, cc: typed.cc, subject: typed.subject, body: typed.body, detach };
    return call("edit_mail", { id, edit });
  });
}
