//! Prints a till receipt on a narrow roll. It names the shop, and no customer.

use rust_decimal::Decimal;

use super::page::{Anchor, Font, Pages};
use super::sheet::tax_id;
use crate::company::date_in_digits;
use crate::country::Country;
use crate::document::DocumentId;
use crate::history::History;
use crate::random::Random;
use crate::words;

const CHARACTERS: usize = 42;

pub(super) fn pdf(
    history: &History,
    id: DocumentId,
    by_card: bool,
    random: &mut Random,
) -> Vec<u8> {
    let (shop, document) = (history.seller(id), &history.documents[id]);
    let totals = history.totals(id);
    let centred = |text: &str| format!("{text:^CHARACTERS$}").trim_end().to_owned();
    let priced = |label: &str, amount| format!("{label:<30}{:>12}", shop.figure(amount));
    let rule = "-".repeat(CHARACTERS);

    let mut lines = vec![
        centred(&shop.name.to_uppercase()),
        centred(&shop.address.street),
        centred(&shop.address.last_line),
        centred(&tax_id(shop, shop)),
        String::new(),
    ];
    lines.push(format!("{} {}", shop.say(words::RECEIPT), document.number));
    let time = format!("{:02}:{:02}", random.between(8, 18), random.between(0, 59));
    lines.push(format!("{} {time}", date_in_digits(document.issued, shop.country, "%Y")));
    lines.push(rule.clone());
    for line in &document.lines {
        lines.push(priced(&format!("{} x {}", line.quantity, line.description), line.amount()));
    }
    lines.push(rule.clone());
    let adds_tax = shop.country == Country::UnitedStates;
    if adds_tax {
        lines.push(priced("SUBTOTAL", totals.net));
        lines.push(priced("TAX", totals.tax));
    }
    let total = totals.total();
    let label = shop.say(["TOTAL", "SUMME", "TOTAL TTC", "TOTAL"]);
    lines.push(format!("{label:<26}{:>16}", shop.money(total)));
    if by_card {
        lines.push(priced(&format!("{} ****{}", shop.say(words::CARD), random.digits(4)), total));
    } else {
        let tendered = (total / Decimal::TEN).ceil() * Decimal::TEN;
        lines.push(priced(&shop.say(words::CASH), tendered));
        lines.push(priced(&shop.say(words::CHANGE), tendered - total));
    }
    if !adds_tax {
        let row = |rate: String, net: String, tax: String| format!("{rate:<14}{net:>14}{tax:>14}");
        lines.push(rule);
        lines.push(row(
            shop.say(["Rate", "Satz", "Taux", "Tipo"]),
            shop.say(["Net", "Netto", "HT", "Base"]),
            shop.say(words::TAX),
        ));
        for group in &totals.groups {
            lines.push(row(
                shop.percent(group.rate),
                shop.figure(group.net),
                shop.figure(group.tax),
            ));
        }
    }
    lines.push(String::new());
    lines.push(centred(&shop.say(words::THANKS)));

    let font = Font { size: 8.0, is_bold: false, is_typewriter: true };
    let mut pages = Pages::new(227.0, 50.0 + 11.0 * lines.len() as f32);
    for (row, line) in lines.iter().enumerate() {
        pages.text(Anchor::Left(12.0), 30.0 + 11.0 * row as f32, font, line);
    }
    pages.finish()
}
