//! Invoices from pages of text: one to a file, or several that each start on a new page.

mod dates;
mod origin;

use std::cell::OnceCell;
use std::collections::HashSet;

use ngari_books::Doubt;
use ngari_books::invoice::sides;
use ngari_books::words::excerpt;
use ngari_books::words::fold;
use ngari_books::{Hints, Invoice, Reading};
use ngari_documents::Page;
use ngari_readings::MOST_SCANS;
use origin::Origin;

use crate::fields::{Field, fields};
use crate::gross::{gross, money_among, words_from};
use crate::kinds::Kind;
use crate::labels::Label;

/// How far down a page its title may stand.
const HEAD_LINES: usize = 20;
const TITLE_WORDS: usize = 7;
const SUBJECTS: [&str; 7] = ["subject", "re", "betreff", "objet", "oggetto", "asunto", "betreft"];

/// The pages of one invoice.
struct Paper<'a> {
    first_page: usize,
    pages: Vec<&'a Page>,
    fields: Vec<Field>,
    /// How many of the fields are on the first page.
    on_first: usize,
    lines: usize,
    /// The words of the first `pages_in_words` pages. They are gathered only when they are needed.
    words: HashSet<&'a str>,
    pages_in_words: usize,
    kind: OnceCell<Option<Kind>>,
}

pub(crate) fn has_invoice_heading(page: &Page) -> bool {
    is_headed(&fields(page))
}

/// Whether the page is headed "invoice" in a language whose labels the reader does not know. Such
/// an invoice can then be reported as left out, and be corrected.
pub(crate) fn has_foreign_heading(page: &Page) -> bool {
    let cells = page.lines.iter().take(HEAD_LINES).flat_map(|line| &line.cells);
    let mut first_words = cells.filter_map(|cell| cell.text.split(' ').next());
    first_words.any(|word| ["faktura", "fatura", "lasku", "szamla"].contains(&&*fold(word)))
}

fn is_headed(fields: &[Field]) -> bool {
    fields.iter().any(|field| match field.label {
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
    let is_past_ocr = pages.iter().filter(|page| page.recognised).count() == MOST_SCANS;
    for (page_number, page) in (1..).zip(pages) {
        if page.lines.is_empty() {
            if page.is_unread() {
                let cause = match is_past_ocr {
                    true => format!("only {MOST_SCANS} scans of one file are read; split the file"),
                    false => "it has no text layer".to_owned(),
                };
                reading.add(Some(format!("page {page_number}")), Err(cause.into()));
            }
            continue;
        }
        let mut found = fields(page);
        if let Some(paper) = papers.last_mut()
            && !paper.differs_from(&found)
        {
            found.iter_mut().for_each(|field| field.line += paper.lines);
            paper.lines += page.lines.len();
            paper.pages.push(page);
            paper.fields.extend(found);
        } else {
            papers.push(Paper {
                first_page: page_number,
                pages: vec![page],
                on_first: found.len(),
                fields: found,
                lines: page.lines.len(),
                words: HashSet::new(),
                pages_in_words: 0,
                kind: OnceCell::new(),
            });
        }
    }
    for paper in papers.iter().filter(|paper| paper.is_about_money()) {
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
    fn differs_from(&mut self, page: &[Field]) -> bool {
        let first = &self.fields[..self.on_first];
        let reference = |fields| labelled(fields, Label::Reference).find_map(Field::number);
        match (number(first), number(page)) {
            (None, None) => reference(first).zip(reference(page)).is_some_and(|(a, b)| a != b),
            // Without a title, a bare "No." may be an item's.
            (None, Some(other)) => is_headed(page) && !self.has_word(&other),
            (own, other) => other.is_some() && own != other && is_headed(page),
        }
    }

    fn has_word(&mut self, word: &str) -> bool {
        self.words.extend(words_from(0, &self.pages[self.pages_in_words..]));
        self.pages_in_words = self.pages.len();
        self.words.contains(word)
    }

    /// A contract or a manual is nothing to report as left out.
    fn is_about_money(&self) -> bool {
        let sums = [Label::Gross, Label::Total, Label::Due, Label::Net, Label::Tax];
        // OCR may have garbled the labels, and a language or a layout may be an unknown one.
        let may_be_one = self.pages[0].recognised
            || self.fields.iter().any(|field| field.leads && sums[..3].contains(&field.label))
            || has_foreign_heading(self.pages[0])
            || self.head_has(&["invoice", "rechnung", "factu", "fatt", "faktur"]);
        is_headed(&self.fields[..self.on_first])
            || (may_be_one && !money_among(&words_from(0, &self.pages)).is_empty())
            || self
                .fields
                .iter()
                .any(|field| sums.contains(&field.label) && field.amount().is_some())
    }

    fn head_has(&self, stems: &[&str]) -> bool {
        let cells = self.pages[0].lines.iter().take(HEAD_LINES).flat_map(|line| &line.cells);
        cells.map(|cell| fold(&cell.text)).any(|text| stems.iter().any(|stem| text.contains(stem)))
    }

    fn title(&self, label: Label) -> Option<&Field> {
        labelled(&self.fields[..self.on_first], label).find(|field| is_title(field))
    }

    /// What its titles and stamps call it.
    fn kind(&self) -> Option<Kind> {
        *self.kind.get_or_init(|| self.find_kind())
    }

    fn find_kind(&self) -> Option<Kind> {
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
        let title = titles.iter().min_by_key(rank).map(|title| title.1);
        let names = [Label::Invoice, Label::InvoiceNumber];
        let named = self.fields.iter().any(|field| names.contains(&field.label));
        // Reminders and receipts name their invoice as it names itself.
        match title {
            _ if self.a_heading_has(Kind::names_a_reminder) => Some(Kind::Other),
            None if self.a_heading_has(Kind::is_hinted_other) => None,
            title => title.or(named.then_some(Kind::Invoice)),
        }
    }

    /// Above the items, in a letter's subject, or in a cell that is no sentence and no label.
    fn a_heading_has(&self, word: fn(&str) -> bool) -> bool {
        let head = self.pages[0].lines.iter().take(HEAD_LINES.min(self.items_start()));
        let is_heading = |text: &&String| match text.split_once(':') {
            Some((label, _)) => SUBJECTS.contains(&&*fold(label)),
            None => text.split(' ').count() <= TITLE_WORDS || !text.ends_with(['.', ',', '!']),
        };
        let texts = head.flat_map(|line| &line.cells).map(|cell| &cell.text);
        texts.filter(is_heading).any(|text| text.split(' ').take(TITLE_WORDS).any(word))
    }

    fn origin(&self) -> Origin {
        let cells = self.pages.iter().flat_map(|page| &page.lines).flat_map(|line| &line.cells);
        Origin::of(&cells.flat_map(|cell| [&cell.text, "\n"]).collect::<String>())
    }

    fn invoice(&self, hints: &Hints) -> Result<Invoice, Doubt> {
        let origin = self.origin();
        let order = hints.date_order.or_else(|| self.order_by_term()).or(origin.date_order);
        let (issued, kind) = (self.issued(order), self.kind());
        let number = number(&self.fields[..self.on_first]).as_deref().map(excerpt);
        let reason = match kind {
            _ if self.head_has(&["selfbill", "selbstausgestellt", "gutschriftsverfahren"]) => {
                Some("it is self-billed, so its title does not say who owes whom")
            }
            Some(Kind::Invoice | Kind::Credit) => None,
            Some(Kind::Void) => Some("it is marked as cancelled or a draft"),
            Some(Kind::Other) => {
                Some("it is a quote, order, reminder or statement, and not an invoice")
            }
            None => Some("nothing on it calls it an invoice"),
        };
        if let Some(reason) = reason {
            let dates = issued.into_iter().collect();
            return Err(Doubt { reason: reason.into(), dates, ..Doubt::default() }
                .knowing(ngari_books::Correction { number: number, ..Default::default() }));
        }
        let (issued, due) = (issued?, self.due(order));
        let gross = gross(
            &self.fields,
            &self.pages,
            hints.currency,
            origin.currency,
            kind == Some(Kind::Credit),
        )
        .map_err(|reason| {
            Doubt::on(issued)(reason)
                .knowing(ngari_books::Correction { number: number.clone(), ..Default::default() })
        })?;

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
            due,
            party: party.map(excerpt),
            party_is_guess: stated.is_none(),
            direction,
            total: if kind == Some(Kind::Credit) {
                gross.currency.round(-gross.total.abs())
            } else {
                gross.total
            },
            currency: gross.currency,
            assumed: self
                .note_on_order(hints)
                .map(String::from)
                .into_iter()
                .chain(gross.assumed)
                .reduce(|one, other| format!("{one} {other}")),
            ..Invoice::new(issued, gross.total, gross.currency)
        })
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
