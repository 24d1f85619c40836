// What waits for a person, and what was decided lately.

import { call } from "../api.js";
import { particulars, proofs, showReceipt } from "../approval.js";
import { fill, h } from "../dom.js";
import { action } from "../forms.js";
import { card, empty, heading, item, list, notice, state } from "../parts.js";
import { beat, fresh, onEachBeat, waiting } from "../pulse.js";
import { advice, exact, moment, prose } from "../words.js";

/** @type {Record<string, string>} */
const TITLES = {
  send_email: "Send a mail",
  delegate: "Send a peer a task",
  somewhere_send: "Send a message",
  somewhere_transfer: "Transfer test credits",
  connect_owner: "Link the box to an owner",
  install_update: "Install an update",
  memory_save: "Save a memory",
};

/** @type {(approval: Approval) => Part} */
function settled({ id, state: name, subject, summary, error, answer, created_at }) {
  const detail = [
    prose(summary + advice(summary, error)),
    ` Asked ${moment(created_at)}.`,
    answer && h("pre.letter", answer),
  ];
  const receipt = action("button", "Receipt", () => showReceipt(id), subject);
  return item([state(name), " ", exact(subject)], detail, receipt);
}

/** @type {Page} */
export async function approvals({ signal }) {
  const [open, past, none] = [h("div.stack"), h("div"), h("div")];
  const said = h("div", { role: "status", tabindex: -1 });
  /** @type {Map<string, HTMLElement>} */
  const cards = new Map();
  let known = "";

  /** @type {(approval: Approval) => Promise<void>} */
  const decided = async ({ state: name, summary }) => {
    fill(said, notice(name === "done" ? "good" : "warn", h("p", prose(summary))));
    said.focus();
    await beat();
  };
  // A card is never drawn twice, so that a PIN that is half typed stays, and stays with its card.
  const draw = async () => {
    const [{ standing }, all] = await Promise.all([fresh(), call("approvals")]);
    const pending = all.filter((it) => it.state === "pending");
    for (const [id, element] of cards) {
      if (!pending.some((it) => it.id === id) && cards.delete(id)) element.remove();
    }
    for (const it of pending.filter(({ id }) => !cards.has(id))) {
      const title =
        TITLES[it.tool] ??
        (it.tool.startsWith("somewhere_") ? "Act on Somewhere" : "Change the box");
      const element = card(title, particulars(it, standing), proofs(it, standing, decided));
      cards.set(it.id, open.appendChild(element));
    }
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
    fill(past, rest.length > 0 && card("Decided lately", list(rest.map(settled))));
    known = rest.some((it) => it.state === "sending")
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
  return [heading("Approvals"), said, open, none, past];
}
