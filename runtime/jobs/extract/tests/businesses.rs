//! Generated businesses, from their files to their books, against the books that they really have.

#![allow(clippy::unwrap_used)]

mod common;
mod generated;

use generated::ledger_of;
use ngari_books::names::party_key;
use ngari_books::{Currency, Direction, Entry, Period, Query, Totals};
use ngari_businesses::{Business, TrueInvoice, generate};

fn is_same(entry: &Entry, truth: &TrueInvoice) -> bool {
    (entry.date, entry.total, entry.currency.code()) == (truth.issued, truth.total, truth.currency)
        && (entry.direction() == Direction::Issued) == truth.is_sale
        && entry.party.map(party_key) == Some(party_key(&truth.party))
}

#[derive(Default)]
struct Verdict {
    /// Figures that differ from the truth, with nothing that says so.
    wrong: Vec<String>,
    /// What the owner is asked, or has to correct.
    asked: Vec<String>,
}

fn judge(business: &Business) -> Verdict {
    let ledger = ledger_of(business);
    let summary = ledger.summary(Query::of(Period::ALL_TIME, business.today));
    let questions = ledger.questions();
    let mut verdict = Verdict::default();
    verdict.asked.extend(questions.iter().map(|it| format!("{}: {}", it.source, it.text)));

    let mut unseen: Vec<&TrueInvoice> = business.invoices.iter().collect();
    let omission_in = |file: &str| summary.caveats.left_out.iter().find(|it| it.source == file);
    let mut pairs = Vec::new();
    for entry in summary.entries() {
        let alike = (0..unseen.len()).filter(|it| is_same(entry, unseen[*it]));
        match alike.min_by_key(|it| unseen[*it].number.as_deref() != entry.number) {
            Some(index) => pairs.push((entry, unseen.remove(index))),
            None => verdict.wrong.push(format!(
                "{} gives {} {:?} {:?} {}",
                entry.source,
                entry.date,
                entry.direction(),
                entry.party,
                entry.total
            )),
        }
    }
    for truth in &unseen {
        match omission_in(&truth.file) {
            Some(it) if questions.iter().any(|asked| asked.source == it.source) => {}
            Some(it) => verdict.asked.push(format!("{}: {}", it.source, it.reason)),
            None => verdict.wrong.push(format!(
                "{} is missing: {} {} {}",
                truth.file, truth.issued, truth.party, truth.total
            )),
        }
    }
    for (entry, truth) in pairs {
        // A doubt about one of a party's papers or payments may change what is open on its others.
        let is_in_doubt =
            questions.iter().any(|it| entry.party.is_some_and(|name| it.text.contains(name)))
                || unseen.iter().any(|it| it.party == truth.party);
        if entry.tax.is_some_and(|tax| tax != truth.tax) {
            verdict.wrong.push(format!("{}: tax {:?}, not {}", entry.source, entry.tax, truth.tax));
        }
        if entry.due != truth.due && !truth.outstanding.is_zero() {
            verdict
                .wrong
                .push(format!("{}: due {:?}, not {:?}", entry.source, entry.due, truth.due));
        }
        if entry.outstanding != truth.outstanding && !is_in_doubt {
            verdict.wrong.push(format!(
                "{} {:?}: {} open, not {}",
                entry.source, entry.number, entry.outstanding, truth.outstanding
            ));
        }
        if entry.tax.is_none() && !truth.tax.is_zero() {
            verdict.asked.push(format!("{}: its tax is not known", entry.source));
        }
    }

    let bank = ledger.bank_summary(Period::ALL_TIME);
    let currency = Currency::from_code(business.currency).unwrap();
    let sum = |of: fn(&ngari_businesses::TrueAccount) -> rust_decimal::Decimal| {
        Totals::of(business.accounts.iter().map(of).sum(), currency)
    };
    let (money_in, money_out) = (sum(|it| it.money_in), sum(|it| it.money_out));
    if (&bank.figures.money_in, &bank.figures.money_out) != (&money_in, &money_out) {
        verdict.wrong.push(format!(
            "the bank has {} in and {} out, not {money_in} and {money_out}",
            bank.figures.money_in, bank.figures.money_out
        ));
    }
    for truth in business.accounts.iter().filter(|it| it.is_balance_stated) {
        if !bank.figures.accounts.iter().any(|it| it.balance == Some(truth.closing_balance)) {
            verdict.wrong.push(format!("no account has the balance {}", truth.closing_balance));
        }
    }
    verdict
}

#[test]
fn no_figure_of_200_businesses_is_silently_wrong_and_few_papers_need_the_owner() {
    let (mut papers, mut all) = (0, Verdict::default());
    for seed in 0..200 {
        let business = generate(seed);
        let Verdict { wrong, asked } = judge(&business);
        papers += business.papers;
        all.wrong.extend(wrong.iter().map(|it| format!("seed {seed}: {it}")));
        all.asked.extend(asked.iter().map(|it| format!("seed {seed}: {it}")));
    }
    println!("{} of {papers} papers need the owner:\n{}", all.asked.len(), all.asked.join("\n"));
    assert!(
        all.wrong.is_empty(),
        "{} figures are wrong:\n{}",
        all.wrong.len(),
        all.wrong.join("\n")
    );
    assert!(all.asked.len() * 100 <= papers * 3);
}
