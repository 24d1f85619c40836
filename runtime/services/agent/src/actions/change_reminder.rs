//! Sets a reminder, or dismisses one.

use ngari_approval_api::agent_actions::{Subject, Wording};
use ngari_audit::Value;
use ngari_error::Fault;
use serde::{Deserialize, Serialize};

use super::{Action, ActionContext, Approved};
use crate::diary::NewReminder;

#[derive(Serialize, Deserialize)]
pub(crate) struct ReminderChange {
    pub(crate) reminder: NewReminder,
    /// Its time, in words.
    pub(crate) when: String,
    /// Its id, if it exists and is to be dismissed.
    pub(crate) dismissed: Option<String>,
}

impl Action for ReminderChange {
    const KIND: &str = "change_reminder";

    fn wording(&self) -> Wording {
        let (tool, verb) = if self.dismissed.is_some() {
            ("dismiss_reminder", "dismiss the")
        } else {
            ("remind", "set a")
        };
        Wording {
            subject: Subject::Request {
                tool: tool.into(),
                purpose: format!("{verb} reminder for {}", self.when),
            },
            body: self.reminder.text.clone(),
            logged: [("text".into(), Value::private(&self.reminder.text))].into(),
        }
    }

    async fn carry_out(self, context: &ActionContext, _: Approved) -> Result<String, Fault> {
        match &self.dismissed {
            Some(id) => context.reminders.dismiss(id).map(|()| "The reminder is dismissed.".into()),
            None => {
                context.reminders.add(self.reminder)?;
                Ok(format!("The reminder is set for {}.", self.when))
            }
        }
    }
}
