//! What a grant lets its tools see, and how that is described to the owner. No I/O.

use ngari_agent_api::grants::Terms;

use super::FileScope;
use crate::tools::named;

/// The scopes are independent: none of them implies another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct GrantScope {
    pub(crate) files: FileScope,
    pub(crate) memories: bool,
    /// The calendar account, and the node's own calendar that stands in for one.
    pub(crate) calendar_account: bool,
    pub(crate) reminders: bool,
    /// A mail may be addressed to a name. The answer tells who is among the contacts.
    pub(crate) contacts: bool,
    /// The cards of `contacts.url`, which no grant can name.
    pub(crate) contacts_account: bool,
    /// A file may be attached by words of its name. The answer tells which files there are.
    pub(crate) file_names: bool,
    /// It is no grant's. Only the owner is shown what waits for approval.
    pub(crate) is_the_owners: bool,
}

/// The tools that read the calendar.
const CALENDAR_TOOLS: [&str; 6] =
    ["list_calendar", "free_time", "briefing", "add_event", "move_event", "cancel_event"];

fn has_tool(terms: &Terms, name: &str) -> bool {
    terms.tools.iter().any(|tool| tool == name)
}

impl GrantScope {
    pub(crate) const OWNER: Self = Self {
        files: FileScope::Everything,
        memories: true,
        calendar_account: true,
        reminders: true,
        contacts: true,
        contacts_account: true,
        file_names: true,
        is_the_owners: true,
    };

    /// The memories and the calendar account count only if the grant also has a tool that reads
    /// them.
    pub(crate) fn of(terms: &Terms) -> Self {
        Self {
            files: FileScope::of(terms),
            memories: terms.memories && has_tool(terms, "memory_search"),
            calendar_account: terms.calendar_account
                && CALENDAR_TOOLS.iter().any(|it| has_tool(terms, it)),
            reminders: has_tool(terms, "list_reminders"),
            contacts: has_tool(terms, "find_contact"),
            contacts_account: false,
            file_names: has_tool(terms, "find_document"),
            is_the_owners: false,
        }
    }

    /// The files in this scope in words, or `None` if it has no files.
    pub(crate) fn place(&self) -> Option<String> {
        match &self.files {
            FileScope::Everything => Some("the whole vault, mail included".into()),
            FileScope::Folder(folder) => Some(format!("the folder {folder}")),
            FileScope::NoDocuments => None,
        }
    }

    /// A tool's `describe_access`, for one that reads only files. `access` is given their place.
    pub(crate) fn describe_reading(&self, access: impl FnOnce(String) -> String) -> String {
        self.place().map_or_else(|| "finds nothing, since the grant names no folder".into(), access)
    }
}

/// The terms in one line, for the box's display.
pub(super) fn in_one_line(terms: &Terms) -> String {
    let scope = GrantScope::of(terms);
    let mut scopes = vec![scope.place().unwrap_or_else(|| "no files".into())];
    if scope.memories {
        scopes.push("all memories".into());
    }
    if scope.calendar_account {
        scopes.push("your calendar account".into());
    }
    let tools = if terms.tools.is_empty() { "no tools".into() } else { terms.tools.join(", ") };
    let until = terms.expires_at.strftime("%Y-%m-%d");
    format!("{}: {tools}; reaches {}; until {until}", terms.protocol.as_str(), scopes.join(" and "))
}

/// A sentence on what each tool can reach, and one for each scope that none of the tools reads.
pub(super) fn in_sentences(terms: &Terms) -> Vec<String> {
    let scope = GrantScope::of(terms);
    let tools = terms.tools.iter().filter_map(|name| named(name));
    let mut sentences = Vec::from_iter(
        tools.map(|tool| format!("{} {}.", tool.name, (tool.describe_access)(&scope))),
    );
    if sentences.is_empty() {
        sentences.push("It was given no tools.".into());
    }
    if terms.memories && !scope.memories {
        sentences.push("It reads no memory, since it lacks the tool memory_search.".into());
    }
    if terms.calendar_account && !scope.calendar_account {
        sentences.push("It reads no calendar, since it lacks the tool list_calendar.".into());
    }
    sentences
}

/// What a grant with these terms could see in release 0.1.0 and can no longer see, as a sentence.
pub(super) fn lost_in_the_upgrade(terms: &Terms) -> Option<String> {
    let has_no_folder = terms.folder.is_none();
    let losses = [
        (has_no_folder && has_tool(terms, "invoice_summary"), "invoices"),
        (has_no_folder && has_tool(terms, "market_quote"), "price lists"),
        (has_no_folder && has_tool(terms, "list_calendar"), "calendar files"),
        (has_tool(terms, "list_calendar"), "calendar account"),
        (has_tool(terms, "memory_search"), "memories"),
    ];
    let lost =
        Vec::from_iter(losses.into_iter().filter_map(|(is_lost, what)| is_lost.then_some(what)));
    (!lost.is_empty())
        .then(|| format!("Since the upgrade it no longer reaches your {}.", lost.join(", ")))
}
