//! Reads the owner's settings from `approval`, without giving access to its other calls.

use jiff::tz::TimeZone;
use ngari_approval_api::proposals;
use ngari_books::Hints;
use ngari_error::Fault;

use crate::errors::ToolError;

/// The settings as they were at one moment.
pub(crate) struct Settings {
    pub(crate) zone: TimeZone,
    /// How invoices are to be read.
    pub(crate) invoices: Hints,
    /// The owner's own mail addresses.
    pub(crate) addresses: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Preferences {
    approvals: proposals::Client,
}

impl Preferences {
    pub(crate) fn new(approvals: proposals::Client) -> Self {
        Self { approvals }
    }

    pub(crate) async fn get(&self) -> Result<Settings, Fault> {
        let preferences = self.approvals.preferences().await?;
        let zone = TimeZone::get(&preferences.timezone)
            .map_err(|_| ToolError::UnknownTimeZone { name: preferences.timezone.clone() })?;
        Ok(Settings { zone, invoices: preferences.invoices, addresses: preferences.addresses })
    }

    pub(crate) async fn zone(&self) -> Result<TimeZone, Fault> {
        Ok(self.get().await?.zone)
    }
}
