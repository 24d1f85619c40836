// Shares a folder once its whole preview has been seen, and hands out its links.

import { call, contract } from "../api.js";
import { approved } from "../approval.js";
import { ask, tell } from "../dialogs.js";
import { fill, h } from "../dom.js";
import { action, choice } from "../forms.js";
import { hint, notice, secret, wide } from "../parts.js";
import { count, size } from "../words.js";

export const accessChoice = () =>
  choice("They may", "access", [
    ["read", "Read"],
    ["read,write", "Read and write"],
  ]);

/**
 * Where only the button approves, what the vault grants waits for it.
 * @type {(route: string, fields: object) => Promise<any>}
 */
export async function granted(route, fields) {
  const answer = await contract("POST", route, fields);
  if (answer.approvalId) await approved(await call("approval", { id: answer.approvalId }));
  return answer;
}

/** @type {(time: string) => string} */
const day = (time) => new Date(time).toLocaleDateString(undefined, { dateStyle: "long" });

/**
 * The link of another share that opens the same folder. A new link does not end it.
 * @type {(link: { sharedSpaceId: string, rootPath: string, expiresAt: string }) => Part}
 */
function otherLink({ sharedSpaceId, rootPath, expiresAt }) {
  const element = h("div", { role: "status" });
  const end = async () => {
    await contract("DELETE", `shared-spaces/${sharedSpaceId}/read-link`);
    fill(element, notice("calm", h("p", `The link of the other share of ${rootPath} has ended.`)));
  };
  const words = `Another share of ${rootPath} has a link of its own, which still works until ${day(expiresAt)}.`;
  const button = action("button", "End that link", end, rootPath);
  fill(element, notice("warn", h("p", words), h("div.row", button)));
  return element;
}

/** @type {(id: string) => Promise<void>} */
export async function readLink(id) {
  const link = await granted(`shared-spaces/${id}/read-link`, {});
  await tell(
    "Read-only link",
    h(
      "p",
      `Anyone who has it can read the folder in a browser, until ${day(link.expiresAt)}.`,
      link.replacesEarlierLink && " This share's earlier link no longer works.",
    ),
    secret("Read-only link", link.shareUrl),
    link.otherReadLinks.map(otherLink),
  );
}

/** @type {(url: string) => Part} */
export const invite = (url) => [
  h("p", "This invite works once. Give it to the other person's agent."),
  secret("Invite", url),
];

/** @type {(path: string) => Promise<void>} */
export async function share(path) {
  const days = [1, 7, 30, 90].map((it) => [String(it), count(it, "day")]);
  const terms = [accessChoice(), choice("For", "days", days, "7")];
  /** @type {Preview & { permissions: PermissionList, durationDays: number }} */
  const preview = await ask(`Share ${path}`, "Preview", terms, (it) =>
    contract("POST", "shared-spaces/proposals", {
      path,
      contractVersion: 2,
      durationDays: Number(it.days),
      permissions: it.access.split(","),
    }),
  );
  const { proposalId, files, folders, permissions, durationDays } = preview;
  const all = [...folders.map((it) => `${it}/`), ...files].sort();
  const shown = [
    h(
      "p",
      `They can ${permissions.join(" and ")} all of this for ${count(durationDays, "day")}: ${count(files.length, "file")}, ${size(preview.totalBytes)}.`,
    ),
    all.length > 0 &&
      wide(
        "What is shared",
        h(
          "ul.preview",
          all.map((it) => h("li", it)),
        ),
      ),
    preview.warnings.map((it) => notice("warn", h("p", it))),
  ];
  const { sharedSpaceId, inviteUrl } = await ask("This is what you share", "Share", shown, () =>
    granted("shared-spaces", { proposalId, confirmed: true, contractVersion: 2 }),
  );
  await tell(
    `${path} is shared`,
    invite(inviteUrl),
    h(
      "div.row",
      action("button", "Make a read-only link", () => readLink(sharedSpaceId)),
    ),
    hint("You can end it at any time, under Agents."),
  );
}
