//! Tells a statement from a list of invoices or expenses, which also has dates and amounts.

use ngari_books::words::fold;
use ngari_documents::Row;

use super::columns::cell;
use super::figures::Figure;
use super::headings::Role;
use super::sections::{Section, Source};
use super::{preamble, words};
use crate::statements::flow::{Flow, Signs};
use crate::statements::values::{is_among, mentions};

/// The types of row that accounting programs have, and banks do not.
const BOOKKEEPING_TYPES: &str = "invoice bill creditnote creditmemo salesreceipt salesinvoice \
    purchaseinvoice receivableinvoice payableinvoice journal journalentry manualjournal spendmoney \
    receivemoney expense rechnung facture factura fattura factuur fatura";
const INVOICE_STATUSES: &str = "unpaid overdue draft partiallypaid unbezahlt uberfallig impayee";
/// How the titles of invoices and of accounting programs' reports begin.
const BOOKKEEPING_TITLES: &str = "invoice taxinvoice rechnung facture factura fattura factuur \
    fatura expense payments generalledger transactionlistby transactiondetailby journal extf dtvf \
    customerstatement supplierstatement vendorstatement";
const STATEMENT_NAMES: &str = "statement bank kontoauszug umsatze umsaetze releve extracto estratto \
    afschrift extrato";
const LIST_NAMES: &str = "invoice expense receipt bills purchases sales payments rechnung ausgaben \
    facture factura fatture facturen gastos depenses spese despesas";

/// Whether the section is a statement. `file` is the file's name, and `rows` are its dated rows.
pub(super) fn is_statement(section: &Section, rows: &[&Row], file: &str) -> bool {
    let columns = &section.columns;
    let values = |role| {
        let of_role = Vec::from_iter(columns.all(role));
        let cells = |row| of_role.iter().filter_map(move |column| cell(row, Some(*column)));
        rows.iter().copied().flat_map(cells).collect::<Vec<&str>>()
    };
    let any_is = |role, list| values(role).into_iter().any(|text| is_among(&fold(text), list));
    let file = fold(file);
    match section.source {
        Source::Owner | Source::PayPal | Source::Stripe => return true,
        Source::Values => return !mentions(&file, LIST_NAMES),
        Source::Headings => {}
    }
    if columns.has(Role::Bookkeeping)
        || any_is(Role::Type, BOOKKEEPING_TYPES)
        || any_is(Role::Status, INVOICE_STATUSES)
        || section.preamble.iter().any(is_bookkeeping_title)
    {
        return false;
    }

    let figures: Vec<Figure> = values(Role::Amount).into_iter().filter_map(Figure::parse).collect();
    let signs = Signs::of(figures.iter().map(|figure| figure.amount.figure()));
    let types = values(Role::Type);
    let has_debit_marks = values(Role::Indicator)
        .into_iter()
        .chain(types.iter().copied())
        .any(|text| words::mark(text) == Some(Flow::Out))
        || figures.iter().any(|figure| figure.mark == Some(Flow::Out));
    let has_directions = signs.negative > 0 || columns.are_two_sided() || has_debit_marks;
    let has_two_dates = columns.dates().len() > 1 && columns.named("wert").is_none();
    let has_bank_columns = columns.has(Role::PartyAccount)
        || has_two_dates
        || has_directions
            && [Role::ValueDate, Role::BookingDate, Role::Balance]
                .iter()
                .any(|it| columns.has(*it));
    // A column of cheque numbers is mostly empty, and one of invoice numbers is not.
    let looks_like_a_list =
        values(Role::InvoiceLike).len() * 2 > rows.len() || columns.has(Role::Gross);
    if has_bank_columns && (has_directions || !looks_like_a_list) {
        // On a list of invoices, the balance is what is still owed on each.
        let has_only_balance = !columns.has(Role::ValueDate) && !columns.has(Role::BookingDate);
        let few_negatives = signs.negative * 2 < signs.positive && !has_debit_marks;
        return !(looks_like_a_list && has_only_balance && few_negatives)
            || is_running(section, rows);
    }
    if columns.has(Role::Balance) && is_running(section, rows) {
        return !mentions(&file, LIST_NAMES);
    }
    let is_named_so = mentions(&file, STATEMENT_NAMES);
    if columns.are_two_sided() || has_debit_marks {
        return true;
    }
    if looks_like_a_list || mentions(&file, LIST_NAMES) {
        return false;
    }
    let states_balance =
        |row: &Row| row.cells.iter().any(|it| words::summary(it) == Some(words::Summary::Opening));
    let has_jargon = |text: &&str| words::is_bank_jargon(&fold(text));
    let jargon = values(Role::Text).into_iter().chain(types).filter(has_jargon).count();
    let accounts = values(Role::Account);
    let has_account_number = accounts.len() == rows.len()
        && accounts.first().is_some_and(|text| text.matches(char::is_numeric).count() >= 8);
    is_named_so
        || has_account_number
        || columns.has(Role::Card)
        || [Role::BookingDate, Role::ValueDate, Role::Balance].iter().any(|it| columns.has(*it))
        || preamble::account(&section.preamble).is_some()
        || section.preamble.iter().chain(&section.rows).any(states_balance)
        || figures.iter().any(|figure| figure.mark.is_some()) && jargon > 0
        || signs.negative > 0 && (signs.negative >= signs.positive || jargon > 0)
        || signs.negative > 1 && signs.negative * 3 >= signs.positive
}

fn is_bookkeeping_title(row: &Row) -> bool {
    let mut cells = row.cells.iter().filter(|text| !text.is_empty());
    let title = cells.next().map(|text| fold(text)).unwrap_or_default();
    // A card's summary has a line for its payments, with their sum beside it.
    let has_figure = cells.next().is_some_and(|text| Figure::parse(text).is_some());
    !has_figure && BOOKKEEPING_TITLES.split(' ').any(|start| title.starts_with(start))
}

/// Whether the balance mostly changes by the amount of one row or of its neighbour.
fn is_running(section: &Section, rows: &[&Row]) -> bool {
    let columns = [Role::Amount, Role::Balance].map(|role| section.columns.first(role));
    let figures = |row: &&Row| {
        let [amount, balance] = columns.map(|column| Figure::parse(cell(row, column)?));
        Some((amount?.amount.figure().abs(), balance?.amount.figure()))
    };
    let figures: Vec<_> = rows.iter().filter_map(figures).collect();
    let links = figures.windows(2).filter(|pair| {
        let [(first, before), (second, after)] = [pair[0], pair[1]];
        // An unpaid invoice beside a paid one also differs from it by its own amount.
        let are_dues = [(first, before), (second, after)]
            .iter()
            .all(|(amount, balance)| balance.is_zero() || balance == amount);
        !are_dues && [first, second].contains(&(after - before).abs())
    });
    figures.len() > 1 && links.count() * 2 >= figures.len()
}
