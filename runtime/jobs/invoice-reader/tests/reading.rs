//! Files as people save them, and what is counted from each.

#![allow(clippy::unwrap_used)]

use jiff::civil::date;
use ngari_books::{Hints, Ledger, Owner, Period, Query, Source, Summary};
use ngari_invoice_reader::read;
use ngari_samples::pdf;

fn summary_with(hints: &Hints, files: &[(&str, &[u8])]) -> Summary<'static> {
    let readings: Vec<_> = files.iter().map(|(name, bytes)| read(name, bytes, hints)).collect();
    let sources = files.iter().zip(&readings).map(|((path, _), reading)| Source {
        path,
        reading,
        is_fetched: false,
    });
    let owner =
        Owner { business: hints.business.clone(), currency: hints.currency, ..Owner::default() };
    let ledger = Box::leak(Box::new(Ledger::of(&Vec::from_iter(sources), owner)));
    ledger.summary(Query::of(Period::ALL_TIME, date(2026, 12, 31)))
}

/// Each counted invoice, then each cause for leaving one out.
fn told(files: &[(&str, &[u8])]) -> String {
    let summary = summary_with(&Hints::default(), files);
    let counted = summary.received.invoices.iter().map(|one| {
        format!("{} {} {} {}", one.date, one.number.unwrap_or("-"), one.total, one.currency)
    });
    let left_out = summary.caveats.left_out.iter().map(|one| format!("left out: {}", one.reason));
    counted.chain(left_out).collect::<Vec<_>>().join("; ")
}

fn table(text: &str) -> String {
    told(&[("export.csv", text.as_bytes())])
}

/// The samples' font has only ASCII.
fn page(text: &str) -> String {
    match text.is_ascii() {
        true => told(&[("invoice.pdf", &pdf(&[text]))]),
        false => told(&[("invoice.txt", text.as_bytes())]),
    }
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
        ("Date,Net,VAT\n2026-03-25,50.00 EUR,19\n", "a rate or an amount"),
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
        "Endbetrag\n1000,00 EUR\n234,50 EUR\n1234,50 EUR",
        "Netto: 1000,00 EUR\nUSt: 234,50 EUR\nBrutto: 1234,50 EUR ---",
        "Total due (EUR)\n1234.50",
        "Subtotal\t1100.00\nDiscount of 100 off\t-100.00\nVAT\t234.50\nTotal\t1234.50 EUR",
        "Total = EUR 1234.50",
        "Total:\t234.50EUR 1,234.50EUR",
        "Subtotal: 1300.00\nDiscount (5%): -65.50\nTotal due: 1234.50 EUR",
        "Order KR87654321012\nPreis/EUR\nTotal\t1234.50",
        "Totaal inclusief BTW:\t€ 1.234,50\nBTW (21%):\t€ 214,25",
        "Total (sans commission) : 1000 €\nTotal à payer : 1234.50 €",
        "Total for the agreed works\t1234.50 EUR",
        "Total HT\t1234,50 €\nTVA non applicable, art. 293 B du CGI",
        "Subtotal\t1000.00\nState tax\t234.50\nAll told\t1234.50 EUR",
        "Work\t1000,00\nMwSt.19 %\t234,50\nGesamtbetrag\t1234,50 €\nAbsetzbar 9.999,00",
        "Subtotal\t1234.50\nAmount paid\t-234.50\nBalance due\t1000.00 EUR",
        "Subtotal (work)\t600.00\nSubtotal (parts)\t400.00\nVAT\t234.50\nTotal due\t1234.50 EUR",
        "Total\t1000.00\nTotal\t234.50\nTotal\t1234.50 EUR",
        "00153 Roma (RM)\nImporto €\nTotale\t1234,50",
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
    for kind in ["Estimate", "Factura anulada", "Storno"] {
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
    for title in [
        "Rechnung Nr. A-1 vom 25.03.2026",
        "Invoice A-1 of 25 March 2026",
        "Teilrechnung (326) Nr. A-1 vom 25.03.2026",
        "Rechnung\tNr.\tA-1 vom\t25.03.2026",
        "W A R E N R E C H N U N G\nBeleg-Nr\t: A-1\nBeleg-Datum\t:\t25.03.2026",
    ] {
        assert_eq!(page(&format!("{title}\nTotal: 1234.50 EUR")), ONE, "{title}");
    }
    for title in ["Rechnung\nRechnung zu Auftrag 7 vom", "CREDIT NOTE\nInvoice no: A-1 of"] {
        assert_left_out(&page(&format!("{title} 25.03.2026\nTotal: 1.00 EUR")), "no date");
    }
}

#[test]
fn a_date_needs_no_label_if_no_other_claims_it() {
    let dated = |head: &str| page(&format!("{head}\nInvoice no: A-1\nTotal: 1234.50 EUR"));
    for head in [
        "Potsdam, den 25.03.2026",
        "Facture du 25/03/2026",
        "Mill Ltd\t25 March 2026",
        "Created: 2026-03-25\nDue: 2026-04-25",
        "69469 Weinheim, 25.03.2026",
        "Le 25/03/2026",
        "Fait à Lyon, le 25/03/2026",
        "Bonjour, voici votre facture du 25 mars 2026 :",
        "Date de la facture : 25 03 2026",
        "Fecha y hora de emisión: 2026-03-25T11:34:25",
        "Rechnungsdatum\n/Lieferdatum\t25 März 2026",
    ] {
        assert_eq!(dated(head), ONE, "{head}");
    }
    for head in [
        "Valid until\t25 March 2026",
        "3/25/26, 11:03 PM",
        "Dispatched:\n25 March 2026",
        "Payable, 25 March 2026",
        "Item\tQty\nRye\t25 March 2026",
    ] {
        assert_left_out(&dated(head), "no date");
    }
}

#[test]
fn a_pages_language_settles_its_dates_and_its_sums_settle_its_marks() {
    assert_eq!(page("Facture\nDate: 03/04/2026\nTotal: 1,00 EUR"), "2026-04-03 - 1.00 EUR");
    assert_left_out(&page("Invoice\nDate: 03/04/2026\nTotal: 1,00 EUR"), "ambiguous");
    assert_eq!(
        page(&format!("{HEAD}Subtotal: $1,000\nTax: $100\nTotal: $1,100")),
        "2026-03-25 A-1 1100.00 USD"
    );
}

#[test]
fn addresses_and_terms_settle_what_a_page_leaves_open_and_the_summary_says_so() {
    let with = |lines| pdf(&[&format!("Invoice\n{lines}\nDate: 03/04/2026\nTotal: $1,500")]);
    for (lines, read_as) in [
        ("Austin, TX 78701", "2026-03-04 - 1500.00 USD"),
        ("ABN 12 345 678 901", "2026-04-03 - 1500.00 AUD"),
        ("Due date: 03/11/2026", "2026-03-04 - 1500.00 USD"),
    ] {
        let files = [("a.pdf", &with(lines)[..])];
        assert_eq!(told(&files), read_as, "{lines}");
        let summary = serde_json::json!(summary_with(&Hints::default(), &files)).to_string();
        assert!(summary.contains("the order of day and month"), "{summary}");
    }
    for lines in ["Austin, TX 78701\nLondon EC1A 1BB", "Toronto, Canada", "Due date: 03/05/2026"] {
        assert_left_out(&told(&[("a.pdf", &with(lines))]), "ambiguous");
    }
}

#[test]
fn a_mention_of_an_invoice_does_not_make_one() {
    let titled = |words| page(&format!("{words}\nDate: 2026-03-25\nTotal: 1.00 EUR"));
    assert_eq!(titled("Customer Invoice"), "2026-03-25 - 1.00 EUR");
    for words in [
        "This is not an invoice",
        "Our quotation for you\nAn invoice follows",
        "Bestellung\nRechnungsadresse",
        "Item\tQty\nSales tax\t0.10\nPay 30 days from date of invoice",
        "We agree to the work, and will send an invoice when it is done",
    ] {
        assert_left_out(&titled(words), "calls it an invoice");
    }
    for words in ["Receipt for your invoice", "Payment receipt\nInvoice no: 7", "Payment received"]
    {
        assert_left_out(&titled(words), "confirms a payment");
    }
    for words in [
        "Zahlungserinnerung zur Rechnung 7\nRechnung Nr. 7",
        "1. Mahnung zu unserer Rechnung Nr. 7 vom 2. Februar\nRechnung Nr. 7",
        "Betreff: 2. Mahnung\nRechnung Nr. 7",
        "ORDER ACKNOWLEDGEMENT\nInvoice no: 7",
    ] {
        assert_left_out(&titled(words), "and not an invoice");
    }
}

#[test]
fn a_credit_note_has_its_own_date_and_a_purchase_date_is_the_last_resort() {
    let of = |head| page(&format!("{head}\nTotal: 1.00 EUR"));
    let credit = "Nota di credito n. 2\nData: 25.03.2026\nData fattura: 01.02.2026";
    assert_eq!(of(credit), "2026-03-25 2 -1.00 EUR");
    assert_eq!(of("Invoice\n25 March 2026\nPurchase date: 2026-02-02"), "2026-03-25 - 1.00 EUR");
    assert_eq!(of("Invoice\nPurchase date: 2026-02-02"), "2026-02-02 - 1.00 EUR");
}

#[test]
fn a_pdf_that_was_cut_off_is_not_read_in_part() {
    let file = pdf(&[&format!("{HEAD}Total: 1.00 EUR"), "Grand total: 2.00 EUR"]);
    assert_left_out(&told(&[("a.pdf", &file[..file.len() - 40])]), "its end is missing");
}

#[test]
fn a_page_whose_figures_do_not_hold_is_left_out() {
    for (sums, cause) in [
        ("Thank you", "no total"),
        ("Total - 10.00 EUR", "nothing else on it is negative"),
        ("Total\t1,100 EUR", "ambiguous"),
        ("Endbetrag\n1000,00 EUR\n234,50 EUR", "no total"),
        ("Self-billing\nTotal\t10.00 EUR", "self-billed"),
        ("Total\t10.00 EUR\nTotal\t12.00 EUR", "several totals"),
        ("Subtotal\t100.00\nVAT\t19.00\nTotal\t191.00 EUR", "do not add up"),
        ("Paid\t200.00\nBalance due\t1,034.50 EUR", "left to pay"),
        ("Work\t120.00\nSettled\t-120.00\nBalance due\t0.00 EUR", "left to pay"),
        ("Previous balance\t120.00\nNew\t80.00\nTotal due\t200.00 EUR", "owed before"),
        ("Total\t100.00 EUR\nLevy\t20.00\nAll told\t120.00", "further down"),
        ("Total\t107.00 EUR\t107.00 EUR\t17.08 EUR", "no total"),
        ("Total\tUSD 120.00\tEUR 110.00", "no total"),
        ("Total\t10.00", "currency"),
        ("Rye\t4.32 KGS\nPHP training\t10.00\nTotal\t10.00", "names no currency"),
        ("Subtotal\t100.00 EUR", "no total"),
        ("Contract total\t500.00 EUR\nThis stage\t50.00", "no total"),
        ("Subtotal\t500.00 EUR\nLess\t50.00\nReverse charge", "no total"),
        ("Our deposit of May\t300.00\nBalance owed\t700.00 EUR", "left to pay"),
        ("Work\t1000.00\nReceived up front\t300.00\nBalance owed\t700.00 EUR", "left to pay"),
        ("Total incl. VAT\t121.00\nShipping\t6.95\nTotal\t127.95 EUR", "several totals"),
        ("Total of the first part\t10.00 EUR\nRye\t20.00", "no total"),
        ("Total for the works\t100.00 EUR\nVAT\t19.00", "no total"),
        ("Gross amount\t100.00\nLevy\t9.00\nTotal due\t109.00 EUR", "further down"),
    ] {
        assert_left_out(&page(&format!("{HEAD}{sums}")), cause);
    }
    assert_left_out(&page("Faktura VAT 7\nDo zaplaty 12,00 zl"), "calls it an invoice");
    assert_left_out(&page("QUOTE\nDate: 2026-03-25\nTotal: 1.00 EUR"), "not an invoice");
    assert_left_out(&page("INVOICE\nDue date: 2026-03-25\nTotal: 1.00 EUR"), "no date of issue");
}

#[test]
fn a_text_in_an_unknown_language_is_named_if_its_title_is_an_invoices() {
    let text = |title| format!("{title}\nData wystawienia: 2026-03-25\nRazem: 1234,50 PLN");
    for title in ["Faktura VAT 12/2026", "LASKU", "Számla"] {
        assert_left_out(&told(&[("a.txt", text(title).as_bytes())]), "calls it an invoice");
    }
    assert_eq!(told(&[("a.txt", text("Notatka").as_bytes())]), "");
}

#[test]
fn one_pdf_may_hold_a_long_invoice_a_credit_note_and_a_scan() {
    let credit = "Mill Ltd\nCREDIT NOTE C-7\nInvoice no: A-1\nDate: 2026-03-26\nTotal: 34.50 EUR";
    let file = pdf(&[HEAD, "Page 2\nNo. B7\nTotal: 1,234.50 EUR", credit, ""]);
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
    assert_left_out(&told, "remove or correct the wrong one");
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

#[test]
fn an_e_invoice_is_read_by_its_names_and_checked_by_its_sums() {
    let ubl = |root: &str, gross: &str| {
        format!(
            "<{root} xmlns='urn:oasis:names:specification:ubl:schema:xsd:{root}-2'><ID>A-1</ID>\
             <IssueDate>2026-03-25</IssueDate><DocumentCurrencyCode>EUR</DocumentCurrencyCode>\
             <TaxTotal><TaxAmount currencyID='SEK'>9</TaxAmount></TaxTotal>\
             <TaxTotal><TaxAmount currencyID='EUR'>234.5</TaxAmount></TaxTotal><LegalMonetaryTotal>\
             <TaxExclusiveAmount>1000</TaxExclusiveAmount><TaxInclusiveAmount>{gross}</TaxInclusiveAmount>\
             <PayableAmount>34.50</PayableAmount></LegalMonetaryTotal></{root}>"
        )
    };
    let cii = "<CrossIndustryInvoice><ExchangedDocument><ID>A-1</ID><TypeCode>380</TypeCode>\
        <IssueDateTime><DateTimeString>20260325</DateTimeString></IssueDateTime></ExchangedDocument>\
        <SupplyChainTradeTransaction><ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>\
        <SpecifiedTradeSettlementHeaderMonetarySummation><GrandTotalAmount>1234.50</GrandTotalAmount>\
        </SpecifiedTradeSettlementHeaderMonetarySummation></ApplicableHeaderTradeSettlement>\
        </SupplyChainTradeTransaction></CrossIndustryInvoice>";
    let xml = |text: &str| told(&[("a.xml", text.as_bytes())]);
    assert_eq!([xml(&ubl("Invoice", "1234.50")), xml(cii)], [ONE; 2]);
    assert_eq!(xml(&ubl("CreditNote", "1234.50")), "2026-03-25 A-1 -1234.50 EUR");
    assert_left_out(&xml(&ubl("Invoice", "1243.50")), "do not add up");
    assert_left_out(&xml("<Order/>"), "no e-invoice");
    assert_eq!(told(&[("a.pdf", &ngari_samples::pdf_carrying(&["Thank you"], cii))]), ONE);
}

#[test]
fn a_sum_with_a_date_is_no_invoice() {
    let rows = "Date,Supplier,Number,Total (EUR)\n2026-03-04,Mill,1,100\n2026-03-05,Dairy,2,50\n";
    let (clean, with) = (table(rows), |row: &str| table(&format!("{rows}2026-03-31,{row}\n")));
    for words in ["March total,", "Total March,", "Subtotal,", ",TOTAL", "Summe,"] {
        assert_eq!(with(&format!("{words},150")), clean, "{words}");
        assert!(with(&format!("{words},151")).contains("may be a sum"), "{words}");
    }
    assert!(with("Total,7,150").ends_with("7 150.00 EUR"));
    assert_eq!(
        table("Date,Supplier,Total\n2026-03-04,Total Energies,9 EUR"),
        "2026-03-04 - 9.00 EUR"
    );
}

#[test]
fn a_rounded_number_makes_no_copies_and_a_timesheet_no_invoices() {
    let row = "2026-03-04,2.02603E+11,9 EUR\n";
    assert_eq!(
        table(&format!("Date,Number,Total\n{row}{row}")),
        ["2026-03-04 - 9.00 EUR"; 2].join("; ")
    );
    assert_left_out(&table("Date,Name,Hours,Total\n2026-03-04,A,8,96 EUR\n"), "timesheet");
}
