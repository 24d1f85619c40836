//! One event may stand in several files: the invitation, its updates and its cancellation.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Event;

/// What one component says of an event, or of one of its occurrences.
#[derive(Debug, Serialize, Deserialize)]
pub struct Version {
    pub(crate) uid: Option<String>,
    /// When the occurrence that it replaces would have started.
    pub(crate) replaces: Option<Timestamp>,
    pub(crate) sequence: i64,
    pub(crate) is_cancelled: bool,
    pub(crate) events: Vec<Event>,
}

/// The events of the latest versions, in order.
pub fn current(versions: &[Version]) -> Vec<Event> {
    let mut latest = HashMap::new();
    for version in versions {
        let Some(uid) = &version.uid else { continue };
        let rank = (version.sequence, version.is_cancelled);
        let best = latest.entry((uid, version.replaces)).or_insert(rank);
        *best = rank.max(*best);
    }
    let mut events = Vec::new();
    for version in versions {
        let of = |replaces| latest.get(&(version.uid.as_ref()?, replaces));
        let is_outdated = of(version.replaces).is_some_and(|it| *it > (version.sequence, false));
        if is_outdated || of(None).is_some_and(|&(_, is_cancelled)| is_cancelled) {
            continue;
        }
        let stands = |it: &&Event| version.replaces.is_some() || of(Some(it.at)).is_none();
        events.extend(version.events.iter().filter(stands).cloned());
    }
    events.sort();
    events.dedup();
    events
}
