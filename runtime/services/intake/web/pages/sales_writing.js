// Writes a quote or an invoice from the price list. The box does all the arithmetic.

import { fill, h } from "../dom.js";
import { action, choice, field, form, labelled, primary } from "../forms.js";
import { heading, hint } from "../parts.js";
import { money } from "../words.js";
import { LANGUAGES, backToSales, missingDetails } from "./sales.js";
import { make, salesList } from "./sales_calls.js";

const LINE_FIELDS = ["item", "quantity", "price"];

/** @type {(item: SalesItem) => string} */
function priceOf({ price, currency, includes_tax }) {
  if (!price) return "";
  return `${currency ? money(price, currency) : price}${includes_tax ? " with tax" : ""}`;
}

/**
 * Its fields have the line's number in their names, so that the form keeps what was typed.
 * @type {(number: number, items: SalesItem[]) => Part}
 */
function line(number, items) {
  const price = h("input", { name: `price ${number}`, inputmode: "decimal", autocomplete: "off" });
  const item = h("input", { name: `item ${number}`, list: "sales-items", autocomplete: "off" });
  const showPrice = () => {
    const listed = items.find((it) => it.item === item.value);
    price.placeholder = listed ? priceOf(listed) : "";
  };
  item.addEventListener("input", showPrice);
  return h(
    "div.sales-line",
    labelled(`Item ${number}`, item),
    field(`Quantity ${number}`, `quantity ${number}`, { inputmode: "decimal", placeholder: "1" }),
    labelled(`Price ${number}`, price),
  );
}

/**
 * Takes the lines out of what was typed, and gives them as one argument.
 * @type {(typed: Query) => Query}
 */
function withItems(typed) {
  const numbers = Object.keys(typed).flatMap((name) => /^item (\d+)$/.exec(name)?.[1] ?? []);
  const lines = numbers.map((number) =>
    Object.fromEntries(LINE_FIELDS.map((name) => [name, typed[`${name} ${number}`].trim()])),
  );
  const items = JSON.stringify(lines.filter((it) => Object.values(it).some(Boolean)));
  const others = Object.entries(typed).filter(([name]) => !/ \d+$/.test(name));
  return { ...Object.fromEntries(others), items };
}

/** @type {Page} */
export async function newPaper({ query }) {
  const kind = query.kind === "quote" ? "quote" : "invoice";
  const { customers, items, missing_settings } = await salesList();
  const draft = `new ${kind}`;
  const kept = Object.keys(JSON.parse(sessionStorage.getItem(`draft ${draft}`) ?? "{}"));
  const count = Math.max(2, kept.filter((name) => name.startsWith("item ")).length);
  const lines = h("div.stack");
  fill(
    lines,
    Array.from({ length: count }, (_, index) => line(index + 1, items)),
  );
  const addLine = () => {
    const added = /** @type {HTMLElement} */ (line(lines.children.length + 1, items));
    lines.appendChild(added).querySelector("input")?.focus();
  };
  const pricesHint = items.length
    ? "Leave a price empty to take the price list's. One that you type is for one unit, without tax."
    : "The vault has no price list yet. Add a table with the columns Item, Unit and Price, or type each price, without tax.";
  const fields = [
    h(
      "div.columns",
      field("Customer", "customer", { list: "sales-customers", required: true }),
      field("Postal address", "address", {}, "For a new customer, with commas between its lines."),
    ),
    lines,
    hint(pricesHint),
    h("div.row", action("button", "Add a line", addLine)),
    h(
      "details",
      h("summary", "Tax, terms and language"),
      h(
        "div.columns",
        field(
          "Tax rate",
          "tax_rate",
          { inputmode: "decimal" },
          "In per cent. Your usual one, if it is empty.",
        ),
        field("Currency", "currency", {}, "Such as EUR. Your usual one, if it is empty."),
        field(kind === "quote" ? "Days it is valid" : "Days to pay", "days", {
          inputmode: "numeric",
        }),
        kind === "invoice" && field("Supplied on", "supplied", { type: "date" }),
        field("Their reference", "reference"),
        field("Their VAT number", "customer_tax_id"),
        choice("Language", "language", [["", "The customer's"], ...LANGUAGES]),
        field("Note", "note"),
      ),
    ),
    h("div.row", primary(kind === "quote" ? "Make the quote" : "Make the draft")),
  ];
  return [
    backToSales(),
    heading(`New ${kind}`),
    missingDetails(missing_settings),
    h(
      "section.card",
      form((typed) => make(`make_${kind}`, withItems(typed)), fields, draft),
    ),
    h(
      "datalist",
      { id: "sales-customers" },
      customers.map((value) => h("option", { value })),
    ),
    h(
      "datalist",
      { id: "sales-items" },
      items.map((it) => h("option", { value: it.item }, priceOf(it))),
    ),
  ];
}
