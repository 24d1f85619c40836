//! How each kind of action is put before a person. No I/O.
//!
//! Everything that is shown of a waiting action is derived here, from its frozen fields.

mod access;
mod agent;
mod calendar;
mod mail;
mod settings;
mod somewhere;
mod update;

use ngari_approval_api::actions::Action;
use ngari_audit::Entry;
use ngari_rendering::{File, one_line};
use ngari_somewhere_api::LedgerAction;

use crate::wording::Heading;

pub(crate) use agent::{fill_in_wording, sanitise_and_check_kind};
pub(crate) use calendar::finish_calendar_write;

const MOST_WARNINGS: usize = 10;
const WARNING_CHARACTERS: usize = 600;

/// No method has a default, so a kind of action that lacks a part of its wording does not compile.
pub(crate) trait Approvable {
    /// One line that says what it is. It is stored, and outlasts the action's own bytes.
    fn heading(&self) -> Heading;

    /// The rest of what the person must read. Nothing, if the heading says all.
    fn body(&self) -> Option<String>;

    fn attachments(&self) -> &[File];

    /// Adds to the record of the request what an outsider can later be shown of it.
    fn describe_in(&self, entry: Entry) -> Entry;

    fn lifetime(&self) -> Lifetime;
}

/// How long an approval waits before it expires.
pub(crate) enum Lifetime {
    /// As long as `approval.expiry` says.
    Usual,
    /// Some minutes, since someone is waiting for it in a browser or at a terminal.
    Minutes,
    /// The shorter of those two.
    Urgent,
}

pub(crate) fn approvable(action: &Action) -> &dyn Approvable {
    match action {
        Action::SendEmail(mail) => mail,
        Action::InstallUpdate(bundle) => bundle,
        Action::Delegate(delegation) => delegation,
        Action::WriteCalendar(write) => &**write,
        Action::Somewhere(ledger_action) => ledger_action,
        Action::ChangeSetting(change) => change,
        Action::ChangeSettings(changes) => changes,
        Action::ConnectAccount(account) => account,
        Action::AddPeer(peer) => peer,
        Action::AddGrant(grant) => grant,
        Action::Enrol(enrolment) => enrolment,
        Action::Permit(permission) => permission,
        Action::InAgent(action) => action,
    }
}

/// The warnings that were frozen with an action. Only what carries the agent's text to others has any.
pub(crate) fn warnings_on(action: &Action) -> &[String] {
    match action {
        Action::SendEmail(mail) => &mail.warnings,
        Action::WriteCalendar(write) => &write.warnings,
        Action::Somewhere(LedgerAction::Message { warnings, .. }) => warnings,
        _ => &[],
    }
}

/// Cuts the agent's warnings to what a person will read.
pub(crate) fn shown_warnings(warnings: &[String]) -> Vec<String> {
    let each = warnings.iter().take(MOST_WARNINGS);
    let mut shown =
        Vec::from_iter(each.map(|text| format!("{:.WARNING_CHARACTERS$}", one_line(text))));
    if let more @ 1.. = warnings.len() - shown.len() {
        shown.push(format!("There are {more} more warnings."));
    }
    shown
}
