//! `ngari desktop`: a desktop entry that opens `ngari://` links.

use std::fs;
use std::path::Path;
use std::process::Command;

use ngari_error::{Fault, OrFault};
use ngari_service::StateFolder;
use ngari_terminal::outcome::Outcome;
use serde_json::json;

use crate::command_errors::{InputError, PathArgumentError};

const ENTRY: &str = "ngari.desktop";
const LINKS: &str = "x-scheme-handler/ngari";

/// One argument of `Exec`. The specification escapes twice: for the argument, then for the value.
fn argument(path: &Path) -> Result<String, Fault> {
    let text = path
        .to_str()
        .filter(|text| !text.contains(char::is_control))
        .ok_or_else(|| PathArgumentError::NotForADesktopEntry { path: path.into() })?;
    // xdg-open's own reader of entries knows no quotes.
    if text.chars().all(|c| c.is_alphanumeric() || "/._-+".contains(c)) {
        return Ok(text.into());
    }
    let escaped = text.chars().map(|c| match c {
        '"' | '`' | '$' => format!(r"\\{c}"),
        '\\' => r"\\\\".into(),
        '%' => "%%".into(),
        c => c.into(),
    });
    Ok(format!("\"{}\"", String::from_iter(escaped)))
}

pub(super) fn register(state: &StateFolder) -> Result<Outcome, Fault> {
    let folder = dirs::data_dir().map(|folder| folder.join("applications"));
    let folder = folder.ok_or(InputError::NoDataFolder)?;
    let program = argument(&std::env::current_exe().cannot("find this program")?)?;
    let entry = format!(
        "[Desktop Entry]\nType=Application\nName=ngari\nComment=Hand a task to your ngari node\n\
         Exec={program} open --state {} --hold -- %u\nTerminal=true\nNoDisplay=true\nMimeType={LINKS};\n",
        argument(&state.0)?
    );
    let path = folder.join(ENTRY);
    let written = fs::create_dir_all(&folder).and_then(|()| fs::write(&path, entry));
    written.cannot(format!("write {}", path.display()))?;

    let made_default = Command::new("xdg-mime").args(["default", ENTRY, LINKS]).output();
    let is_default = made_default.is_ok_and(|it| it.status.success());
    let rest = match is_default {
        true => "It opens ngari:// links with this node.".into(),
        false => format!(
            "For it to open links, install xdg-utils and run `xdg-mime default {ENTRY} {LINKS}`."
        ),
    };
    Ok(Outcome::new(
        json!({ "file": path, "default": is_default }),
        format!("Wrote {}. {rest}", path.display()),
    ))
}
