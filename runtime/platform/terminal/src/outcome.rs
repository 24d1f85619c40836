//! How a command ends: words for a person or one object for a program, and an exit status.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::ExitCode;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use ngari_error::Fault;
use ngari_rendering::{Block, Column, Document, Table, one_line, printable};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::OutputError;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Text,
    Json,
}

#[derive(Default)]
pub struct Outcome {
    /// The fields of the JSON form. They stay serialized, since a result may list a hundred
    /// thousand invoices.
    fields: BTreeMap<String, Box<RawValue>>,
    text: String,
    error: Option<Fault>,
    failed: bool,
    /// Whether to wait for Enter at the end, because the terminal closes with the command.
    held: bool,
}

impl Outcome {
    /// `fields` must serialize as a JSON object. `text` says the same for a person.
    pub fn new(fields: impl Serialize, text: impl Into<String>) -> Self {
        match serde_json::to_string(&fields).and_then(|json| serde_json::from_str(&json)) {
            Ok(fields) => Self { fields, text: text.into(), ..Self::default() },
            Err(error) => Fault::from(OutputError::NotJson { cause: error.to_string() }).into(),
        }
    }

    /// Makes the exit status 1 without adding an error, where the output itself reports the failure.
    pub fn failed_if(self, failed: bool) -> Self {
        Self { failed: self.failed || failed, ..self }
    }

    pub fn held_if(self, held: bool) -> Self {
        Self { held, ..self }
    }

    pub fn with_error(self, error: Option<Fault>) -> Self {
        Self { failed: self.failed || error.is_some(), error: error.or(self.error), ..self }
    }

    pub fn print(mut self, style: Style) -> ExitCode {
        let output = match style {
            Style::Json => {
                let error = self.error.take().and_then(|error| to_raw_value(&error).ok());
                self.fields.extend(error.map(|error| ("error".into(), error)));
                (!self.fields.is_empty())
                    .then(|| serde_json::to_string(&self.fields).unwrap_or_default())
            }
            Style::Text => (!self.text.is_empty()).then(|| printable(&self.text)),
        };
        let lost = output.and_then(|output| write_line(&output).err());
        let lost = lost.map(|error| Fault::io("write the command's result", &error));
        self.error.iter().chain(&lost).for_each(|error| remark(&format!("ngari: {error}")));
        if self.held {
            remark("\nPress Enter to close.");
            let _ = crate::input::next_line();
        }
        ExitCode::from(u8::from(self.failed || lost.is_some()))
    }
}

impl From<Fault> for Outcome {
    fn from(error: Fault) -> Self {
        Self::default().with_error(Some(error))
    }
}

/// Prints a line to standard output, without any control characters.
pub fn say(text: &str) {
    let _ = write_line(&printable(text));
}

/// Prints a line to standard error, without any control characters.
pub fn remark(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

/// A broken pipe is no error: a reader such as `head` closes it once it has read enough.
fn write_line(line: &str) -> io::Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// A table as plain text, or the sentence `empty` if there are no rows.
pub fn table(titles: &[&str], rows: Vec<Vec<String>>, empty: &str) -> String {
    let columns = titles.iter().map(|title| Column::text(title)).collect();
    match rows.is_empty() {
        true => empty.into(),
        false => Document { blocks: vec![Block::Table(Table { columns, rows })] }.to_text(),
    }
}

/// A time in the time zone of this machine, to the minute.
pub fn local_time(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M %Z").to_string()
}

/// Names and values in two columns, each value on one line.
pub fn labelled(rows: &[(&str, &str)]) -> String {
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let line = |(name, value): &(&str, &str)| format!("{name:width$}  {}", one_line(value));
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
