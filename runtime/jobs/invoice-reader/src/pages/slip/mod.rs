//! What a till prints. It has no fixed labels, and OCR garbles some of its words, so these readers
//! go by figures that confirm each other, and by where a thing stands.

mod date;
mod outcome;
mod rows;
mod shop;
mod total;

use ngari_books::{Currency, Hints};
use ngari_documents::Line;

use super::Paper;
use super::purpose::DEPOSITS;
use super::text::text_of;
use crate::gross::{Gross, currency_of};
use crate::labels::Label;
use rows::{Role, Row};

/// With these, a line about payment says how it is still to be made.
const TERMS: &str = "terms | due | days | please | iban | transfer | account | tage* | bitte | uberweis* | jours | virement | dias | transferencia";

impl Paper<'_> {
    fn rows(&self) -> Vec<Row<'_>> {
        self.all_lines().map(Row::of).collect()
    }

    /// Whether it has a total that its other figures confirm, and says how or when that was paid.
    pub(super) fn is_a_slip(&self) -> bool {
        let rows = self.rows();
        let mut below_a_price = rows.iter().skip_while(|it| it.last().is_none());
        total::confirmed(&rows).is_some()
            && (below_a_price.any(|it| it.role == Role::Tender && !it.words.has(TERMS))
                || self.all_lines().any(date::has_time_of_day))
    }

    /// Whether a short paper lists prices, and then says in a few words what they came to.
    pub(super) fn ends_in_a_sum(&self) -> bool {
        let is_a_sum = |row: Row| {
            matches!(row.role, Role::Total | Role::Tender)
                && text_of(row.line).split(' ').count() <= 6
        };
        let prices = self.all_lines().map(Row::of).filter(|row| row.last().is_some());
        self.pages.len() <= 2 && prices.skip(1).any(is_a_sum)
    }

    /// Chooses between the total that the labels give and the one that the figures confirm.
    pub(super) fn reconcile(&self, labelled: Gross, confirmed: Gross) -> Result<Gross, String> {
        if (labelled.total, labelled.currency) == (confirmed.total, confirmed.currency) {
            Ok(labelled)
        } else if labelled.total > confirmed.total && self.confirms(&labelled, &[]) {
            Err(format!("it gives several totals ({}, {})", labelled.total, confirmed.total))
        } else {
            Ok(confirmed)
        }
    }

    /// The total that the paper's own figures confirm, whatever they are called. A paper that speaks
    /// of a deposit or an earlier debt has none, since its figures may confirm only what is left.
    pub(super) fn confirmed_total(&self, hints: &Hints, local: Option<Currency>) -> Option<Gross> {
        let rows = self.rows();
        let has_money = |row: &Row| row.figures.iter().any(|it| !it.is_zero());
        let is_carried = |at: usize| {
            self.fields.iter().any(|field| field.line == at && field.label == Label::Carried)
        };
        // A till also prints the balance of a loyalty card, far below.
        let end = rows.iter().position(|it| it.role == Role::Tender && has_money(it));
        let mut above = rows.iter().take(end.unwrap_or(rows.len())).enumerate();
        if above.any(|(at, row)| has_money(row) && (row.words.has(DEPOSITS) || is_carried(at))) {
            return None;
        }
        let total = total::confirmed(&rows)?;
        // OCR makes currency signs of smudges, so only those count that stand by the total or alone.
        let is_alone = |line: &Line| line.cells.iter().map(|it| it.text.len()).sum::<usize>() == 3;
        let near = rows.iter().filter(|it| it.figures.contains(&total) || is_alone(it.line));
        let cells = near.flat_map(|it| &it.line.cells);
        let words: Vec<&str> = cells.flat_map(|cell| cell.text.split(' ')).collect();
        let (currency, assumed) =
            currency_of(&[], &self.fields, &words, hints.currency, local).ok()?;
        Some(Gross::of_total(total, currency, assumed))
    }
}
