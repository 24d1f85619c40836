//! `ngari config`.

use std::io::{self, BufRead, IsTerminal, Read};

use ngari_approval_api::owner::Setting;
use ngari_error::{Fault, OrFault};
use ngari_rendering::{Block, Column, Document, Table};
use serde_json::json;

use crate::arguments::Config;
use crate::client::Client;
use crate::command_errors::InputError;
use crate::outcome::Outcome;
use crate::pin::with_pin;

/// Far above any password that the node takes, so that it is the node that says what is too long.
const LINE_BYTES: u64 = 16 << 10;

pub(super) async fn config(client: &Client, command: Config) -> Result<Outcome, Fault> {
    let node = client.owner()?;
    let (key, value) = match command {
        Config::List => return Ok(list(node.settings().await?)),
        Config::Unset { key } => (key, None),
        Config::Set { key, value: None } => {
            if !node.settings().await?.iter().any(|setting| setting.key == key && setting.secret) {
                return Err(InputError::NoValue { key }.into());
            }
            let value = secret("password", &format!("{key}: "))?;
            (key, Some(value))
        }
        Config::Set { key, value } => (key, value),
    };
    let setting = with_pin(async |pin| node.set(key.clone(), value.clone(), pin).await).await?;
    let mut text = format!("{} = {}", setting.key, setting.value.as_deref().unwrap_or("(not set)"));
    if let Some(id) = &setting.approval_id {
        text += &format!(", as before. The change waits for the button, as approval {id}.");
    }
    Ok(Outcome::new(setting, text))
}

fn list(settings: Vec<Setting>) -> Outcome {
    let row =
        |s: &Setting| vec![s.key.clone(), s.value.clone().unwrap_or_default(), s.about.clone()];
    let columns = ["Key", "Value", "About"].map(Column::text).into();
    let table = Block::Table(Table { columns, rows: settings.iter().map(row).collect() });
    Outcome::new(json!({ "settings": settings }), Document { blocks: vec![table] }.to_text())
}

/// One line of standard input, which a terminal does not echo.
pub(crate) fn secret(what: &str, prompt: &str) -> Result<String, Fault> {
    let mut line = String::new();
    if io::stdin().is_terminal() {
        line = rpassword::prompt_password(prompt).cannot(format!("read the {what}"))?;
    } else {
        io::stdin()
            .lock()
            .take(LINE_BYTES)
            .read_line(&mut line)
            .cannot(format!("read the {what}"))?;
    }
    match line.trim_start_matches('\u{FEFF}').trim_end_matches(['\r', '\n']) {
        "" => Err(InputError::NoSecret { what: what.into() }.into()),
        password => Ok(password.into()),
    }
}
