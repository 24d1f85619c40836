//! The figures for the console's pages of the books, and their exports.

use std::sync::Arc;
use std::time::Duration;

use ngari_agent_api::console_calls::Export;
use ngari_agent_settings::Preferences;
use ngari_audit::{Entry, Value};
use ngari_books::{Audience, ExportFormat, Period, Query, Questions, Selection};
use ngari_channel::Descriptor;
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_notary_api::log;
use ngari_service::run_blocking;
use serde_json::value::{RawValue, to_raw_value};

use crate::coverage::{CatchUp, Coverage, Freshness};
use crate::errors::BooksError;
use crate::grants::FileScope;
use crate::jobs::in_memory;
use crate::library::{Library, Need};
use crate::tools::periods;

/// The page does not check mail again if a check has succeeded within this time.
const FRESH_MAIL: Duration = Duration::from_secs(60);

pub(crate) struct Overviews {
    library: Arc<Library>,
    freshness: Arc<Freshness>,
    preferences: Preferences,
    log: log::Client,
}

impl Overviews {
    pub(crate) fn new(
        library: Arc<Library>,
        freshness: Arc<Freshness>,
        preferences: Preferences,
        log: log::Client,
    ) -> Self {
        Self { library, freshness, preferences, log }
    }

    /// An `Overview` of the whole vault's invoices, as JSON.
    pub(crate) async fn of_period(
        &self,
        period: &str,
        selection: Selection,
    ) -> Result<Box<RawValue>, Fault> {
        let zone = self.preferences.zone().await?;
        let period = periods::named(period, &zone, Period::named)?;
        let mail = self.catch_up().await?;
        let books = self.library.books_in(&FileScope::Everything, &zone).await?;
        let warning = Coverage::new(&mail, books.unread, &zone)
            .and(self.freshness.warning_for_figures(&FileScope::Everything))
            .warning;
        let write = move || {
            let mut overview = books.ledger.overview(period, &selection, periods::today(&zone));
            overview.coverage.extend(warning.into_iter().chain(mail.gap_from(period.from)));
            to_raw_value(&overview).cannot("write the overview")
        };
        run_blocking(write).await?
    }

    pub(crate) async fn questions(&self) -> Result<Questions, Fault> {
        self.catch_up().await?;
        self.library.questions().await
    }

    /// The rows that the page lists for this selection. A pack holds both sides of the whole period.
    pub(crate) async fn export(
        &self,
        period: &str,
        selection: Selection,
        format: ExportFormat,
    ) -> Result<Export, Fault> {
        let zone = self.preferences.zone().await?;
        let (period, today) =
            (periods::named(period, &zone, Period::named)?, periods::today(&zone));
        self.freshness.catch_up_fully().await?;
        let books = self.library.books_in(&FileScope::Everything, &zone).await?;
        if books.unread > 0 {
            return Err(BooksError::StillReading.into());
        }
        if format != ExportFormat::Pack {
            let write = move || {
                let summary = books.ledger.selection(period, &selection, today);
                let (ending, bytes) = if format == ExportFormat::Csv {
                    ("csv", summary.to_csv(Audience::Owner))
                } else {
                    ("xlsx", summary.to_xlsx(Audience::Owner))
                };
                let file = Descriptor(in_memory(&*bytes.cannot("export them")?)?.into());
                Ok(Export {
                    name: format!("{}.{ending}", summary.file_stem()),
                    file,
                    logged_as: None,
                })
            };
            return run_blocking(write).await?;
        }
        let library = self.library.clone();
        let write = move || crate::pack::of(&library, &books.ledger, Query::of(period, today));
        let pack = run_blocking(write).await??;
        let id = ngari_random::new_id()?;
        let entry = AuditEvent::BooksPacked
            .entry()
            .by("owner")
            .with("from", Value::public(period.from))
            .with("to", Value::public(period.to));
        self.log
            .append(Entry {
                turn: Some(id.clone()),
                ..entry.with("checksums", Value::public(pack.checksums))
            })
            .await?;
        Ok(Export { name: pack.name, file: Descriptor(pack.file.into()), logged_as: Some(id) })
    }

    async fn catch_up(&self) -> Result<crate::mailbox::MailStatus, Fault> {
        let question = CatchUp::new(&FileScope::Everything, Need::Figures);
        self.freshness.catch_up(&CatchUp { mail_max_age: FRESH_MAIL, ..question }).await
    }
}
