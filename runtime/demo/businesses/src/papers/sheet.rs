//! The words of one paper, before they are laid out on a page or in a mail.

use jiff::civil::Date;
use rust_decimal::Decimal;

use crate::company::Company;
use crate::country::Country;
use crate::document::{DocumentId, Kind, PartyId};
use crate::history::History;
use crate::style::{Columns, Due, Labels};
use crate::words::{self, Phrase};

pub(super) struct Field {
    pub(super) label: String,
    pub(super) value: String,
}

pub(super) struct Column {
    /// The first cell is the heading.
    pub(super) cells: Vec<String>,
    pub(super) is_numeric: bool,
}

pub(super) struct Sheet<'a> {
    pub(super) sender: &'a Company,
    pub(super) recipient: &'a Company,
    pub(super) date: Date,
    pub(super) title: String,
    /// The title with the number, as a mail's subject or a file's name has it.
    pub(super) subject: String,
    pub(super) stamp: Option<String>,
    pub(super) facts: Vec<Field>,
    /// The paragraphs above the table.
    pub(super) opening: Vec<String>,
    pub(super) table: Vec<Column>,
    pub(super) totals: Vec<Field>,
    /// The paragraphs below the totals.
    pub(super) notes: Vec<String>,
}

impl<'a> Sheet<'a> {
    fn new(history: &'a History, party: PartyId, title: Phrase, date: Date) -> Self {
        let sender = history.seller_with(party);
        Self {
            sender,
            recipient: history.buyer_with(party),
            date,
            title: sender.say(title),
            subject: sender.say(title),
            stamp: None,
            facts: Vec::new(),
            opening: Vec::new(),
            table: Vec::new(),
            totals: Vec::new(),
            notes: Vec::new(),
        }
    }

    fn add_fact(&mut self, label: Phrase, value: String) {
        self.facts.push(Field { label: self.sender.say(label), value });
    }

    fn add_total(&mut self, label: String, amount: Decimal) {
        self.totals.push(Field { label, value: self.sender.money(amount) });
    }

    fn add_column(
        &mut self,
        heading: Phrase,
        is_numeric: bool,
        cells: impl Iterator<Item = String>,
    ) {
        let cells = std::iter::once(self.sender.say(heading)).chain(cells).collect();
        self.table.push(Column { cells, is_numeric });
    }

    /// Returns the sender's tax id, telephone and mailbox.
    pub(super) fn contact_line(&self) -> String {
        let sender = self.sender;
        let mut parts = vec![tax_id(sender, sender), sender.mailbox()];
        parts.extend(sender.telephone.iter().map(|number| format!("Tel. {number}")));
        parts.join(" · ")
    }

    pub(super) fn bank_line(&self) -> String {
        let details = &self.sender.bank;
        let (bank, account) = (&details.bank, &details.account);
        let Some(iban) = &details.iban else {
            return format!("ACH routing {bank}, account {account}");
        };
        let groups: Vec<_> = iban.as_bytes().chunks(4).map(String::from_utf8_lossy).collect();
        let iban = format!("IBAN {}", groups.join(" "));
        if self.sender.country == Country::UnitedKingdom {
            return format!(
                "Sort code {}-{}-{}, account {account}, {iban}",
                &bank[..2],
                &bank[2..4],
                &bank[4..]
            );
        }
        iban
    }
}

/// Returns a company's tax id with the label that `writer` gives it.
pub(super) fn tax_id(company: &Company, writer: &Company) -> String {
    // Within Spain, the number is written without its country.
    format!("{} {}", writer.say(words::TAX_ID), company.tax_id.trim_start_matches("ES"))
}

pub(super) fn of_document(history: &History, id: DocumentId) -> Sheet<'_> {
    let document = &history.documents[id];
    let (title, number_label, date_label) = match document.kind {
        Kind::Invoice | Kind::Prepaid => {
            (words::INVOICE, words::INVOICE_NUMBER, words::INVOICE_DATE)
        }
        Kind::Deposit => (words::DEPOSIT_INVOICE, words::INVOICE_NUMBER, words::INVOICE_DATE),
        Kind::Final { .. } => (words::FINAL_INVOICE, words::INVOICE_NUMBER, words::INVOICE_DATE),
        Kind::Revision { .. } => (words::REVISION, words::INVOICE_NUMBER, words::INVOICE_DATE),
        Kind::Bill { .. } => (words::BILL, words::INVOICE_NUMBER, words::INVOICE_DATE),
        Kind::CreditNote { .. } => (words::CREDIT_NOTE, words::NUMBER, words::DATE),
        Kind::Receipt { .. } => (words::RECEIPT, words::NUMBER, words::DATE),
        Kind::Quote => (words::QUOTE, words::NUMBER, words::DATE),
        Kind::DeliveryNote => (words::DELIVERY_NOTE, words::NUMBER, words::DATE),
    };
    let mut sheet = Sheet::new(history, document.party, title, document.issued);
    let seller = sheet.sender;
    let style = &seller.style;
    let issued = seller.date(document.issued);
    sheet.subject = format!("{} {}", sheet.title, document.number);
    if style.labels == Labels::InTitle {
        let numbered = seller
            .fill(words::NUMBERED_TITLE, &[("title", &sheet.title), ("number", &document.number)]);
        sheet.title = format!("{numbered} {}", seller.fill(words::DATED, &[("date", &issued)]));
    } else {
        sheet.add_fact(number_label, document.number.clone());
        sheet.add_fact(date_label, issued);
    }
    if let Some(due) = history.due(id) {
        if style.due != Due::Terms {
            sheet.add_fact(words::DUE_DATE, seller.date(due));
        }
        if style.due != Due::Date {
            sheet.notes.push(terms(seller));
        }
    }
    sheet.add_fact(words::CUSTOMER_NUMBER, sheet.recipient.customer_number.clone());

    let is_negative =
        matches!(document.kind, Kind::CreditNote { .. }) && style.prints_credit_as_negative;
    let sign = if is_negative { Decimal::NEGATIVE_ONE } else { Decimal::ONE };
    add_lines(&mut sheet, history, id, sign);
    if document.kind != Kind::DeliveryNote {
        add_totals(&mut sheet, history, id, sign);
    }
    match document.kind {
        Kind::Revision { .. } | Kind::CreditNote { .. } => sheet.opening.push(remark(history, id)),
        _ => sheet.notes.push(remark(history, id)),
    }
    sheet
}

pub(super) fn terms(seller: &Company) -> String {
    seller.fill(words::TERMS, &[("days", &seller.style.days_to_pay.to_string())])
}

/// Returns the sentence that says what is special about a document.
pub(super) fn remark(history: &History, id: DocumentId) -> String {
    let seller = history.seller(id);
    match history.documents[id].kind {
        Kind::Revision { original } => about(history, original, words::REPLACES),
        Kind::CreditNote { invoice: Some(invoice) } => about(history, invoice, words::CREDITS),
        Kind::CreditNote { invoice: None } => seller.say(words::CREDITED),
        Kind::Final { deposit } => about(history, deposit, words::DEDUCTS),
        Kind::Deposit => seller.say(words::DEPOSIT_NOTE),
        Kind::Quote => seller.say(words::QUOTE_NOTE),
        Kind::DeliveryNote => seller.say(words::DELIVERY_NOTE_NOTE),
        Kind::Invoice | Kind::Prepaid | Kind::Bill { .. } | Kind::Receipt { .. } => {
            seller.say(words::THANKS)
        }
    }
}

/// Fills a sentence with the facts of a document.
fn about(history: &History, id: DocumentId, sentence: Phrase) -> String {
    let (seller, document) = (history.seller(id), &history.documents[id]);
    let (net, tax) = history.net_and_tax(id);
    seller.fill(
        sentence,
        &[
            ("number", &document.number),
            ("date", &seller.date(document.issued)),
            ("net", &seller.money(net)),
            ("tax", &seller.money(tax)),
            ("amount", &seller.money(net + tax)),
        ],
    )
}

fn add_lines(sheet: &mut Sheet, history: &History, id: DocumentId, sign: Decimal) {
    let seller = sheet.sender;
    let columns = seller.style.columns;
    let lines = history.lines(id);
    let is_delivery_note = history.documents[id].kind == Kind::DeliveryNote;
    let quantities = || lines.iter().map(|line| line.quantity.to_string());
    match columns {
        Columns::Numbered => sheet.add_column(
            ["#", "Pos.", "N°", "Nº"],
            true,
            (1..=lines.len()).map(|place| place.to_string()),
        ),
        Columns::QuantityFirst => sheet.add_column(words::QUANTITY, true, quantities()),
        Columns::DescriptionFirst | Columns::AmountOnly => {}
    }
    sheet.add_column(words::DESCRIPTION, false, lines.iter().map(|line| line.description.clone()));
    if columns != Columns::QuantityFirst && (columns != Columns::AmountOnly || is_delivery_note) {
        sheet.add_column(words::QUANTITY, true, quantities());
    }
    if is_delivery_note {
        return;
    }
    if columns != Columns::AmountOnly {
        sheet.add_column(
            words::UNIT_PRICE,
            true,
            lines.iter().map(|line| seller.figure(line.price * sign)),
        );
    }
    if lines.iter().any(|line| line.rate != lines[0].rate) {
        sheet.add_column(words::TAX, true, lines.iter().map(|line| seller.percent(line.rate)));
    }
    sheet.add_column(
        words::AMOUNT,
        true,
        lines.iter().map(|line| seller.figure(line.amount() * sign)),
    );
}

fn add_totals(sheet: &mut Sheet, history: &History, id: DocumentId, sign: Decimal) {
    let seller = sheet.sender;
    let totals = history.totals(id);
    let total = totals.total();
    let tax = seller.say(words::TAX);
    sheet.add_total(seller.say(words::NET), totals.net * sign);
    for group in &totals.groups {
        let rate = seller.percent(group.rate);
        if group.rate.is_zero() && seller.country == Country::UnitedStates {
            continue;
        }
        let label = if totals.groups.len() == 1 {
            format!("{tax} {rate}")
        } else {
            seller.fill(
                words::TAX_ON,
                &[("tax", &tax), ("rate", &rate), ("base", &seller.figure(group.net * sign))],
            )
        };
        sheet.add_total(label, group.tax * sign);
    }
    let kind = history.documents[id].kind;
    let label = match kind {
        Kind::Bill { .. } => words::NEW_CHARGES,
        Kind::Quote | Kind::CreditNote { .. } => words::PLAIN_TOTAL,
        _ => words::TOTAL,
    };
    sheet.add_total(seller.say(label), total * sign);

    let to_pay = seller.say(words::TO_PAY);
    if let Some(deposit) = history.deposit_below_total(id) {
        sheet.add_total(about(history, deposit, words::LESS_DEPOSIT), -history.charge(deposit));
        sheet.add_total(to_pay, history.charge(id));
    } else if kind == Kind::Prepaid {
        sheet.add_total(seller.say(words::PAID_BY_CARD), -total);
        sheet.add_total(to_pay, Decimal::ZERO);
    } else if let Kind::Bill { previous, received } = kind {
        sheet.add_total(seller.say(words::PREVIOUS_BALANCE), previous);
        if !received.is_zero() {
            sheet.add_total(seller.say(words::PAYMENT_RECEIVED), -received);
        }
        sheet.add_total(to_pay, total + previous - received);
    }
}

pub(super) fn reminder(history: &History, invoice: DocumentId, date: Date) -> Sheet<'_> {
    let mut sheet = letter(history, invoice, date, words::REMINDER, words::REMINDS);
    sheet.add_total(sheet.sender.say(words::TO_PAY), history.charge(invoice));
    sheet
}

pub(super) fn confirmation(history: &History, invoice: DocumentId, date: Date) -> Sheet<'_> {
    letter(history, invoice, date, words::CONFIRMATION, words::CONFIRMS)
}

fn letter(
    history: &History,
    invoice: DocumentId,
    date: Date,
    title: Phrase,
    sentence: Phrase,
) -> Sheet<'_> {
    let document = &history.documents[invoice];
    let mut sheet = Sheet::new(history, document.party, title, date);
    sheet.subject = format!("{} - {}", sheet.title, document.number);
    sheet.add_fact(words::DATE, sheet.sender.date(date));
    sheet.add_fact(words::INVOICE_NUMBER, document.number.clone());
    sheet.opening = vec![sheet.sender.say(words::GREETING), about(history, invoice, sentence)];
    sheet
}

/// Lists a supplier's invoices and the payments that it received, up to the end of the span.
pub(super) fn account_statement(history: &History, supplier: PartyId) -> Sheet<'_> {
    struct Entry {
        date: Date,
        text: String,
        amount: Decimal,
    }
    let mut sheet = Sheet::new(history, supplier, words::ACCOUNT_STATEMENT, history.last_day);
    let seller = sheet.sender;
    let mut entries = Vec::new();
    for (id, document) in history.documents.iter().enumerate() {
        if document.party == supplier && history.counts(id) {
            let text = of_document(history, id).subject;
            entries.push(Entry { date: document.issued, text, amount: history.charge(id) });
        }
    }
    for payment in history.payments.iter().filter(|payment| payment.party == supplier) {
        let amount = -payment.amount();
        let phrase = if amount > Decimal::ZERO { words::REFUND } else { words::PAYMENT_RECEIVED };
        entries.push(Entry {
            date: payment.date,
            text: seller.fill(phrase, &[("numbers", "")]),
            amount,
        });
    }
    entries.sort_by_key(|entry| entry.date);
    sheet.add_fact(words::DATE, seller.date(history.last_day));
    sheet.add_fact(words::CUSTOMER_NUMBER, sheet.recipient.customer_number.clone());
    sheet.add_column(words::DATE, false, entries.iter().map(|entry| seller.date(entry.date)));
    sheet.add_column(
        ["Details", "Beleg", "Libellé", "Concepto"],
        false,
        entries.iter().map(|entry| entry.text.clone()),
    );
    sheet.add_column(
        ["Amount", "Betrag", "Montant", "Importe"],
        true,
        entries.iter().map(|entry| seller.figure(entry.amount)),
    );
    let mut balance = Decimal::ZERO;
    let balances = entries.iter().map(|entry| {
        balance += entry.amount;
        seller.figure(balance)
    });
    sheet.add_column(words::BALANCE, true, balances);
    sheet.add_total(seller.say(words::BALANCE), balance);
    sheet
}
