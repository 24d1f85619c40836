//! Invents whole small businesses: their papers, and the books that those papers should give.
//!
//! What happened is decided first, and the papers and the true books are both derived from it.
//! The crate shares no code with the readers that it tests, so it cannot share their mistakes.

mod bank;
mod company;
mod country;
mod dealings;
mod document;
mod history;
mod papers;
mod random;
mod statements;
mod style;
mod table;
#[cfg(test)]
mod tests;
mod trades;
mod words;
mod xml;

use jiff::ToSpan;
use jiff::civil::Date;
use rust_decimal::Decimal;

use crate::history::History;
use crate::random::Random;

/// A business's files, with the books that a careful bookkeeper would make of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Business {
    /// The name as the owner would type it in a setting, often without its legal form.
    pub name: String,
    pub currency: &'static str,
    /// Whether 03/04 means the fourth of March.
    pub is_month_first: bool,
    /// No paper and no bank row is dated after this day.
    pub today: Date,
    pub files: Vec<File>,
    /// Everything that counts as a sale or a purchase, once.
    pub invoices: Vec<TrueInvoice>,
    pub accounts: Vec<TrueAccount>,
    /// How many papers of every kind there are. A ledger's row, a bank statement, and a mail
    /// together with its attachment each count as one.
    pub papers: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// An invoice, credit note or till receipt. A credit note's amounts are negative. A final invoice
/// has what it charges beyond its deposit, and a bill has its new charges only.
#[derive(Clone, Debug, PartialEq)]
pub struct TrueInvoice {
    /// The file of the original. A copy or a ledger's row may repeat it in another file.
    pub file: String,
    pub number: Option<String>,
    pub is_sale: bool,
    /// The other party's full name, which a paper may print in capitals.
    pub party: String,
    pub issued: Date,
    /// The day that the paper names, or that follows from its terms.
    pub due: Option<Date>,
    pub net: Decimal,
    pub tax: Decimal,
    pub total: Decimal,
    pub currency: &'static str,
    /// What is left to pay after every payment on the statements. A credit note that names its
    /// invoice is set against what is open on that invoice first.
    pub outstanding: Decimal,
}

/// A bank account over the whole span. A row that stands on two statements counts once.
#[derive(Clone, Debug, PartialEq)]
pub struct TrueAccount {
    /// The names of this account's statements, oldest first.
    pub files: Vec<String>,
    pub opening_balance: Decimal,
    pub closing_balance: Decimal,
    /// False where the statements list rows only, so that no reader can know the balances.
    pub is_balance_stated: bool,
    pub money_in: Decimal,
    /// The sum of the debits, as a positive amount.
    pub money_out: Decimal,
    /// The day of the last row, which is also the day on which the last statement ends.
    pub last_day: Date,
}

/// Returns the business of this seed. The same seed always gives the same bytes.
pub fn generate(seed: u64) -> Business {
    let mut random = Random::new(seed);
    let history = dealings::invent(&mut random);
    written(&history, &mut random)
}

fn written(history: &History, random: &mut Random) -> Business {
    let mut folder = papers::Folder::default();
    let invoices = papers::write(history, random, &mut folder);
    let accounts = bank::accounts(history, random);
    let accounts =
        accounts.iter().map(|account| statements::write(account, history, &mut folder)).collect();
    let owner = &history.owner;
    Business {
        name: if random.chance(50) { owner.name.clone() } else { owner.short_name.clone() },
        currency: owner.country.currency(),
        is_month_first: owner.country == country::Country::UnitedStates,
        today: history.last_day + random.between(0, 3).days(),
        files: folder.files,
        invoices,
        accounts,
        papers: folder.papers,
    }
}
