//! Which of the vault's files a caller's tools may draw on. No I/O.

use ngari_agent_api::grants::{Terms, WHOLE_VAULT};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum FileScope {
    Everything,
    Folder(String),
    NoDocuments,
}

/// Compares whole components, so `shared-not/a` is not within `shared`.
fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl FileScope {
    pub(crate) fn of(terms: &Terms) -> Self {
        match terms.folder.as_deref() {
            None => Self::NoDocuments,
            Some(WHOLE_VAULT) => Self::Everything,
            Some(folder) => Self::Folder(folder.into()),
        }
    }

    /// Whether a tool may read, count or attach the file at `path`.
    pub(crate) fn opens(&self, path: &str) -> bool {
        match self {
            Self::Everything => true,
            Self::Folder(folder) => is_within(path, folder),
            Self::NoDocuments => false,
        }
    }

    /// The part of this scope that lies within `folder`.
    pub(crate) fn narrowed(&self, folder: &str) -> Self {
        match self {
            _ if self.opens(folder) => Self::Folder(folder.into()),
            Self::Folder(own) if is_within(own, folder) => self.clone(),
            _ => Self::NoDocuments,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn asking_for_a_folder_never_widens_a_file_scope() {
        let folder = |name: &str| FileScope::Folder(name.into());
        let own = folder("clients/acme");
        assert_eq!(own.narrowed("clients"), own);
        assert_eq!(own.narrowed("clients/acme/2026"), folder("clients/acme/2026"));
        assert_eq!(own.narrowed("clients/acme-rival"), FileScope::NoDocuments);
        assert_eq!(FileScope::NoDocuments.narrowed("clients"), FileScope::NoDocuments);
        assert!(own.opens("clients/acme/a.ics") && !own.opens("clients/acme2/a.ics"));
    }
}
