//! All that a caller's tools may draw on, and how that is put to the owner. No I/O.

use ngari_agent_api::grants::Terms;
use ngari_gate::Class;
use ngari_somewhere_api::orders::CONNECT_OWNER;

use super::FileScope;
use crate::tools::{named, somewhere};

/// Each scope stands alone: none of them implies another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct GrantScope {
    pub(crate) files: FileScope,
    pub(crate) memories: bool,
    pub(crate) calendar_account: bool,
}

fn has_tool(terms: &Terms, name: &str) -> bool {
    terms.tools.iter().any(|tool| tool == name)
}

impl GrantScope {
    pub(crate) const OWNER: Self =
        Self { files: FileScope::Everything, memories: true, calendar_account: true };

    /// A scope counts only together with the tool that reads it.
    pub(crate) fn of(terms: &Terms) -> Self {
        Self {
            files: FileScope::of(terms),
            memories: terms.memories && has_tool(terms, "memory_search"),
            calendar_account: terms.calendar_account && has_tool(terms, "list_calendar"),
        }
    }

    fn place(&self) -> Option<String> {
        match &self.files {
            FileScope::Everything => Some("the whole vault, mail included".into()),
            FileScope::Folder(folder) => Some(format!("the folder {folder}")),
            FileScope::NoDocuments => None,
        }
    }

    /// What follows the tool's name in a sentence.
    fn of_tool(&self, tool: &str) -> String {
        const WAITS: &str = "waits for your approval each time";
        match (tool, self.place()) {
            ("rag_search", Some(place)) => format!("searches {place}"),
            ("invoice_summary", Some(place)) => {
                format!("shows the invoices and names the files of {place}")
            }
            ("rag_search" | "invoice_summary", None) => {
                "finds nothing, since the grant names no folder".into()
            }
            ("list_calendar", Some(place)) if self.calendar_account => {
                format!("shows your calendar account, and the calendar files in {place}")
            }
            ("list_calendar", Some(place)) => format!("shows only the calendar files in {place}"),
            ("list_calendar", None) if self.calendar_account => {
                "shows your calendar account".into()
            }
            ("list_calendar", None) => {
                "finds nothing, since the grant has neither a folder nor the account".into()
            }
            ("market_quote", Some(place)) => {
                format!("shows your watch list, and the price lists in {place}")
            }
            ("market_quote", None) => "shows only your watch list".into(),
            ("memory_search", _) if self.memories => "shows all memories".into(),
            ("memory_search", _) => "finds nothing, since the grant was given no memories".into(),
            ("send_email", Some(place)) => format!("{WAITS}, and may attach from {place}"),
            (somewhere::BALANCE, _) => "shows your test credits".into(),
            (somewhere::INBOX, _) => "shows the messages that other nodes have sent you".into(),
            (somewhere::SEND | somewhere::TRANSFER | CONNECT_OWNER, _) => WAITS.into(),
            _ => match named(tool).map(|tool| tool.class) {
                Some(Class::ExecuteCode) => "is always refused, since no client's code runs".into(),
                Some(Class::Read) => "reads within these scopes".into(),
                _ => WAITS.into(),
            },
        }
    }
}

/// One line, which the box's display pages through.
pub(super) fn in_one_line(terms: &Terms) -> String {
    let reach = GrantScope::of(terms);
    let mut scopes = vec![reach.place().unwrap_or_else(|| "no files".into())];
    if reach.memories {
        scopes.push("all memories".into());
    }
    if reach.calendar_account {
        scopes.push("your calendar account".into());
    }
    let tools = if terms.tools.is_empty() { "no tools".into() } else { terms.tools.join(", ") };
    let until = terms.expires_at.strftime("%Y-%m-%d");
    format!("{}: {tools}; reaches {}; until {until}", terms.protocol.as_str(), scopes.join(" and "))
}

/// A sentence for each tool, and one for each scope that no tool can use.
pub(super) fn in_sentences(terms: &Terms) -> Vec<String> {
    let reach = GrantScope::of(terms);
    let sentence = |tool: &String| format!("{tool} {}.", reach.of_tool(tool));
    let mut sentences = Vec::from_iter(terms.tools.iter().map(sentence));
    if sentences.is_empty() {
        sentences.push("It was given no tools.".into());
    }
    if terms.memories && !reach.memories {
        sentences.push("It reads no memory, since it lacks the tool memory_search.".into());
    }
    if terms.calendar_account && !reach.calendar_account {
        sentences.push("It reads no calendar, since it lacks the tool list_calendar.".into());
    }
    sentences
}

/// What release 0.1.0 let a grant with these terms see although they did not name it.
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
