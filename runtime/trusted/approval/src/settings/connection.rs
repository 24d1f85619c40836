//! The changes of settings that connect an account. No I/O.
//!
//! A secret belongs to the server that is set when the secret is given, so each comes after its
//! server.

use ngari_courier_api::connecting::{Servers, SignedIn};
use ngari_error::Fault;
use ngari_mail::Address;
use url::Url;

use super::editor::Changes;
use super::{Key, Settings, accounts};

struct Builder<'a> {
    settings: &'a Settings,
    changes: Changes,
}

impl Builder<'_> {
    /// It leaves out a change that does nothing, so that the approval shows only what matters.
    fn set(&mut self, key: Key, value: Option<&str>) -> Result<(), Fault> {
        if value.is_some() || self.settings.setting(key)?.is_some() {
            self.changes.push((key.name().into(), value.map(String::from)));
        }
        Ok(())
    }

    /// What the account does not have stays as it is, such as a calendar from elsewhere,
    /// unless only the earlier sign-in opened it.
    fn set_servers(&mut self, servers: &Servers, password: Option<&str>) -> Result<(), Fault> {
        let Servers { imap, smtp, calendar, contacts } = servers;
        for (url, key, password_key) in [
            (Some(imap), Key::Imap, Key::ImapPassword),
            (smtp.as_ref(), Key::Smtp, Key::Password),
            (calendar.as_ref(), Key::Calendar, Key::CalendarPassword),
            (contacts.as_ref(), Key::Contacts, Key::ContactsPassword),
        ] {
            if let Some(url) = url {
                self.set(key, Some(url))?;
                self.set(password_key, password)?;
            } else if self.settings.setting(password_key)?.is_none() && self.gets_the_token(key)? {
                self.set(key, None)?;
            }
        }
        Ok(())
    }

    /// Whether the server of that setting is opened by the present sign-in.
    fn gets_the_token(&self, key: Key) -> Result<bool, Fault> {
        let url = self.settings.setting(key)?.and_then(|text| Url::parse(&text).ok());
        let hosts = accounts::of(|key| self.settings.setting(key))?.oauth_hosts;
        Ok(url.is_some_and(|url| hosts.iter().any(|host| url.host_str() == Some(host))))
    }

    /// A provider sends mail only from the account's own address.
    fn set_addresses(&mut self, address: &Address, servers: &Servers) -> Result<(), Fault> {
        let owner = self.settings.setting(Key::Email)?;
        if owner.is_none() {
            self.set(Key::Email, Some(address.as_str()))?;
        }
        let is_the_owners = owner.is_none_or(|it| it.eq_ignore_ascii_case(address.as_str()));
        let smtp = servers.smtp.as_ref().map(|url| Key::Smtp.kind().check(Key::Smtp.name(), url));
        match smtp.transpose()? {
            // An owner who connects the same account again keeps the sender that they chose for it.
            Some(smtp) if self.settings.setting(Key::Smtp)?.as_ref() != Some(&smtp) => {
                self.set(Key::From, Some(address.as_str()).filter(|_| !is_the_owners))
            }
            _ => Ok(()),
        }
    }
}

impl Settings {
    pub(crate) fn changes_for_password(
        &self,
        address: &Address,
        servers: &Servers,
        password: &str,
    ) -> Result<Changes, Fault> {
        let mut builder = Builder { settings: self, changes: Vec::new() };
        builder.set_servers(servers, Some(password))?;
        for key in [Key::OauthUrl, Key::OauthClient, Key::OauthHosts] {
            builder.set(key, None)?;
        }
        builder.set_addresses(address, servers)?;
        Ok(builder.changes)
    }

    pub(crate) fn changes_for_sign_in(&self, signed_in: &SignedIn) -> Result<Changes, Fault> {
        let mut builder = Builder { settings: self, changes: Vec::new() };
        builder.set_servers(&signed_in.servers, None)?;
        builder.set(Key::OauthUrl, Some(&signed_in.token_url))?;
        builder.set(Key::OauthClient, Some(&signed_in.client_id))?;
        builder.set(Key::OauthHosts, Some(&signed_in.other_hosts.join(", ")))?;
        builder.set(Key::OauthSecret, signed_in.client_secret.as_deref())?;
        builder.set(Key::OauthToken, Some(&signed_in.refresh_token))?;
        builder.set_addresses(&signed_in.address, &signed_in.servers)?;
        Ok(builder.changes)
    }
}
