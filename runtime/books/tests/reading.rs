//! Files as people save them, and what is counted from each.

#![allow(clippy::unwrap_used)]

use jiff::tz::TimeZone;
use ngari_books::{Hints, Period, Summary, read};
use ngari_samples::pdf;

fn summary_with(hints: &Hints, files: &[(&str, &[u8])]) -> Summary {
    let each = |(name, bytes): &(&str, &[u8])| (name.to_string(), read(name, bytes, hints));
    Summary::of(&files.iter().map(each).collect::<Vec<_>>(), Period::ALL_TIME, &TimeZone::UTC)
}

/// Each counted invoice, then each cause for leaving one out.
fn told(files: &[(&str, &[u8])]) -> String {
    let summary = summary_with(&Hints::default(), files);
    let counted = summary.received.invoices.iter().map(|one| {
        format!(
            "{} {} {} {}",
            one.date,
            one.number.as_deref().unwrap_or("-"),
            one.total,
            one.currency
        )
    });
    let left_out = summary.left_out.iter().map(|one| format!("left out: {}", one.reason));
    counted.chain(left_out).collect::<Vec<_>>().join("; ")
}

fn table(text: &str) -> String {
    told(&[("export.csv", text.as_bytes())])
}

fn page(text: &str) -> String {
    told(&[("invoice.pdf", &pdf(&[text]))])
}

#[track_caller]
fn assert_left_out(told: &str, cause: &str) {
    assert!(told.starts_with("left out: ") && told.contains(cause), "{told}");
}

const ONE: &str = "2026-03-25 A-1 1234.50 EUR";
const HEAD: &str = "Mill Ltd\nINVOICE\nInvoice no: A-1\nDate: 25 March 2026\n";

#[test]
fn a_table_gives_the_same_invoice_however_it_was_saved() {
    for text in [
        "Date,Number,Total,Currency\n2026-03-25,A-1,1234.50,EUR\n",
        "\u{FEFF}Date,Number,Total,Currency\r\n2026-03-25,A-1,1234.5,eur",
        "Date,Number,Total,Currency\r2026-03-25,A-1,1234.50,EUR\r",
        "sep=;\nRechnungsdatum;Rechnungsnummer;Brutto\n25.03.2026;A-1;1.234,50 €\n",
        "Date de facture\tN° de facture\tTotal TTC\n25/03/2026\tA-1\t1\u{202F}234,50 €\n",
        "Purchases, March\n\n INVOICE DATE , Invoice # , Total (EUR) ,\n\"Mar 25, 2026\",A-1,\"1,234.50\",\n",
        "Date,Number,Net,VAT,Currency\n3/25/2026,A-1,1000.00,234.50,EUR\n",
        "Date,Number,Total,VAT,Total due\n2026-03-25,A-1,1000.00 EUR,234.50,1234.50\n",
        "Date,Number,Item,Amount\n2026-03-25,A-1,Rye,617.25 EUR\n2026-03-25,A-1,Oats,617.25 EUR\n",
        "Date,Number,Item,Total\n2026-03-25,A-1,Rye,1234.50 EUR\n2026-03-25,A-1,Oats,1234.50 EUR\n",
        "Date,Number,Type,Status,Total\n2026-03-25,A-1,Flour,Awaiting payment,1234.50 EUR\n",
        "Date,Due date,Number,Total\n2026-03-25,2026-04-25,A-1,EUR 1234.50\n,,,\nTotal,,,1234.50\n",
    ] {
        assert_eq!(table(text), ONE, "{text}");
    }
}

#[test]
fn a_table_may_be_in_a_windows_code_page_or_in_utf_16() {
    let utf16 = "\u{FEFF}Date\tNumber\tTotal\r\n2026-03-25\tA-1\t1234,50 €\r\n".encode_utf16();
    let utf16: Vec<u8> = utf16.flat_map(u16::to_le_bytes).collect();
    let windows =
        b"Datum;Nummer;Lieferant;Betrag\r\n25.03.2026;A-1;B\xe4ckerei M\xfcller;1234,50 \x80\r\n";
    assert_eq!(told(&[("export.txt", &utf16)]), ONE);
    assert_eq!(told(&[("EXPORT.CSV", windows)]), ONE);
}

#[test]
fn a_row_in_doubt_is_left_out_with_its_cause() {
    for (row, cause) in [
        ("2026-02-30,A-1,1.00,EUR,", "is not a date"),
        ("2026-03-25,A-1,,EUR,", "no amount"),
        ("2026-03-25,A-1,about ten,EUR,", "is not an amount"),
        ("2026-03-25,A-1,1.00,,", "currency"),
        ("2026-03-25,A-1,1,234.50,EUR,Paid", "put quotation marks"),
        ("2026-03-25,A-1,1.00,EUR,Void", "is marked"),
        ("2026-03-25,\"A-1,1.00,EUR,\n2026-03-25,A-2,1.00,EUR,", "is not closed"),
    ] {
        assert_left_out(&table(&format!("Date,Number,Total,Currency,Status\n{row}\n")), cause);
    }
}

#[test]
fn a_table_that_may_not_hold_gross_invoices_is_not_counted() {
    for (text, cause) in [
        ("2026-03-25,A-1,1.00 EUR\n", "headings"),
        ("Date,Net\n2026-03-25,1.00 EUR\n", "net amount"),
        ("Date,Amount,VAT\n2026-03-25,100.00 EUR,19.00\n", "may or may not include"),
        ("Date,Amount,VAT 20%\n2026-03-25,100.00 EUR,20.00\n", "may or may not include"),
        ("Datum;Betrag;MwSt-Betrag\n25.03.2026;100,00 €;19,00\n", "may or may not include"),
        ("Date,Description,Amount\n2026-03-25,Mill,-1.00 EUR\n", "bank statement"),
        ("Date,Net,VAT\n2026-03-25,50.00 EUR,19\n", "a rate or an amount"),
        ("Date,Description,Amount,Balance\n2026-03-25,Mill,-1.00 EUR,9.00\n", "bank statement"),
    ] {
        assert_left_out(&table(text), cause);
    }
}

#[test]
fn a_page_gives_the_gross_total_whatever_its_layout() {
    for sums in [
        "Total: EUR 1,234.50",
        "Subtotal\t1,000.00\nVAT 23.45%\t234.50\nTotal\t1,234.50 EUR",
        "Item\tQty\tPrice\tTotal\nFlour\t2\t500.00\t1,000.00\nVAT\t234.50\nTotal EUR\t1,234.50",
        "Total\t1,000.00\nVAT\t234.50\nAmount due\t1,234.50 EUR",
        "Total\t1,000.00 EUR\nVAT\t234.50\nAll told\t1,234.50",
        "Nettobetrag\t1.000,00\n19% USt.\t234,50\nGesamtbetrag inkl. 19% MwSt.\t\t1.234,50 EUR",
        "Service\tDays\tTotal\nDesign\t1\t100.00\nPlease pay\t1,234.50 EUR",
        "Subtotal\t1,000.00\nVAT\t234.50\nDeposit received\t-500.00\nTotal due\t734.50 EUR",
        "Total\t1,234.50 EUR\nDeposit\t200.00\nBalance due\t1,034.50 EUR",
        "Net\tVAT\tGross\n1.000,00\t234,50\t1.234,50 EUR",
        "Due date: 24 April 2026\nTotal weight\t50\nGrand total ...... 1234.50 EUR",
    ] {
        assert_eq!(page(&format!("{HEAD}{sums}")), ONE, "{sums}");
    }
}

#[test]
fn a_row_counts_as_what_its_type_says_and_an_unknown_type_does_not_count() {
    let after_an_invoice = |kind: &str| {
        let rows = format!("2026-03-25,A-1,Bill,1234.50 EUR\n2026-03-25,B-2,{kind},5.00 EUR");
        table(&format!("Date,Number,Type,Total\n{rows}")).replace(&format!("{ONE}; "), "")
    };
    for kind in ["Purchase Credit Note", "PC", "Gutschrift"] {
        assert_eq!(after_an_invoice(kind), "2026-03-25 B-2 -5.00 EUR");
    }
    for kind in ["Bill Payment (Check)", "Estimate", "Factura anulada", "Storno"] {
        assert_left_out(&after_an_invoice(kind), "is marked");
    }
    assert_left_out(&after_an_invoice("Time charge"), "is unknown");
}

#[test]
fn a_page_counts_as_what_the_words_of_its_title_say() {
    let titled =
        |title| page(&format!("{title}\nInvoice no: A-1\n25th March 2026\nTotal: 1234.50 EUR"));
    for title in ["Draft Beer Ltd\nTAX INVOICE", "INVOICE\nOVERDUE", "INVOICE\nPurchase order\tP7"]
    {
        assert_eq!(titled(title), ONE, "{title}");
    }
    for title in ["Tax Credit Note", "ADJUSTMENT NOTE"] {
        assert_eq!(titled(title), "2026-03-25 A-1 -1234.50 EUR");
    }
    for title in ["FINAL REMINDER", "OVERDUE NOTICE", "2. Mahnung", "PRO FORMA VAT INVOICE"] {
        assert_left_out(&titled(title), "not an invoice");
    }
    for title in ["INVOICE (DRAFT)", "INVOICE\nStatus: CANCELLED"] {
        assert_left_out(&titled(title), "cancelled or a draft");
    }
}

#[test]
fn another_file_can_cancel_an_invoice_or_stand_in_for_an_unreadable_one() {
    let row = |status| format!("Date,Number,Total,Status\n2026-03-25,A-1,1234.50 EUR,{status}");
    let (open, void) = (row("Open"), row("Voided"));
    assert_left_out(&told(&[("a.csv", open.as_bytes()), ("b.csv", void.as_bytes())]), "in b.csv");
    assert_eq!(told(&[("a.csv", open.as_bytes()), ("b.pdf", &pdf(&[HEAD]))]), ONE);
}

#[test]
fn a_title_may_hold_the_date_but_another_papers_date_is_not_taken() {
    for title in ["Rechnung Nr. A-1 vom 25.03.2026", "Invoice A-1 of 25 March 2026"] {
        assert_eq!(page(&format!("{title}\nTotal: 1234.50 EUR")), ONE, "{title}");
    }
    for title in ["Rechnung\nRechnung zu Auftrag 7 vom", "CREDIT NOTE\nInvoice no: A-1 of"] {
        assert_left_out(&page(&format!("{title} 25.03.2026\nTotal: 1.00 EUR")), "no date");
    }
}

#[test]
fn a_page_whose_figures_do_not_hold_is_left_out() {
    for (sums, cause) in [
        ("Thank you", "no total"),
        ("Total\t10.00 EUR\nTotal\t12.00 EUR", "several totals"),
        ("Subtotal\t100.00\nVAT\t19.00\nTotal\t191.00 EUR", "do not add up"),
        ("Paid\t200.00\nBalance due\t1,034.50 EUR", "left to pay"),
        ("Work\t120.00\nSettled\t-120.00\nBalance due\t0.00 EUR", "left to pay"),
        ("Previous balance\t120.00\nNew\t80.00\nTotal due\t200.00 EUR", "owed before"),
        ("Total\t100.00 EUR\nLevy\t20.00\nAll told\t120.00", "further down"),
        ("Total\tUSD 120.00\tEUR 110.00", "no total"),
        ("Total\t10.00", "currency"),
    ] {
        assert_left_out(&page(&format!("{HEAD}{sums}")), cause);
    }
    assert_left_out(&page("QUOTE\nDate: 2026-03-25\nTotal: 1.00 EUR"), "not an invoice");
    assert_left_out(&page("INVOICE\nDue date: 2026-03-25\nTotal: 1.00 EUR"), "no date of issue");
}

#[test]
fn one_pdf_may_hold_a_long_invoice_a_credit_note_and_a_scan() {
    let credit = "Mill Ltd\nCREDIT NOTE C-7\nInvoice no: A-1\nDate: 2026-03-26\nTotal: 34.50 EUR";
    let file = pdf(&[HEAD, "Page 2\nTotal: 1,234.50 EUR", credit, ""]);
    let told = told(&[("post.pdf", &file)]);
    let start = format!("{ONE}; 2026-03-26 C-7 -34.50 EUR; left out: it has no text layer");
    assert!(told.starts_with(&start), "{told}");
}

#[test]
fn an_invoice_counts_once_however_many_files_hold_it() {
    let row = b"Date,Supplier,Number,Total\n2026-03-25,MILL LIMITED,a 1,1234.50 EUR\n";
    let paper = pdf(&[&format!("{HEAD}Total: 1,234.50 EUR")]);
    let bare = b"Date,Supplier,Number,Total\n2026-03-25,Mill,1,1234.50 EUR\n";
    let files = [("a.csv", &row[..]), ("b.csv", bare), ("c.pdf", &paper)];
    let summary = summary_with(&Hints::default(), &files);
    assert_eq!((summary.received.count, summary.duplicates), (1, 2));
    assert_eq!(summary.copies, ["b.csv, line 2", "c.pdf"]);
}

#[test]
fn two_suppliers_may_share_a_number_and_two_equal_purchases_are_two() {
    let shared =
        "Date,Supplier,Number,Total\n2026-03-25,Mill,1,5.00 EUR\n2026-03-25,Dairy,1,5.00 EUR\n";
    assert_eq!(table(shared), "2026-03-25 1 5.00 EUR; 2026-03-25 1 5.00 EUR");
    let twice = b"Date,Supplier,Total\n2026-03-25,Mill,5.00 EUR\n2026-03-25,Mill,5.00 EUR\n";
    let summary = summary_with(&Hints::default(), &[("a.csv", twice), ("copy.csv", twice)]);
    assert_eq!((summary.received.count, summary.duplicates), (2, 2));
}

#[test]
fn two_versions_of_an_invoice_that_disagree_are_both_left_out() {
    let row = b"Date,Supplier,Number,Total\n2026-03-25,Mill,A-1,1243.50 EUR\n";
    let told = told(&[("a.csv", row), ("b.pdf", &pdf(&[&format!("{HEAD}Total: 1,234.50 EUR")]))]);
    assert_left_out(&told, "remove the wrong one");
    assert_eq!(told.matches("left out").count(), 2);
}

#[test]
fn the_owners_own_invoices_are_never_added_to_those_received() {
    let hints = Hints { business: Some("Corner Bakery".into()), ..Hints::default() };
    let rows = b"Date,From,To,Total\n2026-03-25,Mill,Corner Bakery,5.00 EUR\n\
                 2026-03-25,Corner Bakery Ltd,Cafe,70.00 EUR\n";
    let summary = summary_with(&hints, &[("all.csv", rows)]);
    assert_eq!(summary.received.totals["EUR"].to_string(), "5.00");
    assert_eq!(summary.issued.totals["EUR"].to_string(), "70.00");
}

#[test]
fn sums_are_exact_and_keep_each_currencys_decimals() {
    let rows = "2026-03-25,0.10 EUR\n".repeat(3) + "2026-03-25,\"1,200 JPY\"\n2026-03-25,1.5 KWD\n";
    let file = format!("Date,Total\n{rows}");
    let totals = summary_with(&Hints::default(), &[("a.csv", file.as_bytes())]).received.totals;
    let expected = serde_json::json!({ "EUR": "0.30", "JPY": "1200", "KWD": "1.500" });
    assert_eq!(serde_json::json!(totals), expected);
}
