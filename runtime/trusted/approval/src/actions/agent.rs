//! An action that the agent has worded, and will carry out itself.

use ngari_approval_api::actions::Action;
use ngari_approval_api::agent_actions::{AgentAction, Subject, Wording};
use ngari_approvals::Frozen;
use ngari_audit::{Entry, Value};
use ngari_error::Fault;
use ngari_rendering::{File, one_line, printable};

use super::{Approvable, Lifetime};
use crate::errors::QueueError;
use crate::wording::Heading;

impl Approvable for AgentAction {
    fn heading(&self) -> Heading {
        match self.content.wording.as_ref().map(|wording| &wording.subject) {
            Some(Subject::Memory { origin }) => Heading::Memory { origin: origin.clone() },
            Some(Subject::Request { tool, purpose }) => Heading::request(tool, purpose),
            None => Heading::request(&self.kind, "do what this release cannot describe"),
        }
    }

    fn body(&self) -> Option<String> {
        self.content.wording.as_ref().map(|wording| wording.body.clone())
    }

    fn attachments(&self) -> &[File] {
        &[]
    }

    fn describe_in(&self, mut entry: Entry) -> Entry {
        for (name, value) in self.content.wording.iter().flat_map(|wording| &wording.logged) {
            entry.arguments.entry(name.clone()).or_insert_with(|| value.clone());
        }
        entry.with("worded_by", Value::public("agent"))
    }

    fn lifetime(&self) -> Lifetime {
        Lifetime::Usual
    }
}

/// The action as it is frozen: with no character that could disturb a terminal or a display.
///
/// It refuses one that would thaw as another kind, since the agent's words would then stand for a
/// mail or a payment.
pub(crate) fn sanitise_and_check_kind(mut action: AgentAction) -> Result<Action, Fault> {
    let wording = action.content.wording.as_mut().ok_or(QueueError::Unworded)?;
    wording.body = printable(&wording.body);
    match &mut wording.subject {
        Subject::Memory { origin } => *origin = one_line(origin),
        Subject::Request { tool, .. } => *tool = one_line(tool),
    }
    let action = Action::InAgent(action);
    let frozen = Frozen::new(&action)?;
    if frozen.thaw::<Action>(frozen.digest())? != action {
        return Err(QueueError::NotTheAgentsKind.into());
    }
    Ok(action)
}

/// For an action that release 0.1.0 froze. That release stored its heading, and showed its `text`.
pub(crate) fn fill_in_wording(action: &mut AgentAction, stored: &Heading) {
    let subject = match stored.clone() {
        Heading::Memory { origin } => Subject::Memory { origin },
        Heading::Request { tool, purpose } => Subject::Request { tool, purpose },
        _ => return,
    };
    let text = action.content.fields.get("text").and_then(|text| text.as_str());
    let body = printable(text.unwrap_or_default());
    action.content.wording.get_or_insert(Wording { subject, body, logged: Default::default() });
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::actions::approvable;

    fn worded(kind: &str, mut fields: serde_json::Value) -> AgentAction {
        let subject = json!({ "request": { "tool": "tidy", "purpose": "tidy up" } });
        fields["wording"] = json!({ "subject": subject, "body": "All\u{1b}[2J", "logged": {} });
        serde_json::from_value(json!({ kind: fields })).unwrap()
    }

    #[test]
    fn the_agent_words_its_own_kinds_and_none_that_another_service_carries_out() {
        let setting = json!({ "key": "mail.smtp", "value": "smtps://a@b", "has_secret": false });
        let own = sanitise_and_check_kind(worded("tidy", setting.clone())).unwrap();
        assert!(!approvable(&own).body().unwrap().contains('\u{1b}'));
        assert!(sanitise_and_check_kind(worded("change_setting", setting)).is_err());
    }

    #[test]
    fn a_memory_that_the_first_release_froze_is_shown_as_it_was() {
        let stored = json!({ "save_memory": { "text": "The van is blue", "origin": "a link" } });
        let Action::InAgent(mut action) = serde_json::from_value(stored).unwrap() else { panic!() };
        fill_in_wording(&mut action, &Heading::Memory { origin: "a link".into() });
        assert_eq!(action.heading().name(), ("Memory", "from a link".into()));
        assert_eq!(action.body().unwrap(), "The van is blue");
    }
}
