//! The figures for the console's page of the books.

use std::sync::Arc;
use std::time::Duration;

use ngari_agent_settings::Preferences;
use ngari_books::{Period, Selection};
use ngari_error::{Fault, OrFault};
use ngari_service::run_blocking;
use serde_json::value::{RawValue, to_raw_value};

use crate::coverage::{CatchUp, Coverage, Freshness};
use crate::grants::FileScope;
use crate::library::{Library, Need};
use crate::tools::periods;

/// The page does not check mail again if a check has succeeded within this time.
const FRESH_MAIL: Duration = Duration::from_secs(60);

pub(crate) struct Overviews {
    library: Arc<Library>,
    freshness: Arc<Freshness>,
    preferences: Preferences,
}

impl Overviews {
    pub(crate) fn new(
        library: Arc<Library>,
        freshness: Arc<Freshness>,
        preferences: Preferences,
    ) -> Self {
        Self { library, freshness, preferences }
    }

    /// An `Overview` of the whole vault's invoices, as JSON.
    pub(crate) async fn of_period(
        &self,
        period: &str,
        selection: Selection,
    ) -> Result<Box<RawValue>, Fault> {
        let zone = self.preferences.zone().await?;
        let period = periods::named(period, &zone, Period::named)?;
        let question = CatchUp::new(&FileScope::Everything, Need::Figures);
        let mail =
            self.freshness.catch_up(&CatchUp { mail_max_age: FRESH_MAIL, ..question }).await?;
        let books = self.library.books_in(&FileScope::Everything, &zone).await?;
        let warning = Coverage::new(&mail, books.unread, &zone)
            .and(self.freshness.warning_for_figures(&FileScope::Everything))
            .warning;
        let write = move || {
            let mut overview = books.ledger.overview(period, &selection);
            overview.notes.extend(warning.into_iter().chain(mail.gap_from(period.from)));
            to_raw_value(&overview).cannot("write the overview")
        };
        run_blocking(write).await?
    }
}
