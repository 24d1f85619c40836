// The vault's folders, and the search through them.

import { address, call, contract } from "../api.js";
import { ask } from "../dialogs.js";
import { fill, h } from "../dom.js";
import { explain } from "../errors.js";
import { action, field, form, primary } from "../forms.js";
import { badge, card, empty, heading, item, list, longList, notice, sourceLink } from "../parts.js";
import { go, refresh } from "../router.js";
import {
  capital,
  count,
  folderOf,
  moment,
  nameOf,
  prose,
  sentence,
  size,
  within,
} from "../words.js";
import { importer } from "./importing.js";
import { share } from "./sharing.js";

/** @type {(path: string, label: string) => Part} */
const folderLink = (path, label) => h("a", { href: address("#/vault", { path }) }, label);

/** @type {(folder: string) => Part} */
export function crumbs(folder) {
  const names = folder.split("/").filter(Boolean);
  const links = names.map((name, at) => [
    " / ",
    folderLink(names.slice(0, at + 1).join("/"), name),
  ]);
  return h("nav.crumbs", { "aria-label": "Folders" }, folderLink("", "Vault"), links);
}

/** @type {(path: string) => Part} */
export function endorsing(path) {
  const endorse = () => contract("POST", "vault/endorsements", { path }).then(refresh);
  return notice(
    "warn",
    h("p", "An agent or a collaborator wrote this. It counts in no total until you endorse it."),
    h("div.row", action("button", "Endorse", endorse)),
  );
}

/** @type {(query: string) => Promise<Part>} */
async function found(query) {
  const [notes, searched] = await Promise.all([
    contract("GET", address("vault/search", { q: query })),
    call("tool", { name: "rag_search", arguments: { query } }),
  ]);
  /** @type {Hit[]} */
  const hits = notes.results;
  const passages = (searched.result?.passages ?? []).filter(
    ({ source }) => !hits.some((it) => it.relPath === source),
  );
  const rows = [
    ...hits.map((it) => item(sourceLink({ path: it.relPath }, it.title), it.snippet)),
    ...passages.map(({ source, place, text }) =>
      item(sourceLink({ path: source, place }), h("span.clamped", text)),
    ),
  ];
  if (!rows.length && searched.error) throw searched.error;
  const warning = searched.result?.warning;
  const gaps = rows.length ? [] : (searched.result?.not_searched ?? []);
  return card(
    "Found",
    searched.error && notice("warn", h("p", sentence(explain(searched.error).cause))),
    warning && notice("warn", h("p", prose(sentence(warning)))),
    list(rows, "Nothing was found. Try fewer words, or others."),
    gaps.map((gap) => h("p", prose(gap))),
  );
}

/** @type {(path: string, read?: ListedFile) => Part} */
function file(path, read) {
  const detail = read && [
    size(read.bytes),
    read.invoices > 0 && ` · ${count(read.invoices, "invoice")}`,
    read.reason && [" · ", prose(capital(read.reason))],
  ];
  return item(
    sourceLink({ path }, nameOf(path)),
    detail,
    read?.unread ? badge("calm", "Being read") : read?.reason && badge("warn", "Not read"),
  );
}

/** @type {(path: string, place: HTMLElement) => Promise<void>} */
async function showFolder(path, place) {
  const [answer, documents] = await Promise.all([
    contract("GET", address("vault/folders", { path })),
    call("documents"),
  ]);
  /** @type {FolderContents} */
  const { folders, notes, files } = answer.folder;
  const read = new Map(documents.map((it) => [it.path, it]));
  const rows = [
    ...folders.map((it) => () => item(folderLink(it.path, `${it.name}/`), "Folder")),
    ...notes.map(
      (it) => () =>
        item(sourceLink({ path: it.relPath }, it.title), [
          "Note",
          it.updatedAt && ` · ${moment(it.updatedAt)}`,
        ]),
    ),
    ...files.map((it) => () => file(it, read.get(it))),
  ];
  if (rows.length) fill(place, h("div.card", longList(rows)));
  else
    fill(
      place,
      empty(
        "Nothing here yet",
        h("p", "Add your invoices and documents, or write a note."),
        path &&
          action("button.danger", "Delete this folder", () =>
            contract("DELETE", address("vault/folders", { path })).then(() => go("/vault")),
          ),
      ),
    );
}

/** @type {Page} */
export async function vault({ query, signal }) {
  const { path = "", q } = query;
  const name = () => field("Name", "name", { required: true });
  const newFolder = () =>
    ask("New folder", "Create", name(), async (it) => {
      await contract("POST", "vault/folders", { path: within(path, it.name.trim()) });
    }).then(refresh);
  const newNote = async () => {
    const made = await ask("New note", "Create", name(), async (it) => {
      const title = it.name.trim().replace(/\.md$/i, "");
      const note = { path: within(path, `${title}.md`), rawMarkdown: `# ${title}\n\n` };
      return contract("POST", "vault/notes", note).then(() => note.path);
    });
    await go("/vault/note", { path: made, edit: "yes" });
  };
  const input = h("input", {
    type: "search",
    name: "q",
    value: q,
    "aria-label": "Search the vault",
  });
  input.placeholder = "Notes and documents";
  const search = form(
    (it) => go("/vault", { q: it.q }),
    h("div.row.inline", input, primary("Search")),
  );
  const content = h("div");
  if (q) return [crumbs(""), heading("Search"), search, await found(q)];
  await showFolder(path, content);
  return [
    path && crumbs(folderOf(path)),
    heading(
      nameOf(path) || "Vault",
      action("button", "New note", newNote),
      action("button", "New folder", newFolder),
      path
        ? action("button", "Share", () => share(path))
        : [
            h("a.button", { href: "#/vault/memories" }, "Memories"),
            h("a.button", { href: "#/vault/trash" }, "Trash"),
          ],
    ),
    search,
    importer(path, () => showFolder(path, content), signal),
    content,
  ];
}
