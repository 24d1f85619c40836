// One turn of a conversation: what was asked, each step as the runtime reported it, and the answer.

import { call } from "./api.js";
import { decide, showReceipt } from "./approval.js";
import { h } from "./dom.js";
import { action } from "./forms.js";
import { hint, saveFile, sourceLink, table, trouble } from "./parts.js";
import { stepBadge, summaryOf } from "./progress.js";
import { toolTitle } from "./tools.js";
import { prose } from "./words.js";

/** @type {(block: Block) => Part} */
function block(it) {
  if ("heading" in it) return h("h2", it.heading);
  if ("paragraph" in it) return h("p.lines", prose(it.paragraph));
  if ("list" in it)
    return h(
      "ul",
      it.list.map((line) => h("li", prose(line))),
    );
  if ("file" in it)
    return h(
      "div.row",
      action("button.file", it.file.name, () => saveFile(it.file)),
    );
  const { columns, rows } = it.table;
  return table(columns.map((column) => column.title).join(", "), columns, rows);
}

/** @type {(step: Step) => HTMLElement} */
export function step(reported) {
  const { tool, approval_state, approval_id: id } = reported;
  const review = async () => id && decide(await call("approval", { id }));
  const next =
    approval_state === "pending"
      ? action("button.primary", "Review and approve", review)
      : id && action("button", "Receipt", () => showReceipt(id));
  return h(
    "li",
    h("div.row", stepBadge(reported), h("strong", toolTitle(tool))),
    h("p.hint", summaryOf(reported)),
    next && h("div.row", next),
  );
}

/** @type {(asked: string, ...answer: Part[]) => HTMLElement} */
export const turn = (asked, ...answer) =>
  h("article.turn.stack", h("p.asked.lines", asked), h("div.card.stack", answer));

/** @type {(exchange: Exchange) => HTMLElement} */
export function exchange({ asked, blocks, sources, steps, closing, error }) {
  const cited = sources.map((source) => h("li", sourceLink(source)));
  return turn(
    asked,
    error && trouble(error),
    blocks.map(block),
    cited.length > 0 &&
      h(
        "details",
        { open: cited.length < 6 },
        h("summary", `Sources (${cited.length})`),
        h("ul", cited),
      ),
    steps.length > 0 && h("ol.steps", { "aria-label": "Steps" }, steps.map(step)),
    closing && hint(closing),
  );
}
