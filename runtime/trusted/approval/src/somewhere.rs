//! Joining a Somewhere network, and the messages, transfers and orders that then wait for a person.

use std::sync::Arc;

use ngari_approval_api::actions::Action;
use ngari_approvals::{Delivery, Frozen, checked_name};
use ngari_audit::Hash;
use ngari_channel::CallError;
use ngari_courier_api::release::Host;
use ngari_error::Fault;
use ngari_formats::is_safe_url;
use ngari_rendering::printable;
use ngari_somewhere_api::orders::Order;
use ngari_somewhere_api::{Joining, LedgerAction, check_text, ledger_actions, not_joined};
use ngari_store::{Store, Table};
use ngari_supervisor_api::on_demand;
use url::Url;

use crate::actions::shown_warnings;
use crate::errors::LedgerActionError;

/// The origin of the gateway.
const JOINED: Table<String> = Table::new("somewhere");

/// Checks what is to be done on a Somewhere network, before it is put to a person.
#[derive(Clone)]
pub(crate) struct Somewhere {
    node_id: String,
    store: Arc<Store>,
}

impl Somewhere {
    pub(crate) fn new(node_id: String, store: Arc<Store>) -> Self {
        Self { node_id, store }
    }

    pub(crate) fn gateway(&self) -> Result<Option<String>, Fault> {
        self.store.get(&JOINED, "")
    }

    pub(crate) fn gateway_host(&self) -> Result<Option<Host>, Fault> {
        let purpose = "Your Somewhere balance, inbox and jobs, and all that you approve there";
        Ok(self.gateway()?.map(|origin| Host::of_url(&origin, purpose)))
    }

    /// Only the owner's account and the console can ask for this.
    pub(crate) fn joining(
        &self,
        Joining { origin, genesis, name }: Joining,
    ) -> Result<Action, Fault> {
        let is_an_origin = |url: &Url| {
            is_safe_url(url) && url.as_str() == url.origin().ascii_serialization() + "/"
        };
        let origin = Url::parse(origin.trim())
            .ok()
            .filter(is_an_origin)
            .ok_or(LedgerActionError::NotAGateway)?;
        let name = checked_name(if name.trim().is_empty() { &self.node_id } else { &name })?;
        let origin = origin.origin().ascii_serialization();
        Ok(Action::Somewhere(LedgerAction::Join(Joining { origin, genesis, name })))
    }

    /// Checks an action, and removes what cannot be shown, so that what is shown is what is sent.
    pub(crate) fn ledger_action(&self, ledger_action: LedgerAction) -> Result<Action, Fault> {
        let joined = self.gateway()?.ok_or_else(not_joined)?;
        Ok(Action::Somewhere(match ledger_action {
            LedgerAction::Join(_) => {
                return Err(LedgerActionError::JoinByTool.into());
            }
            LedgerAction::Message { to, text, warnings } => {
                let text = printable(text.trim());
                check_text(&text).map_err(|flaw| LedgerActionError::InvalidMessage {
                    cause: flaw.to_string(),
                })?;
                LedgerAction::Message { to, text, warnings: shown_warnings(&warnings) }
            }
            transfer @ LedgerAction::Transfer { .. } => transfer,
            LedgerAction::Order(order) => {
                order
                    .check()
                    .map_err(|flaw| LedgerActionError::InvalidOrder { cause: flaw.to_string() })?;
                if matches!(&*order, Order::Link { origin, .. } if *origin != joined) {
                    return Err(LedgerActionError::OtherGateway { joined }.into());
                }
                LedgerAction::Order(order)
            }
        }))
    }
}

/// Hands approved actions to the participant.
pub(crate) struct LedgerRelease {
    pub(crate) store: Arc<Store>,
    pub(crate) participant: ledger_actions::Client,
    pub(crate) on_demand: on_demand::Client,
}

impl LedgerRelease {
    pub(crate) async fn release(
        &self,
        ledger_action: LedgerAction,
        (id, digest, frozen): (String, Hash, Frozen),
    ) -> Result<Delivery, CallError> {
        let LedgerAction::Join(Joining { origin, .. }) = ledger_action else {
            return self.participant.release(id, digest, frozen).await;
        };
        self.on_demand.start_participant().await.map_err(|it| CallError::Refused(it.into()))?;
        // Noted first, so that the list of hosts is right whenever the node stops.
        let before = self.store.get(&JOINED, "").map_err(CallError::Refused)?;
        self.store.put(&JOINED, "", &origin).map_err(CallError::Refused)?;
        let outcome = self.participant.release(id, digest, frozen).await;
        if !matches!(outcome, Ok(Delivery::Done(_)) | Err(CallError::Lost(_))) {
            let undo = |batch: &ngari_store::Batch| match &before {
                Some(before) => batch.put(&JOINED, "", before),
                None => batch.remove(&JOINED, ""),
            };
            self.store.write(undo).map_err(CallError::Refused)?;
        }
        outcome
    }
}
