//! What has befallen a node's stores, and how that is told to the owner. No I/O.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use ngari_audit_entry::Epoch;
use ngari_events::AuditEvent;
use ngari_rendering::counted;
use serde::{Deserialize, Serialize};

use crate::ServiceName;

/// The services that have a store, which is compared with the log.
pub const SERVICES_WITH_A_STORE: [ServiceName; 5] = [
    ServiceName::Agent,
    ServiceName::Approval,
    ServiceName::Courier,
    ServiceName::Participant,
    ServiceName::Update,
];

/// How long the owner is warned of a setback. The log tells of it for good.
const WARNING_LASTS: SignedDuration = SignedDuration::from_hours(30 * 24);

/// What every setback voids, since each is treated as a restore.
pub const VOIDED: [&str; 5] = [
    "approvals that were waiting",
    "grants and peers",
    "the vault's shares, links and tokens",
    "logins",
    "the PIN and passkeys",
];

/// The agent's events that an older copy of its store has missed, each with its name for the owner.
pub const AGENT_CHANGES: [(&str, &str); 9] = [
    (AuditEvent::DocumentRemoved.name(), "removal record"),
    (AuditEvent::InvoiceCorrected.name(), "invoice correction"),
    (AuditEvent::CorrectionUndone.name(), "withdrawn correction"),
    (AuditEvent::FileEndorsed.name(), "file endorsement"),
    (AuditEvent::VaultChanged.name(), "authorship record"),
    (AuditEvent::MemoryReleased.name(), "approved memory record"),
    (AuditEvent::MemoryEndorsed.name(), "memory endorsement"),
    (AuditEvent::RoutineAdded.name(), "added routine"),
    (AuditEvent::PasswordChanged.name(), "password change"),
];

/// Those of them on which a total may depend.
const CHANGES_TO_FIGURES: [&str; 5] = [
    AuditEvent::DocumentRemoved.name(),
    AuditEvent::InvoiceCorrected.name(),
    AuditEvent::CorrectionUndone.name(),
    AuditEvent::FileEndorsed.name(),
    AuditEvent::VaultChanged.name(),
];

/// A store or the log has lost changes, and the node has treated that as a restore.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setback {
    /// The restore that it has caused.
    pub epoch: Epoch,
    #[serde(flatten)]
    pub loss: Loss,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// An older copy has taken the file's place.
    Behind,
    Damaged,
    Missing,
}

/// What a store or the log has lost, as far as that is known.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loss {
    /// Whose store it is. The log is no service's.
    pub service: Option<ServiceName>,
    pub cause: Cause,
    /// What could not be read, in words.
    pub unreadable: Vec<String>,
    /// How often each of [`AGENT_CHANGES`] was logged after the store's last change.
    pub changes: BTreeMap<String, u64>,
    /// The settings that were changed after it.
    pub settings: BTreeSet<String>,
    /// The ids of the memories, routines and offers that were removed after it.
    pub withdrawn: BTreeSet<String>,
}

impl Cause {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Behind => "behind",
            Self::Damaged => "damaged",
            Self::Missing => "missing",
        }
    }
}

impl Loss {
    pub fn new(service: Option<ServiceName>, cause: Cause) -> Self {
        Self {
            service,
            cause,
            unreadable: Vec::new(),
            changes: BTreeMap::new(),
            settings: BTreeSet::new(),
            withdrawn: BTreeSet::new(),
        }
    }

    /// The name of the store's file, or of the log's.
    pub fn file_name(&self) -> String {
        format!("{}.redb", self.service.map_or("audit", ServiceName::as_str))
    }

    /// Whether `courier` may hold an account or a password that the owner has taken away since.
    pub fn concerns_accounts(&self) -> bool {
        self.has_setting_under(&["mail.", "calendar.", "contacts.", "signin.", "market."])
    }

    pub fn has_password_change(&self) -> bool {
        self.changes.contains_key(AuditEvent::PasswordChanged.name())
    }

    fn has_setting_under(&self, prefixes: &[&str]) -> bool {
        self.settings.iter().any(|key| prefixes.iter().any(|prefix| key.starts_with(prefix)))
    }

    fn may_change_figures(&self) -> bool {
        match self.service {
            Some(ServiceName::Agent | ServiceName::Approval) => {
                !self.unreadable.is_empty()
                    || CHANGES_TO_FIGURES.iter().any(|event| self.changes.contains_key(*event))
                    || self.has_setting_under(&["owner.business", "owner.timezone", "invoice"])
            }
            _ => false,
        }
    }

    /// Returns a description, for the owner, of each thing that was lost.
    pub fn items(&self) -> Vec<String> {
        let mut items = self.unreadable.clone();
        for (event, name) in AGENT_CHANGES {
            items.extend(self.changes.get(event).map(|count| counted(*count as usize, name)));
        }
        match self.service {
            Some(ServiceName::Agent)
                if self.changes.contains_key(AuditEvent::DocumentRemoved.name()) =>
            {
                items.push("which mail was fetched, so a mail that you removed may be back".into());
            }
            Some(ServiceName::Courier) if self.concerns_accounts() => {
                items.push("the passwords of the mail, calendar and price accounts".into());
            }
            Some(ServiceName::Approval) if !self.settings.is_empty() => {
                let keys = Vec::from_iter(self.settings.iter().map(String::as_str));
                items.push(format!("the latest value of {}", keys.join(", ")));
            }
            _ => {}
        }
        if self.cause == Cause::Behind && self.service.is_some() {
            items.push("all else that it took in after that copy was made".into());
        }
        items
    }
}

impl Setback {
    /// A clock that is not set yet ends no warning.
    pub fn is_recent(&self, now: Timestamp) -> bool {
        now.duration_since(self.epoch.time) < WARNING_LASTS
    }

    fn what_happened(&self) -> String {
        let found = match (self.loss.cause, self.loss.service) {
            (Cause::Behind, Some(_)) => "older than the audit log",
            (Cause::Behind, None) => "older than the stores",
            (cause, _) => cause.as_str(),
        };
        let day = self.epoch.time.strftime("%Y-%m-%d");
        format!("On {day}, {} was found to be {found}", self.loss.file_name())
    }

    /// Returns the warning that `status`, `doctor` and the console show about this setback.
    pub fn warning(&self) -> String {
        let mut text = format!("{}, and that was treated as a restore.", self.what_happened());
        text += &format!(" Lost: {}.", self.loss.items().join("; "));
        text += &format!(" Void: {}.", VOIDED.join("; "));
        if self.loss.has_password_change() {
            text += " The console's password must be set again.";
        }
        text + " Check what was lost, and make again what you still need."
    }

    /// For an answer that gives totals, if they may differ from what they were before.
    pub fn warning_for_figures(&self) -> Option<String> {
        self.loss.may_change_figures().then(|| {
            format!(
                "{}, so these figures may differ from earlier ones. Lost: {}.",
                self.what_happened(),
                self.loss.items().join("; ")
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use ngari_audit_entry::Hash;

    use super::*;

    fn setback(loss: Loss) -> Setback {
        let time = "2027-01-01T12:00:00Z".parse().unwrap();
        Setback { epoch: Epoch { seq: 9, time, hash: Hash::default() }, loss }
    }

    #[test]
    fn a_warning_lasts_for_thirty_days_and_while_the_clock_is_not_set() {
        let setback = setback(Loss::new(None, Cause::Missing));
        assert!(setback.is_recent("2027-01-31T11:59:59Z".parse().unwrap()));
        assert!(!setback.is_recent("2027-01-31T12:00:00Z".parse().unwrap()));
        assert!(setback.is_recent(Timestamp::UNIX_EPOCH));
    }

    #[test]
    fn totals_carry_a_warning_only_if_something_that_they_depend_on_is_lost() {
        let mut loss = Loss::new(Some(ServiceName::Agent), Cause::Behind);
        loss.changes.insert("routine_added".into(), 1);
        assert_eq!(setback(loss.clone()).warning_for_figures(), None);
        loss.changes.insert("invoice_corrected".into(), 2);
        assert!(setback(loss).warning_for_figures().unwrap().contains("2 invoice corrections"));
    }
}
