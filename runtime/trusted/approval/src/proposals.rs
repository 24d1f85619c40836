//! Turns the agent's draft into a finished mail. The agent chooses neither sender nor server, and
//! writes no markup.

use ngari_approval_api::actions::{Action, NewGrant};
use ngari_approval_api::agent_actions::AgentAction;
use ngari_approval_api::pin::PinState;
use ngari_approval_api::proposals::{self, Draft, Preferences};
use ngari_approval_api::vault_rules::{Rules, USUAL_QUOTA_MIB};
use ngari_approvals::peers::Peer;
use ngari_approvals::{Approval, Origin};
use ngari_channel::Answer;
use ngari_error::Fault;
use ngari_mail::{Address, Mail, Route};
use ngari_rendering::{Block, File, one_line};
use ngari_somewhere_api::LedgerAction;

use crate::Approvals;
use crate::actions::sanitise_and_check_kind;
use crate::errors::DraftError;
use crate::execution::by_the_owner;
use crate::setting_keys::Key;

const SUBJECT_CHARACTERS: usize = 300;
/// Of the text part. A person is asked to approve all of it.
const BODY_BYTES: usize = 256 << 10;
const ATTACHED_BYTES: usize = 10 << 20;

impl proposals::Serve for Approvals {
    async fn propose_mail(&self, origin: Origin, draft: Draft) -> Answer<Approval> {
        self.enqueue(origin, Action::SendEmail(self.finish(draft)?)).await
    }

    async fn propose_agent_action(&self, origin: Origin, action: AgentAction) -> Answer<Approval> {
        self.enqueue(origin, sanitise_and_check_kind(action)?).await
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
            None if self.settings.is_button_only()? => by_the_owner()?,
            None => return Ok(None),
        };
        self.enqueue(origin, Action::AddGrant(shown)).await.map(Some)
    }

    async fn propose_ledger_action(
        &self,
        origin: Origin,
        ledger_action: LedgerAction,
    ) -> Answer<Approval> {
        self.enqueue(origin, self.somewhere.ledger_action(ledger_action)?).await
    }

    async fn pin_state(&self) -> Answer<PinState> {
        self.proofs.current_pin_state().await
    }

    async fn has_joined(&self) -> Answer<bool> {
        Ok(self.somewhere.gateway()?.is_some())
    }

    async fn peers(&self) -> Answer<Vec<Peer>> {
        Ok(self.list_peers()?.into_iter().filter(|it| !it.void).map(|it| it.peer).collect())
    }

    async fn void_revoked(&self) -> Answer<()> {
        self.void_all_revoked().await
    }

    async fn look_up(&self, id: String) -> Answer<Approval> {
        self.find(&id).await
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

impl Approvals {
    pub(crate) fn finish(&self, draft: Draft) -> Result<Mail, Fault> {
        let route = self.settings.mail_server()?.map_or(Route::Maildir, Route::Smtp);
        let owner = self.settings.setting(Key::Email)?;

        let to = match draft.to.trim().eq_ignore_ascii_case("me") {
            true => owner.clone().ok_or(DraftError::NoOwnAddress)?,
            false => draft.to,
        };
        let from = match (self.settings.setting(Key::From)?.or(owner), &route) {
            (Some(from), _) => from,
            (None, Route::Maildir) => "ngari@localhost".into(),
            (None, Route::Smtp(_)) => return Err(DraftError::NoSender.into()),
        };

        let (subject, text) = (one_line(&draft.subject), draft.body.to_text());
        if subject.chars().count() > SUBJECT_CHARACTERS {
            return Err(DraftError::SubjectTooLong { limit: SUBJECT_CHARACTERS }.into());
        }
        if text.len() > BODY_BYTES {
            return Err(DraftError::TextTooLong { limit_kib: BODY_BYTES >> 10 }.into());
        }
        if subject.is_empty() && text.trim().is_empty() {
            return Err(DraftError::Empty.into());
        }
        let attached = |block: &Block| match block {
            Block::File(file) => Some(File::new(&one_line(&file.name), &file.bytes())),
            _ => None,
        };
        let attachments: Vec<File> = draft.body.blocks.iter().filter_map(attached).collect();
        if attachments.iter().map(|file| file.bytes().len()).sum::<usize>() > ATTACHED_BYTES {
            return Err(DraftError::AttachmentsTooLarge { limit_mib: ATTACHED_BYTES >> 20 }.into());
        }
        let (from, to) = (Address::parse(&from)?, Address::parse(&to)?);
        Ok(Mail { from, to, subject, text, html: draft.body.to_html(), attachments, route })
    }
}
