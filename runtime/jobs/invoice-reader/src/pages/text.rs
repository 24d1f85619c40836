//! A page's words, in the forms in which they are searched.

use ngari_books::amount::Amount;
use ngari_books::words::fold;
use ngari_documents::Line;

use crate::gross::money_among;

pub(super) fn text_of(line: &Line) -> String {
    line.cells.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join(" ")
}

pub(super) fn money_in(line: &Line) -> Vec<Amount> {
    money_among(
        &line.cells.iter().flat_map(|cell| cell.text.split_whitespace()).collect::<Vec<_>>(),
    )
}

/// A text's words, each folded, with a space before and after each.
#[derive(Default)]
pub(super) struct Words(String);

impl Words {
    pub(super) fn of(text: &str) -> Self {
        let mut words = String::from(" ");
        for word in text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()) {
            words.push_str(&fold(word));
            words.push(' ');
        }
        Self(words)
    }

    /// Whether it has one of the spaced `words` with one letter wrong, missing or added.
    pub(super) fn has_misread(&self, words: &str) -> bool {
        let is_near = |own: &str| words.split(' ').any(|it| strsim::levenshtein(own, it) <= 1);
        self.0.split(' ').filter(|own| (4..=12).contains(&own.len())).any(is_near)
    }

    /// Whether it has one of `phrases`, which are parted by `|`. A phrase that ends in `*` may be the
    /// start of a longer word.
    pub(super) fn has(&self, phrases: &str) -> bool {
        phrases.split('|').map(str::trim).any(|phrase| {
            let stem = phrase.strip_suffix('*');
            self.0.match_indices(stem.unwrap_or(phrase)).any(|(at, found)| {
                self.0[..at].ends_with(' ')
                    && (stem.is_some() || self.0[at + found.len()..].starts_with(' '))
            })
        })
    }
}
