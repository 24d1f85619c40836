//! Finds who is who in what the owner has asked the node to remember, such as "My accountant is
//! Jo Marsh, jo@marsh.example".

use ngari_books::words::fold;

use crate::words::is_determiner;

/// These lists are in English, German, French and Spanish, as [`fold`] gives them.
const COPULAS: [&str; 7] = ["is", "ist", "lautet", "heißt", "est", "sappelle", "es"];
/// A sentence with one of these does not say who somebody is now.
const DENIALS: [&str; 18] = [
    "not", "no", "never", "isnt", "former", "old", "fake", "wrong", "nicht", "kein", "keine",
    "alte", "pas", "ancien", "ancienne", "nunca", "antiguo", "antigua",
];
/// Words that only introduce the address.
const ABOUT_THE_ADDRESS: [&str; 30] = [
    "is",
    "now",
    "jetzt",
    "maintenant",
    "ahora",
    "email",
    "mail",
    "address",
    "new",
    "at",
    "his",
    "her",
    "their",
    "of",
    "for",
    "adresse",
    "emailadresse",
    "mailadresse",
    "von",
    "unter",
    "ladresse",
    "lemail",
    "courriel",
    "de",
    "el",
    "la",
    "correo",
    "electronico",
    "direccion",
    "reachable",
];
/// How many words a role has at most, with its possessive, and how many a name has.
const LONGEST_ROLE: usize = 3;
const LONGEST_NAME: usize = 5;

/// That some names, and perhaps an address, are one person's.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Statement {
    /// A role that follows a possessive comes last.
    pub(crate) names: Vec<String>,
    pub(crate) address: Option<String>,
}

fn as_address(word: &str) -> Option<String> {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    let (user, domain) = word.split_once('@')?;
    (!user.is_empty() && domain.contains('.')).then(|| word.to_lowercase())
}

/// The words of one part of the sentence, without its address and the words that introduce that.
fn name_in<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let bare = |word: &&'a str| {
        let word = word.trim_matches(|c: char| c.is_ascii_punctuation() && c != '&');
        word.trim_end_matches("'s").trim_end_matches("’s")
    };
    let words = words.iter().filter(|word| !word.contains('@')).map(bare);
    words
        .filter(|word| !word.is_empty() && !ABOUT_THE_ADDRESS.contains(&fold(word).as_str()))
        .collect()
}

fn is_role(words: &[&str]) -> bool {
    words.first().is_some_and(|word| is_determiner(word))
}

/// Whether some words are a role or a name, and no remark such as "closed until March". A name has
/// capitals, or else stands in the address.
fn is_role_or_name(words: &[&str], address: &str) -> bool {
    let is_part_of_a_name =
        |word: &&str| !word.starts_with(char::is_lowercase) || fold(address).contains(&fold(word));
    if is_role(words) {
        words.len() <= LONGEST_ROLE
    } else {
        words.len() <= LONGEST_NAME && words.iter().all(is_part_of_a_name)
    }
}

impl Statement {
    pub(crate) fn of(memory: &str) -> Option<Self> {
        let words: Vec<&str> = memory.split_whitespace().collect();
        let mut addresses = words.iter().filter_map(|word| as_address(word));
        let address = addresses.next();
        // With a capital, "Old" may be somebody's name.
        let is_a_denial =
            |word: &&str| DENIALS.contains(&word.replace(['\'', '’', ','], "").as_str());
        if addresses.next().is_some() || words.iter().any(is_a_denial) {
            return None;
        }
        let is_copula = |word: &&str| COPULAS.contains(&fold(word).as_str());
        let (before, after) = match words.iter().position(is_copula) {
            Some(at) => (&words[..at], &words[at + 1..]),
            None => words.split_at(words.iter().position(|word| word.ends_with(':'))? + 1),
        };
        let mut parts =
            Vec::from_iter([before, after].map(name_in).into_iter().filter(|it| !it.is_empty()));
        parts.sort_by_key(|words| is_role(words));
        let is_complete = match &parts[..] {
            [] => false,
            [_, last] if is_role(last) => true,
            _ => address.is_some(),
        };
        let has_no_remark = parts
            .iter()
            .all(|words| is_role_or_name(words, address.as_deref().unwrap_or_default()));
        let names = parts.iter().map(|words| words.join(" ")).collect();
        (is_complete && has_no_remark).then_some(Self { names, address })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_gives_its_names_and_its_address() {
        for (memory, names) in [
            ("My accountant is Jo Marsh, jo@marsh.example.", "Jo Marsh|My accountant"),
            ("my accountant is jo@marsh.example", "my accountant"),
            ("Jo Marsh (JO@marsh.example) is our accountant", "Jo Marsh|our accountant"),
            ("Jo's email address is jo@marsh.example", "Jo"),
            (
                "My electrician is now Jo Old, her email is jo@marsh.example",
                "Jo Old|My electrician",
            ),
            ("my accountant is jo marsh, jo@marsh.example", "jo marsh|my accountant"),
            ("Accountant: jo@marsh.example", "Accountant"),
            (
                "Meine Steuerberaterin ist Jo Marsh <jo@marsh.example>",
                "Jo Marsh|Meine Steuerberaterin",
            ),
            ("Mon comptable est jo@marsh.example", "Mon comptable"),
            ("El correo de Jo es jo@marsh.example", "Jo"),
        ] {
            let statement = Statement::of(memory).unwrap();
            assert_eq!(statement.names.join("|"), names);
            assert_eq!(statement.address.unwrap(), "jo@marsh.example");
        }
        assert_eq!(Statement::of("My plumber is Sam Reed").unwrap().address, None);
    }

    #[test]
    fn a_denial_a_remark_and_two_addresses_make_no_contact() {
        for memory in [
            "My accountant is no longer jo@marsh.example",
            "Jo's old address is jo@marsh.example",
            "Never write to jo@marsh.example",
            "The van is blue",
            "Our butcher is closed until March so order from jo@marsh.example",
            "My banker is on holiday, his assistant is jo@marsh.example",
            "Jo is jo@marsh.example and Sam is sam@reed.example",
        ] {
            assert_eq!(Statement::of(memory), None, "{memory}");
        }
    }
}
