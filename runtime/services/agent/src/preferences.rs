//! The owner's settings, for a part that has no other business with `approval`.

use jiff::tz::TimeZone;
use ngari_approval_api::proposals;
use ngari_books::Hints;
use ngari_error::Fault;

use crate::errors::ToolError;

#[derive(Clone)]
pub(crate) struct Preferences {
    approvals: proposals::Client,
}

impl Preferences {
    pub(crate) fn new(approvals: proposals::Client) -> Self {
        Self { approvals }
    }

    /// The owner's time zone, and how invoices are to be read.
    pub(crate) async fn get(&self) -> Result<(TimeZone, Hints), Fault> {
        let preferences = self.approvals.preferences().await?;
        let zone = TimeZone::get(&preferences.timezone)
            .map_err(|_| ToolError::UnknownTimeZone { name: preferences.timezone.clone() })?;
        Ok((zone, preferences.invoices))
    }
}
