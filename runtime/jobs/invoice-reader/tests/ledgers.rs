//! Ledgers as people keep them and as accounting programs export them, and what is read from each.

#![allow(clippy::unwrap_used)]

use jiff::tz::TimeZone;
use ngari_books::invoice::{InvoiceKind, Relation};
use ngari_books::statement::AccountKind;
use ngari_books::{
    ColumnRole, Currency, Direction, DoubtKind, Hints, Invoice, Layout, Reading, RowKind,
};
use rust_xlsxwriter::{Format, Workbook, Worksheet};

fn hints() -> Hints {
    Hints { currency: Currency::from_code("GBP"), ..Hints::default() }
}

fn named(name: &str, text: &str) -> Reading {
    ngari_invoice_reader::read(name, text.as_bytes(), &hints())
}

fn read(text: &str) -> Reading {
    named("export.csv", text)
}

fn workbook(sheets: Vec<Worksheet>) -> Reading {
    let mut book = Workbook::new();
    sheets.into_iter().for_each(|sheet| book.push_worksheet(sheet));
    ngari_invoice_reader::read("book.xlsx", &book.save_to_buffer().unwrap(), &hints())
}

/// A sheet of rows with `|` between their cells.
fn sheet(rows: &[&str]) -> Worksheet {
    let mut sheet = Worksheet::new();
    for (row, cells) in (0..).zip(rows) {
        for (column, text) in (0..).zip(cells.split('|')) {
            match text.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number).unwrap(),
                Err(_) => sheet.write(row, column, text).unwrap(),
            };
        }
    }
    sheet
}

/// Each invoice's side, number and total, then each payment, then the kind of each doubt.
fn told(reading: &Reading) -> String {
    let invoices = reading.invoices.iter().map(|it| {
        let side = match it.direction {
            Some(Direction::Issued) => "sale",
            Some(Direction::Received) => "purchase",
            None => "either",
        };
        let receipt = if it.kind == InvoiceKind::Receipt { " receipt" } else { "" };
        format!("{side}{receipt} {} {}", it.number.as_deref().unwrap_or("-"), it.total)
    });
    let payments = reading.statements.iter().flat_map(|statement| {
        assert_eq!(statement.kind, AccountKind::Ledger);
        statement.transactions.iter().map(|it| format!("payment {} [{}]", it.amount, it.text))
    });
    let doubts = reading.left_out.iter().map(|it| format!("{:?}", it.doubt.kind));
    let all = invoices.chain(payments).chain(doubts).chain(reading.unreadable.clone());
    all.collect::<Vec<_>>().join("; ")
}

fn taxes(invoice: &Invoice) -> String {
    let each = invoice.taxes.iter().map(|it| {
        let rate = it.rate.map_or(String::new(), |rate| format!(" at {rate}"));
        format!("{}+{}{rate}", it.net, it.tax)
    });
    each.collect::<Vec<_>>().join("; ")
}

fn paid(invoice: &Invoice) -> String {
    invoice.paid.map_or("unknown".into(), |paid| {
        assert!(paid.is_from_a_ledger);
        format!("{}{}", paid.amount, paid.on.map_or(String::new(), |on| format!(" on {on}")))
    })
}

fn items(invoice: &Invoice) -> Vec<String> {
    invoice.items.iter().map(|it| format!("{} {}", it.description, it.amount)).collect()
}

fn places(reading: &Reading) -> Vec<&str> {
    reading.invoices.iter().map(|it| it.place.as_deref().unwrap()).collect()
}

/// One invoice of 120.00 with some further columns.
fn with(headings: &str, cells: &str) -> Reading {
    read(&format!("Date,Invoice no,Total,{headings}\n2026-03-25,A-1,120.00,{cells}\n"))
}

#[test]
fn a_status_says_whether_an_invoice_is_paid_in_seven_languages() {
    for status in
        ["Paid", "PAID IN FULL", "Bezahlt", "Payée", "Pagata", "Pagada", "Betaald", "Pago"]
    {
        assert_eq!(paid(&with("Status", status).invoices[0]), "120.00", "{status}");
    }
    let unpaid = "Unpaid,Not paid,Open,Overdue,Sent,Awaiting payment,To be paid,Offen,Überfällig,\
        Nicht bezahlt,Impayée,En attente,Da pagare,Non pagata,Pendiente,Openstaand,Em aberto";
    for status in unpaid.split(',') {
        assert_eq!(paid(&with("Status", status).invoices[0]), "0.00", "{status}");
    }
    for status in ["Disputed", "Will be paid soon", ""] {
        assert_eq!(paid(&with("Status", status).invoices[0]), "unknown", "{status}");
    }
}

#[test]
fn a_date_an_amount_or_a_balance_says_how_much_is_paid() {
    for (headings, cells, expected) in [
        ("Paid", "yes", "120.00"),
        ("Paid?", "No", "0.00"),
        ("Bezahlt", "ja", "120.00"),
        ("Paid", "1", "120.00"),
        ("Paid", "2026-04-02", "120.00 on 2026-04-02"),
        ("Date paid", "2026-04-02", "120.00 on 2026-04-02"),
        ("Date paid", "", "0.00"),
        ("Amount paid", "50.00", "50.00"),
        ("Balance", "20.00", "100.00"),
        ("Paid,Due", "50.00,70.00", "50.00"),
        ("Status,Open balance", "Partially paid,70.00", "50.00"),
        ("Status,Date paid", "Sent,2026-04-02", "120.00 on 2026-04-02"),
        ("Status,Date paid", "Paid,", "120.00"),
        ("Notes", "paid?", "unknown"),
    ] {
        assert_eq!(paid(&with(headings, cells).invoices[0]), expected, "{headings}: {cells}");
    }
    assert_eq!(paid(&with("Type,Status", "Credit note,Paid").invoices[0]), "-120.00");
}

#[test]
fn a_running_balance_says_nothing_of_payment() {
    let reading =
        read("Date,Invoice no,Total,Balance\n2026-03-01,1,5.00,5.00\n2026-03-02,2,7.00,12.00");
    assert_eq!(reading.invoices.iter().map(paid).collect::<Vec<_>>(), ["unknown"; 2]);
}

#[test]
fn a_row_that_is_left_out_carries_what_could_be_read() {
    for (headings, cells) in
        [("Status,Balance", "Paid,120.00"), ("Status,Amount paid", "Overdue,50.00 EUR")]
    {
        let reading =
            with(&format!("Customer,Due date,{headings}"), &format!("Cafe,2026-04-25,{cells}"));
        assert_eq!(told(&reading), "Unclear");
        let known = serde_json::json!(reading.left_out[0].doubt.known);
        let fields = ["number", "party", "direction", "due", "currency", "total", "is_credit"];
        assert_eq!(
            serde_json::json!(fields.map(|field| &known[field])),
            serde_json::json!(["A-1", "Cafe", "Issued", "2026-04-25", "GBP", "120.00", false])
        );
    }
    let unsure = read("Date,Number,Type,Total\n2026-03-25,C-1,Credit note,1.234 EUR");
    let known = &unsure.left_out[0].doubt.known;
    assert_eq!(
        (&known.total, known.currency.as_deref(), known.is_credit),
        (&None, Some("EUR"), Some(true))
    );
    assert_eq!(with("Status", "Voided").left_out[0].doubt.kind, DoubtKind::Void);
    assert_eq!(with("Type", "Estimate").left_out[0].doubt.kind, DoubtKind::NoInvoice);
}

#[test]
fn tax_is_kept_only_where_it_is_stated_and_agrees_with_the_total() {
    for (headings, cells, expected) in [
        ("Net,VAT", "100.00,20.00", "100.00+20.00"),
        ("VAT 20%", "20.00", "100.00+20.00 at 20"),
        ("VAT,VAT rate", "20.00,20%", "100.00+20.00 at 20"),
        ("Net,VAT amount,VAT %", "100,20,0.2", "100.00+20.00 at 20"),
        ("VAT rate", "20", "100.00+20.00 at 20"),
        ("Net,VAT", "96.00,25", "96.00+24.00 at 25"),
        ("Net,VAT", "120.00,", "120.00+0.00"),
        ("Net,VAT,Shipping", "90.00,20.00,10.00", "100.00+20.00"),
        (
            "Net 5%,VAT 5%,Net 25%,VAT 25%",
            "100.00,5.00,12.00,3.00",
            "100.00+5.00 at 5; 12.00+3.00 at 25",
        ),
        ("Net,VAT,Type", "100.00,20.00,Credit note", "-100.00+-20.00"),
        ("Net,VAT", "80.00,20.00", ""),
        ("VAT", "19", ""),
        ("Net", "100.00", ""),
    ] {
        assert_eq!(taxes(&with(headings, cells).invoices[0]), expected, "{headings}: {cells}");
    }
    assert_eq!(items(&with("Description,VAT", "Flour,20.00").invoices[0]), ["Flour 100.00"]);
}

#[test]
fn the_side_comes_from_a_type_a_column_a_title_or_the_files_name_in_that_order() {
    let side = |name: &str, title: &str, headings: &str, cells: &str| {
        told(&named(name, &format!("{title}\nDate,Total,{headings}\n2026-03-25,5.00,{cells}")))
    };
    let (sale, purchase, either) = ("sale - 5.00", "purchase - 5.00", "either - 5.00");
    assert_eq!(side("a.csv", "", "Type,Supplier", "Sale,Cafe"), sale);
    assert_eq!(side("a.csv", "Sales", "Supplier", "Mill"), purchase);
    assert_eq!(side("purchases.csv", "Sales March 2026", "Name", "Cafe"), sale);
    assert_eq!(side("in/SalesInvoices_2026.csv", "", "Name", "Cafe"), sale);
    assert_eq!(side("Eingangsrechnungen.csv", "", "Name", "Mill"), purchase);
    assert_eq!(side("a.csv", "", "Name,Sent to", "Cafe,ann@example.test"), sale);
    assert_eq!(side("a.csv", "Coast Car Sales Ltd", "Name", "Mill"), either);
    assert_eq!(side("sales and purchases.csv", "", "Name", "Mill"), either);
    assert_eq!(with("Name", "Mill").invoices[0].party.as_deref(), Some("Mill"));

    let both = &with("Supplier,Customer", "Mill,Cafe").invoices[0];
    let roles = both.roles.as_ref().unwrap();
    assert_eq!((both.direction, &both.party), (None, &None));
    assert_eq!(
        (roles.seller.name.as_deref(), roles.buyer.name.as_deref()),
        (Some("Mill"), Some("Cafe"))
    );
}

#[test]
fn each_section_has_its_own_title() {
    let text = "Sales\nDate,Name,Total\n2026-03-01,Cafe,5.00\nPurchases\nDate,Name,Total\n2026-03-02,Mill,7.00";
    assert_eq!(told(&read(text)), "sale - 5.00; purchase - 7.00");
}

#[test]
fn a_list_of_credit_notes_lessens_the_invoices_that_it_names() {
    let reading = read(
        "Credit Note Date,Credit Note Number,Invoice Number,Customer Name,Total\n\
         2026-03-25,CN-1,A-1,Cafe,30.00",
    );
    assert_eq!(told(&reading), "sale CN-1 -30.00");
    let cited = &reading.invoices[0].citations[0];
    assert_eq!((&*cited.number, cited.relation), ("A-1", Relation::Credits));
}

#[test]
fn lines_count_once_whether_the_total_is_repeated_or_not() {
    let two_lines = |headings: &str, first: &str, second: &str| {
        let reading =
            read(&format!("Date,Number,Item,{headings}\n2026-03-25,A-1,Rye,{first}\n{second}"));
        assert!(places(&reading).iter().all(|place| *place == "line 2"));
        told(&reading)
    };
    for (headings, first, second) in [
        ("Total", "100.00", "2026-03-25,A-1,Oats,100.00"),
        ("Total", "60.00", "2026-03-25,A-1,Oats,40.00"),
        ("Total", "100.00", ",A-1,Oats,"),
        ("Amount", "60.00", ",A-1,Oats,40.00"),
        ("Line total", "50.00", ",,Rye,50.00"),
        ("Qty,Price,Total", "2,25.00,50.00", "2026-03-25,A-1,Oats,5,10.00,50.00"),
        ("Line amount,Total", "60.00,", "2026-03-25,A-1,Oats,40.00,100.00"),
        ("Amount,Total", "60.00,100.00", ",,Oats,40.00,"),
    ] {
        assert_eq!(two_lines(headings, first, second), "either A-1 100.00", "{headings}: {second}");
    }
    let mixed = "Date,Number,Item,Total\n2026-03-25,1,Rye,6.00\n2026-03-25,1,Oats,4.00\n\
                 2026-03-25,2,Rye,5.00\n2026-03-25,2,Oats,5.00";
    assert_eq!(told(&read(mixed)), "either 1 10.00; Unclear");
}

const XERO: &str = "ContactName,InvoiceNumber,InvoiceDate,DueDate,Total,TaxTotal,InvoiceAmountPaid,\
    InvoiceAmountDue,Description,LineAmount,TaxType,TaxAmount,Currency,Type,Status\n";

#[test]
fn xeros_lines_without_a_number_end_where_they_add_up() {
    let line = |rest| {
        format!(
            "Mill,,25/03/2026,25/04/2026,114.0000,14.0000,14.0000,100.0000,{rest},GBP,Bill,Awaiting Payment\n"
        )
    };
    let flour = line("Flour,60.0000,20% (VAT on Expenses),12.0000");
    let bill = flour.clone() + &line("Gas,40.0000,5% (VAT on Expenses),2.0000");
    let reading = read(&format!("{XERO}{bill}{bill}"));
    assert_eq!(told(&reading), "purchase - 114.00; purchase - 114.00");
    assert_eq!(places(&reading), ["line 2", "line 4"]);
    let first = &reading.invoices[0];
    assert_eq!(taxes(first), "40.00+2.00 at 5; 60.00+12.00 at 20");
    assert_eq!(
        (paid(first), items(first).join(", ")),
        ("14.00".into(), "Flour 60.00, Gas 40.00".into())
    );
    assert_eq!(told(&read(&format!("{XERO}{flour}{flour}"))), "Unclear");
}

#[test]
fn freshbooks_zoho_and_invoice_ninja_give_the_same_invoice() {
    for text in [
        "Client Name,Invoice #,Date Issued,Date Due,Invoice Status,Date Paid,Item Name,Rate,Quantity,\
         Line Subtotal,Tax 1 Type,Tax 1 Amount,Tax 2 Type,Tax 2 Amount,Line Total,Currency\n\
         Cafe,21,2026-03-14,2026-04-14,paid,,Buns,1.00,50,50.00,VAT,10.00,,0.00,60.00,GBP\n\
         Cafe,21,2026-03-14,2026-04-14,paid,,Buns,1.00,50,50.00,VAT,10.00,,0.00,60.00,GBP",
        "Invoice Date,Invoice ID,Invoice Number,Invoice Status,Customer Name,Due Date,Currency Code,\
         Item Name,Item Total,Item Tax,Item Tax Amount,SubTotal,Total,Balance\n\
         2026-03-14,9000001,21,Closed,Cafe,2026-04-14,GBP,Buns,70.00,VAT,14.00,100.00,120.00,0.00\n\
         2026-03-14,9000001,21,Closed,Cafe,2026-04-14,GBP,Rye,30.00,VAT,6.00,100.00,120.00,0.00",
        "Client Name,Invoice Invoice Number,Invoice Amount,Invoice Balance,Invoice Paid to Date,\
         Invoice Date,Invoice Due Date,Invoice Status,Invoice Tax Amount,Client Currency\n\
         Cafe,21,120.00,0.00,120.00,2026-03-14,2026-04-14,Paid,20.00,GBP",
    ] {
        let reading = read(text);
        assert_eq!(told(&reading), "sale 21 120.00", "{text}");
        let invoice = &reading.invoices[0];
        assert_eq!([taxes(invoice), paid(invoice)], ["100.00+20.00", "120.00"], "{text}");
        assert_eq!(invoice.due.unwrap().to_string(), "2026-04-14");
    }
}

#[test]
fn quickbooks_types_say_what_each_row_is_whatever_its_sign() {
    let reading = read(
        "Shop LLC\nTransaction List by Date\n\nDate,Transaction type,Num,Name,Split,Amount\n\
         03/13/2026,Invoice,1,Cafe,Services,250.00\n03/14/2026,Payment,88,Cafe,,100.00\n\
         03/15/2026,Expense,,Mill,Flour,-18.00\n03/16/2026,Expense,,Garage,Fuel,40.00\n\
         03/17/2026,Bill,B-7,Dairy,Milk,64.00\n03/18/2026,Bill Payment (Check),5,Dairy,,-64.00\n\
         03/19/2026,Credit Memo,2,Cafe,Services,-5.00\n03/20/2026,Sales Receipt,3,Ann,Sales,9.00\n\
         03/21/2026,Deposit,,,-Split-,109.00\n03/22/2026,Check,6,Bank,Van loan,-300.00\n\
         ,,,,TOTAL,85.00",
    );
    assert_eq!(
        told(&reading),
        "sale 1 250.00; purchase receipt - 18.00; purchase receipt - 40.00; purchase B-7 64.00; \
         sale 2 -5.00; sale receipt 3 9.00; payment 100.00 []; payment -64.00 []; NoInvoice; NoInvoice"
    );
    assert_eq!(paid(&reading.invoices[1]), "18.00 on 2026-03-15");
}

#[test]
fn a_double_entry_counts_once() {
    let wave = read(
        "Transaction ID,Transaction Date,Account Name,Debit Amount (Two Column Approach),\
         Credit Amount (Two Column Approach),Customer,Vendor,Invoice Number,Bill Number,Account Group\n\
         1,2026-03-14,Catering,,100.00,Cafe,,21,,Income\n1,2026-03-14,VAT,,20.00,Cafe,,21,,Liability\n\
         1,2026-03-14,Accounts Receivable,120.00,,Cafe,,21,,Asset\n\
         2,2026-03-15,Flour,30.00,,,Mill,,B-7,Expense\n2,2026-03-15,Accounts Payable,,30.00,,Mill,,B-7,Liability\n\
         3,2026-03-16,Cash on Hand,50.00,,,,,,Asset\n3,2026-03-16,Accounts Receivable,,50.00,Cafe,,21,,Asset\n\
         4,2026-03-17,Fuel,8.00,,,,,,Expense\n4,2026-03-17,Cash on Hand,,8.00,,,,,Asset\n\
         5,2026-03-18,Savings,9.00,,,,,,Asset\n5,2026-03-18,Cash on Hand,,9.00,,,,,Asset\n\
         6,2026-03-19,Catering,,70.00,Cafe,,22,,Income",
    );
    assert_eq!(
        told(&wave),
        "sale 21 120.00; purchase B-7 30.00; purchase receipt - 8.00; payment 50.00 [21]; Unclear"
    );
    assert_eq!(taxes(&wave.invoices[0]), "100.00+20.00");
    assert_eq!(places(&wave), ["line 2", "line 5", "line 9"]);

    let journal = "Date,Transaction Type,Num,Name,Account,Debit,Credit\n\
        03/13/2026,Invoice,1,Cafe,Accounts Receivable (A/R),250.00,\n,,,,Design,,250.00\n,,,,,250.00,250.00";
    assert_eq!(told(&read(journal)), "sale 1 250.00");
}

#[test]
fn a_list_of_payments_adds_no_invoice() {
    let rows = "Invoice Number,Amount,Date\nCafe,9,120.00,2026-03-20";
    assert_eq!(told(&read(&format!("Payments\nClient,{rows}"))), "payment 120.00 [9]");
    assert_eq!(told(&named("payments.csv", &format!("Vendor,{rows}"))), "payment -120.00 [9]");
    assert_eq!(
        told(&named("payments received.csv", &format!("Name,{rows}"))),
        "payment 120.00 [9]"
    );
    assert_eq!(told(&named("payments.csv", &format!("Name,{rows}"))), "Payment");
    assert_eq!(told(&named("payments due.csv", &format!("Vendor,{rows}"))), "purchase 9 120.00");

    let for_two = "Payment Number,Date,Vendor Name,Amount,Bill Number\n\
                   1,2026-03-20,Mill,100.00,B-1\n1,2026-03-20,Mill,100.00,B-2";
    assert_eq!(told(&read(for_two)), "payment -100.00 [B-2 B-1]");

    let zoho = read(
        "Payment Number,Date,Customer Name,Amount,Amount Applied to Invoice,Invoice Number,Invoice Date\n\
         1,2026-03-20,Cafe,100.00,60.00,A-1,2026-01-05\n1,2026-03-20,Cafe,100.00,40.00,A-2,2026-02-05",
    );
    assert_eq!(told(&zoho), "payment 60.00 [A-1]; payment 40.00 [A-2]");
    let statement = &zoho.statements[0];
    assert_eq!((statement.currency, statement.transactions[0].date.month()), (None, 3));
}

fn datev(year_and_days: &str, rows: &str) -> Reading {
    read(&format!(
        "\"EXTF\";700;21;\"Buchungsstapel\";9;;;;;;1001;456;{year_and_days};;;1;;0;\"EUR\"\n\
         Umsatz (ohne Soll/Haben-Kz);Soll/Haben-Kennzeichen;Konto;Gegenkonto (ohne BU-Schlüssel);\
         BU-Schlüssel;Belegdatum;Belegfeld 1\n{rows}"
    ))
}

#[test]
fn a_datev_batch_is_read_by_its_accounts_in_either_chart() {
    for [sales, reduced, costs, bank] in [[8400, 8300, 4930, 1200], [4400, 4300, 6815, 1800]] {
        let reading = datev(
            "20260101;4;20260301;20260331",
            &format!(
                "119,00;S;10000;{sales};;1703;R1\n107,00;H;{reduced};10000;;1703;R1\n\
                 59,50;H;70001;{costs};9;1803;E7\n11,90;H;10000;{sales};;1903;G1\n\
                 226,00;S;{bank};10000;;2503;R1\n59,50;S;70001;{bank};;2603;E7\n\
                 5,00;H;{bank};{costs};;2703;"
            ),
        );
        assert_eq!(
            told(&reading),
            "sale R1 226.00; purchase E7 59.50; sale G1 -11.90; purchase receipt - 5.00; \
             payment 226.00 [R1]; payment -59.50 [E7]"
        );
        assert_eq!(taxes(&reading.invoices[0]), "100.00+7.00 at 7; 100.00+19.00 at 19");
        assert_eq!(taxes(&reading.invoices[1]), "50.00+9.50 at 19");
    }
}

#[test]
fn a_datev_date_lies_in_the_fiscal_year_and_a_doubtful_booking_is_left_out() {
    let year = "20250701;4;20250701;20260630";
    let reading = datev(year, "1,00;S;10000;8400;;3112;R1\n1,00;S;10000;8400;;201;R2");
    let days = reading.invoices.iter().map(|it| it.issued.day(&TimeZone::UTC).to_string());
    assert_eq!(days.collect::<Vec<_>>(), ["2025-12-31", "2026-01-02"]);
    let reversed = "1,00;S;10000;8400;;3112;R1\n1,00;H;10000;8400;20;3112;R1";
    assert_eq!(told(&datev(year, reversed)), "Unclear; Unclear");
    // This is a purchase in one chart, and something else in the other.
    assert_eq!(told(&datev(year, "5,00;H;1200;4930;;3112;")), "Unclear");
}

#[test]
fn a_sheets_name_gives_the_side_and_is_a_place_only_among_several() {
    let list = |name| {
        let mut sheet = sheet(&["Date|Name|Total", "2026-03-25|Cafe|5"]);
        sheet.set_name(name).unwrap();
        sheet
    };
    let (one, two) =
        (workbook(vec![list("Sales")]), workbook(vec![list("Ventes"), list("Achats")]));
    assert_eq!((&*told(&one), places(&one)), ("sale - 5.00", vec!["line 2"]));
    assert_eq!(told(&two), "sale - 5.00; purchase - 5.00");
    assert_eq!(places(&two)[1], "sheet Achats, line 2");
}

#[test]
fn a_cells_format_may_be_all_that_names_its_currency() {
    for (format, currency) in [
        (r"#,##0.00\ [$€-407]", "EUR"),
        (r#"_-"€"* #,##0.00_-;\-"€"* #,##0.00_-"#, "EUR"),
        ("[$$-1009]#,##0.00", "CAD"),
        (r#"#,##0.00 "CHF""#, "CHF"),
        ("[$-409]#,##0.00", "GBP"),
        ("#,##0.00_€", "GBP"),
    ] {
        let mut sheet = sheet(&["Date|Total", "2026-03-25"]);
        sheet.write_with_format(1, 1, 1234.5, &Format::new().set_num_format(format)).unwrap();
        let invoice = &workbook(vec![sheet]).invoices[0];
        assert_eq!(
            format!("{} {}", invoice.total, invoice.currency),
            format!("1234.50 {currency}")
        );
    }
}

#[test]
fn a_merged_name_holds_for_each_row_and_a_merged_amount_counts_once() {
    let mut sheet = sheet(&[
        "|Invoice||Amount (EUR)",
        "|Number|Date|Net|VAT|Gross",
        "|F1|2026-03-14|100|20|120",
        "|F2|2026-03-15|200|40|240",
        "|F3|2026-03-16",
    ]);
    let plain = Format::new();
    sheet.merge_range(0, 0, 1, 0, "Supplier", &plain).unwrap();
    sheet.merge_range(2, 0, 4, 0, "Mill", &plain).unwrap();
    sheet.merge_range(3, 5, 4, 5, "240.00", &plain).unwrap();
    let reading = workbook(vec![sheet]);
    assert_eq!(told(&reading), "purchase F1 120.00; purchase F2 240.00; Unclear");
    let second = &reading.invoices[1];
    assert_eq!((second.party.as_deref(), second.currency.code()), (Some("Mill"), "EUR"));
}

#[test]
fn an_invoice_on_a_sheet_is_one_invoice_and_not_one_for_each_day_of_work() {
    let work = ["Date|Description|Amount (GBP)", "2026-02-23|Floors|300", "2026-03-09|Windows|200"];
    let head = ["Reed Cleaning", "INVOICE", "Invoice No:|SR-31", "Invoice date:|2026-03-31"];
    let sums = ["|Subtotal|500", "|VAT 20%|100", "|Total|600"];
    let reading = workbook(vec![sheet(&[&head[..], &work, &sums].concat())]);
    let [invoice] = &reading.invoices[..] else { panic!("{}", told(&reading)) };
    assert_eq!(
        format!("{} {}", invoice.issued.day(&TimeZone::UTC), invoice.total),
        "2026-03-31 600.00"
    );
    assert_eq!(workbook(vec![sheet(&[&["Invoices"][..], &work].concat())]).invoices.len(), 2);
}

#[test]
fn an_unknown_table_is_asked_about_and_then_read_as_the_owner_says() {
    let text = "Our list\nWhen;Who;Invoice no;How much (€);Done\n25.03.2026;Cafe;7;12,50;Paid\n";
    let asked = read(text);
    assert!(asked.unreadable.unwrap().contains("headings"));
    let [question] = &asked.unknown_tables[..] else { panic!() };
    assert_eq!(
        (&*question.key, &*question.example[1]),
        ("when|who|invoiceno|howmuch|done", "Cafe")
    );

    let answered = |rows| {
        use ColumnRole::{Date, Number, Party, Status, Total};
        let layout =
            Layout { rows, columns: [Date, Party, Number, Total, Status].map(Some).into() };
        let hints = Hints { layouts: [(question.key.clone(), layout)].into(), ..hints() };
        ngari_invoice_reader::read("export.csv", text.as_bytes(), &hints)
    };
    let sales = answered(RowKind::Sales);
    assert_eq!((&*told(&sales), places(&sales)), ("sale 7 12.50", vec!["line 3"]));
    assert_eq!((sales.invoices[0].currency.code(), &*paid(&sales.invoices[0])), ("EUR", "12.50"));
    let other = answered(RowKind::Other);
    assert!(other.is_empty() && other.unknown_tables.is_empty());
}

#[test]
fn an_expense_that_was_made_for_a_client_is_a_purchase() {
    let text = "Expenses,,\nClient,Date,Amount\nPier Cafe,2026-03-25,5.00 EUR\n";
    let reading =
        ngari_invoice_reader::read("a.csv", text.as_bytes(), &ngari_books::Hints::default());
    assert_eq!(reading.invoices[0].direction, Some(ngari_books::Direction::Received));
}
