//! Which rows of a statement pay which invoices.

use ngari_books::{Mark, MarkError, Period, Source};

use crate::{OWNER, TODAY, Vault, paper, sale, told};

/// Three sales to one customer, of 120, 60 and 240.
fn sales() -> Vault {
    let each =
        [("Q-101", "2026-03-02", 100), ("Q-102", "2026-03-09", 50), ("Q-103", "2026-03-16", 200)];
    each.into_iter().fold(Vault::new(), |vault, (number, day, net)| {
        vault.with_paper(sale("Harbourside Cafe Ltd", number, day, net))
    })
}

/// What is open on each invoice, and how many questions there are.
fn open(vault: &Vault) -> String {
    let ledger = vault.ledger();
    let summary = ledger.summary(ngari_books::Query::of(Period::ALL_TIME, TODAY));
    let each: Vec<_> = summary.entries().map(|it| it.outstanding.normalize().to_string()).collect();
    each.join(" ") + &"?".repeat(summary.caveats.questions)
}

#[test]
fn a_row_pays_what_it_names_or_what_adds_up_to_it() {
    for (row, left) in [
        ("Q101,120.00", "0 60 240"),
        ("HARBOURSIDE CA inv 102,60.00", "120 0 240"),
        ("HARBOURSIDE CAFE Q-103,100.00", "120 60 140"),
        ("Q-101/Q-103,360.00", "0 60 0"),
        ("Q-101 Q-102,150.00", "0 30 240"),
        ("HARBOURSIDE CAFE,240.00", "120 60 0"),
        ("HARBOURSIDE CAFE,300.00", "120 0 0"),
        ("HARBOURSIDE CAFE Q-101,180.00", "0 0 240"),
        ("HARBOURSIDE CAFE Q-102,240.00", "120 60 0"),
        // Money that goes out pays no sale, and an amount or a date is no number.
        ("HARBOURSIDE CAFE Q-101,-120.00", "120 60 240"),
        ("Takings 1.02,77.00", "120 60 240"),
    ] {
        assert_eq!(open(&sales().with_rows(&[&format!("2026-04-01,{row}")])), left, "{row}");
    }
}

#[test]
fn a_doubtful_row_is_a_question_whose_answer_also_names_later_rows() {
    let part = || sales().with_rows(&["2026-04-01,HARBOURSIDE CAFE,50.00"]);
    assert_eq!(open(&part()), "120 60 240?");
    assert_eq!(open(&part().answering("Q-101", true)), "70 60 240");
    assert_eq!(open(&part().answering("Q-101", false).answering("Q-102", true)), "120 10 240");

    let first = "2026-04-01,HC HOLDINGS,120.00";
    let mut later = sales().with_rows(&[first, "2026-04-20,HC HOLDINGS,300.00"]);
    later.owner = sales().with_rows(&[first]).answering("Q-101", true).owner;
    assert_eq!(open(&later), "0 0 0");
}

#[test]
fn a_row_with_the_number_takes_an_invoice_from_one_without() {
    let equal = Vault::new()
        .with_paper(sale("Pier Cafe Ltd", "Q-101", "2026-03-02", 100))
        .with_paper(sale("Pier Cafe Ltd", "Q-102", "2026-03-09", 100));
    assert_eq!(
        open(
            &equal.with_rows(&["2026-04-01,PIER CAFE,120.00", "2026-04-02,PIER CAFE Q-101,120.00"])
        ),
        "0 0"
    );
}

#[test]
fn a_credit_note_lessens_its_invoice_whether_or_not_the_customer_takes_it_off() {
    let credit = paper(OWNER, "Harbourside Cafe Ltd", "CREDIT NOTE C-1", "Q-101", "2026-03-20", 25);
    let credited = || sales().with_paper(&credit);
    assert_eq!(open(&credited()), "90 60 240 0");
    assert_eq!(open(&credited().with_rows(&["2026-04-01,Q-101,90.00"])), "0 60 240 0");
    assert_eq!(open(&credited().with_rows(&["2026-04-01,Q-101,120.00"])), "0 60 240 -30");
}

#[test]
fn one_payment_counts_once_in_two_statements_a_ledger_and_a_mark() {
    let row = "2026-04-01,HARBOURSIDE CAFE Q-103,100.00";
    let ledger =
        "Date,Customer,Number,Total,Amount paid\n2026-03-16,Harbourside Cafe,Q-103,240.00,100.00\n";
    let mut vault = sales()
        .with_rows(&[row])
        .with_rows(&[row, "2026-04-30,Fee,-2.00"])
        .with("sales.csv", ledger);
    let mark = vault.ledger().marking("Q-103", None, false, TODAY).unwrap().mark;
    vault.owner.marks.push(Mark {
        amount: Some(100.into()),
        date: jiff::civil::date(2026, 3, 30),
        ..mark.clone()
    });
    assert_eq!(open(&vault), "120 60 140");
    assert_eq!(
        vault.ledger().bank_summary(Period::ALL_TIME).figures.money_in.to_string(),
        "100.00 GBP"
    );
    vault.owner.marks.push(mark);
    assert_eq!(open(&vault), "120 60 0");
    assert_eq!(open(&sales().with_rows(&[row, row])), "120 60 40");
}

#[test]
fn a_number_that_two_parties_use_is_not_marked_without_a_name() {
    let ledger = sales().with_paper(crate::bill("Q-101", "2026-03-02", 5)).ledger();
    assert!(matches!(ledger.marking("Q-101", None, false, TODAY), Err(MarkError::Ambiguous(_))));
    assert_eq!(ledger.marking("q101", Some("weir"), false, TODAY).unwrap().outstanding, 6.into());
    assert!(matches!(ledger.marking("Q-9", None, false, TODAY), Err(MarkError::NoSuchInvoice)));
}

#[test]
fn a_running_balance_shows_that_a_statement_is_missing() {
    let statement = |rows| format!("Date,Description,Amount,Balance\n{rows}");
    let january = statement("2026-01-05,Fee,-1.00,99.00\n2026-01-30,Fee,-1.00,98.00\n");
    let notes = |later| {
        let ledger = Vault::new().with("a.csv", &january).with("b.csv", statement(later)).ledger();
        let bank = ledger.bank_summary(Period::ALL_TIME);
        (
            bank.figures
                .accounts
                .iter()
                .map(|it| it.balance.unwrap().to_string())
                .collect::<String>(),
            Vec::from_iter(bank.caveats.notes).concat(),
        )
    };
    assert_eq!(
        notes("2026-03-05,Fee,-1.00,97.00\n2026-03-06,Fee,-2.00,95.00\n"),
        ("95.00".into(), String::new())
    );
    let (balance, note) = notes("2026-02-05,Fee,-1.00,47.00\n2026-02-06,Fee,-2.00,45.00\n");
    assert!(balance == "45.00" && note.contains("between 2026-01-30 and 2026-02-05"), "{note}");
}

#[test]
fn a_statement_that_is_added_gives_the_ledger_that_all_files_together_give() {
    let before = || sales().with_rows(&["2026-04-01,HARBOURSIDE CAFE,120.00"]);
    for (rows, is_latest) in [
        (["2026-04-01,HARBOURSIDE CAFE,120.00", "2026-05-01,Q-103,200.00"], true),
        (["2026-03-20,Q-102,60.00"; 2], false),
    ] {
        let after = before().with_rows(&rows);
        let (path, bytes) = after.files.last().unwrap();
        let mut ledger = before().ledger();
        assert_eq!(
            ledger.add_statements(Source {
                path,
                reading: &after.reading(path, bytes),
                is_fetched: false
            }),
            is_latest
        );
        assert_eq!(told(&ledger), if is_latest { after.told() } else { before().told() });
    }
}

#[test]
fn a_payment_that_comes_back_opens_its_invoice_again_unless_it_was_made_twice() {
    let paid = "2026-04-01,HARBOURSIDE CAFE Q-101,120.00";
    for (rows, left) in [
        (&[paid, "2026-04-03,Q-101,-123.00"][..], "120 60 240"),
        (&[paid, "2026-04-03,RETURNED DD HARBOURSIDE CAFE,-120.00"], "120 60 240"),
        (&[paid, "2026-04-03,Q-101,-120.00", "2026-04-09,Q-101,120.00"], "0 60 240"),
        (&[paid, "2026-04-02,Q-101 again,120.00", "2026-04-03,Q-101,-120.00"], "0 60 240"),
    ] {
        assert_eq!(open(&sales().with_rows(rows)), left, "{rows:?}");
    }
}

#[test]
fn a_deposit_that_an_invoice_takes_off_does_not_pay_it_again() {
    let half = || {
        Vault::new().with_paper(
            sale("Pier Cafe Ltd", "Q-101", "2026-03-02", 500)
                + "Deposit received\t-£300.00\nBalance due\t£300.00",
        )
    };
    for row in ["2026-03-01,PIER CAFE,300.00", "2026-02-20,Q-101,300.00"] {
        assert_eq!(open(&half().with_rows(&[row])), "300", "{row}");
        assert_eq!(
            open(&half().with_rows(&[row, "2026-03-20,PIER CAFE Q-101,300.00"])),
            "0",
            "{row}"
        );
    }
}

#[test]
fn a_row_that_may_be_for_another_invoice_is_a_question() {
    for row in ["2026-04-01,HARBOURSIDE CAFE Q-087,120.00", "2026-02-27,HARBOURSIDE CAFE,120.00"] {
        assert_eq!(open(&sales().with_rows(&[row])), "120 60 240?", "{row}");
    }
}

#[test]
fn two_accounts_that_pay_the_same_fee_stay_two() {
    let statement = |balance: u32| {
        format!(
            "Date,Description,Amount,Balance\n2026-01-05,Fee,-1.00,{}.00\n2026-01-30,Fee,-1.00,{balance}.00\n",
            balance + 1
        )
    };
    let ledger = Vault::new().with("a.csv", statement(50)).with("b.csv", statement(900)).ledger();
    assert_eq!(ledger.bank_summary(Period::ALL_TIME).figures.accounts.len(), 2);
}

#[test]
fn wages_pay_no_invoice_of_that_name_without_a_question() {
    let vault = |words| {
        let bill = paper("Anna Weir", OWNER, "INVOICE", "W-1", "2026-03-02", 100);
        Vault::new().with_paper(bill).with_rows(&[&format!("2026-03-28,{words},-120.00")])
    };
    assert_eq!(["ANNA WEIR", "ANNA WEIR SALARY MARCH"].map(|it| open(&vault(it))), ["0", "120?"]);
}

#[test]
fn an_invoice_that_was_paid_twice_is_named_until_the_money_goes_back() {
    let is_named = |rows: &[&str]| {
        let unpaid = ngari_books::Query {
            status: Some(ngari_books::Status::Unpaid),
            ..ngari_books::Query::of(Period::ALL_TIME, TODAY)
        };
        let ledger = sales().with_rows(rows).ledger();
        ngari_books::Report::to_document(&ledger.summary(unpaid)).to_text().contains("paid twice")
    };
    let rows = ["2026-04-01,Q-101,120.00", "2026-04-08,Q-101,120.00", "2026-04-09,Q-101,-120.00"];
    assert_eq!([1, 2, 3].map(|count| is_named(&rows[..count])), [false, true, false]);
}
