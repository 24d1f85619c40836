//! Which of a paper's dates is its date of issue, and when it is due.

use std::sync::LazyLock;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use ngari_books::Doubt;
use ngari_books::invoice::Issued;
use ngari_books::words::fold;
use ngari_books::{DateOrder, Hints};
use ngari_documents::{Cell, Line};
use regex::Regex;

use super::{HEAD_LINES, Paper, labelled};
use crate::date::{Orders, WrittenDate};
use crate::fields::{Field, JOINING, ON_THE, cell_under, leading_date};
use crate::gross::{money_among, words_from};
use crate::kinds::Kind;
use crate::labels::Label;

const NO_DATE: &str = "no date of issue was found on it";

impl Paper<'_> {
    fn dates(&self, label: Label) -> Vec<WrittenDate> {
        labelled(&self.fields, label).filter_map(Field::date).collect()
    }

    fn orders(&self) -> Orders {
        let labels = [Label::IssueDate, Label::Date, Label::DueDate, Label::OtherDate];
        let all = labels.into_iter().flat_map(|label| self.dates(label));
        let mut orders = Orders::of(&all.chain(self.dates_in_titles()).collect::<Vec<_>>());
        if orders == Orders::default() {
            let words = words_from(0, &self.pages).into_iter();
            let words = words.filter(|it| it.len() == 10 && !it.contains('.'));
            orders = Orders::of(&words.filter_map(WrittenDate::parse).collect::<Vec<_>>());
        }
        // Of the known languages, only English is also written with the month first.
        match self.head_has(&["rechnung", "factur", "fattura", "factuur", "fatura"])
            && !self.head_has(&["invoice", "manufactur"])
        {
            true => orders.or_day_first(),
            false => orders,
        }
    }

    /// The one in which it falls due within two months, if in the other it takes over four.
    pub(super) fn order_by_term(&self) -> Option<DateOrder> {
        let term = |order| {
            let issued = self.issued(Some(order)).ok()?.day(&TimeZone::UTC);
            Some(issued.until(self.due(Some(order))?).ok()?.get_days())
        };
        match (term(DateOrder::DayFirst)?, term(DateOrder::MonthFirst)?) {
            (1..=62, ..=-1 | 125..) => Some(DateOrder::DayFirst),
            (..=-1 | 125.., 1..=62) => Some(DateOrder::MonthFirst),
            _ => None,
        }
    }

    pub(super) fn note_on_order(&self, hints: &Hints) -> Option<&'static str> {
        self.issued(None).is_err().then_some(match hints.date_order {
            Some(_) => "Some dates were read as invoices.date_order says, since their pages do not show the order.",
            None => "In some dates, the order of day and month was taken from an address or a due date.",
        })
    }

    pub(super) fn due(&self, order: Option<DateOrder>) -> Option<Date> {
        let due = self.dates(Label::DueDate).first()?.settle(self.orders(), order);
        due.ok().map(|due| due.day(&TimeZone::UTC))
    }

    pub(super) fn due_by_terms(&self, issued: Issued, order: Option<DateOrder>) -> Option<Date> {
        self.terms()?.due(issued.day(&TimeZone::UTC), self.orders(), order)
    }

    pub(super) fn issued(&self, order: Option<DateOrder>) -> Result<Issued, Doubt> {
        let (stated, plain) = (self.dates(Label::IssueDate), self.dates(Label::Date));
        // Further down, a date may be that of an item or a payment.
        let items_start = self.items_start();
        let above = labelled(&self.fields, Label::Date).filter(|it| it.line < items_start);
        // After other words, as in "invoice 12 dated 4 March", it may be the date of another paper.
        let (leading, following): (Vec<_>, Vec<_>) =
            above.filter(|it| it.date().is_some()).partition(|it| it.leads);
        let above = if leading.is_empty() { following } else { leading };
        let above: Vec<_> = above.into_iter().filter_map(Field::date).collect();
        let orders = self.orders();
        let settle = |date: &WrittenDate| date.settle(orders, order);
        // It also gives the date of the invoice that it corrects, which is earlier.
        if self.kind() == Some(Kind::Credit) && !stated.is_empty() {
            let own = [stated, above, self.dates_in_titles(), self.dateline()].concat();
            let days = own.iter().map(settle).collect::<Result<Vec<_>, _>>()?;
            let latest = days.into_iter().max_by_key(|it| it.day(&TimeZone::UTC));
            return latest.ok_or_else(|| NO_DATE.to_owned().into());
        }
        let (titled, sold) = (self.dates_in_titles(), self.dates(Label::SaleDate));
        let stated = [stated, titled, above, plain, self.dateline(), self.in_a_sentence(), sold]
            .into_iter()
            .find(|dates| !dates.is_empty());
        let mut days = stated.iter().flatten().map(settle).collect::<Result<Vec<_>, _>>()?;
        days.dedup();
        match days[..] {
            [day] => Ok(day),
            [] => Err(NO_DATE.to_owned().into()),
            _ => Err(several(days)),
        }
    }

    /// On a receipt, a plain "Date" may be that of a journey. It must not contradict the time of the sale.
    pub(super) fn agreed_date(&self, labelled: Issued, stamped: Issued) -> Result<Issued, Doubt> {
        let is_sure = !self.dates(Label::IssueDate).is_empty() || !self.has_timestamp();
        match is_sure || labelled.day(&TimeZone::UTC) == stamped.day(&TimeZone::UTC) {
            true => Ok(labelled),
            false => Err(several(vec![stamped, labelled])),
        }
    }

    pub(super) fn items_start(&self) -> usize {
        let mut headings = labelled(&self.fields[..self.on_first], Label::Item);
        // Below the total, a word such as "Rate" heads the table of taxes.
        let totals = self
            .fields
            .iter()
            .filter(|it| matches!(it.label, Label::Total | Label::Gross | Label::Due));
        let last_total =
            || totals.clone().rfind(|it| it.amount().is_some()).map_or(usize::MAX, |it| it.line);
        headings
            .find(|it| it.stands_alone())
            .filter(|it| it.line < last_total())
            .map_or(usize::MAX, |it| it.line)
    }

    /// As on a letter: a date above the items that stands alone, or after a place or the title, and
    /// that no label claims.
    fn dateline(&self) -> Vec<WrittenDate> {
        let (lines, fields) = (&self.pages[0].lines, &self.fields[..self.on_first]);
        let is_claimed = |at: usize, left: &[Cell], cell: &Cell| {
            let is_other = |field: &&Field| {
                matches!(field.label, Label::SaleDate | Label::DueDate | Label::OtherDate)
            };
            let above = lines[..at].last().and_then(|line| cell_under(cell, line));
            let before = left.last().map(|it| it.text.clone());
            fields.iter().filter(is_other).any(|field| {
                (field.line..field.line + 2).contains(&at)
                    && field.date().is_some_and(|it| it.is_in(&cell.text))
            }) || [above, before]
                .iter()
                .flatten()
                .any(|text| text.ends_with(':') || names_a_date(text))
        };
        let mut dates = Vec::new();
        let is_an_item = |line: &Line| {
            let words = line.cells.iter().flat_map(|cell| cell.text.split(' '));
            money_among(&words.collect::<Vec<_>>()).len() > 1
        };
        let head = lines.iter().take(HEAD_LINES.min(self.items_start()));
        for (at, line) in head.take_while(|line| !is_an_item(line)).enumerate() {
            for (index, cell) in line.cells.iter().enumerate() {
                let date = cell
                    .text
                    .split(" · ")
                    .find_map(|it| WrittenDate::parse(it).or_else(|| after_place_or_title(it)));
                // A browser prints the time in the margin.
                let date = date.filter(|_| !cell.text.contains(':'));
                dates.extend(date.filter(|_| !is_claimed(at, &line.cells[..index], cell)));
            }
        }
        dates
    }

    /// "Here is your invoice of …", or "Fait à Lyon, le …" at the foot.
    fn in_a_sentence(&self) -> Vec<WrittenDate> {
        static LEAD: LazyLock<Regex> = LazyLock::new(|| {
            let lead = concat!(
                r"(?i)(\b(voici votre facture du|here is your invoice (of|dated))|^fait à [^,]+, le",
                r"|^(facture du|rechnung vom|invoice of|factura del?)) "
            );
            Regex::new(lead).expect("a fixed pattern")
        });
        let cells = self.pages[0].lines.iter().flat_map(|line| &line.cells);
        let rests = cells.filter_map(|it| Some(&it.text[LEAD.find(&it.text)?.end()..]));
        rests.filter_map(|rest| leading_date(rest.split(' '))).collect()
    }

    /// A credit note also names the invoice that it corrects, with that one's date.
    fn dates_in_titles(&self) -> Vec<WrittenDate> {
        let own: &[Label] = match self.title(Label::CreditNote) {
            Some(_) => &[Label::CreditNote],
            None => &[Label::Invoice, Label::InvoiceNumber],
        };
        let titles = self.fields[..self.on_first].iter().filter(|field| {
            let is_own = |it: &Field| own.contains(&it.label) && it.leads;
            let follows_title = field.label == Label::Number
                && self.fields.iter().any(|it| it.line == field.line && is_own(it));
            (is_own(field) || follows_title) && field.number_beside().is_some()
        });
        // A line further down may name another invoice, such as a deposit, with its date.
        let number = super::number(&self.fields[..self.on_first]);
        titles
            .take(1)
            .filter(|title| title.number_beside() == number)
            .filter_map(Field::date_after_number)
            .collect()
    }
}

fn several(dates: Vec<Issued>) -> Doubt {
    Doubt { reason: "it gives several dates of issue".into(), dates, ..Doubt::default() }
}

/// It may be an unknown label for another date.
fn names_a_date(text: &str) -> bool {
    let stems =
        "dat fecha due until valid period from start end expir deliver ship order pay liefer bis";
    let mut words = text.split_whitespace().map(fold);
    words.any(|word| word.ends_with("datum") || stems.split(' ').any(|stem| word.starts_with(stem)))
}

/// "Potsdam, den 24.05.2023", or "Facture du 29/01/2021".
fn after_place_or_title(text: &str) -> Option<WrittenDate> {
    let words: Vec<&str> = text.split(' ').collect();
    let rest = match words[..] {
        [title, joining, ..]
            if Label::of(title) == Some(Label::Invoice) && JOINING.contains(&joining) =>
        {
            words[2..].join(" ")
        }
        [on, date] if ON_THE.contains(&&*fold(on)) => date.into(),
        _ => {
            let (place, rest) = text.split_once(", ")?;
            let is_postcode = |it: &str| it.len() == 5 && it.parse::<u32>().is_ok();
            let place =
                place.split_once(' ').filter(|it| is_postcode(it.0)).map_or(place, |it| it.1);
            let is_place = place.split(' ').count() <= 3
                && !place.contains(|c: char| c == ':' || c.is_ascii_digit())
                && !names_a_date(place);
            is_place.then(|| rest.trim_start_matches("den ").trim_start_matches("le "))?.into()
        }
    };
    WrittenDate::parse(&rest)
}
