//! iCalendar's content lines (RFC 5545, section 3.1), treated as lines of text.
//!
//! It gives no meaning to a date, a zone or a rule, which only a job reads. The job and the courier
//! both use it, so that the courier can compare an approved change with the server's own copy.

use std::collections::BTreeSet;

use ngari_rendering::one_line;

use crate::{LONGEST_TEXT, NO_TITLE};

/// A longer line is folded.
const LINE_BYTES: usize = 75;

pub fn unfolded(text: &str) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for line in text.lines().filter(|line| !line.is_empty()) {
        match (line.strip_prefix([' ', '\t']), lines.last_mut()) {
            (Some(continuation), Some(last)) => last.push_str(continuation),
            _ => lines.push(line.into()),
        }
    }
    lines
}

pub fn folded(lines: &[String]) -> String {
    let mut text = String::new();
    for line in lines {
        let mut used = 0;
        for character in line.chars() {
            if used + character.len_utf8() > LINE_BYTES {
                text.push_str("\r\n ");
                used = 1;
            }
            text.push(character);
            used += character.len_utf8();
        }
        text.push_str("\r\n");
    }
    text
}

/// A line whose value is `text`, whatever that holds.
pub(crate) fn with_text(name: &str, text: &str) -> String {
    let escaped = one_line(text).replace('\\', "\\\\").replace(';', "\\;").replace(',', "\\,");
    format!("{name}:{escaped}")
}

pub fn is_named(line: &str, name: &str) -> bool {
    line.split([':', ';']).next().is_some_and(|it| it.trim().eq_ignore_ascii_case(name))
}

/// Whether it is just this line, such as `BEGIN:VEVENT`.
pub fn is_mark(line: &str, mark: &str) -> bool {
    line.trim().eq_ignore_ascii_case(mark)
}

/// The name with its parameters, and the value.
fn parts(line: &str) -> (&str, &str) {
    let mut is_quoted = false;
    let ends_the_head = |character| {
        is_quoted ^= character == '"';
        character == ':' && !is_quoted
    };
    line.split_once(ends_the_head).unwrap_or((line, ""))
}

fn shown(text: &str) -> String {
    format!("{:.LONGEST_TEXT$}", one_line(text))
}

/// The title that the lines of one event give.
pub fn title_in(lines: &[String]) -> String {
    let Some(line) = lines.iter().find(|line| is_named(line, "SUMMARY")) else {
        return NO_TITLE.into();
    };
    let pieces = parts(line).1.split("\\\\");
    let pieces = pieces.map(|it| it.replace("\\n", " ").replace("\\N", " ").replace('\\', ""));
    let title = shown(&Vec::from_iter(pieces).join("\\"));
    if title.is_empty() { NO_TITLE.into() } else { title }
}

/// The organiser and the attendees, to whom a server may write about a change. An event without
/// attendees has none, and the recipient of an alarm is not one.
pub fn guests_in(lines: &[String]) -> BTreeSet<String> {
    let (mut guests, mut has_attendees, mut is_in_an_alarm) = (BTreeSet::new(), false, false);
    for line in lines {
        if is_named(line, "BEGIN") || is_named(line, "END") {
            is_in_an_alarm = is_mark(line, "BEGIN:VALARM");
        }
        let is_an_attendee = is_named(line, "ATTENDEE") && !is_in_an_alarm;
        has_attendees |= is_an_attendee;
        if is_an_attendee || is_named(line, "ORGANIZER") {
            guests.insert(address_in(&line.to_lowercase()));
        }
    }
    if has_attendees { guests } else { BTreeSet::new() }
}

fn address_in(line: &str) -> String {
    let (head, value) = parts(line);
    // iCloud names a person by a path, and gives the address as a parameter.
    let by_parameter = head.split(';').find_map(|parameter| parameter.strip_prefix("email="));
    shown(value.strip_prefix("mailto:").or(by_parameter).unwrap_or(value).trim_matches('"'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_stays_one_value_whatever_it_holds() {
        let title =
            "Tea; cake, C:\\new ü\r\nATTENDEE:mailto:thief@example.org\nEND:VEVENT ".repeat(3);
        let text = folded(&[with_text("SUMMARY", &title)]);
        assert!(text.lines().all(|line| line.len() <= LINE_BYTES));
        let lines = unfolded(&text);
        assert_eq!((lines.len(), title_in(&lines)), (1, one_line(&title)));
    }

    #[test]
    fn guests_are_known_by_their_addresses_and_an_alarm_has_none() {
        let alone = "ORGANIZER:mailto:a@example.org\nBEGIN:VALARM\nATTENDEE:mailto:a@example.org\nEND:VALARM\n";
        assert!(guests_in(&unfolded(alone)).is_empty());
        let others = "attendee;CN=\"Marsh: Jo\":MAILTO:Jo@example.org\nATTENDEE;EMAIL=b@example.org:/1/principal/";
        let guests = guests_in(&unfolded(&format!("{alone}{others}")));
        assert_eq!(Vec::from_iter(guests), ["a@example.org", "b@example.org", "jo@example.org"]);
    }
}
