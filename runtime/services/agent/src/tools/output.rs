//! What a tool that has run gives back.

use ngari_agent_api::console_calls::Source;
use ngari_error::{Fault, OrFault};
use ngari_rendering::{Block, Document, File};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::coverage::Coverage;

#[derive(Clone)]
pub(crate) struct Output {
    /// The result as JSON, for programs. Each tool defines its own shape.
    pub(crate) result: Box<RawValue>,
    /// The result as text, for people.
    pub(crate) document: Document,
    /// The step's status line.
    pub(crate) summary: String,
    /// A file to attach, if the result is mailed.
    pub(crate) file: Option<File>,
    /// Names the sources of any text in the result that the owner did not type. Any entry taints
    /// the conversation.
    pub(crate) outside: Vec<String>,
    /// The places in the vault that the result cites.
    pub(crate) sources: Vec<Source>,
    /// The result reports a failure, such as a traceback, so later steps are skipped.
    pub(crate) is_failure: bool,
}

impl Output {
    pub(super) fn new(
        result: &impl Serialize,
        document: Document,
        summary: String,
    ) -> Result<Self, Fault> {
        let result = to_raw_value(result).cannot("write the result")?;
        Ok(Self {
            result,
            document,
            summary,
            file: None,
            outside: Vec::new(),
            sources: Vec::new(),
            is_failure: false,
        })
    }

    /// Puts a warning at the top of the result, where it also appears if the result is mailed.
    pub(super) fn warning_of(mut self, warning: Option<String>) -> Self {
        self.document.blocks.splice(..0, warning.map(Block::Paragraph));
        self
    }

    /// Adds a warning about what the answer may be missing, and a note on how recent the fetched
    /// mail is, if there are any.
    pub(super) fn covering(mut self, coverage: Coverage) -> Self {
        self.document.blocks.extend(coverage.freshness.map(Block::Paragraph));
        self.warning_of(coverage.warning)
    }
}
