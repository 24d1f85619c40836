//! `intake` to `agent`: the views that only the console has. The operations that it shares with the
//! command line are in [`requests`](crate::requests).

use jiff::Timestamp;
use ngari_approval_api::console_requests::Login;
use ngari_book_types::{Correction, ExportFormat, Selection};
use ngari_channel::{Descriptor, MIB};
use ngari_error::Fault;
use ngari_rendering::Block;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::listings::Reminder;
use crate::requests::Step;

ngari_channel::protocol! {
    peer "the agent", limit 128 * MIB;
    /// Each `Event` is written to the socket `events` as a line of JSON.
    fn converse(user: ConsoleUser, said: ConsoleMessage, events: Descriptor) -> Exchange, within 3600;
    /// The latest first.
    fn conversations() -> Vec<ConversationTitle>, within 60;
    /// A conversation's turns, each with the current state of its approvals.
    fn conversation(id: String) -> Vec<Exchange>, within 60;
    fn forget_conversation(id: String) -> (), within 3600;
    fn tools() -> Vec<ToolSummary>, within 5;

    /// The figures for the page of the books: an `Overview`, as JSON.
    fn books(period: String, selection: Selection) -> Box<RawValue>, within 3600;
    fn export_books(period: String, selection: Selection, format: ExportFormat) -> Export, within 3600;
    fn source(source: Source) -> Opened, within 600;
    /// Draws one page of a PDF as a JPEG.
    fn page(path: String, number: u32) -> Descriptor, within 600;
    /// Every page asks for them now and then, so unlike a tool's call this is not logged.
    fn due_reminders() -> Vec<Reminder>, within 10;

    fn is_claimed() -> bool, within 30;
    fn is_the_password(text: String) -> bool, within 60;
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ConsoleUser {
    pub login: Login,
    /// Whether it has given a proof. If not, its turns start tainted.
    pub is_confirmed: bool,
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ConsoleMessage {
    /// The id of the conversation to continue, or `None` to start a new one.
    pub conversation: Option<String>,
    pub text: String,
    /// It is the text of a deep link.
    #[serde(default)]
    pub from_link: bool,
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ConversationTitle {
    pub id: String,
    pub title: String,
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    pub last_used: Timestamp,
}

/// A turn, as the console shows it.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Exchange {
    pub turn: String,
    pub conversation: String,
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    pub at: Timestamp,
    pub asked: String,
    pub blocks: Vec<Block>,
    pub sources: Vec<Source>,
    pub steps: Vec<Step>,
    /// A sentence that says what was not done. Code writes it, and not the model.
    pub closing: Option<String>,
    /// Why the turn stopped before it had any step.
    pub error: Option<Fault>,
    /// Where the text came from that has tainted the conversation. Empty while it is clean.
    pub tainted_by: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Source {
    pub path: String,
    pub place: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Export {
    pub name: String,
    pub file: Descriptor,
    /// For a pack, the id of the log's record of it.
    pub logged_as: Option<String>,
}

/// A file of the vault, opened at one place in it.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Opened {
    /// The file's content around that place: a `Glimpse`, as JSON.
    #[cfg_attr(feature = "typescript", ts(type = "Glimpse"))]
    pub glimpse: Box<RawValue>,
    /// The passages that were read at that place.
    pub passages: Vec<String>,
    /// The invoice at that place, with the values that are counted.
    pub invoice: Option<Correction>,
    /// What could be read at that place, even if it is not counted, and why it is not.
    pub read: Option<Correction>,
    pub doubt: Option<String>,
    /// What is left to pay of the invoice, and whether the owner has marked any of it as paid.
    pub outstanding: Option<String>,
    pub is_marked_paid: bool,
    /// How many invoices the whole file has.
    pub invoices: usize,
    /// The owner's corrections to any invoice in the file.
    pub corrections: Vec<Correction>,
    pub by_an_agent: bool,
    /// For a mail, the signs that it is not what it claims to be.
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ToolSummary {
    pub name: String,
    /// What a person calls it, such as "Total the invoices".
    pub title: String,
    /// Whether a grant for that protocol can use it.
    pub is_for_mcp: bool,
    pub is_for_a2a: bool,
}
