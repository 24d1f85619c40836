//! Numbers each seller's documents in the order of their dates.

use std::collections::BTreeMap;

use crate::document::Kind;
use crate::history::History;
use crate::random::Random;

pub(super) fn assign(history: &mut History, random: &mut Random) {
    let mut counts = BTreeMap::new();
    for id in history.ids_by_date() {
        let (seller, document) = (history.seller(id), &history.documents[id]);
        let style = &seller.style;
        let next = counts.entry(seller.name.clone()).or_insert(style.numbering.first);
        let count = *next;
        // A supplier also writes to other customers, which leaves gaps in its numbers.
        *next += if history.is_sale(id) { 1 } else { random.between(2, 40) };
        let series = |prefixes| format!("{}{count}", seller.country.translate(prefixes));
        history.documents[id].number = match document.kind {
            Kind::Revision { original } if style.keeps_number_on_revision => {
                history.documents[original].number.clone()
            }
            Kind::Receipt { .. } if style.numbers_receipts => format!("{count:06}"),
            Kind::Receipt { .. } => String::new(),
            Kind::CreditNote { .. } => series(["CN-", "GS-", "AV", "AB-"]),
            Kind::Quote => series(["Q-", "AN-", "DEV", "P-"]),
            Kind::DeliveryNote => series(["DN-", "LS-", "BL", "ALB-"]),
            _ => style
                .numbering
                .pattern
                .replace("{year}", &document.issued.year().to_string())
                .replace("{count}", &count.to_string()),
        };
    }
}
