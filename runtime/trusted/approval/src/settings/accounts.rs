//! The settings of the accounts that are read: mail, calendar, contacts and quotes. No I/O.

use ngari_courier_api::accounts::{Accounts, Mailbox, Provider, Secret};
use ngari_error::Fault;
use ngari_formats::is_safe_url;
use url::{Host, Url};

use super::keys::Key;
use super::mail_url::{IMAP, MailUrl, SMTP};
use crate::errors::SettingError;

const MOST_HOSTS: usize = 10;
const MOST_SYMBOLS: usize = 50;

/// Builds the accounts from the stored values of the settings.
pub(crate) fn of(
    setting: impl Fn(Key) -> Result<Option<String>, Fault>,
) -> Result<Accounts, Fault> {
    let mailbox = setting(Key::Imap)?.map(|url| MailUrl::parse(&IMAP, &url)).transpose()?;
    let smtp = setting(Key::Smtp)?.map(|url| MailUrl::parse(&SMTP, &url)).transpose()?;
    let hosts_in =
        |key| setting(key).map(|it| it.and_then(|text| hosts(&text)).unwrap_or_default());
    Ok(Accounts {
        mailbox: mailbox.map(|url| Mailbox {
            server: url.server,
            folder: url.folder.unwrap_or("INBOX".into()),
        }),
        mail_since: setting(Key::MailSince)?.and_then(|day| day.parse().ok()),
        oauth: setting(Key::OauthUrl)?.zip(setting(Key::OauthClient)?),
        oauth_hosts: hosts_in(Key::OauthHosts)?,
        sending: smtp.map(|url| url.server).filter(|server| server.user.is_some()),
        calendar: setting(Key::Calendar)?,
        calendar_hosts: hosts_in(Key::CalendarHosts)?,
        contacts: setting(Key::Contacts)?,
        contacts_hosts: hosts_in(Key::ContactsHosts)?,
        microsoft_client: setting(Key::MicrosoftClient)?,
        google_client: setting(Key::GoogleClient)?,
        providers: setting(Key::Providers)?.and_then(|text| providers(&text)).unwrap_or_default(),
        watch: setting(Key::Watch)?.and_then(|text| symbols(&text)).unwrap_or_default(),
        mirror: setting(Key::Mirror)?,
    })
}

/// Further hosts are allowed for one account, and must not get the password of the next. Returns the
/// settings that this empties.
pub(super) fn drop_hosts_of_other_account(before: &Accounts, after: &mut Accounts) -> Vec<Key> {
    let is_replaced = |secret: Secret| {
        before.destination(secret).is_some_and(|old| after.destination(secret) != Some(old))
    };
    let (calendar, contacts) =
        (is_replaced(Secret::CalendarPassword), is_replaced(Secret::ContactsPassword));
    let mut emptied = Vec::new();
    if calendar {
        after.calendar_hosts.clear();
        emptied.push(Key::CalendarHosts);
    }
    if contacts {
        after.contacts_hosts.clear();
        emptied.push(Key::ContactsHosts);
    }
    emptied
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ';', ' ']).filter(|word| !word.is_empty())
}

pub(crate) fn hosts(text: &str) -> Option<Vec<String>> {
    let each = |word: &str| Host::parse(word).ok().filter(|_| !word.contains('*'));
    let all: Vec<_> =
        words(text).map(|word| Some(each(word)?.to_string())).collect::<Option<_>>()?;
    (all.len() <= MOST_HOSTS).then_some(all)
}

pub(crate) fn providers(text: &str) -> Option<Vec<Provider>> {
    let each = |word: &str| match &*word.to_lowercase() {
        "ecb" => Some(Provider::Ecb),
        "twelvedata" => Some(Provider::TwelveData),
        _ => None,
    };
    words(text).map(each).collect()
}

pub(crate) fn symbols(text: &str) -> Option<Vec<String>> {
    let is_plain =
        |word: &&str| word.chars().all(|c| c.is_ascii_alphanumeric() || "./:-".contains(c));
    let all: Vec<_> = words(text)
        .map(|word| Some(word).filter(is_plain).map(str::to_uppercase))
        .collect::<Option<_>>()?;
    (all.len() <= MOST_SYMBOLS).then_some(all)
}

/// No error repeats the text, which may hold a password.
pub(crate) fn web_address(name: &str, text: &str) -> Result<String, Fault> {
    let bad = |cause: &str| {
        Fault::from(SettingError::InvalidWebAddress { key: name.into(), flaw: cause.into() })
    };
    let url = match text.split_once("://") {
        Some((scheme, rest)) if matches!(&*scheme.to_lowercase(), "webcal" | "webcals") => {
            Url::parse(&format!("https://{rest}"))
        }
        _ => Url::parse(text),
    };
    let url = url.map_err(|_| bad("is not a URL"))?;
    if url.password().is_some() {
        Err(bad("holds a password, which has a setting of its own"))
    } else if is_safe_url(&url) {
        Ok(url.into())
    } else {
        Err(bad("does not start with https://"))
    }
}
