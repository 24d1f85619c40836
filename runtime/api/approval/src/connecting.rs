//! What the owner asks for when they connect an account.

pub use ngari_courier_api::connecting::{FoundAccount, Servers, SignInPrompt, Source};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "AccountConnection"))]
#[serde(rename_all = "snake_case")]
pub enum Connection {
    Password {
        address: String,
        servers: Servers,
        password: String,
    },
    /// A sign-in that has finished, and whether its calendar and its contacts are wanted too.
    SignIn {
        id: String,
        calendar: bool,
        contacts: bool,
    },
}
