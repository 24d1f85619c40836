//! What the box's display shows of an action before the button can approve it. No I/O.

use ngari_approval_api::actions::Action;
use ngari_approvals::Approval;

use crate::actions::{approvable, warnings_on};

/// The words come from the frozen `action`, and the two cautions from its `approval`.
pub(crate) fn lines(action: &Action, approval: &Approval, code: Option<String>) -> Vec<String> {
    let mut lines = Vec::from_iter(code.map(|code| format!("Code {code}")));
    let (_, what) = approvable(action).heading().name();
    lines.push(what);
    if approval.first_time {
        lines.push("first time".into());
    }
    if approval.origin.tainted {
        lines.push("from outside text".into());
    }
    lines.extend(warnings_on(action).iter().map(|warning| format!("warning: {warning}")));
    if let Action::SendEmail(mail) = action {
        lines.push(match mail.subject.as_str() {
            "" => "no subject".into(),
            subject => format!("subject: {subject}"),
        });
    }
    let attachments = approvable(action).attachments();
    lines.extend(attachments.iter().map(|file| format!("attached: {}", file.name)));
    lines
}
