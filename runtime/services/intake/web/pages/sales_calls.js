// What the pages for quotes and invoices ask of the box. Each is a call of a tool.

import { call } from "../api.js";
import { approved, asOwner } from "../approval.js";
import { ask, tell } from "../dialogs.js";
import { h } from "../dom.js";
import { field } from "../forms.js";
import { hint } from "../parts.js";
import { go, refresh } from "../router.js";
import { exact, prose } from "../words.js";

/**
 * A field that was left empty is not given.
 * @type {(name: string, typed?: Record<string, string>) => Promise<{ result?: any, approval_id?: Maybe<string> }>}
 */
export async function useTool(name, typed = {}) {
  const given = Object.fromEntries(Object.entries(typed).filter(([, text]) => text.trim()));
  const { error, ...outcome } = await call("tool", { name, arguments: given });
  if (error) throw error;
  return outcome;
}

/** @type {() => Promise<SalesList>} */
export const salesList = async () => (await useTool("list_sales")).result;

/** @type {MadePaper | undefined} */
let lastMade;

/**
 * What the box said when it made the paper, if that was just now.
 * @type {(id: string) => MadePaper | undefined}
 */
export const remarksOn = (id) => (lastMade?.id === id ? lastMade : undefined);

/**
 * Makes a quote or a draft, and shows it.
 * @type {(tool: string, typed: Record<string, string>) => Promise<void>}
 */
export async function make(tool, typed) {
  lastMade = (await asOwner(() => useTool(tool, typed))).result;
  await go("/books/sales/paper", { id: lastMade?.id });
}

/**
 * Returns once the approval has been given and carried out.
 * @type {(id: Maybe<string> | undefined, title: string) => Promise<void>}
 */
export async function carryOut(id, title) {
  const { summary, stays_local } = await approved(await call("approval", { id: id ?? "" }));
  await refresh();
  await tell(stays_local ? "The mail was not sent" : title, h("p", prose(summary)));
}

/**
 * Calls a tool that writes to one customer, and asks for their address if the box knows none.
 * @type {(tool: string, typed: Record<string, string>, addressKey: string, customer: string) => Promise<void>}
 */
export async function writeTo(tool, typed, addressKey, customer) {
  const { approval_id } = await useTool(tool, typed).catch((/** @type {Fault} */ fault) => {
    if (fault.kind !== "paper.no_recipient") throw fault;
    const fields = [
      hint(`The box has no one confirmed address of ${exact(customer)}.`),
      field("Mail address", "to", { type: "email", required: true }),
    ];
    return ask("Where should it go?", "Review", fields, ({ to }) =>
      useTool(tool, { ...typed, [addressKey]: to }),
    );
  });
  await carryOut(approval_id, "The mail was sent");
}
