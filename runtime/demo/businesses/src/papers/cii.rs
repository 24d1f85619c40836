//! Writes an e-invoice as a UN/CEFACT Cross Industry Invoice.

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::e_invoice::{EInvoice, SPECIFICATION, tax_category};
use crate::company::Company;
use crate::document::{Line, cents};
use crate::xml::{branch, document, each, leaf};

const SCHEMAS: &str = "urn:un:unece:uncefact:data:standard";

pub(super) fn xml(invoice: &EInvoice) -> String {
    let tag = format!(
        "rsm:CrossIndustryInvoice xmlns:rsm=\"{SCHEMAS}:CrossIndustryInvoice:100\" \
         xmlns:ram=\"{SCHEMAS}:ReusableAggregateBusinessInformationEntity:100\" \
         xmlns:qdt=\"{SCHEMAS}:QualifiedDataType:100\" \
         xmlns:udt=\"{SCHEMAS}:UnqualifiedDataType:100\""
    );
    let guideline =
        branch("ram:GuidelineSpecifiedDocumentContextParameter", &[leaf("ram:ID", SPECIFICATION)]);
    let header = [
        leaf("ram:ID", &invoice.document.number),
        leaf("ram:TypeCode", invoice.type_code),
        date("ram:IssueDateTime", "udt", invoice.document.issued),
        branch("ram:IncludedNote", &[leaf("ram:Content", &invoice.note)]),
    ];
    let parties = [
        party("ram:SellerTradeParty", invoice.seller),
        party("ram:BuyerTradeParty", invoice.buyer),
    ];
    let transaction = [
        each(invoice.lines.iter().zip(1..), |(line, place)| item(line, place)),
        branch("ram:ApplicableHeaderTradeAgreement", &parties),
        branch("ram:ApplicableHeaderTradeDelivery", &[]),
        settlement(invoice),
    ];
    document(
        &tag,
        &[
            branch("rsm:ExchangedDocumentContext", &[guideline]),
            branch("rsm:ExchangedDocument", &header),
            branch("rsm:SupplyChainTradeTransaction", &transaction),
        ],
    )
}

fn settlement(invoice: &EInvoice) -> String {
    let currency = invoice.seller.country.currency();
    let totals = &invoice.totals;
    let account = branch(
        "ram:PayeePartyCreditorFinancialAccount",
        &[leaf("ram:IBANID", invoice.seller.bank.identifier())],
    );
    let taxes = each(&totals.groups, |group| {
        branch(
            "ram:ApplicableTradeTax",
            &[
                money("ram:CalculatedAmount", group.tax),
                leaf("ram:TypeCode", "VAT"),
                money("ram:BasisAmount", group.net),
                category(group.rate),
            ],
        )
    });
    let terms = each(&invoice.terms, |terms| leaf("ram:Description", terms))
        + &each(invoice.due, |due| date("ram:DueDateDateTime", "udt", due));
    let sums = [
        money("ram:LineTotalAmount", totals.net),
        money("ram:TaxBasisTotalAmount", totals.net),
        money(&format!("ram:TaxTotalAmount currencyID=\"{currency}\""), totals.tax),
        money("ram:GrandTotalAmount", totals.total()),
        each(invoice.prepaid, |prepaid| money("ram:TotalPrepaidAmount", prepaid)),
        money("ram:DuePayableAmount", invoice.payable()),
    ];
    let preceding = each(invoice.preceding, |other| {
        branch(
            "ram:InvoiceReferencedDocument",
            &[
                leaf("ram:IssuerAssignedID", &other.number),
                date("ram:FormattedIssueDateTime", "qdt", other.issued),
            ],
        )
    });
    branch(
        "ram:ApplicableHeaderTradeSettlement",
        &[
            leaf("ram:InvoiceCurrencyCode", currency),
            branch(
                "ram:SpecifiedTradeSettlementPaymentMeans",
                &[leaf("ram:TypeCode", 58), account],
            ),
            taxes,
            if terms.is_empty() {
                terms
            } else {
                branch("ram:SpecifiedTradePaymentTerms", &[terms])
            },
            branch("ram:SpecifiedTradeSettlementHeaderMonetarySummation", &sums),
            preceding,
        ],
    )
}

fn item(line: &Line, place: u32) -> String {
    let price = branch("ram:NetPriceProductTradePrice", &[money("ram:ChargeAmount", line.price)]);
    let tax = branch("ram:ApplicableTradeTax", &[leaf("ram:TypeCode", "VAT"), category(line.rate)]);
    let sum = branch(
        "ram:SpecifiedTradeSettlementLineMonetarySummation",
        &[money("ram:LineTotalAmount", line.amount())],
    );
    branch(
        "ram:IncludedSupplyChainTradeLineItem",
        &[
            branch("ram:AssociatedDocumentLineDocument", &[leaf("ram:LineID", place)]),
            branch("ram:SpecifiedTradeProduct", &[leaf("ram:Name", &line.description)]),
            branch("ram:SpecifiedLineTradeAgreement", &[price]),
            branch(
                "ram:SpecifiedLineTradeDelivery",
                &[leaf("ram:BilledQuantity unitCode=\"C62\"", line.quantity)],
            ),
            branch("ram:SpecifiedLineTradeSettlement", &[tax, sum]),
        ],
    )
}

fn party(tag: &str, company: &Company) -> String {
    let address = [
        leaf("ram:PostcodeCode", &company.address.postcode),
        leaf("ram:LineOne", &company.address.street),
        leaf("ram:CityName", company.address.town),
        leaf("ram:CountryID", company.country.code()),
    ];
    branch(
        tag,
        &[
            leaf("ram:Name", &company.name),
            branch("ram:PostalTradeAddress", &address),
            branch(
                "ram:SpecifiedTaxRegistration",
                &[leaf("ram:ID schemeID=\"VA\"", &company.tax_id)],
            ),
        ],
    )
}

fn category(rate: Decimal) -> String {
    leaf("ram:CategoryCode", tax_category(rate)) + &leaf("ram:RateApplicablePercent", rate)
}

fn money(tag: &str, amount: Decimal) -> String {
    leaf(tag, cents(amount))
}

fn date(tag: &str, prefix: &str, date: Date) -> String {
    branch(
        tag,
        &[leaf(&format!("{prefix}:DateTimeString format=\"102\""), date.strftime("%Y%m%d"))],
    )
}
