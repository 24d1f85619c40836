// Totals by month and by party, and the invoices behind each figure.

import { address, call } from "../api.js";
import { h } from "../dom.js";
import { action, choice } from "../forms.js";
import { badge, card, empty, hint, item, list, sourceLink, table } from "../parts.js";
import { capital, count, money, prose, totals } from "../words.js";
import { collect } from "./activity.js";
import {
  booksHeading,
  byPeriod,
  fetched,
  periodOf,
  selectionOf,
  waitingNotice,
  warnings,
} from "./books_frame.js";

/** As many as the box sends at once. */
const PAGE = 100;
const BARS_SHOWN = 12;

/** @type {(month: string) => string} */
const monthName = (month) =>
  new Date(`${month}-15`).toLocaleDateString(undefined, { month: "short", year: "numeric" });

/** @type {(by: "month" | "party", groups: Record<string, Sums>, query: Query) => Part} */
function chart(by, groups, query) {
  const { currency } = query;
  const all = Object.entries(groups).filter(([, sums]) => currency in sums.totals);
  const bars = all.map(([name, sums]) => ({ name, amount: sums.totals[currency] }));
  if (by === "month") bars.reverse();
  else bars.sort((a, b) => Number(b.amount) - Number(a.amount));
  const most = Math.max(...bars.map((bar) => Math.abs(Number(bar.amount)))) || 1;
  const rows = bars.map(({ name, amount }) => {
    const bar = h(Number(amount) < 0 ? "span.bar.negative" : "span.bar");
    bar.style.width = `${(Math.abs(Number(amount)) / most) * 100}%`;
    const isChosen = query[by] === name;
    const href = address("#/books", { ...query, skip: "", [by]: !isChosen && name });
    const label = [h("span", by === "month" ? monthName(name) : name), " "];
    const link = { href, "aria-current": isChosen && "true" };
    return h("li", h("a", link, label, h("span.figures", money(amount, currency)), bar));
  });
  const rest = rows.splice(BARS_SHOWN);
  const open = bars.slice(BARS_SHOWN).some((bar) => bar.name === query[by]);
  const more = h("details", { open }, h("summary", `${rest.length} more`), h("ul.chart", rest));
  return [h("ul.chart", rows), rest.length > 0 && more];
}

/** @type {(invoice: Invoice) => Part} */
function statusOf({ status, outstanding, total, currency }) {
  if (status === "paid") return badge("good", "Paid");
  const part = outstanding === total ? "" : `: ${money(outstanding, currency)}`;
  return status === "overdue" ? badge("bad", `Overdue${part}`) : badge("calm", `Open${part}`);
}

/** @type {(books: Books, query: Query) => Part} */
function invoices({ selected, invoices: lines }, query) {
  const skip = Number(query.skip ?? 0);
  const rows = lines.map((line) => [
    h("span.figures", line.date),
    h("a", { href: address("#/vault/file", { path: line.source, place: line.place }) }, [
      line.party ?? "Not named",
      line.number && ` · ${line.number}`,
    ]),
    statusOf(line),
    money(line.total, line.currency),
  ]);
  const columns = [
    { title: "Date" },
    { title: "Invoice" },
    { title: "Status" },
    { title: "Total", figures: true },
  ];
  /** @type {(label: string, change: Values) => Part} */
  const link = (label, change) =>
    h("a", { href: address("#/books", { ...query, ...change }) }, label);
  const names = [query.month && monthName(query.month), query.party].filter(Boolean);
  return card(
    names.length ? `Invoices: ${names.join(", ")}` : "Invoices",
    h(
      "p",
      `${count(selected.count, "invoice")}${selected.count ? `, ${totals(selected.totals)}` : ""}. `,
      names.length > 0 && link("Show all", { month: "", party: "", skip: "" }),
    ),
    rows.length > 0 && table("Invoices", columns, rows),
    selected.count > PAGE &&
      h(
        "div.row",
        skip > 0 && link("Later ones", { skip: Math.max(0, skip - PAGE) }),
        hint(`${skip + 1} to ${skip + rows.length}`),
        skip + PAGE < selected.count && link("Earlier ones", { skip: skip + PAGE }),
      ),
  );
}

/** @type {(books: Books) => Part} */
function leftOut({ left_out, left_out_count, duplicates }) {
  const rows = left_out.map(({ source, place, reason }) =>
    item(sourceLink({ path: source, place }), prose(capital(reason))),
  );
  const more = left_out_count - rows.length;
  return (
    (rows.length > 0 || duplicates > 0) &&
    card(
      "Left out of these totals",
      duplicates > 0 && h("p", `${count(duplicates, "duplicate")} counted once.`),
      rows.length > 0 && hint("Open one to count it, or to dismiss it."),
      list(rows),
      more > 0 && hint(`And ${more} more, which the export names.`),
    )
  );
}

/** @type {(all: Books, query: Query) => Part} */
function figures(all, query) {
  const { period, from, to, issued, unpaid } = query;
  const notes = [waitingNotice(all.waiting), warnings([...all.coverage, ...all.notes])];
  if (!all.count) {
    const others =
      all.others > 0 && ` This one has ${count(all.others, "invoice")} that went the other way.`;
    return [
      notes,
      empty("No invoices in this period", h("p", "Choose another.", others)),
      leftOut(all),
    ];
  }
  const [[largest]] = Object.entries(all.totals).sort((a, b) => Number(b[1]) - Number(a[1]));
  const currency = query.currency in all.totals ? query.currency : largest;
  const sums = Object.entries(all.totals).map(([code, amount]) => {
    const href = address("#/books", { period, from, to, issued, unpaid, currency: code });
    return h("a", { href, "aria-current": code === currency && "true" }, money(amount, code));
  });
  const what = [
    `${count(all.count, "invoice")} ${issued ? "issued" : "received"}`,
    all.left_out_count > 0 && `, and ${all.left_out_count} left out`,
    sums.length > 1 ? ". Choose a total to chart it." : ".",
  ];
  const view = { ...query, currency };
  const behind = /** @type {HTMLElement} */ (invoices(all, view));
  if (query.month || query.party || query.skip)
    requestAnimationFrame(() => behind.scrollIntoView());
  return [
    notes,
    h("div.card.totals", sums, hint(what)),
    h(
      "div.columns",
      card("By month", chart("month", all.months, view)),
      card(issued ? "By customer" : "By supplier", chart("party", all.parties, view)),
    ),
    behind,
    leftOut(all),
  ];
}

/** @type {Page} */
export async function books({ query }) {
  const all = await fetched(query);
  if (!all.files) {
    const add = h("a.button.primary", { href: "#/vault" }, "Add invoices");
    const first = empty("No invoices yet", h("p", "Add PDFs, photos or spreadsheets."), add);
    return [booksHeading(all.questions), warnings(all.coverage), first];
  }
  const { parts, shown } = byPeriod(all, query, figures, [
    choice(
      "Invoices",
      "issued",
      [
        ["", "Received"],
        ["yes", "Issued"],
      ],
      query.issued,
    ),
    choice(
      "Paid or not",
      "unpaid",
      [
        ["", "All"],
        ["yes", "Still open"],
      ],
      query.unpaid,
    ),
  ]);
  /** @type {(label: string, format: ExportFormat) => Part} */
  const exporting = (label, format) =>
    action("button", label, async () => {
      const given = { period: periodOf(shown()), selection: selectionOf(shown()), format };
      const { id, name } = await call("export_books", given);
      await collect(id, name);
    });
  const exports = [
    exporting("List as CSV", "csv"),
    exporting("List as Excel", "xlsx"),
    exporting("Pack for the accountant", "pack"),
  ];
  return [booksHeading(all.questions, exports), parts];
}
