//! What a paper is, and how it relates to others.

use std::io::{Cursor, Write};

use crate::{MILL, OWNER, Vault, bill, mail, paper, sums};

const ONE: &str = "W-101 from Weir Mill Ltd 120.00";

fn with_the_bill() -> Vault {
    Vault::new().with_paper(bill("W-101", "2026-03-02", 100))
}

#[test]
fn a_letter_about_an_invoice_is_no_second_invoice() {
    let about_it = "Invoice: W-101\nDate: 2026-04-20\nAmount due: £120.00\n";
    for (subject, words) in
        [("Past due", ""), ("Our account", "This remains unpaid.\n"), ("Your copy", "")]
    {
        let letter = mail("Weir Mill <a@weir.example>", subject, &format!("{words}{about_it}"));
        assert_eq!(with_the_bill().with("a.eml", letter).told(), ONE, "{subject}");
    }
    let thanks = mail(
        "Weir Mill <a@weir.example>",
        "Thank you for your payment",
        "Invoice: W-101\nDate: 2026-04-20\nTotal: £120.00\n",
    );
    assert_eq!(with_the_bill().with("a.eml", &thanks).told(), format!("{ONE} open 0.00"));
    assert_eq!(with_the_bill().with("mail/a.eml", &thanks).told(), ONE);
}

#[test]
fn a_reminder_of_an_invoice_that_is_missing_is_named() {
    let letter =
        mail("a@weir.example", "Overdue", "Invoice: W-77\nDate: 2026-04-20\nAmount due: £60.00\n");
    assert_eq!(with_the_bill().with("a.eml", letter).told(), format!("{ONE}; 1 left out"));
}

#[test]
fn a_revision_replaces_the_invoice_that_it_cites_or_whose_number_it_keeps() {
    let revision =
        |title, number, words| paper(MILL, OWNER, title, number, "2026-03-09", 50) + words;
    for (text, number) in [
        (revision("INVOICE", "W-140", "This supersedes invoice W-101."), "W-140"),
        (revision("AMENDED INVOICE", "W-101", ""), "W-101"),
        (revision("Corrected invoice", "W-101b", ""), "W-101b"),
    ] {
        assert_eq!(
            with_the_bill().with_paper(text).told(),
            format!("{number} from Weir Mill Ltd 60.00")
        );
    }
    let unclear = || with_the_bill().with_paper(revision("REVISED INVOICE", "W-140", ""));
    assert_eq!(unclear().told(), format!("{ONE}; 1 left out; 1 asked"));
    assert_eq!(unclear().answering("replace", true).told(), "W-140 from Weir Mill Ltd 60.00");
    assert_eq!(
        unclear().answering("replace", false).told(),
        format!("{ONE}; W-140 from Weir Mill Ltd 60.00")
    );
}

#[test]
fn a_deposit_and_its_final_invoice_count_once_and_so_does_their_tax() {
    let deposit =
        |title| Vault::new().with_paper(paper(MILL, OWNER, title, "W-101", "2026-03-02", 100));
    let last =
        |words| bill("W-150", "2026-04-02", 500) + words + "\t-£120.00\nBalance due\t£480.00\n";
    let both = format!("{ONE}; W-150 from Weir Mill Ltd 480.00");
    for vault in [
        deposit("INVOICE").with_paper(last("Less invoice W-101")),
        deposit("DEPOSIT INVOICE").with_paper(last("Less deposit")),
    ] {
        assert_eq!(vault.told(), both);
        assert_eq!(
            vault.ledger().tax_report(ngari_books::Period::ALL_TIME).figures.paid.to_string(),
            "100.00 GBP"
        );
    }
    assert_eq!(
        deposit("INVOICE").with_paper(last("Less deposit")).answering("deduct", true).told(),
        both
    );
    assert_eq!(
        Vault::new().with_paper(last("Less deposit")).told(),
        "W-150 from Weir Mill Ltd 600.00 open 480.00"
    );
}

#[test]
fn a_deposit_that_is_only_asked_for_is_not_taken_off() {
    let text =
        bill("W-101", "2026-03-02", 100) + "A deposit of £60.00 is required before we start.\n";
    assert_eq!(Vault::new().with_paper(text).told(), ONE);
}

fn ubl(number: &str, code: u32, day: &str, gross: u32, prepaid: u32, cited: &str) -> String {
    let party = |role, name| {
        format!("<{role}><Party><PartyName><Name>{name}</Name></PartyName></Party></{role}>")
    };
    format!(
        "<Invoice xmlns='urn:oasis:names:specification:ubl:schema:xsd:Invoice-2'><ID>{number}</ID><IssueDate>{day}</IssueDate>\
         <InvoiceTypeCode>{code}</InvoiceTypeCode><DocumentCurrencyCode>GBP</DocumentCurrencyCode>\
         <BillingReference><InvoiceDocumentReference><ID>{cited}</ID></InvoiceDocumentReference></BillingReference>{}{}\
         <LegalMonetaryTotal><TaxInclusiveAmount>{gross}</TaxInclusiveAmount><PrepaidAmount>{prepaid}</PrepaidAmount></LegalMonetaryTotal></Invoice>",
        party("AccountingSupplierParty", MILL),
        party("AccountingCustomerParty", OWNER),
    )
}

#[test]
fn e_invoices_relate_by_their_types_and_their_preceding_invoices() {
    let total = |files: &[String]| {
        let vault = files
            .iter()
            .enumerate()
            .fold(Vault::new(), |vault, (at, xml)| vault.with(&format!("{at}.xml"), xml));
        vault
            .ledger()
            .summary(ngari_books::Query::of(ngari_books::Period::ALL_TIME, crate::TODAY))
            .received
            .totals
            .to_string()
    };
    let first = |code| ubl("1", code, "2026-01-05", 100, 0, "");
    assert_eq!(total(&[first(386), ubl("2", 380, "2026-02-05", 400, 100, "1")]), "400.00 GBP");
    assert_eq!(total(&[first(380), ubl("2", 384, "2026-02-05", 90, 0, "1")]), "90.00 GBP");
    for credit in [381, 502, 503] {
        assert_eq!(total(&[first(386), ubl("2", credit, "2026-02-05", 30, 0, "1")]), "70.00 GBP");
    }
    let stages = [
        first(875),
        ubl("2", 876, "2026-02-05", 250, 100, "1"),
        ubl("3", 877, "2026-03-05", 400, 250, "2"),
    ];
    assert_eq!(total(&stages), "400.00 GBP");
}

#[test]
fn an_invoice_whose_year_no_period_holds_is_named() {
    assert_eq!(
        Vault::new().with("a.xml", ubl("1", 380, "0026-01-05", 100, 0, "")).told(),
        "1 left out"
    );
}

#[test]
fn a_fattura_may_hold_an_invoice_and_a_credit_note() {
    let body = |code, number, net| {
        format!(
            "<FatturaElettronicaBody><DatiGenerali><DatiGeneraliDocumento><TipoDocumento>{code}</TipoDocumento><Divisa>EUR</Divisa>\
             <Data>2026-03-02</Data><Numero>{number}</Numero></DatiGeneraliDocumento></DatiGenerali><DatiBeniServizi><DatiRiepilogo>\
             <AliquotaIVA>10.00</AliquotaIVA><ImponibileImporto>{net}0</ImponibileImporto><Imposta>{net}</Imposta></DatiRiepilogo>\
             </DatiBeniServizi></FatturaElettronicaBody>"
        )
    };
    let xml = format!(
        "<FatturaElettronica><FatturaElettronicaHeader><CedentePrestatore><DatiAnagrafici><Anagrafica><Denominazione>Mulino Srl\
         </Denominazione></Anagrafica></DatiAnagrafici></CedentePrestatore></FatturaElettronicaHeader>{}{}</FatturaElettronica>",
        body("TD01", 1, 10),
        body("TD04", 2, 1),
    );
    assert_eq!(
        Vault::new().with("a.xml", xml).told(),
        "1 from Mulino Srl 110.00; 2 from Mulino Srl -11.00"
    );
}

#[test]
fn a_bill_counts_with_its_own_charges_in_its_own_currency() {
    let head = "Weir Mill Ltd\nINVOICE\nInvoice no: W-101\nDate: 2026-03-02\n";
    for rest in [
        "Opening balance\t£80.00\nPayment\t-£50.00\nNet\t£100.00\nVAT\t£20.00\nAmount due\t£150.00"
            .into(),
        "Total this period\t£120.00\nArrears\t£30.00\nTotal due\t£150.00".into(),
        sums(100) + "Exchange rate 1.2\nTotal\tEUR 144.00",
    ] {
        assert_eq!(Vault::new().with_paper(format!("{head}{rest}")).told(), ONE, "{rest}");
    }
}

#[test]
fn a_till_receipt_is_a_purchase_that_is_paid() {
    let slip = "Hill Stores Ltd\nCash receipt\nButter\t£6.00\nTOTAL\t£6.00\nCASH\t£10.00\nCHANGE\t£4.00\nTill 3 2026-03-02 08:15\n";
    assert_eq!(Vault::new().with_paper(slip).told(), "- from Hill Stores Ltd 6.00 open 0.00");
}

#[test]
fn two_suppliers_with_one_number_and_date_neither_hide_nor_cancel_each_other() {
    let both = || {
        with_the_bill().with_paper(paper(
            "Vale Dairy Ltd",
            OWNER,
            "INVOICE",
            "W-101",
            "2026-03-02",
            100,
        ))
    };
    assert_eq!(both().told(), format!("{ONE}; W-101 from Vale Dairy Ltd 120.00"));
    let void = "Date,Supplier,Number,Total,Status\n2026-03-02,Vale Dairy,W-101,120.00,Void\n";
    assert_eq!(both().with("a.csv", void).told(), format!("{ONE}; 2 left out"));
}

#[test]
fn the_files_of_an_archive_are_read_and_a_desktops_own_are_not() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in ["March/a.txt", "__MACOSX/March/._a.txt", ".DS_Store"] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bill("W-101", "2026-03-02", 100).as_bytes()).unwrap();
    }
    assert_eq!(Vault::new().with("a.zip", archive.finish().unwrap().into_inner()).told(), ONE);
}

#[test]
fn an_invoice_that_says_it_is_paid_is_not_owed_and_one_that_speaks_of_payment_is() {
    let with = |words| Vault::new().with_paper(bill("W-101", "2026-03-02", 100) + words).told();
    for words in ["PAID", "Amount due\t£0.00", "Paid by card on 2 March.", "Amount paid\t£130.00"]
    {
        assert_eq!(with(words), format!("{ONE} open 0.00"), "{words}");
    }
    for words in ["Goods are ours until paid in full.", "To be paid by transfer.", "Paid\t£0.00"] {
        assert_eq!(with(words), ONE, "{words}");
    }
}

#[test]
fn an_invoice_that_is_cancelled_and_then_replaced_leaves_the_new_one() {
    let cancellation = paper(MILL, OWNER, "CREDIT NOTE C-1", "W-101", "2026-03-05", 100);
    let new = bill("W-103", "2026-03-05", 50) + "This replaces invoice W-101.";
    let told = with_the_bill().with_paper(cancellation).with_paper(new).told();
    assert_eq!(
        told,
        format!(
            "{ONE} open 0.00; C-1 from Weir Mill Ltd -120.00 open 0.00; W-103 from Weir Mill Ltd 60.00"
        )
    );
}

#[test]
fn a_receipt_may_be_a_refund_a_part_payment_or_a_second_purchase_of_the_same_amount() {
    let slip = |title, item| {
        format!("{MILL}\n{title}\n2026-03-09\n{item}\t£50.00\nTOTAL\t£50.00\nCARD\t£50.00\n")
    };
    assert_eq!(
        Vault::new().with_paper(slip("REFUND RECEIPT", "Sieve")).told(),
        "- from Weir Mill Ltd -50.00 open 0.00"
    );
    assert_eq!(
        with_the_bill().with_paper(slip("RECEIPT", "Payment on invoice W-101")).told(),
        format!("{ONE} open 70.00")
    );
    let two = |second| {
        Vault::new()
            .with_paper(slip("RECEIPT", "Sieve"))
            .with_paper(slip("RECEIPT", second))
            .told()
            .matches("50.00")
            .count()
    };
    assert_eq!([two("Sieve"), two("Tins")], [1, 2]);
}

#[test]
fn a_ledgers_row_is_its_papers_copy_under_a_shorter_name_and_number_and_a_later_day() {
    let row = "Date,Supplier,Number,Total,Status\n2026-03-04,Weir,101,120.00,Paid\n";
    assert_eq!(with_the_bill().with("a.csv", row).told(), format!("{ONE} open 0.00"));
}
