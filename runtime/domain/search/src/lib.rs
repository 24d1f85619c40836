//! Finds passages by their words and by their meaning.
//!
//! The index lives in memory, and is filled from a store. So it has no format of its own, cannot
//! be damaged, and keeps no trace of what was deleted.

mod statistics;
mod vector;

use std::collections::{BTreeSet, HashMap};

use tantivy::collector::TopDocs;
use tantivy::query::{BooleanQuery, ConstScoreQuery, Occur, Query as Matching, TermQuery};
use tantivy::schema::{
    FAST, Field, INDEXED, IndexRecordOption, STRING, Schema, TextFieldIndexing, TextOptions,
};
use tantivy::tokenizer::{
    AsciiFoldingFilter, Language, LowerCaser, RemoveLongFilter, SimpleTokenizer, Stemmer,
    StopWordFilter, TextAnalyzer,
};
use tantivy::{IndexReader, IndexWriter, ReloadPolicy, Term, doc};
pub use tantivy::{Result, TantivyError as Error};
pub use vector::Vector;

/// How many passages each half puts forward.
const CANDIDATES: usize = 50;
/// The best match of words counts as much as this much of a cosine.
const WORDS_WEIGH: f32 = 0.5;
/// Below this cosine, a passage that shares too few words is about something else.
const LEAST_COSINE: f32 = 0.3;
/// Words that ask, beside the usual ones that say nothing.
const ASKING: &str = "what when where which who whom whose why how do does did has have had i we you my our your me us s about from can say says";

#[derive(Default)]
pub struct Query<'a> {
    pub words: &'a str,
    pub meaning: Option<&'a Vector>,
    /// Only documents whose names lie under this folder are ranked.
    pub folder: Option<&'a str>,
    pub limit: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Hit {
    pub document: String,
    pub passage: usize,
}

struct Document {
    name: String,
    /// The embeddings of the document's passages, in order. Later passages may have none.
    vectors: Vec<Vector>,
    passages: u64,
    words: u64,
}

struct Fields {
    document: Field,
    passage: Field,
    folders: Field,
    text: Field,
}

pub struct Index {
    fields: Fields,
    analyzer: TextAnalyzer,
    writer: IndexWriter,
    reader: IndexReader,
    numbers: HashMap<String, u64>,
    documents: HashMap<u64, Document>,
    next: u64,
    has_changed: bool,
}

fn analyzer() -> TextAnalyzer {
    let usual = StopWordFilter::new(Language::English).unwrap_or(StopWordFilter::remove([]));
    TextAnalyzer::builder(SimpleTokenizer::default())
        .filter(RemoveLongFilter::limit(64))
        .filter(LowerCaser)
        .filter(AsciiFoldingFilter)
        .filter(usual)
        .filter(StopWordFilter::remove(ASKING.split(' ').map(String::from)))
        .filter(Stemmer::new(Language::English))
        .build()
}

/// Chinese and Japanese have no spaces, so each of their characters counts as a word.
fn spaced(text: &str) -> String {
    let space = |c: char| ('\u{3040}'..='\u{9FFF}').contains(&c).then_some(' ');
    text.chars().flat_map(|c| [space(c), Some(c), space(c)]).flatten().collect()
}

fn is_within(name: &str, folder: &str) -> bool {
    name.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

impl Index {
    pub fn new() -> Result<Self> {
        let mut schema = Schema::builder();
        let words = TextFieldIndexing::default().set_tokenizer("words");
        let words = TextOptions::default()
            .set_indexing_options(words.set_index_option(IndexRecordOption::WithFreqs));
        let fields = Fields {
            document: schema.add_u64_field("document", INDEXED | FAST),
            passage: schema.add_u64_field("passage", FAST),
            folders: schema.add_text_field("folders", STRING),
            text: schema.add_text_field("text", words),
        };
        let index = tantivy::Index::create_in_ram(schema.build());
        index.tokenizers().register("words", analyzer());
        Ok(Self {
            fields,
            analyzer: analyzer(),
            writer: index.writer_with_num_threads(1, 32 << 20)?,
            reader: index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?,
            numbers: HashMap::new(),
            documents: HashMap::new(),
            next: 0,
            has_changed: false,
        })
    }

    /// Takes the place of a document of that name. `title` counts as words of each passage.
    pub fn put<'a>(
        &mut self,
        name: &str,
        title: &str,
        passages: impl Iterator<Item = &'a str>,
    ) -> Result<()> {
        self.remove(name);
        let Fields { document, passage, folders, text } = self.fields;
        (self.next, self.has_changed) = (self.next + 1, true);
        let mut kept = Document { name: name.into(), vectors: Vec::new(), passages: 0, words: 0 };
        for (number, words) in (0u64..).zip(passages) {
            kept.passages += 1;
            kept.words += words.split_whitespace().count() as u64;
            let mut entry = doc!(document => self.next, passage => number, text => spaced(words), text => spaced(title));
            name.match_indices('/').for_each(|(end, _)| entry.add_text(folders, &name[..end]));
            self.writer.add_document(entry)?;
        }
        self.numbers.insert(name.into(), self.next);
        self.documents.insert(self.next, kept);
        Ok(())
    }

    pub fn set_vectors(&mut self, name: &str, vectors: Vec<Vector>) {
        if let Some(document) = self.numbers.get(name).and_then(|it| self.documents.get_mut(it)) {
            document.vectors = vectors;
        }
    }

    pub fn remove(&mut self, name: &str) {
        if let Some(number) = self.numbers.remove(name) {
            self.documents.remove(&number);
            self.writer.delete_term(Term::from_field_u64(self.fields.document, number));
            self.has_changed = true;
        }
    }

    /// The best first.
    pub fn search(&mut self, query: &Query) -> Result<Vec<Hit>> {
        if self.has_changed {
            self.writer.commit()?;
            self.reader.reload()?;
            self.has_changed = false;
        }
        let by_words = self.by_words(query)?;
        let best = by_words.first().map_or(1.0, |(_, score)| *score);
        let mut scores: HashMap<_, _> =
            by_words.into_iter().map(|(at, it)| (at, WORDS_WEIGH * it / best)).collect();
        if let Some(meaning) = query.meaning {
            for at in self.by_meaning(meaning, query.folder) {
                scores.entry(at).or_default();
            }
            for ((document, passage), score) in &mut scores {
                // One that has no vector yet is taken to be just close enough.
                let vector = self.documents[document].vectors.get(*passage);
                *score += vector.map_or(LEAST_COSINE, |vector| vector.cosine(meaning));
            }
        }
        let mut ranked: Vec<_> = scores.into_iter().collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let least = ranked.first().map_or(0.0, |best| best.1 / 3.0);
        let kept = ranked.into_iter().take(query.limit).filter(|(_, score)| *score >= least);
        let hit = |((document, passage), _)| Hit {
            document: self.documents[&document].name.clone(),
            passage,
        };
        Ok(kept.map(hit).collect())
    }

    /// A passage must have a third of the words.
    fn by_words(&mut self, query: &Query) -> Result<Vec<((u64, usize), f32)>> {
        let (mut words, text) = (BTreeSet::new(), spaced(query.words));
        self.analyzer.token_stream(&text).process(&mut |word| words.extend([word.text.clone()]));
        let term = |field, text: &str| -> Box<dyn Matching> {
            Box::new(TermQuery::new(
                Term::from_field_text(field, text),
                IndexRecordOption::WithFreqs,
            ))
        };
        let mut clauses: Vec<_> =
            words.iter().map(|word| (Occur::Should, term(self.fields.text, word))).collect();
        if let Some(folder) = query.folder {
            clauses.push((
                Occur::Must,
                Box::new(ConstScoreQuery::new(term(self.fields.folders, folder), 0.0)),
            ));
        }
        let matching = BooleanQuery::with_minimum_required_clauses(
            clauses,
            words.len().div_ceil(3).clamp(1, 3),
        );
        let searcher = self.reader.searcher();
        let best = TopDocs::with_limit(CANDIDATES).order_by_score();
        let found = match query.folder {
            None => searcher.search(&matching, &best)?,
            Some(folder) => {
                let within = self.documents.values().filter(|it| is_within(&it.name, folder));
                let statistics = statistics::OfFolder {
                    searcher: &searcher,
                    folder: Term::from_field_text(self.fields.folders, folder),
                    passages: within.clone().map(|it| it.passages).sum(),
                    words: within.map(|it| it.words).sum(),
                };
                searcher.search_with_statistics_provider(&matching, &best, &statistics)?
            }
        };
        let located = found.into_iter().map(|(score, at)| {
            let columns = searcher.segment_reader(at.segment_ord).fast_fields();
            let value =
                |name| columns.u64(name).map(|column| column.first(at.doc_id).unwrap_or_default());
            Ok(((value("document")?, value("passage")? as usize), score))
        });
        located.collect()
    }

    fn by_meaning(
        &self,
        meaning: &Vector,
        folder: Option<&str>,
    ) -> impl Iterator<Item = (u64, usize)> + use<> {
        let within = |name: &str| folder.is_none_or(|folder| is_within(name, folder));
        let mut close = Vec::new();
        for (number, document) in self.documents.iter().filter(|(_, it)| within(&it.name)) {
            let cosines = document.vectors.iter().map(|vector| vector.cosine(meaning)).enumerate();
            close.extend(
                cosines
                    .filter(|it| it.1 >= LEAST_COSINE)
                    .map(|(passage, it)| (it, (*number, passage))),
            );
        }
        close.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        close.into_iter().take(CANDIDATES).map(|(_, at)| at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(index: &mut Index, query: Query) -> Vec<String> {
        index
            .search(&Query { limit: 3, ..query })
            .unwrap()
            .into_iter()
            .map(|it| it.document)
            .collect()
    }

    #[test]
    fn a_scope_is_applied_before_ranking_and_by_whole_folders() {
        let (mut index, close) = (Index::new().unwrap(), Vector::of(&[1.0, 0.0]));
        for number in 0..2 * CANDIDATES {
            let name = format!("shared-not/{number}");
            index.put(&name, "", ["oven oven"].into_iter()).unwrap();
            index.set_vectors(&name, vec![close.clone()]);
        }
        index
            .put("shared/a/words", "", ["The oven is serviced in May, by Brandt"].into_iter())
            .unwrap();
        index.put("shared/meaning", "", ["Stove"].into_iter()).unwrap();
        index.set_vectors("shared/meaning", vec![Vector::of(&[0.6, 0.8])]);
        let query =
            Query { words: "ovens", meaning: Some(&close), folder: Some("shared"), limit: 0 };
        assert_eq!(found(&mut index, query), ["shared/a/words", "shared/meaning"]);
    }

    #[test]
    fn the_order_within_a_folder_does_not_tell_which_words_are_common_outside_it() {
        let order = |secret: &str| {
            let mut index = Index::new().unwrap();
            index.put("shared/a", "", ["merger"].into_iter()).unwrap();
            index.put("shared/b", "", ["dismissal"].into_iter()).unwrap();
            index.put("private/c", "", [secret; 20].into_iter()).unwrap();
            let words = "merger dismissal";
            found(&mut index, Query { words, folder: Some("shared"), ..Query::default() })
        };
        assert_eq!([order("merger"), order("dismissal")], [["shared/a", "shared/b"]; 2]);
    }

    #[test]
    fn a_query_is_plain_text_and_what_was_replaced_or_removed_is_not_found() {
        let mut index = Index::new().unwrap();
        index.put("a", "", ["Crème fraîche, 請求書です"].into_iter()).unwrap();
        for words in ["CREME", "text:\"fraiche (AND", "請求書"] {
            assert_eq!(found(&mut index, Query { words, ..Query::default() }), ["a"], "{words}");
        }
        index.put("a", "", ["Butter"].into_iter()).unwrap();
        index.put("b", "", ["Creme"].into_iter()).unwrap();
        index.remove("b");
        for words in ["creme", "what is the", ""] {
            assert!(found(&mut index, Query { words, ..Query::default() }).is_empty(), "{words}");
        }
    }
}
