//! The socket on which the owner's Unix account decides. No other service can reach it.
//!
//! Whatever the console needs a proof for needs the PIN here, once the node has had one.

use ngari_approval_api::console_requests::Proof;
use ngari_approval_api::owner::{self, Decision, PanelView, Setting};
use ngari_approval_api::pin::{ChangeProof, PinState};
use ngari_approvals::Approval;
use ngari_approvals::peers::{Listed, Peer};
use ngari_audit::Hash;
use ngari_channel::{Answer, Descriptor};
use ngari_panel::{Parts, Screen};
use ngari_somewhere_api::orders::Order;
use ngari_somewhere_api::{Joining, LedgerAction};
use ngari_update_api::installs::UpdateStatus;

use crate::Approvals;
use crate::errors::QueueError;
use crate::execution::by_the_owner;
use crate::ticket::{ApprovalMethod, Decider};

impl owner::Serve for Approvals {
    async fn pending(&self) -> Answer<Vec<Approval>> {
        self.list_pending().await
    }

    async fn show(&self, id: String) -> Answer<Approval> {
        self.find(&id).await
    }

    async fn approve(
        &self,
        id: String,
        digest: Option<Hash>,
        pin: Option<String>,
    ) -> Answer<Decision> {
        // No try is spent on what no PIN could approve. `approve_and_carry_out` refuses that, and says why.
        let could_be_approved =
            self.ticket(&id).is_ok_and(|it| it.is_pending()) && !self.settings.is_button_only()?;
        let way = if could_be_approved {
            self.proofs.check_command_pin(pin).await?
        } else {
            ApprovalMethod::Account
        };
        self.approve_and_carry_out(&id, digest, Decider::Owner(way)).await
    }

    async fn approve_by_code(&self, id: String, code: String) -> Answer<Decision> {
        let way =
            self.proofs.check_proof_of("owner", &self.ticket(&id)?, Proof::Code(code)).await?;
        self.approve_and_carry_out(&id, None, Decider::Owner(way)).await
    }

    async fn deny(&self, id: String) -> Answer<Decision> {
        self.decline(&id, Decider::Owner(ApprovalMethod::Account)).await
    }

    async fn select(&self, id: String, pin: Option<String>) -> Answer<Approval> {
        self.proofs.check_command_pin(pin).await?;
        self.select(&id).await
    }

    async fn panel_parts(&self) -> Answer<Parts> {
        Ok(self.panel.running.parts())
    }

    async fn simulate_panel(
        &self,
        simulator: String,
        down: bool,
        shown: Screen,
        pin: Option<String>,
    ) -> Answer<PanelView> {
        self.proofs.admit_simulator(&simulator, pin).await?;
        self.simulate(simulator, down, &shown)
    }

    async fn offer_update(&self, bundle: Descriptor, if_newer: bool) -> Answer<Approval> {
        self.propose_update(by_the_owner()?, bundle, if_newer).await
    }

    async fn update_status(&self) -> Answer<UpdateStatus> {
        Ok(self.installer()?.status().await?)
    }

    async fn settings(&self) -> Answer<Vec<Setting>> {
        self.settings.list_settings()
    }

    async fn set(
        &self,
        key: String,
        value: Option<String>,
        pin: Option<String>,
    ) -> Answer<Setting> {
        self.proofs.check_command_pin(pin).await?;
        self.change_setting(&key, value.as_deref()).await
    }

    async fn pin_state(&self) -> Answer<PinState> {
        self.proofs.current_pin_state().await
    }

    async fn require_pin(&self, pin: Option<String>) -> Answer<()> {
        self.proofs.check_command_pin(pin).await.map(drop)
    }

    async fn set_pin(&self, new_pin: String, proof: ChangeProof) -> Answer<Option<Approval>> {
        self.change_pin(&new_pin, proof).await
    }

    async fn peers(&self) -> Answer<Vec<Listed>> {
        self.list_peers()
    }

    async fn add_peer(
        &self,
        peer: Peer,
        token: Option<String>,
        pin: Option<String>,
    ) -> Answer<Listed> {
        self.proofs.check_command_pin(pin).await?;
        self.admit_peer(peer, token).await
    }

    async fn remove_peer(&self, name: String) -> Answer<Peer> {
        self.drop_peer(&name).await
    }

    async fn delegate(&self, peer: String, text: String) -> Answer<Approval> {
        self.propose_task(&peer, &text).await
    }

    async fn join(&self, joining: Joining) -> Answer<Approval> {
        self.enqueue(by_the_owner()?, self.somewhere.joining(joining)?).await
    }

    async fn order(&self, order: Order) -> Answer<Approval> {
        self.enqueue(
            by_the_owner()?,
            self.somewhere.ledger_action(LedgerAction::Order(order.into()))?,
        )
        .await
    }

    async fn returned(&self, id: String) -> Answer<String> {
        self.ticket(&id)?
            .returned()
            .and_then(|it| it.task.clone())
            .ok_or_else(|| QueueError::NoResult.into())
    }
}
