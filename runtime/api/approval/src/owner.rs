//! The owner's operations on `approval`: decide, change settings and peers, and offer updates.
//!
//! The command line makes these calls on the owner's socket, and `intake` makes them for the console.
//! `approval` checks every proof itself.

use ngari_approvals::Approval;
use ngari_approvals::peers::{Listed, Peer};
use ngari_audit::Hash;
use ngari_channel::{Descriptor, MIB};
use ngari_courier_api::release::Host;
use ngari_formats::passkey::Passkey;
use ngari_notary_api::recovery::Restored;
use ngari_panel::{Parts, Screen, Signal};
use ngari_rendering::File;
use ngari_somewhere_api::Joining;
use ngari_somewhere_api::orders::Order;
use ngari_update_api::installs::UpdateStatus;
use serde::{Deserialize, Serialize};

use crate::actions::Permission;
use crate::connecting::{Connection, FoundAccount, SignInPrompt};
use crate::console_requests::{Login, LoginStatus, Proof};
use crate::pin::{ChangeProof, PinState};

ngari_channel::protocol! {
    peer "the approval service", limit 64 * MIB;

    // For the command line and the console.

    /// The oldest first.
    fn pending() -> Vec<Approval>, within 30;
    /// The approvals that are being carried out, and then the latest that were settled.
    fn recent() -> Vec<Approval>, within 30;
    fn show(id: String) -> Approval, within 30;
    /// Waits for the outcome. With a digest, it approves only the action that has that digest.
    /// A browser must give a digest and a proof. A command gives its PIN, or the box's code as proof.
    fn approve(caller: Caller, id: String, digest: Option<Hash>, proof: Option<Proof>) -> Decision, within 3700;
    /// Approves several mails with one proof, and sends them in their order. If one of them no longer
    /// waits with that digest, none is sent. A passkey signs [`digest_of_all`].
    fn approve_together(caller: Caller, mails: Vec<Reviewed>, proof: Option<Proof>) -> Vec<Decision>, within 7200;
    /// Withdraws a waiting mail, and queues the edited one in its place.
    fn edit_mail(caller: Caller, id: String, edit: MailEdit) -> Approval, within 60;
    /// Queues anew a mail that failed, or whose outcome is unknown.
    fn retry_mail(caller: Caller, id: String) -> Approval, within 60;
    fn deny(caller: Caller, id: String) -> Decision, within 30;
    /// Puts it on the panel, for the button to decide. It takes the PIN, or a confirmed login.
    fn select(caller: Caller, id: String) -> Approval, within 30;
    fn settings() -> Vec<Setting>, within 30;
    /// Each pair is a key and its new value, where `None` restores the default. The result is an
    /// approval if the changes wait for one: always for a browser, and under `approval.button_only`.
    fn change_settings(caller: Caller, changes: Vec<(String, Option<String>)>) -> Option<Approval>, within 60;
    /// Looks up the servers of an address. This and the next three take the PIN, or a confirmed login.
    fn find_account(caller: Caller, address: String) -> FoundAccount, within 150;
    /// With `by_link` the sign-in uses no code, even if the provider has them.
    fn begin_sign_in(caller: Caller, address: String, by_link: bool) -> SignInPrompt, within 150;
    /// Whether the sign-in has finished. It waits some seconds for that.
    fn continue_sign_in(caller: Caller, id: String, pasted: Option<String>) -> bool, within 90;
    /// Its changes always wait for an approval, which shows the servers.
    fn connect_account(caller: Caller, connection: Connection) -> Approval, within 60;
    fn peers() -> Vec<Listed>, within 30;
    /// It waits for an approval in the same cases as a change of settings.
    fn add_peer(caller: Caller, peer: Peer, token: Option<String>) -> NewPeer, within 60;
    fn remove_peer(name: String) -> Peer, within 60;
    /// With `if_newer`, the version that runs is refused too.
    fn offer_update(caller: Caller, bundle: Descriptor, if_newer: bool) -> Approval, within 3700;
    /// `None`, except on the appliance.
    fn update_status() -> Option<UpdateStatus>, within 90;
    fn join(caller: Caller, joining: Joining) -> Approval, within 60;
    fn order(caller: Caller, order: Order) -> Approval, within 60;
    fn pin_state() -> PinState, within 600;
    /// For a process that answers a command which needs the PIN, if the node has ever had one.
    fn require_pin(pin: Option<String>) -> (), within 600;
    /// The same, for a command that can go on without it.
    fn accepts_pin(pin: Option<String>) -> bool, within 600;
    /// The result is an approval if the change still waits for one.
    fn set_pin(caller: Caller, new_pin: String, proof: ChangeProof) -> Option<Approval>, within 600;

    // Only for the command line.

    fn delegate(peer: String, text: String) -> Approval, within 60;
    /// The task that a peer has answered an approved delegation with, as JSON.
    fn returned(id: String) -> String, within 30;
    fn panel_parts() -> Parts, within 30;
    /// Reports the state of a simulated button, and what a simulated display shows now.
    fn simulate_panel(simulator: String, down: bool, shown: Screen, pin: Option<String>) -> PanelView, within 30;

    // Only for the console.

    fn standing(login: Login) -> LoginStatus, within 30;
    /// From the frozen bytes of a pending approval.
    fn attachment(id: String, index: usize) -> File, within 30;
    fn hosts() -> Vec<Host>, within 30;
    /// Shows the fingerprint of the node's certificate on the display and the terminal.
    fn show_fingerprint() -> (), within 30;
    fn add_passkey(login: Login, name: String, passkey: Passkey) -> Approval, within 60;
    fn remove_passkey(login: Login, id: String) -> Approval, within 60;
    /// For any permission but `ResetPassword`.
    fn ask_for_permit(login: Login, permission: Permission) -> Approval, within 60;
    fn ask_for_reset(login: Login, recovery_code: String) -> Approval, within 60;
    /// This and the next four each use up a permit of that login's.
    fn spend(login: Login, permission: Permission) -> (), within 30;
    /// The PIN takes the place of all ways of approving.
    fn claim(login: Login, pin: String) -> (), within 60;
    fn new_recovery_code(login: Login) -> String, within 700;
    fn back_up(login: Login) -> Descriptor, within 86400;
    fn restore(login: Login, backup: Descriptor, recovery_code: String) -> Restored, within 86400;
    /// Makes the code that `new_recovery_code` gave the node's own.
    fn confirm_recovery_code(code: String) -> (), within 700;
    /// A browser that was confirmed stays so under its new cookie.
    fn transfer_confirmation(from: Login, to: Login) -> (), within 30;
}

/// Who makes a call. `approval` refuses a caller that does not belong to the socket it came on.
#[derive(Serialize, Deserialize)]
pub enum Caller {
    /// Once the node has had a PIN, a command needs it to approve, to select, and to change anything
    /// at once.
    Command {
        pin: Option<String>,
    },
    Browser(Login),
}

impl Caller {
    /// A command whose call needs no PIN.
    pub const COMMAND: Self = Self::Command { pin: None };
}

/// An approval as a person has read it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Reviewed {
    pub id: String,
    pub digest: Hash,
}

/// What one proof of several approvals covers. It cannot be the digest of an action, which is of JSON.
pub fn digest_of_all(reviewed: &[Reviewed]) -> Hash {
    let digests = reviewed.iter().map(|one| format!(" {}", one.digest));
    Hash::of(format!("approve{}", String::from_iter(digests)))
}

/// What is not given stays as it is.
#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MailEdit {
    /// Addresses with commas between them, among which `me` stands for the owner's.
    pub to: Option<String>,
    pub cc: Option<String>,
    pub subject: Option<String>,
    pub body: Option<String>,
    /// The names of the attachments that are taken out.
    pub detach: Option<Vec<String>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct NewPeer {
    /// As it is stored.
    pub peer: Peer,
    /// It is not added until this has been given.
    pub approval: Option<Approval>,
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Decision {
    pub approval: Approval,
    /// It had been decided before, so this call changed nothing.
    pub repeated: bool,
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Setting {
    pub key: String,
    /// Never a secret.
    pub value: Option<String>,
    pub about: String,
    /// Its value is never shown, and should not be typed where it can be seen.
    pub secret: bool,
    /// All the values that it can have, if they are few.
    pub choices: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PanelView {
    pub screen: Screen,
    pub signal: Signal,
}
