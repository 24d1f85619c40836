//! The ledger of the vault's invoices, with the owner's corrections.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use jiff::tz::TimeZone;
use ngari_audit::Value;
use ngari_books::{Correction, Ledger, Reading};
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_service::run_blocking;
use ngari_store::Table;

use super::{Library, Need, Record, vault_path};
use crate::errors::LibraryError;
use crate::grants::FileScope;

/// Keyed by the file's digest, so that corrections follow a file that is renamed.
pub(super) const CORRECTIONS: Table<Vec<Correction>> = Table::new("corrections");

pub(super) fn corrected<'a>(
    reading: &'a Reading,
    corrections: Option<&Vec<Correction>>,
) -> Cow<'a, Reading> {
    let mut reading = Cow::Borrowed(reading);
    for correction in corrections.into_iter().flatten() {
        // Skip a correction whose place no longer exists. A newer reader may have given the invoice
        // another place, and it would then be counted twice.
        if reading.places().is_empty() || reading.places().contains(&correction.place) {
            let _ = reading.to_mut().correct(correction);
        }
    }
    reading
}

/// The ledger of the whole vault, with the inputs by which it is known to be current.
pub(super) struct CachedLedger {
    revision: u64,
    zone: TimeZone,
    by_agents: BTreeSet<String>,
    ledger: Arc<Ledger>,
}

pub(crate) struct Books {
    pub(crate) ledger: Arc<Ledger>,
    /// How many of the files that the caller may see are still to be read.
    pub(crate) unread: usize,
}

impl Library {
    /// The ledger of those files in the scope that have been read so far.
    pub(crate) async fn books_in(
        &self,
        file_scope: &FileScope,
        zone: &TimeZone,
    ) -> Result<Books, Fault> {
        let mut catalog = self.catalog().await?;
        let unread = catalog.unread(file_scope, Need::Figures).count();
        let by_agents = self.handles.spaces.paths_by_agents()?;
        let revision = catalog.revision;
        let is_whole = *file_scope == FileScope::Everything;
        // Drop an outdated ledger first, so that two are never in memory together.
        catalog
            .ledger
            .take_if(|it| it.revision != revision || it.zone != *zone || it.by_agents != by_agents);
        if let Some(cached) = catalog.ledger.as_ref().filter(|_| is_whole) {
            return Ok(Books { ledger: cached.ledger.clone(), unread });
        }

        let inaccessible = catalog.inaccessible().filter(|(path, _)| file_scope.opens(path));
        let mut uncounted: Vec<_> =
            inaccessible.map(|(path, cause)| (path.clone(), Reading::unreadable(cause))).collect();
        let mut counted = Vec::new();
        for (path, record) in catalog.all_current(file_scope, Need::Figures) {
            let has_invoices =
                !record.reading.invoices.is_empty() || !record.reading.left_out.is_empty();
            // Such a file is not counted. Otherwise a collaborator could add to the totals, or
            // contradict an invoice that they cannot see.
            if has_invoices && by_agents.contains(path) {
                let cause = "an agent or a collaborator wrote it; `ngari vault endorse` counts it";
                uncounted.push((path.clone(), Reading::unreadable(cause)));
            } else {
                counted.push((path.clone(), record.clone()));
            }
        }
        let corrections: HashMap<_, _> =
            self.handles.store.all(&CORRECTIONS)?.into_iter().collect();
        let own_zone = zone.clone();
        let ledger = run_blocking(move || {
            let readings: Vec<_> = counted
                .iter()
                .map(|(path, it)| {
                    (path.as_str(), corrected(&it.reading, corrections.get(&it.digest)))
                })
                .collect();
            let readings = readings.iter().map(|(path, reading)| (*path, &**reading));
            let uncounted = uncounted.iter().map(|(path, reading)| (path.as_str(), reading));
            Arc::new(Ledger::of(&Vec::from_iter(readings.chain(uncounted)), &own_zone))
        });
        let ledger = ledger.await?;
        if is_whole {
            let ledger = ledger.clone();
            catalog.ledger = Some(CachedLedger { revision, zone: zone.clone(), by_agents, ledger });
        }
        Ok(Books { ledger, unread })
    }

    /// When a file changes, this keeps the corrections of those invoices that are unchanged. If any
    /// correction is dropped, the file's invoices get a note that says so.
    pub(super) fn carry_corrections(
        &self,
        path: &str,
        earlier: &Record,
        now: &mut Record,
    ) -> Result<(), Fault> {
        let mut carried =
            self.handles.store.get(&CORRECTIONS, &earlier.digest)?.unwrap_or_default();
        let count = carried.len();
        if count == 0 || self.handles.store.get(&CORRECTIONS, &now.digest)?.is_some() {
            return Ok(());
        }
        carried.retain_mut(|it| {
            let place = now.reading.place_of(&earlier.reading, &it.place);
            place.map(|place| it.place = place).is_some()
        });
        if carried.len() < count {
            let ended = format!("A correction of yours to {path} ended when that invoice changed.");
            for note in now.reading.invoices.iter_mut().map(|it| &mut it.assumed) {
                *note = Some(note.take().map_or(ended.clone(), |other| format!("{other} {ended}")));
            }
        }
        self.handles.store.put(&CORRECTIONS, &now.digest, &carried)
    }

    pub(crate) async fn correct_invoice(
        &self,
        path: &str,
        mut correction: Correction,
        undo: bool,
    ) -> Result<(), Fault> {
        let path = vault_path(path)?;
        drop(self.scan().await?);
        let known = self.read_now(path.as_str()).await?;
        // Held until the correction is stored, so that two of them cannot overwrite each other.
        let mut catalog = self.catalog().await?;
        let places = known.reading.places();
        match (&correction.place, &places[..]) {
            (None, [only]) => correction.place = only.clone(),
            (place, _) if places.contains(place) || (place.is_none() && places.is_empty()) => {}
            _ => {
                let path = path.to_string();
                let places = places.iter().flatten().take(5).cloned().collect();
                return Err(Fault::from(match &correction.place {
                    Some(place) => {
                        let place = format!("{:.80}", ngari_rendering::one_line(place));
                        LibraryError::NoInvoiceAt { path, place, places }
                    }
                    None => LibraryError::AmbiguousInvoice { path, places },
                }));
            }
        }
        let mut all = self.handles.store.get(&CORRECTIONS, &known.digest)?.unwrap_or_default();
        all.retain(|earlier| earlier.place != correction.place || !(undo || earlier.ignore));
        let entry =
            (if undo { AuditEvent::CorrectionUndone } else { AuditEvent::InvoiceCorrected })
                .entry()
                .by("owner");
        let values = Value::private(serde_json::to_string(&correction).cannot("log it")?);
        if !undo {
            let tried = corrected(&known.reading, Some(&all)).into_owned().correct(&correction);
            tried.map_err(|cause| LibraryError::BadCorrection { cause })?;
            all.push(correction);
        }
        self.handles
            .log
            .append(entry.with("path", Value::private(path.as_str())).with("values", values))
            .await?;
        catalog.revision += 1;
        self.handles.store.put(&CORRECTIONS, &known.digest, &all)
    }
}
