//! Writes the list of sales that an invoicing program exports, with the status of each.

use csv::QuoteStyle;
use rust_decimal::Decimal;

use crate::company::{date_in_digits, figure};
use crate::document::{DocumentId, Kind};
use crate::history::History;
use crate::table;
use crate::words::{self, Phrase};

const HEADINGS: Phrase = [
    "Invoice No;Type;Date;Due Date;Customer;Net;VAT;Total;Status;Original Invoice|Number;Type;Invoice Date;Due;Client;Subtotal;Tax;Gross;Payment Status;Credit For",
    "Rechnungsnummer;Belegart;Datum;Fällig am;Kunde;Netto;USt;Brutto;Status;Zu Rechnung",
    "N° facture;Type;Date;Échéance;Client;Total HT;TVA;Total TTC;Statut;Facture d'origine",
    "Nº factura;Tipo;Fecha;Vencimiento;Cliente;Base imponible;IVA;Total;Estado;Factura original",
];
const PAID: Phrase = ["Paid", "Bezahlt", "Payée", "Cobrada|Pagada"];
const PART_PAID: Phrase =
    ["Partially paid", "Teilweise bezahlt", "Partiellement payée", "Cobro parcial"];
const OPEN: Phrase = ["Open|Unpaid|Awaiting payment", "Offen", "En attente|À payer", "Pendiente"];
const OVERDUE: Phrase = ["Overdue", "Überfällig", "En retard", "Vencida"];
const SETTLED: Phrase = ["Settled", "Ausgeglichen", "Soldé", "Liquidada"];

pub(super) fn csv(history: &History, sales: &[DocumentId]) -> Vec<u8> {
    let owner = &history.owner;
    let date = |date| date_in_digits(date, owner.country, "%Y");
    let amount = |amount| figure(amount, owner.country, false);
    let mut rows = vec![table::cells(&owner.say(HEADINGS))];
    for &id in sales {
        let document = &history.documents[id];
        let (net, tax) = history.net_and_tax(id);
        let (title, original) = match document.kind {
            Kind::CreditNote { invoice } => (words::CREDIT_NOTE, invoice),
            _ => (words::INVOICE, None),
        };
        rows.push(vec![
            document.number.clone(),
            owner.say(title),
            date(document.issued),
            history.due(id).map(date).unwrap_or_default(),
            history.buyer(id).name.clone(),
            amount(net),
            amount(tax),
            amount(net + tax),
            owner.say(status(history, id)),
            original.map(|id| history.documents[id].number.clone()).unwrap_or_default(),
        ]);
    }
    table::csv(&rows, owner.country, QuoteStyle::Necessary).into_bytes()
}

fn status(history: &History, id: DocumentId) -> Phrase {
    let mut shares = history.payments.iter().flat_map(|payment| &payment.shares);
    let has_payment = shares.any(|(paid, share)| *paid == id && *share > Decimal::ZERO);
    match (history.outstanding(id).is_zero(), has_payment) {
        (true, true) => PAID,
        (true, false) => SETTLED,
        (false, true) => PART_PAID,
        (false, false) if history.due(id).is_some_and(|due| due < history.last_day) => OVERDUE,
        (false, false) => OPEN,
    }
}
