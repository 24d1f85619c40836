//! The owner's settings for the vault.

use serde::{Deserialize, Serialize};

/// What the collaborators of one shared space may store, unless the owner sets another quota.
pub const USUAL_QUOTA_MIB: u64 = 256;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rules {
    /// Of every link that the node gives out, with no slash at its end.
    pub base: String,
    pub agents_may_write_raw: bool,
    /// `PATH@VERSION`.
    pub publishing_guide: Option<String>,
    pub engineering_folder: Option<String>,
    /// Within that folder.
    pub engineering_entrypoints: Vec<String>,
    pub engineering_guide: Option<String>,
    pub continuity_folder: Option<String>,
    /// How much the collaborators of one shared space may store.
    pub collaborator_quota_bytes: u64,
}

impl Rules {
    /// Empty, or from its first slash.
    pub fn base_path(&self) -> &str {
        self.base.match_indices('/').nth(2).map_or("", |(start, _)| &self.base[start..])
    }
}

/// The one form of a base URL: HTTPS, or HTTP on loopback, with nothing but a path after its host.
pub fn canonical_base(text: &str) -> Option<String> {
    let url = url::Url::parse(text.trim()).ok().filter(ngari_formats::is_safe_url)?;
    let is_bare =
        url.username().is_empty() && url.password().or(url.query()).or(url.fragment()).is_none();
    let names = url.path().split('/').filter(|name| !name.is_empty());
    is_bare.then(|| {
        url.origin().ascii_serialization() + &String::from_iter(names.flat_map(|it| ["/", it]))
    })
}
