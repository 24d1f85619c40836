//! Answers the agent. It can put an action before a person, and cannot approve one.

use std::collections::BTreeMap;
use std::sync::Arc;

use ngari_approval_api::actions::{Action, NewGrant};
use ngari_approval_api::agent_actions::AgentAction;
use ngari_approval_api::pin::PinState;
use ngari_approval_api::proposals::{self, Draft, WaitingApproval};
use ngari_approvals::peers::Peer;
use ngari_approvals::{Approval, Origin};
use ngari_calendar::write::CalendarWrite;
use ngari_channel::Answer;
use ngari_rendering::one_line;
use ngari_somewhere_api::LedgerAction;

use crate::actions::{finish_calendar_write, sanitise_and_check_kind};
use crate::claims;
use crate::mail::finish_mail;
use crate::owner::Asker;
use crate::peers::Peers;
use crate::proofs::Proofs;
use crate::queue::Queue;
use crate::revocation::Revocations;
use crate::settings::{Key, Settings};
use crate::somewhere::Somewhere;

pub(crate) struct Proposals {
    pub(crate) queue: Arc<Queue>,
    pub(crate) revocations: Arc<Revocations>,
    pub(crate) proofs: Arc<Proofs>,
    pub(crate) settings: Settings,
    pub(crate) peers: Peers,
    pub(crate) somewhere: Somewhere,
}

impl proposals::Serve for Proposals {
    async fn propose_mail(&self, origin: Origin, draft: Draft) -> Answer<Approval> {
        self.queue.enqueue(origin, Action::SendEmail(finish_mail(&self.settings, draft)?)).await
    }

    async fn propose_agent_action(&self, origin: Origin, action: AgentAction) -> Answer<Approval> {
        self.queue.enqueue(origin, sanitise_and_check_kind(action)?).await
    }

    async fn propose_grant(
        &self,
        origin: Option<Origin>,
        grant: NewGrant,
    ) -> Answer<Option<Approval>> {
        let reach = grant.reach.iter().map(|sentence| one_line(sentence)).collect();
        let shown = NewGrant { name: one_line(&grant.name), terms: one_line(&grant.terms), reach };
        let origin = match origin {
            Some(origin) => origin,
            None if self.settings.is_button_only()? => Asker::Command.origin()?,
            None => return Ok(None),
        };
        self.queue.enqueue(origin, Action::AddGrant(shown)).await.map(Some)
    }

    async fn propose_ledger_action(
        &self,
        origin: Origin,
        ledger_action: LedgerAction,
    ) -> Answer<Approval> {
        self.queue.enqueue(origin, self.somewhere.ledger_action(ledger_action)?).await
    }

    async fn propose_calendar_write(
        &self,
        origin: Origin,
        write: CalendarWrite,
    ) -> Answer<Approval> {
        let write = finish_calendar_write(self.settings.calendar_account()?, write)?;
        self.queue.enqueue(origin, Action::WriteCalendar(write.into())).await
    }

    async fn pin_state(&self) -> Answer<PinState> {
        self.proofs.current_pin_state().await
    }

    async fn has_joined(&self) -> Answer<bool> {
        Ok(self.somewhere.gateway()?.is_some())
    }

    async fn peers(&self) -> Answer<Vec<Peer>> {
        Ok(self.peers.list()?.into_iter().filter(|it| !it.void).map(|it| it.peer).collect())
    }

    async fn void_revoked(&self) -> Answer<()> {
        self.revocations.void_all_revoked().await
    }

    async fn look_up(&self, id: String) -> Answer<Approval> {
        self.queue.find(&id).await
    }

    async fn waiting(&self) -> Answer<Vec<WaitingApproval>> {
        let mut open = self.queue.open_tickets()?;
        open.retain(|it| it.is_pending() && it.overdue(jiff::Timestamp::now(), false).is_none());
        open.sort_by_key(|ticket| ticket.created_at);
        let listed = open.iter().map(|ticket| {
            let Approval { id, tool, to, mut subject, .. } = ticket.view(None, false);
            // A setting's value, such as the address of a feed, is not for the agent to know.
            if tool.starts_with("change_setting") {
                subject = "A change of settings".into();
            }
            WaitingApproval { id, tool, to, subject }
        });
        Ok(listed.collect())
    }

    async fn own_addresses(&self) -> Answer<Vec<String>> {
        let addresses = [self.settings.setting(Key::Email)?, self.settings.setting(Key::From)?];
        Ok(addresses.into_iter().flatten().collect())
    }

    async fn answered_mail(&self) -> Answer<Vec<String>> {
        self.queue.answered_mail()
    }

    async fn waiting_claims(&self) -> Answer<Vec<(String, String)>> {
        claims::waiting_in(&self.queue).await
    }

    async fn agent_settings(&self) -> Answer<BTreeMap<String, String>> {
        self.settings.values_of_the_agent()
    }
}
