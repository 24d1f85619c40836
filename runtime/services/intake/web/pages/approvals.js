// What waits for a person, and what was decided lately.

import { call } from "../api.js";
import { decide, particulars, proofs, showReceipt } from "../approval.js";
import { fill, h } from "../dom.js";
import { action } from "../forms.js";
import { card, empty, heading, item, list } from "../parts.js";
import { outcomeBadge, outcomeNotice, summaryOf } from "../progress.js";
import { beat, fresh, onEachBeat, waiting } from "../pulse.js";
import { MOST_TOGETHER, canApproveTogether, decideTogether } from "../together.js";
import { count, exact, moment } from "../words.js";

/** @type {Record<string, string>} */
const TITLES = {
  send_email: "Send a mail",
  delegate: "Send a peer a task",
  somewhere_send: "Send a message",
  somewhere_transfer: "Transfer test credits",
  connect_owner: "Link the box to an owner",
  install_update: "Install an update",
  memory_save: "Save a memory",
  empty_trash: "Delete for good",
};

/** @type {(approval: Approval, done: (now: Approval) => unknown) => Part} */
function settled(approval, done) {
  const { id, subject, answer, created_at } = approval;
  const detail = [
    summaryOf(approval),
    ` Asked ${moment(created_at)}.`,
    answer && h("pre.letter", answer),
  ];
  const receipt = action("button", "Receipt", () => showReceipt(id), subject);
  const retry = async () => done(await decide(await call("retry_mail", { id })));
  return item(
    [outcomeBadge(approval.state, approval.stays_local), " ", exact(subject)],
    detail,
    approval.can_retry && action("button", "Try again", retry, subject),
    receipt,
  );
}

/** @type {Page} */
export async function approvals({ signal }) {
  const [open, past, none] = [h("div.stack"), h("div"), h("div")];
  const together = h("div.row");
  const said = h("div.stack", { role: "status", tabindex: -1 });
  /** @type {Map<string, HTMLElement>} */
  const cards = new Map();
  let known = "";
  /**
   * The approvals whose outcome stands at the top: the last that left the queue, here or elsewhere.
   * @type {string[]}
   */
  let followed = [];
  let saidJson = "";
  /** @type {Map<string, Approval>} */
  const unwritten = new Map();

  /** @type {(shown: Approval[]) => void} */
  const say = (shown) => {
    const json = JSON.stringify(shown);
    if (json !== saidJson) fill(said, shown.map(outcomeNotice));
    saidJson = json;
  };
  // An earlier outcome must not be taken for that of the decision which is being made now.
  const forgetOutcomes = () => {
    followed = [];
    say([]);
  };
  open.addEventListener("submit", forgetOutcomes);

  /** @type {(...outcomes: Approval[]) => Promise<void>} */
  const decided = async (...outcomes) => {
    followed = outcomes.map(({ id }) => id);
    // An outcome that the box could not write down is told only in this answer.
    for (const it of outcomes) if (it.state === "sending") unwritten.set(it.id, it);
    say(outcomes);
    said.focus();
    known = "?";
    await beat();
  };
  // A card is never drawn twice, so that a PIN that is half typed stays, and stays with its card.
  const draw = async () => {
    const [{ standing }, all] = await Promise.all([fresh(), call("approvals")]);
    const pending = all.filter((it) => it.state === "pending");
    const left = [...cards.keys()].filter((id) => !pending.some((it) => it.id === id));
    for (const id of left) {
      cards.get(id)?.remove();
      cards.delete(id);
    }
    if (left.length > 0 || pending.some(({ id }) => !cards.has(id))) followed = left;
    const underWay = all.filter((it) => it.state === "sending");
    followed = [...new Set([...followed, ...underWay.map((it) => it.id)])];
    const ended = all.filter((it) => followed.includes(it.id) && it.state !== "pending");
    say(underWay.length > 0 ? underWay.map((it) => unwritten.get(it.id) ?? it) : ended);
    for (const it of pending.filter(({ id }) => !cards.has(id))) {
      const title =
        TITLES[it.tool] ??
        (it.tool.startsWith("somewhere_") ? "Act on Somewhere" : "Change the box");
      const element = card(title, particulars(it, standing), proofs(it, standing, decided));
      cards.set(it.id, open.appendChild(element));
    }
    const mails = pending.filter((it) => it.tool === "send_email").slice(0, MOST_TOGETHER);
    const review = async () => decided(...(await decideTogether(mails)));
    fill(
      together,
      mails.length > 1 &&
        canApproveTogether(standing) &&
        action("button.primary", `Review ${count(mails.length, "mail")} together`, review),
    );
    fill(
      none,
      !cards.size &&
        empty(
          "Nothing waits for you",
          h(
            "p",
            "Whatever the box would send appears here first. ",
            h("a", { href: "#/ask" }, "Ask it"),
            " to mail you something.",
          ),
        ),
    );
    const rest = all.filter((it) => it.state !== "pending");
    fill(
      past,
      rest.length > 0 && card("Decided lately", list(rest.map((it) => settled(it, decided)))),
    );
    known =
      underWay.length > 0
        ? "?"
        : pending
            .map((it) => it.id)
            .sort()
            .join();
  };
  await draw();
  let isDrawing = false;
  onEachBeat(async () => {
    if (isDrawing || known === waiting().toSorted().join()) return;
    isDrawing = true;
    await draw().finally(() => (isDrawing = false));
  }, signal);
  return [heading("Approvals"), said, together, open, none, past];
}
