//! The owner's Unix account to `approval`: decide, change settings, and offer updates.
//!
//! A call with a `pin` is refused without the right one, once the node has had a PIN.

use ngari_approvals::Approval;
use ngari_approvals::peers::{Listed, Peer};
use ngari_audit::Hash;
use ngari_channel::{Descriptor, MIB};
use ngari_panel::{Parts, Screen, Signal};
use ngari_update_api::installs::UpdateStatus;
use serde::{Deserialize, Serialize};

use crate::pin::{ChangeProof, PinState};

ngari_channel::protocol! {
    peer "the approval service", limit 64 * MIB;
    /// Oldest first.
    fn pending() -> Vec<Approval>, within 30;
    fn show(id: String) -> Approval, within 30;
    /// Waits for the outcome. With a digest, it approves only the action that has that digest.
    fn approve(id: String, digest: Option<Hash>, pin: Option<String>) -> Decision, within 3700;
    /// With the one-time code that the box shows for that approval.
    fn approve_by_code(id: String, code: String) -> Decision, within 60;
    fn deny(id: String) -> Decision, within 30;
    /// Puts it on the panel, for the button to decide.
    fn select(id: String, pin: Option<String>) -> Approval, within 30;
    fn panel_parts() -> Parts, within 30;
    /// The state of a simulated button, and what a simulated display shows now.
    fn simulate_panel(simulator: String, down: bool, shown: Screen, pin: Option<String>) -> PanelView, within 30;
    /// With `if_newer`, the version that runs is refused too.
    fn offer_update(bundle: Descriptor, if_newer: bool) -> Approval, within 3700;
    fn update_status() -> UpdateStatus, within 90;
    fn settings() -> Vec<Setting>, within 30;
    /// Changes a setting, or restores its default if `value` is `None`.
    fn set(key: String, value: Option<String>, pin: Option<String>) -> Setting, within 60;
    fn pin_state() -> PinState, within 600;
    /// For the supervisor, which has commands of its own that need the PIN.
    fn require_pin(pin: Option<String>) -> (), within 600;
    /// It gives an approval if the change still waits for the box's code or its button.
    fn set_pin(new_pin: String, proof: ChangeProof) -> Option<Approval>, within 600;
    fn peers() -> Vec<Listed>, within 30;
    fn add_peer(peer: Peer, token: Option<String>, pin: Option<String>) -> Listed, within 60;
    fn remove_peer(name: String) -> Peer, within 60;
    fn delegate(peer: String, text: String) -> Approval, within 60;
    fn join(joining: ngari_somewhere_api::Joining) -> Approval, within 60;
    fn order(order: ngari_somewhere_api::orders::Order) -> Approval, within 60;
    /// The task that a peer has answered an approved delegation with, as JSON.
    fn returned(id: String) -> String, within 30;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Decision {
    pub approval: Approval,
    /// It had been decided before, so this call changed nothing.
    pub repeated: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Setting {
    pub key: String,
    /// Never a secret.
    pub value: Option<String>,
    pub about: String,
    /// Its value is never shown, and should not be typed where it can be seen.
    pub secret: bool,
    /// All the values that it can have, if they are few.
    pub choices: Vec<String>,
    /// The change is not made yet, and waits for the button.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval_id: Option<String>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PanelView {
    pub screen: Screen,
    pub signal: Signal,
}
