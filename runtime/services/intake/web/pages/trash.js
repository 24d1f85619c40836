// What was deleted or replaced. It comes back with one press, and goes for good only with a proof.

import { call } from "../api.js";
import { approved } from "../approval.js";
import { tell } from "../dialogs.js";
import { h } from "../dom.js";
import { action } from "../forms.js";
import { card, empty, heading, hint, item, longList } from "../parts.js";
import { refresh } from "../router.js";
import { count, exact, moment, size } from "../words.js";
import { crumbs } from "./vault.js";

/** @type {(identity: Maybe<string>) => string} */
function byWhom(identity) {
  if (!identity) return "";
  if (identity === "owner") return " by someone with the owner's access";
  return identity.startsWith("member_") ? " by a collaborator" : " by an agent";
}

/**
 * Without an id, it asks for all that the trash holds now.
 * @type {(id?: string) => Promise<void>}
 */
const deleteForGood = async (id) => approved(await call("empty_trash", { id })).then(refresh);

/** @type {(deletion: Deletion) => Promise<void>} */
async function restore({ id, path }) {
  const { renamed } = await call("restore_document", { path, id });
  const lines = renamed.map(({ from, to }) =>
    h("li", `${exact(from)} is in use, so the old one came back as ${exact(to)}.`),
  );
  const advice = h("p", "Both count until you delete one.");
  await tell(`${exact(path)} is back`, lines.length > 0 && [h("ul", lines), advice]);
  await refresh();
}

/** @type {(deletion: Deletion) => Part} */
function row(deletion) {
  const { id, path, is_folder, cause, deleted_at, deleted_by, files, bytes } = deletion;
  const name = exact(path) + (is_folder ? "/" : "");
  const verb = cause === "replaced" ? "Replaced" : "Deleted";
  const detail = [
    is_folder && `${count(files, "file")} · `,
    `${size(bytes)} · ${verb} ${moment(deleted_at)}${byWhom(deleted_by)}`,
  ];
  return item(
    name,
    detail,
    action("button", "Restore", () => restore(deletion), name),
    action("button.danger", "Delete for good", () => deleteForGood(id), name),
  );
}

/** @type {Page} */
export async function trash() {
  const all = await call("trash");
  /** @type {(title: string, cause: Deletion["cause"]) => Part} */
  const section = (title, cause) => {
    const deletions = all.filter((it) => it.cause === cause);
    return deletions.length > 0 && card(title, longList(deletions.map((it) => () => row(it))));
  };
  const bytes = all.reduce((sum, it) => sum + it.bytes, 0);
  const emptyAll = action("button.danger", "Empty the trash", () => deleteForGood());
  return [
    crumbs(""),
    heading("Trash", all.length > 0 && emptyAll),
    all.length > 0
      ? hint(`It takes ${size(bytes)}. Nothing here is searched, counted or shared.`)
      : empty("The trash is empty", h("p", "What is deleted or replaced in the vault comes here.")),
    section("Deleted", "deleted"),
    section("Earlier versions", "replaced"),
  ];
}
