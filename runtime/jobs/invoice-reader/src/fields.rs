//! Finds labels on a page, and the text that stands after or under each.

use ngari_books::amount::Amount;
use ngari_books::currency::Sign;
use ngari_books::words::fold;
use ngari_documents::{Cell, Line, Page};
use rust_decimal::Decimal;

use crate::date::WrittenDate;
use crate::labels::{Label, is_word};
use crate::phrases::{self, is_excluding, is_including};

/// The most words in a label or a value.
const PHRASE: usize = 6;
/// Words that join an invoice's title or number to its date, as in "Invoice 12 of 4 March".
pub(crate) const JOINING: [&str; 7] = ["of", "vom", "von", "du", "del", "de", "van"];
/// Words that may stand directly before a date, as in "on 4 March".
pub(crate) const ON_THE: [&str; 7] = ["on", "le", "den", "am", "el", "il", "op"];
/// The most lines in a column of sums.
const DEPTH: usize = 8;

pub(crate) struct Field {
    pub(crate) label: Label,
    /// Counts from the top of the invoice's first page.
    pub(crate) line: usize,
    /// The label is the first thing in its cell.
    pub(crate) leads: bool,
    /// Whether the label stands alone or ends in a colon.
    pub(crate) set_off: bool,
    /// The words up to the next label in the same cell.
    after: Vec<String>,
    /// The cells further right, up to the next one that is a label.
    right: Vec<String>,
    /// The cells under it, down to the first line that has none.
    below: Vec<String>,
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
                let is_a_rate = found.label == Label::Tax && found.after.concat().ends_with('%');
                let is_bare =
                    is_a_rate || found.after.iter().all(|word| Sign::in_prose(word).is_some());
                // Colons may stand in a column of their own.
                let right =
                    further.map(|next| line.cells[next].text.trim_start_matches([':', ' ']));
                let heads_items = heads_items
                    || (has_other_headings && matches!(found.label, Label::Total | Label::Amount));
                let under = page.lines[number + 1..]
                    .iter()
                    .take(DEPTH * usize::from(!heads_items && is_bare));
                let mut right: Vec<_> =
                    right.filter(|text| !text.is_empty()).map(String::from).collect();
                if right.is_empty() && found.after.is_empty() {
                    right.extend(page.lines.get(number + 1).and_then(|it| lowered(cell, it)));
                }
                fields.push(Field {
                    label: found.label,
                    line: number,
                    leads: found.leads,
                    set_off: found.set_off,
                    after: found.after.clone(),
                    right,
                    below: under.map_while(|line| cell_under(cell, line)).collect(),
                });
            }
            fields.extend(some_total(number, &line.cells[index..]));
        }
    }
    fields
}

/// The value of a label that runs over two lines: a sum that stands alone between them, or what
/// follows the second, as in "Invoice date" over "/Delivery date".
fn lowered(label: &Cell, next: &Line) -> Option<String> {
    let value = match &next.cells[..] {
        [sum] if sum.left > label.right => {
            Amount::parse(&sum.text).filter(|it| !it.is_bare()).and(Some(sum))
        }
        cells => {
            let under = cell_under(label, next).filter(|text| text.starts_with('/'))?;
            cells.iter().skip_while(|it| it.text != under).nth(1)
        }
    };
    value.map(|it| it.text.clone())
}

fn some_total(line: usize, cells: &[Cell]) -> Option<Field> {
    let words = cells[0].text.split(' ').flat_map(split_off_label);
    if !words.clone().take(2 * PHRASE).any(phrases::is_total) {
        return None;
    }
    let words: Vec<&str> = words.collect();
    let starts_sum = |at: &usize| Amount::parse(&words[*at..].join(" ")).is_some();
    let (label, after) =
        words.split_at((1..words.len().min(2 * PHRASE)).find(starts_sum).unwrap_or(words.len()));
    (label.len() <= 2 * PHRASE && phrases::may_name_a_total(label)).then(|| Field {
        label: Label::SomeTotal,
        line,
        leads: false,
        set_off: false,
        after: after.iter().map(|it| it.to_string()).collect(),
        right: cells[1..].iter().map(|it| it.text.clone()).collect(),
        below: Vec::new(),
    })
}

pub(crate) fn cell_under(cell: &Cell, line: &Line) -> Option<String> {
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
    // A title may be s p a c e d out.
    if text.split(' ').count() > PHRASE
        && let Some(label) = Label::of(text)
    {
        return vec![Found { label, leads: true, set_off: true, after: Vec::new() }];
    }
    let spaced = text.replace('#', " # ").replace("..", " ");
    let words: Vec<&str> = spaced.split_whitespace().flat_map(split_off_label).collect();
    let mut found: Vec<Found> = Vec::new();
    let mut at = 0;
    while at < words.len() {
        let is_mark = |word: &&str| !is_word(word) && Sign::parse(word).is_none();
        let leads = words[..at].iter().take(PHRASE).all(is_mark);
        let follows_value = at > 0
            && (is_mark(&words[at - 1]) || words[at - 1].contains(|c: char| c.is_ascii_digit()));
        // In "Total incl. 19% VAT", the tax is part of the first label.
        let follows_value = follows_value
            && !found
                .last()
                .is_some_and(|last| last.after.first().is_some_and(|w| is_including(w)));
        match (leads || follows_value).then(|| leading_label(&words[at..])).flatten() {
            Some((label, length)) => {
                at += length;
                let label = if label == Label::Invoice && words[at..] == ["#"] {
                    Label::InvoiceNumber
                } else {
                    label
                };
                if matches!(label, Label::Invoice | Label::CreditNote) {
                    at += before_number(&words[at..]);
                }
                let set_off = at == words.len() || words[at - 1].ends_with(':') || words[at] == ":";
                found.push(Found { label, leads, set_off, after: Vec::new() });
            }
            None => {
                if let Some(last) = found
                    .last_mut()
                    .filter(|_| !matches!(words[at], ":" | "#" | "." | "|" | "·" | "="))
                {
                    last.after.push(words[at].into());
                }
                at += 1;
            }
        }
    }
    found
}

/// The longest label that `words` begin with, and how many of them it takes.
fn leading_label(words: &[&str]) -> Option<(Label, usize)> {
    if !is_word(words.first()?) {
        return None;
    }
    let before_a_sign = words.iter().take(PHRASE).take_while(|it| Sign::in_prose(it).is_none());
    (1..=before_a_sign.count()).rev().filter(|length| is_word(words[length - 1])).find_map(
        |length| {
            let phrase = &words[..length];
            Label::of(&phrase.concat())
                .or_else(|| phrases::label(phrase))
                .map(|label| (label, length))
        },
    )
}

/// How many words stand between a title and its number: "No.", perhaps after a remark in brackets.
fn before_number(words: &[&str]) -> usize {
    let remark =
        usize::from(words.first().is_some_and(|it| it.starts_with('(') && it.ends_with(')')));
    match words.get(remark) {
        Some(word) if Label::of(word) == Some(Label::Number) || fold(word) == "n" => remark + 1,
        _ => 0,
    }
}

/// `Total:5.00` and `VAT20%` are two words each, and `09:30` is one.
fn split_off_label(word: &str) -> Vec<&str> {
    let (name, rate) = word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
    if !name.is_empty() && rate.len() <= 5 && Label::of(name) == Some(Label::Tax) {
        return vec![name, rate];
    }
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
        near.into_iter().chain(self.below.first().cloned())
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
        let is_one = |text: &str| !text.contains(' ') || self.date_after_number().is_some();
        let alone = self.right.first().filter(|text| self.after.is_empty() && is_one(text));
        self.number_after().or_else(|| number(alone?))
    }

    pub(crate) fn number(&self) -> Option<String> {
        self.places().find_map(|text| number(&text))
    }

    pub(crate) fn date(&self) -> Option<WrittenDate> {
        // Wide spaces may part a date into cells.
        let beside = self.after.iter().chain(&self.right).flat_map(|it| it.split_whitespace());
        leading_date(beside).or_else(|| leading_date(self.below.first()?.split_whitespace()))
    }

    /// Returns the date that follows the number, as in "Rechnung Nr. 12 vom 4. März 2026".
    pub(crate) fn date_after_number(&self) -> Option<WrittenDate> {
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
        let mut right: Vec<String> =
            self.right.iter().flat_map(|text| sums_in(without_remarks(text))).collect();
        // Words after a sum of money are another label, and what follows them is its value.
        let is_money = |text: &String| Amount::parse(text).is_some_and(|it| !it.is_bare());
        let is_wording = |text: &String| {
            text.chars().filter(|c| c.is_alphabetic()).count() > 3 && Amount::parse(text).is_none()
        };
        let first_sum = right.iter().position(is_money).unwrap_or(right.len());
        let values = right[first_sum..].iter().take_while(|it| !is_wording(it)).count();
        right.truncate(first_sum + values);
        let mut named = right.iter().filter_map(|text| Amount::parse(text)?.signs.pop());
        if named.next().is_some_and(|first| named.any(|other| other.written != first.written)) {
            return None;
        }
        // A row that ends in a smaller sum, such as the tax, does not show which is the total.
        let sums: Vec<Decimal> = right
            .iter()
            .filter_map(|text| Amount::parse(text))
            .filter(|it| !it.is_bare())
            .map(|it| it.figure().abs())
            .collect();
        let is_a_total = matches!(self.label, Label::Total | Label::Amount | Label::Gross);
        if is_a_total && sums.last().is_some_and(|last| sums.iter().any(|it| it > last)) {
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
            Some(text) if matches!(self.label, Label::Tax | Label::Adjustment) => {
                Amount::parse(&text)
            }
            _ if !names_currency => Amount::parse(&after),
            _ => self.amount_below(&after),
        }
    }

    /// Several in a column, such as one for each rate of tax, count only if the last is their sum.
    fn amount_below(&self, signs: &str) -> Option<Amount> {
        let column = self.below.iter().map_while(|text| Amount::parse(&format!("{signs} {text}")));
        let mut column: Vec<Amount> = column.collect();
        let (last, mut others) = (column.pop()?, column.iter().map(Amount::figure));
        (others.clone().sum::<Decimal>() == last.figure() || others.all(|it| it == last.figure()))
            .then_some(last)
    }
}

/// Narrow columns run together into one cell.
fn sums_in(text: String) -> Vec<String> {
    let is_money = |word: &str| Amount::parse(word).is_some_and(|it| !it.is_bare());
    match Amount::parse(&text).is_none() && text.split(' ').all(is_money) {
        true => text.split(' ').map(String::from).collect(),
        false => vec![text],
    }
}

pub(crate) fn leading_date<'a>(words: impl Iterator<Item = &'a str>) -> Option<WrittenDate> {
    let words: Vec<&str> =
        words.take(PHRASE).skip_while(|it| ON_THE.contains(&&*fold(it))).collect();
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
        } else if inside.split([' ', '.']).next().is_some_and(is_excluding) {
            // It changes what the label means, so it must keep the amount from being read.
            kept.push_str(inside);
        }
        rest = after.to_owned();
    }
    let words = format!("{kept} {rest}");
    let words = words.split_whitespace().map(|word| word.trim_end_matches(':'));
    let is_remark = |word: &&str| {
        word.is_empty()
            || word.ends_with('%')
            || matches!(*word, "@" | "at" | "in" | "en" | "IN" | "EN")
    };
    let mut words: Vec<&str> = words.filter(|word| !is_remark(word)).collect();
    if matches!(words[..], [first, tax, ..] if is_including(first) && Label::of(tax) == Some(Label::Tax))
    {
        words.drain(..2);
    }
    words.join(" ")
}
