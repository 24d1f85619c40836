//! Pages from what Tesseract wrote, in its TSV format.

use ngari_readings::Recognised;

use crate::Page;
use crate::page::Glyph;

pub(crate) fn picture(recognised: &Recognised) -> Vec<Page> {
    recognised.0.get(&1).map_or_else(|| vec![Page::default()], |table| pages(table))
}

pub(crate) fn fill(recognised: &Recognised, all: &mut [Page]) {
    for (number, page) in (1..).zip(all) {
        let found = recognised.0.get(&number).and_then(|table| pages(table).pop());
        // A scanner's own text stays if nothing better was found.
        if let Some(found) = found.filter(|found| page.lines.is_empty() || !found.lines.is_empty())
        {
            *page = found;
        }
    }
}

/// A page is noise if Tesseract is this sure, in per cent, of less than half of its characters.
const SURE: f64 = 60.0;
/// Words of one line that lie this many heights apart show the page's slope well.
const FAR_APART: f64 = 4.0;

#[derive(Clone, Copy)]
struct Word<'a> {
    /// The middle of its box. `y` grows downwards.
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    confidence: f64,
    text: &'a str,
}

fn pages(table: &str) -> Vec<Page> {
    let mut pages = Vec::<Vec<Vec<Word>>>::new();
    for row in table.lines() {
        let cells: Vec<&str> = row.split('\t').collect();
        let [level, _, _, _, _, _, left, top, width, height, confidence, text] = cells[..] else {
            continue;
        };
        let [left, top, width, height, confidence] =
            [left, top, width, height, confidence].map(|it| it.parse().unwrap_or(0.0));
        match (level, pages.last_mut()) {
            ("1", _) => pages.push(Vec::new()),
            ("4", Some(lines)) => lines.push(Vec::new()),
            ("5", Some(lines)) if !text.trim().is_empty() => {
                let word = Word {
                    x: left + width / 2.0,
                    y: top + height / 2.0,
                    width,
                    height,
                    confidence,
                    text,
                };
                lines.last_mut().into_iter().for_each(|line| line.push(word));
            }
            _ => {}
        }
    }
    pages.into_iter().map(page).collect()
}

fn page(mut lines: Vec<Vec<Word>>) -> Page {
    lines.retain(|line| !line.is_empty());
    let letters = |is_sure: bool| {
        let words = lines
            .iter()
            .flatten()
            .filter(|it| (it.confidence >= SURE && it.text.chars().count() > 1) == is_sure);
        words.map(|it| it.text.chars().filter(|c| c.is_alphanumeric()).count()).sum::<usize>()
    };
    if letters(true) < letters(false) {
        return Page { recognised: true, is_noise: true, ..Page::default() };
    }
    turn_upright(&mut lines);
    let slope = slope(&lines);
    let mut glyphs = Vec::new();
    for line in &lines {
        let y = median(line.iter().map(|it| it.y - slope * it.x));
        let size = line.iter().map(|it| it.height).fold(0.0, f64::max);
        for word in line {
            let left = word.x + slope * word.y - word.width / 2.0;
            let glyph = |x, width, text: &str| Glyph { x, y: -y, width, size, text: text.into() };
            glyphs.extend([glyph(left, word.width, word.text), glyph(left + word.width, 0.0, " ")]);
        }
    }
    Page { recognised: true, ..Page::of_glyphs(glyphs) }
}

/// Tesseract reads a turned page, but gives its boxes as they lie in the picture. The way in which
/// the words of a line follow each other shows how it is turned.
fn turn_upright(lines: &mut [Vec<Word>]) {
    let steps = lines.iter().flat_map(|line| line.windows(2));
    let (right, down) = steps
        .fold((0.0, 0.0), |(x, y), pair| (x + pair[1].x - pair[0].x, y + pair[1].y - pair[0].y));
    for word in lines.iter_mut().flatten() {
        let Word { x, y, width, height, .. } = *word;
        *word = match f64::abs(right) >= f64::abs(down) {
            true if right >= 0.0 => *word,
            true => Word { x: -x, y: -y, ..*word },
            false if down > 0.0 => Word { x: y, y: -x, width: height, height: width, ..*word },
            false => Word { x: -y, y: x, width: height, height: width, ..*word },
        };
    }
}

/// By how much the lines fall for each step to the right, as on a page that was photographed askew.
fn slope(lines: &[Vec<Word>]) -> f64 {
    let ends = lines.iter().filter_map(|line| line.first().zip(line.last()));
    let long = ends.filter(|(first, last)| last.x - first.x > FAR_APART * first.height.max(1.0));
    median(long.map(|(first, last)| (last.y - first.y) / (last.x - first.x)))
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}
