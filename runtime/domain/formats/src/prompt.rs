//! The one check that the text of every request passes, whichever way it came.

/// Text that may start a turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prompt(String);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PromptError {
    #[error("the request is empty")]
    Empty,
    #[error("the request has {length} characters, and the limit is {limit}")]
    TooLong { length: usize, limit: usize },
    #[error("the request holds the control character U+{:04X}", *.0 as u32)]
    Control(char),
}

impl Prompt {
    /// The limit for text that the owner types, in characters.
    pub const LIMIT: usize = 4000;

    /// A text over `limit` is refused whole, since a part of it is a different instruction.
    pub fn parse(text: &str, limit: usize) -> Result<Self, PromptError> {
        let length = text.chars().count();
        if length > limit {
            return Err(PromptError::TooLong { length, limit });
        }
        if let Some(c) = text.chars().find(|c| is_hidden(*c)) {
            return Err(PromptError::Control(c));
        }
        // A prompt passes here again at each hop, and must come out as it went in.
        let text = text.trim_start_matches(|c: char| c == '\u{FEFF}' || c.is_whitespace());
        let lines = text.trim_end().split('\n').map(|line| line.trim_end_matches('\r'));
        match lines.collect::<Vec<_>>().join("\n") {
            text if text.is_empty() => Err(PromptError::Empty),
            text => Ok(Self(text)),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Characters that make a model read something else than a person sees: controls, overrides of
/// the reading order, and invisible tags.
fn is_hidden(c: char) -> bool {
    let control = c.is_control() && !matches!(c, '\n' | '\r' | '\t');
    control || matches!(c, '\u{202D}' | '\u{202E}' | '\u{E0000}'..='\u{E007F}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_are_refused_and_line_breaks_are_not() {
        for c in ['\0', '\x1b', '\u{202E}', '\u{E0041}'] {
            assert_eq!(Prompt::parse(&format!("a{c}b"), 9), Err(PromptError::Control(c)));
        }
        assert_eq!(Prompt::parse(" a\r\n\tb\n", 9).unwrap().as_str(), "a\n\tb");
        assert_eq!(Prompt::parse(" \n", 9), Err(PromptError::Empty));
    }

    #[test]
    fn one_pass_leaves_nothing_for_a_second_to_change() {
        for text in ["a\r\r\nb", " \u{FEFF} \u{FEFF}a\nb"] {
            assert_eq!(Prompt::parse(text, 9).unwrap().as_str(), "a\nb");
        }
    }
}
