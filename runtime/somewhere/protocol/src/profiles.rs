//! Handles, and what an identity says of itself. All of it is outside text.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Flaw, Id, hash, is_a_name, require};

pub const VERSION: &str = "a2a.profiles/1";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handle {
    pub handle: String,
    pub owner: Id,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub display_name: String,
    pub bio: String,
    pub avatar: String,
}

pub fn handle_id(handle: &str) -> Id {
    hash(&json!({ "version": VERSION, "handle": handle }))
}

pub fn check_handle(handle: &str) -> Result<(), Flaw> {
    require(is_a_name(handle, 3..=32, "_"), "a handle is 3 to 32 of a-z, 0-9 and _, from a letter")
}

/// With no URL parser, whose next release could judge otherwise and so split the validators.
fn is_a_link(text: &str) -> bool {
    let host = text.strip_prefix("https://").and_then(|rest| rest.split(['/', '?', '#']).next());
    let is_plain = !text.chars().any(|it| it <= ' ' || it == '\\' || it.is_control());
    is_plain && host.is_some_and(|host| !host.is_empty() && !host.contains('@'))
}

impl Profile {
    pub(crate) fn check(&self) -> Result<(), Flaw> {
        let fits = |text: &str, most| text.chars().count() <= most;
        require(fits(&self.display_name, 64), "a display name has at most 64 characters")?;
        require(fits(&self.bio, 512), "a bio has at most 512 characters")?;
        require(fits(&self.avatar, 2048), "an avatar's link has at most 2,048 characters")?;
        require(self.avatar.is_empty() || is_a_link(&self.avatar), "an avatar is an HTTPS link")
    }
}
