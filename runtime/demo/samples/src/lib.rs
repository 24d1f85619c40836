//! The papers of an invented bakery, dated around a given day.

mod pdf;

use jiff::ToSpan;
use jiff::civil::Date;

pub use pdf::{pdf, pdf_carrying};

/// Names and contents. The week before `today`'s has two currencies, a credit note, and an invoice
/// that stands in two files. Other invoices lie just outside that week, and one is a scan.
pub fn invoices(today: Date) -> Vec<(&'static str, Vec<u8>)> {
    let last_monday = today - (7 + today.weekday().to_monday_zero_offset()).days();
    let day = |offset: i8| last_monday + offset.days();
    let row = |(offset, rest): (i8, &str)| format!("{},{rest}\n", day(offset));
    let rows = [
        (-1, "Valley Dairy,VD-2207,Invoice,198.40,EUR"),
        (0, "Northfield Flour Mill,NF-1041,Invoice,1284.00,EUR"),
        (1, "Valley Dairy,VD-2231,Invoice,212.75,EUR"),
        (3, "Cloudtill Software,CT-88412,Invoice,49.00,USD"),
        (4, "Valley Dairy,VD-2231-C,Credit note,18.50,EUR"),
        (6, "Harbour Packaging,HP-5520,Invoice,96.30,EUR"),
        (7, "Orchard Fruit,OF-310,Invoice,141.00,EUR"),
    ];
    let table = "Date,Supplier,Invoice number,Type,Total,Currency\n".to_owned();
    let table = table + &rows.map(row).concat();

    let flour = format!(
        "Northfield Flour Mill\n\nINVOICE\nInvoice number: NF-1041\nInvoice date: {}\n\n\
         Description\tQuantity\tUnit price\tAmount\n\
         Wheat flour, 25 kg\t50\t24.00\t1,200.00\n\n\
         \t\tSubtotal\t1,200.00\n\t\tVAT 7%\t84.00\n\t\tTotal\t1,284.00 EUR",
        day(0).strftime("%-d %B %Y")
    );
    let oven = format!(
        "Ofenbau Brandt GmbH\n\nRECHNUNG\nRechnungsnummer: 4471\nRechnungsdatum: {}\n\n\
         Beschreibung\tMenge\tEinzelpreis\tBetrag\n\
         Wartung Etagenofen\t1\t380,00\t380,00\n\n\
         \t\tNetto\t380,00\n\t\tMwSt 19%\t72,20\n\t\tGesamtbetrag\t452,20 EUR",
        day(2).strftime("%d.%m.%Y")
    );
    vec![
        ("purchases.csv", table.into_bytes()),
        ("flour.pdf", pdf(&[&flour])),
        ("oven-service.pdf", pdf(&[&oven])),
        ("market-receipt.pdf", pdf(&[""])),
    ]
}
