//! What a sheet's name, the titles above the headings and the file's name say of the rows.

use ngari_books::Direction;
use ngari_books::words::fold;
use ngari_documents::Row;

use super::{Source, among};

#[derive(Clone, Copy, Default)]
pub(super) struct Topic {
    /// For payments, the side of the invoices that they pay.
    pub(super) side: Option<Direction>,
    pub(super) papers: Option<Papers>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Papers {
    Invoices,
    CreditNotes,
    Expenses,
    Payments,
    /// Quotes and orders, which charge nothing.
    Offers,
}

const SALES: &str = "sales sale income revenue receivable receivables debtors customer customers \
    client clients ausgangsrechnungen rechnungsausgang rechnungsausgangsbuch verkauf verkaufe \
    einnahmen erlose debitoren kunden zahlungseingange ventes vente recettes encaissements vendite \
    clienti attive incassi ventas ingresos clientes cobros verkoop verkopen verkoopfacturen \
    verkoopboek omzet debiteuren vendas receitas recebimentos";
const PURCHASES: &str = "purchases purchase bills expenses expense outgoings payable payables \
    creditors supplier suppliers vendor vendors eingangsrechnungen rechnungseingang \
    rechnungseingangsbuch einkauf einkaufe ausgaben kreditoren lieferanten zahlungsausgange achats \
    achat depenses fournisseurs acquisti spese fornitori passive compras gastos proveedores inkoop \
    inkopen inkoopfacturen inkoopboek uitgaven crediteuren despesas fornecedores";
/// An invoice that comes in is a purchase, and a payment that comes in is for a sale.
const INCOMING: &str = "received incoming collected recues recus ricevute ricevuti recibidas \
    recibidos ontvangen recebidas recebidos";
const OUTGOING: &str = "issued outgoing made emises emesse emitidas";
const INVOICES: &str = "invoices bills rechnungen factures fatture facturas facturen faturas due \
    unpaid outstanding overdue upcoming schedule";
const PAYMENTS: &str = "payments payment remittances zahlungen zahlungseingange zahlungsausgange \
    paiements reglements encaissements pagamenti incassi pagos cobros betalingen pagamentos \
    recebimentos";
const EXPENSES: &str = "expenses expense ausgaben depenses spese gastos uitgaven despesas";
const CREDIT_NOTES: &str = "creditnotes creditnote creditmemos vendorcredits gutschriften avoirs \
    abonos creditnotas";
const OFFERS: &str = "quotes quotations estimates purchaseorders salesorders angebote devis \
    preventivi presupuestos offertes orcamentos";
/// A title with one of these is a company's name, such as "Coast Car Sales Ltd".
const LEGAL_FORMS: &str =
    "ltd limited llc llp inc corp plc pty gmbh ag ug kg srl spa sarl sas bv lda";

impl Topic {
    pub(super) fn of(source: Source, titles: &[Row]) -> Self {
        let is_title = |row: &&Row| row.cells.iter().filter(|it| !it.is_empty()).count() <= 2;
        // A label, such as "Customer:", says nothing of the rows.
        let is_labelled = |row: &&Row| row.cells.iter().any(|it| it.ends_with(':'));
        let titles = titles.iter().rev().filter(is_title).filter(|row| !is_labelled(row));
        let titles = titles.flat_map(|row| &row.cells).map(String::as_str);
        let titles = titles.filter(|text| !words(text).iter().any(|it| among(LEGAL_FORMS, it)));
        let file = source.file.rsplit('/').next();
        let each = source.sheet.into_iter().chain(titles).chain(file).map(Self::of_name);
        each.fold(Self::default(), |earlier, later| Self {
            side: earlier.side.or(later.side),
            papers: earlier.papers.or(later.papers),
        })
    }

    fn of_name(name: &str) -> Self {
        let mut words = words(name);
        let pairs: Vec<String> = words.windows(2).map(|pair| pair.concat()).collect();
        if pairs.iter().any(|pair| pair == "salestax") {
            words.retain(|word| word != "sales");
        }
        let says = |list| words.iter().chain(&pairs).any(|word| among(list, word));
        let papers = [
            (INVOICES, Papers::Invoices),
            (PAYMENTS, Papers::Payments),
            (CREDIT_NOTES, Papers::CreditNotes),
            (OFFERS, Papers::Offers),
            (EXPENSES, Papers::Expenses),
        ];
        let papers = papers.into_iter().find(|(list, _)| says(list)).map(|(_, papers)| papers);
        let (of_sales, of_purchases) = match papers {
            Some(Papers::Payments) => (INCOMING, OUTGOING),
            _ => (OUTGOING, INCOMING),
        };
        let side = match (says(SALES) || says(of_sales), says(PURCHASES) || says(of_purchases)) {
            (true, false) => Some(Direction::Issued),
            (false, true) => Some(Direction::Received),
            _ => None,
        };
        Self { side, papers }
    }
}

/// The folded words of a name, which may be run together as in `SalesInvoices2026`.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut after_lower_case) = (String::new(), false);
    for c in name.chars().take(200) {
        if after_lower_case && c.is_uppercase() {
            spaced.push(' ');
        }
        after_lower_case = c.is_lowercase();
        spaced.push(if c.is_alphabetic() { c } else { ' ' });
    }
    spaced.split_whitespace().map(fold).collect()
}
