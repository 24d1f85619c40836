//! Connecting an account. The courier looks its servers up and does the sign-in, and the result
//! becomes one approval, which names every host that will get a secret.
//!
//! A lookup tells a domain of the caller's choosing about an address, so only a proven owner may
//! start one. The agent has no such call.

use ngari_approval_api::connecting::{Connection, FoundAccount, SignInPrompt};
use ngari_approval_api::errors::OwnerError;
use ngari_approval_api::owner::Caller;
use ngari_approvals::Approval;
use ngari_error::Fault;
use ngari_mail::Address;

use super::{Asker, OwnerParts};
use crate::errors::SettingError;

impl OwnerParts {
    /// A command shows the PIN, and a browser must have given a proof before.
    async fn admit_owner(&self, caller: Caller) -> Result<Asker, Fault> {
        match self.admit_change(caller).await? {
            Asker::Browser(login) if !self.permits.is_confirmed(login)? => {
                Err(OwnerError::Unconfirmed.into())
            }
            asker => Ok(asker),
        }
    }

    pub(super) async fn find_account(
        &self,
        caller: Caller,
        address: &str,
    ) -> Result<FoundAccount, Fault> {
        self.admit_owner(caller).await?;
        Ok(self.courier.find_account(Address::parse(address)?).await?)
    }

    pub(super) async fn begin_sign_in(
        &self,
        caller: Caller,
        address: &str,
        by_link: bool,
    ) -> Result<SignInPrompt, Fault> {
        self.admit_owner(caller).await?;
        Ok(self.courier.begin_sign_in(Address::parse(address)?, by_link).await?)
    }

    pub(super) async fn continue_sign_in(
        &self,
        caller: Caller,
        id: String,
        pasted: Option<String>,
    ) -> Result<bool, Fault> {
        self.admit_owner(caller).await?;
        Ok(self.courier.continue_sign_in(id, pasted).await?)
    }

    pub(super) async fn connect_account(
        &self,
        caller: Caller,
        connection: Connection,
    ) -> Result<Approval, Fault> {
        let asker = self.admit_owner(caller).await?;
        let (address, changes) = match connection {
            Connection::Password { password, .. } if password.trim().is_empty() => {
                return Err(SettingError::NoPassword.into());
            }
            Connection::Password { address, servers, password } => {
                let address = Address::parse(&address)?;
                let changes = self.settings.changes_for_password(&address, &servers, &password)?;
                (address, changes)
            }
            Connection::SignIn { id, calendar, contacts } => {
                let signed_in = self.courier.signed_in(id, calendar, contacts).await?;
                (signed_in.address.clone(), self.settings.changes_for_sign_in(&signed_in)?)
            }
        };
        self.settings_editor.propose(asker, address, changes).await
    }
}
