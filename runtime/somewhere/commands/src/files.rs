//! The values and files that these commands read, and the kinds of file that they write.

use std::fmt::Display;
use std::path::Path;

use ngari_error::Fault;
use ngari_service::StateFolder;
use ngari_somewhere::{Flaw, parse};
use ngari_terminal::OutputError;
use ngari_terminal::files::{OutputKind, is_empty_or_starts_with, start_of};
use serde_json::Value;

use crate::CommandLine;
use crate::errors::InputError;

/// The largest file that may hold a program or a value.
const FILE_BYTES: u64 = 1 << 20;

pub(crate) enum Kind {
    /// It may replace an earlier handover.
    Handover,
    /// An archive or a snapshot. It replaces no file.
    Archive,
}

impl OutputKind for Kind {
    fn check_may_replace(&self, path: &Path, _: &StateFolder) -> Result<(), OutputError> {
        match self {
            Self::Handover if is_empty_or_starts_with(path, "{\n  \"handover\"") => Ok(()),
            Self::Handover => Err(OutputError::HoldsSomethingElse { path: path.into() }),
            Self::Archive => Err(OutputError::Exists { path: path.into() }),
        }
    }
}

pub(crate) fn read_text(cli: &impl CommandLine, path: &Path) -> Result<String, Fault> {
    let bytes = start_of(path, FILE_BYTES)?;
    if bytes.len() as u64 > FILE_BYTES {
        return Err(InputError::FileTooLarge { path: path.into() }.into());
    }
    cli.decode_text(&bytes).map_err(|cause| InputError::NotText { path: path.into(), cause }.into())
}

/// Turns a flaw in a value into an error. `what` names the value, such as "the input".
pub(crate) fn invalid(what: impl Display) -> impl Fn(Flaw) -> Fault {
    move |flaw| InputError::Invalid { what: what.to_string(), cause: flaw.to_string() }.into()
}

/// Parses an argument that is either JSON, or `@FILE` for a file that holds JSON.
pub(crate) fn json_argument(
    cli: &impl CommandLine,
    what: &str,
    typed: &str,
) -> Result<Value, Fault> {
    let text = match typed.strip_prefix('@') {
        Some(path) => read_text(cli, Path::new(path))?,
        None => typed.into(),
    };
    parse(text.as_bytes()).map_err(invalid(format!("{what}, as JSON,")))
}
