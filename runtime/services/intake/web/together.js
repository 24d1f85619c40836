// Shows several waiting mails in one dialog, and approves the chosen ones with one proof.

import { Failure, call } from "./api.js";
import { particulars } from "./approval.js";
import { dialog } from "./dialogs.js";
import { h } from "./dom.js";
import { action, check, form, pinField } from "./forms.js";
import { hint } from "./parts.js";
import { sign, usable } from "./passkeys.js";
import { beat, fresh } from "./pulse.js";
import { count, exact } from "./words.js";

/** As many as the box takes at once. */
export const MOST_TOGETHER = 20;

/** @type {(standing: Standing) => boolean} */
export const canApproveTogether = (standing) =>
  !standing.button_only && (standing.pin === "set" || usable(standing).length > 0);

/**
 * What a passkey signs. The box works out the same from the mails that it is told of.
 * @type {(mails: Reviewed[]) => Promise<string>}
 */
async function digestOfAll(mails) {
  const text = ["approve", ...mails.map((mail) => mail.digest)].join(" ");
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Gives the outcome of each mail that was approved. The others go on waiting.
 * @type {(waiting: Approval[]) => Promise<Approval[]>}
 */
export async function decideTogether(waiting) {
  const { standing } = await fresh();
  const shown = waiting.slice(0, MOST_TOGETHER);
  const sections = shown.map((mail) =>
    h(
      "section.card.stack",
      check(`Send to ${exact(mail.to)}`, mail.id, mail.warnings.length === 0 && !mail.tainted),
      particulars(mail, standing),
    ),
  );
  const chosen = () => {
    const ticked = shown.filter((_, index) => sections[index].querySelector("input")?.checked);
    if (ticked.length === 0) throw new Failure("no mail is ticked", "Tick those to send.");
    return ticked.map(({ id, digest }) => ({ id, digest }));
  };
  /** @type {Decision[]} */
  const decisions = await dialog(`Approve ${count(shown.length, "mail")}?`, (close, cancel) => {
    const byPasskey = async () => {
      const mails = chosen();
      const proof = await sign(standing, await digestOfAll(mails));
      close(await call("approve_together", { mails, proof }));
    };
    const byPin = form(
      async ({ pin }, typed) => {
        const mails = chosen();
        typed.reset();
        close(await call("approve_together", { mails, proof: { pin } }));
      },
      h("div.row.inline", pinField("PIN"), h("button.primary", "Approve the ticked mails")),
    );
    return [
      hint(
        "Read each one. Those with a warning or from outside text are not ticked. Unticked mails wait.",
      ),
      sections,
      usable(standing).length > 0 &&
        h(
          "div.row",
          action("button.primary", "Approve the ticked mails with a passkey", byPasskey),
        ),
      standing.pin === "set" && byPin,
      h("div.row.leave", action("button.quiet", "Not now", cancel)),
    ];
  });
  await beat();
  return decisions.map((decision) => decision.approval);
}
