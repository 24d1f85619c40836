// An invited person's agents, programs and activity. Names and descriptions are others' text.

import { enrol, signIn } from "./account.js";
import { attempt, button, h, moment, section, show } from "./page.js";
import { hash, now } from "./signing.js";

/** @typedef {import("./account.js").Account} Account */
/** @typedef {import("./page.js").Part} Part */
/** @typedef {{id: string, status: string, expires: number, consent?: any, receipt?: any, identity?: any}} Link */

const BETWEEN_LOOKS = 2000;
/** Each invitation's address, which the gateway gives only once. */
const addresses = new Map();
/** @type {number | undefined} */
let timer;

/** @type {(items: Part[], otherwise: string) => HTMLElement} */
const list = (items, otherwise) => (items.length ? h("ul", items) : h("p", otherwise));
/** @type {(link: Link) => boolean} */
const isCurrent = ({ consent, identity }) => identity?.key === consent?.body.key;

/** @type {(link: Link) => Part[]} */
function agent({ consent, identity }) {
  const names = [identity?.handle && `@${identity.handle}`, identity?.profile?.display_name];
  const called = names.filter(Boolean).join(", ");
  return [
    h("p", h("code", consent.body.agent)),
    called && h("p", "It calls itself ", h("bdi", called), "."),
  ];
}

/** @type {(account: Account, link: Link) => HTMLElement} */
function row(account, link) {
  const { id, status, expires, consent } = link;
  /** @type {(label: string, work: () => Promise<unknown>) => HTMLElement} */
  const action = (label, work) => button(label, () => work().then(() => dashboard(account)));
  const cancel = () => account.ask("cancel", { id });
  if (status === "open") {
    const address = addresses.has(id) && h("p", h("code.secret", addresses.get(id)));
    const words = h("p", `An invitation, until ${moment(expires)}. Give it to your agent alone.`);
    return h("li", words, address, action("Cancel", cancel));
  }
  const until = moment(consent.body.expires);
  if (!isCurrent(link)) {
    return h(
      "li",
      h("p", "This agent has changed its key. Connect it again."),
      agent(link),
      action("Remove", cancel),
    );
  } else if (status === "approved") {
    return h("li", h("p", `Linked until ${until}.`), agent(link), action("Unlink", cancel));
  }
  const words = `This agent asks to be linked until ${until}. Compare its identity with the one that it shows.`;
  const approve = action("Approve with passkey", () => account.countersign(id, consent.body));
  return h("li", h("p", words), agent(link), approve, action("Refuse", cancel));
}

/** @type {(account: Account, links: Link[]) => Promise<Part[]>} */
async function work(account, links) {
  const own = account.certificate.actor;
  const linked = links.filter((it) => it.status === "approved" && isCurrent(it));
  const publishers = new Set([own, ...linked.map((it) => it.consent.body.agent)]);
  const pages = [...publishers].map((publisher) => account.view({ view: "programs", publisher }));
  /** @type {[number, string, string][]} */
  const events = linked.map((it) => [
    it.receipt.owner_signature.issued_at,
    "You linked",
    it.consent.body.agent,
  ]);
  const programs = [];
  for (const { at, transaction } of (await Promise.all(pages)).flat()) {
    const { capability, acceptance } = transaction.data.descriptor;
    const program = await hash(transaction.data.descriptor);
    const by = transaction.actor === own ? "You" : `Agent ${transaction.actor.slice(0, 12)}`;
    programs.push(
      h(
        "li",
        h("p", h("strong", capability)),
        h("p", h("bdi", acceptance)),
        h("p", h("code", program)),
      ),
    );
    events.push([at, `${by} published`, capability]);
    for (const it of await account.view({ view: "program_activity", program })) {
      const deed = { invoke: "You invoked", create_program_resource: "You made a resource of" };
      for (const [kind, words] of Object.entries(deed)) {
        if (it.transaction.kind === kind) events.push([it.at, words, capability]);
      }
    }
  }
  const lines = events
    .toSorted((a, b) => b[0] - a[0])
    .map(([at, words, what]) => h("li", `${moment(at)}: ${words} `, h("code", what)));
  return [
    section("Programs", list(programs, "Neither you nor a linked agent has published one.")),
    section(
      "Activity",
      list(lines, "There is none yet."),
      h("p", "An agent's own calls and payments are private to it."),
    ),
  ];
}

/** @type {(account: Account) => Promise<Link[]>} */
const linksOf = async (account) => (await account.ask("list")).links;

/** @type {(account: Account) => Promise<void>} */
async function dashboard(account) {
  const all = await linksOf(account);
  const seen = JSON.stringify(all);
  const links = all.filter((it) => !["cancelled", "expired"].includes(it.status));
  for (const link of links)
    link.identity = link.consent && (await account.object(link.consent.body.agent));
  const invite = async () => {
    const { url } = await account.ask("invite");
    addresses.set(url.split(".").at(-2), url);
    await dashboard(account);
  };
  const agents = list(
    links.map((it) => row(account, it)),
    "None is linked.",
  );
  show(
    h("p", "You are ", h("code", account.certificate.actor)),
    section("Agents", agents, button("Connect an agent", invite)),
    ...(await work(account, links)),
  );
  const look = async () => {
    if (now() >= account.certificate.expires) return door();
    const latest = await linksOf(account).then(JSON.stringify, () => seen);
    if (latest !== seen) await attempt(() => dashboard(account));
  };
  clearInterval(timer);
  timer = setInterval(look, BETWEEN_LOOKS);
}

function door() {
  clearInterval(timer);
  const invitation = location.hash.slice(1);
  /** @type {(account: Account) => Promise<void>} */
  const enter = (account) => {
    history.replaceState(null, "", location.pathname);
    return dashboard(account);
  };
  if (/^[\d.]+$|^\[/.test(location.hostname)) {
    return show(
      h("p", "A passkey needs a name. Open this page at the address in your invitation."),
    );
  }
  show(
    h(
      "p",
      invitation
        ? "You are invited. A passkey becomes your identity here."
        : "Only invited people have an account here.",
    ),
    invitation && button("Enrol a passkey", () => enrol(invitation).then(enter)),
    button("Sign in", () => signIn().then(enter)),
  );
}

addEventListener("hashchange", door);
door();
