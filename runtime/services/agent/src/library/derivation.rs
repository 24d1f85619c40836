//! Derives files' invoices and prices again from their stored text, when a setting has changed.

use std::sync::Arc;

use ngari_books::Hints;
use ngari_channel::Descriptor;
use ngari_error::{Fault, OrFault};
use ngari_jobs_api::ParseJob;
use ngari_readings::{Figures, Text};
use ngari_service::run_blocking;

use super::{Library, RECORDS, Record, TEXTS};
use crate::jobs::in_memory;

/// How many files one job takes. Starting a job costs far more than deriving one file's figures.
const BATCH_SIZE: usize = 200;

impl Library {
    /// Returns whether there were files whose figures had to be derived.
    pub(super) async fn derive_next(&self) -> Result<bool, Fault> {
        let catalog = self.catalog().await?;
        let hints = catalog.hints().clone();
        let due = catalog.next_to_derive().take(BATCH_SIZE);
        let due: Vec<_> = due.map(|(path, record)| (path.clone(), record.clone())).collect();
        drop(catalog);
        if due.is_empty() {
            return Ok(false);
        }
        let paths: Vec<String> = due.iter().map(|(path, _)| path.clone()).collect();
        let outcome = self.derive_and_store(due, &hints).await;
        let mut catalog = self.catalog().await?;
        if let Err(fault) = outcome {
            paths.iter().for_each(|path| catalog.set_failure(path, fault.message.clone()));
        }
        self.announce(&catalog);
        Ok(true)
    }

    async fn derive_and_store(
        &self,
        due: Vec<(String, Arc<Record>)>,
        hints: &Hints,
    ) -> Result<(), Fault> {
        let figures =
            self.derive(due.iter().map(|(path, _)| path.clone()).collect(), hints).await?;
        let mut catalog = self.catalog().await?;
        let mut records = Vec::new();
        for ((path, earlier), figures) in due.into_iter().zip(figures) {
            if !catalog.last_record(&path).is_some_and(|now| Arc::ptr_eq(now, &earlier)) {
                continue;
            }
            match figures {
                Some(figures) => {
                    records.push((path, Arc::new(earlier.with_figures(figures, hints))))
                }
                None => catalog.queue_reading(&path),
            }
        }
        let (cache, stored) = (self.handles.readings.clone(), records.clone());
        let store = move || {
            cache.write_lazily(|batch| {
                stored.iter().try_for_each(|(path, it)| batch.put(&RECORDS, path, it))
            })
        };
        run_blocking(store).await??;
        for (path, record) in records {
            catalog.set_record(&path, record, false);
        }
        Ok(())
    }

    /// Derives the figures of as many of `paths`, from the first on, as fit in one job. A file gets
    /// `None` if it must be parsed again.
    async fn derive(
        &self,
        paths: Vec<String>,
        hints: &Hints,
    ) -> Result<Vec<Option<Figures>>, Fault> {
        let cache = self.handles.readings.clone();
        let gather = run_blocking(move || {
            let mut texts = Vec::new();
            let mut bytes = 0;
            for path in paths {
                let text = cache.get(&TEXTS, &path)?;
                bytes += text.as_ref().map_or(0, Text::bytes);
                texts.push(text);
                if bytes > Text::MOST_BYTES {
                    break;
                }
            }
            let json = serde_json::to_vec(&texts).cannot("gather the texts")?;
            Ok::<_, Fault>((texts.len(), in_memory(&*json)?))
        });
        let (count, input) = gather.await??;
        let job = ParseJob::Derive { hints: hints.clone() };
        let derived =
            self.handles.jobs.parse::<Vec<Option<Figures>>>(job, Descriptor(input.into())).await?;
        let mut figures = derived.unwrap_or_default();
        figures.resize_with(count, || None);
        Ok(figures)
    }
}
