//! Lays a sheet out as a PDF, in the style of its sender.

use super::page::Anchor::{self, Centre, Left, Right};
use super::page::{Font, Pages};
use super::sheet::{Column, Field, Sheet, tax_id};
use crate::country::Country;
use crate::style::{Head, Labels};
use crate::words;

const LEFT: f32 = 52.0;
const RIGHT: f32 = 545.0;
const MIDDLE: f32 = (LEFT + RIGHT) / 2.0;
const TOP: f32 = 62.0;
const LINE: f32 = 13.5;
const GUTTER: f32 = 16.0;

struct Layout<'a> {
    sheet: &'a Sheet<'a>,
    pages: Pages,
    font: Font,
    footer_top: f32,
    /// The baseline of the next line.
    y: f32,
}

pub(super) fn pdf(sheet: &Sheet) -> Vec<u8> {
    let sender = sheet.sender;
    let (width, height) =
        if sender.country == Country::UnitedStates { (612.0, 792.0) } else { (595.0, 842.0) };
    let is_typewriter = sender.style.is_typewritten;
    let font = Font { size: if is_typewriter { 8.5 } else { 9.5 }, is_bold: false, is_typewriter };
    let mut layout =
        Layout { sheet, pages: Pages::new(width, height), font, footer_top: height - 62.0, y: TOP };
    if let Some(stamp) = &sheet.stamp {
        layout.pages.text(Right(RIGHT), 36.0, font.bold().scaled(1.5), stamp);
    }
    layout.head();
    layout.paragraphs(&sheet.opening);
    layout.table();
    layout.totals();
    layout.paragraphs(&sheet.notes);
    if sender.style.has_terms_page {
        layout.turn();
        layout.paragraphs(&[sender.say(words::CONDITIONS)]);
    }
    layout.footer();
    layout.pages.finish()
}

impl Layout<'_> {
    fn line(&mut self, anchor: Anchor, font: Font, text: &str) {
        self.pages.text(anchor, self.y, font, text);
        self.y += LINE.max(font.size * 1.4);
    }

    fn block(&mut self, anchor: Anchor, lines: &[String]) {
        for line in lines {
            self.line(anchor, self.font, line);
        }
        self.y += LINE;
    }

    fn turn(&mut self) {
        self.footer();
        self.pages.turn();
        self.y = TOP;
    }

    fn make_room(&mut self, lines: usize) {
        if self.y + LINE * (lines + 1) as f32 > self.footer_top {
            self.turn();
        }
    }

    fn label(&self, label: &str) -> String {
        let sender = self.sheet.sender;
        match (sender.style.has_colons, sender.country) {
            (false, _) => label.to_owned(),
            (true, Country::France) => format!("{label} :"),
            (true, _) => format!("{label}:"),
        }
    }

    fn head(&mut self) {
        let Sheet { sender, recipient, .. } = *self.sheet;
        let style = &sender.style;
        let mut seller = sender.postal_lines();
        if style.has_name_in_capitals {
            seller[0] = seller[0].to_uppercase();
        }
        let mut buyer = recipient.postal_lines();
        if style.prints_customer_tax_id {
            buyer.push(tax_id(recipient, sender));
        }
        let to = self.label(&sender.say(words::TO));
        match style.head {
            Head::LetterheadLeft | Head::LetterheadRight | Head::LetterheadCentred => {
                let anchor = match style.head {
                    Head::LetterheadLeft => Left(LEFT),
                    Head::LetterheadRight => Right(RIGHT),
                    _ => Centre(MIDDLE),
                };
                self.line(anchor, self.font.bold().scaled(1.6), &seller[0]);
                self.block(anchor, &seller[1..]);
                if style.head != Head::LetterheadRight {
                    buyer.insert(0, to);
                }
            }
            Head::SellerInFooter => self.y += 4.0 * LINE,
            Head::WindowEnvelope => {
                self.y += 5.0 * LINE;
                self.line(Left(LEFT), self.font.scaled(0.7), &seller.join(" · "));
                self.pages.rule(LEFT, MIDDLE, self.y - LINE + 2.5);
                self.y += 4.0;
            }
            Head::FromAndTo | Head::ToAndFrom => {
                seller.insert(0, self.label(&sender.say(words::FROM)));
                buyer.insert(0, to);
                let (left, right) =
                    if style.head == Head::FromAndTo { (seller, buyer) } else { (buyer, seller) };
                self.title();
                self.facts();
                let top = self.y;
                self.block(Left(LEFT), &left);
                let bottom = std::mem::replace(&mut self.y, top);
                self.block(Left(MIDDLE + 10.0), &right);
                self.y = self.y.max(bottom);
                return;
            }
        }
        let top = self.y;
        self.block(Left(LEFT), &buyer);
        if style.labels == Labels::BesideAddress {
            let bottom = std::mem::replace(&mut self.y, top);
            self.fields_beside(&self.sheet.facts, MIDDLE + 15.0, Right(RIGHT));
            self.y = self.y.max(bottom);
            self.title();
        } else {
            self.title();
            self.facts();
        }
    }

    fn title(&mut self) {
        let title = &self.sheet.title;
        let font = self.font.bold().scaled(1.7);
        let font = font.scaled(((RIGHT - LEFT) / font.width(title)).min(1.0));
        self.y += LINE;
        self.line(Left(LEFT), font, title);
        self.y += 4.0;
    }

    fn facts(&mut self) {
        let facts = &self.sheet.facts;
        match self.sheet.sender.style.labels {
            Labels::Above => self.fields_above(facts),
            Labels::BesideAddress => self.fields_beside(facts, MIDDLE + 15.0, Right(RIGHT)),
            Labels::Beside => self.fields_beside(facts, LEFT, Left(LEFT + 125.0)),
            Labels::InTitle => {
                let join = |fact: &Field| format!("{} {}", self.label(&fact.label), fact.value);
                let lines: Vec<_> = facts.iter().map(join).collect();
                self.block(Left(LEFT), &lines);
            }
        }
    }

    fn fields_beside(&mut self, fields: &[Field], left: f32, values: Anchor) {
        for field in fields {
            let label = self.label(&field.label);
            self.pages.text(Left(left), self.y, self.font, &label);
            self.line(values, self.font, &field.value);
        }
        self.y += LINE;
    }

    fn fields_above(&mut self, fields: &[Field]) {
        let step = (RIGHT - LEFT) / 4.0;
        for (place, field) in fields.iter().enumerate() {
            let anchor = Left(LEFT + step * place as f32);
            self.pages.text(anchor, self.y, self.font.bold().scaled(0.85), &field.label);
            self.pages.text(anchor, self.y + LINE, self.font.scaled(0.95), &field.value);
        }
        self.y += 3.0 * LINE;
    }

    fn paragraphs(&mut self, paragraphs: &[String]) {
        for paragraph in paragraphs {
            let lines = self.font.wrap(paragraph, RIGHT - LEFT);
            self.make_room(lines.len());
            self.block(Left(LEFT), &lines);
        }
    }

    /// Each column is as wide as its cells, and the last column of text takes the spare room.
    fn table(&mut self) {
        let table = &self.sheet.table;
        let Some(stretched) = table.iter().rposition(|column| !column.is_numeric) else {
            return;
        };
        let bold = self.font.bold();
        let widest =
            |column: &Column| column.cells.iter().map(|cell| bold.width(cell)).fold(0.0, f32::max);
        let mut widths: Vec<f32> = table.iter().map(widest).collect();
        widths[stretched] +=
            RIGHT - LEFT + GUTTER - widths.iter().map(|width| width + GUTTER).sum::<f32>();
        for row in 0..table[0].cells.len() {
            self.make_room(1);
            let font = if row == 0 { bold } else { self.font };
            let mut x = LEFT;
            for (column, width) in table.iter().zip(&widths) {
                let anchor = if column.is_numeric { Right(x + width) } else { Left(x) };
                self.pages.text(anchor, self.y, font, &column.cells[row]);
                x += width + GUTTER;
            }
            if row == 0 {
                self.pages.rule(LEFT, RIGHT, self.y + 4.5);
            }
            self.y += LINE + 3.0;
        }
        self.pages.rule(LEFT, RIGHT, self.y - 10.0);
        self.y += 8.0;
    }

    fn totals(&mut self) {
        let totals = &self.sheet.totals;
        self.make_room(totals.len());
        if self.sheet.sender.style.has_totals_in_a_row && totals.len() == 3 {
            self.fields_above(totals);
        } else {
            self.fields_beside(totals, MIDDLE - 15.0, Right(RIGHT));
        }
    }

    fn footer(&mut self) {
        let sheet = self.sheet;
        let mut lines = vec![sheet.contact_line(), sheet.bank_line()];
        if matches!(sheet.sender.style.head, Head::SellerInFooter | Head::WindowEnvelope) {
            lines.insert(0, sheet.sender.postal_lines().join(" · "));
        }
        self.pages.rule(LEFT, RIGHT, self.footer_top);
        for (row, line) in lines.iter().enumerate() {
            let y = self.footer_top + 12.0 + 10.0 * row as f32;
            self.pages.text(Centre(MIDDLE), y, self.font.scaled(0.8), line);
        }
    }
}
