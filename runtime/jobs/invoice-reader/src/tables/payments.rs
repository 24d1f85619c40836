//! Payments in a ledger, which settle invoices and are none themselves.

use jiff::tz::TimeZone;
use ngari_books::currency::{self, Sign};
use ngari_books::statement::{AccountKind, Statement, Transaction};
use ngari_books::words::{excerpt, fold};
use ngari_books::{Correction, Currency, Direction, Doubt, DoubtKind};
use ngari_documents::Row;
use rust_decimal::Decimal;

use super::headings::Role;
use super::list::{List, parse_amount};
use super::row_types::Paper;
use super::status::Status;
use super::topic::Papers;
use super::{Found, among, cell, place};

/// The statuses of a payment whose money has not arrived, or has gone back.
const NOT_MADE: &str = "failed declined bounced pending refunded partiallyrefunded returned \
    scheduled fehlgeschlagen echoue fallito fallido mislukt falhou";
const AMOUNTS: [Role; 5] = [Role::Applied, Role::Paid, Role::Amount, Role::Gross, Role::Total];

/// A file's payments, as one statement for each currency.
#[derive(Default)]
pub(super) struct Payments {
    statements: Vec<Statement>,
}

/// One payment, signed as money to the owner.
pub(super) struct Payment {
    pub(super) transaction: Transaction,
    /// Not set if the file names none.
    pub(super) currency: Option<Currency>,
    pub(super) assumed: Option<String>,
}

impl Payments {
    /// `format` is asked for only when a new statement begins.
    pub(super) fn add(&mut self, payment: Payment, format: impl FnOnce() -> String) {
        let Payment { transaction, currency, assumed } = payment;
        match self.statements.iter_mut().find(|it| it.currency == currency) {
            Some(statement) => {
                statement.transactions.push(transaction);
                statement.assumed = statement.assumed.take().or(assumed);
            }
            None => self.statements.push(Statement {
                place: None,
                kind: AccountKind::Ledger,
                account: None,
                name: None,
                format: format(),
                currency,
                from: None,
                to: None,
                opening: None,
                closing: None,
                transactions: vec![transaction],
                assumed,
            }),
        }
    }

    pub(super) fn into_statements(mut self) -> Vec<Statement> {
        for statement in &mut self.statements {
            statement.transactions.sort_by_key(|transaction| transaction.date);
        }
        self.statements
    }
}

/// The invoice's number and the descriptions of a payment, as one text.
pub(super) fn text_of<'a>(parts: impl IntoIterator<Item = Option<&'a str>>) -> String {
    let mut parts: Vec<String> = parts.into_iter().flatten().map(excerpt).collect();
    parts.dedup();
    parts.join(" ")
}

impl List<'_> {
    /// A name such as "Payments" is believed unless the headings are those of invoices.
    pub(super) fn is_of_payments(&self) -> bool {
        let of_invoices = [Role::DueDate, Role::Due, Role::Net];
        let is_named_so = self.topic.papers == Some(Papers::Payments)
            && self.columns.payment_date().is_some()
            && !self.columns.has_any(&of_invoices)
            && self.columns.tax_role().is_none()
            && !self.has_rows_of(Paper::Invoice);
        is_named_so || self.columns.are_of_payments()
    }

    /// Reads a list of nothing but payments. One with the opposite sign of most others is a refund.
    pub(super) fn add_payments(&self, found: &mut Found) {
        let date = self.columns.payment_date();
        let rows: Vec<&Row> = self.rows.iter().filter(|row| !self.is_remark(row, date)).collect();
        let is_negative = |row: &&&Row| {
            let amount = AMOUNTS.into_iter().find_map(|role| self.figure(row, role));
            amount.is_some_and(|amount| amount < Decimal::ZERO)
        };
        let negative = rows.iter().filter(is_negative).count();
        let has_both_sides = (self.columns.has(Role::Supplier) && self.columns.has(Role::Customer))
            || self.has_rows_of(Paper::Payment);
        for rows_of_one in rows.chunk_by(|one, next| self.repeats_payment(one, next)) {
            let row = rows_of_one[0];
            let stated = self.type_of(row);
            let is_refund = self.text(row, Role::Kind).is_some_and(|it| fold(it) == "refund");
            let side = stated.side.filter(|_| stated.paper == Some(Paper::Payment));
            self.add_payment(rows_of_one, side, date, found, |amount, side| {
                let size = match () {
                    _ if is_refund => -amount.abs(),
                    _ if has_both_sides => amount.abs(),
                    _ if negative * 2 > rows.len() => -amount,
                    _ => amount,
                };
                // With no word of the side, only a list that has signs says which way money went.
                side.map(|side| to_the_owner(size, side)).or((negative > 0).then_some(amount))
            });
        }
    }

    /// Reads a payment among invoices, where its sign depends on the program and says nothing.
    pub(super) fn add_payment_row(&self, row: &Row, side: Option<Direction>, found: &mut Found) {
        let signed = |amount: Decimal, side: Option<_>| Some(to_the_owner(amount.abs(), side?));
        self.add_payment(&[row], side, self.columns.date(), found, signed);
    }

    /// Whether the next row gives the same payment again, with another invoice that it pays.
    fn repeats_payment(&self, one: &Row, next: &Row) -> bool {
        let is_numbered = self.columns.all(Role::OfPayments).any(|it| self.figure_at(one, it));
        let is_same = |role| self.text(one, role) == self.text(next, role);
        is_numbered
            && !self.columns.has(Role::Applied)
            && [Role::OfPayments, Role::Paid, Role::Amount].into_iter().all(is_same)
            && self.columns.has_any(&[Role::Paid, Role::Amount])
    }

    fn add_payment(
        &self,
        rows: &[&Row],
        side: Option<Direction>,
        date: Option<usize>,
        found: &mut Found,
        signed: impl Fn(Decimal, Option<Direction>) -> Option<Decimal>,
    ) {
        let (row, sides) = (rows[0], self.sides(rows, side));
        // QuickBooks gives a payment the number of its cheque.
        let number = self.number(row).filter(|_| !self.is_quickbooks);
        let payment = || -> Result<Payment, Doubt> {
            self.check_shape(row)?;
            let issued = self.date(cell(row, date))?;
            let doubt = Doubt::on(issued);
            let is_not_made = |(text, status): &(&str, Status)| {
                *status == Status::Void || among(NOT_MADE, &fold(text))
            };
            if let Some((text, _)) = self.statuses(row).find(is_not_made) {
                return Err(doubt(format!("it is a payment that is marked \"{}\"", excerpt(text))));
            }
            let filled = |role| self.columns.all(role).find(|it| self.figure_at(row, *it));
            let column = AMOUNTS.into_iter().find_map(filled);
            let column = column.ok_or_else(|| doubt("it is a payment with no amount".into()))?;
            let mut payment = self.payment(row, column).map_err(&doubt)?;
            let amount = signed(payment.transaction.amount, sides.direction).ok_or_else(|| {
                let way_out = "head the column of names Customer or Supplier";
                doubt(format!("it is a payment, and does not say who paid whom; {way_out}"))
            })?;
            let texts =
                [number, self.text(row, Role::Reference), self.text(row, Role::Description)];
            payment.transaction = Transaction {
                date: issued.day(&TimeZone::UTC),
                amount,
                party: sides.party.clone(),
                text: text_of(rows[1..].iter().map(|row| self.number(row)).chain(texts)),
                ..payment.transaction
            };
            Ok(payment)
        };
        match payment() {
            Ok(payment) => found.payments.add(payment, || self.format()),
            Err(doubt) => {
                let known = Correction {
                    number: number.map(excerpt),
                    party: sides.party,
                    direction: sides.direction,
                    ..Correction::default()
                };
                found
                    .reading
                    .add(place(row), Err(doubt.of_kind(DoubtKind::Payment).knowing(known)));
            }
        }
    }

    /// Whether a cell holds a figure, and not a word such as "yes".
    fn figure_at(&self, row: &Row, column: usize) -> bool {
        cell(row, Some(column)).is_some_and(|text| text.contains(|c: char| c.is_ascii_digit()))
    }

    /// A payment of the amount in a filled cell. Unlike an invoice, it need not name its currency.
    pub(super) fn payment(&self, row: &Row, column: usize) -> Result<Payment, String> {
        let amount = parse_amount(&row.cells[column])?;
        let others = self.signs(row, column)?;
        let signs: Vec<&Sign> = amount.signs.iter().chain(&others).collect();
        // An amount with no currency is rounded to two decimals, as one in euros is.
        let unnamed =
            self.hints.currency.or(Currency::from_code("EUR").filter(|_| signs.is_empty()));
        let (currency, assumed) = currency::settle(&signs, unnamed)?;
        let transaction = Transaction {
            line: row.line as u32,
            amount: amount.value(self.writing.notation, currency)?,
            ..Transaction::default()
        };
        Ok(Payment { transaction, currency: (!signs.is_empty()).then_some(currency), assumed })
    }

    pub(super) fn format(&self) -> String {
        let headings = self.columns.headings.iter().map(|heading| heading.folded.as_str());
        headings.collect::<Vec<_>>().join("|")
    }
}

/// The payment of a sale comes in, and that of a purchase goes out.
fn to_the_owner(amount: Decimal, side: Direction) -> Decimal {
    match side {
        Direction::Received if !amount.is_zero() => -amount,
        _ => amount,
    }
}
