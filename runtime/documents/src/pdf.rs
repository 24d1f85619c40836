//! The text layer of a PDF.

use pdf_extract::{Document, MediaBox, OutputDev, OutputError, Transform};

use crate::page::Glyph;
use crate::{Page, Unreadable};

/// One entry for each page. A page without text has no lines.
pub(crate) fn pages(bytes: &[u8]) -> Result<Vec<Page>, Unreadable> {
    let damaged = |error: &dyn std::fmt::Display| Unreadable::DamagedPdf(error.to_string());
    let mut document = Document::load_mem(bytes).map_err(|error| damaged(&error))?;
    // A PDF that only forbids editing opens with the empty password.
    if document.is_encrypted() && document.decrypt("").is_err() {
        return Err(Unreadable::Locked);
    }
    let mut collector = Collector::default();
    pdf_extract::output_doc(&document, &mut collector).map_err(|error| damaged(&error))?;
    if collector.pages.is_empty() {
        Err(damaged(&"it has no pages"))
    } else if collector.pages.iter().all(|page| page.lines.is_empty()) {
        Err(Unreadable::Scan)
    } else {
        Ok(collector.pages)
    }
}

#[derive(Default)]
struct Collector {
    pages: Vec<Page>,
    /// By the quarter turn at which they are drawn, each as if it were upright.
    glyphs: [Vec<Glyph>; 4],
}

impl OutputDev for Collector {
    fn begin_page(
        &mut self,
        _number: u32,
        _media: &MediaBox,
        _art: Option<(f64, f64, f64, f64)>,
    ) -> Result<(), OutputError> {
        Ok(())
    }

    /// The direction of most of the text comes first, then stamps and notes in the margin.
    fn end_page(&mut self) -> Result<(), OutputError> {
        let mut directions = std::mem::take(&mut self.glyphs);
        directions.sort_by_key(|glyphs| std::cmp::Reverse(glyphs.len()));
        let lines = directions.into_iter().flat_map(|glyphs| Page::of_glyphs(glyphs).lines);
        self.pages.push(Page { lines: lines.collect() });
        Ok(())
    }

    fn output_character(
        &mut self,
        at: &Transform,
        width: f64,
        spacing: f64,
        font_size: f64,
        text: &str,
    ) -> Result<(), OutputError> {
        let (turn, x, y) = match (at.m11, at.m12) {
            (along, up) if along >= up.abs() => (0, at.m31, at.m32),
            (along, up) if up > along.abs() => (1, at.m32, -at.m31),
            (along, up) if -along >= up.abs() => (2, -at.m31, -at.m32),
            _ => (3, -at.m32, at.m31),
        };
        let scale = at.m11.hypot(at.m12);
        let (size, width) = (font_size.abs() * scale, (width * font_size + spacing) * scale);
        self.glyphs[turn].push(Glyph { x, y, width, size, text: text.into() });
        Ok(())
    }

    fn begin_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), OutputError> {
        Ok(())
    }
}
