//! What a mail can and cannot do to the books.

use crate::{MILL, OWNER, Vault, attaching, bill, paper};

const SENDER: &str = "office@weir.example";
const ONE: &str = "W-101 from Weir Mill Ltd 120.00";

fn fetched(text: &str) -> Vault {
    Vault::new().with("mail/1.eml", attaching(SENDER, "a.txt", text))
}

#[test]
fn a_mailed_invoice_waits_until_the_owner_confirms_or_refuses_its_sender() {
    let text = bill("W-101", "2026-03-02", 100);
    assert_eq!(fetched(&text).told(), "1 waiting; 1 asked");
    assert_eq!(fetched(&text).answering(SENDER, true).told(), ONE);
    assert_eq!(fetched(&text).answering(SENDER, false).told(), "");
    assert_eq!(Vault::new().with("1.eml", attaching(SENDER, "a.txt", &text)).told(), ONE);
}

#[test]
fn a_payment_confirms_its_own_invoice_and_its_account_but_no_address() {
    let iban = "IBAN DE89 3704 0044 0532 0130 00";
    let vault = || {
        let later = |number, account| {
            attaching(SENDER, "a.txt", &(bill(number, "2026-04-02", 50) + account))
        };
        fetched(&(bill("W-101", "2026-03-02", 100) + iban))
            .with("mail/2.eml", later("W-102", iban))
            .with("mail/3.eml", later("W-103", ""))
    };
    assert_eq!(vault().with_rows(&["2026-03-20,WEIR MILL,-120.00"]).told(), "3 waiting; 1 asked");
    assert_eq!(
        vault().with_rows(&["2026-03-20,WEIR MILL W-101,-120.00"]).told(),
        format!("{ONE} open 0.00; 2 waiting; 1 asked")
    );
    let to_the_account = "Booking date,Description,Counterparty IBAN,Amount\n2026-01-02,Fee,,-1.00\n2026-02-20,Flour,DE89370400440532013000,-7.00\n";
    assert_eq!(
        vault().with("a.csv", to_the_account).told(),
        format!("{ONE}; W-102 from Weir Mill Ltd 60.00; 1 waiting; 1 asked")
    );
}

#[test]
fn a_strangers_invoice_takes_no_payment_from_one_that_counts() {
    for (seller, number) in [(MILL, "556677"), ("Standing Order Sent Ltd", "9")] {
        let forged = fetched(&paper(seller, OWNER, "INVOICE", number, "2026-03-01", 100));
        let vault = forged
            .with_paper(bill("W-101", "2026-03-02", 100))
            .with_rows(&["2026-03-20,STANDING ORDER SENT WEIR MILL 556677,-120.00"]);
        assert_eq!(vault.told(), format!("{ONE} open 0.00; 1 waiting; 1 asked"), "{seller}");
    }
}

#[test]
fn a_known_senders_invoice_with_a_new_account_is_a_question() {
    let known = Vault::new().with_paper(
        bill("W-101", "2026-03-02", 100) + "sales@weir.example\nIBAN DE89 3704 0044 0532 0130 00",
    );
    let vault = known.with(
        "mail/1.eml",
        attaching(
            SENDER,
            "a.txt",
            &(bill("W-102", "2026-04-02", 50) + "IBAN GB82 WEST 1234 5698 7654 32"),
        ),
    );
    assert_eq!(vault.told(), format!("{ONE}; 1 left out; 1 asked"));
    assert_eq!(
        vault.answering("GB82WEST", true).told(),
        format!("{ONE}; W-102 from Weir Mill Ltd 60.00")
    );
}

#[test]
fn the_owners_own_paper_confirms_a_suppliers_domain_and_no_other() {
    let known = || Vault::new().with_paper(bill("W-101", "2026-03-02", 100) + "sales@weir.example");
    let from = |sender| {
        known().with("mail/1.eml", attaching(sender, "a.txt", &bill("W-102", "2026-04-02", 50)))
    };
    assert_eq!(from(SENDER).told(), format!("{ONE}; W-102 from Weir Mill Ltd 60.00"));
    assert_eq!(from("office@weir-mill.example").told(), format!("{ONE}; 1 waiting; 1 asked"));
    assert!(
        from("office@weir-mill.example").ledger().questions()[0]
            .text
            .contains("a different mail address")
    );

    let own = Vault::new().with_paper(
        paper(OWNER, "Pier Cafe Ltd", "INVOICE", "1", "2026-03-01", 50) + "hello@quay.example",
    );
    let forged = own.with(
        "mail/1.eml",
        attaching("hello@quay.example", "a.txt", &bill("W-102", "2026-04-02", 50)),
    );
    assert_eq!(forged.told(), "1 to Pier Cafe Ltd 60.00; 1 waiting; 1 asked");
}

#[test]
fn no_mail_changes_another_files_invoice_even_from_a_confirmed_sender() {
    let credit =
        "Weir Mill Ltd\nCREDIT NOTE C-1\nDate: 2026-03-09\nAgainst invoice W-101\nTotal: £120.00\n";
    for (name, text) in [
        (
            "a.csv",
            "Date,Supplier,Number,Total,Status\n2026-03-02,Weir Mill,W-101,120.00,Void\n".into(),
        ),
        ("a.txt", bill("W-101", "2026-03-02", 500)),
        (
            "a.txt",
            paper(MILL, OWNER, "INVOICE", "W-140", "2026-03-09", 5) + "It replaces invoice W-101.",
        ),
        ("a.txt", credit.into()),
        ("a.txt", credit.replace("120.00", "119.00")),
        ("a.csv", "Booking date,Description,Amount\n2026-03-20,WEIR MILL W-101,-120.00\n".into()),
    ] {
        let mut vault = Vault::new()
            .with_paper(bill("W-101", "2026-03-02", 100))
            .with("mail/1.eml", attaching(SENDER, name, &text));
        vault.owner.answers.insert(format!("sender:{SENDER}"), true);
        assert_eq!(vault.told().replace("; 1 left out", ""), format!("{ONE}; 1 asked"), "{text}");
        let agreed = vault.answering("", true).told();
        assert!(!agreed.contains("asked") && agreed != ONE, "{text}: {agreed}");
    }
}

#[test]
fn a_mailed_copy_cannot_say_that_an_invoice_is_paid() {
    let row = "Date,Supplier,Number,Total,Status\n2026-03-02,Weir Mill,W-101,120.00,Paid\n";
    let vault = || Vault::new().with_paper(bill("W-101", "2026-03-02", 100));
    assert_eq!(vault().with("mail/1.eml", attaching(SENDER, "a.csv", row)).told(), ONE);
    assert_eq!(vault().with("a.csv", row).told(), format!("{ONE} open 0.00"));
}
