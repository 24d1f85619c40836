//! The text layer of a PDF, and the XML that it carries.

use std::rc::Rc;

use hayro_interpret::font::{self, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::object::{Dict, MaybeRef, Object, Stream};
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};
use hayro_interpret::kurbo::{Affine, BezPath, Rect};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, SoftMask, interpret_page,
};

use crate::page::Glyph;
use crate::{Page, Unreadable, damaged};

/// The size of a font, in the units of its glyphs.
const EM: f64 = 1000.0;
/// How many different letters of one run are remembered.
const MOST_KNOWN_LETTERS: usize = 64;

pub(crate) fn read(bytes: &[u8]) -> Result<(Vec<Page>, Vec<String>), Unreadable> {
    if !bytes.windows(5).take(1 << 16).any(|start| start == b"%PDF-") {
        return Err(damaged("PDF")("it does not start as one, and may be a saved web page"));
    }
    // The library reads what is left of a file that was cut off, and a total may be what is lost.
    if !bytes.windows(5).rev().take(1 << 16).any(|end| end == b"%%EOF") {
        return Err(damaged("PDF")("its end is missing"));
    }
    let pdf = Pdf::new(bytes.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Unreadable::Locked,
        LoadPdfError::Invalid => damaged("PDF")("it has no pages that can be found"),
    })?;
    let (cache, anywhere) = (InterpreterCache::new(), Rect::new(-1e5, -1e5, 1e5, 1e5));
    let each = pdf.pages().iter().map(|page| {
        let mut context =
            Context::new(Affine::IDENTITY, anywhere, &cache, pdf.xref(), Default::default());
        let mut collector = Collector::default();
        interpret_page(page, &mut context, &mut collector);
        collector.into_page()
    });
    let pages: Vec<Page> = each.collect();
    match pages.is_empty() {
        true => Err(damaged("PDF")("it has no pages")),
        false => Ok((pages, embedded_xml(&pdf))),
    }
}

fn embedded_xml(pdf: &Pdf) -> Vec<String> {
    let content = |description: &Dict| {
        let files: Dict = description.get("EF")?;
        let file: Stream = files.get("F").or_else(|| files.get("UF"))?;
        crate::text(&file.decoded().ok()?).ok().filter(|text| text.trim_start().starts_with('<'))
    };
    let direct = |value| match value {
        MaybeRef::NotRef(object) => Some(object),
        MaybeRef::Ref(_) => None,
    };
    let (mut found, mut objects) = (Vec::new(), Vec::from_iter(pdf.objects()));
    // A file's description need not be an object of its own.
    while let Some(object) = objects.pop() {
        match object {
            Object::Array(items) => objects.extend(items.raw_iter().filter_map(direct)),
            Object::Dict(entries) => {
                found.extend(content(&entries));
                objects.extend(entries.entries().map(|it| it.1).filter_map(direct));
            }
            _ => {}
        }
    }
    found
}

/// What a font says of one character code.
#[derive(Clone)]
struct Letter {
    code: u32,
    text: Rc<str>,
    advance: f64,
}

impl Letter {
    fn of(glyph: &font::Glyph) -> Self {
        let text = match glyph.as_unicode() {
            Some(BfString::Char(letter)) => letter.into(),
            Some(BfString::String(letters)) => letters,
            None => char::REPLACEMENT_CHARACTER.into(),
        };
        let advance = match glyph {
            font::Glyph::Outline(it) => it.advance_width(),
            font::Glyph::Type3(it) => it.advance_width(),
        };
        Self {
            code: glyph.char_code(),
            text: text.into(),
            advance: advance.map_or(EM / 2.0, f64::from),
        }
    }
}

#[derive(Default)]
struct Collector {
    /// By the quarter turn at which they are drawn, each as if it were upright.
    glyphs: [Vec<Glyph>; 4],
    invisible: usize,
}

impl Collector {
    /// The direction of most of the text comes first, then stamps and notes in the margin.
    fn into_page(mut self) -> Page {
        // A scanner lays the text of its own OCR over the picture, unseen.
        let recognised = self.invisible * 2 > self.glyphs.iter().map(Vec::len).sum();
        self.glyphs.sort_by_key(|glyphs| std::cmp::Reverse(glyphs.len()));
        let lines = self.glyphs.into_iter().flat_map(|glyphs| Page::of_glyphs(glyphs).lines);
        let page = Page::of_lines(lines);
        Page { recognised: recognised && !page.lines.is_empty(), ..page }
    }
}

impl<'a> Device<'a> for Collector {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        // A run is in one font. Looking a letter up there takes longer than all else that is done with it.
        let mut known: Vec<Letter> = Vec::new();
        for glyph in run.glyphs() {
            let Letter { text, advance, .. } =
                match known.iter().find(|it| it.code == glyph.char_code()) {
                    Some(letter) => letter.clone(),
                    None => {
                        let letter = Letter::of(glyph);
                        known.extend((known.len() < MOST_KNOWN_LETTERS).then(|| letter.clone()));
                        letter
                    }
                };
            let [along, up, _, _, x, y] = (props.transform * glyph.transform()).as_coeffs();
            let (turn, x, y) = match along.abs() >= up.abs() {
                true if along > 0.0 => (0, x, y),
                true => (2, -x, -y),
                false if up > 0.0 => (1, y, -x),
                false => (3, -y, x),
            };
            let scale = along.hypot(up);
            let width = advance * scale;
            self.invisible += usize::from(matches!(mode, DrawMode::Invisible));
            self.glyphs[turn].push(Glyph { x, y, width, size: EM * scale, text });
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}

    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {}

    fn push_clip_path(&mut self, _: &ClipPath) {}

    fn pop_clip(&mut self) {}

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}

    fn pop_transparency_group(&mut self) {}
}
