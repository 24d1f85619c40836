//! The owner's answers to the questions of the books, and their marks on invoices that are paid.

use std::collections::BTreeMap;

use jiff::Timestamp;
use ngari_audit::Value;
use ngari_books::{
    Answered, Answers, Layout, Mark, Questions, Reply, RowKind, SENDER_QUESTION, TableQuestion,
};
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_store::Table;
use serde::{Deserialize, Serialize};

use super::Library;
use crate::errors::BooksError;
use crate::grants::FileScope;

/// By the id of the question.
const ANSWERS: Table<StoredAnswer> = Table::new("book answers");
/// By the key of a table's headings.
const LAYOUTS: Table<StoredLayout> = Table::new("table layouts");
/// By a random id.
const MARKS: Table<Mark> = Table::new("paid marks");
/// The id under which a layout is listed among the answers starts with this.
const COLUMNS: &str = "columns:";

/// It keeps its question's words, since the ledger no longer asks a question that is answered.
#[derive(Serialize, Deserialize)]
struct StoredAnswer {
    is_yes: bool,
    question: String,
    answer: String,
    at: Timestamp,
}

#[derive(Serialize, Deserialize)]
struct StoredLayout {
    layout: Layout,
    headings: Vec<String>,
    at: Timestamp,
}

impl Library {
    pub(super) fn answers(&self) -> Result<Answers, Fault> {
        Ok(self.handles.store.all(&ANSWERS)?.into_iter().map(|(id, it)| (id, it.is_yes)).collect())
    }

    pub(super) fn layouts(&self) -> Result<BTreeMap<String, Layout>, Fault> {
        Ok(self
            .handles
            .store
            .all(&LAYOUTS)?
            .into_iter()
            .map(|(key, it)| (key, it.layout))
            .collect())
    }

    pub(super) fn marks(&self) -> Result<Vec<Mark>, Fault> {
        Ok(self.handles.store.all(&MARKS)?.into_iter().map(|(_, mark)| mark).collect())
    }

    pub(crate) async fn questions(&self) -> Result<Questions, Fault> {
        let zone = self.handles.preferences.zone().await?;
        let ledger = self.books_in(&FileScope::Everything, &zone).await?.ledger;
        let queue = ngari_service::run_blocking(move || ledger.queue()).await?;
        let answers = self.handles.store.all(&ANSWERS)?.into_iter();
        let mut answered: Vec<_> = answers
            .map(|(id, it)| (it.at, Answered { id, question: it.question, answer: it.answer }))
            .collect();
        for (key, StoredLayout { layout, headings, at }) in self.handles.store.all(&LAYOUTS)? {
            let answer = match layout.rows {
                RowKind::Purchases => "Purchases",
                RowKind::Sales => "Sales",
                RowKind::BankRows => "A bank statement",
                RowKind::Other => "Nothing for the books",
            };
            let question =
                format!("What does a table headed \"{:.200}\" hold?", headings.join(", "));
            answered.push((
                at,
                Answered { id: format!("{COLUMNS}{key}"), question, answer: answer.into() },
            ));
        }
        answered.sort_by_key(|(at, _)| std::cmp::Reverse(*at));
        Ok(Questions { answered: answered.into_iter().map(|(_, it)| it).collect(), ..queue })
    }

    pub(crate) async fn reply(&self, reply: Reply) -> Result<(), Fault> {
        let asked = self.questions().await?;
        let event = if matches!(reply, Reply::Undo { .. }) {
            AuditEvent::AnswerUndone
        } else {
            AuditEvent::QuestionAnswered
        };
        let entry = event
            .entry()
            .by("owner")
            .with("reply", Value::private(serde_json::to_string(&reply).cannot("log it")?));
        let store = &self.handles.store;
        let change: Box<dyn FnOnce() -> Result<(), Fault> + Send> = match reply {
            Reply::Answer { id, is_yes } => {
                let (id, answer) = answer_to(&asked, id, is_yes)?;
                Box::new(move || store.put(&ANSWERS, &id, &answer))
            }
            Reply::Columns { key, layout } => {
                let table = asked
                    .tables
                    .iter()
                    .find(|it| it.key == key)
                    .ok_or(BooksError::NoSuchQuestion)?;
                let layout = layout_of(table, layout)?;
                Box::new(move || store.put(&LAYOUTS, &key, &layout))
            }
            Reply::Undo { id } if asked.answered.iter().all(|it| it.id != id) => {
                return Err(BooksError::NoSuchAnswer.into());
            }
            Reply::Undo { id } => Box::new(move || match id.strip_prefix(COLUMNS) {
                Some(key) => store.remove(&LAYOUTS, key).map(drop),
                None => store.remove(&ANSWERS, &id).map(drop),
            }),
        };
        let mut catalog = self.catalog().await?;
        self.handles.log.append(entry).await?;
        catalog.ledger = None;
        change()?;
        drop(catalog);
        // A new layout has its tables read again.
        self.catalog_under_current_settings().await.map(drop)
    }

    /// Adds one mark and removes others. The call or the approval that leads here is in the log.
    pub(crate) async fn change_marks(
        &self,
        added: Option<&Mark>,
        removed: &[Mark],
    ) -> Result<(), Fault> {
        let mut catalog = self.catalog().await?;
        let id = ngari_random::new_id()?;
        let stored = self.handles.store.all(&MARKS)?;
        catalog.ledger = None;
        self.handles.store.write(|batch| {
            for (id, _) in stored.iter().filter(|(_, mark)| removed.contains(mark)) {
                batch.remove(&MARKS, id)?;
            }
            added.map_or(Ok(()), |mark| batch.put(&MARKS, &id, mark))
        })
    }
}

/// A sender can be confirmed before any mail of theirs has come.
fn answer_to(asked: &Questions, id: String, is_yes: bool) -> Result<(String, StoredAnswer), Fault> {
    let (id, question, [yes, no]) =
        match (asked.open.iter().find(|it| it.id == id), id.strip_prefix(SENDER_QUESTION)) {
            (Some(it), _) => (id, it.text.clone(), [it.yes.as_str(), it.no.as_str()]),
            (None, Some(address)) if address.contains('@') => (
                id.to_lowercase(),
                format!("Do you do business with {:.320}?", ngari_rendering::one_line(address)),
                ["Yes", "No"],
            ),
            (None, _) => return Err(BooksError::NoSuchQuestion.into()),
        };
    Ok((
        id,
        StoredAnswer {
            is_yes,
            question,
            answer: if is_yes { yes } else { no }.into(),
            at: Timestamp::now(),
        },
    ))
}

fn layout_of(table: &TableQuestion, mut layout: Layout) -> Result<StoredLayout, Fault> {
    layout.columns.resize(table.headings.len(), None);
    match layout.missing() {
        Some(column) => Err(BooksError::ColumnMissing { column }.into()),
        None => Ok(StoredLayout { layout, headings: table.headings.clone(), at: Timestamp::now() }),
    }
}
