//! `ngari accounts`: tests the mail account, the calendar, the contacts and the watch list.

use std::sync::Arc;

use jiff::tz::TimeZone;
use ngari_agent_api::listings::AccountCheck;
use ngari_agent_settings::Preferences;
use ngari_courier_api::accounts;
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_notary_api::log;
use ngari_rendering::counted;

use crate::address_books::AddressBooks;
use crate::coverage::Freshness;
use crate::handoffs::HandoffInbox;
use crate::library::Library;
use crate::mailbox::{MailStatus, Mailbox, TOO_LARGE};

/// What a test found, in words: `Ok` if the account works, and `None` if it is not set up.
type Finding = Option<Result<String, String>>;

fn reported(name: &str, finding: Finding) -> AccountCheck {
    AccountCheck {
        name: name.into(),
        ok: finding.as_ref().map(Result::is_ok),
        detail: match finding {
            Some(Ok(detail) | Err(detail)) => detail,
            None => "not set".into(),
        },
        error: None,
    }
}

fn failed(name: &str, fault: Fault) -> AccountCheck {
    let check = reported(name, Some(Err(fault.to_string())));
    AccountCheck { error: Some(fault), ..check }
}

/// For an account that is listed only if it is set up.
fn if_set(name: &str, outcome: Result<Option<String>, Fault>) -> Option<AccountCheck> {
    match outcome {
        Ok(detail) => detail.map(|detail| reported(name, Some(Ok(detail)))),
        Err(fault) => Some(failed(name, fault)),
    }
}

pub(crate) struct AccountChecker {
    pub(crate) mailbox: Arc<Mailbox>,
    pub(crate) address_books: Arc<AddressBooks>,
    pub(crate) freshness: Arc<Freshness>,
    pub(crate) library: Arc<Library>,
    pub(crate) handoff_inbox: Arc<HandoffInbox>,
    pub(crate) accounts: accounts::Client,
    pub(crate) preferences: Preferences,
    pub(crate) log: log::Client,
}

impl AccountChecker {
    /// It also fetches all new mail, and runs the handoffs in it.
    pub(crate) async fn check_all(&self) -> Result<Vec<AccountCheck>, Fault> {
        self.log.append(AuditEvent::AccountsChecked.entry().by("owner")).await?;
        self.mailbox.retry_set_aside();
        let mail = self.freshness.catch_up_fully().await?;
        self.handoff_inbox.take_mailed_handoffs().await?;

        let zone = self.preferences.zone().await?;
        let (calendar, sending, contacts) = tokio::join!(
            self.check_calendar(&zone),
            self.accounts.check_sending(),
            self.address_books.refresh(),
        );
        let mut checks = vec![
            AccountCheck {
                error: mail.fault.clone(),
                ..reported("mail", self.check_mail(&mail, &zone).await?)
            },
            calendar,
        ];
        let sending =
            sending.map(|server| server.map(|it| format!("the login at {it} is accepted")));
        checks.extend(if_set("sending", sending.map_err(Fault::from)));
        let contacts =
            contacts.map(|count| count.map(|it| format!("it has {}", counted(it, "card"))));
        checks.extend(if_set("contacts", contacts));
        for (symbol, quote) in self.accounts.quotes().await? {
            let price = quote.map(|it| format!("{} {} from {}", it.price, it.currency, it.source));
            checks.push(reported(&symbol, Some(price)));
        }
        Ok(checks)
    }

    async fn check_mail(&self, status: &MailStatus, zone: &TimeZone) -> Result<Finding, Fault> {
        let catalog = self.library.catalog().await?;
        let too_large = catalog.paths().filter(|path| path.ends_with(TOO_LARGE)).count();
        let mut finding = status.verdict(zone);
        if let Some(Ok(detail)) = &mut finding
            && too_large > 0
        {
            *detail += &format!(", except {} too large to fetch", counted(too_large, "mail"));
        }
        Ok(finding)
    }

    async fn check_calendar(&self, zone: &TimeZone) -> AccountCheck {
        let account = match self.accounts.calendar().await {
            Ok(account) => account,
            Err(error) => return failed("calendar", error.into()),
        };
        let finding = account.map(|account| match &account.shortcomings(zone)[..] {
            [] => Ok("it answers".into()),
            shortcomings => Err(shortcomings.join("; ")),
        });
        reported("calendar", finding)
    }
}
