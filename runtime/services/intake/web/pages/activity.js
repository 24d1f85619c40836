// The audit log in sentences, and the means to check it.

import { address, call } from "../api.js";
import { showReceipt, verdictOn } from "../approval.js";
import { fill, h } from "../dom.js";
import { action, choice, field } from "../forms.js";
import { empty, heading, hint } from "../parts.js";
import { go } from "../router.js";
import { loadTools } from "../tools.js";
import { count, moment } from "../words.js";

const AT_ONCE = 50;
/** As many as the box sends. */
const MOST = 2000;

/** @type {(id: string, name: string) => void} */
export const collect = (id, name) =>
  h("a", { href: address(`api/console/downloads/${id}`, { name }), download: name }).click();

export const today = () => new Date().toLocaleDateString("sv");

/** @type {(day: string | undefined, later: number) => string | undefined} */
function midnight(day, later) {
  if (!day) return undefined;
  const time = new Date(`${day}T00:00`);
  time.setDate(time.getDate() + later);
  return time.toISOString();
}

/** @type {(line: { sentence: string, record: LogRecord }) => Part} */
function row({ sentence, record }) {
  const { time, turn, identity, approval } = record;
  /** @type {(label: string, filter: Values) => Part} */
  const only = (label, filter) => h("a", { href: address("#/activity", filter) }, label);
  const receipt = approval ?? turn;
  const details = h("details", h("summary", h("span", sentence), h("time.hint", moment(time))));
  const open = () =>
    details.append(
      h(
        "div.stack",
        h("pre.letter", JSON.stringify(record, null, 1)),
        h(
          "div.row",
          receipt && action("button", "Receipt", () => showReceipt(receipt)),
          turn && only("All of this request", { turn }),
          identity && only("All by the same", { identity }),
        ),
      ),
    );
  details.addEventListener("toggle", open, { once: true });
  return h("li", details);
}

/** @type {Page} */
export async function activity({ query }) {
  const { tool, verdict, turn, identity, from, to } = query;
  const shown = Math.min(MOST, Number(query.count ?? AT_ONCE));
  const filter = {
    tool,
    verdict,
    turn,
    identity,
    since: midnight(from, 0),
    before: midnight(to, 1),
  };
  const { lines, total } = await call("activity", { filter, count: shown });
  const checked = h("div", { role: "status" });
  const verify = async () => {
    const result = await call("verify");
    fill(
      checked,
      verdictOn(result, `${result.signed} of this log's ${count(result.records, "record")}`),
    );
  };
  const exportAll = async () => collect(await call("export_log"), `audit-${today()}.jsonl`);
  const verdicts = [
    ["", "Any"],
    ["run", "Allowed"],
    ["approval", "Needed approval"],
    ["refuse", "Refused"],
  ];
  const tools = (await loadTools()).map(({ name, title }) => [name, title]);
  const filters = h(
    "form.columns.narrow",
    choice("What", "tool", [["", "Anything"], ...tools, ["delegate", "Send a peer a task"]], tool),
    choice("Verdict", "verdict", verdicts, verdict),
    field("From", "from", { type: "date", value: from }),
    field("To", "to", { type: "date", value: to }),
  );
  const apply = () => {
    const chosen = /** @type {Values} */ (Object.fromEntries(new FormData(filters)));
    return go("/activity", { turn, identity, ...chosen });
  };
  filters.append(
    h(
      "div.row",
      action("button", "Filter", apply),
      Object.values(filter).some(Boolean) && h("a", { href: "#/activity" }, "Show everything"),
    ),
  );
  const more = () => go("/activity", { ...query, count: shown * 2 });
  return [
    heading(
      "Activity",
      action("button", "Verify the log", verify),
      action("button", "Export", exportAll),
    ),
    checked,
    filters,
    lines.length
      ? h(
          "div.card.stack",
          h("ol.log", lines.map(row)),
          hint(`${lines.length} of the log's ${count(total, "record")}, the latest first.`),
          lines.length === shown &&
            shown < MOST &&
            h("div.row", action("button", "Show more", more)),
        )
      : empty("No record matches", h("p", "Widen the filter.")),
  ];
}
