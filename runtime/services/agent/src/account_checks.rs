//! `ngari accounts`: tests the mail account, the calendar and the watch list.

use std::sync::Arc;

use jiff::tz::TimeZone;
use ngari_agent_api::listings::AccountCheck;
use ngari_agent_settings::Preferences;
use ngari_courier_api::accounts;
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_notary_api::log;
use ngari_rendering::counted;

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

pub(crate) struct AccountChecker {
    mailbox: Arc<Mailbox>,
    freshness: Arc<Freshness>,
    library: Arc<Library>,
    handoff_inbox: Arc<HandoffInbox>,
    accounts: accounts::Client,
    preferences: Preferences,
    log: log::Client,
}

impl AccountChecker {
    pub(crate) fn new(
        mailbox: Arc<Mailbox>,
        freshness: Arc<Freshness>,
        library: Arc<Library>,
        handoff_inbox: Arc<HandoffInbox>,
        accounts: accounts::Client,
        preferences: Preferences,
        log: log::Client,
    ) -> Self {
        Self { mailbox, freshness, library, handoff_inbox, accounts, preferences, log }
    }

    /// It also fetches all new mail, and runs the handoffs in it.
    pub(crate) async fn check_all(&self) -> Result<Vec<AccountCheck>, Fault> {
        self.log.append(AuditEvent::AccountsChecked.entry().by("owner")).await?;
        self.mailbox.retry_set_aside();
        let mail = self.freshness.catch_up_fully().await?;
        self.handoff_inbox.take_mailed_handoffs().await?;

        let zone = self.preferences.zone().await?;
        let mut checks = vec![
            AccountCheck {
                error: mail.fault.clone(),
                ..reported("mail", self.check_mail(&mail, &zone).await?)
            },
            self.check_calendar(&zone).await,
        ];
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
            Err(error) => {
                let fault = Fault::from(error);
                let check = reported("calendar", Some(Err(fault.to_string())));
                return AccountCheck { error: Some(fault), ..check };
            }
        };
        let finding = account.map(|account| match &account.shortcomings(zone)[..] {
            [] => Ok("it answers".into()),
            shortcomings => Err(shortcomings.join("; ")),
        });
        reported("calendar", finding)
    }
}
