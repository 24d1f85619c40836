//! What a grant's terms may be, and what they mean in words. No I/O.

use jiff::Timestamp;
use ngari_channel::Fault;
use ngari_gate::Class;
use ngari_messages::grants::{Protocol, Terms, WHOLE_VAULT};
use ngari_messages::orders::CONNECT_OWNER;
use ngari_report::one_line;
use ngari_wire::card::SKILLS;

use super::Sight;
use crate::library::vault_path;
use crate::tools::{every_tool, named, somewhere};

/// In the form in which they are kept.
pub(super) fn checked(asked: Terms) -> Result<Terms, Fault> {
    let allowed: Vec<&str> = match asked.protocol {
        Protocol::A2a => SKILLS.iter().map(|skill| skill.tool).collect(),
        Protocol::Mcp => every_tool().map(|tool| tool.name).collect(),
    };
    let mut tools = Vec::new();
    for name in asked.tools.iter().map(|name| name.trim()).filter(|name| !name.is_empty()) {
        let tool = SKILLS.iter().find(|skill| skill.id == name).map_or(name, |skill| skill.tool);
        if !allowed.contains(&tool) {
            return Err(Fault::new(
                format!("\"{:.60}\" is no tool of {}", one_line(name), asked.protocol.as_str()),
                format!("Choose from {}.", allowed.join(", ")),
            ));
        }
        tools.extend(Some(tool.to_owned()).filter(|tool| !tools.contains(tool)));
    }
    let folder = match asked.folder.as_deref() {
        Some("." | "./") => Some(WHOLE_VAULT.into()),
        Some(folder) => Some(vault_path(folder)?.to_string()),
        None => None,
    };
    if asked.expires_at <= Timestamp::now() || asked.rate == 0 {
        return Err(Fault::new("the grant would never hold", "Give it a later end, and a rate."));
    }
    Ok(Terms { name: ngari_messages::checked_name(&asked.name)?, tools, folder, ..asked })
}

pub(super) fn in_words(terms: &Terms) -> String {
    let place = match Sight::of(terms) {
        Sight::Everything => " in the whole vault".into(),
        Sight::Folder(folder) => format!(" in {folder}"),
        Sight::NoDocuments => String::new(),
    };
    let (protocol, until) = (terms.protocol.as_str(), terms.expires_at.strftime("%Y-%m-%d"));
    format!("{protocol}: {}{place}, until {until}", terms.tools.join(", "))
}

pub(super) fn reach(terms: &Terms) -> Vec<String> {
    let sight = Sight::of(terms);
    let place = match &sight {
        Sight::Folder(folder) => format!("the folder {folder}"),
        _ => "the whole vault".into(),
    };
    let sentence = |name: &String| {
        let has_none = sight == Sight::NoDocuments;
        let what = match (name.as_str(), named(name).map(|tool| tool.class)) {
            ("rag_search", _) if has_none => {
                "finds nothing, since the grant names no folder".into()
            }
            ("rag_search", _) => format!("searches {place}"),
            ("invoice_summary", _) => format!("shows the invoices and names the files of {place}"),
            ("list_calendar", _) => {
                format!("shows your calendar account, and the calendars in {place}")
            }
            ("market_quote", _) => format!("shows your watch list, and the price lists in {place}"),
            (somewhere::BALANCE, _) => "shows your test credits".into(),
            (somewhere::INBOX, _) => "shows the messages that other nodes have sent you".into(),
            (somewhere::SEND | somewhere::TRANSFER | CONNECT_OWNER, _) => {
                "waits for your approval each time".into()
            }
            (_, Some(Class::Read)) => "shows all memories".into(),
            (_, Some(Class::ExecuteCode)) => {
                "is always refused, since no client's code runs".into()
            }
            (_, Some(Class::SendOrSpend)) if !has_none => {
                format!("waits for your approval each time, and may attach from {place}")
            }
            _ => "waits for your approval each time".into(),
        };
        format!("{name} {what}.")
    };
    match terms.tools.is_empty() {
        true => vec!["It was given no tools.".into()],
        false => terms.tools.iter().map(sentence).collect(),
    }
}
