//! Search by parts of words, with the scores and reasons that Nabu's clients know.
//!
//! A score depends on its own note alone. Each search reads every note in its folder, in memory.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use ngari_note_types::{Findings, Hit, ParsedQuery};
use regex::{Regex, RegexBuilder};

use crate::{Note, View, words};

/// Matches a `#tag` in a note's body, in Obsidian's syntax. A search finds such tags, but `tags`
/// lists only those of the frontmatter.
static INLINE_TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|[ \t\n])#([0-9]*[^\x00-@\[-`{-~][^\x00-,.:-@\[-^`{-~]*)")
        .expect("a fixed pattern")
});

const USUAL_LIMIT: usize = 20;
const LARGEST_LIMIT: usize = 50;
const LONGEST_QUERY: usize = 512;
const MOST_WORDS: usize = 32;
const SNIPPET: usize = 160;
/// How much of a snippet comes before the match.
const LEAD: usize = 56;

/// One bit for each three bytes in a row, hashed. A text that lacks a bit need not be read.
#[derive(Clone)]
struct Sieve([u64; 128]);

impl Default for Sieve {
    fn default() -> Self {
        Self([0; 128])
    }
}

fn bits_of(text: &[u8]) -> impl Iterator<Item = usize> {
    let hashed =
        |it: &[u8]| u32::from_le_bytes([it[0], it[1], it[2], 0]).wrapping_mul(0x9E37_79B1) >> 19;
    text.windows(3).map(move |it| hashed(it) as usize)
}

impl Sieve {
    fn of(text: &str) -> Self {
        let mut sieve = Self::default();
        bits_of(text.as_bytes()).for_each(|bit| sieve.0[bit / 64] |= 1 << (bit % 64));
        sieve
    }

    fn may_have(&self, wanted: &[u8]) -> bool {
        bits_of(wanted).all(|bit| self.0[bit / 64] >> (bit % 64) & 1 == 1)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Words {
    slug: String,
    title: String,
    summary: String,
    tags: Vec<String>,
    body: String,
    sieve: Box<Sieve>,
}

impl Words {
    pub(crate) fn of(note: &Note, body: &str) -> Self {
        let inline = INLINE_TAG.captures_iter(body).filter_map(|it| Some(it.get(1)?.as_str()));
        let (tags, body) = (note.tags.iter().map(String::as_str).chain(inline), words(body));
        Self {
            slug: words(&note.slug),
            title: words(&note.title),
            summary: words(note.summary.as_deref().unwrap_or_default()),
            tags: tags.map(words).collect(),
            sieve: Box::new(Sieve::of(&body)),
            body,
        }
    }
}

/// A query that is within the limits.
pub struct Query(ParsedQuery);

impl Query {
    /// A limit that is 0 is the usual one.
    pub fn new(
        text: &str,
        path: &str,
        tag: &str,
        limit: usize,
        offset: usize,
    ) -> Result<Self, String> {
        let query = text.trim();
        let normalized_query = words(query);
        if normalized_query.is_empty() {
            return Err("The query has no word.".into());
        }
        if query.chars().count() > LONGEST_QUERY || normalized_query.split(' ').count() > MOST_WORDS
        {
            return Err(format!(
                "A query has at most {LONGEST_QUERY} characters and {MOST_WORDS} words."
            ));
        }
        let is_balanced = query.matches('"').count().is_multiple_of(2);
        let parts = query.split('"').map(words).enumerate().filter(|(_, part)| !part.is_empty());
        let (quoted, loose): (Vec<_>, Vec<_>) =
            parts.partition(|(at, _)| is_balanced && at % 2 == 1);
        Ok(Self(ParsedQuery {
            query: query.into(),
            normalized_query,
            exact_phrases: quoted.into_iter().map(|(_, phrase)| phrase).collect(),
            tokens: loose.iter().flat_map(|(_, part)| part.split(' ')).map(String::from).collect(),
            path: path.into(),
            tag: Some(words(tag)).filter(|tag| !tag.is_empty()),
            limit: if limit == 0 { USUAL_LIMIT } else { limit.min(LARGEST_LIMIT) },
            offset,
        }))
    }

    /// Around the best match, in the summary or else in the body.
    fn snippet(&self, summary: &str, body: &str) -> String {
        let texts = [summary, body].map(|text| Vec::from_iter(text.split_whitespace()).join(" "));
        let mut wanted =
            self.0.exact_phrases.iter().chain([&self.0.normalized_query]).chain(&self.0.tokens);
        let found = wanted
            .find_map(|wanted| texts.iter().find_map(|text| Some((text, place_of(wanted, text)?))));
        let (text, at) = found.unwrap_or((&texts[usize::from(summary.is_empty())], 0));
        let start =
            text[..at].char_indices().rev().take(LEAD).last().map_or(at, |(start, _)| start);
        let end =
            text[start..].char_indices().nth(SNIPPET).map_or(text.len(), |(end, _)| start + end);
        let (before, after) =
            (if start > 0 { "... " } else { "" }, if end < text.len() { " ..." } else { "" });
        format!("{before}{}{after}", text[start..end].trim())
    }
}

/// Whatever its case.
fn place_of(wanted: &str, text: &str) -> Option<usize> {
    match wanted.is_ascii() {
        true => text.to_ascii_lowercase().find(wanted),
        false => {
            Some(RegexBuilder::new(wanted).case_insensitive(true).build().ok()?.find(text)?.start())
        }
    }
}

struct Scorer<'a> {
    query: &'a ParsedQuery,
    whole: Finder<'a>,
    phrases: Vec<Finder<'a>>,
    tokens: Vec<Finder<'a>>,
}

impl Scorer<'_> {
    /// Returns each reason for a match with the points that the note earns for it, or `None` if the
    /// query rules the note out.
    fn points(&self, note: &Words) -> Option<[(&'static str, usize); 7]> {
        let has = |finder: &Finder, text: &str| finder.find(text.as_bytes()).is_some();
        let body_has = |it: &Finder| note.sieve.may_have(it.needle()) && has(it, &note.body);
        let in_text = |finder: &Finder| has(finder, &note.summary) || body_has(finder);
        let anywhere = |it: &Finder| has(it, &note.slug) || has(it, &note.title) || in_text(it);
        if self.query.tag.as_ref().is_some_and(|tag| !note.tags.contains(tag))
            || !self.phrases.iter().all(anywhere)
        {
            return None;
        }
        let (mut in_summary, mut in_body, mut in_either) = (0, 0, 0);
        for token in &self.tokens {
            let [summary, body] = [has(token, &note.summary), body_has(token)].map(usize::from);
            (in_summary, in_body, in_either) =
                (in_summary + summary, in_body + body, in_either + summary.max(body));
        }
        let (whole, has_tokens) = (&self.query.normalized_query, !self.tokens.is_empty());
        let has_all = has_tokens && in_either == self.tokens.len();
        let has_phrase = match self.phrases.is_empty() {
            true => has_all && (self.tokens.len() == 1 || in_text(&self.whole)),
            false => self.phrases.iter().any(in_text),
        };
        let when = |holds: bool, points: usize| if holds { points } else { 0 };
        Some([
            ("slug-exact", when(note.slug == *whole, 100)),
            ("title-exact", when(note.title == *whole, 90)),
            (
                "title-token",
                when(has_tokens && self.tokens.iter().all(|it| has(it, &note.title)), 70),
            ),
            ("tag-exact", when(note.tags.contains(whole), 60)),
            ("phrase", when(has_phrase, 50)),
            ("body-token", when(has_all, 35) + (4 * in_body).min(20)),
            ("summary-token", (8 * in_summary).min(24)),
        ])
    }
}

impl<'a> View<'a> {
    /// A note for which `is_closed` holds is found, and gets no snippet.
    pub fn search(&self, checked: &'a Query, is_closed: impl Fn(&str) -> bool) -> Findings {
        let Query(query) = checked;
        let finders = |texts: &'a [String]| texts.iter().map(Finder::new).collect();
        let (phrases, tokens) = (finders(&query.exact_phrases), finders(&query.tokens));
        let scorer = Scorer { query, whole: Finder::new(&query.normalized_query), phrases, tokens };
        let points = |note: &'a Note| match self.body(note) {
            Cow::Borrowed(_) => scorer.points(&note.words),
            Cow::Owned(body) => scorer.points(&Words::of(note, &body)),
        };
        let ranked = |(place, note): (usize, &'a Note)| {
            let score = points(note)?.iter().map(|it| it.1).sum::<usize>();
            (score > 0)
                .then_some(((Reverse(score), note.path.len(), note.title.len(), place), note))
        };
        let mut found = Vec::from_iter(self.notes(&query.path).enumerate().filter_map(ranked));
        found.sort_unstable_by_key(|(rank, _)| *rank);

        let hit = |&((Reverse(score), _, _, _), note): &(_, &'a Note)| {
            let reasons = points(note).into_iter().flatten().filter(|it| it.1 > 0).map(|it| it.0);
            let Note { path, slug, title, summary, tags, .. } = note;
            let body = if is_closed(path) { "".into() } else { self.body(note) };
            let reasons = reasons.chain((!query.path.is_empty()).then_some("path-scope"));
            Hit {
                id: path.clone(),
                rel_path: path.clone(),
                slug: slug.clone(),
                title: title.clone(),
                summary: summary.clone(),
                tags: tags.clone(),
                score,
                reasons: reasons.map(String::from).collect(),
                snippet: checked.snippet(summary.as_deref().unwrap_or_default(), &body),
            }
        };
        let results = Vec::from_iter(found.iter().skip(query.offset).take(query.limit).map(hit));
        let has_more = query.offset.saturating_add(results.len()) < found.len();
        Findings { query: query.clone(), total: found.len(), has_more, results }
    }
}
