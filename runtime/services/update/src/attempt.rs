//! One update, from its approval to its end, across restarts. No I/O.

use ngari_audit::{Entry, Hash, Value};
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_update_api::installs::UpdateState;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Attempt {
    pub(crate) approval: String,
    pub(crate) version: String,
    /// The slot that was running when the update was approved. `boot` is the id of that boot.
    pub(crate) from_slot: String,
    pub(crate) boot: String,
    pub(crate) epoch: Option<Hash>,
    /// The services and the panel's devices that worked before the update, and so must work after
    /// it.
    pub(crate) needed: Vec<String>,
    pub(crate) stage: Stage,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    Writing,
    Written,
    Trial,
    /// The new system has passed its trial. Its slot may not have been marked as good yet.
    Healthy,
    Confirmed,
    Failed(Fault),
}

/// What the service must do about the last attempt, when it starts.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Next {
    Nothing,
    Reboot,
    Try,
    Confirm,
    GiveUp(&'static str),
}

impl Attempt {
    pub(crate) fn is_settled(&self) -> bool {
        matches!(self.stage, Stage::Confirmed | Stage::Failed(_))
    }

    pub(crate) fn next(&self, slot: &str, boot: &str) -> Next {
        match self.stage {
            Stage::Confirmed | Stage::Healthy if slot == self.from_slot => {
                Next::GiveUp("it was healthy, but the box has gone back from it")
            }
            Stage::Confirmed | Stage::Failed(_) => Next::Nothing,
            Stage::Healthy => Next::Confirm,
            _ if slot != self.from_slot => Next::Try,
            Stage::Writing => Next::GiveUp("its installation was cut short"),
            Stage::Written if boot == self.boot => Next::Reboot,
            Stage::Written => Next::GiveUp("it was installed, but its node never started"),
            Stage::Trial => Next::GiveUp("its node did not become healthy"),
        }
    }

    /// The state that is shown. After a reboot, an unfinished attempt counts as on trial whichever
    /// slot is running.
    pub(crate) fn state(&self, boot: &str) -> UpdateState {
        match self.stage {
            Stage::Confirmed => UpdateState::Confirmed,
            Stage::Failed(_) => UpdateState::Failed,
            Stage::Writing if boot == self.boot => UpdateState::Installing,
            Stage::Written if boot == self.boot => UpdateState::Restarting,
            _ => UpdateState::Trial,
        }
    }

    pub(crate) fn failure(self) -> Option<Fault> {
        match self.stage {
            Stage::Failed(fault) => Some(fault),
            _ => None,
        }
    }

    /// The log entry for reaching the current stage.
    pub(crate) fn entry(&self) -> Entry {
        let event = match self.stage {
            Stage::Writing => AuditEvent::UpdateStarted,
            Stage::Written => AuditEvent::UpdateWritten,
            Stage::Trial => AuditEvent::UpdateOnTrial,
            Stage::Healthy => AuditEvent::UpdateHealthy,
            Stage::Confirmed => AuditEvent::UpdateConfirmed,
            Stage::Failed(_) => AuditEvent::UpdateFailed,
        };
        let entry = event.entry().with("version", Value::public(&self.version));
        Entry { approval: Some(self.approval.clone()), ..entry }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(stage: Stage) -> Attempt {
        let (approval, version, epoch, needed) = Default::default();
        Attempt { approval, version, epoch, needed, from_slot: "A".into(), boot: "1".into(), stage }
    }

    #[test]
    fn the_new_slot_is_tried_however_early_the_power_was_cut() {
        for stage in [Stage::Writing, Stage::Written, Stage::Trial] {
            assert_eq!(at(stage.clone()).next("B", "2"), Next::Try);
            assert_eq!(at(stage).state("2"), UpdateState::Trial);
        }
        assert_eq!(at(Stage::Healthy).next("B", "3"), Next::Confirm);
        assert_eq!(at(Stage::Confirmed).next("B", "3"), Next::Nothing);
    }

    #[test]
    fn the_old_slot_after_a_reboot_means_a_failed_update_whatever_the_bootloader_said() {
        for stage in
            [Stage::Writing, Stage::Written, Stage::Trial, Stage::Healthy, Stage::Confirmed]
        {
            assert!(matches!(at(stage).next("A", "2"), Next::GiveUp(_)));
        }
        assert_eq!(at(Stage::Written).next("A", "1"), Next::Reboot);
    }
}
