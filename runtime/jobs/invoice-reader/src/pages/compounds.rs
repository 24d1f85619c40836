//! Spells out the texts that hold an invoice's number and its date together, as fields of their own.

use std::borrow::Cow;

use ngari_books::words::fold;
use ngari_documents::{Cell, Line, Page};

use super::HEAD_LINES;
use crate::date::WrittenDate;
use crate::fields::leading_date;
use crate::kinds::Kind;
use crate::labels::Label;

/// The words that may stand between a title's number and its date.
const BEFORE_THE_DATE: [&str; 16] = [
    "", "issued", "dated", "on", "of", "vom", "von", "du", "en", "date", "de", "del", "fecha",
    "con", "van", "emise",
];

pub(super) fn spelled_out(page: &Page) -> Cow<'_, Page> {
    let mut page = with_pairs_parted(page);
    let texts =
        page.lines.iter().take(HEAD_LINES).flat_map(|line| &line.cells).map(|cell| &cell.text);
    // A later title is that of another paper, such as the invoice that a credit note corrects.
    let first_title = texts
        .map_while(|text| Kind::of_title(text).is_none().then(|| numbered_title(text)))
        .flatten()
        .next();
    if let Some(fields) = first_title {
        let line = |text| Line { cells: vec![Cell { left: f64::MIN, right: f64::MIN, text }] };
        page.to_mut().lines.splice(..0, fields.into_iter().map(line));
    }
    page
}

/// The fields in a title such as "Your amended invoice no. 12 issued 4 March 2026".
fn numbered_title(text: &str) -> Option<Vec<String>> {
    let words: Vec<&str> = text.split([' ', '#']).filter(|it| !it.is_empty()).collect();
    let at = words.iter().position(|word| word.contains(|c: char| c.is_ascii_digit()))?;
    let is_number_sign = |word: &&str| Label::of(word) == Some(Label::Number) || fold(word) == "n";
    let title = words[..at - usize::from(words[..at].last().is_some_and(is_number_sign))].join(" ");
    let noun = match Kind::of_title(&title)
        .or((Label::of(&title) == Some(Label::CreditNote)).then_some(Kind::Credit))
        .filter(|_| !text.contains(':'))?
    {
        Kind::Invoice => "Invoice",
        Kind::Credit => "Credit note",
        Kind::Void | Kind::Other => return Some(Vec::new()),
    };
    let rest = &words[at + 1..];
    let date = &rest[rest.iter().take_while(|it| BEFORE_THE_DATE.contains(&&*fold(it))).count()..];
    let is_dated = leading_date(date.iter().copied()).is_some();
    if WrittenDate::parse(&words[at..].join(" ")).is_some() || !(is_dated || rest.is_empty()) {
        return Some(Vec::new());
    }
    let date = is_dated.then(|| format!("Issue date: {}", date.join(" ")));
    Some([format!("{noun} {}", words[at])].into_iter().chain(date).collect())
}

/// Parts two labels that share one value, as in "Number/Date: 1041/17.03.2026".
fn with_pairs_parted(page: &Page) -> Cow<'_, Page> {
    let mut parted = Cow::Borrowed(page);
    for (at, line) in page.lines.iter().enumerate() {
        let pair =
            (0..line.cells.len()).find_map(|index| Some((index, pair(&line.cells[index..])?)));
        if let Some((index, (taken, cells))) = pair {
            parted.to_mut().lines[at].cells.splice(index..index + taken, cells);
        }
    }
    parted
}

/// If the cells start with such a pair: how many of them it takes, and a cell for each label.
fn pair(cells: &[Cell]) -> Option<(usize, [Cell; 2])> {
    let (first, rest) = cells[0].text.split_once('/')?;
    let (second, value) = rest.split_once(':').unwrap_or((rest, ""));
    let is_number = matches!(
        Label::of(first)?,
        Label::Invoice | Label::InvoiceNumber | Label::Number | Label::CreditNote
    );
    if !is_number || !matches!(Label::of(second)?, Label::Date | Label::IssueDate) {
        return None;
    }
    let (taken, value) =
        if value.trim().is_empty() { (2, &*cells.get(1)?.text) } else { (1, value) };
    let mut splits =
        value.match_indices('/').map(|(at, _)| (value[..at].trim(), value[at + 1..].trim()));
    let (number, date) = splits.find(|(_, date)| WrittenDate::parse(date).is_some())?;
    let cell = |text| Cell { left: cells[0].left, right: cells[taken - 1].right, text };
    Some((taken, [cell(format!("{first}: {number}")), cell(format!("{second}: {date}"))]))
}
