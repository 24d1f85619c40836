// The inbox, and one thread with a form to answer it.

import { address, call } from "../api.js";
import { h } from "../dom.js";
import { field, form } from "../forms.js";
import { badge, card, empty, facts, heading, item, list, notice } from "../parts.js";
import { go } from "../router.js";
import { count, exact, moment, prose } from "../words.js";
import { replying } from "./mail_writing.js";

/** Each has its status for `list_mail`, its name, and what it says when it is empty. */
const TABS = [
  ["", "Inbox", "No mail yet"],
  ["unanswered", "To answer", "Nothing waits for an answer"],
  ["automatic", "Automatic", "No newsletters or automatic mail"],
  ["sent", "Sent", "No sent mail"],
];

/** A long thread shows the text of only this many of its latest mails. */
const OPENED = 10;

/** @typedef {MailListing & { notes: string[], warning: string | null }} Mails */

/** @type {(given: Record<string, string | null>) => Promise<Mails>} */
async function listed(given) {
  const { error, result } = await call("tool", { name: "list_mail", arguments: given });
  if (error) throw error;
  return /** @type {Mails} */ (/** @type {unknown} */ (result));
}

/** @type {(mail: ListedMail) => string} */
const subjectOf = ({ subject }) => exact(subject) || "No subject";

/** @type {(mail: ListedMail) => Part} */
const warningsOn = ({ warnings }) =>
  warnings.length > 0 &&
  notice(
    "bad",
    h("p", h("strong", "Take care. "), exact(warnings.map(({ text }) => text).join(" "))),
  );

/** @type {(mail: ListedMail) => Part} */
function row(mail) {
  const { id, from, to, date, preview, attachments, is_sent, is_unanswered } = mail;
  const title = [
    h("a", { href: address("#/mail/thread", { id }) }, subjectOf(mail)),
    is_unanswered && [" ", badge("warn", "To answer")],
  ];
  const who = exact(is_sent ? `To ${to.join(", ")}` : from);
  const files = attachments.length > 0 && ` · ${count(attachments.length, "attachment")}`;
  return item(title, [
    h("p", `${who} · ${moment(date)}`, files),
    h("p", exact(preview)),
    warningsOn(mail),
  ]);
}

/** @type {Page} */
export async function mail({ query }) {
  const { status = "", about = "" } = query;
  const skip = Number(query.skip) || 0;
  const found = await listed({ status: status || null, about: about || null, skip: String(skip) });
  const tabs = TABS.map(([its, name]) =>
    h(
      "a",
      { href: address("#/mail", { status: its }), "aria-current": its === status && "page" },
      name,
    ),
  );
  const search = form(
    (typed) => go("/mail", { status, about: typed.about }),
    h(
      "div.row.inline",
      field("Words in the mail", "about", { type: "search", value: about }),
      h("button", "Search"),
    ),
  );
  const nothing = about
    ? empty("No mail has those words")
    : empty(
        TABS.find(([its]) => its === status)?.[2] ?? "No mail",
        !status &&
          h(
            "p",
            "The box reads the mailbox that you set under ",
            h("a", { href: "#/box/accounts" }, "Accounts"),
            ".",
          ),
      );
  const next = skip + found.mails.length;
  const older = h(
    "a.button",
    { href: address("#/mail", { status, about, skip: String(next) }) },
    "Older",
  );
  return [
    h("nav.tabs", { "aria-label": "Mail" }, tabs),
    heading("Mail", h("a.button.primary", { href: "#/mail/new" }, "New mail")),
    [found.warning, ...found.notes].map((note) => note && notice("warn", h("p", prose(note)))),
    search,
    found.mails.length > 0 ? card(count(found.count, "mail"), list(found.mails.map(row))) : nothing,
    next < found.count && h("div.row", older),
  ];
}

/** @type {(mail: ListedMail, isOpened: boolean) => Promise<Part>} */
async function letter(mail, isOpened) {
  const { from, to, date, source: path, attachments } = mail;
  const glimpse = isOpened ? (await call("source", { path, place: null })).glimpse : null;
  // The first paragraph repeats the sender and the subject.
  const text =
    glimpse?.kind === "text" ? glimpse.text.slice(glimpse.text.indexOf("\n\n") + 2) : mail.preview;
  const files = attachments.map((name) =>
    h(
      "a.button",
      { href: address("#/vault/file", { path, place: `attachment ${name}` }) },
      exact(name),
    ),
  );
  return card(
    exact(from) || "No sender",
    warningsOn(mail),
    facts(["To", exact(to.join(", "))], ["Date", moment(date)]),
    h("div.mail", h("pre.letter", { tabindex: 0 }, exact(text))),
    h("div.row", files, h("a", { href: address("#/vault/file", { path }) }, "The mail's file")),
  );
}

/** @type {Page} */
export async function thread({ query }) {
  const { mails } = await listed({ thread: query.id ?? "" });
  const chosen = mails.find(({ id }) => id === query.id) ?? mails[0];
  const letters = await Promise.all(
    mails.map((it, index) => letter(it, index < OPENED || it === chosen)),
  );
  // Anyone can put a mail into a thread, so the reply is to the one that the owner opened.
  return [
    h("p", h("a", { href: "#/mail" }, "All mail")),
    heading(subjectOf(chosen)),
    letters.toReversed(),
    !chosen.is_sent && replying(chosen),
  ];
}
