//! Text with its layout: lines from top to bottom, each split where there is a wide gap.

#[derive(Debug, Default)]
pub struct Page {
    pub lines: Vec<Line>,
}

#[derive(Debug, Default)]
pub struct Line {
    pub cells: Vec<Cell>,
}

/// A run of words. Its edges compare only with others on the same page.
#[derive(Debug)]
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
    pub(crate) text: String,
}

/// Distances, as parts of the font's size.
const SAME_LINE: f64 = 0.6;
const WORD_GAP: f64 = 0.15;
const CELL_GAP: f64 = 1.0;

impl Page {
    /// Goes by where the characters stand, since a PDF may draw them in any order.
    pub(crate) fn of_glyphs(mut glyphs: Vec<Glyph>) -> Self {
        glyphs.sort_by(|a, b| b.y.total_cmp(&a.y));
        let rows = glyphs.chunk_by_mut(|a, b| a.y - b.y <= SAME_LINE * a.size.min(b.size));
        Self { lines: rows.map(Line::of_glyphs).filter(|line| !line.cells.is_empty()).collect() }
    }

    pub fn of_text(text: &str) -> Self {
        let lines = text.lines().map(|line| {
            let line = line.replace(['\t', '|'], "   ").replace("**", "");
            let glyph = |(column, c): (usize, char)| Glyph {
                x: column as f64,
                y: 0.0,
                width: 1.0,
                size: 1.5,
                text: c.into(),
            };
            Line::of_glyphs(&mut line.chars().enumerate().map(glyph).collect::<Vec<_>>())
        });
        Self { lines: lines.filter(|line| !line.cells.is_empty()).collect() }
    }
}

impl Line {
    fn of_glyphs(glyphs: &mut [Glyph]) -> Self {
        glyphs.sort_by(|a, b| a.x.total_cmp(&b.x));
        let mut cells: Vec<Cell> = Vec::new();
        let mut before: Option<&Glyph> = None;
        let mut spaced = false;
        for glyph in glyphs.iter() {
            if glyph.text.trim().is_empty() {
                spaced = !glyph.text.is_empty();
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
                    cells.push(Cell { left, right, text: glyph.text.clone() });
                }
            }
            (before, spaced) = (Some(glyph), false);
        }
        Self { cells }
    }
}
