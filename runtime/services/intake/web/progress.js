// How an approval stands, as a badge and in words. Every page takes these from the approval's record.

import { h } from "./dom.js";
import { badge, notice, state } from "./parts.js";
import { exact, prose } from "./words.js";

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
 * It is green only for what has really been done.
 * @type {(approval: Approval) => Part}
 */
export function outcomeNotice({ state: name, stays_local, to, subject, summary }) {
  const mood = name === "done" && !stays_local ? "good" : "warn";
  return notice(mood, h("p", to && subject && [h("strong", exact(subject)), ": "], prose(summary)));
}
