//! Places text on the pages of a PDF, in the standard fonts with their WinAnsi encoding.

use encoding_rs::WINDOWS_1252;
use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str};

const FONT_NAMES: [Name; 4] =
    [Name(b"Helvetica"), Name(b"Helvetica-Bold"), Name(b"Courier"), Name(b"Courier-Bold")];

/// Helvetica's widths from the space to the tilde, in thousandths of the font's size.
const WIDTHS: [u16; 95] = [
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556,
    556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667,
    611, 778, 722, 278, 500, 667, 556, 833, 722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667,
    667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500,
    222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
];

#[derive(Clone, Copy)]
pub(super) struct Font {
    pub(super) size: f32,
    pub(super) is_bold: bool,
    pub(super) is_typewriter: bool,
}

impl Font {
    pub(super) fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }

    pub(super) fn scaled(self, factor: f32) -> Self {
        Self { size: self.size * factor, ..self }
    }

    /// The widths of bold and of accented letters are estimates.
    pub(super) fn width(self, text: &str) -> f32 {
        let width = |character: char| {
            let known = WIDTHS.get((character as usize).wrapping_sub(32)).copied();
            let extra = if self.is_bold && character.is_alphabetic() { 50 } else { 0 };
            if self.is_typewriter { 600.0 } else { f32::from(known.unwrap_or(556) + extra) }
        };
        text.chars().map(width).sum::<f32>() * self.size / 1000.0
    }

    pub(super) fn wrap(self, text: &str, width: f32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}")) <= width => {
                    line.push(' ');
                    line.push_str(word);
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines
    }

    fn name(self) -> Name<'static> {
        FONT_NAMES[usize::from(self.is_typewriter) * 2 + usize::from(self.is_bold)]
    }
}

/// Which point of a text stands at this distance from the left edge.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Left(f32),
    Centre(f32),
    Right(f32),
}

pub(super) struct Pages {
    width: f32,
    height: f32,
    finished: Vec<Content>,
    content: Content,
    /// The boxes of the texts on the current page.
    taken: Vec<Rect>,
}

impl Pages {
    pub(super) fn new(width: f32, height: f32) -> Self {
        Self { width, height, finished: Vec::new(), content: Content::new(), taken: Vec::new() }
    }

    /// `y` is the distance of the baseline from the top of the page.
    pub(super) fn text(&mut self, anchor: Anchor, y: f32, font: Font, text: &str) {
        let width = font.width(text);
        let x = match anchor {
            Anchor::Left(x) => x,
            Anchor::Centre(x) => x - width / 2.0,
            Anchor::Right(x) => x - width,
        };
        let area = Rect::new(x, y - font.size * 0.8, x + width, y + font.size * 0.2);
        let overlaps = |other: &Rect| {
            area.x1 < other.x2 && other.x1 < area.x2 && area.y1 < other.y2 && other.y1 < area.y2
        };
        debug_assert!(!self.taken.iter().any(overlaps), "{text:?} overlaps another text");
        debug_assert!(
            x >= 0.0 && area.x2 <= self.width && y <= self.height,
            "{text:?} leaves the page"
        );
        self.taken.push(area);

        let (bytes, _, is_lossy) = WINDOWS_1252.encode(text);
        debug_assert!(!is_lossy, "{text:?} is not in WinAnsi");
        self.content.begin_text().set_font(font.name(), font.size).next_line(x, self.height - y);
        self.content.show(Str(&bytes)).end_text();
    }

    pub(super) fn rule(&mut self, left: f32, right: f32, y: f32) {
        let y = self.height - y;
        self.content.set_line_width(0.4).move_to(left, y).line_to(right, y).stroke();
    }

    pub(super) fn turn(&mut self) {
        self.finished.push(std::mem::replace(&mut self.content, Content::new()));
        self.taken.clear();
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        self.turn();
        let mut next = Ref::new(1);
        let (catalog, tree) = (next.bump(), next.bump());
        let mut pdf = Pdf::new();
        pdf.catalog(catalog).pages(tree);
        let fonts = FONT_NAMES.map(|name| (name, next.bump()));
        for (name, id) in fonts {
            pdf.type1_font(id).base_font(name).encoding_predefined(Name(b"WinAnsiEncoding"));
        }
        let mut kids = Vec::new();
        for content in self.finished {
            let (id, stream) = (next.bump(), next.bump());
            let mut page = pdf.page(id);
            page.parent(tree)
                .media_box(Rect::new(0.0, 0.0, self.width, self.height))
                .contents(stream);
            page.resources().fonts().pairs(fonts);
            page.finish();
            pdf.stream(stream, &content.finish());
            kids.push(id);
        }
        pdf.pages(tree).count(kids.len() as i32).kids(kids);
        pdf.finish()
    }
}
