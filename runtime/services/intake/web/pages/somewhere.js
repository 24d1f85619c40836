// The node's account on a Somewhere network: joining, the balance, messages and transfers.

import { Failure, call } from "../api.js";
import { approved, request } from "../approval.js";
import { ask } from "../dialogs.js";
import { h } from "../dom.js";
import { explain } from "../errors.js";
import { action, field, form, labelled, primary } from "../forms.js";
import { card, facts, heading, hint, item, list, secret, state, trouble } from "../parts.js";
import { onEachBeat } from "../pulse.js";
import { refresh } from "../router.js";
import { count, exact, moment, sentence } from "../words.js";
import { jobs } from "./jobs.js";

/** @type {(asked: SomewhereCall) => Promise<any>} */
const account = (asked) => call("somewhere", asked);

/** @type {(name: string, given?: Query) => Promise<ToolOutcome>} */
async function use(name, given = {}) {
  const outcome = await call("tool", { name, arguments: given });
  if (outcome.error) throw outcome.error;
  return outcome;
}

/** @type {(name: string, given: Query) => Promise<unknown>} */
async function errand(name, given) {
  const id = (await use(name, given)).approval_id ?? "";
  return approved(await call("approval", { id }));
}

function joining() {
  /** @type {(values: Record<string, string>) => Promise<void>} */
  const submit = async ({ origin, genesis, name }) => {
    const pin = genesis.trim().toLowerCase() || null;
    await request({ join: { origin, genesis: pin, name } }).then(refresh);
  };
  const fields = [
    field("Its gateway", "origin", { type: "url", required: true, placeholder: "https://" }),
    field(
      "Its genesis fingerprint",
      "genesis",
      { pattern: "\\s*[0-9a-fA-F]{64}\\s*" },
      "From the operator. With none, the box trusts the first that the gateway gives.",
    ),
    field("Your name", "name", {}, "The operator sees it, and decides whether to admit you."),
    h("div.row", primary("Ask to join")),
  ];
  return card("Join a network", form(submit, fields, "join"));
}

/** @type {(to?: string) => Part} */
const recipient = (to) =>
  field("To", "to", { value: to, required: true }, "The other box's identity.");

/** @type {(to?: string) => Promise<void>} */
function write(to) {
  const text = labelled("Text", h("textarea", { name: "text", rows: 5, required: true }));
  return ask("New message", "Send", [recipient(to), text], (it) =>
    errand("somewhere_send", it),
  ).then(refresh);
}

function pay() {
  const fields = [
    recipient(),
    field("Test credits", "amount", { inputmode: "numeric", required: true }),
  ];
  return ask("Transfer", "Transfer", fields, (it) => errand("somewhere_transfer", it)).then(
    refresh,
  );
}

async function claim() {
  /** @type {HistoryLine} */
  const { cause } = await account("claim");
  if (cause) throw new Failure(cause, "The history shows how it stands.");
  await refresh();
}

/** @type {(line: HistoryLine) => Part} */
function row({ kind, state: fate, peer, amount, text, cause, at }) {
  const credits = count(amount ?? 0, "test credit");
  const what = {
    register: "Registration",
    claim: `Claim of ${credits}`,
    transfer: `Transfer of ${credits}`,
    sent: "Message sent",
    received: "Message received",
    income: `Received ${credits}`,
    order: `Order to ${text}`,
    notice: `Another's order to ${text}`,
  }[kind];
  const detail = [
    h(
      "div",
      moment(at),
      peer && [["sent", "transfer"].includes(kind) ? ", to " : ", from ", h("code", peer)],
    ),
    text && ["sent", "received"].includes(kind) && h("pre.letter", exact(text)),
    cause && h("div", sentence(cause)),
  ];
  const reply =
    kind === "received" && action("button", "Reply", () => write(peer ?? ""), moment(at));
  return item([what, " ", state(fate)], detail, reply);
}

/** @type {(membership: Membership) => Promise<Part>} */
async function joined({ identity, origin }) {
  const [balance, inbox] = await Promise.allSettled([
    use("somewhere_balance"),
    use("somewhere_inbox"),
  ]);
  const credits = balance.status === "fulfilled" ? balance.value.result : undefined;
  /** @type {HistoryLine[]} */
  const lines = await account({ history: { peer: null } });
  const unfetched = inbox.status === "rejected" ? inbox.reason : inbox.value.result?.hindrance;
  const isCluttered = lines.some((it) => it.kind === "received" && it.cause);
  const dismiss = () => account("dismiss").then(refresh);
  return [
    card(
      "Balance",
      balance.status === "rejected"
        ? trouble(balance.reason)
        : h("p.subject", count(credits?.amount ?? 0, "test credit")),
      h(
        "div.row",
        credits?.has_claimed === false && action("button.primary", "Claim test credits", claim),
        action("button", "Transfer", pay),
        action("button", "New message", () => write()),
      ),
    ),
    await jobs(identity ?? ""),
    card(
      "History",
      unfetched && trouble(unfetched),
      list(lines.slice(0, 100).map(row)),
      h(
        "div.row",
        action("button", "Look for new messages", refresh),
        isCluttered && action("button", "Clear unreadable ones from the mailbox", dismiss),
      ),
    ),
    card(
      "Your identity",
      hint(`On ${origin}. Others need it to reach you.`),
      secret("Identity", identity ?? ""),
    ),
  ];
}

/** @type {Page} */
export async function somewhere({ signal }) {
  const top = [
    heading("Somewhere"),
    hint(
      "Boxes of different owners message, pay and hire each other here. Its credits have no value.",
    ),
  ];
  /** @type {Maybe<Membership>} */
  const membership = await account("membership");
  if (!membership) return [top, joining()];
  if (membership.state === "joined") return [top, await joined(membership)];
  const { origin, public_key, hindrance, note, state: before } = membership;
  let isAsking = false;
  onEachBeat(async () => {
    if (isAsking) return;
    isAsking = true;
    const now = await account("membership").finally(() => (isAsking = false));
    if (now.state !== before) await refresh();
  }, signal);
  return [
    top,
    card(
      "Not joined yet",
      hindrance && h("p", sentence(explain(hindrance).cause)),
      facts(["Network", origin], ["Operator's note", note]),
      hint("The operator needs this key to admit you."),
      secret("Your key", public_key),
    ),
    joining(),
  ];
}
