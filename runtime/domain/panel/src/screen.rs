//! What a character display shows, and the bytes that draw it. No I/O.

use std::collections::VecDeque;

use ngari_service::DisplaySize;
use serde::{Deserialize, Serialize};

/// Matrix Orbital's commands. Each follows this byte, which no [`Screen`] can hold.
const COMMAND: u8 = 0xFE;
const MOVE_TO: u8 = 0x47;
const NO_SCROLLING: u8 = 0x52;
const NO_UNDERLINE_CURSOR: u8 = 0x4B;
const NO_BLOCK_CURSOR: u8 = 0x54;

/// Ends each page but the last.
const MORE: char = '>';

/// Full rows of printable ASCII.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Screen(Vec<String>);

/// Any other character is spelt out by its number. These displays draw `\` as ¥ and `~` as an arrow.
fn spelt(text: &str) -> String {
    let spell = |c: char| match c {
        ' '..='}' if !['\\', '{', MORE].contains(&c) => c.to_string(),
        other => format!("{{{:X}}}", u32::from(other)),
    };
    text.chars().map(spell).collect()
}

/// Takes up to `width` characters off the first line, which is ASCII.
fn take_row(lines: &mut VecDeque<String>, width: usize) -> String {
    let mut row = lines.pop_front().unwrap_or_default();
    if row.len() > width {
        lines.push_front(row.split_off(width));
    }
    row
}

impl Screen {
    fn of(
        rows: impl IntoIterator<Item = String>,
        DisplaySize { columns, rows: count }: DisplaySize,
    ) -> Self {
        let rows = rows.into_iter().chain(std::iter::repeat(String::new())).take(count);
        Self(rows.map(|row| format!("{row:columns$.columns$}")).collect())
    }

    /// The node's own words, wrapped between them.
    pub(crate) fn saying(text: &str, size: DisplaySize) -> Self {
        let mut rows: Vec<String> = Vec::new();
        for word in spelt(text).split(' ') {
            match rows.last_mut().filter(|row| row.len() + 1 + word.len() <= size.columns) {
                Some(row) => *row += &format!(" {word}"),
                None => rows.push(word.into()),
            }
        }
        Self::of(rows, size)
    }

    /// Every character of each line, under the same heading on each page. A line starts a new row.
    pub(crate) fn pages(heading: &str, lines: &[String], size: DisplaySize) -> Vec<Self> {
        let mut rest = VecDeque::from_iter(lines.iter().map(|line| spelt(line)));
        rest.retain(|line| !line.is_empty());
        let mut pages = Vec::new();
        loop {
            let rows_needed: usize =
                rest.iter().map(|line| line.len().div_ceil(size.columns)).sum();
            let is_last_page = rows_needed < size.rows;
            let mut rows = vec![spelt(heading)];
            for number in 2..=size.rows {
                if number == size.rows && !is_last_page {
                    let width = size.columns - 1;
                    rows.push(format!("{:width$}{MORE}", take_row(&mut rest, width)));
                } else {
                    rows.push(take_row(&mut rest, size.columns));
                }
            }
            pages.push(Self::of(rows, size));
            if is_last_page {
                return pages;
            }
        }
    }

    pub fn rows(&self) -> &[String] {
        &self.0
    }

    /// They overwrite every cell, so they need not clear, and mend a display that has lost bytes.
    pub fn to_commands(&self) -> Vec<u8> {
        let modes = [NO_SCROLLING, NO_UNDERLINE_CURSOR, NO_BLOCK_CURSOR];
        let mut bytes: Vec<u8> = modes.into_iter().flat_map(|mode| [COMMAND, mode]).collect();
        for (number, row) in (1..).zip(&self.0) {
            bytes.extend([COMMAND, MOVE_TO, 1, number]);
            bytes.extend(row.bytes());
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_becomes_a_command() {
        let every_byte: String = ('\0'..='\u{2FF}').chain(['\u{FE58}', '😀']).collect();
        let mut screens =
            Screen::pages(&every_byte, std::slice::from_ref(&every_byte), DisplaySize::default());
        screens.push(Screen::saying(&every_byte, DisplaySize::default()));
        let odd = |screen: &Screen| {
            screen.to_commands().into_iter().filter(|it| !(b' '..=b'}').contains(it)).collect()
        };
        let of_a_blank_one: Vec<u8> = odd(&Screen::saying("", DisplaySize::default()));
        assert!(screens.iter().all(|screen| odd(screen) == of_a_blank_one));
        assert_eq!(spelt("aþ\\>{\n"), "a{FE}{5C}{3E}{7B}{A}");
    }

    #[test]
    fn the_pages_hold_every_character_and_say_when_more_follows() {
        for (size, length) in
            ["16x2", "20x4"].into_iter().flat_map(|it| (1..330).map(move |n| (it, n)))
        {
            let text: String = ('a'..='z').cycle().take(length).collect();
            let (first, second) = text.split_at(length / 3);
            let pages = Screen::pages(
                "Mail 01234567",
                &[first.into(), second.into()],
                size.parse().unwrap(),
            );
            assert!(pages.iter().all(|page| page.0[0].trim_end() == "Mail 01234567"));
            let bodies: Vec<String> = pages.iter().map(|page| page.0[1..].concat()).collect();
            assert!(bodies[..bodies.len() - 1].iter().all(|body| body.ends_with(MORE)));
            assert_eq!(bodies.concat().replace([MORE, ' '], ""), text);
        }
    }
}
