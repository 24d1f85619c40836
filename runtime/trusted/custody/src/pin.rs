//! What the log says of the PIN. It outlasts `approval`'s store, which holds the PIN itself.

use ngari_error::Fault;
use ngari_events::AuditEvent;

use crate::Custody;

impl Custody {
    pub fn has_had_pin(&self) -> Result<bool, Fault> {
        self.read(|log| log.has_event(&[AuditEvent::PinSet.name(), AuditEvent::PinLost.name()]))
    }

    /// For a log that takes the place of one that told of a PIN. The node then approves nothing
    /// until it has a new one.
    pub fn note_pin_lost(&self) -> Result<(), Fault> {
        match self.has_had_pin()? {
            true => Ok(()),
            false => self.record(AuditEvent::PinLost.entry()),
        }
    }
}
