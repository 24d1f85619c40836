//! Compares each store with the log, and treats one that has lost changes as a restore.
//!
//! The log's file has a note with the [`Mark`] that each store was last seen to have. The services'
//! files in `marks/` carry that on between two notes, so a write to a store adds no record to the log.
//! The log has such a file too, by which an older copy of the log itself is noticed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::PoisonError;

use jiff::Timestamp;
use ngari_audit::{End, Error, Heading, Log, SUPERVISOR, Shown, Value};
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_notary_control::Started;
use ngari_service::setbacks::{AGENT_CHANGES, Cause, Loss, SERVICES_WITH_A_STORE, Setback};
use ngari_service::{ServiceName, StateFolder, make_folder};
use ngari_store::{Mark, MarkFile};
use serde::{Deserialize, Serialize};

use crate::Custody;

pub(crate) const NOTE: &str = "stores";

/// A service is handed the setbacks as it starts, and there is only so much room for that.
const MOST_SETBACKS: usize = 10;
const MOST_WITHDRAWN: usize = 1000;

/// What the log's file notes of the stores.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct StoresNote {
    /// When the stores were first compared with this log. Release 0.1.0 never did that.
    first_held: Option<Timestamp>,
    /// Each store's mark, keyed by its service's name. A service that has a mark has had a store.
    marks: BTreeMap<String, Mark>,
    setbacks: Vec<Setback>,
}

/// A store that is whole, with the mark that it has.
#[derive(Clone, Copy)]
pub struct FoundStore {
    pub service: ServiceName,
    pub mark: Mark,
}

fn mark_file(state: &StateFolder, service: ServiceName) -> MarkFile {
    MarkFile(state.mark(service.as_str()))
}

pub(crate) fn log_mark_file(state: &StateFolder) -> MarkFile {
    MarkFile(state.mark("log"))
}

/// What the log has lost, if it has not reached the end that it was last seen to have.
pub(crate) fn loss_of_log(state: &StateFolder, log: &Log) -> Result<Option<Loss>, Error> {
    let Some(seen) = log_mark_file(state).read::<End>() else { return Ok(None) };
    if log.has_reached(seen)? {
        return Ok(None);
    }
    let mut loss = Loss::new(None, Cause::Behind);
    loss.unreadable.push(match seen.size.saturating_sub(log.end()?.size) {
        0 => "the log's newest records".into(),
        count => format!("the log's last {}", ngari_rendering::counted(count as usize, "record")),
    });
    Ok(Some(loss))
}

impl StoresNote {
    /// The log's note, brought up to date. A log that cannot be read leaves only the marks' files.
    pub(crate) fn of(state: &StateFolder, log: Option<&Log>) -> Result<Self, Error> {
        let mut note = Self::default();
        if let Some(log) = log {
            note = log.note(NOTE)?.unwrap_or_default();
            if note.first_held.is_none() {
                note.learn_stores_from_records(log)?;
            }
        }
        note.take_in_marks(state);
        Ok(note)
    }

    /// Before there were marks, only the records show which stores there were.
    fn learn_stores_from_records(&mut self, log: &Log) -> Result<(), Error> {
        let mut sources = BTreeSet::new();
        log.scan(|heading| {
            if !sources.contains(&*heading.source) {
                sources.insert(heading.source.into_owned());
            }
        })?;
        self.first_held = Some(Timestamp::now());
        // These start with every node, so a record from one of them stands for all three.
        let always_there = ["agent", "approval", "courier"];
        if always_there.iter().any(|name| sources.contains(*name)) {
            sources.extend(always_there.map(String::from));
        }
        for service in SERVICES_WITH_A_STORE.map(ServiceName::as_str) {
            if sources.contains(service) {
                self.marks.insert(service.into(), Mark::default());
            }
        }
        Ok(())
    }

    fn take_in_marks(&mut self, state: &StateFolder) {
        for service in SERVICES_WITH_A_STORE {
            if let Some(mark) = mark_file(state, service).read::<Mark>()
                && self.seen(service).is_none_or(|noted| noted.changes <= mark.changes)
            {
                self.marks.insert(service.as_str().into(), mark);
            }
        }
    }

    /// Nothing for a service that never had a store.
    pub(crate) fn seen(&self, service: ServiceName) -> Option<&Mark> {
        self.marks.get(service.as_str())
    }

    /// What a whole store lacks, if it is an older copy.
    pub(crate) fn loss_if_behind(
        &self,
        store: &FoundStore,
        log: Option<&Log>,
    ) -> Result<Option<Loss>, Error> {
        let epoch = log.map(Log::standing).transpose()?.and_then(|mut it| it.epochs.pop());
        let epoch = epoch.map(|epoch| epoch.hash);
        if !self.seen(store.service).is_some_and(|seen| store.mark.is_behind(seen, epoch)) {
            return Ok(None);
        }
        let mut loss = Loss::new(Some(store.service), Cause::Behind);
        add_changes_since(store.mark.time.or(self.first_held), log, &mut loss)?;
        Ok(Some(loss))
    }
}

/// Adds to `loss` what the log says was changed after a store's last change, or ever.
pub(crate) fn add_changes_since(
    last_change: Option<Timestamp>,
    log: Option<&Log>,
    loss: &mut Loss,
) -> Result<(), Error> {
    let Some(log) = log else { return Ok(()) };
    log.scan(|heading| {
        if last_change.is_none_or(|time| heading.time > time) {
            add_change(&heading, loss);
        }
    })
}

fn add_change(heading: &Heading, loss: &mut Loss) {
    let argument = |name: &str| match heading.record()?.entry.arguments.remove(name)? {
        Shown::Text(text) => Some(text),
        Shown::Redacted { .. } => None,
    };
    let withdrawn = match (loss.service, &*heading.source, AuditEvent::named(&heading.event)) {
        (
            Some(ServiceName::Approval | ServiceName::Courier),
            "approval",
            Some(AuditEvent::SettingChanged),
        ) => {
            return loss.settings.extend(argument("key"));
        }
        (Some(ServiceName::Agent), "agent", Some(AuditEvent::MemoryDeleted)) => argument("memory"),
        (Some(ServiceName::Agent), "agent", Some(AuditEvent::RoutineRemoved)) => {
            argument("routine")
        }
        // One that was replaced is as little wanted as one that was withdrawn.
        (Some(ServiceName::Agent), "agent", Some(AuditEvent::OfferChanged)) => argument("contract"),
        (Some(ServiceName::Agent), "agent", Some(event)) => {
            let event = event.name();
            if AGENT_CHANGES.iter().any(|(counted, _)| *counted == event) {
                *loss.changes.entry(event.into()).or_default() += 1;
            }
            None
        }
        _ => None,
    };
    if loss.withdrawn.len() < MOST_WITHDRAWN {
        loss.withdrawn.extend(withdrawn);
    }
}

impl Custody {
    /// For a node that is about to start its services. A store that is missing or damaged is not among
    /// `stores`: its service refuses to start, and says why.
    pub fn compare_stores_with_the_log(&self, stores: &[FoundStore]) -> Result<Started, Fault> {
        let note = self.read(|log| StoresNote::of(&self.state, Some(log)))?;
        let mut losses = Vec::from_iter(self.log_loss());
        for store in stores {
            losses.extend(self.read(|log| note.loss_if_behind(store, Some(log)))?);
        }
        self.accept_stores(note, stores, losses)
    }

    /// From now on the stores are held to the marks that they have. Any loss makes that a restore.
    ///
    /// The marks are lowered last, so after a crash in between the losses are found again.
    pub(crate) fn accept_stores(
        &self,
        mut note: StoresNote,
        stores: &[FoundStore],
        losses: Vec<Loss>,
    ) -> Result<Started, Fault> {
        let is_a_restore = !losses.is_empty();
        if is_a_restore {
            self.start_epoch_for(losses, &mut note)?;
        }
        for store in stores {
            note.marks.insert(store.service.as_str().into(), store.mark);
        }
        self.write(|log| log.keep_note(NOTE, &note))?;

        let writing = format!("write to {}", self.state.marks().display());
        make_folder(&self.state.marks())?;
        for service in SERVICES_WITH_A_STORE {
            let (file, wanted) = (mark_file(&self.state, service), note.seen(service));
            let has_a_mark = file.read::<Mark>().is_some();
            if is_a_restore || !file.0.exists() || (wanted.is_some() && !has_a_mark) {
                file.replace(wanted).cannot(&writing)?;
            }
        }
        let log_mark = log_mark_file(&self.state);
        if is_a_restore || log_mark.read::<End>().is_none() {
            log_mark.replace(Some(&self.read(Log::end)?)).cannot(&writing)?;
        }
        let epoch = self.read(Log::standing)?.epochs.pop();
        Ok(Started { identity: self.identity()?, epoch, setbacks: note.setbacks })
    }

    fn start_epoch_for(&self, losses: Vec<Loss>, note: &mut StoresNote) -> Result<(), Fault> {
        let epoch = self.with_keys(|keys| {
            let started = self.log.start_epoch(keys.secrets.signing_key());
            started.map_err(|error| self.explain("write to", &error))
        })?;
        *self.log_loss.lock().unwrap_or_else(PoisonError::into_inner) = None;
        for loss in losses {
            let entry = AuditEvent::StoreSetBack
                .entry()
                .with("store", Value::public(loss.file_name()))
                .status(loss.cause.as_str());
            self.write(|log| log.append(&[(SUPERVISOR, entry)]))?;
            // The store lacks those too if it has not dealt with them, so they are found again.
            for earlier in note.setbacks.iter_mut().filter(|it| it.loss.service == loss.service) {
                earlier.loss.withdrawn.clear();
            }
            note.setbacks.push(Setback { epoch: epoch.clone(), loss });
        }
        note.setbacks.drain(..note.setbacks.len().saturating_sub(MOST_SETBACKS));
        Ok(())
    }

    pub(crate) fn log_loss(&self) -> Option<Loss> {
        self.log_loss.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Copies the services' marks into the log's file, if any has moved.
    pub fn note_marks(&self) -> Result<(), Fault> {
        let Some(noted) = self.read(|log| log.note::<StoresNote>(NOTE))? else { return Ok(()) };
        let mut note = noted.clone();
        note.take_in_marks(&self.state);
        match note.marks == noted.marks {
            true => Ok(()),
            false => self.write(|log| log.keep_note(NOTE, &note)),
        }
    }

    /// For after an append: notes in the log's mark where the log now ends.
    pub(crate) fn mark_log(&self) {
        if let Ok(end) = self.log.end() {
            log_mark_file(&self.state).advance(&end);
        }
    }
}
