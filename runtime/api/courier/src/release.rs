//! `approval` to `courier`: the only channel on which content can leave the node.

use ngari_approvals::{Delivery, Frozen};
use ngari_audit::{Hash, PublicKey};
use ngari_channel::MIB;
use ngari_mail::{Address, Server};
use serde::{Deserialize, Serialize};

use crate::accounts::{Accounts, Secret};
use crate::connecting::{FoundAccount, SignInPrompt, SignedIn};

ngari_channel::protocol! {
    peer "the courier", limit 24 * MIB;
    /// Sends an approved action. An error means that nothing was sent.
    fn release(approval: String, digest: Hash, action: Frozen) -> Delivery, within 300;
    /// Stores the server's password, or deletes the stored one if `password` is `None`.
    fn keep_password(server: Server, password: Option<String>) -> (), within 30;
    /// Stores the token of the peer with this key, or deletes the stored one if `token` is `None`.
    fn keep_token(key: PublicKey, token: Option<String>) -> (), within 30;
    /// Sets the accounts, and at most one secret. A secret without a value is deleted, and so is
    /// every secret whose destination has changed.
    fn configure(accounts: Accounts, secret: Option<(Secret, Option<String>)>) -> (), within 30;
    /// The hosts that are contacted to read the accounts and to download the model.
    fn hosts() -> Vec<Host>, within 30;
    /// Looks up the servers of an address that the owner has typed.
    fn find_account(address: Address) -> FoundAccount, within 120;
    /// It ends any earlier sign-in. With `by_link` it uses no code, even if the provider has them.
    fn begin_sign_in(address: Address, by_link: bool) -> SignInPrompt, within 120;
    /// Whether the sign-in has finished. It waits some seconds for that. `pasted` is the address at
    /// which a sign-in without a code has ended.
    fn continue_sign_in(id: String, pasted: Option<String>) -> bool, within 60;
    /// The result of a finished sign-in, with the calendar and the contacts only if they are wanted.
    fn signed_in(id: String, calendar: bool, contacts: bool) -> SignedIn, within 30;
}

/// A host that the node may contact.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Host {
    pub name: String,
    pub purpose: String,
}

impl Host {
    pub fn new(name: impl ToString, purpose: impl ToString) -> Self {
        Self { name: name.to_string(), purpose: purpose.to_string() }
    }

    /// Takes only the host from a URL, because the rest may be a secret.
    pub fn of_url(url: &str, purpose: impl ToString) -> Self {
        let url = url::Url::parse(url).ok();
        let name =
            url.as_ref().map(|url| &url[url::Position::BeforeHost..url::Position::AfterPort]);
        Self::new(name.unwrap_or("an address that cannot be read"), purpose)
    }
}
