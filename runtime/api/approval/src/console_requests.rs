//! `intake` to `approval`: the console. A login can ask and deny. Only a proof approves.

use jiff::Timestamp;
use ngari_approvals::peers::{Listed, Peer};
use ngari_approvals::{Approval, Origin};
use ngari_audit::Hash;
use ngari_channel::{Descriptor, MIB};
use ngari_courier_api::release::Host;
use ngari_custody_api::recovery::Restored;
use ngari_formats::passkey::{Assertion, Passkey};
use ngari_rendering::File;
use ngari_update_api::installs::UpdateStatus;
use serde::{Deserialize, Serialize};

use crate::actions::Permission;
use crate::owner::{Decision, Setting};
use crate::pin::PinState;

/// How the identity of a browser starts, in the log and in an approval.
pub const IDENTITY: &str = "console:";

ngari_channel::protocol! {
    peer "the approval service", limit 64 * MIB;
    fn standing(login: Login) -> LoginStatus, within 30;
    /// Those that wait, the oldest first, and then those that were settled last.
    fn approvals() -> Vec<Approval>, within 30;
    fn show(id: String) -> Approval, within 30;
    /// From the frozen bytes of one that waits.
    fn attachment(id: String, index: usize) -> File, within 30;
    /// Waits for the outcome.
    fn approve(login: Login, id: String, digest: Hash, proof: Proof) -> Decision, within 3700;
    fn deny(login: Login, id: String) -> Decision, within 30;
    /// Puts it on the panel, for a login that is confirmed.
    fn select(login: Login, id: String) -> Approval, within 30;
    /// It changes nothing until it is approved.
    fn request(login: Login, request: ConsoleRequest) -> Approval, within 60;
    fn offer_update(login: Login, bundle: Descriptor) -> Approval, within 3700;
    /// This and the next four each use up a permit of that login's.
    fn spend(login: Login, permission: Permission) -> (), within 30;
    /// The PIN takes the place of all ways of approving.
    fn claim(login: Login, pin: String) -> (), within 60;
    fn new_recovery_code(login: Login) -> String, within 700;
    fn back_up(login: Login) -> Descriptor, within 86400;
    fn restore(login: Login, backup: Descriptor, recovery_code: String) -> Restored, within 86400;
    /// Makes the code that `new_recovery_code` gave the node's own.
    fn confirm_recovery_code(code: String) -> (), within 700;
    /// For a command that needs the PIN, if the node has ever had one.
    fn require_pin(pin: Option<String>) -> (), within 600;
    /// The same, for a command that can go on without it.
    fn accepts_pin(pin: Option<String>) -> bool, within 600;
    /// A browser that was confirmed stays so under its new cookie.
    fn transfer_confirmation(from: Login, to: Login) -> (), within 30;
    fn settings() -> Vec<Setting>, within 30;
    fn peers() -> Vec<Listed>, within 30;
    fn remove_peer(name: String) -> Peer, within 60;
    /// Nothing, except on the appliance.
    fn update_status() -> Option<UpdateStatus>, within 90;
    fn hosts() -> Vec<Host>, within 30;
    /// Of the node's certificate, on the display and the terminal.
    fn show_fingerprint() -> (), within 30;
}

/// One browser, known by the digest of its secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Login(pub Hash);

impl Login {
    pub fn of_cookie(cookie: &str) -> Self {
        Self(Hash::of(format!("cookie {cookie}")))
    }

    /// Of a browser that is not logged in, and proves that it stands at the box.
    pub fn of_stranger(secret: &str) -> Self {
        Self(Hash::of(format!("stranger {secret}")))
    }

    pub fn identity(self) -> String {
        format!("{IDENTITY}{:.16}", self.0.to_string())
    }

    pub fn origin(self) -> Result<Origin, ngari_error::Fault> {
        Ok(Origin {
            turn: ngari_random::new_id()?,
            requested_by: self.identity(),
            tainted: false,
            grant_id: None,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Proof {
    Pin(String),
    /// Its challenge is the approval's digest.
    Passkey(Assertion),
    /// From the display or the terminal. It is for that approval alone.
    Code(String),
    /// It approves nothing but a new PIN.
    RecoveryCode(String),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ConsoleRequest {
    /// Any but `ResetPassword`.
    Permit(Permission),
    Reset {
        recovery_code: String,
    },
    /// Each pair is a setting's key and its new value, where `None` restores the default.
    Settings(Vec<(String, Option<String>)>),
    Peer {
        peer: Peer,
        token: Option<String>,
    },
    Join(ngari_somewhere_api::Joining),
    Order(Box<ngari_somewhere_api::orders::Order>),
    Pin(String),
    Passkey {
        name: String,
        passkey: Passkey,
    },
    RemovePasskey(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LoginStatus {
    pub identity: String,
    /// It has shown a passkey or the PIN, or someone at the box has vouched for it.
    pub is_confirmed: bool,
    /// The ids of the approvals that wait.
    pub waiting: Vec<String>,
    pub pin: PinState,
    /// Those that no right PIN has made up for.
    pub wrong_pins: u32,
    pub passkeys: Vec<Enrolled>,
    pub button_only: bool,
    pub has_button: bool,
    pub has_display: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Enrolled {
    pub name: String,
    #[serde(flatten)]
    pub passkey: Passkey,
    pub added_at: Timestamp,
    pub last_used: Option<Timestamp>,
}
