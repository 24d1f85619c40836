// How an approval stands, as a badge and in words. Every page takes these from the approval's record.

import { h } from "./dom.js";
import { adviceOn, explain } from "./errors.js";
import { badge, notice, state } from "./parts.js";
import { exact, prose, sentence } from "./words.js";

/**
 * A mail that went to the Maildir is done as far as the box goes, but nobody has received it.
 * @type {(name: string, staysLocal?: boolean) => Part}
 */
export const outcomeBadge = (name, staysLocal) =>
  name === "done" && staysLocal ? badge("warn", "Not sent") : state(name);

/** @type {(step: Step) => Part} */
export const stepBadge = (step) =>
  outcomeBadge(step.approval_state ?? step.status, step.stays_local);

/**
 * Whether it may still change, so that a page must keep asking.
 * @type {(step: Step) => boolean}
 */
export const isUnsettled = (step) => step.status === "pending_approval";

/**
 * Of a whole turn: that of its first step which has not simply succeeded.
 * @type {(turn: { state: string, steps?: Step[] }) => Part}
 */
export function turnBadge({ state: name, steps = [] }) {
  const telling = steps.find((step) => step.status !== "ok" || step.stays_local);
  return telling ? stepBadge(telling) : state(name);
}

/**
 * How an approval or a step stands, in words. An error in it gets the console's own wording.
 * @type {(report: Approval | Step) => Part}
 */
export function summaryOf({ summary, error, error_intro }) {
  if (!error) return prose(summary);
  // An error that release 0.1.0 stored in a step has only its words, which the summary holds.
  if (!error_intro && !error.kind) return summary;
  const { cause } = explain(error);
  return [sentence(error_intro ? `${error_intro} ${cause}` : cause), " ", adviceOn(error)];
}

/**
 * It is green only for what has really been done.
 * @type {(approval: Approval) => Part}
 */
export function outcomeNotice(approval) {
  const { state: name, stays_local, to, subject } = approval;
  const mood = name === "done" && !stays_local ? "good" : "warn";
  const about = to && subject && [h("strong", exact(subject)), ": "];
  return notice(mood, h("p", about, summaryOf(approval)));
}
