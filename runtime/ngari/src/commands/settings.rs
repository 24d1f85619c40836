//! `ngari config`.

use std::io::{self, BufRead, IsTerminal, Read};

use ngari_approval_api::owner::Caller;
use ngari_approval_api::owner::Setting;
use ngari_error::{Fault, OrFault};
use ngari_rendering::{Block, Column, Document, Table};
use ngari_terminal::outcome::Outcome;
use serde::Serialize;
use serde_json::json;

use crate::arguments::Config;
use crate::client::Client;
use crate::command_errors::InputError;
use crate::pin::with_pin;

/// Far above any password that the node takes, so that it is the node that says what is too long.
const LINE_BYTES: u64 = 16 << 10;

#[derive(Serialize)]
struct Changed {
    #[serde(flatten)]
    setting: Option<Setting>,
    /// The change is not made yet, and waits for the button.
    #[serde(skip_serializing_if = "Option::is_none")]
    approval_id: Option<String>,
}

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
    let change = vec![(key.clone(), value)];
    let approval =
        with_pin(async |pin| node.change_settings(Caller::Command { pin }, change.clone()).await)
            .await?;
    let setting = node.settings().await?.into_iter().find(|setting| setting.key == key);
    let value = setting.as_ref().and_then(|setting| setting.value.as_deref());
    let mut text = format!("{key} = {}", value.unwrap_or("(not set)"));
    let approval_id = approval.map(|approval| approval.id);
    if let Some(id) = &approval_id {
        text += &format!(", as before. The change waits for the button, as approval {id}.");
    }
    Ok(Outcome::new(Changed { setting, approval_id }, text))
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
