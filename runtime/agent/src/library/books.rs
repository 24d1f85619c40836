//! The ledger of the vault's invoices, with the owner's corrections.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use jiff::tz::TimeZone;
use ngari_audit::{Entry, Value};
use ngari_books::{Correction, Hints, Ledger, Reading};
use ngari_channel::{Fault, OrFault};
use ngari_store::Table;

use super::{Known, vault_path};
use crate::grants::Sight;
use crate::{Agent, aside};

/// By the file's digest, so that one follows its file to another name.
pub(super) const CORRECTIONS: Table<Vec<Correction>> = Table::new("corrections");

pub(super) fn corrected<'a>(
    reading: &'a Reading,
    corrections: Option<&Vec<Correction>>,
) -> Cow<'a, Reading> {
    let mut reading = Cow::Borrowed(reading);
    for correction in corrections.into_iter().flatten() {
        // A newer reader may give the invoice another place, where the correction would count it twice.
        if reading.places().is_empty() || reading.places().contains(&correction.place) {
            let _ = reading.to_mut().correct(correction);
        }
    }
    reading
}

impl Agent {
    pub(crate) async fn ledger(
        &self,
        zone: &TimeZone,
        hints: &Hints,
        sight: &Sight,
    ) -> Result<Arc<Ledger>, Fault> {
        let mut library = self.library(hints).await?;
        let is_whole = !matches!(sight, Sight::Folder(_));
        let foreign = self.spaces.paths_by_agents()?;
        if let Some((.., ledger)) =
            library.ledger.as_ref().filter(|it| is_whole && it.0 == *zone && it.1 == foreign)
        {
            return Ok(ledger.clone());
        }
        let corrections: HashMap<_, _> = self.store.all(&CORRECTIONS)?.into_iter().collect();
        let (mut files, mut closed) = (library.files.clone(), library.closed.clone());
        files.retain(|path, _| sight.draws_on(path));
        closed.retain(|(path, _)| sight.draws_on(path));
        for path in &foreign {
            // Else a collaborator could add to the totals, or contradict an invoice that they cannot see.
            if files.get(path).is_some_and(|it| {
                !it.reading.invoices.is_empty() || !it.reading.left_out.is_empty()
            }) {
                files.remove(path);
                closed.push((
                    path.clone(),
                    "an agent or a collaborator wrote it; `ngari vault endorse` counts it".into(),
                ));
            }
        }
        let own = zone.clone();
        let ledger = aside(move || {
            let closed =
                closed.iter().map(|(path, why)| (path, Cow::Owned(Reading::unreadable(why))));
            let read = files
                .iter()
                .map(|(path, it)| (path, corrected(&it.reading, corrections.get(&it.digest))));
            let all: Vec<_> = read.chain(closed).collect();
            Arc::new(Ledger::of(
                &all.iter().map(|(path, it)| (path.as_str(), &**it)).collect::<Vec<_>>(),
                &own,
            ))
        });
        let ledger = ledger.await?;
        if is_whole {
            library.ledger = Some((zone.clone(), foreign, ledger.clone()));
        }
        Ok(ledger)
    }

    /// A file has changed. Its corrections go with the invoices that have not, and the summaries
    /// say if any has ended.
    pub(super) fn carry_corrections(
        &self,
        path: &str,
        earlier: &Known,
        now: &mut Known,
    ) -> Result<(), Fault> {
        let mut carried = self.store.get(&CORRECTIONS, &earlier.digest)?.unwrap_or_default();
        let count = carried.len();
        if count == 0 || self.store.get(&CORRECTIONS, &now.digest)?.is_some() {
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
        self.store.put(&CORRECTIONS, &now.digest, &carried)
    }

    pub(crate) async fn correct_invoice(
        &self,
        path: &str,
        mut correction: Correction,
        undo: bool,
    ) -> Result<(), Fault> {
        let (path, mut library) =
            (vault_path(path)?, self.library(&self.preferences().await?.1).await?);
        let known = library.files.get(path.as_str()).cloned();
        let known = known.ok_or_else(|| {
            Fault::new(format!("the vault has no {path}"), "See `ngari documents list`.")
        })?;
        let places = known.reading.places();
        match (&correction.place, &places[..]) {
            (None, [only]) => correction.place = only.clone(),
            (place, _) if places.contains(place) || (place.is_none() && places.is_empty()) => {}
            _ => {
                let some: Vec<String> =
                    places.iter().flatten().take(5).map(|it| format!("\"{it}\"")).collect();
                let next_step = match some.is_empty() {
                    true => "Leave out --at.".into(),
                    false => format!(
                        "Give --at the place as a summary names it, such as {}.",
                        some.join(" or ")
                    ),
                };
                let message = match &correction.place {
                    Some(place) => format!(
                        "{path} has no invoice at \"{:.80}\"",
                        ngari_report::one_line(place)
                    ),
                    None => format!("it is not clear which invoice of {path} is meant"),
                };
                return Err(Fault::new(message, next_step));
            }
        }
        let mut all = self.store.get(&CORRECTIONS, &known.digest)?.unwrap_or_default();
        all.retain(|earlier| earlier.place != correction.place || !(undo || earlier.ignore));
        let entry =
            Entry::new(if undo { "correction_undone" } else { "invoice_corrected" }).by("owner");
        let values = Value::private(serde_json::to_string(&correction).cannot("log it")?);
        if !undo {
            let tried = corrected(&known.reading, Some(&all)).into_owned().correct(&correction);
            tried.map_err(|cause| Fault::new(cause, "Change that, and try again."))?;
            all.push(correction);
        }
        self.log
            .append(entry.with("path", Value::private(path.as_str())).with("values", values))
            .await?;
        library.ledger = None;
        self.store.put(&CORRECTIONS, &known.digest, &all)
    }
}
