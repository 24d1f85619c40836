// A file at the place that an answer or an invoice names, and beside it the owner's correction.

import { Failure, address, call } from "../api.js";
import { approved, asOwner } from "../approval.js";
import { confirmed } from "../dialogs.js";
import { h } from "../dom.js";
import { action, choice, field, form, labelled, primary, savedForm } from "../forms.js";
import { card, facts, heading, hint, item, list, notice, table } from "../parts.js";
import { go, refresh } from "../router.js";
import { count, folderOf, money, nameOf, prose, sentence } from "../words.js";
import { crumbs, endorsing } from "./vault.js";

/** @type {(src: string, alt: string) => Part} */
const paper = (src, alt) => h("a", { href: src, target: "_blank" }, h("img.paper", { src, alt }));

/** @type {(opened: Opened, query: Query) => Part} */
function view({ glimpse, passages }, query) {
  const { path } = query;
  const read = passages.map((text) => h("p.lines", text));
  const words = read.length > 0 && h("details", h("summary", "What the box read here"), read);
  if (glimpse.kind === "pdf") {
    const number = Number(query.page ?? glimpse.page);
    /** @type {(label: string, page: number) => Part} */
    const link = (label, page) =>
      h("a", { href: address("#/vault/file", { ...query, page }) }, label);
    const src = address("api/console/page", { path, number });
    return [
      h(
        "div.row",
        number > 1 && link("Previous", number - 1),
        hint(`Page ${number} of ${glimpse.pages}`),
        number < glimpse.pages && link("Next", number + 1),
      ),
      paper(src, `Page ${number} of ${nameOf(path)}`),
      words,
    ];
  }
  if (glimpse.kind === "picture") {
    return [paper(address("api/vault/assets", { path }), nameOf(path)), words];
  }
  if (glimpse.kind === "table" && glimpse.rows.length) {
    const [[, titles], ...rows] = glimpse.rows;
    const lines = rows.map(([line, cells]) =>
      [String(line), ...cells].map((cell) => (line === glimpse.line ? h("mark", cell) : cell)),
    );
    const columns = ["Line", ...titles].map((title) => ({ title }));
    const grid = h("div.grid", table(nameOf(path), columns, lines));
    const cells = rows.find(([line]) => line === glimpse.line)?.[1];
    if (!cells) return [grid, hint("Of a long file, these are the first lines.")];
    const pairs = cells.map((cell, at) => /** @type {[string, string]} */ ([titles[at], cell]));
    return [facts(...pairs), h("details", h("summary", "The lines around it"), grid)];
  }
  if (glimpse.kind === "text") return h("pre.letter", glimpse.text);
  return read.length ? read : hint("The box read no text here. Download the file to see it.");
}

/** @type {(opened: Opened, source: Source) => Part} */
function correcting({ invoice, read, doubt, invoices, corrections }, { path, place }) {
  /** @type {(correction: Correction, undo?: boolean) => Promise<void>} */
  const correct = (correction, undo = false) =>
    asOwner(() => call("correct", { path, correction, undo })).then(refresh);
  const latest = new Map(corrections.map((it) => [it.place ?? undefined, it]));
  const own = latest.get(place ?? undefined);
  const kind = read?.is_credit ? "credit" : "invoice";
  /** @type {Record<string, unknown>} */
  const now = { ...read, kind };
  /** @type {(values: Record<string, string>) => Promise<void>} */
  const submit = async (values) => {
    const changed = Object.entries(values).filter(([name, value]) => value !== (now[name] ?? ""));
    if (changed.some(([, value]) => !value)) {
      throw new Failure(
        "a value can be replaced, but not removed",
        "Undo takes your corrections back.",
      );
    }
    const { kind: _, ...given } = Object.fromEntries(changed);
    const is_credit = values.kind === "credit" || values.total.trim().startsWith("-");
    // The side is always sent, since a new name must not make the ledger decide it anew.
    const direction = /** @type {Direction} */ (values.direction);
    if (changed.length || !invoice)
      await correct({ ...given, is_credit, direction, ignore: false, place });
  };
  const needed = {
    Total: read?.total,
    Currency: read?.currency,
    Date: read?.date,
    "Purchase or sale": read?.direction,
  };
  const missing = Object.entries(needed).flatMap(([name, value]) =>
    value ? [] : [name.toLowerCase()],
  );
  const sides = [
    ["Received", "A purchase"],
    ["Issued", "A sale"],
  ];
  const fields = [
    !invoice && missing.length > 0 && hint(`Still needed: ${missing.join(", ")}.`),
    field("Supplier or customer", "party", { value: read?.party }),
    h(
      "div.columns.narrow",
      field("Total", "total", { value: read?.total, inputmode: "decimal", required: true }),
      field("Currency", "currency", { value: read?.currency, required: true, maxlength: 3 }),
      field("Date", "date", { type: "date", value: read?.date, required: true }),
      field("Due", "due", { type: "date", value: read?.due }),
      field("Number", "number", { value: read?.number }),
      labelled(
        "Purchase or sale",
        h(
          "select",
          { name: "direction", required: true },
          !read?.direction && h("option", { value: "" }, "Choose"),
          sides.map(([value, text]) =>
            h("option", { value, selected: value === read?.direction }, text),
          ),
        ),
      ),
      choice(
        "Kind",
        "kind",
        [
          ["invoice", "An invoice or receipt"],
          ["credit", "A credit note"],
        ],
        kind,
      ),
    ),
    h(
      "div.row",
      primary(invoice ? "Save the correction" : "Count it"),
      !own?.ignore && action("button", "It is no invoice", () => correct({ place, ignore: true })),
    ),
  ];
  const made = [...latest.values()].map((it) => {
    const undo = action("button", "Undo", () => correct(it, true), it.place ?? "the correction");
    return item(it.ignore ? "Dismissed by you" : "Corrected by you", it.place, undo);
  });
  if (!place && !invoice && invoices) {
    const how = h("p", "To correct one, open it in ", h("a", { href: "#/books" }, "Books"), ".");
    return card(`${count(invoices, "invoice")} counted`, list(made), how);
  }
  const editor = savedForm(submit, fields, `correct ${path} ${place}`);
  return card(
    invoice ? "Counted as" : "Not counted as an invoice",
    doubt && h("p", prose(sentence(doubt))),
    list(made),
    invoice ? editor : h("details", h("summary", "Count it, or dismiss it"), editor),
  );
}

/** @type {(opened: Opened) => Part} */
function paying({ invoice, outstanding, is_marked_paid }) {
  if (!invoice?.currency || outstanding === null) return null;
  const isOpen = /[1-9]/.test(outstanding);
  /** @type {(more: Record<string, string | null>) => Promise<void>} */
  const mark = async (more) => {
    const given = { number: invoice.number ?? null, party: invoice.party ?? null, ...more };
    const { error, approval_id: id } = await call("tool", { name: "mark_paid", arguments: given });
    if (error) throw error;
    if (id) await approved(await call("approval", { id }));
    await refresh();
  };
  const fields = [
    h(
      "div.columns.narrow",
      field("Paid on", "date", { type: "date" }, "Today, if you leave it empty."),
      field(
        "Amount paid",
        "amount",
        { inputmode: "decimal" },
        "All that is open, if you leave it empty.",
      ),
    ),
    h("div.row", primary("Mark as paid")),
  ];
  const marking = invoice.number
    ? form(({ date, amount }) => mark({ date: date || null, amount: amount || null }), fields)
    : hint("To mark it as paid, give it a number above.");
  return card(
    "Payment",
    h("p", isOpen ? `${money(outstanding, invoice.currency)} is open.` : "Nothing is left to pay."),
    isOpen && marking,
    is_marked_paid &&
      h(
        "div.row",
        action("button", "It was not paid", () => mark({ undo: "yes" })),
      ),
  );
}

/** @type {Page} */
export async function source({ query }) {
  const { path, place } = query;
  const opened = await call("source", { path, place });
  const folder = folderOf(path);
  const effect = "It goes to the trash, and leaves the search and the books.";
  const remove = async () => {
    await confirmed(`Delete ${nameOf(path)}?`, "Delete", effect, () =>
      call("remove_documents", { path }),
    );
    await go("/vault", { path: folder });
  };
  const href = address("api/vault/assets", { path });
  return [
    crumbs(folder),
    heading(
      nameOf(path),
      h("a.button", { href, download: nameOf(path) }, "Download"),
      action("button.danger", "Delete", remove),
    ),
    opened.warnings.map((warning) => notice("bad", h("p", warning))),
    opened.by_an_agent && endorsing(path),
    h(
      "div.columns",
      card(place ? `At ${place}` : "The file", view(opened, query)),
      h("div.stack", correcting(opened, { path, place }), paying(opened)),
    ),
  ];
}
