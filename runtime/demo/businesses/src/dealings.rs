//! Invents a business's history: its parties, and a mix of deals with them.

mod deals;
mod numbers;

use jiff::ToSpan;
use jiff::civil::date;

use crate::company::{Company, PLACES};
use crate::country::Country;
use crate::document::PartyId;
use crate::history::{History, Letter, Party};
use crate::random::Random;
use crate::style::{Due, Medium};
use crate::trades::{self, Trade};
use deals::Dealer;

pub(crate) fn invent(random: &mut Random) -> History {
    let country = random.pick(&Country::ALL);
    let own = &trades::OWN_TRADES[random.index(trades::OWN_TRADES.len())];
    let mut places = country.wordings(PLACES);
    let mut company = |trade: &str, items, random: &mut Random| {
        Company::invent(country, trade, random.take(&mut places), items, random)
    };
    let mut owner = company(country.translate(own.trade.name), own.trade.items, random);
    let has_sales_ledger = random.chance(25);
    if has_sales_ledger {
        // The ledger has a column of due dates, so the papers that it repeats must agree.
        owner.style.due = Due::Date;
    }

    let mut general: Vec<&Trade> = trades::GENERAL_SUPPLIERS.iter().collect();
    let mut sellers = vec![&trades::SHOP, &trades::TELEPHONE_COMPANY, own.main_supplier];
    sellers.extend((0..random.between(2, 4)).map(|_| random.take(&mut general)));
    let mut parties = Vec::new();
    for trade in sellers {
        let company = company(country.translate(trade.name), trade.items, random);
        parties.push(Party { company, is_customer: false });
    }
    let (shop, telephone) = (0, 1);
    let suppliers: Vec<PartyId> = (2..parties.len()).collect();
    // An e-invoice has no field for an earlier balance.
    parties[telephone].company.style.medium =
        random.pick(&[Medium::Pdf, Medium::Pdf, Medium::MailAttachment]);
    let mut customer_trades = country.wordings(trades::CUSTOMERS);
    for _ in 0..random.between(3, 6) {
        let company = company(random.take(&mut customer_trades), &[], random);
        parties.push(Party { company, is_customer: true });
    }
    let customers: Vec<PartyId> = (2 + suppliers.len()..parties.len()).collect();

    let first_day = date(2025, 1, 1) + random.between(0, 17).months();
    let months = random.between(3, 6);
    let history = History {
        owner,
        has_counter: own.has_counter,
        has_sales_ledger,
        first_day,
        last_day: first_day + months.months() - 1.day(),
        parties,
        documents: Vec::new(),
        payments: Vec::new(),
        letters: Vec::new(),
    };
    let mut dealer = Dealer { history, random };
    if dealer.random.chance(30) {
        dealer.twin_invoices(suppliers[0], suppliers[1]);
    }
    if dealer.random.chance(60) {
        dealer.monthly_bills(telephone, months);
    }
    for _ in 0..dealer.random.between(1, 4) {
        dealer.till_receipt(shop);
    }
    for &party in suppliers.iter().take(3).chain(customers.iter().take(3)) {
        dealer.plain_invoice(party);
    }
    // This leaves room below sixty papers for one more deal and for the bank's statements.
    let wanted = dealer.random.between(24, 46) as usize;
    while dealer.history.documents.len() + dealer.history.letters.len() < wanted {
        let side = if dealer.random.chance(45) { &customers } else { &suppliers };
        let party = dealer.random.pick(side);
        dealer.any_deal(party);
    }
    let mut history = dealer.history;
    if random.chance(50) {
        history.letters.push(Letter::AccountStatement { supplier: suppliers[0] });
    }
    history.payments.sort_by_key(|payment| payment.date);
    numbers::assign(&mut history, random);
    history
}
