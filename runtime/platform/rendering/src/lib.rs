//! Content for a person to read, rendered so that the text in it stays text.

mod html;
mod plain;
mod printable;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

pub use html::html_of_text;
pub use printable::{one_line, printable};

/// A reply or the body of a mail. It holds no markup, so no value in it can become any.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Block {
    Heading(String),
    /// The one block that keeps its line breaks.
    Paragraph(String),
    List(Vec<String>),
    Table(Table),
    /// A file, which becomes an attachment in a mail.
    File(File),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "AttachedFile"))]
pub struct File {
    pub name: String,
    pub base64: String,
}

impl File {
    pub fn new(name: &str, bytes: &[u8]) -> Self {
        Self { name: name.into(), base64: BASE64_STANDARD.encode(bytes) }
    }

    pub fn bytes(&self) -> Vec<u8> {
        BASE64_STANDARD.decode(&self.base64).unwrap_or_default()
    }

    /// The line that stands for it in a mail's text.
    pub fn mention(&self) -> String {
        format!("Attached: {}", one_line(&self.name))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Column {
    pub title: String,
    /// Figures are set flush right.
    pub figures: bool,
}

impl Column {
    pub fn text(title: &str) -> Self {
        Self { title: title.into(), figures: false }
    }

    pub fn figures(title: &str) -> Self {
        Self { title: title.into(), figures: true }
    }
}

impl Document {
    pub fn paragraph(text: impl Into<String>) -> Self {
        Self { blocks: vec![Block::Paragraph(text.into())] }
    }

    pub fn push(&mut self, block: Block) {
        self.blocks.push(block);
    }

    pub fn append(&mut self, other: Document) {
        self.blocks.extend(other.blocks);
    }

    pub fn take_files(&mut self) -> Vec<File> {
        let mut files = Vec::new();
        for block in std::mem::take(&mut self.blocks) {
            match block {
                Block::File(file) => files.push(file),
                other => self.push(other),
            }
        }
        files
    }

    /// The first heading, if there is one.
    pub fn title(&self) -> Option<&str> {
        self.blocks.iter().find_map(|block| match block {
            Block::Heading(text) => Some(text.as_str()),
            _ => None,
        })
    }
}

/// "1 invoice", "2 invoices".
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}
