// What the pages of the books share: their tabs, the choice of a period, and their warnings.

import { address, call } from "../api.js";
import { fill, h } from "../dom.js";
import { choice, field } from "../forms.js";
import { heading, notice, trouble } from "../parts.js";
import { route } from "../router.js";
import { capital, count, prose, totals } from "../words.js";

const TABS = [
  ["/books", "Invoices", "Books"],
  ["/books/sales", "Selling", "Quotes and invoices"],
  ["/books/debts", "Owed", "Owed and owing"],
  ["/books/tax", "Tax", "Tax"],
  ["/books/bank", "Bank", "Bank"],
  ["/books/questions", "Questions", "Questions"],
];

const PERIODS = [
  "all time",
  "this year",
  "last year",
  "this quarter",
  "last quarter",
  "this month",
  "last month",
  "this week",
  "last week",
];

/** @type {(questions: number, ...actions: Part[]) => Part} */
export function booksHeading(questions, ...actions) {
  const links = TABS.map(([page, name]) =>
    h(
      "a",
      { href: `#${page}`, "aria-current": page === route() && "page" },
      name,
      page === "/books/questions" && questions > 0 && ` (${questions})`,
    ),
  );
  const title = TABS.find(([page]) => page === route())?.[2] ?? "";
  return [h("nav.tabs", { "aria-label": "The books" }, links), heading(title, actions)];
}

/**
 * Days that are filled in go before a period's name. A year that is still being typed is no day yet.
 * @type {(query: Query) => string}
 */
export function periodOf({ period, from, to }) {
  const [first, last] = [from, to].map((day) => (/^(19|20|21)/.test(day ?? "") ? day : ""));
  if (!first && !last) return period || PERIODS[0];
  return `${first || "1900-01-01"} to ${last || "2199-12-31"}`;
}

/** @type {(query: Query) => BooksSelection} */
export function selectionOf({ issued, unpaid, month, party, currency, skip }) {
  // A bar is of one currency, and so are the invoices behind it.
  const behind = month || party ? { month, party, currency } : {};
  return { ...behind, issued: Boolean(issued), unpaid: Boolean(unpaid), skip: Number(skip ?? 0) };
}

/** @type {(query: Query) => Promise<Books>} */
export const fetched = (query) =>
  call("books", { period: periodOf(query), selection: selectionOf(query) });

/**
 * A form that chooses a period, and below it the figures, which follow it.
 * @param {Books} first The figures for `query`.
 * @param {Query} query
 * @param {(books: Books, query: Query) => Part} draw
 * @param {Part} [more] Further fields of the form.
 * @returns {{ parts: Part, shown: () => Query }}
 */
export function byPeriod(first, query, draw, more) {
  const names = [...new Set([...PERIODS, query.period || PERIODS[0]])];
  const options = names.map((it) => [it, capital(it)]);
  const filters = h(
    "form.row.inline",
    choice("Period", "period", options, query.period),
    field("From", "from", { type: "date", value: query.from }),
    field("To", "to", { type: "date", value: query.to }),
    more,
  );
  const chosen = () => /** @type {Query} */ (Object.fromEntries(new FormData(filters)));
  const results = h("div.stack", draw(first, query));
  let shown = query;
  // The lists stay as they are, since a new one would forget the letters typed into it.
  filters.onchange = async ({ target }) => {
    if (target === filters.elements.namedItem("period")) {
      filters.querySelectorAll("input").forEach((day) => (day.value = ""));
    }
    const wanted = chosen();
    history.replaceState(null, "", address(`#${route()}`, wanted));
    const drawn = await fetched(wanted).then((it) => draw(it, wanted), trouble);
    if (JSON.stringify(wanted) !== JSON.stringify(chosen())) return;
    shown = wanted;
    fill(results, drawn);
  };
  return { parts: [filters, results], shown: () => shown };
}

/** @type {(notes: string[]) => Part} */
export const warnings = (notes) => notes.map((note) => notice("warn", h("p", prose(note))));

/** @type {(waiting: Sums) => Part} */
export const waitingNotice = (waiting) =>
  waiting.count > 0 &&
  notice(
    "warn",
    h(
      "p",
      `Not included: ${count(waiting.count, "invoice")} for ${totals(waiting.totals)} that came by mail. `,
      h("a", { href: "#/books/questions" }, "Confirm who sent them"),
    ),
  );
