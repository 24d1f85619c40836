//! Invoices from pages of text: one to a file, or several that each start on a new page.

use ngari_documents::{Line, Page};

use crate::date::{Orders, WrittenDate};
use crate::fields::{Field, fields};
use crate::gross::gross;
use crate::invoice::{Doubt, Issued, excerpt, sides};
use crate::kinds::Kind;
use crate::labels::Label;
use crate::{Hints, Invoice, Reading};

/// How far down a page its title may stand.
const HEAD_LINES: usize = 20;

/// The pages of one invoice.
struct Paper<'a> {
    first_page: usize,
    pages: Vec<&'a Page>,
    fields: Vec<Field>,
    /// How many of the fields are on the first page.
    on_first: usize,
}

pub(crate) fn has_invoice_heading(page: &Page) -> bool {
    fields(page).iter().any(|field| match field.label {
        Label::Invoice | Label::CreditNote => is_title(field),
        Label::InvoiceNumber => field.number().is_some(),
        _ => false,
    })
}

fn is_title(field: &Field) -> bool {
    field.line < HEAD_LINES
        && (field.stands_alone() || (field.leads && field.number_after().is_some()))
}

pub(crate) fn read(pages: &[Page], hints: &Hints) -> Reading {
    let mut reading = Reading::default();
    let mut papers: Vec<Paper> = Vec::new();
    for (page_number, page) in (1..).zip(pages) {
        if page.lines.is_empty() {
            let cause =
                "it has no text layer; if it is an invoice, add a CSV row for it".to_owned();
            reading.add(Some(format!("page {page_number}")), Err(cause.into()));
            continue;
        }
        let mut found = fields(page);
        match papers.last_mut() {
            Some(paper) if !paper.differs_from(&found) => {
                let before: usize = paper.pages.iter().map(|page| page.lines.len()).sum();
                found.iter_mut().for_each(|field| field.line += before);
                paper.pages.push(page);
                paper.fields.extend(found);
            }
            _ => papers.push(Paper {
                first_page: page_number,
                pages: vec![page],
                on_first: found.len(),
                fields: found,
            }),
        }
    }
    for paper in &papers {
        let place = (papers.len() > 1).then(|| format!("page {}", paper.first_page));
        reading.add(place, paper.invoice(hints));
    }
    reading
}

fn labelled(fields: &[Field], label: Label) -> impl Iterator<Item = &Field> {
    fields.iter().filter(move |field| field.label == label)
}

/// A credit note also names the invoice that it corrects, so its own label comes first.
fn number(fields: &[Field]) -> Option<String> {
    let titles = |label| labelled(fields, label).filter(|field| is_title(field));
    titles(Label::CreditNote)
        .find_map(Field::number_beside)
        .or_else(|| labelled(fields, Label::InvoiceNumber).find_map(Field::number))
        .or_else(|| titles(Label::Invoice).find_map(Field::number_after))
        .or_else(|| labelled(fields, Label::Number).filter(|f| f.leads).find_map(Field::number))
        .or_else(|| titles(Label::Invoice).find_map(Field::number_beside))
}

impl Paper<'_> {
    /// Whether a page with these fields starts another invoice.
    fn differs_from(&self, page: &[Field]) -> bool {
        let first = &self.fields[..self.on_first];
        let reference = |fields| labelled(fields, Label::Reference).find_map(Field::number);
        match (number(first), number(page)) {
            (None, None) => reference(first).zip(reference(page)).is_some_and(|(a, b)| a != b),
            (own, other) => other.is_some() && own != other,
        }
    }

    fn title(&self, label: Label) -> Option<&Field> {
        labelled(&self.fields[..self.on_first], label).find(|field| is_title(field))
    }

    /// What its titles and stamps call it.
    fn kind(&self) -> Option<Kind> {
        let lines = self.pages[0].lines.iter().take(HEAD_LINES).enumerate();
        let by_words = lines.flat_map(|(at, line)| {
            let titles = line.cells.iter().filter(|cell| !cell.text.ends_with(':'));
            titles.filter_map(move |cell| Some((at, Kind::of_title(&cell.text)?)))
        });
        let labels = [
            (Label::OtherPaper, Kind::Other),
            (Label::CreditNote, Kind::Credit),
            (Label::Invoice, Kind::Invoice),
        ];
        let by_label = labels.into_iter().filter_map(|(l, kind)| Some((self.title(l)?.line, kind)));
        let titles: Vec<(usize, Kind)> = by_words.chain(by_label).collect();
        // Further down, "Purchase order" is a field. On the first title's line, it is one too.
        let rank = |(line, kind): &&(usize, Kind)| {
            (*kind != Kind::Void, *line, *kind == Kind::Other, *kind)
        };
        let names = [Label::Invoice, Label::CreditNote, Label::InvoiceNumber];
        let named = self.fields.iter().any(|field| names.contains(&field.label));
        titles.iter().min_by_key(rank).map(|title| title.1).or(named.then_some(Kind::Invoice))
    }

    fn invoice(&self, hints: &Hints) -> Result<Invoice, Doubt> {
        let (issued, kind) = (self.issued(hints), self.kind());
        let number = number(&self.fields[..self.on_first]).as_deref().map(excerpt);
        let reason = match kind {
            Some(Kind::Invoice | Kind::Credit) => None,
            Some(Kind::Void) => Some("it is marked as cancelled or a draft"),
            Some(Kind::Other) => {
                Some("it is a quote, order, reminder or statement, and not an invoice")
            }
            None => Some("nothing on it calls it an invoice; if it is one, add a CSV row for it"),
        };
        if let Some(reason) = reason {
            let dates = issued.into_iter().collect();
            return Err(Doubt { reason: reason.into(), dates, number, void: false });
        }
        let issued = issued?;
        let gross = gross(&self.fields, &self.pages, hints.currency)
            .map_err(|reason| Doubt { number: number.clone(), ..Doubt::on(issued)(reason) })?;

        let name = |label| {
            labelled(&self.fields, label).filter(|field| field.set_off).find_map(Field::text)
        };
        let (stated, customer) = (name(Label::Supplier), name(Label::Customer));
        let supplier = stated.clone().or_else(|| self.letterhead(customer.as_deref()));
        let (direction, party) = sides(supplier.as_deref(), customer.as_deref(), hints);
        Ok(Invoice {
            place: None,
            number,
            issued,
            party: party.map(excerpt),
            party_is_guess: stated.is_none(),
            direction,
            total: if kind == Some(Kind::Credit) {
                gross.currency.round(-gross.total.abs())
            } else {
                gross.total
            },
            currency: gross.currency,
            assumed: gross.assumed,
        })
    }

    fn issued(&self, hints: &Hints) -> Result<Issued, Doubt> {
        let dates =
            |label| labelled(&self.fields, label).filter_map(Field::date).collect::<Vec<_>>();
        let (stated, plain, other) =
            (dates(Label::IssueDate), dates(Label::Date), dates(Label::OtherDate));
        let titled = self.dates_in_titles();
        let orders = Orders::of(stated.iter().chain(&plain).chain(&other).chain(&titled));
        let stated =
            [stated, titled, plain, self.dateline()].into_iter().find(|dates| !dates.is_empty());
        let settle = |date: &WrittenDate| date.settle(orders, hints.date_order);
        let mut days = stated.iter().flatten().map(settle).collect::<Result<Vec<_>, _>>()?;
        days.dedup();
        match days[..] {
            [day] => Ok(day),
            [] => Err("no date of issue was found on it; add a CSV row for it".to_owned().into()),
            _ => Err(Doubt {
                reason: "it gives several dates of issue; add a CSV row for it".into(),
                dates: days,
                ..Doubt::default()
            }),
        }
    }

    /// As on a letter: a date alone on its line, under no label and no heading.
    fn dateline(&self) -> Vec<WrittenDate> {
        let lines = &self.pages[0].lines;
        let is_claimed = |at: usize| {
            let mut above =
                self.fields[..self.on_first].iter().filter(|field| field.line + 1 == at);
            above.any(|field| field.label == Label::OtherDate)
                || lines[..at]
                    .last()
                    .and_then(|it| it.cells.last())
                    .is_some_and(|it| it.text.ends_with(':'))
        };
        let alone = |(at, line): (usize, &Line)| match &line.cells[..] {
            [cell] if !is_claimed(at) => WrittenDate::parse(&cell.text),
            _ => None,
        };
        lines.iter().take(HEAD_LINES).enumerate().filter_map(alone).collect()
    }

    /// A credit note also names the invoice that it corrects, with that one's date.
    fn dates_in_titles(&self) -> Vec<WrittenDate> {
        let own: &[Label] = match self.title(Label::CreditNote) {
            Some(_) => &[Label::CreditNote],
            None => &[Label::Invoice, Label::InvoiceNumber],
        };
        let titles = self.fields[..self.on_first].iter().filter(|field| {
            own.contains(&field.label) && field.leads && field.number_beside().is_some()
        });
        titles.take(1).filter_map(Field::date_after_number).collect()
    }

    /// The first words at the top that are neither a label nor a figure.
    fn letterhead(&self, customer: Option<&str>) -> Option<String> {
        let cells = self.pages[0].lines.iter().take(4).flat_map(|line| &line.cells);
        let is_name = |text: &&str| {
            let first_word = text.split(' ').next().and_then(Label::of);
            text.starts_with(char::is_alphabetic)
                && !text.contains(|c: char| c == ':' || c.is_ascii_digit())
                && Label::of(text).is_none()
                && first_word != Some(Label::Invoice)
                && Some(*text) != customer
        };
        cells.map(|cell| cell.text.as_str()).find(is_name).map(String::from)
    }
}
