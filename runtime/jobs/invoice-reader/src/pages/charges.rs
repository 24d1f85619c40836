//! Tidies a page before its fields are read, so that only what the paper itself charges is left.

use std::borrow::Cow;

use ngari_documents::{Cell, Line, Page};

use super::purpose::TENDER;
use super::text::{Words, money_in, text_of};
use crate::date::WrittenDate;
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

/// Parts two labels that share one value, as in "Number/Date: 1041/17.03.2026".
pub(super) fn with_pairs_parted(page: &Page) -> Cow<'_, Page> {
    let mut parted = Cow::Borrowed(page);
    for (at, line) in page.lines.iter().enumerate() {
        let pair =
            (0..line.cells.len()).find_map(|index| Some((index, pair(&line.cells[index..])?)));
        if let Some((index, (taken, cells))) = pair {
            parted.to_mut().lines[at].cells.splice(index..index + taken, cells);
        }
    }
    parted
}

/// If the cells start with such a pair: how many of them it takes, and a cell for each label.
fn pair(cells: &[Cell]) -> Option<(usize, [Cell; 2])> {
    let (first, rest) = cells[0].text.split_once('/')?;
    let (second, value) = rest.split_once(':').unwrap_or((rest, ""));
    let is_number = matches!(
        Label::of(first)?,
        Label::Invoice | Label::InvoiceNumber | Label::Number | Label::CreditNote
    );
    if !is_number || !matches!(Label::of(second)?, Label::Date | Label::IssueDate) {
        return None;
    }
    let (taken, value) =
        if value.trim().is_empty() { (2, &*cells.get(1)?.text) } else { (1, value) };
    let mut splits =
        value.match_indices('/').map(|(at, _)| (value[..at].trim(), value[at + 1..].trim()));
    let (number, date) = splits.find(|(_, date)| WrittenDate::parse(date).is_some())?;
    let cell = |text| Cell { left: cells[0].left, right: cells[taken - 1].right, text };
    Some((taken, [cell(format!("{first}: {number}")), cell(format!("{second}: {date}"))]))
}
