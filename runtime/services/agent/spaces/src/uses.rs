//! When each outsider's credential was last used.

use jiff::{SignedDuration, Timestamp};
use ngari_error::Fault;
use ngari_store::{Store, Table};

/// By the id of a grant, a connected agent or a space.
const USES: Table<Timestamp> = Table::new("last uses");
/// So that a busy client costs one write a minute.
const PRECISION: SignedDuration = SignedDuration::from_mins(1);

pub fn last_use(store: &Store, id: &str) -> Result<Option<Timestamp>, Fault> {
    store.get(&USES, id)
}

/// A full disk is no reason to refuse a reader.
pub fn note_use(store: &Store, id: &str) {
    let now = Timestamp::now();
    let is_recent = |last: Timestamp| now.duration_since(last).abs() < PRECISION;
    if !last_use(store, id).ok().flatten().is_some_and(is_recent) {
        let _ = store.put(&USES, id, &now);
    }
}
