//! The due date that a paper's terms of payment give, where no label does.

use std::sync::LazyLock;

use jiff::ToSpan;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use ngari_books::DateOrder;
use regex::Regex;

use super::Paper;
use super::text::Words;
use crate::date::{Orders, WrittenDate};
use crate::fields::leading_date;

const PAYING: &str = "pay* | terms | due | net | zahl* | uberweis* | fallig | netto | paiement | regle* | conditions | echeance | pag* \
    | plazo | vencimiento | betal* | termini";
/// Terms for a discount, or for something other than payment.
const OTHER_TERMS: &str = "discount | skonto | escompte | descuento | sconto | return* | refund* | warranty | interest | valid* | quer* | verzug";
const AT_ONCE: &str = "on receipt | upon receipt | immediately | sofort | a reception | comptant | al contado | a la recepcion";
const MONTH_END: &str = "end of month | eom | fin de mois | fin de mes | fine mese | monatsende";

static DAYS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\b([0-9]{1,3}) ?(?:days?|tagen?|jours|d[ií]as|giorni|gg|dagen)\b|\bnet ([0-9]{1,3})(?:$|[^0-9.,%]|[.,](?: |$))").expect("a fixed pattern")
});
static BY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\b(?:by|before|due on|bis(?: zum| spätestens)*|avant le|au plus tard le|antes del?|entro il) ?:? ").expect("a fixed pattern")
});

pub(super) enum Terms {
    On(WrittenDate),
    After { days: i64, at_month_end: bool },
}

impl Terms {
    pub(super) fn due(
        self,
        issued: Date,
        orders: Orders,
        order: Option<DateOrder>,
    ) -> Option<Date> {
        match self {
            Self::On(date) => date
                .settle(orders, order)
                .ok()
                .map(|due| due.day(&TimeZone::UTC))
                .filter(|due| *due >= issued),
            Self::After { days, at_month_end } => {
                let due = issued.saturating_add(days.days());
                Some(if at_month_end { due.last_of_month() } else { due })
            }
        }
    }
}

/// The due date that an e-invoice's note on its terms gives.
pub(crate) fn due_by_note(note: &str, issued: Date) -> Option<Date> {
    let terms = note.split([';', ',', '\n']).chain([note]).find_map(|it| terms_in(it, true))?;
    terms.due(issued, Orders::default(), None)
}

impl Paper<'_> {
    pub(super) fn terms(&self) -> Option<Terms> {
        let lines: Vec<_> = self.all_lines().collect();
        for (at, line) in
            lines.iter().enumerate().filter(|(_, line)| super::text::money_in(line).len() < 2)
        {
            for (index, cell) in line.cells.iter().enumerate() {
                // A label may stand to the left of its value, or above it.
                let above =
                    lines[..at].last().and_then(|line| crate::fields::cell_under(cell, line));
                let label =
                    line.cells[..index].last().map(|it| it.text.clone()).into_iter().chain(above);
                let has_label = label
                    .filter(|it| it.split(' ').count() <= 3)
                    .any(|it| Words::of(&it).has(PAYING));
                if let Some(terms) = cell
                    .text
                    .split([';', ','])
                    .chain([&*cell.text])
                    .find_map(|it| terms_in(it, has_label))
                {
                    return Some(terms);
                }
            }
        }
        None
    }
}

fn terms_in(text: &str, has_label: bool) -> Option<Terms> {
    let words = Words::of(text);
    if !(has_label || words.has(PAYING)) || words.has(OTHER_TERMS) || text.contains('%') {
        return None;
    }
    let by_date = BY
        .find(text)
        .and_then(|by| leading_date(text[by.end()..].trim_end_matches('.').split(' ')));
    let days = DAYS.captures(text).and_then(|it| it.get(1).or(it.get(2))?.as_str().parse().ok());
    let days = days.or(words.has(AT_ONCE).then_some(0));
    by_date
        .map(Terms::On)
        .or(days.map(|days| Terms::After { days, at_month_end: words.has(MONTH_END) }))
}
