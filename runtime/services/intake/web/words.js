// Figures, times and the runtime's sentences, as a person reads them.

import { h } from "./dom.js";

/** The page that does what a command does. */
const PAGES = [
  ["approvals", "#/approvals", "Approvals"],
  ["config set|accounts", "#/box/accounts", "Accounts"],
  ["status|doctor|models", "#/box", "the box's status"],
  ["update|restore", "#/box/upkeep", "Updates and backups"],
  ["key recovery-code", "#/box/security", "Security"],
  ["routines", "#/box/routines", "Routines"],
  ["peers|grants", "#/agents", "Agents"],
  ["somewhere", "#/agents/somewhere", "Somewhere"],
  ["invoices|tool invoice_summary", "#/books", "Books"],
  ["tool list_reminders", "#/today/reminders", "Reminders"],
  ["documents (trash|restore|empty-trash)", "#/vault/trash", "the Trash"],
  ["documents|vault endorse", "#/vault", "the Vault"],
  ["memories", "#/vault/memories", "Memories"],
  ["audit", "#/activity", "Activity"],
  ["chat", "#/ask", "Ask"],
];

/**
 * A note or a status from the runtime, with a link in place of each command that has a page.
 * Errors are worded in errors.js.
 * @type {(text: string) => Part}
 */
export function prose(text) {
  return text.split(/((?:\b[Rr]un )?`ngari [^`]*`)/).map((piece, index) => {
    const [verb, command] = piece.split("`");
    const page = index % 2 && PAGES.find(([it]) => RegExp(`^ngari (${it})\\b`).test(command));
    if (!page) return piece;
    return [verb && (verb[0] === "R" ? "Open " : "open "), h("a", { href: page[1] }, page[2])];
  });
}

/** @type {(text: string) => string} */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(text: string) => string} */
export const sentence = (text) => capital(text) + (/[.?!]$/.test(text) ? "" : ".");

/**
 * What would hide or reorder text is spelled out, so that a person sees all that they approve.
 * @type {(text: string) => string}
 */
export function exact(text) {
  return text.replace(/[^\P{C}\n\t]/gu, (unseen) => {
    const number = unseen.codePointAt(0) ?? 0;
    return `⟨U+${number.toString(16).toUpperCase().padStart(4, "0")}⟩`;
  });
}

/** @type {(number: number, thing: string) => string} */
export const count = (number, thing) =>
  `${number.toLocaleString("en")} ${thing}${number === 1 ? "" : "s"}`;

/**
 * From the digits, since an amount must not pass through a float.
 * @type {(amount: string, currency: string) => string}
 */
export function money(amount, currency) {
  const [whole, ...cents] = amount.split(".");
  return `${[whole.replace(/\B(?=(\d{3})+$)/g, ","), ...cents].join(".")}\u00a0${currency}`;
}

/** @type {(sums: Totals) => string} */
export function totals(sums) {
  const each = Object.entries(sums).map(([currency, amount]) => money(amount, currency));
  return each.join(" + ");
}

/** @type {(bytes: number) => string} */
export function size(bytes) {
  const step = Math.min(4, Math.floor(Math.log10(bytes || 1) / 3));
  const figure = (bytes / 1000 ** step).toLocaleString("en", { maximumSignificantDigits: 3 });
  return `${figure} ${["bytes", "kB", "MB", "GB", "TB"][step]}`;
}

/** @type {(time: string) => string} */
export const moment = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @type {(time: string | null | undefined) => string} */
export const lastUse = (time) => (time ? `Last used ${moment(time)}` : "Never used");

/** @type {(path: string) => string} */
export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @type {(path: string) => string} */
export const folderOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** @type {(folder: string, name: string) => string} */
export const within = (folder, name) => (folder ? `${folder}/${name}` : name);
