//! The business's bank accounts: the payments of its invoices, among rows that belong to none.

use jiff::ToSpan;
use jiff::civil::Date;
use rust_decimal::Decimal;

use crate::country::{BankDetails, Country};
use crate::history::{History, Payment, Reference};
use crate::random::Random;
use crate::words::{self, Phrase};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Format {
    SignedCsv,
    TwoColumnCsv,
    GermanCsv,
    Ofx,
    Camt,
    Mt940,
}

pub(crate) struct Row {
    pub(crate) date: Date,
    /// Money in is positive.
    pub(crate) amount: Decimal,
    /// It is empty where the bank names no other party.
    pub(crate) name: String,
    pub(crate) iban: Option<String>,
    pub(crate) reference: String,
}

pub(crate) struct Account {
    pub(crate) details: BankDetails,
    pub(crate) is_savings: bool,
    pub(crate) format: Format,
    pub(crate) lists_newest_first: bool,
    pub(crate) opening_balance: Decimal,
    /// They are in the order of their dates.
    pub(crate) rows: Vec<Row>,
    /// The first and the last day of each statement.
    pub(crate) periods: Vec<(Date, Date)>,
}

pub(crate) fn accounts(history: &History, random: &mut Random) -> Vec<Account> {
    let owner = &history.owner;
    let unrelated = |date, amount, phrase: Phrase| Row {
        date,
        amount,
        name: String::new(),
        iban: None,
        reference: owner.say(phrase),
    };
    let format = random.pick(match owner.country {
        Country::UnitedKingdom | Country::UnitedStates => {
            &[Format::SignedCsv, Format::TwoColumnCsv, Format::Ofx][..]
        }
        Country::Germany => &[Format::GermanCsv, Format::GermanCsv, Format::Camt, Format::Mt940],
        Country::France | Country::Spain => {
            &[Format::SignedCsv, Format::TwoColumnCsv, Format::Ofx, Format::Camt, Format::Mt940]
        }
    });
    // Two accounts can be told apart only in a format that names its account.
    let saves = !matches!(format, Format::SignedCsv | Format::TwoColumnCsv) && random.chance(25);

    let mut rows: Vec<Row> = history.payments.iter().map(|payment| row(history, payment)).collect();
    let mut savings = Vec::new();
    let rent = Decimal::from(random.between(12, 30) * 50);
    let fee = random.amount(5, 9);
    for month in months(history) {
        rows.push(unrelated(month, -rent, words::RENT));
        rows.push(unrelated(month + 25.days(), -random.amount(1400, 2600), words::WAGES));
        rows.push(unrelated(month.last_of_month(), -fee, words::FEE));
        if history.has_counter {
            for week in 0..4 {
                let date = month + (week * 7 + 3).days();
                rows.push(unrelated(date, random.amount(600, 1700), words::TAKINGS));
            }
        }
        if saves {
            let (date, amount) = (month + 14.days(), Decimal::from(random.between(2, 6) * 100));
            let to_self = |amount| Row {
                name: owner.name_at_bank.clone(),
                ..unrelated(date, amount, words::SAVING)
            };
            rows.push(to_self(-amount));
            savings.push(to_self(amount));
            savings.push(unrelated(month.last_of_month(), random.amount(1, 6), words::INTEREST));
        }
    }
    rows.sort_by_key(|row| row.date);

    let mut accounts = vec![Account {
        details: owner.bank.clone(),
        is_savings: false,
        format,
        lists_newest_first: random.chance(40),
        opening_balance: random.amount(4000, 30000),
        rows,
        periods: periods(history, random),
    }];
    if saves {
        accounts.push(Account {
            details: owner.country.bank_details(random),
            is_savings: true,
            format,
            lists_newest_first: false,
            opening_balance: random.amount(1000, 8000),
            rows: savings,
            periods: vec![(history.first_day, history.last_day)],
        });
    }
    accounts
}

fn months(history: &History) -> impl Iterator<Item = Date> {
    history.first_day.series(1.month()).take_while(|month| *month <= history.last_day)
}

fn periods(history: &History, random: &mut Random) -> Vec<(Date, Date)> {
    let (first, last) = (history.first_day, history.last_day);
    match random.between(1, 3) {
        1 => vec![(first, last)],
        2 => months(history).map(|month| (month, month.last_of_month())).collect(),
        _ => {
            let end = first + random.between(45, 75).days();
            vec![(first, end), (end - random.between(14, 35).days(), last)]
        }
    }
}

fn row(history: &History, payment: &Payment) -> Row {
    let party = &history.parties[payment.party];
    let payer = history.buyer_with(payment.party);
    let numbers: Vec<_> =
        payment.shares.iter().map(|(id, _)| &*history.documents[*id].number).collect();
    let phrase = match payment.reference {
        Reference::Numbers if payment.amount() < Decimal::ZERO => words::REFUND,
        Reference::Numbers => words::REFERENCE,
        Reference::Vague => words::VAGUE_REFERENCE,
        Reference::Card => words::CARD_PAYMENT,
    };
    Row {
        date: payment.date,
        amount: if party.is_customer { payment.amount() } else { -payment.amount() },
        name: party.company.name_at_bank.clone(),
        iban: party.company.bank.iban.clone().filter(|_| payment.reference != Reference::Card),
        reference: payer.fill(
            phrase,
            &[("numbers", &numbers.join(", ")), ("customer", &payer.customer_number)],
        ),
    }
}
