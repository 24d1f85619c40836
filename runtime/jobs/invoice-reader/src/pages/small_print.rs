//! Companies that a paper names within its sentences.

use ngari_books::names::is_legal_form;
use ngari_documents::Line;

use super::roles::BANKS;
use super::text::Words;

/// A text with one of these names whoever made the paper, or moved the money.
const HELPERS: &str = "powered | generated | created | printed | erstellt | software | paypal | stripe | klarna | sumup | iban";
const MOST_NAME_WORDS: usize = 4;

/// The runs of capitalised words that end in a legal form, but for banks and other helpers.
pub(super) fn companies_in<'a>(lines: &[&'a Line]) -> impl Iterator<Item = &'a str> {
    let texts = lines.iter().flat_map(|line| &line.cells).map(|cell| cell.text.as_str());
    let is_about_a_party =
        |text: &&str| !Words::of(text).has(BANKS) && !Words::of(text).has(HELPERS);
    texts.filter(is_about_a_party).filter_map(company_in)
}

fn company_in(text: &str) -> Option<&str> {
    let (mut at, mut starts) = (0, Vec::new());
    for spaced in text.split_inclusive([' ', '/']) {
        let word = spaced.trim_end_matches([' ', '/', ',', ';', ':']);
        let is_capitalised = word.contains(char::is_uppercase);
        if is_capitalised && is_legal_form(word) && (1..=MOST_NAME_WORDS).contains(&starts.len()) {
            // "Denver CO 80202" is a town.
            let is_a_state = text[at + spaced.len()..].starts_with(|c: char| c.is_ascii_digit());
            return (!is_a_state).then(|| &text[starts[0]..at + word.len()]);
        }
        match is_capitalised
            && spaced.ends_with(' ')
            && spaced.trim_end().ends_with(char::is_alphabetic)
        {
            true => starts.push(at),
            false => starts.clear(),
        }
        at += spaced.len();
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_company_starts_after_the_sentence_before_it_and_a_town_is_none() {
        let text = "Gebucht um 14:08 Uhr. Nord Bahn AG/Süd Bahn AG, Am Gleis 1";
        assert_eq!(company_in(text), Some("Nord Bahn AG"));
        assert_eq!(company_in("issued on behalf of Mill & Sons"), None);
        assert_eq!(company_in("Denver CO 80202"), None);
    }
}
