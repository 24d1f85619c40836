// Errors, worded for an owner in a browser, who has no terminal.
//
// An error has a row here if its own wording names a command, a flag or a variable. A row gives the
// cause, what to do, and the page on which to do it. Any other error keeps its own wording.

import { h } from "./dom.js";

/** @typedef {{ href: string, name: string }} Destination */
/** @typedef {[cause: string, next: string, page?: Destination]} Wording */

const ACCOUNTS = { href: "#/box/accounts", name: "Accounts" };
const ACTIVITY = { href: "#/activity", name: "Activity" };
const AGENTS = { href: "#/agents", name: "Agents" };
const APPROVALS = { href: "#/approvals", name: "Approvals" };
const ASK = { href: "#/ask", name: "Ask" };
const BOOKS = { href: "#/books", name: "Books" };
const MEMORIES = { href: "#/vault/memories", name: "Memories" };
const ROUTINES = { href: "#/box/routines", name: "Routines" };
const SALES_DETAILS = { href: "#/books/sales/details", name: "your details" };
const SECURITY = { href: "#/box/security", name: "Security" };
const SOMEWHERE = { href: "#/agents/somewhere", name: "Somewhere" };
const STATUS = { href: "#/box", name: "the box's status" };
const TRASH = { href: "#/vault/trash", name: "the Trash" };
const UPKEEP = { href: "#/box/upkeep", name: "Updates and backups" };
const VAULT = { href: "#/vault", name: "the Vault" };

/** For what only someone with a terminal on the box can mend. */
const ASK_THE_INSTALLER = "Whoever set the box up must";
const ADD_THE_PEER_AGAIN = "Add it again, with the token of a new A2A grant from that box.";
const TRY_THE_JOB_AGAIN = "Mend that, and then try the job again.";
const RESTORE_A_BACKUP = "Restore the box from its latest backup.";

/**
 * What mends a store or the log, by the error's field `remedy`.
 * @type {Record<string, string>}
 */
const REMEDIES = {
  repair: `${ASK_THE_INSTALLER} repair it. Do not copy an older file into its place.`,
  power_cycle: "Switch the box off and on again. It then repairs itself, and says what was lost.",
  restart: "Restart the box. It then treats the older copy as a restore.",
  run_later_release: "If a later release has run on this box, install that release again.",
  put_back_the_folder: RESTORE_A_BACKUP,
  wait_for_rebuild: "It is being made again from the vault. Try again.",
};

const CHECK_TLS = "Check the server's name, its port and the kind of connection. Then ask again.";
const CHECK_SERVER = "Check the server and the network, and then ask again.";

/**
 * What each step of sending a mail is called, and what to do if it fails.
 * @type {Record<string, [subject: string, next: string]>}
 */
const SMTP_STEPS = {
  tls_setup: ["TLS", CHECK_TLS],
  connection: ["the connection", CHECK_SERVER],
  tls_connection: ["the connection", CHECK_TLS],
  start_tls: ["STARTTLS", CHECK_TLS],
  login: ["the login", "Check the user and the password, and then ask again."],
  sender: ["the sender", "Check your mail address and the server's user, and then ask again."],
  recipient: [
    "the recipient",
    'Check the address. Under Approvals, choose "Try again" and then "Edit".',
  ],
  data: ["the message", CHECK_SERVER],
  message: ["the message", "Mend the cause, and then ask again."],
};

/** @type {Record<string, (fields: Record<string, any>) => Wording>} */
const WORDINGS = {
  "account.calendar_disconnected": ({ cause }) => [
    `the calendar is disconnected (${cause})`,
    "Check its address and its password, and test it again.",
    ACCOUNTS,
  ],
  "account.contacts_disconnected": ({ cause }) => [
    `the contacts are disconnected (${cause})`,
    "Check their address and their password, and test them again.",
    ACCOUNTS,
  ],
  "account.leads_elsewhere": ({ failure, host }) => [
    `${failure} (it leads to another server, ${host})`,
    "If that server is your provider's, test the account and allow it. It then gets the password too.",
    ACCOUNTS,
  ],
  "account.mail_login_refused": ({ server, cause }) => [
    `mail is disconnected, and could not be checked (${server}: ${cause})`,
    "Check the server and its password, and test it again.",
    ACCOUNTS,
  ],
  "account.sign_in_ended": ({ failure, cause, reason }) => [
    `${failure} (the sign-in has ended: ${cause})`,
    `${reason} Connect the account again, and sign in.`,
    ACCOUNTS,
  ],
  "approval_outcome.not_stored": ({ summary, cause }) => [
    `${summary} That is not written down yet: ${explain(cause).cause}`,
    "Do not ask for it again. The status says what is wrong.",
    STATUS,
  ],
  "backup.not_a_backup": ({ name }) => [
    `${name} is not a backup, or its start is damaged`,
    "Choose a file that the box made as a backup.",
    UPKEEP,
  ],
  "channel.lost": ({ peer }) => [
    `${peer} stopped or stalled before it answered`,
    "The box restarts it. Try again, and if that fails, the status says why.",
    STATUS,
  ],
  "channel.unreachable": ({ peer }) => [
    `${peer} is not running`,
    "The box restarts it. Try again, and if that fails, the status says why.",
    STATUS,
  ],
  "custody.no_code_for_backup": () => [
    "this box has no recovery code, and only that code opens a backup",
    "Make one, and keep it away from the box.",
    SECURITY,
  ],
  "delegation.unreachable": ({ cause }) => [
    `the peer cannot be reached: ${cause}`,
    "Check that it runs, and that its address here is the one that it has now.",
    AGENTS,
  ],
  "download.failed": ({ repository, endpoint, cause }) => [
    `cannot download ${repository} from ${endpoint}: ${cause}`,
    "Check the box's network. The download goes on from where it stopped.",
    STATUS,
  ],
  "download.missing_file": ({ endpoint, file, repository }) => [
    `${endpoint} gives no ${file} for ${repository}`,
    `${ASK_THE_INSTALLER} check the model's name.`,
    STATUS,
  ],
  "empty_trash.no_such_item": () => [
    "the trash no longer has that item",
    "Look at what it holds now.",
    TRASH,
  ],
  "frozen_action.wrong_digest": () => [
    "the action is not the one that you were shown, so nothing was sent",
    "Read it again.",
    APPROVALS,
  ],
  "grant.name_taken": ({ name }) => [
    `there is a grant named ${name} already`,
    "Choose another name, or first revoke that grant.",
    AGENTS,
  ],
  "grant.needs_a_pin": () => [
    "an MCP grant needs a PIN first, or an assistant on the box could approve its own mail",
    "Set a PIN.",
    SECURITY,
  ],
  "grant.not_active": () => ["that grant no longer holds", "Look at the grants that do.", AGENTS],
  "grant.not_found": ({ name }) => [
    `there is no grant "${name}"`,
    "Look at the grants that there are.",
    AGENTS,
  ],
  "handoff_rejection.bad_signature": ({ cause }) => [
    cause,
    "Get the sender's key from the sender, and add it as a peer.",
    AGENTS,
  ],
  "intake.answer_lost": ({ cause }) => [
    cause,
    "It may have done part of the work, though nothing is sent without approval. Look at what waits, and then try again.",
    APPROVALS,
  ],
  "joining.rejected": () => ["the operator has turned this box down", "Ask them why.", SOMEWHERE],
  "key.damaged": ({ path }) => [`the box's key at ${path} is damaged`, RESTORE_A_BACKUP, UPKEEP],
  "key.not_in_the_log": ({ path }) => [
    `the box's key at ${path} is not the one in the log`,
    RESTORE_A_BACKUP,
    UPKEEP,
  ],
  "key.not_released": ({ device, cause }) => [
    `the TPM at ${device} does not release the box's key: ${cause}`,
    `If you did not change the firmware or the board, someone else may have. ${ASK_THE_INSTALLER} recover the key, with your recovery code.`,
    STATUS,
  ],
  "key.not_sealed": ({ device, cause }) => [
    `cannot seal the box's key to the TPM at ${device}: ${cause}`,
    `${ASK_THE_INSTALLER} check the TPM.`,
    STATUS,
  ],
  "key.unreadable": ({ path, cause }) => [
    `cannot use the box's key at ${path}: ${cause}`,
    RESTORE_A_BACKUP,
    UPKEEP,
  ],
  "ledger_read.no_active_job": () => [
    "the box has no such job that is active",
    "Look at its jobs.",
    SOMEWHERE,
  ],
  "ledger_read.no_such_contract": () => [
    "there is no such contract",
    "Check its id with whoever published it.",
    SOMEWHERE,
  ],
  "ledger_read.no_such_job": () => ["the box has no such job", "Look at its jobs.", SOMEWHERE],
  "ledger_write.already_sending": () => [
    "that very write is being sent",
    "The history shows how it ends.",
    SOMEWHERE,
  ],
  "ledger_write.earlier_unsettled": () => [
    "the outcome of an earlier write is not known yet",
    "Ask again once the history shows it as settled.",
    SOMEWHERE,
  ],
  "ledger_write.unsettled": ({ cause }) => [
    cause,
    "Do not ask again. The box keeps sending the same write, which counts only once, and the history shows how it ends.",
    SOMEWHERE,
  ],
  "library.ambiguous_invoice": ({ path }) => [
    `it is not clear which invoice of ${path} is meant`,
    "Open the invoice from its row, and correct it there.",
    BOOKS,
  ],
  "library.no_embedder": () => [
    "the model that searches by meaning is not running",
    "The status says why.",
    STATUS,
  ],
  "library.no_invoice_at": ({ path, place }) => [
    `${path} has no invoice at "${place}"`,
    "Open the invoice from its row, and correct it there.",
    BOOKS,
  ],
  "library.not_found": ({ path }) => [`the vault has no ${path}`, "Look at what it holds.", VAULT],
  "log.damaged": ({ verb, cause }) => [
    `cannot ${verb} the audit log: ${cause}`,
    REMEDIES.repair,
    STATUS,
  ],
  "log.missing": ({ path }) => [`the audit log at ${path} is missing`, REMEDIES.repair, STATUS],
  "log.older_copy": ({ path }) => [
    `the audit log at ${path} is an older copy`,
    REMEDIES.repair,
    STATUS,
  ],
  "log.older_than_the_key": ({ cause }) => [explain(cause).cause, REMEDIES.repair, STATUS],
  "log.refused": ({ cause }) => [cause, "Look at the records that there are.", ACTIVITY],
  "mail_draft.no_own_address": () => [
    'your mail address is not set, so there is no "me" to write to',
    "Give your address, and then ask again.",
    ACCOUNTS,
  ],
  "mail_draft.no_sender": () => [
    "your mail address is not set, so the mail has no sender",
    "Give your address, and then ask again.",
    ACCOUNTS,
  ],
  "memory.not_found": () => ["there is no such memory", "Look at those that are kept.", MEMORIES],
  "memory.too_many": ({ limit }) => [
    `${limit} memories are kept already`,
    "Delete some.",
    MEMORIES,
  ],
  "model.bad_embedder": ({ cause }) => [
    cause,
    `${ASK_THE_INSTALLER} check the model that searches by meaning.`,
    STATUS,
  ],
  "model.damaged": ({ cause }) => [
    cause,
    `${ASK_THE_INSTALLER} get a fresh copy of the model.`,
    STATUS,
  ],
  "model.engine_failed": ({ cause }) => [
    cause,
    "Try again. If it keeps happening, whoever set the box up can run the model on the CPU.",
    STATUS,
  ],
  "model.no_gpu": ({ cause }) => [
    cause,
    `${ASK_THE_INSTALLER} check the GPU, or run the model on the CPU.`,
    STATUS,
  ],
  "model.no_model": () => [
    "this box runs without a model",
    `The other pages work without one. ${ASK_THE_INSTALLER} choose a model for requests in words.`,
    STATUS,
  ],
  "model.prompt_too_long": ({ cause }) => [
    cause,
    "Ask for less, or start a new conversation.",
    ASK,
  ],
  "model.too_big_for_memory": ({ cause }) => [
    cause,
    `${ASK_THE_INSTALLER} choose a smaller model.`,
    STATUS,
  ],
  "offer.not_found": () => [
    "there is no offer for that contract",
    "Look at the box's jobs.",
    SOMEWHERE,
  ],
  "owner.not_pending": ({ state }) => [
    `the approval is ${state}`,
    "Look at those that still wait.",
    APPROVALS,
  ],
  "panel.button_broken": () => [
    "the box has no working button",
    "Check its wiring, and look at the warnings.",
    STATUS,
  ],
  "panel.no_button": () => [
    "the box has no working button",
    "Approve with the PIN or a passkey.",
    APPROVALS,
  ],
  "peer_list.key_taken": ({ peer }) => [
    `that is the key of ${peer}`,
    "First remove that peer.",
    AGENTS,
  ],
  "peer_list.name_taken": ({ peer }) => [
    `${peer} has another key`,
    "First remove that peer.",
    AGENTS,
  ],
  "peer_list.no_token": ({ peer }) => [`${peer} has no token`, ADD_THE_PEER_AGAIN, AGENTS],
  "peer_list.not_a_token": () => [
    "that is no token",
    "Paste the token that the other box showed when its owner made the grant.",
    AGENTS,
  ],
  "peer_list.not_found": ({ name }) => [
    `there is no peer "${name}"`,
    "Look at the peers that there are.",
    AGENTS,
  ],
  "peer_list.restored": ({ peer }) => [`${peer} came out of a backup`, ADD_THE_PEER_AGAIN, AGENTS],
  "peer_list.too_many": ({ limit }) => [
    `there are ${limit} peers already`,
    "First remove one.",
    AGENTS,
  ],
  "peer_list.unsafe_url": ({ url }) => [
    `"${url}" is neither an https address nor on this box`,
    "Ask the peer's owner for its A2A address, such as https://192.168.1.20:7421.",
    AGENTS,
  ],
  "pin.locked": ({ tries }) => [
    `the PIN is locked after ${tries} wrong tries`,
    "Set a new one.",
    SECURITY,
  ],
  "pin.lost": () => [
    "a restore or a repair has removed the PIN and the passkeys, and nothing is approved until there is a new PIN",
    "Set one. That takes the recovery code, or a code that the box shows.",
    SECURITY,
  ],
  "plan.no_usable_plan": ({ attempts, cause }) => [
    `the model gave no usable plan in ${attempts} tries (${cause})`,
    "Say it in other words.",
  ],
  "preference.unknown_time_zone": ({ name }) => [
    `the time zone ${name} is unknown`,
    "Choose your time zone.",
    ACCOUNTS,
  ],
  "queue.button_only": () => [
    "only the box's button approves",
    'Choose "Show on the box", and press the button.',
    APPROVALS,
  ],
  "queue.full": ({ limit }) => [
    `${limit} approvals are waiting already`,
    "Approve or deny some of them, and then ask again.",
    APPROVALS,
  ],
  "queue.no_result": () => [
    "no verified result has come for that approval",
    "Look at how it stands.",
    APPROVALS,
  ],
  "queue.not_found": ({ id }) => [
    `there is no approval with the id "${id}"`,
    "Look at those that wait.",
    APPROVALS,
  ],
  "quote.provider_failed": ({ symbol, cause }) => [
    `there is no price for "${symbol}": ${cause}`,
    "Check the watch list, which is among the settings.",
    ACCOUNTS,
  ],
  "repair.broken_log_in_backup": ({ record, reason }) => [
    `the backup's audit log is broken at record ${record}: ${reason}`,
    "Choose an earlier backup.",
    UPKEEP,
  ],
  "repair.damaged_store_in_backup": ({ store }) => [
    `${store} in the backup is damaged`,
    "Choose an earlier backup.",
    UPKEEP,
  ],
  "routine.not_found": () => [
    "there is no such routine",
    "Look at the routines that there are.",
    ROUTINES,
  ],
  "sales.details_missing": ({ details }) => [
    `an invoice must show ${details.join(" and ")}`,
    "Add what is missing. The draft is kept.",
    SALES_DETAILS,
  ],
  "sales.no_currency": () => [
    "nothing says which currency the prices are in",
    "Give the currency, or write it into the price list.",
  ],
  "sales.no_rate": () => [
    "you have a tax number, and nothing says which tax rate applies",
    "Give the tax rate, or save your usual one.",
    SALES_DETAILS,
  ],
  "send.no_password": ({ server }) => [
    `no password is kept for ${server}`,
    SMTP_STEPS.login[1],
    ACCOUNTS,
  ],
  "send.refused": ({ server, step, cause }) => [
    `${server} refused ${SMTP_STEPS[step][0]} (${cause})`,
    SMTP_STEPS[step][1],
    ACCOUNTS,
  ],
  "send.refused_for_now": ({ server, step, cause }) => [
    `${server} refused ${SMTP_STEPS[step][0]} for now (${cause})`,
    "Ask again later.",
  ],
  "send.step_failed": ({ server, step, cause }) => [
    `${SMTP_STEPS[step][0]} failed with ${server} (${cause})`,
    SMTP_STEPS[step][1],
    ACCOUNTS,
  ],
  "setting.invalid_mail_url": ({ scheme, flaw }) => [
    `mail.${scheme} ${flaw}`,
    "Give the server, the user and the password, each in its own field.",
    ACCOUNTS,
  ],
  "setting.no_panel": () => [
    "approving only by the button needs a working button and display",
    "Check their wiring, and look at the warnings.",
    STATUS,
  ],
  "setting.no_smtp_user": () => [
    "the mail server has no user for that password",
    "Give the user too.",
    ACCOUNTS,
  ],
  "setting.partly_changed": ({ cause, changed }) => [
    explain(cause).cause,
    `${explain(cause).next} ${changed}`,
    ACCOUNTS,
  ],
  "somewhere_request.not_joined": () => [
    "this box has joined no network",
    "First ask to join one.",
    SOMEWHERE,
  ],
  "spaces.not_in_trash": ({ path }) => [
    `the trash has no deleted file or folder ${path}`,
    "Look at what it holds.",
    TRASH,
  ],
  "start.no_such_model": ({ name }) => [
    `there is no model at ${name}`,
    `${ASK_THE_INSTALLER} choose another model.`,
    STATUS,
  ],
  "store.behind": ({ path, remedy }) => [
    `${path} is older than the audit log`,
    REMEDIES[remedy],
    STATUS,
  ],
  "store.damaged": ({ path, cause, remedy }) => [
    `${path} is damaged (${cause})`,
    REMEDIES[remedy],
    STATUS,
  ],
  "store.io": ({ cause }) => [explain(cause).cause, explain(cause).next, STATUS],
  "store.missing": ({ path, remedy }) => [`${path} is missing`, REMEDIES[remedy], STATUS],
  "store.unexpected_row": ({ verb, path, cause, remedy }) => [
    `cannot ${verb} ${path}: ${cause}`,
    REMEDIES[remedy],
    STATUS,
  ],
  "supervisor.code_not_enrolled": ({ cause }) => [
    `the data partition did not take the new recovery code: ${cause}`,
    "Keep any old code, and make another.",
    SECURITY,
  ],
  "supervisor.keeps_exiting": ({ service, how }) => [
    `${service} keeps exiting: ${how}`,
    "The box keeps restarting it.",
    STATUS,
  ],
  "supervisor.keeps_failing": ({ service, cause }) => [
    `${service} keeps exiting: ${explain(cause).cause}`,
    explain(cause).next,
    STATUS,
  ],
  "supervisor.state_is_its_own_disk": () => [
    "the box's data is on a disk of its own, so it cannot be moved aside",
    `${ASK_THE_INSTALLER} restore the backup while the box is stopped.`,
    UPKEEP,
  ],
  "supply.bad_input": ({ cause }) => [cause, TRY_THE_JOB_AGAIN, SOMEWHERE],
  "supply.input_not_an_object": () => [
    "the job's input is no object",
    TRY_THE_JOB_AGAIN,
    SOMEWHERE,
  ],
  "supply.no_offer": () => [
    "the box has no offer for the job's contract",
    TRY_THE_JOB_AGAIN,
    SOMEWHERE,
  ],
  "supply.output_not_json": ({ cause }) => [
    `the program's output is not JSON that the ledger takes: ${cause}`,
    TRY_THE_JOB_AGAIN,
    SOMEWHERE,
  ],
  "supply.output_rejected": ({ cause }) => [
    `the contract rejects the output: ${cause}`,
    TRY_THE_JOB_AGAIN,
    SOMEWHERE,
  ],
  "supply.over_rate": () => [
    "the job is over its grant's rate",
    "Wait, and then try the job again.",
    SOMEWHERE,
  ],
  "supply.program_failed": ({ cause }) => [
    `the program failed: ${cause}`,
    TRY_THE_JOB_AGAIN,
    SOMEWHERE,
  ],
  "supply.program_stopped": ({ cause }) => [
    `the program was stopped: ${cause}`,
    TRY_THE_JOB_AGAIN,
    SOMEWHERE,
  ],
  "tool_call.proposal_lost": ({ cause }) => [
    cause,
    "Nothing was sent. Look at what waits before you ask again.",
    APPROVALS,
  ],
  "turn.no_such_conversation": () => ["there is no such conversation", "Start a new one.", ASK],
  "turn.not_waiting": () => [
    "no such request waits for an approval",
    "Look at those that do.",
    APPROVALS,
  ],
  "update.bundle_gone": () => [
    "the update that was checked is no longer there",
    "Choose its file again.",
    UPKEEP,
  ],
  "update.busy": () => ["another update is under way", "Wait until it is over.", UPKEEP],
  "update.not_undone": ({ cause, undoing }) => [
    cause,
    `Undoing it failed too: ${explain(undoing).cause}. ${explain(undoing).next}`,
    UPKEEP,
  ],
  "update.rauc_failed": ({ cause }) => [
    `the program that installs updates fails: ${cause}`,
    "Restart the box, and try again.",
    UPKEEP,
  ],
  "update_offer.on_trial": () => [
    "the new system is still on trial",
    "Wait until that is over, and then approve again.",
    UPKEEP,
  ],
};

/**
 * Errors that the page makes itself have no kind, and may name their page.
 * @type {(fault: Partial<Fault> & { page?: Destination }) =>
 *   { cause: string, next: string, page?: Destination }}
 */
export function explain({ kind = "", fields = {}, message = "", next_step = "", page: own }) {
  if (!Object.hasOwn(WORDINGS, kind)) return { cause: message, next: next_step, page: own };
  const [cause, next, page] = WORDINGS[kind](fields);
  return { cause, next, page };
}

/**
 * What to do about an error, with a link to the page for it.
 * @type {(fault: Fault) => Part}
 */
export function adviceOn(fault) {
  const { next, page } = explain(fault);
  return [next, page && [" Open ", h("a", { href: page.href }, page.name), "."]];
}
