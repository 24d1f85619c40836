//! Where each text and rule of a sheet stands. Measures are in points, from the page's top left corner.
//!
//! No text is cut off or drawn over another: whatever is too wide for its place is wrapped.

use ngari_sales::{Sheet, Sum};

use crate::font::{Fonts, Weight};

const A4: (f32, f32) = (595.28, 841.89);
const LETTER: (f32, f32) = (612.0, 792.0);
const MARGIN: f32 = 56.0;
/// The recipient starts no higher than this, where an envelope has its window.
const WINDOW: f32 = 160.0;
const CELL_PADDING: f32 = 6.0;
const ROW_PADDING: f32 = 4.5;
/// A text column other than the first is wrapped at this width.
const WIDEST_TEXT_COLUMN: f32 = 100.0;
const NARROWEST_FIRST_COLUMN: f32 = 90.0;

pub(crate) type Colour = [f32; 3];

const INK: Colour = [0.11, 0.12, 0.14];
const GREY: Colour = [0.38, 0.40, 0.44];
const ACCENT: Colour = [0.10, 0.24, 0.38];
const TINT: Colour = [0.93, 0.95, 0.97];
const RULE: Colour = [0.84, 0.86, 0.89];

#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(crate) weight: Weight,
    pub(crate) size: f32,
    pub(crate) colour: Colour,
}

const BODY: Style = Style { weight: Weight::Regular, size: 9.5, colour: INK };
const LABEL: Style = Style { colour: GREY, ..BODY };
const SMALL: Style = Style { size: 8.0, ..LABEL };
const STRONG: Style = Style { weight: Weight::Bold, size: 11.0, ..BODY };
const COLUMN_TITLE: Style = Style { size: 8.5, colour: ACCENT, ..STRONG };
const SENDER: Style = Style { size: 15.0, ..COLUMN_TITLE };
const HEADING: Style = Style { size: 20.0, ..COLUMN_TITLE };

impl Style {
    fn line_height(self) -> f32 {
        self.size * 1.4
    }
}

pub(crate) enum Mark {
    Text { x: f32, baseline: f32, text: String, style: Style },
    Fill { x: f32, top: f32, width: f32, height: f32, colour: Colour },
}

pub(crate) struct Pages {
    pub(crate) width: f32,
    pub(crate) height: f32,
    pub(crate) marks: Vec<Vec<Mark>>,
}

/// A vertical strip of the page, into which text is set.
#[derive(Clone, Copy)]
struct Strip {
    left: f32,
    width: f32,
    is_flush_right: bool,
}

impl Strip {
    fn flush_left(left: f32, width: f32) -> Self {
        Self { left, width, is_flush_right: false }
    }

    fn flush_right(right: f32, width: f32) -> Self {
        Self { left: right - width, width, is_flush_right: true }
    }
}

struct Layout<'a> {
    sheet: &'a Sheet,
    fonts: &'a Fonts,
    pages: Pages,
    /// The index of the page that is being filled, and how far down it is full.
    page: usize,
    y: f32,
    /// Where the footer starts.
    bottom: f32,
}

pub(crate) fn lay_out(sheet: &Sheet, fonts: &Fonts) -> Pages {
    let (width, height) = if sheet.is_letter_size { LETTER } else { A4 };
    let pages = Pages { width, height, marks: vec![Vec::new()] };
    let mut layout = Layout { sheet, fonts, pages, page: 0, y: MARGIN, bottom: 0.0 };
    let footer_height = layout.height_of(&sheet.footer, SMALL, layout.footer_strip());
    layout.bottom = height - MARGIN / 2.0 - footer_height - 16.0;

    layout.letterhead();
    layout.recipient_and_facts();
    layout.table();
    layout.sums();
    layout.paragraphs();
    layout.footers();
    layout.pages
}

/// Setting text.
impl Layout<'_> {
    fn right(&self) -> f32 {
        self.pages.width - MARGIN
    }

    fn text_width(&self) -> f32 {
        self.right() - MARGIN
    }

    fn width_of(&self, text: &str, style: Style) -> f32 {
        self.fonts.of(style.weight).width(text, style.size)
    }

    /// Lines break between words, and within a word only if it is wider than the strip.
    fn wrapped(&self, text: &str, style: Style, strip: Strip) -> Vec<String> {
        let fits = |line: &str| self.width_of(line, style) <= strip.width + 0.01;
        let (mut lines, mut line) = (Vec::new(), String::new());
        for word in text.split(' ') {
            let longer = if line.is_empty() { word.into() } else { format!("{line} {word}") };
            if fits(&longer) {
                line = longer;
                continue;
            }
            lines.extend((!line.is_empty()).then(|| std::mem::take(&mut line)));
            for character in word.chars() {
                if !line.is_empty() && !fits(&format!("{line}{character}")) {
                    lines.push(std::mem::take(&mut line));
                }
                line.push(character);
            }
        }
        lines.push(line);
        lines
    }

    fn height_of(&self, text: &str, style: Style, strip: Strip) -> f32 {
        self.wrapped(text, style, strip).len() as f32 * style.line_height()
    }

    /// Returns where the text ends.
    fn set(&mut self, text: &str, style: Style, strip: Strip, mut top: f32) -> f32 {
        for text in self.wrapped(text, style, strip) {
            let spare = strip.width - self.width_of(&text, style);
            let x = strip.left + if strip.is_flush_right { spare } else { 0.0 };
            let baseline = top + style.size * 1.05;
            self.pages.marks[self.page].push(Mark::Text { x, baseline, text, style });
            top += style.line_height();
        }
        top
    }

    /// Fills the page from `x` to its right margin.
    fn fill(&mut self, x: f32, top: f32, height: f32, colour: Colour) {
        let width = self.right() - x;
        self.pages.marks[self.page].push(Mark::Fill { x, top, width, height, colour });
    }

    /// Starts a new page unless `height` fits on this one. Returns whether it did.
    fn make_room(&mut self, height: f32) -> bool {
        let is_full = self.y + height > self.bottom;
        if is_full {
            self.pages.marks.push(Vec::new());
            self.page += 1;
            let strip = Strip::flush_left(MARGIN, self.text_width());
            self.y = self.set(&self.sheet.title, Style { colour: ACCENT, ..STRONG }, strip, MARGIN)
                + 12.0;
        }
        is_full
    }
}

/// The parts of a sheet, from top to bottom.
impl Layout<'_> {
    /// Sets a name with the lines below it, and returns where they end.
    fn party(&mut self, lines: &[String], styles: [Style; 2], strip: Strip, mut top: f32) -> f32 {
        for (index, line) in lines.iter().enumerate() {
            top = self.set(line, styles[index.min(1)], strip, top);
        }
        top
    }

    fn letterhead(&mut self) {
        let (sheet, width) = (self.sheet, self.text_width());
        let heading_width = self.width_of(&sheet.heading, HEADING).min(width * 0.45);
        let strip = Strip::flush_right(self.right(), heading_width);
        let below_heading = self.set(&sheet.heading, HEADING, strip, MARGIN - 5.0);

        let strip = Strip::flush_left(MARGIN, width - heading_width - 30.0);
        let name = sheet.sender.first().map_or("", String::as_str);
        let is_long = self.wrapped(name, SENDER, strip).len() > 2;
        let style = if is_long { Style { size: 11.0, ..SENDER } } else { SENDER };
        let below_sender =
            self.party(&sheet.sender, [style, Style { size: 8.5, ..LABEL }], strip, MARGIN);
        self.y = (below_heading.max(below_sender) + 24.0).max(WINDOW);
    }

    fn recipient_and_facts(&mut self) {
        let (sheet, half) = (self.sheet, self.text_width() / 2.0);
        let strip = Strip::flush_left(MARGIN, half - 20.0);
        let below_recipient = self.party(&sheet.recipient, [STRONG, BODY], strip, self.y);

        let widest = |texts: Vec<&String>| {
            texts.into_iter().map(|text| self.width_of(text, BODY)).fold(0.0, f32::max)
        };
        let (labels, values) = sheet.facts.iter().map(|(label, value)| (label, value)).unzip();
        let label_width = widest(labels) + 16.0;
        let values = Strip::flush_right(self.right(), widest(values).min(half - label_width));
        let labels = Strip::flush_left(values.left - label_width, label_width);
        for (label, value) in &sheet.facts {
            self.set(label, LABEL, labels, self.y);
            self.y = self.set(value, BODY, values, self.y) + 1.5;
        }
        self.y = self.y.max(below_recipient) + 28.0;
    }

    /// Each column is as wide as its widest cell, and the first has what is left. If that is too
    /// little, the others give some up.
    fn columns(&self) -> Vec<Strip> {
        let Sheet { columns, rows, .. } = self.sheet;
        let wanted = columns.iter().enumerate().skip(1).map(|(index, column)| {
            let cells = rows.iter().filter_map(|row| Some(self.width_of(row.get(index)?, BODY)));
            let widest = cells.fold(self.width_of(&column.title, COLUMN_TITLE), f32::max);
            if column.figures { widest } else { widest.min(WIDEST_TEXT_COLUMN) }
        });
        let mut widths: Vec<f32> = wanted.collect();
        let room = self.text_width() - 2.0 * CELL_PADDING * columns.len() as f32;
        let scale = ((room - NARROWEST_FIRST_COLUMN) / widths.iter().sum::<f32>()).min(1.0);
        widths.iter_mut().for_each(|width| *width *= scale);
        widths.insert(0, room - widths.iter().sum::<f32>());

        let mut left = MARGIN + CELL_PADDING;
        let strip = |(width, column): (f32, &ngari_rendering::Column)| {
            let strip = Strip { left, width, is_flush_right: column.figures };
            left += width + 2.0 * CELL_PADDING;
            strip
        };
        widths.into_iter().zip(columns).map(strip).collect()
    }

    fn row_height(&self, cells: &[String], style: Style, strips: &[Strip]) -> f32 {
        let heights =
            cells.iter().zip(strips).map(|(cell, strip)| self.height_of(cell, style, *strip));
        heights.fold(0.0, f32::max) + 2.0 * ROW_PADDING
    }

    fn row(&mut self, cells: &[String], style: Style, strips: &[Strip]) {
        for (cell, strip) in cells.iter().zip(strips) {
            self.set(cell, style, *strip, self.y + ROW_PADDING);
        }
        self.y += self.row_height(cells, style, strips);
    }

    /// A row is never split, each page repeats the titles, and the sums never stand alone on a page.
    fn table(&mut self) {
        let (sheet, strips) = (self.sheet, self.columns());
        let titles: Vec<String> = sheet.columns.iter().map(|it| it.title.clone()).collect();
        let titles_height = self.row_height(&titles, COLUMN_TITLE, &strips);
        for (index, cells) in sheet.rows.iter().enumerate() {
            let mut height = self.row_height(cells, BODY, &strips);
            if index == 0 {
                height += titles_height;
            }
            if index + 1 == sheet.rows.len() {
                height += self.sums_height().min(self.pages.height / 4.0);
            }
            if self.make_room(height) || index == 0 {
                self.fill(MARGIN, self.y, titles_height, TINT);
                self.row(&titles, COLUMN_TITLE, &strips);
            }
            self.row(cells, BODY, &strips);
            self.fill(MARGIN, self.y - 0.5, 0.5, RULE);
        }
    }

    fn sums_height(&self) -> f32 {
        self.sheet.sums.len() as f32 * (STRONG.line_height() + 2.0 * ROW_PADDING) + 8.0
    }

    fn sums(&mut self) {
        let sums = &self.sheet.sums;
        let widest = |text: fn(&Sum) -> &String| {
            sums.iter().map(|sum| self.width_of(text(sum), STRONG)).fold(0.0, f32::max)
        };
        let amounts = Strip::flush_right(self.right() - CELL_PADDING, widest(|sum| &sum.amount));
        let label_width = widest(|sum| &sum.label).max(100.0) + 20.0;
        let labels = Strip::flush_left(amounts.left - label_width, label_width);
        self.y += 8.0;
        for Sum { label, amount, is_total } in sums {
            let height = STRONG.line_height() + 2.0 * ROW_PADDING;
            self.make_room(height);
            let cells = [label.clone(), amount.clone()];
            if *is_total {
                self.y += ROW_PADDING;
                self.fill(labels.left - CELL_PADDING, self.y, height, TINT);
                self.row(&cells, Style { colour: ACCENT, ..STRONG }, &[labels, amounts]);
            } else {
                self.row(&cells, BODY, &[labels, amounts]);
                self.y -= ROW_PADDING;
            }
        }
        self.y += 22.0;
    }

    /// A short paragraph stays on one page.
    fn paragraphs(&mut self) {
        const MOST_LINES_KEPT_TOGETHER: usize = 6;
        let strip = Strip::flush_left(MARGIN, self.text_width());
        for paragraph in &self.sheet.paragraphs {
            let lines = paragraph.lines().flat_map(|line| self.wrapped(line, BODY, strip));
            let lines: Vec<String> = lines.collect();
            self.make_room(lines.len().min(MOST_LINES_KEPT_TOGETHER) as f32 * BODY.line_height());
            for line in lines {
                self.make_room(BODY.line_height());
                self.y = self.set(&line, BODY, strip, self.y);
            }
            self.y += 9.0;
        }
    }

    fn footer_strip(&self) -> Strip {
        Strip::flush_left(MARGIN, self.text_width() - 90.0)
    }

    fn footers(&mut self) {
        let (sheet, count, top) = (self.sheet, self.pages.marks.len(), self.bottom + 16.0);
        for page in 0..count {
            self.page = page;
            self.fill(MARGIN, top - 6.0, 0.5, RULE);
            self.set(&sheet.footer, SMALL, self.footer_strip(), top);
            let strip = Strip::flush_right(self.right(), 80.0);
            self.set(&sheet.page_label(page + 1, count), SMALL, strip, top);
        }
    }
}

#[cfg(test)]
mod tests {
    use ngari_rendering::Column;

    use super::*;

    #[test]
    fn no_text_is_lost_leaves_the_page_or_covers_another() {
        let long = |word: &str, count| vec![word; count].join(" ");
        let row = |index: usize| {
            let item = if index.is_multiple_of(7) {
                "W".repeat(300)
            } else {
                long("Roggenbrot", index % 25)
            };
            vec![item, long("Kiste", 6), "-999.999.999.999,99\u{A0}CHF".into(), format!("§{index}")]
        };
        let sheet = Sheet {
            heading: "Borrador (Factura rectificativa)".into(),
            title: "Borrador 12ab34".into(),
            sender: vec![long("Genossenschaft", 13), long("Straße", 40)],
            recipient: vec!["M".repeat(200), long("Ωμέγα", 50)],
            facts: vec![("Korrektur zu Rechnung".into(), "W".repeat(100))],
            columns: vec![
                Column::text("A"),
                Column::text("B"),
                Column::figures("C"),
                Column::figures("D"),
            ],
            rows: (0..90).map(row).collect(),
            sums: Vec::from_iter((0..40).map(|index| Sum {
                label: "USt. 19 % auf 999.999.999,99 CHF".into(),
                amount: "999.999.999,99 CHF".into(),
                is_total: index == 39,
            })),
            paragraphs: vec![long("Danke", 900)],
            footer: long("Handelsregister", 50),
            ..Sheet::default()
        };
        let fonts = Fonts::load().unwrap();
        let Pages { width, height, marks } = lay_out(&sheet, &fonts);
        let mut numbered_rows = 0;
        for page in &marks {
            let mut boxes: Vec<[f32; 4]> = Vec::new();
            for mark in page {
                let Mark::Text { x, baseline, text, style } = mark else { continue };
                let right = x + fonts.of(style.weight).width(text, style.size);
                let [left, top, bottom] =
                    [*x, baseline - style.size * 0.8, baseline + style.size * 0.2];
                assert!(left > MARGIN - 0.1 && right < width - MARGIN + 0.1, "{text}");
                assert!(top > 20.0 && bottom < height - 20.0, "{text}");
                let covers =
                    |it: &[f32; 4]| left < it[2] && it[0] < right && top < it[3] && it[1] < bottom;
                assert!(!boxes.iter().any(covers), "{text}");
                boxes.push([left, top, right, bottom]);
                numbered_rows += usize::from(text.starts_with('§'));
            }
        }
        assert_eq!(numbered_rows, 90);
    }
}
