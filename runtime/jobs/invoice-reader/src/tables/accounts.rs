//! The kinds of account in double-entry books, by an account's name.

use ngari_books::Direction;
use ngari_books::words::fold;

use super::among;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Account {
    /// What customers owe.
    Receivable,
    /// What is owed to suppliers.
    Payable,
    /// A bank account, a card or cash.
    Money,
    /// The owner's own money, which may pay for the business.
    Owner,
    Income,
    Expense,
    Tax,
    /// Loans, wages, depreciation and whatever else is neither bought nor sold.
    Other,
    Unknown,
}

/// Whole names, in the form that [`fold`] gives, without any number.
const NAMES: &[(Account, &str)] = &[
    (
        Account::Receivable,
        "accountsreceivable accountsreceivablear ar debtors tradedebtors debtorscontrolaccount \
         systemreceivableinvoice receivable tradereceivables",
    ),
    (
        Account::Payable,
        "accountspayable accountspayableap ap creditors tradecreditors creditorscontrolaccount \
         systempayablebill payable tradepayables",
    ),
    (
        Account::Money,
        "cash cashonhand pettycash cashandbank bank bankaccount businessbankaccount checking \
         chequing checkingaccount currentaccount current savings savingsaccount undepositedfunds \
         creditcard visa mastercard moneyintransit",
    ),
    (
        Account::Tax,
        "vat gst hst salestax vatcontrol salestaxpayable vatpayable gstpayable gsthstpayable \
         salestaxonsalesandpurchases",
    ),
    (Account::Income, "sales income revenue"),
    (Account::Expense, "expense expenses purchases costofgoodssold directcosts overheads"),
    (Account::Owner, "equity"),
];

/// Words that decide, wherever they stand in a name. The earlier ones go first.
const WORDS: &[(Account, &str)] = &[
    (Account::Other, "depreciation amortization amortisation wages salaries salary liabilities"),
    (Account::Expense, "expense expenses"),
    (Account::Owner, "drawings draw equity"),
    (Account::Other, "loan"),
    (Account::Income, "income revenue"),
];

impl Account {
    /// By the name of an account, or of its type or group.
    pub(super) fn named(name: &str) -> Self {
        let words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        let words: Vec<String> = words.map(fold).collect();
        let whole = words.concat();
        let is_tax = words.iter().any(|word| word == "tax");
        let by_name = NAMES.iter().find(|(_, names)| among(names, &whole));
        let by_word = || WORDS.iter().find(|(_, list)| words.iter().any(|word| among(list, word)));
        match by_name.or_else(by_word) {
            // Income tax is no income.
            Some((Self::Income, _)) if is_tax => Self::Other,
            Some((account, _)) => *account,
            None => Self::Unknown,
        }
    }

    /// The side of the invoices that the account holds until they are paid.
    pub(super) fn side(self) -> Option<Direction> {
        match self {
            Self::Receivable => Some(Direction::Issued),
            Self::Payable => Some(Direction::Received),
            _ => None,
        }
    }
}
