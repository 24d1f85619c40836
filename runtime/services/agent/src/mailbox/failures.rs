//! The listed mails that could not be fetched so far, and when each is tried again. No I/O.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use ngari_courier_api::mailbox::FolderId;

use super::status::Unfetched;

/// A mail is set aside once `courier` has crashed this many times while fetching it.
const MAX_CRASHES: u32 = 2;
const SET_ASIDE_FOR: Duration = Duration::from_secs(24 * 3600);

#[derive(Default)]
pub(super) struct Failures {
    folder: Option<FolderId>,
    by_uid: BTreeMap<u32, Failure>,
}

struct Failure {
    received: Option<Timestamp>,
    cause: String,
    last_tried: Instant,
    crashes: u32,
}

impl Failure {
    fn is_set_aside(&self) -> bool {
        self.crashes >= MAX_CRASHES && self.last_tried.elapsed() < SET_ASIDE_FOR
    }
}

impl Failures {
    pub(super) fn reset_crash_counts(&mut self) {
        self.by_uid.values_mut().for_each(|failure| failure.crashes = 0);
    }

    pub(super) fn has(&self, uid: u32) -> bool {
        self.by_uid.contains_key(&uid)
    }

    pub(super) fn remove(&mut self, uid: u32) {
        self.by_uid.remove(&uid);
    }

    /// Forgets the failures of mails that are no longer in `missing`, which must be sorted.
    pub(super) fn keep_only(&mut self, folder: &FolderId, missing: &[u32]) {
        let is_same_folder = self.folder.as_ref() == Some(folder);
        self.by_uid.retain(|uid, _| is_same_folder && missing.binary_search(uid).is_ok());
        self.folder = Some(folder.clone());
    }

    pub(super) fn add(
        &mut self,
        uid: u32,
        received: Option<Timestamp>,
        cause: String,
        is_crash: bool,
    ) {
        let earlier = self.by_uid.remove(&uid);
        let crashes = earlier.as_ref().map_or(0, |it| it.crashes) + u32::from(is_crash);
        let received = received.or(earlier.and_then(|it| it.received));
        self.by_uid.insert(uid, Failure { received, cause, last_tried: Instant::now(), crashes });
    }

    /// Untried mail comes first, the newest first. Mail that has failed comes last, so that it
    /// cannot hold up the rest.
    pub(super) fn in_order_of_trying(&self, mut missing: Vec<u32>) -> Vec<u32> {
        missing.retain(|uid| !self.by_uid.get(uid).is_some_and(Failure::is_set_aside));
        missing.sort_by_key(|uid| (self.by_uid.get(uid).map(|it| it.last_tried), Reverse(*uid)));
        missing
    }

    pub(super) fn named(&self) -> Vec<Unfetched> {
        let name = |(uid, failure): (&u32, &Failure)| Unfetched {
            uid: *uid,
            received: failure.received,
            cause: failure.cause.clone(),
            is_set_aside: failure.is_set_aside(),
        };
        self.by_uid.iter().rev().map(name).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mail_that_has_killed_the_courier_twice_is_named_and_tried_only_on_request() {
        let mut failures = Failures::default();
        failures.add(3, None, "it stopped".into(), true);
        assert_eq!(failures.in_order_of_trying(vec![1, 2, 3]), [2, 1, 3]);
        failures.add(3, None, "it stopped".into(), true);
        assert_eq!(failures.in_order_of_trying(vec![1, 2, 3]), [2, 1]);
        assert!(failures.named()[0].is_set_aside);
        failures.reset_crash_counts();
        assert_eq!(failures.in_order_of_trying(vec![1, 2, 3]), [2, 1, 3]);
    }
}
