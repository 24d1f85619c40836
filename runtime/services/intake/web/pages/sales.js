// Selling: the quotes, drafts and invoices that the box has made, who is late, and the owner's details.

import { address, call } from "../api.js";
import { ask, tell } from "../dialogs.js";
import { h } from "../dom.js";
import { action, choice, field, form, primary, savedForm } from "../forms.js";
import { badge, card, heading, hint, item, list, notice, trouble } from "../parts.js";
import { fresh } from "../pulse.js";
import { go, refresh } from "../router.js";
import { canApproveTogether, decideTogether } from "../together.js";
import { capital, count, exact, money, prose, totals } from "../words.js";
import { change, settings } from "./accounts.js";
import { booksHeading } from "./books_frame.js";
import { make, salesList, useTool, writeTo } from "./sales_calls.js";

export const LANGUAGES = [
  ["en", "English"],
  ["de", "German"],
  ["fr", "French"],
  ["es", "Spanish"],
];

/** @type {Record<string, Mood>} */
const MOODS = { draft: "warn", overdue: "bad", paid: "good" };

export const backToSales = () =>
  h("p", h("a", { href: "#/books/sales" }, "All quotes and invoices"));

/** @type {(paper: SalesPaper) => string} */
export function titleOf({ kind, number }) {
  const noun = kind.replace("_", " ");
  return number ? `${capital(noun)} ${exact(number)}` : `Draft ${noun}`;
}

/** @type {(paper: SalesPaper) => Part} */
export const statusOf = ({ status }) => badge(MOODS[status] ?? "calm", capital(status));

/** @type {(missing: string[]) => Part} */
export const missingDetails = (missing) =>
  missing.length > 0 &&
  notice(
    "warn",
    h(
      "p",
      "An invoice must show your business's name and its full address. ",
      h("a", { href: "#/books/sales/details" }, "Add your details"),
    ),
  );

/** @type {(paper: SalesPaper) => Part} */
function paperRow(paper) {
  const href = address("#/books/sales/paper", { id: paper.id });
  const title = h("a", { href }, `${titleOf(paper)} to ${exact(paper.customer)}`);
  return item(title, `${paper.date} · ${money(paper.total, paper.currency)}`, statusOf(paper));
}

/** @type {(invoice?: string) => Promise<void>} */
export function credit(invoice) {
  const fields = [
    field("Invoice number", "invoice", { value: invoice, required: true }),
    field(
      "Amount",
      "amount",
      { inputmode: "decimal" },
      "With tax. All of it, if you leave it empty.",
    ),
    field(
      "Tax rate",
      "tax_rate",
      { inputmode: "decimal" },
      "Only for a part of an invoice with several rates.",
    ),
    field("Reason", "note", {}, "The customer will read it."),
  ];
  return ask("Credit an invoice", "Make the draft", fields, (typed) =>
    make("make_credit_note", typed),
  );
}

async function chaseAll() {
  /** @type {PaymentReminder[]} */
  const reminders = (await useTool("chase_payments")).result.reminders;
  const ids = reminders.flatMap(({ approval_id }) => approval_id ?? []);
  const unwritten = reminders.flatMap(({ error }) => (error ? [trouble(error)] : []));
  if (unwritten.length) await tell("Some get no reminder", unwritten);
  if (!ids.length) return refresh();
  if (!canApproveTogether((await fresh()).standing)) return go("/approvals");
  const outcomes = await decideTogether(
    await Promise.all(ids.map((id) => call("approval", { id }))),
  );
  await refresh();
  const waiting = ids.length - outcomes.length;
  await tell(
    "Reminders",
    outcomes.map(({ summary }) => h("p", prose(summary))),
    waiting > 0 && h("p", `Still waiting under Approvals: ${count(waiting, "reminder")}.`),
  );
}

/** @type {(late: LateCustomer) => Part} */
function lateRow({ customer, outstanding, invoices, last_chased }) {
  const chased = last_chased ? `last chased on ${last_chased}` : "never chased";
  const remind = () => writeTo("chase_payments", { customer }, "to", customer);
  return item(
    exact(customer),
    `${totals(outstanding)} on ${count(invoices, "invoice")} · ${chased}`,
    action("button", "Remind", remind, exact(customer)),
  );
}

/** @type {(customers: string[]) => Part} */
function statements(customers) {
  const periods = [["", "Only what is open"], ["this year"], ["last quarter"], ["last month"]];
  const fields = [
    h(
      "div.columns.narrow",
      choice(
        "Customer",
        "customer",
        customers.map((name) => [name, exact(name)]),
      ),
      choice("Covering", "period", periods),
    ),
    h("div.row", h("button", "Review the statement")),
  ];
  const sending = form(
    (typed) => writeTo("send_statement", typed, "recipient", typed.customer),
    fields,
  );
  return customers.length > 0 && card("Send a statement", sending);
}

/** @type {Page} */
export async function sales() {
  const { papers, late, customers, next_number, missing_settings } = await salesList();
  /** @type {(kind: string) => Attributes} */
  const writing = (kind) => ({ href: address("#/books/sales/new", { kind }) });
  return [
    booksHeading(
      0,
      h("a.button", writing("quote"), "New quote"),
      h("a.button.primary", writing("invoice"), "New invoice"),
    ),
    missingDetails(missing_settings),
    late.length > 0 &&
      card(
        "Late payers",
        list(late.map(lateRow)),
        late.length > 1 && h("div.row", action("button.primary", "Remind them all", chaseAll)),
      ),
    card(
      "Made here",
      list(papers.map(paperRow), "No quote or invoice has been made here yet."),
      hint(`The next invoice will be ${exact(next_number)}.`),
      h(
        "div.row",
        action("button", "Credit an invoice", () => credit()),
        h("a.button", { href: "#/books/sales/details" }, "Your details"),
      ),
    ),
    statements(customers),
  ];
}

/** @type {Page} */
export async function salesDetails() {
  const all = await settings();
  /** @type {(label: string, key: string, help?: string) => Part} */
  const setting = (label, key, help) => field(label, key, { value: all[key].value }, help);
  const fields = [
    hint("What you leave empty is taken from your earlier invoices, as far as they show it."),
    h(
      "div.columns",
      setting("Business name", "owner.business"),
      setting("Address", "owner.address", "With commas between its lines, and the country last."),
      setting(
        "VAT or tax number",
        "owner.tax_id",
        "A VAT number starts with your country's letters.",
      ),
      setting("IBAN", "invoices.iban"),
      setting(
        "Other ways to pay",
        "invoices.payment_details",
        "Such as a sort code and an account number.",
      ),
      setting(
        "Small print",
        "invoices.footer",
        "For the foot of each page, such as your registration.",
      ),
      setting(
        "Usual tax rate",
        "invoices.tax_rate",
        "In per cent. A rate in the price list goes first.",
      ),
      setting(
        "Why you charge no tax",
        "invoices.tax_exemption",
        "Printed where a line has no tax.",
      ),
      setting("Days to pay", "invoices.payment_days"),
      setting(
        "Next invoice number",
        "invoices.next_number",
        "Only to start a series, or to choose one.",
      ),
      setting(
        "Your price list",
        "invoices.price_list",
        "Its file or folder, if the vault has others too.",
      ),
      choice(
        "Language, where a customer's is not known",
        "invoices.language",
        [["", "That of your country"], ...LANGUAGES],
        all["invoices.language"].value,
      ),
    ),
    h("div.row", primary("Save")),
  ];
  /** @type {(typed: Query) => Promise<void>} */
  const save = (typed) => change(all, typed).then(() => go("/books/sales"));
  return [
    backToSales(),
    heading("Your details"),
    h("section.card", savedForm(save, fields, "sales details")),
  ];
}
