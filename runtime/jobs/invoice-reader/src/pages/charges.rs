//! Takes out of a page the sums that are not what the paper itself charges.

use std::borrow::Cow;

use ngari_documents::{Line, Page};

use super::purpose::TENDER;
use super::text::{Words, money_in, text_of};
use crate::fields::fields;
use crate::labels::Label;

/// A line with one of these starts the part in which the sums are repeated in another currency.
const CONVERSIONS: &str = "vat purposes | tax purposes | exchange rate | equivalent | converted | umrechnung* | wechselkurs | gegenwert \
    | taux de change | contre valeur | tipo de cambio | contravalor | tasso di cambio | controvalore | wisselkoers";

/// Whether the line starts with a way of paying at a till.
pub(super) fn is_tender(line: &Line) -> bool {
    let text = text_of(line);
    let start = text.split(' ').take(3).collect::<Vec<_>>().join(" ");
    let words = Words::of(&start);
    words.has(TENDER) && !words.has("fee | surcharge | discount | gebuhr | frais")
}

/// The page without the lines below its total that say how it was paid at a till, or that repeat its
/// sums in another currency. Those lines are blanked, so the others keep their numbers.
pub(super) fn own_charges(page: &Page, is_receipt: bool) -> Cow<'_, Page> {
    let converts = |line: &Line| Words::of(&text_of(line)).has(CONVERSIONS);
    if !is_receipt && !page.lines.iter().any(converts) {
        return Cow::Borrowed(page);
    }
    let is_total = |label| {
        matches!(label, Label::Total | Label::Gross | Label::Due)
            || (is_receipt && label == Label::Amount)
    };
    let totals = fields(page).into_iter().filter(|it| is_total(it.label));
    let Some((at, total)) = totals.filter_map(|it| Some((it.line, it.amount()?))).next() else {
        return Cow::Borrowed(page);
    };
    let mut page = page.clone();
    let mut is_converted = false;
    for line in &mut page.lines[at + 1..] {
        is_converted |= converts(line);
        let text = text_of(line);
        let has_own_sign =
            !converts(line) && total.signs.iter().any(|sign| text.contains(&sign.written));
        let is_conversion =
            is_converted && !has_own_sign && (converts(line) || !money_in(line).is_empty());
        if is_conversion || (is_receipt && is_tender(line)) {
            line.cells.clear();
        }
    }
    Cow::Owned(page)
}
