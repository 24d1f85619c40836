//! E-invoices: UBL, and CII with its older form ZUGFeRD 1. They state each value by name.

use jiff::civil::Date;
use ngari_books::Doubt;
use ngari_books::invoice::{Issued, sides};
use ngari_books::words::excerpt;
use ngari_books::{Currency, Hints, Invoice, Reading};
use roxmltree::Node;
use rust_decimal::Decimal;

/// The kinds of document in UNTDID 1001 that EN 16931 reads as credit notes.
const CREDIT_NOTES: [&str; 11] =
    ["81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "532"];
/// A pro forma invoice.
const NO_CLAIM: &str = "325";

/// Where each value stands. Unless it has a `=`, a step matches a name that ends with it, since
/// the versions of CII differ in how their names begin.
struct Paths {
    number: &'static str,
    kind: &'static str,
    issued: &'static str,
    due: [&'static str; 2],
    currency: &'static str,
    gross: &'static str,
    net: &'static str,
    tax: &'static str,
    supplier: [&'static str; 2],
    customer: [&'static str; 2],
}

const UBL: Paths = Paths {
    number: "=ID",
    kind: "TypeCode",
    issued: "IssueDate",
    due: ["DueDate", "PaymentMeans/PaymentDueDate"],
    currency: "DocumentCurrencyCode",
    gross: "LegalMonetaryTotal/TaxInclusiveAmount",
    net: "LegalMonetaryTotal/TaxExclusiveAmount",
    tax: "=TaxTotal/TaxAmount",
    supplier: [
        "AccountingSupplierParty/Party/PartyLegalEntity/RegistrationName",
        "AccountingSupplierParty/Party/PartyName/Name",
    ],
    customer: [
        "AccountingCustomerParty/Party/PartyLegalEntity/RegistrationName",
        "AccountingCustomerParty/Party/PartyName/Name",
    ],
};

const CII: Paths = Paths {
    number: "ExchangedDocument/=ID",
    kind: "ExchangedDocument/TypeCode",
    issued: "ExchangedDocument/IssueDateTime/DateTimeString",
    due: ["Transaction/Settlement/PaymentTerms/DueDateDateTime/DateTimeString"; 2],
    currency: "Transaction/Settlement/InvoiceCurrencyCode",
    gross: "Transaction/Settlement/MonetarySummation/GrandTotalAmount",
    net: "Transaction/Settlement/MonetarySummation/TaxBasisTotalAmount",
    tax: "Transaction/Settlement/MonetarySummation/TaxTotalAmount",
    supplier: ["Transaction/Agreement/SellerTradeParty/=Name"; 2],
    customer: ["Transaction/Agreement/BuyerTradeParty/=Name"; 2],
};

fn all<'a>(root: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![root], |nodes, step| {
        let fits = |node: &Node| match (node.tag_name().name(), step.strip_prefix('=')) {
            (name, Some(whole)) => name == whole,
            (name, None) => name.ends_with(step),
        };
        nodes.iter().flat_map(Node::children).filter(fits).collect()
    })
}

/// Reads a UBL or CII e-invoice. Returns `None` if the XML is neither.
pub(crate) fn read(xml: &str, hints: &Hints) -> Option<Reading> {
    let document = ngari_documents::parse_xml(xml).ok()?;
    let (root, paths) = document.descendants().take(400).find_map(|node| {
        let is_ubl = node.tag_name().namespace().is_some_and(|space| space.contains(":ubl:"));
        match node.tag_name().name() {
            "Invoice" | "CreditNote" if is_ubl => Some((node, &UBL)),
            "CrossIndustryInvoice" | "CrossIndustryDocument" => Some((node, &CII)),
            _ => None,
        }
    })?;
    let mut reading = Reading::default();
    reading.add(None, invoice(root, paths, hints));
    Some(reading)
}

fn invoice(root: Node, paths: &Paths, hints: &Hints) -> Result<Invoice, Doubt> {
    let text =
        |path: &str| all(root, path).first()?.text().map(str::trim).filter(|it| !it.is_empty());
    let date = |path: &str| {
        let written = text(path)?;
        written.get(..10).and_then(|day| day.parse::<Date>().ok()).or_else(|| written.parse().ok())
    };
    let issued = Issued::On(date(paths.issued).ok_or("its XML gives no date of issue".to_owned())?);
    let number = text(paths.number).map(excerpt);
    let doubt = |reason: &str| {
        Doubt::on(issued)(reason.into())
            .knowing(ngari_books::Correction { number: number.clone(), ..Default::default() })
    };
    let stated =
        text(paths.currency).or_else(|| all(root, paths.gross).first()?.attribute("currencyID"));
    let currency = stated
        .and_then(Currency::from_code)
        .ok_or_else(|| doubt("its XML gives no known currency"))?;
    // The tax may be given a second time, in another currency.
    let amount = |path: &str| -> Option<Decimal> {
        let own =
            |node: &Node| node.attribute("currencyID").is_none_or(|code| code == currency.code());
        let value: Decimal = all(root, path).into_iter().find(own)?.text()?.trim().parse().ok()?;
        (value.abs() < Decimal::from(10u64.pow(15))).then_some(value)
    };
    let gross = amount(paths.gross).ok_or_else(|| doubt("its XML gives no total"))?;
    let rounding = amount("LegalMonetaryTotal/PayableRoundingAmount")
        .or_else(|| amount("Transaction/Settlement/MonetarySummation/RoundingAmount"));
    if let Some((net, tax)) = amount(paths.net).zip(amount(paths.tax)) {
        let off = |by: Decimal| (net + tax + by - gross).abs() > Decimal::new(2, 2);
        if off(Decimal::ZERO) && rounding.is_none_or(off) {
            return Err(doubt(&format!(
                "in its XML, {net} and {tax} of tax do not add up to {gross}"
            )));
        }
    }
    let kind = text(paths.kind).unwrap_or_default();
    if kind == NO_CLAIM {
        return Err(doubt("it is a pro forma invoice"));
    }
    let is_credit = root.has_tag_name("CreditNote") || CREDIT_NOTES.contains(&kind);
    let [supplier, customer] =
        [paths.supplier, paths.customer].map(|it| it.into_iter().find_map(text));
    let (direction, party) = sides(supplier, customer, hints);
    Ok(Invoice {
        place: None,
        number,
        issued,
        due: paths.due.into_iter().find_map(date),
        party: party.map(excerpt),
        party_is_guess: false,
        direction,
        total: currency.round(if is_credit { -gross.abs() } else { gross }),
        currency,
        ..Invoice::new(issued, gross, currency)
    })
}
