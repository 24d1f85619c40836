//! How long a secret or a space holds, and what it allows.

use jiff::{SignedDuration, Timestamp};
use ngari_approval_api::actions::NewGrant;
use ngari_approvals::ApprovalState;
use ngari_audit::Hash;
use ngari_error::Fault;
use ngari_vault_api::{
    Access, Checked, Code, Days, LONGEST_DAYS, LeaseState, Permissions, USUAL_DAYS,
};
use serde::{Deserialize, Serialize};

use crate::Spaces;
use crate::refusal::{Outcome, Refusal};

/// A clock that shows a time this long before a lease was made cannot say whether it has expired.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_mins(5);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Lease {
    pub(crate) created_at: Timestamp,
    pub(crate) expires_at: Timestamp,
    pub(crate) state: LeaseState,
    pub(crate) approval: Option<String>,
    pub(crate) epoch: Option<Hash>,
}

/// The access that a request asks for. `code` is that of the refusal, if it is absent or invalid.
pub(crate) fn parse_access(given: Checked<Permissions>, code: Code) -> Outcome<Access> {
    match given {
        Checked::Valid(Permissions(access)) => Ok(access),
        _ => Err(Refusal::bad(code, "The permissions are [\"read\"] or [\"read\", \"write\"].")),
    }
}

pub(crate) fn bad_duration(error: impl Into<String>) -> Refusal {
    Refusal::bad(Code::SharedSpaceDurationInvalid, error)
}

pub(crate) fn parse_days(given: Checked<Days>) -> Outcome<i64> {
    match given {
        Checked::Absent => Ok(USUAL_DAYS),
        Checked::Valid(Days(days)) => Ok(days),
        Checked::Invalid => {
            Err(bad_duration(format!("durationDays is a whole number from 1 to {LONGEST_DAYS}.")))
        }
    }
}

pub(crate) fn days(count: i64) -> SignedDuration {
    SignedDuration::from_hours(24 * count)
}

pub(crate) fn awaits_the_button() -> Refusal {
    let error = "The owner has not approved this on the node yet.";
    Refusal::new(
        409,
        Code::ApprovalPending,
        error,
        "Send it again once they have. The link is not spent.",
    )
}

impl Lease {
    pub(crate) fn is_open(&self) -> bool {
        matches!(self.state, LeaseState::Active | LeaseState::PendingApproval)
    }

    pub(crate) fn awaited(&self) -> Option<&String> {
        self.approval.as_ref().filter(|_| self.state == LeaseState::PendingApproval)
    }

    /// Its state at `now`, without asking whether its approval was given.
    fn at(&self, now: Timestamp, epoch: Option<Hash>) -> LeaseState {
        match self.state {
            ended if !self.is_open() => ended,
            _ if self.epoch != epoch => LeaseState::Void,
            _ if now >= self.expires_at => LeaseState::Expired,
            _ if self.created_at.duration_since(now) > CLOCK_SLACK => LeaseState::NotYet,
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
            state: LeaseState::Active,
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
        let state = if asked.is_some() { LeaseState::PendingApproval } else { LeaseState::Active };
        Ok(Lease { state, approval: asked.map(|it| it.id), ..self.lease(lifetime) })
    }

    /// Brings its state up to date, and says whether it must be stored again. A stored expiry is not
    /// undone by a clock that steps back.
    pub(crate) async fn settle(&self, lease: &mut Lease) -> Result<bool, Fault> {
        let before = lease.state;
        lease.state = lease.at(Timestamp::now(), self.epoch);
        if let Some(id) = lease.awaited() {
            lease.state = match self.approvals.look_up(id.clone()).await?.state {
                ApprovalState::Pending | ApprovalState::Sending => LeaseState::PendingApproval,
                ApprovalState::Done => LeaseState::Active,
                _ => LeaseState::Denied,
            };
        }
        Ok(lease.state != before && lease.state != LeaseState::NotYet)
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
            state: LeaseState::Active,
            approval: None,
            epoch: None,
        };
        assert_eq!(
            lease.at(lease.expires_at - SignedDuration::from_millis(1), None),
            LeaseState::Active
        );
        assert_eq!(lease.at(lease.expires_at, None), LeaseState::Expired);
        assert_eq!(lease.at(made - days(1), None), LeaseState::NotYet);
        assert_eq!(lease.at(made, Some(Hash::of("a restore"))), LeaseState::Void);
        assert_eq!(
            Lease { state: LeaseState::Expired, ..lease }.at(made, None),
            LeaseState::Expired
        );
    }
}
