//! What is said while the owner connects an account: its servers, and the steps of a sign-in.

use ngari_mail::Address;
use serde::{Deserialize, Serialize};

/// The servers of one account, each as the value of its setting.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "AccountServers"))]
pub struct Servers {
    pub imap: String,
    pub smtp: Option<String>,
    pub calendar: Option<String>,
    pub contacts: Option<String>,
}

/// What a lookup has found for an address. No password has gone anywhere yet.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FoundAccount {
    pub address: String,
    /// The provider's name, if it is in the built-in table.
    pub provider: Option<String>,
    pub source: Source,
    /// The servers that take a password, unless the provider takes none.
    pub with_password: Option<Servers>,
    /// What the provider wants before it takes a password.
    pub password_advice: Option<String>,
    /// Set if the provider has a sign-in, and the node has a client id for it.
    pub with_sign_in: Option<Servers>,
    /// What the owner should know before they connect, in whole sentences.
    pub notes: Vec<String>,
}

/// Where the mail servers were found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ServerSource"))]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// The address's domain is in the built-in table.
    Table,
    /// The domain's MX record names a provider of the table.
    Mx,
    Autoconfig,
    Srv,
}

/// A sign-in that waits for the owner, who does it on the provider's own page.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SignInPrompt {
    pub id: String,
    /// The page to open.
    pub url: String,
    /// The code to type there. Without one, the provider ends by sending the browser to an address
    /// that does not load, and the owner pastes that address.
    pub user_code: Option<String>,
}

/// The result of a sign-in. It passes from `courier` to `approval`, and never to a browser.
#[derive(Serialize, Deserialize)]
pub struct SignedIn {
    pub address: Address,
    /// Those to which the owner has given access.
    pub servers: Servers,
    /// The hosts of `servers`, but for the one of IMAP.
    pub other_hosts: Vec<String>,
    pub token_url: String,
    pub client_id: String,
    pub client_secret: Option<String>,
    pub refresh_token: String,
}
