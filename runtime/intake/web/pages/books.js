// Totals by month and by party, and the invoices behind each figure.

import { address, call } from "../api.js";
import { h } from "../dom.js";
import { action, choice } from "../forms.js";
import {
  card,
  empty,
  heading,
  hint,
  item,
  list,
  notice,
  saveFile,
  sourceLink,
  table,
} from "../parts.js";
import { go } from "../router.js";
import { capital, count, money, prose, totals } from "../words.js";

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

/** @type {(books: Books, query: Query) => Part} */
function invoices({ selected, invoices: lines }, query) {
  const skip = Number(query.skip ?? 0);
  const rows = lines.map((line) => [
    h("span.figures", line.date),
    sourceLink({ path: line.source, place: line.place }, [
      line.party ?? "Not named",
      line.number && ` · ${line.number}`,
    ]),
    money(line.total, line.currency),
  ]);
  const columns = [{ title: "Date" }, { title: "Invoice" }, { title: "Total", figures: true }];
  /** @type {(label: string, change: Values) => Part} */
  const link = (label, change) =>
    h("a", { href: address("#/books", { ...query, ...change }) }, label);
  const names = [query.month && monthName(query.month), query.party].filter(Boolean);
  return card(
    names.length ? `Invoices: ${names.join(", ")}` : "Invoices",
    h(
      "p",
      `${count(selected.count, "invoice")}${selected.count ? `, ${totals(selected)}` : ""}. `,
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

/** @type {Page} */
export async function books({ query }) {
  const { period = "all time", month, party } = query;
  const issued = Boolean(query.issued);
  const selection = { issued, month, party, skip: Number(query.skip ?? 0) };
  // A bar is of one currency, and so are the invoices behind it.
  const currency = month || party ? query.currency : undefined;
  const all = await call("books", { period, selection: { ...selection, currency } });
  if (!all.files) {
    const add = h("a.button.primary", { href: "#/vault" }, "Add invoices");
    return [
      heading("Books"),
      empty("No invoices yet", h("p", "Add PDFs, photos or spreadsheets."), add),
    ];
  }
  const currencies = Object.keys(all.totals);
  const view = {
    ...query,
    currency: query.currency in all.totals ? query.currency : currencies[0],
  };
  /** @type {(kind: string) => () => Promise<void>} */
  const exportAs = (kind) => async () => {
    const given = { period, export: kind };
    const { result, error } = await call("tool", { name: "invoice_summary", arguments: given });
    if (!result?.export) throw error;
    saveFile(result.export);
  };
  const filters = h(
    "form.row.inline",
    choice(
      "Period",
      "period",
      [...new Set([...PERIODS, period])].map((it) => [it, capital(it)]),
      period,
    ),
    choice(
      "Invoices",
      "issued",
      [
        ["", "Received"],
        ["yes", "Issued"],
      ],
      query.issued,
    ),
    currencies.length > 1 &&
      choice(
        "Chart",
        "currency",
        currencies.map((it) => [it]),
        view.currency,
      ),
  );
  filters.onchange = () =>
    go("/books", /** @type {Values} */ (Object.fromEntries(new FormData(filters))));
  const sums = Object.entries(all.totals).map(([code, amount]) => h("strong", money(amount, code)));
  return [
    heading(
      "Books",
      action("button", "Export CSV", exportAs("csv")),
      action("button", "Export Excel", exportAs("xlsx")),
    ),
    filters,
    all.notes.map((note) => notice("warn", h("p", prose(note)))),
    all.count
      ? [
          h(
            "div.card.totals",
            sums,
            hint(
              `${count(all.count, "invoice")} ${issued ? "issued" : "received"}`,
              all.left_out_count > 0 && `, and ${all.left_out_count} left out`,
            ),
          ),
          h(
            "div.columns",
            card("By month", chart("month", all.months, view)),
            card(issued ? "By customer" : "By supplier", chart("party", all.parties, view)),
          ),
          invoices(all, view),
        ]
      : empty(
          "No invoices in this period",
          h(
            "p",
            "Choose another period.",
            all.others > 0 &&
              ` This one has ${count(all.others, "invoice")} that went the other way.`,
          ),
        ),
    leftOut(all),
  ];
}
