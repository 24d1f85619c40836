//! Decides which version of each event counts. One event may stand in several files: the account,
//! an export, the invitation, its updates and its cancellation.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{Event, Found};

/// What one component says of an event, or of one of its occurrences.
#[derive(Debug, Serialize, Deserialize)]
pub struct Version {
    pub uid: String,
    pub role: Role,
    pub revision: Revision,
    /// It is an attendee's answer or proposal, which does not change the event.
    pub is_reply: bool,
    /// It has a rule or further dates, or replaces one occurrence of such an event.
    pub repeats: bool,
    /// The occurrences that overlap the requested period.
    pub occurrences: Vec<Occurrence>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Role {
    /// A single event, or the component that holds the rule of a series.
    Master {
        excluded: Vec<Slot>,
        /// The final occurrence, if the series is known to end.
        last: Option<Slot>,
    },
    /// It replaces one occurrence of a series, or that one and all after it.
    Override { slot: Slot, onwards: bool },
}

/// Ranks the versions of an event: the one with the greater revision wins. The fields are compared
/// in the order of their declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Revision {
    pub sequence: i64,
    pub is_cancelled: bool,
    pub written_at: Option<Timestamp>,
}

/// An occurrence's place in its series: when it starts if nobody has moved it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Slot {
    pub at: Timestamp,
    pub day: Date,
    /// Whether the occurrence is identified by its date alone, without a time.
    pub is_date: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Occurrence {
    pub slot: Slot,
    pub event: Event,
}

impl Slot {
    fn compare(&self, other: &Self) -> std::cmp::Ordering {
        if self.is_date || other.is_date {
            self.day.cmp(&other.day)
        } else {
            self.at.cmp(&other.at)
        }
    }

    pub fn matches(&self, other: &Self) -> bool {
        self.compare(other).is_eq()
    }
}

impl Version {
    /// Whether this reply is the owner's refusal of `occurrence`, as `invitation` gives it.
    fn declines(&self, invitation: &Self, occurrence: &Slot) -> bool {
        self.revision >= invitation.revision
            && self.occurrences.iter().any(|it| it.event.declined && it.slot.matches(occurrence))
    }

    /// Whether this version puts an end to `occurrence`, which `other` gives. Neither is an
    /// outdated master.
    fn overrules(&self, other: &Self, occurrence: &Slot) -> bool {
        match (&self.role, &other.role) {
            (Role::Master { .. }, Role::Master { .. }) => false,
            (Role::Master { excluded, last }, Role::Override { .. }) => {
                // An occurrence that was edited may later be deleted, alone or with all that follow.
                let is_excluded = excluded.iter().any(|slot| slot.matches(occurrence));
                let is_cut_off = last.is_some_and(|last| last.compare(occurrence).is_lt());
                self.revision.is_cancelled
                    || (is_excluded && self.revision >= other.revision)
                    || (is_cut_off && self.revision.sequence > other.revision.sequence)
            }
            (Role::Override { slot, onwards }, role) => {
                let cancels_the_rest = *onwards && self.revision.is_cancelled;
                let reaches = slot.matches(occurrence)
                    || (cancels_the_rest && slot.compare(occurrence).is_lt());
                reaches && (self.revision > other.revision || matches!(role, Role::Master { .. }))
            }
        }
    }
}

/// The events that still stand, in order.
pub fn current(versions: &[Version]) -> Vec<Found> {
    let mut by_uid = BTreeMap::<&str, Vec<&Version>>::new();
    for version in versions {
        by_uid.entry(&version.uid).or_default().push(version);
    }
    let mut events: Vec<Found> = by_uid.into_values().flat_map(of_one_uid).collect();
    events.sort_by(|one, other| one.event.cmp(&other.event));
    events
}

fn of_one_uid(mut versions: Vec<&Version>) -> Vec<Found> {
    let mut replies = Vec::new();
    if versions.iter().any(|version| !version.is_reply) {
        (replies, versions) = versions.into_iter().partition(|version| version.is_reply);
    }
    // An outdated master has no say over the overrides either.
    let is_master = |version: &Version| matches!(version.role, Role::Master { .. });
    let latest = versions.iter().filter(|it| is_master(it)).map(|it| it.revision).max();
    versions.retain(|version| !is_master(version) || Some(version.revision) == latest);

    let mut events = Vec::new();
    for version in &versions {
        for Occurrence { slot, event } in &version.occurrences {
            if !versions.iter().any(|other| other.overrules(version, slot)) {
                let declined =
                    event.declined || replies.iter().any(|it| it.declines(version, slot));
                let (event, slot) = (Event { declined, ..event.clone() }, *slot);
                events.push(Found::new(event, &version.uid, version.repeats.then_some(slot)));
            }
        }
    }
    // Copies of one version are one event, which is declined if any copy says so.
    events.sort_by(|one, other| one.event.cmp(&other.event));
    events.dedup_by(|Found { event: later, .. }, Found { event: earlier, .. }| {
        let is_copy = *later == Event { declined: later.declined, ..earlier.clone() };
        earlier.declined |= is_copy && later.declined;
        is_copy
    });
    events
}
