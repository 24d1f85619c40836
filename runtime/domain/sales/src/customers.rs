//! Which customer a name means.

use std::collections::BTreeMap;

use ngari_books::names::{name_words, party_key};
use ngari_books::words::excerpt;

use crate::SalesError;

const MOST_CHOICES: usize = 8;

/// The books keep only the start of a very long name.
fn key_of(name: &str) -> String {
    party_key(&excerpt(name))
}

pub fn is_same_customer(one: &str, other: &str) -> bool {
    key_of(one) == key_of(other)
}

/// The one customer whom `asked` means, or `None` if it fits nobody.
///
/// `customers` are the names on the owner's papers, the preferred spelling first. `by_contact` are
/// the firms and people to which `asked` has led among the contacts. A whole name goes before a
/// longer one that holds it, and whole words must agree, so "Ann" never means Joanna.
pub fn choose_customer<'a>(
    asked: &str,
    customers: impl IntoIterator<Item = &'a str>,
    by_contact: &[&'a str],
) -> Result<Option<&'a str>, SalesError> {
    let words_of = |name: &str| Vec::from_iter(name_words(&name.replace('-', " ")));
    let (key, wanted) = (key_of(asked), words_of(asked));
    if key.is_empty() {
        return Err(SalesError::NoName);
    }
    let mut known = BTreeMap::new();
    for name in customers {
        known.entry(key_of(name)).or_insert(name);
    }
    let mut fitting = known.clone();
    fitting.retain(|its_key, name| {
        let words = words_of(name);
        *its_key == key || (!wanted.is_empty() && wanted.iter().all(|word| words.contains(word)))
    });
    for name in by_contact {
        let its_key = key_of(name);
        let spelling = known.get(&its_key).unwrap_or(name);
        fitting.entry(its_key).or_insert(spelling);
    }
    match fitting.get(&key) {
        Some(whole) => Ok(Some(whole)),
        None if fitting.len() <= 1 => Ok(fitting.into_values().next()),
        None => Err(SalesError::SeveralCustomers {
            name: excerpt(asked),
            choices: fitting.into_values().take(MOST_CHOICES).map(String::from).collect(),
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_means_one_customer_or_nobody_or_is_a_question() {
        let customers =
            ["Pier Café Ltd", "Pier Café North", "Joanna's Deli", "Müller & Söhne GmbH"];
        let chosen = |asked, by_contact| choose_customer(asked, customers, by_contact);
        assert_eq!(chosen("pier cafe", &[]).unwrap(), Some("Pier Café Ltd"));
        assert_eq!(chosen("Mueller", &[]).unwrap(), Some("Müller & Söhne GmbH"));
        assert_eq!(chosen("Jo Marsh", &["PIER CAFE"]).unwrap(), Some("Pier Café Ltd"));
        assert_eq!(chosen("Ann", &[]).unwrap(), None);
        assert!(matches!(chosen("Pier", &[]), Err(SalesError::SeveralCustomers { .. })));
        assert!(matches!(
            chosen("Müller", &["Eva Müller"]),
            Err(SalesError::SeveralCustomers { .. })
        ));
        assert!(matches!(chosen(" - ", &[]), Err(SalesError::NoName)));
    }
}
