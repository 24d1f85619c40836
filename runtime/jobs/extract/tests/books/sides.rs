//! Who sells, who buys, and in which currency.

use ngari_books::{Period, Query};

use crate::{MILL, OWNER, TODAY, Vault, bill, mail, paper, sale, sums};

fn layout(first: &str, second: &str, foot: &str) -> String {
    let address = |name: &str| {
        if name.is_empty() {
            String::new()
        } else {
            format!("{name}\n4 Dock Street\nHull HU1 2AB\n")
        }
    };
    format!(
        "{}{}INVOICE\nInvoice no: 7\nDate: 2026-03-02\n{}{foot}",
        address(first),
        address(second),
        sums(100)
    )
}

#[test]
fn the_seller_is_whoever_the_paper_shows_wherever_the_addresses_stand() {
    for (seller, buyer, domain, told) in [
        (MILL, OWNER, "weir-mill", "7 from Weir Mill Ltd 120.00"),
        (OWNER, MILL, "quaybakery", "7 to Weir Mill Ltd 120.00"),
    ] {
        for text in [
            layout(buyer, "", &format!("{seller}, 9 Weir Lane, York")),
            layout(buyer, seller, &format!("Cheques payable to {seller}")),
            layout(buyer, seller, &format!("office@{domain}.example")),
            layout(&format!("Sold to:\n{buyer}"), seller, ""),
            format!("{seller} · 9 Weir Lane · York\n{}", layout(buyer, "", "")),
        ] {
            assert_eq!(Vault::new().with_paper(&text).told(), told, "{text}");
        }
    }
}

#[test]
fn where_only_position_makes_it_a_sale_the_owner_is_asked_once_for_that_party() {
    let unclear = || Vault::new().with_paper(layout(OWNER, MILL, ""));
    assert_eq!(unclear().told(), "1 left out; 1 asked");
    assert_eq!(
        unclear().answering("customer or your supplier", false).told(),
        "7 from Weir Mill Ltd 120.00"
    );
    let later = layout(OWNER, MILL, "").replace("no: 7", "no: 8");
    assert_eq!(
        unclear().answering(MILL, true).with_paper(later).told(),
        "7 to Weir Mill Ltd 120.00; 8 to Weir Mill Ltd 120.00"
    );
}

#[test]
fn a_buyers_mail_address_does_not_make_it_the_seller() {
    let text = layout(MILL, &format!("{OWNER}\nhello@qb.example"), "");
    assert_eq!(Vault::new().with_paper(text).told(), "7 from Weir Mill Ltd 120.00");
}

#[test]
fn the_owners_tax_id_shows_their_invoice_under_any_order_of_names() {
    let id = "VAT no. GB 111 2222 33";
    let vault = Vault::new()
        .with_paper(sale("Pier Cafe Ltd", "1", "2026-03-01", 50) + id)
        .with_paper(layout(MILL, OWNER, id));
    assert_eq!(vault.told(), "1 to Pier Cafe Ltd 60.00; 7 to Weir Mill Ltd 120.00");
}

#[test]
fn with_no_business_set_sales_are_not_added_to_purchases() {
    let mut vault = Vault::new().with_paper(bill("1", "2026-03-02", 100)).with_paper(sale(
        "Pier Cafe Ltd",
        "2",
        "2026-03-03",
        50,
    ));
    vault.owner.business = None;
    assert_eq!(vault.told(), "1 from Weir Mill Ltd 120.00; 1 left out; 1 asked");
    assert_eq!(
        vault.answering("Is Quay Bakery Ltd your business", true).told(),
        "1 from Weir Mill Ltd 120.00; 2 to Pier Cafe Ltd 60.00"
    );
}

#[test]
fn a_greeting_is_no_supplier_and_the_spellings_of_one_are_merged() {
    let text = "Hello Quay team,\nInvoice no: 3\nDate: 2026-03-05\nTotal: £6.00\nKind regards\n";
    let vault = Vault::new()
        .with_paper(bill("1", "2026-03-02", 100) + "VAT no. GB 444 5555 66")
        .with_paper(
            paper("Weir Flour Limited", OWNER, "INVOICE", "2", "2026-03-03", 50)
                + "VAT reg 444555566",
        )
        .with("a.eml", mail("WEIR MILL <a@weir.example>", "March", text));
    assert_eq!(
        vault.told(),
        "1 from Weir Mill Ltd 120.00; 2 from Weir Mill Ltd 60.00; 3 from Weir Mill Ltd 6.00"
    );
}

#[test]
fn the_sellers_country_says_which_dollar_it_is_before_the_setting_does() {
    let text = "Maple Ltd\n1 Bay St, Toronto M5J 2N8\nINVOICE\nDate: 2026-03-02\nBill to:\nQuay Bakery Ltd\nAustin, TX 78701\nTotal: $10.00";
    let mut vault = Vault::new().with_paper(text);
    vault.owner.currency = ngari_books::Currency::from_code("USD");
    assert_eq!(
        vault.ledger().summary(Query::of(Period::ALL_TIME, TODAY)).received.totals.to_string(),
        "10.00 CAD"
    );
}
