// One approval: all that it would do, and the proofs that approve it.

import { Failure, call } from "./api.js";
import { dialog, tell } from "./dialogs.js";
import { h, save } from "./dom.js";
import { explain } from "./errors.js";
import { CANCELLED, action, check, field, form, pinField, primary } from "./forms.js";
import { editMail } from "./mail_editor.js";
import { badge, facts, hint, notice, saveFile, trouble } from "./parts.js";
import { sign, usable } from "./passkeys.js";
import { beat, fresh, onEachBeat, pause, waiting } from "./pulse.js";
import { exact, moment, prose, size } from "./words.js";

/** As many as the box's display shows. */
const DIGEST_SHOWN = 8;

/** @type {(identity: string, standing: Standing) => string} */
function asker(identity, standing) {
  if (identity === standing.identity) return "You, in this browser";
  const [kind, name] = identity.split(/:(.*)/);
  /** @type {Record<string, string>} */
  const kinds = {
    owner: "The owner, at the command line",
    console: `Another login (${name?.slice(0, 6)})`,
    grant: `The agent with the grant ${name}`,
    handoff: `The peer ${name}`,
    routine: "A routine",
  };
  return kinds[kind] ?? identity;
}

/**
 * It starts wrapped, so that nothing lies out of sight. A table is easier to read unwrapped.
 * @type {(text: string) => Part}
 */
function letter(text) {
  const toggle = /^-{3,} +-{3}/m.test(text) && check("Keep the table's lines whole", "unwrap");
  return h("div.mail", toggle, h("pre.letter", { tabindex: 0 }, text));
}

/** @type {(approval: Approval, standing: Standing) => Part} */
export function particulars(approval, standing) {
  const { id, to, body, digest } = approval;
  const files = approval.attachments.map(({ name, bytes }, index) => {
    const open = async () => saveFile(await call("attachment", { id, index }));
    return action("button.file", `${exact(name)} (${size(bytes)})`, open);
  });
  const isToOne = !approval.cc && !to.includes(",");
  const strangers = isToOne ? "this recipient" : exact(approval.new_recipients.join(", "));
  const short = digest.slice(0, DIGEST_SHOWN);
  return [
    approval.first_time &&
      notice(
        "warn",
        h(
          "p",
          h("strong", "First time."),
          ` The box has never sent anything to ${strangers}. Check it letter by letter.`,
        ),
      ),
    approval.warnings.map((warning) => notice("warn", h("p", prose(exact(warning))))),
    !to && h("p.subject", exact(approval.subject)),
    facts(
      [
        "To",
        to && [h("strong", exact(to)), " ", isToOne && approval.first_time && badge("warn", "New")],
      ],
      ["Copy to", approval.cc && h("strong", exact(approval.cc))],
      ["From", exact(approval.from)],
      ["Subject", to && exact(approval.subject)],
      ["In thread", exact(approval.references.join(" "))],
      ["Through", exact(approval.via)],
      ["Asked by", asker(approval.requested_by, standing)],
      ["Expires", moment(approval.expires_at)],
      ["Digest", h("code.digest", h("strong", short), digest.slice(DIGEST_SHOWN))],
    ),
    approval.tainted && hint("Outside text may have shaped this request. Read all of it."),
    files.length > 0 && h("div.row", files),
    body && letter(exact(body)),
  ];
}

/** @type {(approval: Approval, standing: Standing, done: (now: Approval) => unknown) => Part} */
export function proofs(approval, standing, done) {
  const { id, digest, has_code, tool } = approval;
  /** @type {(proof: Proof) => Promise<unknown>} */
  const approve = async (proof) => done((await call("approve", { id, digest, proof })).approval);
  const deny = async () => done((await call("deny", { id })).approval);
  const edit = async () => {
    if ((await editMail(approval)).id !== id) await done(await call("approval", { id }));
  };
  const isHere = !standing.button_only;
  const hasPasskey = isHere && usable(standing).length > 0;
  const hasPin = isHere && standing.pin === "set";
  const byPasskey = async () => approve(await sign(standing, digest));
  const byPin = form(
    ({ pin }, typed) => {
      typed.reset();
      return approve({ pin });
    },
    h("div.row.inline", pinField("PIN"), h(hasPasskey ? "button" : "button.primary", "Approve")),
  );
  const where = standing.has_display ? "display" : "terminal";
  const code = field(`Code on the box's ${where}`, "code", {
    inputmode: "numeric",
    required: true,
  });
  const byCode = form(
    ({ code }) => approve({ code }),
    h("div.row.inline", code, primary("Confirm")),
  );
  const byRecoveryCode = form(
    ({ recovery_code }) => approve({ recovery_code }),
    h(
      "div.row.inline",
      field("Recovery code", "recovery_code", { required: true, spellcheck: "false" }),
      h("button", "Use the recovery code"),
    ),
  );
  /** @type {Record<string, string>} */
  const noPin = {
    locked: "The PIN is locked. ",
    lost: "A restore or a repair has removed the PIN. ",
  };
  return [
    hasPasskey && h("div.row", action("button.primary", "Approve with a passkey", byPasskey)),
    hasPin && byPin,
    has_code && (hasPin ? h("details", h("summary", "Forgot the PIN?"), byCode) : byCode),
    isHere &&
      tool === "set_pin" &&
      h(
        "details",
        { open: standing.pin === "lost" },
        h("summary", "Not at the box?"),
        byRecoveryCode,
      ),
    !isHere &&
      hint("Only the box's button approves. Press it briefly once the display shows this digest."),
    isHere &&
      !hasPin &&
      !hasPasskey &&
      !has_code &&
      notice(
        "warn",
        h(
          "p",
          noPin[standing.pin] ?? "There is no PIN. ",
          h("a", { href: "#/box/security" }, "Set a new one"),
          " to approve here.",
        ),
      ),
    h(
      "div.row",
      action("button.danger", "Deny", deny),
      tool === "send_email" && action("button", "Edit", edit),
      standing.has_display &&
        action("button", "Show on the box", () => asOwner(() => call("select", { id }))),
    ),
  ];
}

/**
 * Settles once a person has decided, here or at the box, and it has been carried out. If they edit
 * a mail, it goes on with the edited one.
 * @type {(asked: Approval) => Promise<Approval>}
 */
export async function decide(asked) {
  const [{ standing }, { id }] = [await fresh(), asked];
  /** @type {Approval} */
  let approval = await dialog("Approve this?", (close, cancel, ended) => {
    onEachBeat(async () => waiting().includes(id) || close(await call("approval", { id })), ended);
    const leave = h("div.row.leave", action("button.quiet", "Not now", cancel));
    return [particulars(asked, standing), proofs(asked, standing, close), leave];
  });
  while (["pending", "sending"].includes(approval.state)) {
    await pause();
    approval = await call("approval", { id });
  }
  await beat();
  const next = await latest(approval);
  return next === approval ? approval : decide(next);
}

/**
 * The approval that stands for this one now.
 * @type {(approval: Approval) => Promise<Approval>}
 */
const latest = async (approval) =>
  approval.replaced_by ? latest(await call("approval", { id: approval.replaced_by })) : approval;

/**
 * Why an approval that is settled was not carried out.
 * @type {(approval: Approval) => unknown}
 */
export function failureOf({ summary, error, error_intro }) {
  if (!error) return new Failure(summary, "");
  const { cause, next, page } = explain(error);
  return { message: error_intro ? `${error_intro} ${cause}` : cause, next_step: next, page };
}

/**
 * For a page that goes on only once it is done. What a person backs out of is withdrawn.
 * @type {(asked: Approval) => Promise<Approval>}
 */
export async function approved(asked) {
  const approval = await decide(asked).catch(async (error) => {
    if (error === CANCELLED) {
      const { id } = await latest(await call("approval", { id: asked.id }));
      await call("deny", { id }).then(beat);
    }
    throw error;
  });
  if (approval.state === "done") return approval;
  if (approval.state === "denied") throw CANCELLED;
  throw failureOf(approval);
}

/** @type {(wish: ConsoleRequest) => Promise<Approval>} */
export const request = async (wish) => approved(await call("request", wish));

/**
 * For what the password alone does not do.
 * @template T
 * @param {() => Promise<T>} work
 */
export async function asOwner(work) {
  if (!(await fresh()).standing.is_confirmed) await request({ permit: "confirm_login" });
  return work();
}

/** @type {(verdict: Verdict, what: string) => Part} */
export function verdictOn({ ok, broken, node_id }, what) {
  if (ok) return notice("good", h("p", h("strong", "Verified."), ` ${node_id} signed ${what}.`));
  const message = `it does not verify: at record ${broken?.seq}, ${broken?.reason}`;
  return trouble({ message, next_step: "Export the log, and keep the copy." });
}

/** @type {(id: string) => Promise<void>} */
export async function showReceipt(id) {
  const { verdict, file } = await call("receipt", { id });
  await tell(
    "Receipt",
    verdictOn(verdict, "this receipt"),
    h("p", "Anyone who has the box's public key can check the file. It holds no private text."),
    h(
      "div.row",
      action("button", "Download the receipt", () => save(`receipt-${id}.json`, file)),
    ),
  );
}
