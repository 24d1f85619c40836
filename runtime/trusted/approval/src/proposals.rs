//! Answers the agent. It can put an action before a person, and cannot approve one.

use std::sync::Arc;

use ngari_approval_api::actions::{Action, NewGrant};
use ngari_approval_api::agent_actions::AgentAction;
use ngari_approval_api::pin::PinState;
use ngari_approval_api::proposals::{self, Draft, Preferences};
use ngari_approval_api::vault_rules::{Rules, USUAL_QUOTA_MIB};
use ngari_approvals::peers::Peer;
use ngari_approvals::{Approval, Origin};
use ngari_channel::Answer;
use ngari_rendering::one_line;
use ngari_somewhere_api::LedgerAction;

use crate::actions::sanitise_and_check_kind;
use crate::mail_drafts::finish_mail;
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
    pub(crate) setup: ngari_service::Setup,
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

    async fn vault_rules(&self) -> Answer<Rules> {
        let entrypoints = self.settings.setting(Key::EngineeringEntrypoints)?.unwrap_or_default();
        let quota =
            self.settings.setting(Key::CollaboratorQuota)?.and_then(|text| text.parse().ok());
        Ok(Rules {
            collaborator_quota_bytes: quota.unwrap_or(USUAL_QUOTA_MIB) << 20,
            base: self.settings.setting(Key::Base)?.unwrap_or_else(|| self.setup.console.clone()),
            agents_may_write_raw: self
                .settings
                .setting(Key::RawMarkdown)?
                .is_some_and(|it| it == "true"),
            publishing_guide: self.settings.setting(Key::PublishingGuide)?,
            engineering_folder: self.settings.setting(Key::EngineeringFolder)?,
            engineering_entrypoints: entrypoints.split_terminator(", ").map(String::from).collect(),
            engineering_guide: self.settings.setting(Key::EngineeringGuide)?,
            continuity_folder: self.settings.setting(Key::ContinuityFolder)?,
        })
    }

    async fn preferences(&self) -> Answer<Preferences> {
        let timezone =
            self.settings.setting(Key::Timezone)?.unwrap_or_else(|| self.setup.timezone.clone());
        let addresses = [self.settings.setting(Key::Email)?, self.settings.setting(Key::From)?];
        let addresses = addresses.into_iter().flatten().collect();
        Ok(Preferences { timezone, invoices: self.settings.invoice_hints()?, addresses })
    }
}
