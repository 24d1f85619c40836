//! Values that several formats write in the same way.

use jiff::civil::Date;
use rust_decimal::Decimal;

/// The most characters that are kept of a row's text, which leaves room for many invoice numbers.
const LONGEST_TEXT: usize = 1000;

/// Whether `word` is one of the words of `list`, which are parted by spaces.
pub(super) fn is_among(word: &str, list: &str) -> bool {
    !word.is_empty() && list.split(' ').any(|listed| listed == word)
}

/// Whether `text` contains one of the words of `list`, which are parted by spaces.
pub(super) fn mentions(text: &str, list: &str) -> bool {
    list.split(' ').any(|listed| text.contains(listed))
}

/// Reads a number that a program wrote, with a point or a comma before its decimals.
pub(super) fn plain_number(written: &str) -> Option<Decimal> {
    let text = written.trim().trim_start_matches('+').replace(',', ".");
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b'.' | b'-'));
    let value: Decimal = text.trim_end_matches('.').parse().ok()?;
    (is_plain && value.abs() < Decimal::from(10u64.pow(15))).then_some(value)
}

/// Reads the day at the start of `20260304120000` or of `2026-03-04T12:00:00`, as the bank wrote it.
pub(super) fn leading_day(written: &str) -> Option<Date> {
    let length = if written.get(4..5) == Some("-") { 10 } else { 8 };
    let day: Date = written.get(..length)?.parse().ok()?;
    (1900..2200).contains(&day.year()).then_some(day)
}

/// Joins the distinct parts of a row's text into one line.
pub(super) fn joined<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut seen = Vec::new();
    let mut text = String::new();
    for part in parts {
        if text.len() > LONGEST_TEXT * 4 {
            break;
        }
        if part.trim().is_empty() || seen.contains(&part) {
            continue;
        }
        seen.push(part);
        let words = part.split(|c: char| c.is_whitespace() || c.is_control());
        for word in words.filter(|word| !word.is_empty()) {
            if !text.is_empty() {
                text.push(' ');
            }
            text.push_str(word);
        }
    }
    if let Some((end, _)) = text.char_indices().nth(LONGEST_TEXT) {
        text.truncate(end);
    }
    text
}

/// Gives the line numbers of rising positions in a text, and passes over the text only once.
pub(super) struct LineCounter<'a> {
    text: &'a str,
    position: usize,
    line: u32,
}

impl<'a> LineCounter<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, position: 0, line: 1 }
    }

    pub(super) fn line_at(&mut self, position: usize) -> u32 {
        if let Some(passed) = self.text.as_bytes().get(self.position..position) {
            self.line += passed.iter().filter(|byte| **byte == b'\n').count() as u32;
            self.position = position;
        }
        self.line
    }
}
