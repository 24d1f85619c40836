//! What the making of an invoice takes from the owner's files: prices, details and the next number.

#![allow(clippy::unwrap_used)]

mod common;
mod generated;

use ngari_books::Hints;
use ngari_books::invoice::is_iban;
use ngari_books::names::number_key;
use ngari_businesses::generate;
use ngari_sales::{Language, ListedItem, Numbered, Series};

fn items(name: &str, text: &str) -> Vec<String> {
    let shown = |item: ListedItem| {
        let price = item.price.clone().map_or("?".into(), |price| price.normalize().to_string());
        let currency = item.currency.map(|it| format!(" {it}")).unwrap_or_default();
        let rate = item.tax_rate.map(|it| format!(" at {it}%")).unwrap_or_default();
        format!(
            "{} {price}{currency}{}{rate}",
            item.label(),
            if item.includes_tax { " gross" } else { "" }
        )
    };
    common::figures(name, text.as_bytes(), &Hints::default()).items.into_iter().map(shown).collect()
}

#[test]
fn a_price_list_is_read_as_people_save_it() {
    for (name, text, expected) in [
        ("a.csv", "item,unit,price\nRye loaf,each,3.20\n", "Rye loaf (each) 3.2"),
        (
            "a.csv",
            "Our prices\n\nSKU,Product,Cost,Price (£)\n,BREAD,,\nB1,Rye,1.00,3.20\n",
            "Rye 3.2 GBP",
        ),
        (
            "a.csv",
            "Art.-Nr.;Bezeichnung;Einheit;Nettopreis;Bruttopreis;MwSt.\n7;Torte;Stück;1.200,50 €;1.284,54 €;7 %\n",
            "Torte (Stück) 1200.5 EUR at 7%",
        ),
        (
            "a.csv",
            "Désignation;Unité;Prix TTC;TVA\nBaguette;pièce;1,20;5,5\n",
            "Baguette (pièce) 1.2 gross at 5.5%",
        ),
        ("a.csv", "Producto\tPrecio sin IVA\nPan\t2,50/kg\n", "Pan (kg) 2.5"),
        ("a.csv", "Service,Price per hour,VAT\nRepairs,45,0.2\n", "Repairs (hour) 45 at 20%"),
        ("a.csv", "Item,Net,VAT,Gross\nBun,3.20,0.64,3.84\n", "Bun 3.2"),
        ("a.csv", "Item,Price\nWedding cake,on request\n", "Wedding cake ?"),
        ("a.csv", "Item,Unit,Price\nBun,each,\nTotal,,0\n", "Bun (each) ?"),
        ("a.csv", "Item,Price\nBun,1,20\n", "Bun ?"),
        (
            "a.md",
            "# Prices\n\n| Item | Unit | Price |\n| --- | --- | ---: |\n| Rye | each | €3.20 |\n",
            "Rye (each) 3.2 EUR",
        ),
        ("a.html", "<table><tr><th>Item<th>Price<tr><td>Rye<td>3.20</table>", "Rye 3.2"),
    ] {
        assert_eq!(items(name, text), [expected], "{text}");
    }
}

#[test]
fn purchases_expenses_shares_and_a_suppliers_offer_are_no_price_list() {
    for text in [
        "Item,Quantity,Price,Total\nFlour,2,9.00,18.00\n",
        "Date,Description,Price\n2026-03-04,Parking,4.00\n",
        "Symbol,Name,Price,Currency\nACME,Acme Inc,9.00,USD\n",
        "Item,Supplier,Price\nFlour,The Mill,9.00\n",
    ] {
        assert_eq!(items("a.csv", text), [""; 0], "{text}");
    }
    for file in (0..10).flat_map(|seed| generate(seed).files) {
        assert_eq!(
            common::figures(&file.name, &file.bytes, &Hints::default()).items,
            [],
            "{}",
            file.name
        );
    }
}

#[test]
fn the_owners_invoices_give_their_details_and_never_another_partys() {
    let (mut files, mut with_address, mut with_tax_id, mut with_theirs) = (0, 0, 0, 0);
    for business in (0..30).map(generate) {
        let ledger = generated::ledger_of(&business);
        let hints = Hints {
            business: Some(business.name.clone()),
            currency: ledger.currency(),
            ..Hints::default()
        };
        let mut seen = Vec::new();
        for sale in
            ledger.sales(business.today).iter().filter(|it| it.entry.total.is_sign_positive())
        {
            let Some(path) = ledger.own_file_of(&sale.entry) else { continue };
            let bytes = &business.files.iter().find(|file| file.name == path).unwrap().bytes;
            let found = ngari_extract::particulars(path, bytes, sale.entry.party.unwrap(), &hints);
            let (own, theirs) = (&found.seller.party, &found.customer);
            assert!(own.address.is_empty() || own.address != theirs.address, "{found:?}");
            assert!(own.tax_id.is_none() || own.tax_id != theirs.tax_id, "{found:?}");
            assert!(found.seller.iban.as_deref().is_none_or(is_iban), "{found:?}");
            files += 1;
            with_address += usize::from(!own.address.is_empty());
            with_tax_id += usize::from(own.tax_id.is_some());
            with_theirs += usize::from(!theirs.address.is_empty());
            seen.push(found);
        }
        // A business has one of each, so all that its invoices give must agree.
        let agree =
            |values: Vec<String>| assert!(values.windows(2).all(|it| it[0] == it[1]), "{values:?}");
        let street = |it: &ngari_sales::Particulars| it.seller.party.address.0.first().cloned();
        agree(seen.iter().filter_map(street).collect());
        agree(
            seen.iter()
                .filter_map(|it| it.seller.party.tax_id.as_deref().map(number_key))
                .collect(),
        );
        agree(seen.iter().filter_map(|it| it.seller.iban.clone()).collect());
        agree(
            seen.iter()
                .filter_map(|it| it.language.map(Language::code).map(String::from))
                .collect(),
        );
    }
    println!(
        "{files} files: {with_address} addresses, {with_tax_id} tax numbers, {with_theirs} customers' addresses"
    );
    assert!(
        files > 100 && with_address.min(with_theirs) * 20 > files * 17 && with_tax_id * 2 > files
    );
}

#[test]
fn the_next_number_follows_the_highest_that_a_generated_business_has_given() {
    let counter = |number: &str, year: i16| -> u64 {
        let mut runs = number.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
        let run = runs.clone().rfind(|run| *run != year.to_string()).or(runs.next()).unwrap();
        run.strip_prefix(&year.to_string())
            .filter(|rest| rest.len() > 1)
            .unwrap_or(run)
            .parse()
            .unwrap()
    };
    let mut checked = 0;
    for business in (0..30).map(generate) {
        let ledger = generated::ledger_of(&business);
        let sales = ledger.sales(business.today);
        let invoices = sales.iter().map(|sale| sale.entry).filter(|it| it.total.is_sign_positive());
        let given: Vec<Numbered> = invoices
            .filter_map(|it| Some(Numbered { number: it.number?.into(), date: it.date }))
            .collect();
        let Some(last) = given.iter().max_by_key(|it| counter(&it.number, it.date.year())).cloned()
        else {
            continue;
        };
        let series = Series { example: Series::present_one(&given), given, taken: Vec::new() };
        let (next, year) = (series.next("INV", last.date), last.date.year());
        assert_eq!(counter(&next, year), counter(&last.number, year) + 1, "{next} after {last:?}");
        checked += 1;
    }
    assert!(checked > 20, "{checked}");
}
