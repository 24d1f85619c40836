// The jobs and grants that the box is a party to on a Somewhere network.

import { call } from "../api.js";
import { request } from "../approval.js";
import { h } from "../dom.js";
import { action } from "../forms.js";
import { badge, card, hint, item, list, trouble } from "../parts.js";
import { refresh } from "../router.js";
import { count, exact, moment, sentence } from "../words.js";

/** @type {Record<JobStatus, [Mood, string]>} */
const STATES = {
  OPEN: ["warn", "Open"],
  RESERVED: ["warn", "Awarded"],
  SETTLED: ["good", "Settled"],
  CANCELLED: ["calm", "Cancelled"],
  REFUNDED: ["calm", "Refunded"],
};

/** @type {(seconds: number) => string} */
const when = (seconds) => moment(new Date(seconds * 1000).toISOString());
/** @type {(seconds: number) => boolean} */
const isPast = (seconds) => seconds * 1000 <= Date.now();
/** @type {(label: string, value: unknown) => Part} */
const shown = (label, value) => [h("div", label), h("pre.letter", exact(JSON.stringify(value)))];

/** @type {(label: string, kind: string, data: object, id: string) => Part} */
function order(label, kind, data, id) {
  const ask = async () => {
    await call("somewhere", { rehearse: { kind, data } });
    await request({ order: { write: { kind, data } } }).then(refresh);
  };
  return action("button", label, ask, id.slice(0, 12));
}

/** @type {(job: Held<Job>, own: string) => Part} */
function jobRow(job, own) {
  const { id, status, deadline, work, refund } = job;
  const [isBought, isActive] = [
    [job.owner, job.requester].includes(own),
    ["OPEN", "RESERVED"].includes(status),
  ];
  const winner = job.contenders.find((it) => it.supplier === job.winner);
  const tended = isActive ? (refund ?? work) : undefined;
  const failure = tended && "failure" in tended && tended.failure;
  const detail = [
    h("div", h("code", id)),
    h(
      "div",
      isBought ? "You are the buyer." : ["For ", h("code", job.requester.slice(0, 12)), "."],
      isActive &&
        ` It holds ${count(job.reserved, "test credit")}. Its deadline is ${when(deadline)}.`,
      winner &&
        ` ${winner.supplier === own ? "You were" : "Its supplier was"} paid ${count(winner.price, "test credit")}.`,
    ),
    shown("Input", job.input),
    winner && shown("Output", job.output),
    failure && h("div", sentence(failure)),
  ];
  const redo = () => call("somewhere", { redo: id }).then(refresh);
  return item(
    [job.capability, " ", badge(...STATES[status])],
    detail,
    tended && "approval_id" in tended && h("a.button", { href: "#/approvals" }, "See its approval"),
    failure && !isPast(deadline) && action("button", "Try again", redo, id.slice(0, 12)),
    isBought &&
      status === "OPEN" &&
      !isPast(deadline) &&
      order("Cancel", "cancel", { operation_id: id }, id),
    isBought && isActive && isPast(deadline) && order("Refund", "refund", { operation_id: id }, id),
  );
}

/** @type {(grant: Held<Funds>, own: string) => Part} */
function grantRow({ id, capability, available, total, expires, owner }, own) {
  const end = `${isPast(expires) ? "It ended" : "It ends"} ${when(expires)}.`;
  const detail = [
    h("div", h("code", id)),
    `${available} of ${count(total, "test credit")} left. ${end}`,
  ];
  return item(capability, detail, owner === own && order("Close", "close", { grant_id: id }, id));
}

/** @type {(own: string) => Promise<Part>} */
export async function jobs(own) {
  const { operations, grants, hindrance } = /** @type {Holdings} */ (
    await call("somewhere", "holdings")
  );
  const open = grants.filter((it) => !it.closed).map((it) => grantRow(it, own));
  const none = hint(
    "There is none yet. ",
    h("code", "ngari somewhere market"),
    " hires and offers.",
  );
  return [
    card(
      "Jobs",
      hindrance && trouble(hindrance),
      list(operations.slice(0, 50).map((it) => jobRow(it, own))) || none,
    ),
    open.length > 0 && card("Credits set aside for jobs", list(open)),
  ];
}
