//! Till slips as OCR gives them. The slips are made up.

#![allow(clippy::unwrap_used)]

use ngari_books::{Currency, DateOrder, Hints, Reading};
use ngari_documents::{Content, Page};

fn read(text: &str, recognised: bool) -> Reading {
    let page = Page { recognised, ..Page::of_text(&text.replace(" / ", "\n")) };
    let hints = Hints {
        currency: Currency::from_code("EUR"),
        date_order: Some(DateOrder::DayFirst),
        ..Hints::default()
    };
    let content = Content::Pages { pages: vec![page], embedded: Vec::new() };
    ngari_invoice_reader::invoices_in("slip", &content, &hints)
}

/// The total of a slip with these sums, if it is counted. Otherwise it must be named as left out.
fn total(sums: &str) -> Option<String> {
    let reading = read(&format!("Corner Shop / 4 High Street / {sums} / 04.03.2026 10:15"), true);
    assert!(!reading.is_empty(), "{sums}");
    reading.invoices.first().map(|it| it.total.to_string())
}

#[test]
fn a_total_counts_once_another_figure_confirms_it() {
    for sums in [
        "Paint | 9.99 / Eat-in total | 12.50 / Visa | 12.50",
        "Paint | 9.99 / T0TAL | 12.50 / Cash tendered | 20.00 / Change | 7.50",
        "Paint | 9.99 / SUMME | 12:50 * / EURO | 20,00 / ROCKGELD | 7,50",
        "Paint | 9.99 / Total | 12.50 / Card | 10.00 / Cash | 2.50",
        "Paint | 10.00 B / Brush | 3.00 B / Coupon | 0.50 / Total 2 items | 12.50",
        "Paint | 9.99 / Total | 12.50 / 25% | 10.00 | 2.50",
        "Paint | 6.00 / Brush | 5.00 / MDSE | 11.00 / Tax1 | 1.50 / CASH | 12.50",
        "Total | 12.52 / Rounding | -0.02 / Total rounded | 12.50 / Cash | 20.00 / Change | 7.50",
        "Paint | 9.99 / TOTAL | 12.50 / Credit Sales | 12.50 / Total savings | 30.00",
        "Bread | 1.00 / Total 0% goods | 10.00 / Total 5% goods | 2.50 / Total payable | 12.50",
        "Subtotal | 10.00 / Tip | 2.50 / Total | 12.50 / Suggested tip 20% | 2.00",
    ] {
        assert_eq!(total(sums).as_deref(), Some("12.50"), "{sums}");
    }
}

#[test]
fn a_total_that_the_other_figures_contradict_is_left_out() {
    for sums in [
        "Paint | 9.99 / Total | 72.50 / Visa | 12.50",
        "Paint | 9.99 / Total | 50.00 / Visa | 30.00 / Amount | 30.00",
        "Amount | 12.50 / Visa | 12.50 / Tip | 2.00",
        "Paint | 9.99 / Visa | 12.50",
    ] {
        assert_eq!(total(sums), None, "{sums}");
    }
}

#[test]
fn the_date_is_that_of_the_sale_and_not_of_an_offer_or_a_card() {
    let slip = "Corner Shop / Total | 12.50 / Visa | 12.50 / Expires 31/05/28 / 26/03/04 10:15:02 \
                / Returns until 03/04/2026 18:00 / Till 2 04/03/202610:15";
    let day = read(slip, true).invoices[0].issued.day(&jiff::tz::TimeZone::UTC);
    assert_eq!(day.to_string(), "2026-03-04");
}

#[test]
fn the_shop_is_named_without_its_slogan_its_logo_or_its_branch() {
    for (head, name) in [
        ("Always fresh / ***KORNHAUS GmbH ***", "KORNHAUS GmbH"),
        ("Welcome to Corner Shop #0250", "Corner Shop"),
        ("Fresh bread every morning / KORNHAUS", "KORNHAUS"),
        ("CRNER / Corner Shop / RENO, NV 89501", "Corner Shop"),
        ("KORNHAUS / Deutschland GmbH & Co. KG", "KORNHAUS Deutschland GmbH & Co. KG"),
        ("RECEIPT / 9-Till Market / 4 High Street", "9-Till Market"),
    ] {
        let reading = read(&format!("{head} / Total | 12.50 / Visa | 12.50 / 04.03.2026"), true);
        assert_eq!(reading.invoices[0].roles.as_ref().unwrap().seller.name.as_deref(), Some(name));
    }
}

#[test]
fn a_transactions_number_beside_the_amount_is_no_total() {
    let ticket = "Receipt / Rail Ltd / Date: 4 March 2026 / Amount | 107,00€ | Terminal | 4556 | Transaction | 137385";
    assert_eq!(read(ticket, false).invoices[0].total.to_string(), "107.00");
    let bare = "Invoice / Rail Ltd / Date: 4 March 2026 / Ticket | 107,00€ / Total | 137385";
    assert!(read(bare, false).invoices.is_empty());
}

#[test]
fn a_booking_that_says_what_was_paid_is_counted_or_named() {
    let booking = "Air Ltd / Fare | 57,15 € / Seat | 1,54 € / Insgesamt bezahlt 58,69 €";
    assert!(!read(booking, false).is_empty());
}

#[test]
fn a_date_that_contradicts_the_time_of_the_sale_is_left_to_the_owner() {
    let ticket = |journey| {
        let text = format!(
            "Receipt / Air Ltd / Booked 04.03.2026 16:18 / Date | Flight | Leaves / {journey} | AL 72 | 18:40 / Total | 78.99 EUR"
        );
        read(&text, false).invoices.len()
    };
    assert_eq!(["04.03.2026", "30.04.2026"].map(ticket), [1, 0]);
}

#[test]
fn a_town_whose_state_looks_like_a_legal_form_is_no_seller() {
    let text = "Summit Joinery / 4 East Ave / Denver, CO 80202 / Invoice / Date: 4 March 2026 / Bill to: Ann Lee / Total | $12.50";
    let reading = read(text, false);
    assert_eq!(
        reading.invoices[0].roles.as_ref().unwrap().seller.name.as_deref(),
        Some("Summit Joinery")
    );
}

#[test]
fn the_company_under_a_contacts_name_is_the_buyer_and_not_the_seller() {
    let text = "Invoice / Date: 4 March 2026 / Bill to: / Ann Lee / Quay Bakery Ltd / 2 Quay Road / Total | 12.50 EUR";
    let roles = read(text, false).invoices.remove(0).roles.unwrap();
    assert_eq!((roles.seller.name, roles.buyer.name), (None, Some("Quay Bakery Ltd".into())));
}

#[test]
fn a_refund_goes_by_its_title_and_not_by_the_terms_for_returns() {
    for (heading, expected) in [
        ("*** REFUND ***", "-12.50"),
        ("RETURN", "-12.50"),
        ("emesso per RESO MERCE", "-12.50"),
        ("Return by 19/04/2026", "12.50"),
        ("No refund without receipt", "12.50"),
        ("Anytime Day Return", "12.50"),
    ] {
        let sums = "Paint | 12.50 / Total | 12.50 / Cash | 12.50 / 04.03.2026 10:15";
        let reading = read(&format!("Corner Shop / {heading} / {sums}"), false);
        assert_eq!(reading.invoices[0].total.to_string(), expected, "{heading}");
    }
}

#[test]
fn a_payment_that_failed_or_was_paid_back_is_left_out() {
    for end in ["DECLINED", "Zahlung nicht erfolgt", "TRANSACTION VOID", "Refunded to Visa | 12.50"]
    {
        assert_eq!(
            total(&format!("Paint | 12.50 / Total | 12.50 / Visa | 12.50 / {end}")),
            None,
            "{end}"
        );
    }
}

#[test]
fn the_shops_tax_number_goes_before_the_owners_currency() {
    for (number, code) in [
        ("VAT No GB 220 4302 31", "GBP"),
        ("CHE-116.311.185 MWST", "CHF"),
        ("P.IVA 01234567897", "EUR"),
    ] {
        let slip = format!(
            "Corner Shop / {number} / Paint | 12.50 / Total | 12.50 / Cash | 12.50 / 04.03.2026 10:15"
        );
        let invoice = read(&slip, true).invoices.remove(0);
        assert_eq!(invoice.currency.code(), code);
        assert_eq!(invoice.assumed.unwrap().contains(code), code != "EUR");
    }
}
