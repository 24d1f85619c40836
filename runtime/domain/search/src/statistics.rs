//! Weighs words by one folder alone. Else the order of its hits would tell how common a word is in
//! the folders that the caller may not see.

use tantivy::collector::Count;
use tantivy::query::{Bm25StatisticsProvider, BooleanQuery, Query, TermQuery};
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{Result, Searcher, Term};

pub(crate) struct OfFolder<'a> {
    pub(crate) searcher: &'a Searcher,
    pub(crate) folder: Term,
    pub(crate) passages: u64,
    pub(crate) words: u64,
}

impl Bm25StatisticsProvider for OfFolder<'_> {
    fn total_num_tokens(&self, _: Field) -> Result<u64> {
        Ok(self.words.max(1))
    }

    fn total_num_docs(&self) -> Result<u64> {
        Ok(self.passages.max(1))
    }

    fn doc_freq(&self, term: &Term) -> Result<u64> {
        let has = |term: &Term| -> Box<dyn Query> {
            Box::new(TermQuery::new(term.clone(), IndexRecordOption::Basic))
        };
        let both = BooleanQuery::intersection(vec![has(term), has(&self.folder)]);
        Ok(self.searcher.search(&both, &Count)? as u64)
    }
}
