//! The greeting with which a mail of the owner's begins, unless they have written one.
//!
//! It has the recipient's whole name and no title, since the node knows neither their gender nor
//! whether the owner uses their first name.

use ngari_books::words::fold;
use whatlang::{Detector, Lang};

use crate::{Directory, Mail};

/// Each language with its greeting, and the mark that ends the line.
const GREETINGS: [(Lang, &str, char); 7] = [
    (Lang::Eng, "Hello", ','),
    // After a comma, the next word would have to lose its capital.
    (Lang::Deu, "Guten Tag", '!'),
    (Lang::Fra, "Bonjour", ','),
    (Lang::Spa, "Hola", ':'),
    (Lang::Ita, "Buongiorno", ','),
    (Lang::Nld, "Goedendag", ','),
    (Lang::Por, "Olá", ','),
];

/// The words with which people begin a greeting in those languages, without accents.
const OPENINGS: &str = "hello hi hey dear greetings morning hallo guten liebe lieber moin servus \
    gruezi gruss bonjour bonsoir salut cher chere chers madame monsieur hola estimado estimada \
    estimados querido querida buenos buenas ciao buongiorno buonasera salve gentile egregio caro \
    cara beste geachte hoi goedendag goedemorgen goedemiddag ola prezado prezada";

/// Words that show a text to be English when it is too short for its letters to tell.
const ENGLISH_WORDS: &str =
    "the yes thanks thank please you your our and for with are is as it to that this see";

/// How many earlier mails are consulted for a language.
const SAMPLES: usize = 5;

impl Directory {
    /// `None` if `text` has a greeting, or its language is unclear or has none here, or if the
    /// owner has no dealings with any of the recipients. Those are in lower case.
    pub fn greeting(&self, recipients: &[String], text: &str, mails: &[Mail]) -> Option<String> {
        let is_theirs =
            |mail: &&Mail| mail.sender().is_some_and(|from| recipients.iter().any(|it| it == from));
        let theirs = latest(mails.iter().filter(is_theirs));
        let contacts =
            Vec::from_iter(recipients.iter().filter_map(|it| self.contacts.with_address(it)));
        if has_a_greeting(text) || (theirs.is_empty() && contacts.is_empty()) {
            return None;
        }

        // A short text does not show its language, so their mail is asked, and then the owner's.
        let own = latest(mails.iter().filter(|mail| !mail.is_received()));
        let language = language_of(text, theirs.iter().chain(&own).map(|it| &*it.message.preview))?;
        let (_, word, end) = GREETINGS.into_iter().find(|(its, ..)| *its == language)?;

        // The name that they give themselves comes first. A card may have the owner's private label.
        let signed = theirs.iter().filter_map(|mail| mail.message.from.as_ref()?.name.as_deref());
        let on_cards = contacts.iter().filter(|it| it.is_on_a_card).map(|it| it.name.as_str());
        let name = signed.chain(on_cards).find_map(plain_name).filter(|_| recipients.len() == 1);
        Some(name.map_or(format!("{word}{end}"), |name| format!("{word} {name}{end}")))
    }
}

fn latest<'a>(mails: impl Iterator<Item = &'a Mail>) -> Vec<&'a Mail> {
    let mut mails = Vec::from_iter(mails);
    mails.sort_by_key(|mail| std::cmp::Reverse(mail.date()));
    mails.truncate(SAMPLES);
    mails
}

/// Adds one sample after another to the text, until the language is clear.
fn language_of<'a>(text: &'a str, samples: impl Iterator<Item = &'a str>) -> Option<Lang> {
    let mut read = String::new();
    for more in [text].into_iter().chain(samples) {
        read.extend(more.chars().take(1000).chain(['\n']));
        if let Some(found) = whatlang::detect(&read).filter(whatlang::Info::is_reliable) {
            return Some(found.lang());
        }
    }
    // Among a few languages, less text is enough.
    let among_ours = Detector::with_allowlist(GREETINGS.map(|(language, ..)| language).into());
    let likely = among_ours.detect(&read).filter(|it| it.confidence() > 0.5).map(|it| it.lang());
    let words = text.split(|c: char| !c.is_alphabetic()).map(str::to_lowercase);
    let is_english = |word: String| ENGLISH_WORDS.split(' ').any(|english| english == word);
    likely.or((text.is_ascii() && words.into_iter().any(is_english)).then_some(Lang::Eng))
}

fn has_a_greeting(text: &str) -> bool {
    let line = text.trim_start().lines().next().unwrap_or_default().trim_end();
    let words = line.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let words = Vec::from_iter(words.map(fold));
    let words = Vec::from_iter(words.iter().map(String::as_str));
    let is_an_opening = |word: &&str| OPENINGS.split(' ').any(|opening| opening == *word);
    let is_of_two_words =
        matches!(words[..], ["good", "morning" | "afternoon" | "evening" | "day", ..])
            || matches!(words[..], ["sehr", "geehrte" | "geehrter" | "geehrtes", ..]);
    // "Jo," on a line of its own greets in any language.
    let stands_alone = words.len() <= 6 && line.ends_with(',');
    words.first().is_some_and(is_an_opening) || is_of_two_words || stands_alone
}

/// A name that can stand in a greeting: a few words of letters, the first and the last with a capital.
fn plain_name(written: &str) -> Option<String> {
    let name = match written.split_once(", ") {
        Some((family, given)) if !family.contains(' ') => format!("{given} {family}"),
        _ => written.into(),
    };
    let words = Vec::from_iter(name.split_whitespace());
    let is_plain = name.chars().all(|c| c.is_alphabetic() || " -'’.".contains(c));
    let has_capitals =
        [words.first()?, words.last()?].iter().all(|word| word.starts_with(char::is_uppercase));
    (is_plain && has_capitals && words.len() <= 3).then(|| words.join(" "))
}

/// Whether `text` already ends with the signature, however it is spaced.
pub fn is_signed_with(text: &str, signature: &str) -> bool {
    let letters = |text: &str| fold(text).replace(|c: char| !c.is_alphanumeric(), "");
    letters(text).ends_with(&letters(signature))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_greeting_that_the_owner_wrote_is_recognised_and_a_first_sentence_is_not() {
        for text in
            ["Hi Jo, yes.", "Jo,\n\nyes.", "Sehr geehrte Frau Roth!", "Chère Anne", "¡Hola!"]
        {
            assert!(has_a_greeting(text), "{text}");
        }
        for text in ["Yes, on Friday.", "Good news: it is ready.", "Sehr gern.", "High time."] {
            assert!(!has_a_greeting(text), "{text}");
        }
    }

    #[test]
    fn a_short_text_takes_the_language_of_the_mail_before_it() {
        let theirs =
            "Könnten Sie uns am Freitag vierzig Brötchen liefern? Wir brauchen sie bis acht Uhr.";
        assert_eq!(language_of("Ja, gern.", [theirs].into_iter()), Some(Lang::Deu));
        for (text, language) in [
            ("Yes, on Friday.", Lang::Eng),
            ("As promised.", Lang::Eng),
            ("Nous vous livrerons les pains vendredi matin.", Lang::Fra),
            ("Wir liefern die Brote am Freitag.", Lang::Deu),
        ] {
            assert_eq!(language_of(text, [].into_iter()), Some(language), "{text}");
        }
        for text in ["Merci, à vendredi.", "Dziękuję, do piątku.", "Tack, vi ses på fredag.", "OK"]
        {
            assert_ne!(language_of(text, [].into_iter()), Some(Lang::Eng), "{text}");
        }
    }

    #[test]
    fn only_what_reads_as_a_name_stands_in_a_greeting() {
        assert_eq!(plain_name("Marsh, Jo").as_deref(), Some("Jo Marsh"));
        assert_eq!(plain_name("Anne de Vries").as_deref(), Some("Anne de Vries"));
        for text in ["Jo (slow payer)", "Dave the plumber", "jo@pier.example", "Pay 500 Now", ""] {
            assert_eq!(plain_name(text), None, "{text}");
        }
    }
}
