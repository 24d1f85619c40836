// Everyone outside who can reach the box, when they last did, and the way to stop them.

import { call, contract } from "../api.js";
import { approved } from "../approval.js";
import { ask, confirmed, tell } from "../dialogs.js";
import { h } from "../dom.js";
import { action, check, choice, field, labelled } from "../forms.js";
import { card, facts, heading, hint, item, list, secret, state } from "../parts.js";
import { fresh } from "../pulse.js";
import { refresh } from "../router.js";
import { loadTools, toolTitle } from "../tools.js";
import { count, lastUse, moment } from "../words.js";
import { accessChoice, granted, invite, readLink } from "./sharing.js";

const DAY_MS = 86_400_000;
const CALLS_A_MINUTE = 120;

/** @type {(name: string, effect: string, work: () => Promise<unknown>) => Part} */
function revoking(name, effect, work) {
  const revoke = () => confirmed(`Revoke ${name}?`, "Revoke", effect, work).then(refresh);
  return action("button.danger", "Revoke", revoke, name);
}

/** @type {(label: string, work: () => Promise<unknown>) => Part} */
const adding = (label, work) =>
  h(
    "div.row",
    action("button", label, () => work().finally(refresh)),
  );

async function addGrant() {
  const offered = (await loadTools()).filter((tool) => tool.is_for_mcp);
  const forA2a = offered.filter((tool) => tool.is_for_a2a).map((tool) => tool.name);
  const boxes = offered.map(({ name, title }) => check(title, name, name === "rag_search"));
  const tools = h("fieldset", h("legend", "It may"), boxes);
  const kinds = [
    ["mcp", "An assistant, by MCP"],
    ["a2a", "Another agent, by A2A"],
  ];
  const kind = h("div", choice("For", "protocol", kinds));
  kind.onchange = ({ target }) =>
    tools.querySelectorAll("input").forEach((box) => {
      box.disabled = /** @type {any} */ (target).value === "a2a" && !forA2a.includes(box.name);
    });
  const fields = [
    field("Name", "name", { required: true, placeholder: "accountant" }),
    kind,
    tools,
    field(
      "Folder",
      "folder",
      {},
      "The one that it may read. A dot stands for the whole vault. With none, it reads no file.",
    ),
    h(
      "fieldset",
      h("legend", "Beyond files, it reaches"),
      check("All memories", "memories"),
      check("The calendar account", "calendar_account"),
    ),
    field("Days", "days", { type: "number", min: 1, max: 3650, value: 90, required: true }),
  ];
  const issued = await ask("New grant", "Create", fields, async (it) => {
    const made = await call("add_grant", {
      name: it.name,
      for: /** @type {Protocol} */ (it.protocol),
      tools: offered.map((tool) => tool.name).filter((name) => it[name]),
      folder: it.folder.trim() || null,
      memories: Boolean(it.memories),
      calendar_account: Boolean(it.calendar_account),
      expires_at: new Date(Date.now() + Number(it.days) * DAY_MS).toISOString(),
      rate: CALLS_A_MINUTE,
    });
    return approved(await call("approval", { id: made.approval_id ?? "" })).then(() => made);
  });
  const { endpoints } = (await fresh()).status;
  await tell(
    `The token of ${issued.name}`,
    h("p", "It is shown only now."),
    secret("Token", issued.token),
    facts(["Address", endpoints[issued.for] ?? "That listener is off."]),
    h(
      "ul",
      issued.reach.map((it) => h("li", it)),
    ),
  );
}

/** @type {(grant: Grant) => Part} */
function grant({ id, name, tools, folder, state: now, expires_at, last_used, ...terms }) {
  const place = folder ? ` in ${folder === "." ? "the whole vault" : folder}` : ", with no files";
  const scopes = `${terms.memories ? " · all memories" : ""}${terms.calendar_account ? " · the calendar account" : ""}`;
  const reach = `${terms.for.toUpperCase()}: ${tools.map(toolTitle).join(", ")}${place}${scopes}`;
  return item(
    [name, " ", state(now)],
    [
      reach,
      terms.narrowed && h("div", h("strong", terms.narrowed)),
      h("div", `${lastUse(last_used)} · until ${moment(expires_at)}`),
    ],
    ["active", "pending_approval"].includes(now) &&
      revoking(name, "Its token stops working at once, and what it has waiting becomes void.", () =>
        call("revoke_grant", { id }),
      ),
  );
}

function addPeer() {
  const key = h("textarea", { name: "key", rows: 4, required: true, spellcheck: "false" });
  const fields = [
    field("Name", "name", { required: true }),
    labelled("Its public key", key, "Its owner finds it under Box."),
    field(
      "Its address",
      "url",
      { type: "url" },
      "With none, it is looked for on the local network.",
    ),
    field(
      "Its token",
      "token",
      { type: "password" },
      "Of an A2A grant of theirs, to send it tasks.",
    ),
    field("Its mail address", "mail", { type: "email" }, "For handoffs."),
    field("Its id", "node_id", {}, "Needed only if it has changed its key."),
  ];
  return ask("New peer", "Add", fields, async (it) => {
    const given = Object.entries(it).filter(([, value]) => value.trim());
    return approved(
      await call("add_peer", { name: it.name, key: it.key, ...Object.fromEntries(given) }),
    );
  });
}

/** @type {(peer: ListedPeer) => Part} */
const peer = ({ name, node_id, url, last_used, ...it }) =>
  item(
    [name, " ", it.void && state("void")],
    [node_id, url && ` at ${url}`, h("div", lastUse(last_used))],
    revoking(
      name,
      "Its handoffs are refused, it is sent no task, and what it has waiting becomes void.",
      () => call("remove_peer", { name }),
    ),
  );

async function connect() {
  const fields = [h("p", "The agent gets the whole vault."), accessChoice()];
  const { connectionUrl } = await ask("Connect an agent", "Make a link", fields, ({ access }) =>
    granted("agent/connections", { permissions: access.split(",") }),
  );
  await tell(
    "Connection link",
    h("p", "It works once. Give it to your agent."),
    secret("Link", connectionUrl),
  );
}

/** @type {(kind: string) => (connection: ConnectedAgent) => Part} */
const connection =
  (kind) =>
  ({ agentId, permissions, expiresAt, lastUsedAt }) =>
    item(
      [kind, " ", h("code", agentId.slice(-8))],
      `May ${permissions.join(" and ")} · ${lastUse(lastUsedAt)} · until ${moment(expiresAt)}`,
      revoking(agentId.slice(-8), "It stops working at once.", () =>
        contract("DELETE", `agent/connections/${agentId}`),
      ),
    );

/** @type {(space: ListedSpace) => Part} */
function space({ sharedSpaceId: id, rootPath, permissions, revokedAt, readLinkExpiresAt, ...it }) {
  const route = `shared-spaces/${id}`;
  const isOver = new Date(it.sharedSpaceExpiresAt) < new Date();
  const now = revokedAt ? "revoked" : isOver ? "expired" : it.state;
  const detail = [
    `May ${permissions.join(" and ")} · ${count(it.memberCount, "member")}`,
    readLinkExpiresAt && " · a read-only link",
    h("div", `${lastUse(it.lastUsedAt)} · until ${moment(revokedAt ?? it.sharedSpaceExpiresAt)}`),
  ];
  const anInvite = async () =>
    tell("Invite", invite((await granted(`${route}/invites`, {})).inviteUrl));
  const endLink = () => contract("DELETE", `${route}/read-link`).then(refresh);
  return item(
    [rootPath, " ", state(now)],
    detail,
    now === "active" && [
      action("button", "Invite", anInvite, rootPath),
      readLinkExpiresAt
        ? action("button", "End the link", endLink, rootPath)
        : action("button", "Read-only link", () => readLink(id).then(refresh), rootPath),
      revoking(rootPath, "Every member, invite and link of this share stops working at once.", () =>
        contract("POST", `${route}/revoke`, {}),
      ),
    ],
  );
}

/** @type {Page} */
export async function agents() {
  await loadTools();
  const [grants, peers, { agents: connected, links }, { spaces }] = await Promise.all([
    call("grants"),
    call("peers"),
    contract("GET", "agent/connections"),
    contract("GET", "shared-spaces"),
  ]);
  const connections = [
    ...connected.map(connection("Agent")),
    ...links.map(connection("Unused link")),
  ];
  return [
    heading("Agents", h("a.button", { href: "#/agents/somewhere" }, "Somewhere")),
    hint("Whatever they ask for, nothing is sent without your approval."),
    card(
      "Grants",
      list(grants.map(grant), "A grant lets one assistant or agent use the tools that you choose."),
      adding("New grant", addGrant),
    ),
    card(
      "Peers",
      list(peers.map(peer), "A peer is another box, which yours exchanges tasks with."),
      adding("New peer", addPeer),
    ),
    card(
      "Connected to the vault",
      list(connections, "A connection link lets an agent work in your vault."),
      adding("Connect an agent", connect),
    ),
    card(
      "Shared folders",
      list(spaces.map(space), "Open a folder in the Vault, and choose Share."),
    ),
  ];
}
