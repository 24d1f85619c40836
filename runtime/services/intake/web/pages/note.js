// Reads and edits one note. A save never overwrites what someone else has saved meanwhile.

import { Failure, address, call, contract } from "../api.js";
import { ask, confirmed } from "../dialogs.js";
import { fill, h } from "../dom.js";
import { action, dropDraft, field, form, labelled, primary } from "../forms.js";
import { card, heading, notice, sourceLink } from "../parts.js";
import { go } from "../router.js";
import { folderOf, nameOf } from "../words.js";
import { crumbs } from "./vault.js";

/** The one way from a string to markup. The box made that string, with the note's HTML as text. */
const rendered = window.trustedTypes?.createPolicy("note", { createHTML: (html) => html });

/** @type {(html: string) => Part} */
function reading(html) {
  const element = h("article.card.prose");
  element.innerHTML = rendered?.createHTML(html) ?? html;
  if (element.firstElementChild?.tagName === "H1") element.firstElementChild.remove();
  element
    .querySelectorAll("input")
    .forEach((box) => (box.ariaLabel = box.parentNode?.textContent ?? ""));
  element.querySelectorAll("pre, table").forEach((wide) => wide.setAttribute("tabindex", "0"));
  element.addEventListener("click", (event) => {
    const href = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
    if (!href?.startsWith("#") || href.startsWith("#/")) return;
    event.preventDefault();
    document.getElementById(decodeURIComponent(href.slice(1)))?.scrollIntoView();
  });
  return element;
}

/** @type {(text: string, other: string) => Part} */
function differing(text, other) {
  const shared = new Set(other.split(/\r?\n/));
  const lines = text.split(/\r?\n/).map((it) => [shared.has(it) ? it : h("mark", it), "\n"]);
  return h("pre.letter", lines);
}

/** @type {(path: string, note: NoteDetails) => Part} */
function editing(path, note) {
  const text = h("textarea.editor", { name: "text", rows: 16 }, note.rawMarkdown);
  // It is kept with the draft, which is a change to that revision and to no later one.
  const base = h("input", { type: "hidden", name: "revision", value: note.revision });
  /**
   * A later revision that a refused save has shown. It is not kept with the draft, so after a
   * reload no save replaces a version that is no longer on the page.
   * @type {string | undefined}
   */
  let shownRevision;
  const conflict = h("div", { role: "alert" });
  /** @type {(theirs: NoteDetails, advice: string) => void} */
  const showConflict = (theirs, advice) => {
    const words = h(
      "p",
      h("strong", "Someone else has saved this note meanwhile."),
      ` This is their version, with the lines that yours lacks marked. ${advice}`,
    );
    fill(conflict, notice("warn", words, differing(theirs.rawMarkdown, text.value)));
  };
  const submit = async () => {
    const lineEnd = note.rawMarkdown.includes("\r\n") ? "\r\n" : "\n";
    const rawMarkdown = text.value.replaceAll("\n", lineEnd);
    const expectedRevision = shownRevision ?? base.value;
    try {
      await contract("PUT", "vault/notes/by-path", { path, rawMarkdown, expectedRevision });
    } catch (error) {
      if (!(error instanceof Failure) || error.code !== "STALE_NOTE_REVISION") throw error;
      const { note: theirs } = await call("note", { path });
      shownRevision = theirs.revision;
      showConflict(theirs, "Take over what you want. Saving again moves theirs to the trash.");
      throw new Failure("yours is not saved yet", "It is kept as you typed it.");
    }
    await go("/vault/note", { path });
  };
  const discard = () => {
    dropDraft(`note ${path}`);
    return go("/vault/note", { path });
  };
  const buttons = h("div.row", primary("Save"), action("button", "Discard", discard));
  const fields = [labelled("Text, in Markdown", text), base, conflict, buttons];
  const element = form(submit, fields, `note ${path}`);
  // The form has put back a draft, which may be older than the note.
  if (base.value !== note.revision) showConflict(note, "Take over what you want.");
  return element;
}

/** @type {Page} */
export async function note({ query }) {
  const { path } = query;
  const { note: read, html } = await call("note", { path });
  const folder = folderOf(path);
  if (query.edit) return [crumbs(folder), heading(read.title), editing(path, read)];
  const expectedRevision = read.revision;
  const move = async () => {
    const input = field("Folder and name", "toPath", { value: path, required: true });
    const moved = await ask("Rename or move", "Save", input, async ({ toPath }) => {
      const to = `${toPath.trim().replace(/\.md$/i, "")}.md`;
      await contract("PATCH", "vault/notes/by-path", { path, toPath: to, expectedRevision });
      return to;
    });
    await go("/vault/note", { path: moved });
  };
  const remove = async () => {
    const route = address("vault/notes/by-path", { path, expectedRevision });
    await confirmed(`Delete ${nameOf(path)}?`, "Delete", "It goes to the trash.", () =>
      contract("DELETE", route),
    );
    await go("/vault", { path: folder });
  };
  const links = read.backlinks.map((it) =>
    h("li", sourceLink({ path: it.sourceRelPath }, it.sourceTitle)),
  );
  return [
    crumbs(folder),
    heading(
      read.title,
      h("a.button.primary", { href: address("#/vault/note", { path, edit: "yes" }) }, "Edit"),
      action("button", "Rename", move),
      action("button.danger", "Delete", remove),
    ),
    reading(html),
    links.length > 0 && card("Linked from", h("ul", links)),
  ];
}
