//! A path that cannot lead out of the vault.

use std::fmt;
use std::path::Path;

use sha2::{Digest, Sha256};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VaultPath(String);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PathError {
    #[error("it is empty")]
    Empty,
    #[error("it is not relative to the vault's root, or leads out of it")]
    Outside,
    #[error("a part of it is hidden, or is named like a temporary file")]
    Hidden,
    #[error("it holds a control character")]
    Control,
    #[error("it is too long")]
    TooLong,
}

impl VaultPath {
    pub fn parse(text: &str) -> Result<Self, PathError> {
        let parts: Vec<&str> = text.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        if text.starts_with('/') || parts.contains(&"..") {
            Err(PathError::Outside)
        } else if parts.is_empty() {
            Err(PathError::Empty)
        } else if text.contains(char::is_control) {
            Err(PathError::Control)
        } else if parts.iter().any(|part| crate::is_clutter(Path::new(part))) {
            Err(PathError::Hidden)
        } else if text.len() > 2048 || parts.iter().any(|part| part.len() > 255) {
            Err(PathError::TooLong)
        } else {
            Ok(Self(parts.join("/")))
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Where an earlier version of it is kept. No path that is parsed can name that.
    pub fn version(&self, number: u32) -> Self {
        Self(format!(".versions/{}-{number}", hex::encode(Sha256::digest(&self.0))))
    }

    /// For the node's own hidden places, which no caller's text can name.
    pub(crate) fn unchecked(text: String) -> Self {
        Self(text)
    }

    pub(crate) fn child(&self, name: &str) -> Self {
        Self(format!("{self}/{name}"))
    }

    /// The folders that hold it, the nearest first. The vault's root is not among them.
    pub fn parents(&self) -> impl Iterator<Item = Self> {
        self.0.rmatch_indices('/').map(|(end, _)| Self(self.0[..end].into()))
    }

    /// Its path once `from`, which is this path or a folder above it, has been renamed to `to`.
    pub fn moved(&self, from: &Self, to: &Self) -> Self {
        match self.0.strip_prefix(from.as_str()) {
            Some(rest) => Self(format!("{to}{rest}")),
            None => self.clone(),
        }
    }

    /// `a.csv` becomes `a (2).csv`.
    pub(crate) fn numbered(&self, number: u32) -> Self {
        match self.0.rsplit_once('.').filter(|(_, ending)| !ending.contains('/')) {
            Some((stem, ending)) => Self(format!("{stem} ({number}).{ending}")),
            None => Self(format!("{} ({number})", self.0)),
        }
    }
}

impl fmt::Display for VaultPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_leads_out_of_the_vault() {
        for text in ["/etc/passwd", "../a", "a/../../b", "a/.."] {
            assert_eq!(VaultPath::parse(text), Err(PathError::Outside));
        }
        assert_eq!(VaultPath::parse("./a//b..c/").unwrap().as_str(), "a/b..c");
    }
}
