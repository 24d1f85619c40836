// The owner's details and accounts, each with its test. A change is an approval.

import { Failure, call } from "../api.js";
import { approved, request } from "../approval.js";
import { ask } from "../dialogs.js";
import { fill, h } from "../dom.js";
import {
  CANCELLED,
  DECLINED,
  action,
  choice,
  field,
  markSaved,
  primary,
  savedForm,
} from "../forms.js";
import { card, hint, item, list, notice } from "../parts.js";
import { refresh } from "../router.js";
import { sentence } from "../words.js";
import { boxHeading } from "./box.js";
import { connectCard, otherHosts } from "./connect.js";

/** @typedef {Record<string, Setting>} Settings */

/** @type {() => Promise<Settings>} */
export const settings = async () =>
  Object.fromEntries((await call("settings")).map((setting) => [setting.key, setting]));

/** @type {(changes: [string, string | null][]) => Promise<unknown>} */
const requestChanges = (changes) =>
  request({ settings: changes }).catch((error) => {
    if (error !== CANCELLED) throw error;
    const nextStep = "The box goes on with the settings that it had.";
    throw new Failure("the change was not approved, so nothing was saved", nextStep, DECLINED);
  });

/**
 * Asks only for what differs. An empty value restores the default.
 * @type {(all: Settings, wanted: Record<string, string>) => Promise<void>}
 */
export async function change(all, wanted) {
  const news = Object.entries(wanted).filter(([key, value]) => value !== (all[key].value ?? ""));
  if (news.length) await requestChanges(news.map(([key, value]) => [key, value || null]));
  Object.assign(all, await settings());
}

/** @type {(all: Settings, then: () => unknown) => Part} */
export function ownerForm(all, then) {
  const zone = all["owner.timezone"].value ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  const zones = [...new Set([zone, "UTC", ...Intl.supportedValuesOf("timeZone")])].sort();
  const [email, business] = [all["owner.email"].value, all["owner.business"].value];
  const fields = [
    field(
      "Your mail address",
      "owner.email",
      { type: "email", value: email },
      '"Mail me" goes here.',
    ),
    field(
      "Your business",
      "owner.business",
      { value: business },
      "As on your invoices, to tell those that you issue from those that you receive.",
    ),
    choice(
      "Time zone",
      "owner.timezone",
      zones.map((it) => [it, it.replaceAll("_", " ")]),
      zone,
    ),
    field(
      "Your currency",
      "invoices.currency",
      { value: all["invoices.currency"].value, maxlength: 3 },
      "Such as EUR, for papers and statements that name none.",
    ),
    choice(
      "03/04/2026 means",
      "invoices.date_order",
      [
        ["", "Whatever the paper shows"],
        ["day-first", "3 April"],
        ["month-first", "March 4"],
      ],
      all["invoices.date_order"].value,
    ),
    h("div.row", primary("Save")),
  ];
  /** @type {(values: Record<string, string>, typed: HTMLFormElement) => Promise<unknown>} */
  const submit = async (values, typed) => {
    await change(all, values);
    markSaved(typed);
    return then();
  };
  return savedForm(submit, fields, "owner");
}

/** @type {(url: string | null) => { scheme?: string, user?: string, place?: string }} */
function partsOf(url) {
  const [, scheme, user, place] = url?.match(/^(\w+):\/\/(?:([^@/]*)@)?(.*)$/) ?? [];
  return { scheme, user: user && decodeURIComponent(user), place };
}

/** @type {(title: string, all: Settings, kind: AccountKind) => Part} */
function account(title, all, { key, secret, schemes, example, help, test }) {
  const now = partsOf(all[key].value);
  const result = h("div", { role: "status" });
  /** @type {(values: Record<string, string>, typed: HTMLFormElement) => Promise<void>} */
  const submit = async ({ server, user, password, scheme = now.scheme ?? "https" }, typed) => {
    const pasted = partsOf(server.trim());
    const name = user.trim() || pasted.user;
    const place = `${name ? `${encodeURIComponent(name)}@` : ""}${pasted.place ?? server.trim()}`;
    const url = server.trim() && `${pasted.scheme ?? scheme}://${place}`;
    fill(result);
    if (!url && !all[key].value) throw new Failure("there is no server yet", "Type its name.");
    if (password && !name)
      throw new Failure("a password needs a user", "It is often your address.");
    await change(all, { [key]: url, ...(password && { [secret]: password }) });
    markSaved(typed);
    typed.querySelectorAll("input").forEach((it) => it.type === "password" && (it.value = ""));
    return url ? showTest() : show("the account is removed");
  };
  /** @type {(outcome: string | AccountCheck) => void} */
  const show = (outcome) =>
    typeof outcome === "string"
      ? fill(result, notice("good", h("p", sentence(outcome))))
      : fill(result, otherHosts([outcome], showTest));
  const showTest = async () => show(await test());
  const host = now.place?.split(/[:/?]/)[0] ?? "";
  const isSignedIn =
    all["mail.oauth_token"].value &&
    (key === "mail.imap" || all["mail.oauth_hosts"].value?.split(", ").includes(host));
  const kept = isSignedIn
    ? "It needs none, since you have signed in."
    : all[secret].value && "One is kept. Type it again if you change the server or the user.";
  const fields = [
    h(
      "div.columns",
      field("Server", "server", { value: now.place, placeholder: example, spellcheck: "false" }),
      schemes && choice("Connection", "scheme", schemes, now.scheme),
      field("User", "user", { value: now.user, autocapitalize: "none", spellcheck: "false" }),
      field("Password", "password", { type: "password", autocomplete: "new-password" }, kept),
    ),
    h("div.row", h("button", "Save and test")),
    result,
  ];
  const element = card(title, hint(help), savedForm(submit, fields, key));
  element.ariaLabel = title;
  return element;
}

/** @type {(name: string) => AccountKind["test"]} */
const checkOf = (name) => async () => {
  const found = (await call("check_accounts")).find((it) => it.name === name);
  if (found?.ok) return `it works: ${found.detail}`;
  if (found?.error?.kind === "account.leads_elsewhere") return found;
  if (found?.error) throw Failure.from(found.error);
  throw new Failure(found?.detail ?? "it is not set", "It is saved. Correct it, and test again.");
};

async function sendTest() {
  const mail = { to: "me", subject: "A test from your box", body: "Sending mail works." };
  const { approval_id: id, error } = await call("tool", { name: "send_email", arguments: mail });
  if (!id) throw error;
  return (await approved(await call("approval", { id }))).summary;
}

/** @type {(all: Settings) => Part} */
const serverCards = (all) => [
  account("Sending mail", all, {
    key: "mail.smtp",
    secret: "mail.password",
    schemes: [
      ["smtps", "TLS (port 465)"],
      ["smtp", "STARTTLS (port 587)"],
    ],
    example: "smtp.example.com",
    help: "The test mails you, once you approve it. With no server, mail stays in a folder on the box.",
    test: sendTest,
  }),
  account("Reading mail", all, {
    key: "mail.imap",
    secret: "mail.imap_password",
    schemes: [
      ["imaps", "TLS (port 993)"],
      ["imap", "STARTTLS (port 143)"],
    ],
    example: "imap.example.com",
    help: "Use an app password from your provider. Nothing is moved or marked as read.",
    test: checkOf("mail"),
  }),
  account("Calendar", all, {
    key: "calendar.url",
    secret: "calendar.password",
    example: "dav.example.com/",
    help: "The address of a CalDAV account, or the link of a published calendar.",
    test: checkOf("calendar"),
  }),
  account("Contacts", all, {
    key: "contacts.url",
    secret: "contacts.password",
    example: "dav.example.com/",
    help: "The address of a CardDAV account. The box only reads it.",
    test: checkOf("contacts"),
  }),
];

/** @type {(all: Settings, onChange?: () => void) => Part} */
export function accountCards(all, onChange) {
  const byHand = h("div.stack", serverCards(all));
  const redraw = async () => {
    Object.assign(all, await settings());
    fill(byHand, serverCards(all));
    onChange?.();
  };
  const user = partsOf(all["mail.imap"].value).user;
  const address = user?.includes("@") ? user : all["owner.email"].value;
  return [connectCard(address, redraw), hint("Or set each server by hand."), byHand];
}

/** @type {(setting: Setting) => Part} */
function row({ key, value, about, secret, choices }) {
  const help = `${sentence(about)} Empty restores the default.`;
  const options = [["", "The default"], ...choices.map((it) => [it])];
  const input = () =>
    choices.length
      ? [choice("Value", "value", options, value), hint(sentence(about))]
      : field("Value", "value", secret ? { type: "password" } : { value }, help);
  const edit = () =>
    ask(key, "Save", input(), (it) => requestChanges([[key, it.value || null]])).then(refresh);
  return item([h("code", key), " ", value], about, action("button", "Change", edit, key));
}

/** @type {Page} */
export async function accounts() {
  const all = await settings();
  const [owner, rows] = [h("div"), h("div")];
  const draw = () => {
    fill(owner, ownerForm(all, refresh));
    fill(rows, list(Object.values(all).map(row)));
  };
  draw();
  return [
    boxHeading(),
    card("You", owner),
    accountCards(all, draw),
    h("details.card", h("summary", "Every setting"), rows),
  ];
}
