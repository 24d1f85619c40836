//! Text with its layout: lines from top to bottom, each split where there is a wide gap.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Page {
    pub lines: Vec<Line>,
    /// It comes from OCR, which may misread a digit.
    pub recognised: bool,
    /// OCR made only noise of it, which has been thrown away.
    pub is_noise: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Line {
    pub cells: Vec<Cell>,
}

/// A run of words. Its edges compare only with others on the same page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cell {
    pub left: f64,
    pub right: f64,
    pub text: String,
}

/// One character as it is drawn. `y` grows upwards.
pub(crate) struct Glyph {
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) width: f64,
    pub(crate) size: f64,
    pub(crate) text: Rc<str>,
}

/// Distances, as parts of the font's size.
const SAME_LINE: f64 = 0.6;
const SAME_BASELINE: f64 = 0.3;
const WORD_GAP: f64 = 0.15;
const CELL_GAP: f64 = 1.0;

impl Page {
    /// Goes by where the characters stand, since a PDF may draw them in any order.
    pub(crate) fn of_glyphs(mut glyphs: Vec<Glyph>) -> Self {
        // Its fonts do not say which letters they draw, so only OCR can read it.
        if glyphs.iter().filter(|glyph| &*glyph.text == "\u{FFFD}").count() * 2 > glyphs.len() {
            return Self::default();
        }
        glyphs.sort_by(|a, b| b.y.total_cmp(&a.y));
        let rows = glyphs.chunk_by_mut(|a, b| a.y - b.y <= SAME_LINE * a.size.min(b.size));
        Self::of_lines(rows.map(Line::of_row))
    }

    pub fn of_text(text: &str) -> Self {
        let lines = text.lines().map(|line| {
            let line = line.replace(['\t', '|'], "   ").replace("**", "");
            let glyph = |(column, c): (usize, char)| Glyph {
                x: column as f64,
                y: 0.0,
                width: 1.0,
                size: 1.5,
                text: (&*c.encode_utf8(&mut [0; 4])).into(),
            };
            Line::of_glyphs(&mut line.chars().enumerate().map(glyph).collect::<Vec<_>>())
        });
        Self::of_lines(lines)
    }

    pub(crate) fn of_lines(lines: impl Iterator<Item = Line>) -> Self {
        Self { lines: lines.filter(|line| !line.cells.is_empty()).collect(), ..Self::default() }
    }

    /// Nothing has been read from it, and it may be a scan.
    pub fn is_unread(&self) -> bool {
        self.lines.is_empty() && !self.recognised
    }
}

impl Line {
    /// A text over two lines shares a row with a value that is centred beside it. Read from left
    /// to right, its letters would be shuffled together.
    fn of_row(glyphs: &mut [Glyph]) -> Self {
        let share_a_baseline =
            |a: &Glyph, b: &Glyph| a.y - b.y <= SAME_BASELINE * a.size.min(b.size);
        if glyphs.is_sorted_by(share_a_baseline) {
            return Self::of_glyphs(glyphs);
        }
        let baselines = glyphs.chunk_by_mut(share_a_baseline);
        let (mut cells, mut is_stacked) = (Vec::<Cell>::new(), false);
        for cell in baselines.flat_map(|it| Self::of_glyphs(it).cells) {
            let overlaps = |it: &&mut Cell| {
                let shared = it.right.min(cell.right) - it.left.max(cell.left);
                cell.text.len().min(it.text.len()) > 3
                    && 2.0 * shared > (it.right - it.left).min(cell.right - cell.left)
            };
            match cells.iter_mut().find(overlaps) {
                Some(above) => {
                    above.text = format!("{} {}", above.text, cell.text);
                    (above.left, above.right) =
                        (above.left.min(cell.left), above.right.max(cell.right));
                    is_stacked = true;
                }
                None => cells.push(cell),
            }
        }
        cells.sort_by(|a, b| a.left.total_cmp(&b.left));
        if is_stacked { Self { cells } } else { Self::of_glyphs(glyphs) }
    }

    fn of_glyphs(glyphs: &mut [Glyph]) -> Self {
        glyphs.sort_by(|a, b| a.x.total_cmp(&b.x));
        let mut cells: Vec<Cell> = Vec::new();
        let mut before: Option<&Glyph> = None;
        let mut spaced = false;
        for glyph in glyphs.iter() {
            if glyph.text.trim().is_empty() {
                // One that lies under a letter parts nothing.
                let is_clear = before.is_none_or(|it| glyph.x >= it.x + it.width / 2.0);
                spaced = is_clear && !glyph.text.is_empty();
                continue;
            }
            // Bold type is sometimes made by drawing each character twice.
            if before.is_some_and(|b| b.text == glyph.text && glyph.x - b.x < 0.2 * b.width) {
                continue;
            }
            match cells.last_mut() {
                Some(cell) if glyph.x - cell.right <= CELL_GAP * glyph.size => {
                    if spaced || glyph.x - cell.right > WORD_GAP * glyph.size {
                        cell.text.push(' ');
                    }
                    cell.text.push_str(&glyph.text);
                    cell.right = glyph.x + glyph.width;
                }
                _ => {
                    let (left, right) = (glyph.x, glyph.x + glyph.width);
                    cells.push(Cell { left, right, text: glyph.text.to_string() });
                }
            }
            (before, spaced) = (Some(glyph), false);
        }
        Self { cells }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_over_two_lines_stays_whole_beside_its_centred_value() {
        let runs = [("Grand", 0.0, 105.0), ("Total:", 0.0, 95.0), ("$100.00", 35.0, 100.0)];
        let glyphs = runs.into_iter().flat_map(|(text, left, y)| {
            let glyph = move |(at, c): (usize, char)| Glyph {
                x: left + 5.0 * at as f64,
                y,
                width: 5.0,
                size: 10.0,
                text: c.to_string().into(),
            };
            text.chars().enumerate().map(glyph)
        });
        let page = Page::of_glyphs(glyphs.collect());
        let cells: Vec<_> = page.lines[0].cells.iter().map(|it| it.text.as_str()).collect();
        assert_eq!(cells, ["Grand Total:", "$100.00"]);
    }
}
