//! Finds labels on a page, and the text that stands after or under each.

use ngari_documents::{Cell, Line, Page};

use crate::amount::Amount;
use crate::currency::Sign;
use crate::date::WrittenDate;
use crate::labels::{Label, fold};

/// The most words in a label or a value.
const PHRASE: usize = 6;

pub(crate) struct Field {
    pub(crate) label: Label,
    /// Counts from the top of the invoice's first page.
    pub(crate) line: usize,
    /// The label is the first thing in its cell.
    pub(crate) leads: bool,
    /// It stands alone or ends in a colon.
    pub(crate) set_off: bool,
    /// The words up to the next label in the same cell.
    after: Vec<String>,
    /// The cells further right, up to the next one that is a label.
    right: Vec<String>,
    below: Option<String>,
}

pub(crate) fn fields(page: &Page) -> Vec<Field> {
    let mut fields = Vec::new();
    for (number, line) in page.lines.iter().enumerate() {
        let labels: Vec<_> = line.cells.iter().map(|cell| labels_in(&cell.text)).collect();
        let opens = |index: usize| labels[index].first().filter(|found| found.leads);
        // Under the heading "Total" of a list of items stands the first item's price.
        let heads_items =
            (0..labels.len()).filter_map(opens).any(|found| found.label == Label::Item);
        let has_other_headings = (0..labels.len()).any(|index| opens(index).is_none());
        for (index, cell) in line.cells.iter().enumerate() {
            for (position, found) in labels[index].iter().enumerate() {
                let is_last = position + 1 == labels[index].len();
                let further = (index + 1..labels.len())
                    .take_while(|next| is_last && !opens(*next).is_some_and(|found| found.set_off));
                let heads_items = heads_items
                    || (has_other_headings && matches!(found.label, Label::Total | Label::Amount));
                let under =
                    page.lines.get(number + 1).filter(|_| !heads_items && found.after.is_empty());
                fields.push(Field {
                    label: found.label,
                    line: number,
                    leads: found.leads,
                    set_off: found.set_off,
                    after: found.after.clone(),
                    right: further.map(|next| line.cells[next].text.clone()).collect(),
                    below: under.and_then(|line| cell_under(cell, line)),
                });
            }
        }
    }
    fields
}

fn cell_under(cell: &Cell, line: &Line) -> Option<String> {
    let overlaps = |other: &&Cell| other.left < cell.right && cell.left < other.right;
    line.cells.iter().find(overlaps).map(|other| other.text.clone())
}

struct Found {
    label: Label,
    leads: bool,
    /// It stands alone or ends in a colon, unlike a value that starts with a label's word, such as
    /// "INV 12".
    set_off: bool,
    after: Vec<String>,
}

/// A label counts at the start of a cell or straight after a value. So "Delivery date" and "Page
/// total" are not taken for "date" and "total".
fn labels_in(text: &str) -> Vec<Found> {
    let spaced = text.replace('#', " # ").replace("..", " ");
    let words: Vec<&str> = spaced.split_whitespace().flat_map(split_after_colon).collect();
    let mut found: Vec<Found> = Vec::new();
    let mut at = 0;
    while at < words.len() {
        let is_mark = |word: &&str| fold(word).is_empty() && Sign::parse(word).is_none();
        let leads = words[..at].iter().take(PHRASE).all(is_mark);
        let follows_value = at > 0
            && (is_mark(&words[at - 1]) || words[at - 1].contains(|c: char| c.is_ascii_digit()));
        // In "Total incl. 19% VAT", the tax is part of the first label.
        let follows_value = follows_value
            && !found
                .last()
                .is_some_and(|last| last.after.first().is_some_and(|w| is_including(w)));
        let phrase = |length: usize| {
            let phrase = words.get(at..at + length)?;
            let ends_in_word = !fold(phrase[length - 1]).is_empty() && !fold(phrase[0]).is_empty();
            let whole = ends_in_word && phrase.iter().all(|word| Sign::in_prose(word).is_none());
            Some((Label::of(&phrase.concat()).filter(|_| whole)?, length))
        };
        match (1..=PHRASE).rev().find_map(phrase).filter(|_| leads || follows_value) {
            Some((label, length)) => {
                at += length;
                let set_off = at == words.len() || words[at - 1].ends_with(':') || words[at] == ":";
                found.push(Found { label, leads, set_off, after: Vec::new() });
            }
            None => {
                if let Some(last) =
                    found.last_mut().filter(|_| !matches!(words[at], ":" | "#" | "." | "|" | "·"))
                {
                    last.after.push(words[at].into());
                }
                at += 1;
            }
        }
    }
    found
}

/// `Total:5.00` is two words, and `09:30` is one.
fn split_after_colon(word: &str) -> Vec<&str> {
    match word.split_once(':') {
        Some((label, value))
            if !value.is_empty() && !label.ends_with(|c: char| c.is_ascii_digit()) =>
        {
            vec![&word[..=label.len()], value]
        }
        _ => vec![word],
    }
}

impl Field {
    /// Where the value may stand, likeliest first.
    fn places(&self) -> impl Iterator<Item = String> {
        let near = match self.after.is_empty() {
            true => self.right.first().cloned(),
            false => Some(self.after.join(" ")),
        };
        near.into_iter().chain(self.below.clone())
    }

    pub(crate) fn stands_alone(&self) -> bool {
        self.leads && self.after.is_empty()
    }

    pub(crate) fn text(&self) -> Option<String> {
        self.places().next()
    }

    /// A number that follows in the same cell, as in the title "Invoice 2026-014".
    pub(crate) fn number_after(&self) -> Option<String> {
        number(&self.after.join(" "))
    }

    /// A number that follows on the same line.
    pub(crate) fn number_beside(&self) -> Option<String> {
        let alone = self.right.first().filter(|text| self.after.is_empty() && !text.contains(' '));
        self.number_after().or_else(|| number(alone?))
    }

    pub(crate) fn number(&self) -> Option<String> {
        self.places().find_map(|text| number(&text))
    }

    pub(crate) fn date(&self) -> Option<WrittenDate> {
        self.places().find_map(|text| leading_date(text.split_whitespace()))
    }

    /// As in "Rechnung Nr. 12 vom 4. März 2026".
    pub(crate) fn date_after_number(&self) -> Option<WrittenDate> {
        const JOINING: [&str; 7] = ["of", "vom", "von", "du", "del", "de", "van"];
        let line = self.after.iter().chain(&self.right).flat_map(|text| text.split_whitespace());
        let mut words =
            line.skip_while(|word| !word.contains(|c: char| c.is_ascii_digit())).skip(1);
        words.next().filter(|word| JOINING.contains(&&*fold(word)))?;
        leading_date(words)
    }

    /// The whole rest of the line must be the amount, but for remarks in brackets, rates and
    /// currencies. So "Total 3 items" has none.
    pub(crate) fn amount(&self) -> Option<Amount> {
        let after = without_remarks(&self.after.join(" "));
        let names_currency = after.split_whitespace().all(|word| Sign::in_prose(word).is_some());
        let right: Vec<String> = self.right.iter().map(|text| without_remarks(text)).collect();
        let mut named = right.iter().filter_map(|text| Amount::parse(text)?.signs.pop());
        if named.next().is_some_and(|first| named.any(|other| other.written != first.written)) {
            return None;
        }
        // In a row of sums, the last is the one that the others add up to.
        let last = right.iter().rposition(|text| text.contains(|c: char| c.is_ascii_digit()));
        let beside = last.map(|last| {
            let signs = right.iter().filter(|text| Sign::parse(text).is_some()).map(String::as_str);
            signs.chain([right[last].as_str()]).collect::<Vec<_>>().join(" ")
        });
        match beside {
            Some(text) if names_currency => Amount::parse(&format!("{after} {text}")),
            // "VAT 19% on 100.00", with the tax itself in the next cell.
            Some(text) if self.label == Label::Tax => Amount::parse(&text),
            _ if !names_currency => Amount::parse(&after),
            _ => Amount::parse(&format!("{after} {}", self.below.as_deref()?)),
        }
    }
}

fn leading_date<'a>(words: impl Iterator<Item = &'a str>) -> Option<WrittenDate> {
    let words: Vec<&str> = words.take(PHRASE).collect();
    let parse = |length| WrittenDate::parse(words[..length].join(" ").trim_end_matches([',', ';']));
    (1..=words.len()).rev().find_map(parse)
}

fn number(text: &str) -> Option<String> {
    let has_digit = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
    let words: Vec<&str> =
        text.split_whitespace().map(|word| word.trim_matches(['#', ',', ':'])).collect();
    match words[..] {
        _ if WrittenDate::parse(text).is_some() => None,
        [first, ..] if has_digit(&first) => Some(first.into()),
        [prefix, second, ..]
            if has_digit(&second) && prefix.chars().all(|c| c.is_ascii_uppercase()) =>
        {
            Some(format!("{prefix} {second}"))
        }
        _ => None,
    }
}

/// Drops rates, and brackets that hold neither an amount nor a currency.
fn without_remarks(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text.replace(" %", "%");
    while let Some((before, inside)) = rest.split_once('(')
        && let Some((inside, after)) = inside.split_once(')')
    {
        kept.push_str(before);
        if Sign::parse(inside).is_some() {
            kept.push_str(&format!(" {inside} "));
        } else if Amount::parse(inside).is_some() {
            kept.push_str(&format!("({inside})"));
        } else if ["excl", "net", "before"].iter().any(|word| fold(inside).starts_with(word)) {
            // It changes what the label means, so it must keep the amount from being read.
            kept.push_str(inside);
        }
        rest = after.to_owned();
    }
    let words = format!("{kept} {rest}");
    let words = words.split_whitespace().map(|word| word.trim_end_matches(':'));
    let is_remark =
        |word: &&str| word.is_empty() || word.ends_with('%') || matches!(*word, "@" | "at" | "in");
    let mut words: Vec<&str> = words.filter(|word| !is_remark(word)).collect();
    if matches!(words[..], [first, tax, ..] if is_including(first) && Label::of(tax) == Some(Label::Tax))
    {
        words.drain(..2);
    }
    words.join(" ")
}

fn is_including(word: &str) -> bool {
    matches!(&*fold(word), "inc" | "incl" | "including" | "inkl" | "inklusive")
}
