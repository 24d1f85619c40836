//! An approval's states, and the sentence that reports each. No I/O.

use jiff::{SignedDuration, Timestamp};
use ngari_audit::{Entry, Hash};
use ngari_channel::Fault;
use ngari_messages::proposals::Origin;
use ngari_messages::release::Delivery;
use ngari_messages::{Approval, ApprovalState, Mail, Route};
use serde::{Deserialize, Serialize};

/// How far the clock may be corrected backwards before an approval's age counts as unknown.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_mins(5);

/// What is kept of an approval for good. The action itself is kept only while it is open.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ticket {
    pub(crate) id: String,
    pub(crate) origin: Origin,
    pub(crate) digest: Hash,
    pub(crate) stage: Stage,
    heading: Heading,
    pub(crate) created_at: Timestamp,
    expires_at: Timestamp,
    /// The last restore before it was made.
    pub(crate) epoch: Option<Hash>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Heading {
    from: String,
    to: String,
    subject: String,
    route: Route,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    Pending,
    Sending,
    Delivered(Delivery),
    Denied,
    Expired,
    Void,
}

impl Heading {
    fn of(mail: &Mail) -> Self {
        Self {
            from: mail.from.to_string(),
            to: mail.to.to_string(),
            subject: mail.subject.clone(),
            route: mail.route.clone(),
        }
    }
}

impl Ticket {
    pub(crate) fn new(
        id: String,
        origin: Origin,
        (mail, digest): (&Mail, Hash),
        now: Timestamp,
        lifetime: SignedDuration,
    ) -> Self {
        Self {
            id,
            origin,
            digest,
            stage: Stage::Pending,
            heading: Heading::of(mail),
            created_at: now,
            expires_at: now.checked_add(lifetime).unwrap_or(now),
            epoch: None,
        }
    }

    /// Where it must move by itself, if anywhere. `delivering` says whether this process has it
    /// with the courier now.
    pub(crate) fn overdue(&self, now: Timestamp, delivering: bool) -> Option<Stage> {
        let clock_went_back = self.created_at.duration_since(now) > CLOCK_SLACK;
        match self.stage {
            Stage::Pending if now >= self.expires_at || clock_went_back => Some(Stage::Expired),
            Stage::Sending if !delivering => Some(Stage::Delivered(interrupted())),
            _ => None,
        }
    }

    pub(crate) fn state(&self) -> ApprovalState {
        match self.stage {
            Stage::Pending => ApprovalState::Pending,
            Stage::Sending => ApprovalState::Sending,
            Stage::Delivered(Delivery::Done(_)) => ApprovalState::Done,
            Stage::Delivered(Delivery::Failed(_)) => ApprovalState::Failed,
            Stage::Delivered(Delivery::Unknown(_)) => ApprovalState::Unknown,
            Stage::Denied => ApprovalState::Denied,
            Stage::Expired => ApprovalState::Expired,
            Stage::Void => ApprovalState::Void,
        }
    }

    /// The audit record of its having reached this stage.
    pub(crate) fn entry(&self) -> Entry {
        let (event, by) = match self.stage {
            Stage::Pending => ("approval_requested", Some(self.origin.requested_by.as_str())),
            Stage::Sending => ("approval_granted", Some("owner")),
            Stage::Denied => ("approval_denied", Some("owner")),
            Stage::Expired => ("approval_expired", None),
            Stage::Void => ("approval_voided", None),
            Stage::Delivered(_) => ("approval_settled", None),
        };
        Entry {
            identity: by.map(String::from),
            turn: Some(self.origin.turn.clone()),
            tool: Some("send_email".into()),
            approval: Some(self.id.clone()),
            digest: Some(self.digest),
            ..Entry::new(event).status(self.state().as_str())
        }
    }

    /// While the action is open, all that is shown of it comes from `frozen`.
    pub(crate) fn view(&self, frozen: Option<Mail>) -> Approval {
        let heading = frozen.as_ref().map_or_else(|| self.heading.clone(), Heading::of);
        let error = match &self.stage {
            Stage::Delivered(Delivery::Failed(fault) | Delivery::Unknown(fault)) => {
                Some(fault.clone())
            }
            Stage::Expired => Some(Fault::new(
                "the approval expired before anyone gave it",
                "Ask for the mail again.",
            )),
            Stage::Void => Some(Fault::new(
                "the approval came out of a backup",
                "Check whether the mail was sent before you ask for it again.",
            )),
            _ => None,
        };
        Approval {
            id: self.id.clone(),
            state: self.state(),
            summary: self.summary(&heading),
            tool: "send_email".into(),
            via: match &heading.route {
                Route::Maildir => "the node's Maildir (no mail server is set)".into(),
                Route::Smtp(server) => server.to_string(),
            },
            to: heading.to,
            from: heading.from,
            subject: heading.subject,
            body: frozen.map(|mail| mail.text),
            digest: self.digest,
            origin: self.origin.clone(),
            created_at: self.created_at,
            expires_at: self.expires_at,
            error,
        }
    }

    fn summary(&self, Heading { to, route, .. }: &Heading) -> String {
        match &self.stage {
            Stage::Pending => {
                let aside = match route {
                    Route::Smtp(_) => "",
                    Route::Maildir => {
                        " No mail server is set, so it will go to the Maildir in the state folder."
                    }
                };
                format!(
                    "The mail to {to} has not been sent. It waits for your approval: \
                     `ngari approvals approve {}`.{aside}",
                    self.id
                )
            }
            Stage::Sending => format!("The mail to {to} is approved, and is being sent."),
            Stage::Delivered(Delivery::Done(sentence)) => sentence.clone(),
            Stage::Delivered(Delivery::Failed(fault)) => {
                format!("The mail to {to} was not sent: {fault}")
            }
            Stage::Delivered(Delivery::Unknown(fault)) => {
                format!("It is unknown whether the mail to {to} was sent: {fault}")
            }
            Stage::Void => format!(
                "The mail to {to} was still waiting when the backup was made. It is unknown \
                 whether it was sent after that, and this node will not send it."
            ),
            Stage::Denied => format!("You declined the mail to {to}. It was not sent."),
            Stage::Expired => {
                format!("The mail to {to} was not sent: its approval expired. Ask for it again.")
            }
        }
    }
}

pub(crate) fn interrupted() -> Delivery {
    Delivery::Unknown(Fault::new(
        "the node was interrupted while sending it",
        "Check whether it arrived before you ask again. The node never sends it a second time.",
    ))
}

pub(crate) fn altered() -> Delivery {
    Delivery::Failed(Fault::new(
        "its stored bytes no longer have the digest that was logged",
        "Check the disk, and who else can write to the state folder. Then ask for it again.",
    ))
}

#[cfg(test)]
mod tests {
    use ngari_messages::Address;

    use super::*;

    fn at(seconds: i64) -> Timestamp {
        Timestamp::from_second(1_800_000_000 + seconds).unwrap()
    }

    fn ticket(stage: Stage) -> Ticket {
        let me = Address::parse("me@example.com").unwrap();
        let (subject, text, html) = Default::default();
        let mail = Mail { from: me.clone(), to: me, subject, text, html, route: Route::Maildir };
        let origin = Origin { turn: "t".into(), requested_by: "owner".into(), tainted: false };
        let lifetime = SignedDuration::from_secs(60);
        Ticket {
            stage,
            ..Ticket::new("a".into(), origin, (&mail, Hash::default()), at(0), lifetime)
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
