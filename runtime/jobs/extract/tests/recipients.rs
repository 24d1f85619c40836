//! Over generated businesses: whom a name means, and what may go to a party without a warning.

#![allow(clippy::unwrap_used)]

mod common;
mod generated;

use std::collections::BTreeSet;
use std::sync::Arc;

use ngari_books::names::party_key;
use ngari_books::{Hints, Ledger, Period, Query, Report};
use ngari_businesses::{Business, generate};
use ngari_correspondence::{Card, Concerns, Directory, Evidence, Mail, Origin};
use ngari_readings::Recognised;

struct Office {
    business: Business,
    ledger: Arc<Ledger>,
    directory: Directory,
    /// Each party's true name, and its address. Every second one has a card.
    parties: Vec<(String, String)>,
}

/// A stranger has written in each party's name.
fn office(seed: u64) -> Office {
    let business = generate(seed);
    let ledger = Arc::new(generated::ledger_of(&business));
    let names = BTreeSet::from_iter(business.invoices.iter().map(|it| it.party.clone()));
    let parties = Vec::from_iter(
        (0..).zip(names).map(|(n, name): (u32, _)| (name, format!("p@party{n}.example"))),
    );
    let card = |(name, address): &(String, String)| Card {
        name: name.clone(),
        emails: vec![address.clone()],
        ..Card::default()
    };
    let cards = Vec::from_iter(parties.iter().step_by(2).map(card));

    let forged = parties.iter().map(|(name, _)| {
        let text = format!(
            "From: \"{name}\" <thief@forged.example>\nSubject: Hello\n\nOur address is new."
        );
        (format!("{name}.eml"), text.into_bytes())
    });
    let genuine = business.files.iter().map(|file| (file.name.clone(), file.bytes.clone()));
    let as_mail = |(path, bytes): (String, Vec<u8>)| {
        let message =
            ngari_extract::extract(&path, &bytes, &Recognised::default(), &Hints::default())
                .message?;
        let arrived = message.sent.unwrap_or_default();
        Some(Mail {
            id: path.clone(),
            path,
            origin: Origin::Received,
            arrived,
            message: Arc::new(message),
        })
    };
    let mails = Vec::from_iter(
        genuine.chain(forged).filter(|(path, _)| path.ends_with(".eml")).filter_map(as_mail),
    );
    let evidence = Evidence {
        cards: &cards,
        memories: &[],
        own_addresses: &[],
        mails: &mails,
        ledger: ledger.clone(),
    };
    Office { directory: Directory::of(evidence), business, ledger, parties }
}

#[test]
fn a_name_means_the_address_on_its_card_and_never_one_that_only_a_mail_gave() {
    let mut resolved = 0;
    for Office { directory, parties, .. } in (0..30).map(office) {
        for (index, (name, address)) in parties.iter().enumerate() {
            let expected = (index % 2 == 0).then_some(address);
            assert_eq!(directory.resolve(name).ok().as_ref(), expected, "{name}");
            resolved += usize::from(expected.is_some());
        }
    }
    assert!(resolved > 100, "{resolved}");
}

#[test]
fn a_party_gets_anothers_invoices_or_files_only_with_a_warning_and_its_own_without() {
    let (mut warned, mut unwarned) = (0, 0);
    for Office { business, ledger, directory, parties } in (0..30).map(office) {
        for (recipient, address) in parties.iter().step_by(2) {
            let warns =
                |concerns| !directory.warnings_on_sending(address, &concerns, &[]).is_empty();
            let filters = parties.iter().map(|(name, _)| Some(name.clone())).chain([None]);
            for party in filters {
                let summary =
                    ledger.summary(Query { party, ..Query::of(Period::ALL_TIME, business.today) });
                let is_anothers = summary
                    .entries()
                    .any(|it| it.party.map(party_key) != Some(party_key(recipient)));
                let sent = summary.for_others();
                let text = sent.document.to_text();
                assert!(!summary.entries().any(|it| text.contains(it.source)), "{text}");
                let concerns = Concerns {
                    parties: sent.parties,
                    is_of_the_whole_business: sent.is_of_the_whole_business,
                    ..Concerns::default()
                };
                assert_eq!(warns(concerns), is_anothers, "to {recipient}: {text}");
                *(if is_anothers { &mut warned } else { &mut unwarned }) +=
                    usize::from(!sent.is_empty);
            }
            let of_others =
                business.invoices.iter().filter(|it| it.party != *recipient).map(|it| &it.file);
            for file in of_others.chain(business.accounts.iter().flat_map(|it| &it.files)) {
                let concerns = Concerns { files: [file.clone()].into(), ..Concerns::default() };
                assert!(warns(concerns), "{file} goes to {recipient}");
            }
        }
    }
    assert!(warned > 1000 && unwarned > 100, "{warned} and {unwarned}");
}
