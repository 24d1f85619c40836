//! Removes the characters that let text steer a terminal, a header or the reading order.

/// Marks that reorder or hide text. The joiners that Persian, Indic scripts and emoji need stay.
fn is_invisible_control(c: char) -> bool {
    matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{E0000}'..='\u{E007F}')
}

/// Keeps line breaks and tabs, and shows every other control character as U+FFFD.
pub fn printable(text: &str) -> String {
    text.replace("\r\n", "\n")
        .chars()
        .map(|c| match c {
            '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
            '\t' => '\t',
            c if c.is_control() || is_invisible_control(c) => char::REPLACEMENT_CHARACTER,
            c => c,
        })
        .collect()
}

/// Like [`printable`], with each run of white space made one space.
pub fn one_line(text: &str) -> String {
    printable(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_kind_of_line_break_survives_in_one_line() {
        for gap in ["\r\n", "\n", "\r", "\u{85}", "\u{2028}", "\u{2029}"] {
            assert_eq!(one_line(&format!("Hello{gap}Bcc: x")), "Hello Bcc: x");
        }
    }

    #[test]
    fn escapes_and_reordering_marks_become_visible() {
        assert_eq!(printable("a\x1b[2Jb\u{202E}c"), "a\u{FFFD}[2Jb\u{FFFD}c");
    }

    #[test]
    fn ordinary_writing_is_unchanged() {
        let text = "Müller & Söhne\n請求書\tمی\u{200C}خواهم";
        assert_eq!(printable(text), text);
    }
}
