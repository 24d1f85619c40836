// Who owes what, the tax by rate, and the bank's balances.

import { address } from "../api.js";
import { h } from "../dom.js";
import { card, empty, facts, hint, notice, table } from "../parts.js";
import { count, money, totals } from "../words.js";
import { booksHeading, byPeriod, fetched, waitingNotice, warnings } from "./books_frame.js";

const AGES = ["Not overdue", "1 to 30 days", "31 to 60 days", "Over 60 days"];

/** @type {(first: string, ...others: string[]) => { title: string, figures?: boolean }[]} */
const columns = (first, ...others) => [
  { title: first },
  ...others.map((title) => ({ title, figures: true })),
];

const addStatement = () => h("a", { href: "#/vault" }, "Add a bank statement");

/** @type {(books: Books) => Part} */
const leftOutNotice = ({ left_out_count }) =>
  left_out_count > 0 &&
  notice(
    "warn",
    h(
      "p",
      `${count(left_out_count, "paper")} could not be counted. `,
      h("a", { href: "#/books" }, "See which"),
    ),
  );

/** @type {(title: string, side: Debts, issued: boolean) => Part} */
function debtsCard(title, side, issued) {
  const { outstanding, overdue, debtors, debtor_count, payments_known_until, doubts, waiting } =
    side;
  if (!debtors.length) return card(title, waitingNotice(waiting), h("p", "Nothing is open."));
  const rows = debtors.map(({ party, outstanding: open, by_age }) => [
    h(
      "a",
      { href: address("#/books", { party, issued: issued && "yes", unpaid: "yes" }) },
      party ?? "Not named",
    ),
    totals(open),
    ...by_age.map(totals),
  ]);
  const late = Object.keys(overdue).length ? `, of which ${totals(overdue)} is overdue.` : ".";
  const unknown = ["No payments are known, so all of this may have been paid. ", addStatement()];
  return card(
    title,
    !payments_known_until && notice("warn", h("p", unknown)),
    h("p", h("strong", totals(outstanding)), late),
    payments_known_until && hint(`Payments are known up to ${payments_known_until}.`),
    waitingNotice(waiting),
    warnings(doubts),
    table(title, columns(issued ? "Customer" : "Supplier", "Open", ...AGES), rows),
    debtor_count > rows.length &&
      hint(`And ${debtor_count - rows.length} more, with smaller debts.`),
  );
}

/** @type {Page} */
export async function debts() {
  const all = await fetched({});
  const left_out_count = Math.max(all.owed_to_you.left_out_count, all.you_owe.left_out_count);
  return [
    booksHeading(all.questions),
    warnings(all.coverage),
    leftOutNotice({ ...all, left_out_count }),
    debtsCard("Owed to you", all.owed_to_you, true),
    debtsCard("You owe", all.you_owe, false),
  ];
}

/** @type {(books: Books) => Part} */
function taxFigures(books) {
  const { charged, paid, difference, by_rate, sales_without_tax, purchases_without_tax } =
    books.tax;
  /** @type {(sums: Sums, noun: string) => string[]} */
  const unstated = (sums, noun) =>
    sums.count
      ? [
          `Not included, since no tax is stated on them: ${count(sums.count, noun)}, totalling ${totals(sums.totals)}.`,
        ]
      : [];
  const rows = by_rate.map((it) => [
    it.rate === null ? "Not stated" : `${it.rate}%`,
    ...[it.net_sales, it.charged, it.net_purchases, it.paid].map(totals),
  ]);
  const titles = columns("Rate", "Net sales", "Tax charged", "Net purchases", "Tax paid");
  return [
    warnings([
      ...books.coverage,
      ...books.tax_warnings,
      ...unstated(sales_without_tax, "sale"),
      ...unstated(purchases_without_tax, "purchase"),
    ]),
    rows.length
      ? card(
          "Tax by date of issue",
          facts(
            ["Charged on sales", totals(charged) || "None"],
            ["Paid on purchases", totals(paid) || "None"],
            ["Difference", h("strong", totals(difference))],
          ),
          table("Tax by rate", titles, rows),
          hint(
            "This is no tax return. It does not know which tax you may reclaim, nor of takings that have no invoice.",
          ),
        )
      : empty("No tax in this period", h("p", "Choose another.")),
  ];
}

/** @type {Page} */
export async function tax({ query }) {
  const start = { ...query, period: query.period ?? "this quarter" };
  const all = await fetched(start);
  return [booksHeading(all.questions), byPeriod(all, start, taxFigures).parts];
}

/** @type {(books: Books) => Part} */
function bankFigures({ bank: { accounts, money_in, money_out }, bank_warnings, coverage }) {
  const notes = warnings([...coverage, ...bank_warnings]);
  if (!accounts.length) {
    const how = h("p", "Download one from your bank as CSV, OFX, CAMT or MT940.");
    return [notes, empty("No statements yet", how, addStatement())];
  }
  const rows = accounts.map((it) => [
    it.name,
    it.balance === null ? "Not stated" : money(it.balance, it.currency),
    it.as_of,
    money(it.money_in, it.currency),
    money(it.money_out, it.currency),
  ]);
  return [
    notes,
    card(
      "Accounts",
      facts(["Into the bank", totals(money_in)], ["Out of the bank", totals(money_out)]),
      table("Accounts", columns("Account", "Balance", "As of", "In", "Out"), rows),
    ),
  ];
}

/** @type {Page} */
export async function bank({ query }) {
  const all = await fetched(query);
  return [booksHeading(all.questions), byPeriod(all, query, bankFigures).parts];
}
