//! What the log's holder needs to hold other files against it: its end, a quick scan, and notes.

use std::borrow::Cow;

use jiff::Timestamp;
use redb::{ReadableDatabase, ReadableTable};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::storage::META;
use crate::{Error, Hash, Log, Record};

/// Where a log ended at some time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct End {
    pub size: u64,
    /// The hash of the last record, which covers all before it.
    pub last: Hash,
}

/// The part of a record that is quick to read.
#[derive(Deserialize)]
pub struct Heading<'a> {
    pub time: Timestamp,
    #[serde(borrow)]
    pub source: Cow<'a, str>,
    #[serde(borrow)]
    pub event: Cow<'a, str>,
    #[serde(skip)]
    line: &'a str,
}

impl Heading<'_> {
    pub fn record(&self) -> Option<Record> {
        serde_json::from_str(self.line).ok()
    }
}

impl Log {
    /// Returns the log's current size and last hash from its head in memory, without a scan.
    pub fn end(&self) -> Result<End, Error> {
        let head = self.storage.with(|open| Ok(open.tail.head()))?;
        Ok(End { size: head.tree.size, last: head.last })
    }

    /// Whether the log once ended so, and has only grown since.
    pub fn has_reached(&self, end: End) -> Result<bool, Error> {
        self.view(|view| {
            let head = &view.tail.head;
            // A row that was changed or removed is for `verify` to name.
            let follows = |line: String| {
                serde_json::from_str::<Record>(&line).ok().is_none_or(|next| next.prev == end.last)
            };
            Ok(match end.size.cmp(&head.tree.size) {
                std::cmp::Ordering::Less => view.line(end.size).ok().is_none_or(follows),
                std::cmp::Ordering::Equal => head.last == end.last,
                std::cmp::Ordering::Greater => false,
            })
        })
    }

    /// Whether any record is of one of these events. Events have no index, so it may read the whole
    /// log. It compares text, so that a record which is damaged elsewhere still counts.
    pub fn has_event(&self, events: &[&str]) -> Result<bool, Error> {
        let fields = Vec::from_iter(events.iter().map(|event| format!(r#""event":"{event}""#)));
        let is_wanted = |line: &str| fields.iter().any(|field| line.contains(field));
        self.view(|view| {
            for row in view.records.iter()? {
                if is_wanted(row?.1.value()) {
                    return Ok(true);
                }
            }
            Ok(view.tail.lines.iter().any(|(line, _)| is_wanted(line)))
        })
    }

    /// Hands over each record, in constant memory.
    pub fn scan(&self, mut each: impl FnMut(Heading)) -> Result<(), Error> {
        self.view(|view| {
            let mut hand_over = |line: &str| {
                if let Ok(heading) = serde_json::from_str::<Heading>(line) {
                    each(Heading { line, ..heading });
                }
            };
            for row in view.records.iter()? {
                hand_over(row?.1.value());
            }
            view.tail.lines.iter().for_each(|(line, _)| hand_over(line));
            Ok(())
        })
    }

    /// What [`keep_note`](Self::keep_note) last kept under that name, if it is a `T`.
    pub fn note<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Error> {
        self.storage.with(|open| {
            let meta = open.db.begin_read()?.open_table(META)?;
            Ok(meta.get(name)?.and_then(|bytes| serde_json::from_slice(bytes.value()).ok()))
        })
    }

    /// Keeps a value in the log's file. It is no record: nothing signs or exports it.
    pub fn keep_note(&self, name: &str, value: &impl Serialize) -> Result<(), Error> {
        self.change(|change| change.put(name, value))
    }
}
