//! The generator's promises. A debug build also checks that no text on a page overlaps another.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use rust_decimal::Decimal;

use crate::document::Kind;
use crate::history::{History, Letter, Reference};
use crate::random::Random;
use crate::style::{Due, Head, Labels};
use crate::{Business, TrueInvoice, dealings, generate};

const SEEDS: u64 = 200;

static BUSINESSES: LazyLock<Vec<Business>> = LazyLock::new(|| (0..SEEDS).map(generate).collect());

fn histories() -> Vec<History> {
    (0..SEEDS).map(|seed| dealings::invent(&mut Random::new(seed))).collect()
}

fn text(business: &Business, name: &str) -> String {
    let file = business.files.iter().find(|file| file.name == name).expect("the file exists");
    String::from_utf8_lossy(&file.bytes).into_owned()
}

#[test]
fn the_same_seed_gives_the_same_bytes() {
    for (seed, business) in (0..20).zip(BUSINESSES.iter()) {
        assert!(generate(seed) == *business, "seed {seed}");
    }
    assert!(BUSINESSES[0].files != BUSINESSES[1].files);
}

#[test]
fn every_invoice_adds_up_and_stands_once_in_a_file() {
    for business in BUSINESSES.iter() {
        assert!((25..=60).contains(&business.papers), "{} papers", business.papers);
        let names: BTreeSet<_> = business.files.iter().map(|file| &file.name).collect();
        assert_eq!(names.len(), business.files.len());
        let mut numbers = BTreeSet::new();
        for invoice in &business.invoices {
            let TrueInvoice { total, outstanding, .. } = *invoice;
            assert_eq!(invoice.net + invoice.tax, total);
            assert!(!total.is_zero() && outstanding.abs() <= total.abs(), "{invoice:?}");
            assert!(outstanding * total >= Decimal::ZERO, "{invoice:?}");
            assert!(invoice.issued <= business.accounts[0].last_day, "{invoice:?}");
            assert!(names.contains(&invoice.file), "{invoice:?}");
            assert!(invoice.number.iter().all(|number| numbers.insert((&invoice.party, number))));
        }
        assert!(business.invoices.iter().any(|invoice| invoice.is_sale));
        assert!(business.invoices.iter().any(|invoice| !invoice.is_sale));
    }
}

#[test]
fn every_account_adds_up_and_a_stated_balance_is_on_its_last_statement() {
    for business in BUSINESSES.iter() {
        for account in &business.accounts {
            assert_eq!(
                account.opening_balance + account.money_in - account.money_out,
                account.closing_balance
            );
            assert!(account.last_day <= business.today);
            let statements: Vec<_> =
                account.files.iter().map(|name| text(business, name)).collect();
            let bare = |text: &str| text.replace([',', '.', ' '], "");
            let closing = bare(&account.closing_balance.abs().to_string());
            assert!(
                !account.is_balance_stated || bare(statements.last().unwrap()).contains(&closing)
            );
        }
    }
}

#[test]
fn what_a_party_is_owed_is_its_invoices_less_its_payments() {
    for (history, business) in histories().iter().zip(BUSINESSES.iter()) {
        // The first party is the shop, which is sometimes paid in cash.
        for (id, party) in history.parties.iter().enumerate().skip(1) {
            let invoices =
                business.invoices.iter().filter(|invoice| invoice.party == party.company.name);
            let settled: Decimal =
                invoices.map(|invoice| invoice.total - invoice.outstanding).sum();
            let payments = history.payments.iter().filter(|payment| payment.party == id);
            assert_eq!(settled, payments.map(|payment| payment.amount()).sum::<Decimal>());
        }
    }
}

#[test]
fn every_iban_passes_its_check() {
    for iban in histories().into_iter().filter_map(|history| history.owner.bank.iban) {
        let moved = iban[4..].chars().chain(iban[..4].chars());
        let digits: String =
            moved.map(|character| character.to_digit(36).unwrap().to_string()).collect();
        assert_eq!(digits.parse::<u128>().unwrap() % 97, 1, "{iban}");
    }
}

#[test]
fn every_format_occurs() {
    let all_files = BUSINESSES.iter().flat_map(|business| &business.files);
    let texts: Vec<_> = all_files.map(|file| String::from_utf8_lossy(&file.bytes)).collect();
    let signs = [
        "%PDF",
        "application/pdf",
        "quoted-printable",
        "InvoiceTypeCode>380",
        "CreditNoteTypeCode>381",
        "InvoiceTypeCode>384",
        "InvoiceTypeCode>386",
        "cbc:PrepaidAmount",
        "ram:TypeCode>380",
        "ram:TypeCode>381",
        "ram:TypeCode>384",
        "ram:TypeCode>386",
        "ram:TotalPrepaidAmount",
        "Total,Status",
        "Reference,Amount",
        "Paid out,Paid in,Balance",
        "\"Auftragskonto\";",
        "OFXHEADER",
        "camt.053",
        ":60F:",
        "?20SVWZ+",
        "PAYROLL",
        "SERVICE CHARGE",
        "CARD TAKINGS",
        "£",
        "€",
        "$",
        "Rechnung",
        "Facture",
        "Factura",
    ];
    for sign in signs {
        assert!(texts.iter().any(|text| text.contains(sign)), "no file has {sign}");
    }
}

#[test]
fn every_kind_of_paper_payment_and_layout_occurs() {
    let histories = histories();
    let documents = || histories.iter().flat_map(|history| &history.documents);
    let letters = || histories.iter().flat_map(|history| &history.letters);
    let payments = || histories.iter().flat_map(|history| &history.payments);
    let styles = || histories.iter().map(|history| &history.owner.style);
    let kinds: [fn(Kind) -> bool; 10] = [
        |kind| kind == Kind::Prepaid,
        |kind| matches!(kind, Kind::Final { .. }),
        |kind| matches!(kind, Kind::Revision { .. }),
        |kind| matches!(kind, Kind::CreditNote { invoice: Some(_) }),
        |kind| matches!(kind, Kind::CreditNote { invoice: None }),
        |kind| matches!(kind, Kind::Bill { previous, received } if previous > received),
        |kind| kind == Kind::Receipt { by_card: true },
        |kind| kind == Kind::Receipt { by_card: false },
        |kind| kind == Kind::Quote,
        |kind| kind == Kind::DeliveryNote,
    ];
    for (place, is_kind) in kinds.iter().enumerate() {
        assert!(documents().any(|document| is_kind(document.kind)), "kind {place}");
    }
    assert!(
        documents()
            .any(|document| document.lines.iter().any(|line| line.rate != document.lines[0].rate))
    );
    assert!(letters().any(|letter| matches!(letter, Letter::Reminder { .. })));
    assert!(letters().any(|letter| matches!(letter, Letter::Confirmation { .. })));
    assert!(letters().any(|letter| matches!(letter, Letter::AccountStatement { .. })));
    assert!(letters().any(|letter| matches!(letter, Letter::Copy { .. })));
    assert!(payments().any(|payment| payment.shares.len() > 1));
    assert!(payments().any(|payment| payment.amount() < Decimal::ZERO));
    for reference in [Reference::Numbers, Reference::Vague, Reference::Card] {
        assert!(payments().any(|payment| payment.reference == reference), "{reference:?}");
    }
    for head in [Head::LetterheadLeft, Head::SellerInFooter, Head::WindowEnvelope, Head::FromAndTo]
    {
        for labels in [Labels::Beside, Labels::Above] {
            assert!(styles().any(|style| style.head == head && style.labels == labels));
        }
    }
    assert!(styles().any(|style| style.due == Due::Terms));
}

#[test]
fn every_difficulty_for_the_books_occurs() {
    let invoices = || BUSINESSES.iter().flat_map(|business| &business.invoices);
    assert!(
        invoices()
            .any(|invoice| invoice.outstanding > Decimal::ZERO
                && invoice.outstanding < invoice.total)
    );
    assert!(invoices().any(|invoice| invoice.outstanding < Decimal::ZERO));
    assert!(BUSINESSES.iter().any(|business| {
        let is_late = |invoice: &TrueInvoice| invoice.due.is_some_and(|due| due < business.today);
        business
            .invoices
            .iter()
            .any(|invoice| is_late(invoice) && invoice.outstanding == invoice.total)
    }));
    assert!(BUSINESSES.iter().any(|business| {
        let mut seen = BTreeSet::new();
        let mut numbered = business.invoices.iter().filter(|invoice| invoice.number.is_some());
        numbered.any(|invoice| !seen.insert((&invoice.number, invoice.issued)))
    }));
    assert!(BUSINESSES.iter().any(|business| {
        let [first, second] = business.accounts[0].files.as_slice() else { return false };
        let (first, second) = (text(business, first), text(business, second));
        first.lines().any(|line| line.starts_with("<FITID>") && second.contains(line))
    }));
    assert!(BUSINESSES.iter().any(|business| business.accounts.len() > 1));
}
