//! How long a secret or a space holds, and what it allows.

use jiff::{SignedDuration, Timestamp};
use ngari_agent_api::vault::{LONGEST_DAYS, Reply, USUAL_DAYS};
use ngari_approval_api::actions::NewGrant;
use ngari_approvals::ApprovalState;
use ngari_audit::Hash;
use ngari_error::Fault;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Spaces;
use crate::refusal::{Outcome, Refusal};

/// A clock that is further behind a lease's making cannot say whether it has expired.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_mins(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum State {
    PendingApproval,
    Active,
    /// The clock is behind its making. This is never stored.
    NotYet,
    Expired,
    Revoked,
    Denied,
    /// It was made before the last restore, which may have undone its revocation.
    Void,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Lease {
    pub(crate) created_at: Timestamp,
    pub(crate) expires_at: Timestamp,
    pub(crate) state: State,
    pub(crate) approval: Option<String>,
    pub(crate) epoch: Option<Hash>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Access {
    Read,
    Write,
}

impl From<Access> for Vec<String> {
    fn from(access: Access) -> Self {
        access.names().iter().map(|name| name.to_string()).collect()
    }
}

impl Access {
    pub(crate) fn names(self) -> &'static [&'static str] {
        if self == Self::Write { &["read", "write"] } else { &["read"] }
    }

    pub(crate) fn in_words(self) -> String {
        self.names().join(" and ")
    }

    /// `code` is that of the refusal.
    pub(crate) fn parse(permissions: &Value, code: &'static str) -> Outcome<Self> {
        let given = permissions.as_array().map(Vec::as_slice).unwrap_or_default();
        let has = |name: &str| given.iter().any(|it| it == name);
        match has("read") && given.iter().all(|it| it == "read" || it == "write") {
            true => Ok(if has("write") { Self::Write } else { Self::Read }),
            false => {
                Err(Refusal::bad(code, "The permissions are [\"read\"] or [\"read\", \"write\"]."))
            }
        }
    }
}

pub(crate) fn bad_duration(error: impl Into<String>) -> Refusal {
    Refusal::bad("SHARED_SPACE_DURATION_INVALID", error)
}

pub(crate) fn parse_days(given: &Value) -> Outcome<i64> {
    let days = if given.is_null() { Some(USUAL_DAYS as f64) } else { given.as_f64() };
    let days = days.filter(|it| it.fract() == 0.0 && (1.0..=LONGEST_DAYS as f64).contains(it));
    days.map(|it| it as i64).ok_or_else(|| {
        bad_duration(format!("durationDays is a whole number from 1 to {LONGEST_DAYS}."))
    })
}

pub(crate) fn days(count: i64) -> SignedDuration {
    SignedDuration::from_hours(24 * count)
}

/// `status`, or 202 with the approval's id while the button is awaited.
pub(crate) fn granted(status: u16, mut body: Value, approval: Option<&String>) -> Reply {
    let Some(id) = approval else { return Reply::new(status, &body) };
    body["approvalId"] = id.as_str().into();
    Reply::new(202, &body)
}

pub(crate) fn awaits_the_button() -> Refusal {
    let error = "The owner has not approved this on the node yet.";
    Refusal::new(
        409,
        "APPROVAL_PENDING",
        error,
        "Send it again once they have. The link is not spent.",
    )
}

impl Lease {
    pub(crate) fn is_open(&self) -> bool {
        matches!(self.state, State::Active | State::PendingApproval)
    }

    pub(crate) fn awaited(&self) -> Option<&String> {
        self.approval.as_ref().filter(|_| self.state == State::PendingApproval)
    }

    /// Where it stands, but for its approval.
    fn at(&self, now: Timestamp, epoch: Option<Hash>) -> State {
        match self.state {
            ended if !self.is_open() => ended,
            _ if self.epoch != epoch => State::Void,
            _ if now >= self.expires_at => State::Expired,
            _ if self.created_at.duration_since(now) > CLOCK_SLACK => State::NotYet,
            open => open,
        }
    }
}

impl Spaces {
    pub(crate) fn lease(&self, lifetime: SignedDuration) -> Lease {
        let now = Timestamp::now();
        Lease {
            created_at: now,
            expires_at: now + lifetime,
            state: State::Active,
            approval: None,
            epoch: self.epoch,
        }
    }

    /// Under `approval.button_only`, it holds only once the button is pressed for these words.
    pub(crate) async fn lease_by_consent(
        &self,
        lifetime: SignedDuration,
        name: &str,
        terms: String,
    ) -> Outcome<Lease> {
        let asked = self
            .approvals
            .propose_grant(None, NewGrant { name: name.into(), terms, reach: Vec::new() })
            .await?;
        let state = if asked.is_some() { State::PendingApproval } else { State::Active };
        Ok(Lease { state, approval: asked.map(|it| it.id), ..self.lease(lifetime) })
    }

    /// Whether it must be stored anew. So a clock that steps back does not undo an expiry.
    pub(crate) async fn settle(&self, lease: &mut Lease) -> Result<bool, Fault> {
        let before = lease.state;
        lease.state = lease.at(Timestamp::now(), self.epoch);
        if let Some(id) = lease.awaited() {
            lease.state = match self.approvals.look_up(id.clone()).await?.state {
                ApprovalState::Pending | ApprovalState::Sending => State::PendingApproval,
                ApprovalState::Done => State::Active,
                _ => State::Denied,
            };
        }
        Ok(lease.state != before && lease.state != State::NotYet)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lease_holds_from_its_making_to_its_end_and_until_a_restore() {
        let made = Timestamp::now();
        let lease = Lease {
            created_at: made,
            expires_at: made + days(1),
            state: State::Active,
            approval: None,
            epoch: None,
        };
        assert_eq!(
            lease.at(lease.expires_at - SignedDuration::from_millis(1), None),
            State::Active
        );
        assert_eq!(lease.at(lease.expires_at, None), State::Expired);
        assert_eq!(lease.at(made - days(1), None), State::NotYet);
        assert_eq!(lease.at(made, Some(Hash::of("a restore"))), State::Void);
        assert_eq!(Lease { state: State::Expired, ..lease }.at(made, None), State::Expired);
    }
}
