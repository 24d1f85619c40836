//! An approval's states. No I/O.

use jiff::{SignedDuration, Timestamp};
use ngari_approval_api::actions::Action;
use ngari_approval_api::console_requests::Login;
use ngari_approvals::peers::Returned;
use ngari_approvals::{Approval, ApprovalState, Attachment, Delivery, GRANT_IDENTITY, Origin};
use ngari_audit::{Entry, Hash, Value};
use ngari_events::AuditEvent;
use ngari_mail::{Mail, Route, list_entries};
use ngari_somewhere_api::credits;
use serde::{Deserialize, Serialize};

use crate::actions::{Approvable, approvable, warnings_on};
use crate::errors::OutcomeError;
use crate::wording::Heading;

/// How far the clock may be corrected backwards before an approval's age counts as unknown.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_mins(5);

/// The permanent record of an approval. The action itself is kept only while it is open.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ticket {
    pub(crate) id: String,
    pub(crate) origin: Origin,
    pub(crate) digest: Hash,
    pub(crate) stage: Stage,
    pub(crate) heading: Heading,
    pub(crate) created_at: Timestamp,
    expires_at: Timestamp,
    /// The last restore before it was made.
    pub(crate) epoch: Option<Hash>,
    /// Its stored name is `way`, as in the log.
    #[serde(rename = "way")]
    method: Option<ApprovalMethod>,
    /// The browser that denied it, which need not be the owner's.
    #[serde(default)]
    denied_by: Option<String>,
    /// It is void because the access that it depended on has ended, and not because of a restore.
    #[serde(default)]
    pub(crate) revoked: bool,
    /// For a reply, the node's id of the mail that it answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) answers: Option<String>,
    /// The approval of the mail that this one is an edit of, or another try at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) replaces: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) replaced_by: Option<String>,
    /// What the proof covered, if it was one for several approvals.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    together: Option<Hash>,
}

#[derive(Clone, Copy)]
pub(crate) enum Decider {
    Owner(ApprovalMethod),
    /// The owner, with one proof over the digests of several approvals.
    OwnerOfSeveral(ApprovalMethod, Hash),
    /// A browser that has given no proof. It can only deny, and may not be the owner's.
    Browser(Login),
}

impl Decider {
    pub(crate) fn method(self) -> ApprovalMethod {
        match self {
            Self::Owner(method) | Self::OwnerOfSeveral(method, _) => method,
            Self::Browser(_) => ApprovalMethod::Console,
        }
    }
}

/// How the owner decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ApprovalMethod {
    /// The command line of a node that has never had a PIN.
    Account,
    Button,
    SimulatedButton,
    /// A login alone, which can only deny.
    Console,
    Passkey,
    Pin,
    Code,
    /// It is stored as a code, so that release 0.1.0 can read the ticket after a rollback.
    #[serde(rename(serialize = "code"))]
    RecoveryCode,
}

impl ApprovalMethod {
    pub(crate) fn is_the_button(self) -> bool {
        matches!(self, Self::Button | Self::SimulatedButton)
    }

    fn as_str(self) -> &'static str {
        match self {
            Self::Account => "account",
            Self::Button => "button",
            Self::SimulatedButton => "simulated_button",
            Self::Console => "console",
            Self::Passkey => "passkey",
            Self::Pin => "pin",
            Self::Code => "code",
            Self::RecoveryCode => "recovery_code",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    Pending,
    Sending,
    #[serde(rename = "delivered")]
    Finished(Delivery),
    Denied,
    Expired,
    Void,
}

impl Ticket {
    pub(crate) fn new(
        id: String,
        origin: Origin,
        (action, digest): (&Action, Hash),
        now: Timestamp,
        lifetime: SignedDuration,
    ) -> Self {
        Self {
            id,
            origin,
            digest,
            stage: Stage::Pending,
            heading: approvable(action).heading(),
            created_at: now,
            expires_at: now.checked_add(lifetime).unwrap_or(now),
            epoch: None,
            method: None,
            denied_by: None,
            revoked: false,
            answers: mail_in(action).and_then(|mail| Some(mail.thread.as_ref()?.answers.clone())),
            replaces: None,
            replaced_by: None,
            together: None,
        }
    }

    /// The stage that it must move to with no decision, if any. `delivering` says whether this process
    /// is carrying it out now.
    pub(crate) fn overdue(&self, now: Timestamp, delivering: bool) -> Option<Stage> {
        let clock_went_back = self.created_at.duration_since(now) > CLOCK_SLACK;
        match self.stage {
            Stage::Pending if now >= self.expires_at || clock_went_back => Some(Stage::Expired),
            Stage::Sending if !delivering => Some(Stage::Finished(interrupted())),
            _ => None,
        }
    }

    pub(crate) fn decide(&mut self, by: Decider) {
        self.method = Some(by.method());
        match by {
            Decider::Owner(_) => {}
            Decider::OwnerOfSeveral(_, digest) => self.together = Some(digest),
            Decider::Browser(login) => self.denied_by = Some(login.identity()),
        }
    }

    pub(crate) fn has_left_the_box(&self) -> bool {
        self.state() == ApprovalState::Done && !self.stays_local()
    }

    fn stays_local(&self) -> bool {
        matches!(self.heading, Heading::Mail { route: Route::Maildir, .. })
    }

    pub(crate) fn tool(&self) -> &str {
        self.heading.tool()
    }

    pub(crate) fn is_pending(&self) -> bool {
        self.stage == Stage::Pending
    }

    pub(crate) fn is_a_mail(&self) -> bool {
        matches!(self.heading, Heading::Mail { .. })
    }

    /// Addresses in lower case, or a peer's id.
    pub(crate) fn recipients(&self) -> Vec<String> {
        match &self.heading {
            Heading::Mail { to, cc, .. } => [to, cc]
                .into_iter()
                .flat_map(|it| list_entries(it))
                .map(str::to_lowercase)
                .collect(),
            Heading::Task(peer) => vec![peer.node_id.clone()],
            Heading::Message { to } | Heading::Transfer { to, .. } => vec![to.to_string()],
            _ => Vec::new(),
        }
    }

    pub(crate) fn state(&self) -> ApprovalState {
        match self.stage {
            Stage::Pending => ApprovalState::Pending,
            Stage::Sending => ApprovalState::Sending,
            Stage::Finished(Delivery::Done(_)) => ApprovalState::Done,
            Stage::Finished(Delivery::Failed(_)) => ApprovalState::Failed,
            Stage::Finished(Delivery::Unknown(_)) => ApprovalState::Unknown,
            Stage::Finished(Delivery::Returned(Returned { error: None, .. })) => {
                ApprovalState::Done
            }
            Stage::Finished(Delivery::Returned(_)) => ApprovalState::Failed,
            Stage::Denied => ApprovalState::Denied,
            Stage::Expired => ApprovalState::Expired,
            Stage::Void => ApprovalState::Void,
        }
    }

    pub(crate) fn returned(&self) -> Option<&Returned> {
        match &self.stage {
            Stage::Finished(Delivery::Returned(returned)) => Some(returned),
            _ => None,
        }
    }

    /// The audit record of its having reached this stage.
    pub(crate) fn entry(&self) -> Entry {
        let (event, by) = match self.stage {
            Stage::Pending => {
                (AuditEvent::ApprovalRequested, Some(self.origin.requested_by.as_str()))
            }
            Stage::Sending => (AuditEvent::ApprovalGranted, Some("owner")),
            Stage::Denied => {
                (AuditEvent::ApprovalDenied, self.denied_by.as_deref().or(Some("owner")))
            }
            Stage::Expired => (AuditEvent::ApprovalExpired, None),
            Stage::Void => (AuditEvent::ApprovalVoided, None),
            Stage::Finished(_) => (AuditEvent::ApprovalSettled, None),
        };
        let method =
            self.method.filter(|_| by.is_some()).map(|method| Value::public(method.as_str()));
        let grant = self.origin.requested_by.strip_prefix(GRANT_IDENTITY).map(Value::public);
        let is_in_the_maildir = self.state() == ApprovalState::Done && self.stays_local();
        let route = is_in_the_maildir.then(|| Value::public("maildir"));
        let cause = self.revoked.then(|| Value::public("revoked"));
        let together =
            self.together.filter(|_| by.is_some()).map(|it| Value::public(it.to_string()));
        let arguments = [
            ("way", method),
            ("grant", grant),
            ("route", route),
            ("cause", cause),
            ("together", together),
            ("replaces", self.replaces.as_ref().map(Value::public)),
            ("replaced_by", self.replaced_by.as_ref().map(Value::public)),
        ]
        .into_iter();
        Entry {
            arguments: arguments.filter_map(|(name, value)| Some((name.into(), value?))).collect(),
            identity: by.map(String::from),
            turn: Some(self.origin.turn.clone()),
            tool: Some(self.heading.tool().into()),
            approval: Some(self.id.clone()),
            digest: Some(self.digest),
            ..event.entry().status(self.state().as_str())
        }
    }

    /// While the action is open, all that is shown of it comes from `frozen`.
    pub(crate) fn view(&self, frozen: Option<Action>, button_only: bool) -> Approval {
        let action = frozen.as_ref().map(approvable);
        let heading = action.map_or_else(|| self.heading.clone(), Approvable::heading);
        let how = match button_only {
            true => format!("the button, which `ngari approvals select {}` points at it", self.id),
            false => format!("`ngari approvals approve {}`", self.id),
        };
        let (to, from, via, subject) = match heading.clone() {
            Heading::Mail { to, from, subject, route: Route::Smtp(server), .. } => {
                (to, from, server.to_string(), subject)
            }
            Heading::Mail { to, from, subject, route: Route::Maildir, .. } => {
                (to, from, "the node's Maildir (no mail server is set)".into(), subject)
            }
            Heading::Task(peer) => {
                (peer.to_string(), String::new(), peer.destination(), "Task".into())
            }
            Heading::Message { to } => {
                (to.to_string(), String::new(), "Somewhere".into(), "Message".into())
            }
            Heading::Transfer { to, amount } => (
                to.to_string(),
                String::new(),
                "Somewhere".into(),
                format!("Transfer of {}", credits(amount)),
            ),
            other => {
                let (kind, rest) = other.name();
                (String::new(), String::new(), String::new(), format!("{kind} {rest}"))
            }
        };
        let (summary, error) = if self.revoked {
            (heading.summary_when_revoked(), Some(heading.error_when_revoked()))
        } else if self.stage == Stage::Denied && self.replaced_by.is_some() {
            (heading.summary_when_edited(), None)
        } else {
            (heading.summary(&self.stage, &how, self.method), heading.error(&self.stage))
        };
        let cc = if let Heading::Mail { cc, .. } = &heading { cc.clone() } else { String::new() };
        let mail = frozen.as_ref().and_then(mail_in);
        let references =
            mail.and_then(|it| it.thread.as_ref()).into_iter().flat_map(|it| &it.references);
        Approval {
            id: self.id.clone(),
            state: self.state(),
            summary,
            tool: heading.tool().into(),
            to,
            cc,
            from,
            first_time: false,
            new_recipients: Vec::new(),
            can_retry: false,
            replaced_by: self.replaced_by.clone(),
            has_code: false,
            revoked: self.revoked,
            via,
            stays_local: self.stays_local(),
            subject,
            attachments: action
                .map_or(&[][..], Approvable::attachments)
                .iter()
                .map(Attachment::of)
                .collect(),
            body: action.and_then(Approvable::body),
            references: references.map(ToString::to_string).collect(),
            warnings: frozen.as_ref().map(warnings_on).unwrap_or_default().into(),
            digest: self.digest,
            origin: self.origin.clone(),
            created_at: self.created_at,
            expires_at: self.expires_at,
            error,
            error_intro: heading.error_intro(&self.stage, self.revoked),
            answer: self.returned().and_then(|returned| returned.answer.clone()),
        }
    }
}

fn mail_in(action: &Action) -> Option<&Mail> {
    if let Action::SendEmail(mail) = action { Some(mail) } else { None }
}

pub(crate) fn interrupted() -> Delivery {
    Delivery::Unknown(OutcomeError::Interrupted.into())
}

pub(crate) fn altered() -> Delivery {
    Delivery::Failed(OutcomeError::Altered.into())
}

#[cfg(test)]
mod tests {
    use ngari_mail::Address;

    use super::*;

    fn at(seconds: i64) -> Timestamp {
        Timestamp::from_second(1_800_000_000 + seconds).unwrap()
    }

    fn ticket(stage: Stage) -> Ticket {
        let me = Address::parse("me@example.com").unwrap();
        let (subject, text, html) = Default::default();
        let mail = Mail {
            from: me.clone(),
            to: [me].into_iter().collect(),
            cc: Default::default(),
            subject,
            text,
            html,
            attachments: Vec::new(),
            route: Route::Maildir,
            copy_in: None,
            thread: None,
            warnings: Vec::new(),
            claim: None,
        };
        let origin = Origin {
            turn: "t".into(),
            requested_by: "owner".into(),
            tainted: false,
            grant_id: None,
        };
        let lifetime = SignedDuration::from_secs(60);
        Ticket {
            stage,
            ..Ticket::new(
                "a".into(),
                origin,
                (&Action::SendEmail(mail), Hash::default()),
                at(0),
                lifetime,
            )
        }
    }

    #[test]
    fn a_pending_approval_expires_on_the_second() {
        assert_eq!(ticket(Stage::Pending).overdue(at(59), false), None);
        assert_eq!(ticket(Stage::Pending).overdue(at(60), false), Some(Stage::Expired));
    }

    #[test]
    fn a_clock_that_steps_back_does_not_lengthen_an_approval() {
        assert_eq!(ticket(Stage::Pending).overdue(at(-2), false), None);
        let epoch = Timestamp::UNIX_EPOCH;
        assert_eq!(ticket(Stage::Pending).overdue(epoch, false), Some(Stage::Expired));
    }

    #[test]
    fn a_send_that_nobody_is_making_becomes_unknown_and_never_pending() {
        assert_eq!(ticket(Stage::Sending).overdue(at(999), true), None);
        let next = ticket(Stage::Sending).overdue(at(1), false).unwrap();
        assert_eq!(ticket(next).state(), ApprovalState::Unknown);
    }
}
