// The one queue of what the books ask the owner, with the answers and dismissals that can be taken back.

import { call } from "../api.js";
import { asOwner } from "../approval.js";
import { h } from "../dom.js";
import { action, choice, form, primary } from "../forms.js";
import { card, empty, hint, item, longList, sourceLink } from "../parts.js";
import { refresh } from "../router.js";
import { booksHeading } from "./books_frame.js";

/** @type {[RowKind, string][]} */
const ROW_KINDS = [
  ["purchases", "Purchases"],
  ["sales", "Sales"],
  ["bank_rows", "A bank statement"],
  ["other", "Nothing for the books"],
];

/** @type {[ColumnRole | "", string][]} */
const ROLES = [
  ["", "Do not read it"],
  ["date", "Date"],
  ["total", "Total with tax, or a bank row's amount"],
  ["party", "Supplier or customer"],
  ["number", "Invoice number"],
  ["due", "Due date"],
  ["description", "Description"],
  ["net", "Amount without tax"],
  ["tax", "Tax"],
  ["currency", "Currency"],
  ["status", "Paid or not"],
  ["money_in", "Money in"],
  ["money_out", "Money out"],
  ["balance", "Balance"],
];

/** @type {(given: BooksReply) => Promise<void>} */
const reply = (given) => asOwner(() => call("reply", { reply: given })).then(refresh);

/** @type {(question: Question) => Part} */
function asked({ id, text, yes, no, source, place }) {
  /** @type {(label: string, is_yes: boolean) => Part} */
  const button = (label, is_yes) =>
    action("button", label, () => reply({ answer: { id, is_yes } }), text);
  return item(text, sourceLink({ path: source, place }), button(yes, true), button(no, false));
}

/** @type {(table: TableQuestion) => Part} */
function columnsForm({ key, source, place, headings, example }) {
  /** @type {(values: Record<string, string>) => Promise<void>} */
  const submit = (values) => {
    const columns = headings.map((_, at) => /** @type {ColumnRole | null} */ (values[at] || null));
    const rows = /** @type {RowKind} */ (values.rows);
    return reply({ columns: { key, layout: { rows, columns } } });
  };
  const fields = headings.map((title, at) =>
    choice(
      `${title || `Column ${at + 1}`}${example[at] ? `, such as ${example[at]}` : ""}`,
      String(at),
      ROLES,
    ),
  );
  return card(
    "Which column is which?",
    h("p", sourceLink({ path: source, place })),
    hint(
      "The box does not know these headings. It will remember your answer for every table that has them.",
    ),
    form(submit, [
      choice("The rows are", "rows", ROW_KINDS),
      h("div.columns.narrow", fields),
      h("div.row", primary("Read it like this")),
    ]),
  );
}

/** @type {(answered: Answered) => Part} */
const earlier = ({ id, question, answer }) =>
  item(
    answer,
    question,
    action("button", "Take back", () => reply({ undo: { id } }), question),
  );

/** @type {(paper: [string, string | null]) => Part} */
function dismissedPaper([path, place]) {
  const restore = () =>
    asOwner(() => call("correct", { path, correction: { place, ignore: true }, undo: true })).then(
      refresh,
    );
  return item(sourceLink({ path, place }), null, action("button", "Bring back", restore, path));
}

/** @type {Page} */
export async function questions() {
  const { open, tables, answered, dismissed } = await call("questions");
  const waiting = open.length + tables.length;
  return [
    booksHeading(waiting),
    !waiting &&
      empty("No questions", h("p", "The box asks here when your papers leave something open.")),
    open.length > 0 && card("To answer", longList(open.map((it) => () => asked(it)))),
    tables.map(columnsForm),
    answered.length > 0 && card("Your answers", longList(answered.map((it) => () => earlier(it)))),
    dismissed.length > 0 &&
      card("Dismissed by you", longList(dismissed.map((it) => () => dismissedPaper(it)))),
  ];
}
