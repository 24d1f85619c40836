//! Over generated businesses: whom a name means, and what may go to a party without a warning.

#![allow(clippy::unwrap_used)]

mod common;
mod generated;

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::ToSpan;
use ngari_books::names::party_key;
use ngari_books::{Hints, Ledger, Period, Query, Report};
use ngari_businesses::{Business, TrueInvoice, generate};
use ngari_correspondence::{Card, Concerns, Directory, Evidence, Mail, Origin};
use ngari_readings::Recognised;
use ngari_sales::{Account, Language, Party, Seller};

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

#[test]
fn a_reminder_or_a_statement_holds_only_its_customers_invoices_and_files() {
    let (mut letters, mut attached) = (0, 0);
    for Office { business, ledger, directory, parties } in (0..30).map(office) {
        // A year later, all that is unpaid is late.
        let today = business.today + 1.year();
        let customers =
            BTreeSet::from_iter(ledger.sales(today).iter().filter_map(|it| it.entry.party));
        let statement =
            |name: &&str| Account::statement(&ledger, name, Some(Period::ALL_TIME), today);
        for account in
            Account::all_late(&ledger, today).into_iter().chain(customers.iter().map(statement))
        {
            let is_theirs = |name: &str| party_key(name) == party_key(&account.customer);
            let (theirs, others): (Vec<_>, Vec<_>) =
                business.invoices.iter().partition(|it| it.is_sale && is_theirs(&it.party));
            for posting in &account.postings {
                let is_true =
                    |it: &&TrueInvoice| (it.issued, it.total) == (posting.date, posting.total);
                assert!(theirs.iter().any(is_true), "{posting:?} is not of {}", account.customer);
                assert!(
                    !others.iter().any(|it| Some(&it.file) == posting.file.as_ref()),
                    "{posting:?}"
                );
            }

            let (seller, customer) = (Seller::default(), Party::named(&account.customer));
            let mut document = account.reminder(&seller, Language::English, None).body;
            document.append(account.sheet(&seller, &customer, Language::English).to_document());
            let files =
                BTreeSet::from_iter(account.postings.iter().filter_map(|it| it.file.clone()));
            let text = document.to_text();
            assert!(!files.iter().any(|path| text.contains(path)), "{text}");
            (letters, attached) = (letters + 1, attached + files.len());
            let concerns = Concerns {
                parties: [account.customer.clone()].into(),
                files,
                texts: vec![text],
                ..Concerns::default()
            };
            for (recipient, address) in parties.iter().step_by(2) {
                let warnings = directory.warnings_on_sending(address, &concerns, &[]);
                assert_eq!(
                    warnings.is_empty(),
                    is_theirs(recipient),
                    "to {recipient}: {warnings:?}"
                );
            }
        }
    }
    assert!(letters > 100 && attached > 20, "{letters} and {attached}");
}
