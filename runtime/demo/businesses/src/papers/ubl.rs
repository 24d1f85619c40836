//! Writes an e-invoice in UBL 2.1.

use rust_decimal::Decimal;

use super::e_invoice::{CREDIT_NOTE, EInvoice, SPECIFICATION, tax_category};
use crate::company::Company;
use crate::document::cents;
use crate::xml::{branch, document, each, leaf};

const SCHEMAS: &str = "urn:oasis:names:specification:ubl:schema:xsd";

pub(super) fn xml(invoice: &EInvoice) -> String {
    let (root, quantity) = if invoice.type_code == CREDIT_NOTE {
        ("CreditNote", "Credited")
    } else {
        ("Invoice", "Invoiced")
    };
    let currency = invoice.seller.country.currency();
    let money =
        |name: &str, amount| leaf(&format!("cbc:{name} currencyID=\"{currency}\""), cents(amount));
    let totals = &invoice.totals;
    let preceding = each(invoice.preceding, |other| {
        let facts = [leaf("cbc:ID", &other.number), leaf("cbc:IssueDate", other.issued)];
        branch("cac:BillingReference", &[branch("cac:InvoiceDocumentReference", &facts)])
    });
    let subtotals = each(&totals.groups, |group| {
        branch(
            "cac:TaxSubtotal",
            &[
                money("TaxableAmount", group.net),
                money("TaxAmount", group.tax),
                category("cac:TaxCategory", group.rate),
            ],
        )
    });
    let lines = each(invoice.lines.iter().zip(1..), |(line, place)| {
        branch(
            &format!("cac:{root}Line"),
            &[
                leaf("cbc:ID", place),
                leaf(&format!("cbc:{quantity}Quantity unitCode=\"C62\""), line.quantity),
                money("LineExtensionAmount", line.amount()),
                branch(
                    "cac:Item",
                    &[
                        leaf("cbc:Name", &line.description),
                        category("cac:ClassifiedTaxCategory", line.rate),
                    ],
                ),
                branch("cac:Price", &[money("PriceAmount", line.price)]),
            ],
        )
    });
    let account =
        branch("cac:PayeeFinancialAccount", &[leaf("cbc:ID", invoice.seller.bank.identifier())]);
    let tag = format!(
        "{root} xmlns=\"{SCHEMAS}:{root}-2\" xmlns:cac=\"{SCHEMAS}:CommonAggregateComponents-2\" \
         xmlns:cbc=\"{SCHEMAS}:CommonBasicComponents-2\""
    );
    document(
        &tag,
        &[
            leaf("cbc:CustomizationID", SPECIFICATION),
            leaf("cbc:ID", &invoice.document.number),
            leaf("cbc:IssueDate", invoice.document.issued),
            each(invoice.due, |due| leaf("cbc:DueDate", due)),
            leaf(&format!("cbc:{root}TypeCode"), invoice.type_code),
            leaf("cbc:Note", &invoice.note),
            leaf("cbc:DocumentCurrencyCode", currency),
            leaf("cbc:BuyerReference", &invoice.buyer.customer_number),
            preceding,
            branch("cac:AccountingSupplierParty", &[party(invoice.seller)]),
            branch("cac:AccountingCustomerParty", &[party(invoice.buyer)]),
            branch("cac:PaymentMeans", &[leaf("cbc:PaymentMeansCode", 30), account]),
            each(&invoice.terms, |terms| branch("cac:PaymentTerms", &[leaf("cbc:Note", terms)])),
            branch("cac:TaxTotal", &[money("TaxAmount", totals.tax), subtotals]),
            branch(
                "cac:LegalMonetaryTotal",
                &[
                    money("LineExtensionAmount", totals.net),
                    money("TaxExclusiveAmount", totals.net),
                    money("TaxInclusiveAmount", totals.total()),
                    each(invoice.prepaid, |prepaid| money("PrepaidAmount", prepaid)),
                    money("PayableAmount", invoice.payable()),
                ],
            ),
            lines,
        ],
    )
}

fn party(company: &Company) -> String {
    branch(
        "cac:Party",
        &[
            leaf("cbc:EndpointID schemeID=\"EM\"", company.mailbox()),
            branch(
                "cac:PostalAddress",
                &[
                    leaf("cbc:StreetName", &company.address.street),
                    leaf("cbc:CityName", company.address.town),
                    leaf("cbc:PostalZone", &company.address.postcode),
                    branch(
                        "cac:Country",
                        &[leaf("cbc:IdentificationCode", company.country.code())],
                    ),
                ],
            ),
            branch("cac:PartyTaxScheme", &[leaf("cbc:CompanyID", &company.tax_id), scheme()]),
            branch("cac:PartyLegalEntity", &[leaf("cbc:RegistrationName", &company.name)]),
        ],
    )
}

fn category(tag: &str, rate: Decimal) -> String {
    branch(tag, &[leaf("cbc:ID", tax_category(rate)), leaf("cbc:Percent", rate), scheme()])
}

fn scheme() -> String {
    branch("cac:TaxScheme", &[leaf("cbc:ID", "VAT")])
}
