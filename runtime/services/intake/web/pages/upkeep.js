// Updates, backups and restoring.

import { call, upload } from "../api.js";
import { approved, request } from "../approval.js";
import { tell } from "../dialogs.js";
import { fill, h } from "../dom.js";
import { action, field, form } from "../forms.js";
import { card, facts, hint, notice, trouble } from "../parts.js";
import { fresh, onEachBeat } from "../pulse.js";
import { count, moment } from "../words.js";
import { collect, today } from "./activity.js";
import { boxHeading } from "./box.js";

/** @type {Record<string, string>} */
const UPDATING = {
  checking: "Checking its signature",
  installing: "Writing it to the disk",
  restarting: "Restarting. This page comes back by itself",
  trial: "Running on trial. If it is not healthy, the box goes back by itself",
  confirmed: "Installed",
  failed: "Failed. The box runs the version that it had",
};

/** @type {(route: string, typed: HTMLFormElement, headers?: Record<string, string>) => Promise<any>} */
async function sendFile(route, typed, headers) {
  const progress = typed.appendChild(h("progress", { value: 0, "aria-label": "Upload" }));
  const file = /** @type {File} */ (new FormData(typed).get("file"));
  return upload(route, file, progress, headers).finally(() => progress.remove());
}

/** @type {(signal: AbortSignal) => Promise<Part>} */
async function updates(signal) {
  const now = h("div.stack");
  const look = async () => {
    const status = await call("update_status");
    if (!status) return false;
    const { version, state, target, percent, error } = status;
    fill(
      now,
      facts(["Version", version], [`Update ${target ?? ""}`, UPDATING[state]]),
      state === "installing" &&
        h("progress", { value: percent, max: 100, "aria-label": "Installing" }),
      error && trouble(error),
    );
    return true;
  };
  if (!(await look())) return hint("This is no appliance. Update ngari as you installed it.");
  onEachBeat(look, signal);
  const fields = [
    field("Signed update", "file", { type: "file", required: true }),
    h("div.row", h("button", "Upload and install")),
  ];
  return [now, form(async (_, typed) => approved(await sendFile("update", typed)), fields)];
}

async function backUp() {
  await request({ permit: "download_backup" });
  collect(await call("back_up"), `${(await fresh()).status.node_id}-${today()}.backup`);
}

/** @type {(values: Record<string, string>, typed: HTMLFormElement) => Promise<void>} */
async function restore({ code }, typed) {
  await request({ permit: "restore_backup" });
  /** @type {Restored} */
  const done = await sendFile("restore", typed, {
    "x-recovery-code": code.replace(/[^a-z0-9]/gi, ""),
  });
  await tell(
    "Restored",
    h(
      "p",
      `The box restarts as ${done.node_id} was on ${moment(done.time)}, with ${count(done.files, "file")}. Log in with the password of that time. Then set a new PIN, with the recovery code or a code on the box, and add your passkeys again.`,
    ),
    done.flaws.map(trouble),
  );
  location.reload();
}

/** @type {Page} */
export async function upkeep({ signal }) {
  const fields = [
    field("Backup", "file", { type: "file", required: true }),
    field("Its recovery code", "code", { required: true, spellcheck: "false" }),
    h("div.row", h("button.danger", "Replace everything with it")),
  ];
  return [
    boxHeading(),
    card("Update", await updates(signal)),
    card(
      "Back up",
      h(
        "p",
        "One file with everything: documents, settings, the key and the log. Only the recovery code opens it.",
      ),
      h("div.row", action("button.primary", "Download a backup", backUp)),
    ),
    card(
      "Restore",
      h(
        "p",
        "The box becomes what it was when the backup was made. Grants, shares, peers and waiting approvals from it are void.",
      ),
      notice(
        "warn",
        h(
          "p",
          "A restore removes the PIN and all passkeys. Nothing is approved afterwards until you have set a new PIN.",
        ),
      ),
      form(restore, fields),
    ),
  ];
}
