//! Which number an invoice or a credit note gets.

use jiff::civil::Date;
use ngari_books::{Direction, Period, Query};
use ngari_sales::{Kind, Numbered, Series};

use super::Records;
use crate::errors::PaperError;
use crate::library::is_mail;

impl Records {
    /// Credit notes share the invoices' series, unless the owner's earlier ones have their own.
    fn series(&self, kind: Kind) -> Series {
        let (mut invoices, mut credit_notes) = (Vec::new(), Vec::new());
        // A mail can claim any number for the owner, and a till has a series of its own.
        for sale in self.sales().iter().filter(|sale| !sale.is_mailed && !sale.is_receipt) {
            let entry = sale.entry;
            let list =
                if entry.total.is_sign_negative() { &mut credit_notes } else { &mut invoices };
            list.extend(entry.number.map(|it| Numbered { number: it.into(), date: entry.date }));
        }
        let issued = || self.papers.iter().filter(|stored| stored.is_issued());
        let last_invoice = issued().rfind(|stored| stored.paper.kind == Kind::Invoice);
        let of_invoices = (self.settings.next_number.clone())
            .or_else(|| last_invoice?.paper.number.clone())
            .or_else(|| Series::present_one(&invoices));
        let of_credit_notes =
            Series::apart_from(&credit_notes, &invoices).filter(|_| kind == Kind::CreditNote);
        Series {
            given: invoices
                .into_iter()
                .chain(credit_notes)
                .chain(issued().filter_map(|it| it.numbered()))
                .collect(),
            taken: self.files.uncounted_numbers.clone(),
            example: of_credit_notes.or(of_invoices),
        }
    }

    /// A new series must not begin while the owner's own may lie in papers that the books left out.
    pub(crate) fn require_known_series(&self) -> Result<(), PaperError> {
        if self.series(Kind::Invoice).example.is_some() {
            return Ok(());
        }
        let all = Query::of(Period::ALL_TIME, self.today);
        let sales = self.ledger.summary(Query { direction: Some(Direction::Issued), ..all });
        match sales.caveats.left_out.iter().find(|omission| !is_mail(&omission.source)) {
            Some(omission) => Err(PaperError::SeriesUnknown { source: omission.source.clone() }),
            None => Ok(()),
        }
    }

    /// The next number on `day`, once those of `waiting` that follow without a gap have been given.
    pub(crate) fn next_number(&self, kind: Kind, day: Date, waiting: &[String]) -> String {
        let mut series = self.series(kind);
        loop {
            let number = series.next("INV", day);
            if !waiting.contains(&number) {
                return number;
            }
            series.given.push(Numbered { number, date: day });
        }
    }
}
