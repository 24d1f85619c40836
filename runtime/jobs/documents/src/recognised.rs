//! Pages from what Tesseract wrote, in its TSV format.

use ngari_readings::Recognised;

use crate::Page;
use crate::page::Glyph;

pub(crate) fn picture(recognised: &Recognised) -> Vec<Page> {
    recognised.0.get(&1).map_or_else(|| vec![Page::default()], |table| pages(table))
}

pub(crate) fn fill(recognised: &Recognised, all: &mut [Page]) {
    for (number, page) in (1..).zip(all) {
        if let Some(found) = recognised.0.get(&number).and_then(|table| pages(table).pop()) {
            *page = found;
        }
    }
}

fn pages(table: &str) -> Vec<Page> {
    let (mut pages, mut line) = (Vec::<Vec<Glyph>>::new(), (0.0, 0.0));
    for row in table.lines() {
        let cells: Vec<&str> = row.split('\t').collect();
        let [level, _, _, _, _, _, left, top, width, height, _, text] = cells[..] else { continue };
        let [x, top, width, height] =
            [left, top, width, height].map(|it| it.parse().unwrap_or(0.0));
        match (level, pages.last_mut()) {
            ("1", _) => pages.push(Vec::new()),
            ("4", _) => line = (-(top + height / 2.0), height),
            ("5", Some(glyphs)) => {
                let glyph = |x, width, text: &str| Glyph {
                    x,
                    y: line.0,
                    width,
                    size: line.1,
                    text: text.into(),
                };
                glyphs.extend([glyph(x, width, text), glyph(x + width, 0.0, " ")]);
            }
            _ => {}
        }
    }
    pages.into_iter().map(|glyphs| Page { recognised: true, ..Page::of_glyphs(glyphs) }).collect()
}
