//! What scripts and stored state rely on. `NGARI_RECORD=1` writes the snapshots anew, for review.

mod migration;
mod state;
mod surface;

use ngari_harness::in_repository;

fn is_recording() -> bool {
    std::env::var_os("NGARI_RECORD").is_some()
}

#[track_caller]
fn assert_is_as_recorded(name: &str, now: &str) {
    let path = in_repository("tests/compatibility").join(name);
    if is_recording() {
        std::fs::write(&path, now).unwrap();
    }
    let recorded = std::fs::read_to_string(path).unwrap();
    let first = recorded.lines().zip(now.lines()).find(|(old, new)| old != new);
    assert!(
        recorded == now,
        "{name} has changed, first at {first:?}. Nothing in it may go or change its meaning."
    );
}
