//! Invoices from pages of text: one to a file, or several that each start on a new page.

mod breakdown;
mod charges;
mod citations;
mod compounds;
mod dates;
mod domestic_accounts;
mod identifiers;
mod origin;
mod purpose;
mod roles;
mod slip;
mod small_print;
pub(crate) mod terms;
mod text;

use std::cell::OnceCell;
use std::collections::HashSet;

pub use identifiers::accounts_in;
pub(crate) use identifiers::tax_ids_as_written;
use ngari_books::amount::Amount;
use ngari_books::invoice::{InvoiceKind, Paid, Relation, Roles};
use ngari_books::names::party_key;
use ngari_books::words::{excerpt, fold};
use ngari_books::{Correction, Direction, Doubt, Hints, Invoice, Reading};
use ngari_documents::{Line, Page};
use ngari_readings::MOST_SCANS;
use origin::Origin;
use purpose::Purpose;
use text::Words;

use crate::electronic::as_credit;
use crate::fields::{Field, fields};
use crate::gross::{Gross, gross, money_among, words_from};
use crate::kinds::Kind;
use crate::labels::Label;

/// How far down a page its title may stand.
const HEAD_LINES: usize = 20;

/// The pages of one invoice.
struct Paper<'a> {
    first_page: usize,
    pages: Vec<&'a Page>,
    /// The subject of the mail whose words it is.
    subject: &'a str,
    fields: Vec<Field>,
    /// How many of the fields are on the first page.
    on_first: usize,
    lines: usize,
    /// The words of the first `pages_in_words` pages. They are gathered only when they are needed.
    words: HashSet<&'a str>,
    pages_in_words: usize,
    kind: OnceCell<Option<Kind>>,
    all_words: OnceCell<Words>,
}

pub(crate) fn has_invoice_heading(page: &Page) -> bool {
    let mut cells = page.lines.iter().take(HEAD_LINES).flat_map(|line| &line.cells);
    cells.any(|cell| matches!(Kind::of_title(&cell.text), Some(Kind::Invoice | Kind::Credit)))
        || is_headed(&fields(&compounds::spelled_out(page)))
}

/// Whether a line at the top is a receipt's title and no more.
pub(crate) fn has_receipt_title(page: &Page) -> bool {
    let mut cells = page.lines.iter().take(HEAD_LINES).flat_map(|line| &line.cells);
    cells.any(|cell| {
        cell.text.split(' ').count() <= 3 && Words::of(&cell.text).has(purpose::RECEIPTS)
    })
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

pub(crate) fn read(pages: &[Page], subject: &str, hints: &Hints) -> Reading {
    let pages: Vec<_> = pages.iter().map(compounds::spelled_out).collect();
    let mut reading = Reading::default();
    let mut papers: Vec<Paper> = Vec::new();
    let is_past_ocr = pages.iter().filter(|page| page.recognised).count() == MOST_SCANS;
    for (page_number, page) in (1..).zip(pages.iter().map(|page| &**page)) {
        if page.lines.is_empty() {
            if page.is_noise {
                reading.add(
                    Some(format!("page {page_number}")),
                    Err(ngari_documents::Unreadable::Noise.to_string().into()),
                );
            } else if page.is_unread() {
                let cause = match is_past_ocr {
                    true => format!("only {MOST_SCANS} scans of one file are read; split the file"),
                    false => "it has no text layer".to_owned(),
                };
                reading.add(Some(format!("page {page_number}")), Err(cause.into()));
            }
            continue;
        }
        let found = fields(page);
        if let Some(paper) = papers.last_mut()
            && !paper.differs_from(&found)
        {
            paper.extend(page, found);
        } else {
            papers.push(Paper::new(page_number, page, found, subject));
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

impl<'a> Paper<'a> {
    fn new(first_page: usize, page: &'a Page, fields: Vec<Field>, subject: &'a str) -> Self {
        Self {
            first_page,
            pages: vec![page],
            subject,
            on_first: fields.len(),
            fields,
            lines: page.lines.len(),
            words: HashSet::new(),
            pages_in_words: 0,
            kind: OnceCell::new(),
            all_words: OnceCell::new(),
        }
    }

    fn extend(&mut self, page: &'a Page, mut fields: Vec<Field>) {
        fields.iter_mut().for_each(|field| field.line += self.lines);
        self.lines += page.lines.len();
        self.pages.push(page);
        self.fields.extend(fields);
    }

    fn all_lines(&self) -> impl Iterator<Item = &'a Line> {
        self.pages.iter().flat_map(|page| &page.lines)
    }

    fn is_scanned(&self) -> bool {
        self.pages.iter().any(|page| page.recognised)
    }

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
            || has_receipt_title(self.pages[0])
            || self.head_has(&["invoice", "rechnung", "factu", "fatt", "faktur"]);
        is_headed(&self.fields[..self.on_first])
            || has_foreign_heading(self.pages[0])
            || self.ends_in_a_sum()
            || (may_be_one && !money_among(&words_from(0, &self.pages)).is_empty())
            || self.fields.iter().any(|field| {
                let is_a_sum = |it: Amount| {
                    sums.contains(&field.label)
                        || (matches!(field.label, Label::Amount | Label::Paid)
                            && !it.signs.is_empty())
                };
                field.amount().is_some_and(is_a_sum)
            })
    }

    fn head_has(&self, stems: &[&str]) -> bool {
        let cells = self.pages[0].lines.iter().take(HEAD_LINES).flat_map(|line| &line.cells);
        cells.map(|cell| fold(&cell.text)).any(|text| stems.iter().any(|stem| text.contains(stem)))
    }

    /// The number that follows a receipt's title.
    fn receipts_number(&self) -> Option<String> {
        let cells = self.pages[0].lines.iter().take(HEAD_LINES).flat_map(|line| &line.cells);
        let mut titles = cells
            .filter_map(|cell| cell.text.rsplit_once([' ', '#']))
            .filter(|(title, _)| Words::of(title).has(purpose::RECEIPTS));
        let is_a_number = |word: &str| {
            word.contains(|c: char| c.is_ascii_digit())
                && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
        };
        titles
            .find(|(_, word)| is_a_number(word) && crate::date::WrittenDate::parse(word).is_none())
            .map(|(_, word)| word.into())
    }

    fn title(&self, label: Label) -> Option<&Field> {
        labelled(&self.fields[..self.on_first], label).find(|field| is_title(field))
    }

    fn origin(&self, buyers_address: &str) -> Origin {
        let cells = self.pages.iter().flat_map(|page| &page.lines).flat_map(|line| &line.cells);
        Origin::of(&cells.flat_map(|cell| [&cell.text, "\n"]).collect::<String>(), buyers_address)
    }

    fn invoice(&self, hints: &Hints) -> Result<Invoice, Doubt> {
        let purpose = self.purpose();
        let is_receipt =
            matches!(purpose, Ok(Purpose::Charge(InvoiceKind::Receipt) | Purpose::Refund));
        let pages: Vec<_> =
            self.pages.iter().map(|page| charges::own_charges(page, is_receipt)).collect();
        if pages.iter().all(|page| matches!(page, std::borrow::Cow::Borrowed(_))) {
            return self.invoice_for(purpose, self, hints);
        }
        let mut tidied = Paper::new(self.first_page, &pages[0], fields(&pages[0]), self.subject);
        pages[1..].iter().for_each(|page| tidied.extend(page, fields(page)));
        tidied.invoice_for(purpose, self, hints)
    }

    /// `printed` is the paper with all its lines.
    fn invoice_for(
        &self,
        purpose: Result<Purpose, Doubt>,
        printed: &Paper,
        hints: &Hints,
    ) -> Result<Invoice, Doubt> {
        let is_credit = matches!(purpose, Ok(Purpose::Credit | Purpose::Refund));
        let is_receipt =
            matches!(purpose, Ok(Purpose::Charge(InvoiceKind::Receipt) | Purpose::Refund));
        let is_from_a_till = self.is_scanned() && (is_receipt || printed.is_a_slip());
        let (mut roles, buyers_address) = self.roles(hints, is_receipt);
        if is_from_a_till && !self.is_addressed(&roles, hints) {
            roles.seller.name = self.shop().or(roles.seller.name);
            roles.buyer.name = None;
        }
        let origin = self.origin(&buyers_address);
        let order = hints.date_order.or_else(|| self.order_by_term()).or(origin.date_order);
        let is_canadian = origin.currency.is_some_and(|it| it.to_string() == "CAD");
        let is_stamped = is_receipt || is_from_a_till || self.has_timestamp();
        let stamped = is_stamped.then(|| printed.slips_date(order, is_canadian)).flatten();
        let issued = match (self.issued(order), stamped) {
            (Ok(labelled), Some(Ok(stamped))) if is_receipt => self.agreed_date(labelled, stamped),
            (Err(_), Some(stamped)) => stamped,
            (labelled, _) => labelled,
        };
        let due = issued
            .as_ref()
            .ok()
            .filter(|_| !is_credit && !is_receipt)
            .and_then(|issued| self.due(order).or_else(|| self.due_by_terms(*issued, order)));
        let gross = gross(&self.fields, &self.pages, hints.currency, origin.currency, is_credit);
        let may_be_confirmed = (self.is_scanned() || (is_receipt && gross.is_err())) && !is_credit;
        let confirmed =
            may_be_confirmed.then(|| printed.confirmed_total(hints, origin.currency)).flatten();
        let is_confirmed = confirmed.is_some();
        let gross = match (gross, confirmed) {
            (Ok(labelled), Some(confirmed)) => printed.reconcile(labelled, confirmed),
            (Err(_), Some(confirmed)) => Ok(confirmed),
            (labelled, None) => labelled,
        };
        let number = number(&self.fields[..self.on_first])
            .or_else(|| self.receipts_number().filter(|_| is_receipt));
        let number = self.paid_invoice().filter(|_| purpose.is_err()).or(number);
        let number = number.as_deref().map(excerpt);

        let known = || {
            let sums =
                gross.as_ref().ok().map(|it| (it.total.to_string(), it.currency.to_string()));
            let (total, currency) = sums.unzip();
            Correction {
                number: number.clone(),
                due,
                total,
                currency,
                is_credit: Some(is_credit),
                ..other_side(&roles, hints)
            }
        };
        let days = issued.as_ref().map_or_else(|doubt| doubt.dates.clone(), |day| vec![*day]);
        let complete = |doubt: Doubt| Doubt { dates: days.clone(), ..doubt }.knowing(known());
        let purpose = purpose.map_err(complete)?;
        let issued = issued.map_err(complete)?;
        let gross: &Gross = gross.as_ref().map_err(|reason| complete(reason.clone().into()))?;

        let items = self.items(gross);
        let is_scanned = self.is_scanned();
        if is_scanned && !is_confirmed && !printed.confirms(gross, &items) {
            let reason = format!(
                "it is a scan, and no other sums confirm its total of {} {}",
                gross.total, gross.currency
            );
            return Err(complete(reason.into()));
        }
        let citations = self.citations(purpose, number.as_deref());
        let prepaid = self.prepaid(gross);
        let is_all_deposit = !items.is_empty()
            && items.iter().all(|it| Words::of(&it.description).has(purpose::DEPOSITS));
        let kind = match purpose {
            Purpose::Credit => InvoiceKind::Ordinary,
            Purpose::Refund => InvoiceKind::Receipt,
            Purpose::Charge(_) if citations.iter().any(|it| it.relation == Relation::Replaces) => {
                InvoiceKind::Revision
            }
            Purpose::Charge(InvoiceKind::Ordinary) if is_all_deposit => InvoiceKind::Deposit,
            Purpose::Charge(kind) => kind,
        };
        let notes =
            self.note_on_order(hints).map(String::from).into_iter().chain(gross.assumed.clone());
        let notes = notes.chain(
            is_scanned
                .then(|| "Some figures were read from scans, where their sums add up.".into()),
        );
        let invoice = Invoice {
            kind,
            number,
            due,
            roles: Some(Box::new(roles)),
            taxes: self.taxes(gross, &items),
            items,
            prepaid,
            paid: self.is_paid_in_full(gross).then_some(Paid {
                amount: gross.total,
                on: None,
                is_from_a_ledger: false,
            }),
            citations,
            assumed: notes.reduce(|one, other| format!("{one} {other}")),
            ..Invoice::new(issued, gross.total, gross.currency)
        };
        Ok(if is_credit { as_credit(invoice) } else { invoice })
    }
}

/// The direction and the party of a paper that is left out, as far as the paper alone shows them.
fn other_side(roles: &Roles, hints: &Hints) -> Correction {
    let owner = hints.business.as_deref().map(party_key);
    let is_owner =
        |name: &Option<String>| name.is_some() && name.as_deref().map(party_key) == owner;
    let (direction, party) = match (is_owner(&roles.seller.name), is_owner(&roles.buyer.name)) {
        (true, _) => (Some(Direction::Issued), &roles.buyer.name),
        (false, is_buyer) => (is_buyer.then_some(Direction::Received), &roles.seller.name),
    };
    Correction {
        direction: direction.filter(|_| !roles.is_by_position),
        party: party.clone(),
        ..Correction::default()
    }
}
