//! What the log says of the PIN. It outlasts `approval`'s store, which holds the PIN itself.

use std::sync::PoisonError;

use ngari_audit::Entry;
use ngari_error::Fault;
use ngari_events::AuditEvent;

use crate::Custody;

const PIN_EVENTS: [&str; 2] = [AuditEvent::PinSet.name(), AuditEvent::PinLost.name()];

impl Custody {
    /// The first call may read the whole log.
    pub fn has_had_pin(&self) -> Result<bool, Fault> {
        let known = || self.has_had_pin.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answer) = *known() {
            return Ok(answer);
        }
        let found = self.read(|log| log.has_event(&PIN_EVENTS))?;
        // A PIN that was set during the search has put its own answer there.
        Ok(*known().get_or_insert(found))
    }

    /// Gives what must be called once `entry` is in the log, to keep [`Self::has_had_pin`] true to it.
    pub fn on_appended(&self, entry: &Entry) -> impl FnOnce(&Self) + use<> {
        let tells_of_a_pin = PIN_EVENTS.contains(&entry.event.as_str());
        move |custody: &Self| {
            if tells_of_a_pin {
                *custody.has_had_pin.lock().unwrap_or_else(PoisonError::into_inner) = Some(true);
            }
            custody.mark_log();
        }
    }

    /// For a log that takes the place of one that told of a PIN. The node then approves nothing
    /// until it has a new one.
    pub(crate) fn note_pin_lost(&self) -> Result<(), Fault> {
        match self.has_had_pin()? {
            true => Ok(()),
            false => self.record(AuditEvent::PinLost.entry()),
        }
    }
}
