//! The owner's corrections of what was read from a file.

use std::borrow::Cow;

use jiff::tz::TimeZone;
use ngari_audit::Value;
use ngari_books::{Correction, Reading};
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_store::Table;

use super::{Library, Record, vault_path};
use crate::errors::LibraryError;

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

impl Library {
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
        // A credit note's total is often printed without a minus, and is typed as it is printed.
        let read = known.reading.values_at(&correction.place, &TimeZone::UTC);
        if correction.total.is_some() && read.is_some_and(|it| it.is_credit == Some(true)) {
            correction.is_credit.get_or_insert(true);
        }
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
        catalog.ledger = None;
        self.handles.store.put(&CORRECTIONS, &known.digest, &all)
    }
}
