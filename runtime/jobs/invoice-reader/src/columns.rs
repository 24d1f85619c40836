//! Finds a table's heading row, and which column holds what.

use ngari_books::currency::Sign;
use ngari_books::words::fold;
use ngari_documents::Row;

use crate::labels::Label;

pub(crate) const NO_HEADINGS: &str = "none of its first 50 rows has headings for a date and an \
                                      amount; name those columns Date and Total";

pub(crate) struct Columns {
    pub(crate) headings: Vec<Heading>,
}

pub(crate) struct Heading {
    pub(crate) label: Option<Label>,
    /// The currency that the heading names, as in `Total (EUR)`.
    pub(crate) currency: Option<Sign>,
    /// It has a word for tax, and does not head a tax number.
    pub(crate) about_tax: bool,
}

impl Heading {
    fn parse(text: &str) -> Self {
        let mut labels = text.split(|c: char| !c.is_alphabetic()).map(Label::of);
        let about_tax = labels.clone().any(|label| label == Some(Label::Tax))
            && !labels.any(|label| matches!(label, Some(Label::Number | Label::Reference)));
        if let Some(label) =
            Label::of(text).filter(|_| text.is_ascii() && !text.contains(['%', '$']))
        {
            return Self { label: Some(label), currency: None, about_tax };
        }
        let (mut words, mut currency) = (Vec::new(), None);
        for word in text.split([' ', '_', '-', '(', ')', '[', ']', '/', '\n', '\u{A0}']) {
            match Sign::in_prose(word) {
                Some(sign) => currency = Some(sign),
                None => words.push(word),
            }
        }
        if currency.is_some() {
            words.retain(|word| *word != "in");
        }
        let label = match text.trim() {
            "#" | "N°" | "Nº" => Some(Label::Number),
            // "VAT 20%" heads amounts, and "VAT %" rates.
            _ if text.contains('%') => {
                let rest = text.replace(|c: char| c.is_ascii_digit(), "");
                Label::of(&rest).filter(|label| *label == Label::Tax && rest != text)
            }
            _ => Label::of(&words.concat()).or_else(|| {
                Label::of(text.split('(').next()?)
                    // A remark in brackets may say which kind of amount it is.
                    .filter(|label| !matches!(label, Label::Total | Label::Amount | Label::Tax))
            }),
        };
        // An export may be headed `Date, Supplier, EUR`.
        let only_currency = currency.is_some() && fold(&words.concat()).is_empty();
        Self { label: label.or(only_currency.then_some(Label::Amount)), currency, about_tax }
    }
}

const DATES: [Label; 2] = [Label::IssueDate, Label::Date];
const AMOUNTS: [Label; 5] = [Label::Gross, Label::Total, Label::Amount, Label::Net, Label::Due];

impl Columns {
    /// The row's columns, if it is a heading row.
    pub(crate) fn of(row: &Row) -> Option<Self> {
        // Headings hold no figures, and this spares the work on every other row.
        let is_figure = |cell: &String| cell.starts_with(|c: char| c.is_ascii_digit());
        if row.cells.iter().filter(|cell| is_figure(cell)).count() > 1 {
            return None;
        }
        let columns = Self::headed_by(row);
        (columns.date().is_some() && columns.first(&AMOUNTS).is_some()).then_some(columns)
    }

    pub(crate) fn headed_by(row: &Row) -> Self {
        Self { headings: row.cells.iter().map(|cell| Heading::parse(cell)).collect() }
    }

    /// The column with the earliest of `labels` that any column has.
    pub(crate) fn first(&self, labels: &[Label]) -> Option<usize> {
        labels.iter().find_map(|label| self.all(*label).next())
    }

    pub(crate) fn all(&self, label: Label) -> impl Iterator<Item = usize> {
        (0..self.headings.len()).filter(move |index| self.headings[*index].label == Some(label))
    }

    pub(crate) fn date(&self) -> Option<usize> {
        self.first(&DATES)
    }

    pub(crate) fn number(&self) -> Option<usize> {
        self.first(&[Label::InvoiceNumber, Label::Invoice, Label::Number, Label::Reference])
    }

    pub(crate) fn amounts(&self) -> impl Iterator<Item = usize> {
        AMOUNTS.into_iter().chain([Label::Tax]).flat_map(|label| self.all(label))
    }

    pub(crate) fn dates(&self) -> impl Iterator<Item = usize> {
        DATES
            .into_iter()
            .chain([Label::DueDate, Label::OtherDate])
            .flat_map(|label| self.all(label))
    }
}
