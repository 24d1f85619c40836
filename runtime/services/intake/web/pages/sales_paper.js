// One quote, draft or invoice as its customer will see it, and what can be done with it.

import { address, call } from "../api.js";
import { asOwner } from "../approval.js";
import { ask, confirmed } from "../dialogs.js";
import { h } from "../dom.js";
import { action, field } from "../forms.js";
import { card, empty, facts, heading, hint, notice } from "../parts.js";
import { go } from "../router.js";
import { exact, money, nameOf } from "../words.js";
import { backToSales, credit, missingDetails, statusOf, titleOf } from "./sales.js";
import { carryOut, make, remarksOn, salesList, useTool, writeTo } from "./sales_calls.js";

/** The others are in the file that can be downloaded. */
const MOST_PAGES = 5;

/** @type {(path: string) => Promise<Part>} */
async function pagesOf(path) {
  const { glimpse } = await call("source", { path });
  const count = glimpse.kind === "pdf" ? glimpse.pages : 0;
  const pages = Array.from({ length: Math.min(count, MOST_PAGES) }, (_, index) => {
    const src = address("api/console/page", { path, number: index + 1 });
    const picture = h("img.paper", { src, alt: `Page ${index + 1} of ${count}` });
    return h("a", { href: src, target: "_blank" }, picture);
  });
  return h(
    "div.stack",
    pages,
    count > MOST_PAGES && hint(`Download it to see all ${count} pages.`),
  );
}

/** @type {(paper: SalesPaper) => Part[]} */
function actions({ id, kind, number, customer, status }) {
  const issue = async () =>
    carryOut((await useTool("issue_invoice", { draft: id })).approval_id, "It is issued");
  const discard = async () => {
    await confirmed("Discard this draft?", "Discard", "No number is lost.", () =>
      asOwner(() => useTool("discard_draft", { draft: id })),
    );
    await go("/books/sales");
  };
  const sendElsewhere = async () => {
    const to = field("To", "to", { required: true }, "A contact's name, or an address.");
    const { approval_id } = await ask("Send it to someone else", "Review", to, (typed) =>
      useTool("send_paper", { ...typed, paper: id }),
    );
    await carryOut(approval_id, "The mail was sent");
  };
  const send = () => writeTo("send_paper", { paper: id }, "to", customer);
  return [
    action("button.primary", number ? "Send" : "Send and issue", send),
    !number && action("button", "Issue without sending", issue),
    kind === "quote" &&
      status !== "invoiced" &&
      action("button", "Turn into an invoice", () => make("make_invoice", { quote: id })),
    kind === "invoice" && number && action("button", "Credit it", () => credit(number)),
    action("button", "Send to someone else", sendElsewhere),
    !number && action("button.danger", "Discard", discard),
  ];
}

/** @type {Page} */
export async function salesPaper({ query }) {
  const { papers, missing_settings } = await salesList();
  const paper = papers.find(({ id }) => id === query.id);
  if (!paper) return [backToSales(), heading("Not found"), empty("There is no such paper")];
  const { id, number, customer, total, currency, file, sent_to } = paper;
  const remarks = number && paper.kind !== "quote" ? undefined : remarksOn(id);
  const download =
    file &&
    h(
      "a.button",
      { href: address("api/vault/assets", { path: file }), download: nameOf(file) },
      "Download",
    );
  return [
    backToSales(),
    heading(titleOf(paper), download),
    missingDetails(missing_settings),
    h(
      "div.columns",
      card(
        exact(customer),
        facts(
          ["Total", money(total, currency)],
          ["State", statusOf(paper)],
          ["Approved for", sent_to && exact(sent_to)],
        ),
        remarks?.warnings.map((warning) => notice("warn", h("p", exact(warning)))),
        remarks?.notes.map((note) => hint(exact(note))),
        !number &&
          hint("Once you approve it or its mail, it gets its number and never changes again."),
        h("div.row", actions(paper)),
      ),
      file
        ? await pagesOf(file)
        : hint("Its file is no longer in the vault. It can still be sent."),
    ),
  ];
}
