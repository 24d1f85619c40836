//! The settings that only the agent uses: the time zone, how invoices are read, and the vault's rules.
//!
//! The agent defines and checks them. `approval` stores their values without understanding them, so
//! that a change takes the same proof and leaves the same record as that of any other setting.

mod error;
mod kinds;
mod selling;
mod table;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use jiff::tz::TimeZone;
use ngari_approval_api::proposals;
use ngari_book_types::{Currency, DateOrder, Hints};
use ngari_calendar::hours::WorkingHours;
use ngari_error::Fault;
use ngari_vault_api::rules::{Rules, USUAL_QUOTA_MIB};
pub use selling::SalesSettings;
pub use table::{check, definitions};

use crate::error::PreferenceError;
use crate::table::Setting;

/// The present values. They are fetched once, and again after [`Preferences::forget`].
#[derive(Clone)]
pub struct Preferences {
    approvals: proposals::Client,
    /// The cell is replaced rather than emptied, so that an answer which was on its way during a
    /// change is not kept.
    cache: Arc<Mutex<Arc<OnceLock<Values>>>>,
    default_timezone: String,
    default_base_url: String,
}

/// What is put around the text of a mail to someone else.
pub struct LetterStyle {
    pub greets: bool,
    pub signature: Option<String>,
}

#[derive(Clone)]
struct Values(BTreeMap<String, String>);

impl Values {
    fn of(&self, setting: Setting) -> Option<String> {
        self.0.get(setting.key).cloned()
    }
}

impl Preferences {
    pub fn new(
        approvals: proposals::Client,
        default_timezone: String,
        default_base_url: String,
    ) -> Self {
        Self { approvals, cache: Arc::default(), default_timezone, default_base_url }
    }

    /// For when a setting has changed, or `approval` has restarted and may not have said so.
    pub fn forget(&self) {
        *self.cache.lock().unwrap_or_else(PoisonError::into_inner) = Arc::default();
    }

    pub async fn zone(&self) -> Result<TimeZone, Fault> {
        let name = self
            .values()
            .await?
            .of(table::TIMEZONE)
            .unwrap_or_else(|| self.default_timezone.clone());
        Ok(TimeZone::get(&name).map_err(|_| PreferenceError::UnknownTimeZone { name })?)
    }

    pub async fn working_hours(&self) -> Result<WorkingHours, Fault> {
        let stored = self.values().await?.of(table::WORKING_HOURS);
        Ok(stored.and_then(|text| WorkingHours::parse(&text)).unwrap_or_default())
    }

    /// The name of the calendar, if the owner has chosen one.
    pub async fn calendar_for_new_events(&self) -> Result<Option<String>, Fault> {
        Ok(self.values().await?.of(table::NEW_EVENTS))
    }

    /// How invoices are to be read.
    pub async fn invoice_hints(&self) -> Result<Hints, Fault> {
        let values = self.values().await?;
        Ok(Hints {
            date_order: values.of(table::DATE_ORDER).and_then(|text| DateOrder::parse(&text)),
            currency: values.of(table::CURRENCY).and_then(|text| Currency::from_code(&text)),
            business: values.of(table::BUSINESS),
            ..Hints::default()
        })
    }

    pub async fn letter_style(&self) -> Result<LetterStyle, Fault> {
        let values = self.values().await?;
        let signature = match values.of(table::SIGNATURE) {
            Some(text) if text.eq_ignore_ascii_case("none") => None,
            Some(text) => Some(Vec::from_iter(text.split('|').map(str::trim)).join("\n")),
            None => values.of(table::BUSINESS),
        };
        let greets = values.of(table::GREETING).is_none_or(|it| it == "true");
        Ok(LetterStyle { greets, signature })
    }

    /// The owner's own mail addresses. These are settings of `approval`, so it is asked each time.
    pub async fn own_addresses(&self) -> Result<Vec<String>, Fault> {
        Ok(self.approvals.own_addresses().await?)
    }

    pub async fn vault_rules(&self) -> Result<Rules, Fault> {
        let values = self.values().await?;
        let entrypoints = values.of(table::ENGINEERING_ENTRYPOINTS).unwrap_or_default();
        let quota_mib = values.of(table::COLLABORATOR_QUOTA).and_then(|text| text.parse().ok());
        Ok(Rules {
            base: values.of(table::BASE_URL).unwrap_or_else(|| self.default_base_url.clone()),
            agents_may_write_raw: values.of(table::RAW_MARKDOWN).is_some_and(|it| it == "true"),
            publishing_guide: values.of(table::PUBLISHING_GUIDE),
            engineering_folder: values.of(table::ENGINEERING_FOLDER),
            engineering_entrypoints: entrypoints.split_terminator(", ").map(String::from).collect(),
            engineering_guide: values.of(table::ENGINEERING_GUIDE),
            continuity_folder: values.of(table::CONTINUITY_FOLDER),
            collaborator_quota_bytes: quota_mib.unwrap_or(USUAL_QUOTA_MIB) << 20,
        })
    }

    async fn values(&self) -> Result<Values, Fault> {
        let cell = self.cache.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if let Some(values) = cell.get() {
            return Ok(values.clone());
        }
        // Each caller asks for itself, so that none waits in line while `approval` is down.
        let values = Values(self.approvals.agent_settings().await?);
        let _ = cell.set(values.clone());
        Ok(values)
    }
}
