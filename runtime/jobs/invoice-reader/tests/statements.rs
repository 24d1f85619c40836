//! Statements of banks, cards and payment services, from the bytes of a file.

use ngari_books::statement::{AccountKind, Statement};
use ngari_books::{ColumnRole, DateOrder, DoubtKind, Hints, Layout, Reading, RowKind};

fn read(name: &str, text: &str) -> Reading {
    ngari_invoice_reader::read(name, text.as_bytes(), &Hints::default())
}

/// The only statement of a file of which nothing is left out.
#[track_caller]
fn only(mut reading: Reading) -> Statement {
    let is_clean = reading.invoices.is_empty() && reading.left_out.is_empty();
    assert!(is_clean && reading.statements.len() == 1, "{reading:#?}");
    reading.statements.remove(0)
}

#[track_caller]
fn table(text: &str) -> Statement {
    only(read("export.csv", text))
}

fn rows(statement: &Statement) -> String {
    let rows = statement.transactions.iter().map(|row| format!("{} {:.2}", row.date, row.amount));
    rows.collect::<Vec<_>>().join(", ")
}

fn shown(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

#[track_caller]
fn assert_left_out(reading: &Reading, cause: &str) {
    let [left_out] = &reading.left_out[..] else { panic!("{reading:#?}") };
    assert!(left_out.doubt.reason.contains(cause), "{left_out}");
    assert!(!left_out.doubt.reason.contains("ngari"), "{left_out}");
    assert_eq!(left_out.doubt.kind, DoubtKind::Payment);
    assert!(reading.invoices.is_empty());
}

#[track_caller]
fn assert_refused(reading: &Reading, cause: &str) {
    assert_left_out(reading, cause);
    assert!(reading.statements.is_empty(), "{reading:#?}");
}

/// What most files here hold.
const BOTH: &str = "2026-03-13 -40.50, 2026-03-14 1200.00";

#[test]
fn each_way_of_writing_a_direction_gives_the_same_payments() {
    for text in [
        "Date,Description,Amount\n2026-03-13,Mill,-40.50\n2026-03-14,Cafe,\"1,200.00\"",
        "Date,Description,Amount\n2026-03-14,Cafe,1200\n2026-03-13,Mill,(40.50)",
        "Date,Details,Paid out,Paid in\n13/03/2026,Mill,40.50,\n14/03/2026,Cafe,,1200.00",
        "Date,Details,Debit,Credit\n03/13/2026,Mill,-40.50,0.00\n03/14/2026,Cafe,0.00,1200.00",
        "Date,Details,Amount,Type\n2026-03-13,Mill,40.50,debit\n2026-03-14,Cafe,1200.00,credit",
        "Date,Details,Amount\n13 Mar 2026,Mill,40.50 DR\n14 Mar 2026,Cafe,1200.00 CR",
        "Date,Details,Amount,Balance\n2026-03-12,Opening balance,,100.00\n\
         2026-03-13,Mill,40.50,59.50\n2026-03-14,Cafe,1200.00,1259.50",
        "Buchungstag;Valuta;Verwendungszweck;Umsatz;Soll/Haben\n13.03.26;13.03.26;Mühle;40,50;S\n\
         14.03.26;14.03.26;Café;1.200,00;H",
        "Date;Libellé;Débit euros;Crédit euros\n13/03/2026;Moulin;40,50;\n14/03/2026;Café;;1 200,00",
        "Fecha;Concepto;Importe;Saldo\n14/03/2026;Café;1.200,00;1.259,50\n13/03/2026;Molino;-40,50;59,50",
        "Data contabile;Valuta;Dare;Avere;Causale\n13/03/2026;13/03/2026;40,50;;Mulino\n\
         14/03/2026;14/03/2026;;1.200,00;Bar",
        "Datum;Naam / Omschrijving;Af Bij;Bedrag (EUR)\n20260314;Café;Bij;1200,00\n20260313;Molen;Af;40,50",
        "Data;Histórico;Valor\n13/03/2026;Moinho;40,50 D\n13/03/2026;SALDO DO DIA;59,50 C\n\
         14/03/2026;Café;1.200,00 C",
        "13.03.2026;Mühle;13.03.2026;-40,50;EUR\n14.03.2026;Café;14.03.2026;1200,00;EUR",
    ] {
        assert_eq!(rows(&table(text)), BOTH, "{text}");
    }
}

#[test]
fn a_cards_purchases_are_negative_however_it_writes_them() {
    for text in [
        "Date,Description,Card Member,Amount\n2026-03-13,Mill,A BAKER,40.50\n\
         2026-03-14,PAYMENT RECEIVED - THANK YOU,A BAKER,-1200.00",
        "Trans. Date,Post Date,Description,Amount\n03/12/2026,03/13/2026,Mill,40.50\n\
         03/14/2026,03/14/2026,INTERNET PAYMENT - THANK YOU,-1200.00",
        "Transaction Date,Post Date,Description,Type,Amount\n03/12/2026,03/13/2026,Mill,Sale,-40.50\n\
         03/14/2026,03/14/2026,Payment Thank You,Payment,1200.00",
        "Date,Description,Amount\n2026-03-13,Mill,40.50\n2026-03-14,Direct debit payment,1200.00 CR",
        "Date,Description,Debit,Credit\n2026-03-13,Mill,40.50,\n2026-03-14,Autopay,,-1200.00",
    ] {
        assert_eq!(rows(&table(text)), BOTH, "{text}");
    }
    let owed = "Date,Description,Amount,Balance\n2026-03-13,Mill,40.50,140.50\n\
                2026-03-14,Dairy,9.50,150.00";
    let card = only(read("credit card.csv", owed));
    assert_eq!(rows(&card), "2026-03-13 -40.50, 2026-03-14 -9.50");
    assert_eq!(shown(card.transactions[1].balance), "-150.00");
    assert!(card.assumed.is_some());
}

#[test]
fn a_statement_whose_signs_cannot_be_told_is_left_out() {
    for text in [
        "Date,Description,Amount\n2026-03-13,Mill,40.50\n2026-03-14,Cafe,1200.00",
        "Fecha;Concepto;Importe;Signo\n13/03/2026;Molino;40,50;C\n14/03/2026;Café;9,00;A",
        "Date,Details,Debit,Credit,Balance\n2026-03-13,A,5.00,,105.00\n2026-03-14,B,7.00,,112.00",
    ] {
        let reading = read("statement.csv", text);
        assert_refused(&reading, "money in and money out");
        assert_eq!(reading.left_out[0].doubt.dates.len(), 2);
    }
}

#[test]
fn mostly_positive_amounts_are_never_silently_taken_as_received() {
    let text = "Trans. Date,Post Date,Description,Amount\n2026-03-12,2026-03-13,Mill,40.50\n\
                2026-03-13,2026-03-14,Dairy,9.00\n2026-03-14,2026-03-15,Inn,-9.00";
    assert_refused(&read("a.csv", text), "money in and money out");
    let first_amount = |text: &str| table(text).transactions[0].amount.to_string();
    assert_eq!(first_amount(&text.replace("Mill", "Purchase at Mill")), "-40.50");
    assert_eq!(first_amount(&text.replace("Inn", "Payment received")), "-40.50");
    assert_eq!(first_amount(&text.replace("Inn", "Standing order")), "40.50");
    assert!(only(read("bank.csv", &text.replace("Post Date", "Seen"))).assumed.is_some());
}

#[test]
fn a_suppliers_statement_of_account_gives_neither_payments_nor_invoices() {
    for text in [
        "Date,Details,Debit,Credit,Balance\n2026-03-01,Invoice 1,100.00,,100.00\n\
         2026-03-09,Payment,,60.00,40.00\n2026-03-11,Invoice 2,50.00,,90.00",
        "Date,Details,Amount,Balance\n2026-03-01,Invoice 1,100.00,100.00\n\
         2026-03-09,Payment received,-60.00,40.00\n2026-03-11,Invoice 2,50.00,90.00",
    ] {
        let reading = read("statement.csv", text);
        assert!(reading.statements.is_empty() && reading.invoices.is_empty(), "{text}");
        assert_eq!(reading.left_out[0].doubt.kind, DoubtKind::NoInvoice);
    }
    let banks = "Date,Details,Debit,Credit,Balance\n2026-03-13,Invoice 1,40.50,,59.50\n\
                 2026-03-14,Payment received,,1200.00,1259.50";
    assert_eq!(rows(&table(banks)), BOTH);
}

#[test]
fn a_row_without_an_amount_is_a_notice_only_if_the_balance_stays() {
    let text = "Date,Details,Amount,Balance\n2026-03-13,Mill,-40.50,59.50\n\
                2026-03-13,New rates,,59.50\n2026-03-14,Cafe,1200.00,1259.50";
    assert_eq!(rows(&only(read("named as a workbook.xls", text))), BOTH);
    assert_left_out(&read("a.csv", &text.replace(",,59.50", ",,50.00")), "has no amount");
}

#[test]
fn the_order_of_day_and_month_is_never_guessed() {
    let text = "Date,Description,Amount\n03/04/2026,Mill,-40.50\n";
    let unclear = read("export.csv", text);
    assert_refused(&unclear, "the day or the month first");
    assert!(unclear.left_out[0].doubt.dates.len() >= 2);

    let hints = Hints { date_order: Some(DateOrder::MonthFirst), ..Hints::default() };
    let by_setting = only(ngari_invoice_reader::read("export.csv", text.as_bytes(), &hints));
    assert_eq!(rows(&by_setting), "2026-03-04 -40.50");
    let by_period = table(&format!("Period: 01/04/2026 to 30/04/2026\n{text}"));
    assert_eq!(rows(&by_period), "2026-04-03 -40.50");
    let by_language = table("Fecha;Concepto;Importe\n03/04/2026;Molino;-40,50");
    assert_eq!(rows(&by_language), "2026-04-03 -40.50");
}

const WITH_PREAMBLE: &str = "Konto:;DE02 1203 0000 0000 2020 51\nZeitraum:;01.03.2026 - 31.03.2026\n\
    Anfangssaldo;100,00 EUR\nEndsaldo;1.259,50 EUR\n\n\
    Buchungsdatum;Status;Zahlungspflichtige*r;Zahlungsempfänger*in;Verwendungszweck;IBAN;Betrag\n\
    15.03.26;Vorgemerkt;Bäckerei;Molkerei;Milch;DE11;-9,00\n\
    14.03.26;Gebucht;Café;Bäckerei;RE-17;DE22;1.200\n\
    13.03.26;Gebucht;Bäckerei;Mühle;Mehl;DE33;-40,50\n";

#[test]
fn a_preamble_gives_the_account_the_period_and_the_balances() {
    let statement = table(WITH_PREAMBLE);
    assert_eq!(rows(&statement), BOTH);
    assert_eq!(shown(statement.account), "DE02120300000000202051");
    assert_eq!(shown(statement.currency), "EUR");
    assert_eq!([statement.from, statement.to].map(shown), ["2026-03-01", "2026-03-31"]);
    assert_eq!([statement.opening, statement.closing].map(shown), ["100.00", "1259.50"]);
    let [spent, received] = &statement.transactions[..] else { panic!() };
    assert_eq!([spent.party.as_ref(), spent.account.as_ref()].map(shown), ["Mühle", "DE33"]);
    assert_eq!((shown(received.party.as_ref()), &*received.text), ("Café".into(), "RE-17"));
    assert_eq!(received.line, 8);
}

#[test]
fn a_statement_that_does_not_add_up_is_left_out() {
    assert_refused(&read("a.csv", &WITH_PREAMBLE.replace("-40,50", "-41,50")), "does not add up");
    assert_left_out(&read("a.sta", &MT940.replace("D40,50", "D41,50")), "does not add up");
    assert_refused(&read("a.xml", &CAMT.replace("1259.50", "1259.00")), "does not add up");
}

#[test]
fn a_row_that_cannot_be_read_is_named_and_the_others_count() {
    for (row, cause) in [
        ("2026-03-15,Dairy,twelve", "is not an amount"),
        ("2026-02-30,Dairy,-12.00", "is not a date"),
        (",Dairy,-12.00", "has no date"),
        ("2026-03-15,Dairy,-1,200.00", "4 cells under 3 headings"),
        ("2026-03-15;Dairy;-12.00", "do not stand under"),
        ("2026-03-15,Dai", "ends in the middle"),
    ] {
        let text =
            format!("Date,Details,Amount\n2026-03-13,Mill,-40.50\n2026-03-14,Cafe,1200\n{row}");
        let reading = read("statement.csv", &text);
        assert_left_out(&reading, cause);
        assert_eq!(shown(reading.left_out[0].place.as_ref()), "line 4");
        assert_eq!(rows(&reading.statements[0]), BOTH);
    }
}

#[test]
fn the_rows_of_a_day_follow_their_running_balance() {
    let statement = table(
        "Date,Description,Amount,Balance\n2026-03-13,Third,-3.00,94.00\n\
         2026-03-13,Second,-2.00,97.00\n2026-03-13,First,-1.00,99.00",
    );
    let texts: Vec<&str> = statement.transactions.iter().map(|row| &*row.text).collect();
    assert_eq!(texts, ["First", "Second", "Third"]);
}

#[test]
fn a_payment_whose_words_look_like_a_summary_is_counted() {
    let text = "Date,Description,Amount\n2026-03-13,TOTAL,-40.50\n2026-03-14,Balance,1200.00\n\
                Total,,1159.50";
    assert_eq!(rows(&table(text)), BOTH);
}

#[test]
fn each_account_and_currency_is_a_statement_of_its_own() {
    for text in [
        "Date,Description,Amount,Currency\n2026-03-13,Mill,-40.50,EUR\n2026-03-14,Cafe,-5.00,GBP",
        "Account number,Date,Memo,Amount\n111,2026-03-13,Mill,-40.50\n222,2026-03-14,Cafe,-5.00",
        "Account:,111\nDate,Memo,Amount\n2026-03-13,Mill,-40.50\n\n\
         Account:,222\nDate,Memo,Amount\n2026-03-14,Cafe,-5.00",
    ] {
        let reading = read("export.csv", text);
        let all: Vec<String> = reading.statements.iter().map(rows).collect();
        assert_eq!(all, ["2026-03-13 -40.50", "2026-03-14 -5.00"], "{reading:#?}");
    }
}

#[test]
fn a_banks_fee_counts_only_if_it_is_taken_on_top_of_the_amount() {
    for (balance, fee) in [("58.50", "1.00"), ("59.50", "0.00")] {
        let statement = table(&format!(
            "Date,Description,Amount,Fee,Balance\n2026-03-12,Cafe,10.00,0.00,100.00\n\
             2026-03-13,Mill,-40.50,1.00,{balance}"
        ));
        assert_eq!(format!("{:.2}", statement.transactions[1].fee), fee);
    }
}

#[test]
fn a_list_of_invoices_or_expenses_is_no_statement() {
    for text in [
        "Date,Description,Amount\n2026-03-13,Flour,40.50\n2026-03-14,Milk,9.00",
        "Date,Description,Amount\n2026-03-13,Flour,40.50\n2026-03-14,Milk,9.00\n2026-03-15,Refund,-9.00",
        "Date,Supplier,Amount\n2026-03-13,Mill,-40.50",
        "Date,Invoice number,Amount,Balance\n2026-03-13,7,40.50,0.00",
        "Date,Number,Name,Amount,Balance\n2026-03-13,7,Cafe,40.50,0.00\n2026-03-14,8,Inn,9.00,9.00",
        "Date,Transaction type,Name,Amount\n2026-03-13,Expense,Mill,-40.50",
        "Date,Source,Description,Debit,Credit\n2026-03-13,Spend Money,Mill,,40.50",
        "Payments\nDate,Name,Amount\n2026-03-13,Mill,-40.50",
        "id,Amount,Currency,Date\nin_1,40.50,eur,2026-03-13",
        "2026-03-13,Flour,40.50\n2026-03-14,Milk,9.00",
        "2026-03-13,Flour,-40.50,-7.00\n2026-03-14,Milk,-9.00,-1.00",
    ] {
        let reading = read("export.csv", text);
        let is_payment = reading.left_out.iter().any(|it| it.doubt.kind == DoubtKind::Payment);
        let is_bank = reading.statements.iter().any(|it| it.kind != AccountKind::Ledger);
        assert!(!is_bank && !is_payment, "{text}");
    }
}

#[test]
fn the_owners_layout_says_whether_a_table_holds_bank_rows() {
    let text = "Kivonat\nNap;Közlemény;Összeg\n2026-03-13;Malom;-40,50\n2026-03-14;Kávézó;1200,00";
    let with = |rows| {
        let columns = [ColumnRole::Date, ColumnRole::Description, ColumnRole::Total].map(Some);
        let layout = Layout { rows, columns: columns.into() };
        let hints =
            Hints { layouts: [("nap|kozlemeny|osszeg".into(), layout)].into(), ..Hints::default() };
        ngari_invoice_reader::read("export.csv", text.as_bytes(), &hints)
    };
    assert_eq!(rows(&only(with(RowKind::BankRows))), BOTH);
    assert!(with(RowKind::Other).statements.is_empty());
}

#[test]
fn paypal_gives_the_rows_that_change_its_balance() {
    for text in [
        "Date,Time,TimeZone,Name,Type,Status,Currency,Gross,Fee,Net,Invoice Number,Balance Impact\n\
         13/03/2026,10:00:00,CET,Mill,General Authorization,Completed,EUR,-40.50,0.00,-40.50,,Memo\n\
         13/03/2026,10:00:01,CET,Mill,Express Checkout,Completed,EUR,-40.50,0.00,-40.50,,Debit\n\
         14/03/2026,10:00:00,CET,Cafe,Payment,Completed,EUR,\"1,200.00\",-30.00,\"1,170.00\",A-17,Credit",
        "Datum,Uhrzeit,Zeitzone,Name,Typ,Status,Währung,Brutto,Gebühr,Netto,Rechnungsnummer\n\
         13.03.2026,10:00:00,CET,Mill,Zahlung,Abgeschlossen,EUR,\"-40,50\",\"0,00\",\"-40,50\",\n\
         14.03.2026,10:00:00,CET,Inn,Zahlung,Ausstehend,EUR,\"5,00\",\"0,00\",\"5,00\",\n\
         14.03.2026,10:00:00,CET,Cafe,Zahlung,Abgeschlossen,EUR,\"1.200,00\",\"-30,00\",\"1.170,00\",A-17",
    ] {
        let statement = table(text);
        assert_eq!((rows(&statement), statement.kind), (BOTH.into(), AccountKind::Processor));
        let received = &statement.transactions[1];
        assert_eq!(received.fee.to_string(), "30.00");
        assert!(received.text.contains("A-17") && shown(received.party.as_ref()) == "Cafe");
    }
}

#[test]
fn stripe_gives_payments_with_their_fees_and_refunds() {
    let payments = "id,Created date (UTC),Amount,Amount Refunded,Currency,Fee,Status,Refunded date (UTC)\n\
        ch_2,2026-03-14 11:00:00,99.00,0.00,gbp,0.00,Failed,\n\
        ch_1,2026-03-13 10:00:00,25.00,5.00,gbp,0.58,Paid,2026-03-20 09:00:00";
    let statement = table(payments);
    assert_eq!(rows(&statement), "2026-03-13 25.00, 2026-03-20 -5.00");
    assert_eq!(statement.transactions[0].fee.to_string(), "0.58");
    assert_eq!((statement.kind, shown(statement.currency)), (AccountKind::Processor, "GBP".into()));
    assert_left_out(&read("a.csv", &payments.replace("2026-03-20 09:00:00", "")), "was refunded");

    let balance = "balance_transaction_id,created_utc,currency,gross,fee,net,reporting_category\n\
        txn_1,2026-03-13 10:00:00,eur,-40.50,0.00,-40.50,payout\n\
        txn_2,2026-03-14 10:00:00,eur,1200.00,18.25,1181.75,charge";
    assert_eq!(rows(&table(balance)), BOTH);
    let payouts = "id,Amount,Created (UTC),Currency,Status\npo_1,40.50,2026-03-13 01:00,eur,paid";
    assert_eq!(rows(&table(payouts)), "2026-03-13 -40.50");
}

const OFX: &str = "OFXHEADER:100\nDATA:OFXSGML\n\n<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>USD\n\
    <BANKACCTFROM><BANKID>1<ACCTID>4711</BANKACCTFROM>\n\
    <BANKTRANLIST><DTSTART>20260301<DTEND>20260331\n\
    <STMTTRN><TRNTYPE>CREDIT<DTPOSTED>20260314230000[-8:PST]<TRNAMT>1200,00<FITID>b<NAME>Cafe</STMTTRN>\n\
    <STMTTRN><TRNTYPE>DEBIT<DTPOSTED>20260313<TRNAMT>-40.50<FITID>a<NAME>Mill &amp; Sons<MEMO>A-17</STMTTRN>\n\
    </BANKTRANLIST><LEDGERBAL><BALAMT>1259.50<DTASOF>20260331</LEDGERBAL>\n\
    </STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>";

#[test]
fn ofx_is_read_with_and_without_end_tags() {
    let statement = only(read("a.qfx", OFX));
    assert_eq!(rows(&statement), BOTH);
    assert_eq!([shown(statement.account), shown(statement.closing)], ["4711", "1259.50"]);
    let spent = &statement.transactions[0];
    assert_eq!(
        (&*spent.text, spent.line, shown(spent.id.as_ref())),
        ("Mill & Sons A-17", 8, "a".into())
    );

    let xml = "<?xml version=\"1.0\"?><OFX><CCSTMTRS><CURDEF>USD</CURDEF><BANKTRANLIST><STMTTRN>\
        <DTPOSTED>20260313</DTPOSTED><TRNAMT>-40.50</TRNAMT><NAME><![CDATA[A <B>]]></NAME></STMTTRN>\
        </BANKTRANLIST></CCSTMTRS></OFX>";
    for name in ["a.ofx", "a.xml"] {
        assert_eq!(only(read(name, xml)).transactions[0].text, "A <B>");
    }
}

#[test]
fn ofx_that_breaks_its_specification_gives_no_wrong_sign_or_id() {
    assert_eq!(rows(&only(read("a.ofx", &OFX.replace("-40.50", "40.50")))), BOTH);
    let same_ids = only(read("a.ofx", &OFX.replace("<FITID>b", "<FITID>a")));
    assert!(same_ids.transactions.iter().all(|row| row.id.is_none()));
    assert_left_out(&read("a.ofx", &OFX.replace("-40.50", "n/a")), "no amount");
    let foreign = OFX.replace("<MEMO>", "<CURRENCY><CURRATE>1.1<CURSYM>EUR</CURRENCY><MEMO>");
    assert_left_out(&read("a.ofx", &foreign), "is in EUR");
    assert_refused(&read("a.ofx", OFX.rsplit_once("<STMTTRN>").unwrap().0), "ends in the middle");
    assert_refused(&read("a.ofx", "Your session has expired."), "neither OFX nor MT940");
}

const CAMT: &str = r#"<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08"><BkToCstmrStmt><Stmt>
<Acct><Id><IBAN>DE02120300000000202051</IBAN></Id></Acct>
<Bal><Tp><CdOrPrtry><Cd>PRCD</Cd></CdOrPrtry></Tp><Amt Ccy="EUR">100.00</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2026-02-28</Dt></Dt></Bal>
<Bal><Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp><Amt Ccy="EUR">1259.50</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2026-03-31</Dt></Dt></Bal>
<Ntry><Amt Ccy="EUR">40.50</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts><BookgDt><Dt>2026-03-13</Dt></BookgDt>
<NtryDtls><TxDtls><RltdPties><Dbtr><Pty><Nm>Bakery</Nm></Pty></Dbtr><Cdtr><Pty><Nm>Mill</Nm></Pty></Cdtr></RltdPties></TxDtls></NtryDtls></Ntry>
<Ntry><Amt Ccy="EUR">1200.00</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts>BOOK</Sts><BookgDt><Dt>2026-03-14</Dt></BookgDt><NtryDtls>
<TxDtls><Amt Ccy="EUR">700.00</Amt><RltdPties><Dbtr><Nm>Cafe</Nm></Dbtr></RltdPties><RmtInf><Ustrd>A-17</Ustrd></RmtInf></TxDtls>
<TxDtls><Amt Ccy="EUR">500.00</Amt><RmtInf><Strd><CdtrRefInf><Ref>RF18</Ref></CdtrRefInf></Strd></RmtInf></TxDtls></NtryDtls></Ntry>
<Ntry><Amt Ccy="EUR">9.00</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts><Cd>PDNG</Cd></Sts></Ntry>
</Stmt></BkToCstmrStmt></Document>"#;

#[test]
fn a_camt_batch_is_split_only_if_its_payments_add_up() {
    let split = only(read("a.xml", CAMT));
    assert_eq!(rows(&split), "2026-03-13 -40.50, 2026-03-14 700.00, 2026-03-14 500.00");
    let parties = split.transactions.iter().map(|row| shown(row.party.as_ref()));
    assert_eq!(Vec::from_iter(parties), ["Mill", "Cafe", ""]);
    assert_eq!([split.from, split.to].map(shown), ["2026-03-01", "2026-03-31"]);

    let whole = only(read("a.xml", &CAMT.replace("700.00", "690.00")));
    assert_eq!((rows(&whole), &*whole.transactions[1].text), (BOTH.into(), "A-17 RF18"));
    assert_refused(&read("a.xml", &CAMT[..600]), "damaged or cut off");
}

const MT940: &str = ":20:1\n:25:12030000/202051\n:28C:1/1\n:60F:C260228EUR100,\n\
    :61:2603120313D40,50NTRFNONREF//1\n\
    :86:116?00UEBERWEISUNG?20SVWZ+Mehl und Hefe, Rechn. ?21A-17?31DE33?32Muehle am B\nach\n\
    :62M:C260313EUR59,50\n-\n:20:2\n:25:12030000/202051\n:28C:1/2\n:60M:C260313EUR59,50\n\
    :61:260314CR1200,NTRFEREF\n:86:/CNTP/NL22/ABNANL2A/Cafe///REMI/USTD//B-4/\n\
    :62F:C260331EUR1259,50\n-\n";

#[test]
fn the_pages_of_mt940_make_one_statement() {
    for name in ["a.sta", "a.mt940", "a.940", "a.txt"] {
        let statement = only(read(name, MT940));
        assert_eq!(rows(&statement), BOTH);
        assert_eq!([statement.from, statement.to].map(shown), ["2026-03-01", "2026-03-31"]);
        let described = statement.transactions.iter().map(|row| {
            format!("{}|{}|{}", shown(row.party.as_ref()), shown(row.account.as_ref()), row.text)
        });
        assert_eq!(
            Vec::from_iter(described),
            ["Muehle am Bach|DE33|Mehl und Hefe, Rechn. A-17 UEBERWEISUNG", "Cafe|NL22|B-4"]
        );
    }
}

#[test]
fn mt940_has_reversals_and_bookings_across_new_year() {
    let text = ":20:1\n:25:1\n:60F:D251230EUR10,\n:61:2512310102RD4,NTRF\n:61:2601021231RC1,NTRF\n";
    let statement = only(read("a.sta", &format!("{text}:62F:D260102EUR7,\n")));
    assert_eq!(rows(&statement), "2025-12-31 -1.00, 2026-01-02 4.00");
    assert_refused(&read("a.sta", text), "may be incomplete");
}

#[test]
fn each_format_gives_all_the_rows_of_a_long_statement() {
    const ROWS: usize = 2000;
    let many = |row: fn(usize) -> String| (1..=ROWS).map(row).collect::<String>();
    let csv = many(|n| format!("2026-03-13,Mill {n},-1.00,{}.00\n", ROWS - n));
    let ofx = many(|n| format!("<STMTTRN><DTPOSTED>20260313<TRNAMT>-1<FITID>{n}</STMTTRN>\n"));
    let mt940 = many(|n| format!(":61:260313D1,NTRF{n}\n:86:Mill\n"));
    let camt = many(|_| {
        "<Ntry><Amt Ccy=\"EUR\">1</Amt><CdtDbtInd>DBIT</CdtDbtInd><BookgDt><Dt>2026-03-13</Dt></BookgDt></Ntry>\n".into()
    });
    for (name, text) in [
        ("a.csv", format!("Date,Description,Amount,Balance\n{csv}")),
        ("a.ofx", format!("<OFX><STMTRS>{ofx}</STMTRS></OFX>")),
        ("a.sta", format!(":20:1\n:25:1\n:60F:C260301EUR{ROWS},\n{mt940}:62F:C260331EUR0,\n")),
        ("a.xml", format!("<BkToCstmrStmt><Stmt>{camt}</Stmt></BkToCstmrStmt>")),
    ] {
        assert_eq!(only(read(name, &text)).transactions.len(), ROWS, "{name}");
    }
}

#[test]
fn without_headings_the_balance_shows_which_column_is_the_money_that_came_in() {
    let out_first = "2026-03-02,Takings,,500.00,500.00\n2026-03-03,Mill,20.00,,480.00\n2026-03-04,Dairy,30.00,,450.00\n";
    let in_first = "2026-03-02,Takings,500.00,,500.00\n2026-03-03,Mill,,20.00,480.00\n2026-03-04,Dairy,,30.00,450.00\n";
    for text in [out_first, in_first] {
        assert_eq!(rows(&table(text)), "2026-03-02 500.00, 2026-03-03 -20.00, 2026-03-04 -30.00");
    }
}

#[test]
fn an_account_is_one_however_its_rows_spell_it() {
    for (heading, first, second) in [
        ("Account name", "Business Current", "BUSINESS  CURRENT"),
        ("Account number", "GB33 BUKB 2020 1555 5555 55", "gb33bukb20201555555555"),
    ] {
        let statement = table(&format!(
            "Date,{heading},Description,Amount,Balance\n\
             2026-03-13,{first},Mill,-40.50,59.50\n2026-03-14,{second},Cafe,1200.00,1259.50"
        ));
        assert_eq!(rows(&statement), BOTH);
    }
}
