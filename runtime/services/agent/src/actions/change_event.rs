//! Adds, moves or cancels an event in the node's own calendar.

use jiff::tz::TimeZone;
use ngari_approval_api::agent_actions::{Subject, Wording};
use ngari_audit::Value;
use ngari_error::Fault;

use super::{Action, ActionContext, Approved};
pub(crate) use crate::diary::OwnChange;

impl OwnChange {
    pub(crate) fn time_zone(&self) -> TimeZone {
        TimeZone::get(&self.zone).unwrap_or(TimeZone::UTC)
    }

    /// One sentence on the calendar once the change is made.
    pub(crate) fn outcome(&self) -> String {
        let verb = if self.after.is_some() { "now has" } else { "no longer has" };
        let event = self.after.as_ref().or(self.before.as_ref());
        let event = event.map(|it| it.in_words(&self.time_zone())).unwrap_or_default();
        format!("The node's own calendar {verb} {event}.")
    }
}

impl Action for OwnChange {
    const KIND: &str = "change_event";

    fn wording(&self) -> Wording {
        let zone = self.time_zone();
        let [before, after] =
            [&self.before, &self.after].map(|it| it.as_ref().map(|it| it.in_words(&zone)));
        let (tool, purpose) = match (before, after) {
            (Some(before), Some(after)) => ("move_event", format!("change {before} into {after}")),
            (Some(before), None) => ("cancel_event", format!("cancel {before}")),
            (None, after) => ("add_event", format!("add {}", after.unwrap_or_default())),
        };
        let mut lines = vec![format!("This will {purpose}, in the node's own calendar.")];
        lines.extend(self.warnings.iter().cloned());
        Wording {
            body: lines.join("\n"),
            logged: [("change".into(), Value::private(&purpose))].into(),
            subject: Subject::Request { tool: tool.into(), purpose },
        }
    }

    async fn carry_out(self, context: &ActionContext, _: Approved) -> Result<String, Fault> {
        context.own_calendar.apply(&self)?;
        Ok(self.outcome())
    }
}
