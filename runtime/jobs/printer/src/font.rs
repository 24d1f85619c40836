//! Noto Sans, which has the Latin, Greek and Cyrillic letters. A file embeds the glyphs that it uses.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Finish, Name, Pdf, Rect, Ref, Str};
use sha2::{Digest, Sha256};
use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use subsetter::GlyphRemapper;
use unicode_normalization::UnicodeNormalization;

use crate::pdf::deflated;

/// PDF gives a font's measures in thousandths of its size.
const UNITS: f32 = 1000.0;
const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Weight {
    Regular,
    Bold,
}

pub(crate) struct Font {
    name: &'static str,
    bytes: &'static [u8],
    face: FontRef<'static>,
    characters: Charmap<'static>,
    metrics: GlyphMetrics<'static>,
    subset: GlyphRemapper,
    /// What each glyph of the subset stands for, so that the text can be searched and copied.
    used: BTreeMap<u16, char>,
    unprintable: BTreeSet<char>,
}

pub(crate) struct Fonts([Font; 2]);

impl Fonts {
    pub(crate) fn load() -> io::Result<Self> {
        let regular = Font::load("NotoSans", notosans::REGULAR_TTF)?;
        Ok(Self([regular, Font::load("NotoSans-Bold", notosans::BOLD_TTF)?]))
    }

    pub(crate) fn of(&self, weight: Weight) -> &Font {
        &self.0[weight as usize]
    }

    pub(crate) fn of_mut(&mut self, weight: Weight) -> &mut Font {
        &mut self.0[weight as usize]
    }

    pub(crate) fn unprintable(&self) -> String {
        self.0[0].unprintable.union(&self.0[1].unprintable).collect()
    }
}

/// The characters that are drawn. An accent is joined to its letter, and marks without a shape go.
fn visible(text: &str) -> impl Iterator<Item = char> {
    let has_no_shape =
        |c: &char| matches!(c, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{FE0F}' | '\u{FEFF}');
    text.nfc().filter(move |c| !has_no_shape(c)).map(|c| match c {
        '\u{2010}' | '\u{2011}' => '-',
        c if c.is_whitespace() => ' ',
        c => c,
    })
}

impl Font {
    fn load(name: &'static str, bytes: &'static [u8]) -> io::Result<Self> {
        let face = FontRef::new(bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self {
            name,
            bytes,
            characters: face.charmap(),
            metrics: face.glyph_metrics(Size::new(UNITS), LocationRef::default()),
            face,
            subset: GlyphRemapper::new(),
            used: BTreeMap::new(),
            unprintable: BTreeSet::new(),
        })
    }

    /// PDF/A forbids the glyph for a missing character, so U+FFFD is drawn for one.
    fn glyph(&self, character: char) -> (GlyphId, char) {
        let with_glyph = |c: char| Some((self.characters.map(c)?, c));
        with_glyph(character).or(with_glyph(char::REPLACEMENT_CHARACTER)).unwrap_or_default()
    }

    fn advance(&self, glyph: GlyphId) -> f32 {
        self.metrics.advance_width(glyph).unwrap_or_default()
    }

    pub(crate) fn width(&self, text: &str, size: f32) -> f32 {
        visible(text).map(|c| self.advance(self.glyph(c).0)).sum::<f32>() * size / UNITS
    }

    /// The bytes of a string that draws `text`.
    pub(crate) fn encode(&mut self, text: &str) -> Vec<u8> {
        let mut bytes = Vec::new();
        for character in visible(text) {
            let (glyph, drawn) = self.glyph(character);
            self.unprintable.extend((drawn != character).then_some(character));
            let in_subset = self.subset.remap(glyph.to_u32() as u16);
            self.used.entry(in_subset).or_insert(drawn);
            bytes.extend(in_subset.to_be_bytes());
        }
        bytes
    }

    /// Writes the font as the object `id`, once all text has been encoded.
    pub(crate) fn embed(&self, pdf: &mut Pdf, id: Ref, next_id: &mut Ref) -> io::Result<()> {
        let [descendant, descriptor, program, to_unicode] = [(); 4].map(|()| next_id.bump());
        let subset = subsetter::subset(self.bytes, 0, &self.subset).map_err(io::Error::other)?;
        // Six capitals before its name tell one subset of a font from another.
        let tag = Sha256::digest(&subset).into_iter().take(6).map(|it| char::from(b'A' + it % 26));
        let name = format!("{}+{}", String::from_iter(tag), self.name);
        let name = Name(name.as_bytes());

        pdf.type0_font(id)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(to_unicode);
        let mut font = pdf.cid_font(descendant);
        font.subtype(CidFontType::Type2)
            .base_font(name)
            .system_info(IDENTITY)
            .font_descriptor(descriptor)
            .cid_to_gid_map_predefined(Name(b"Identity"));
        let widths = self.subset.remapped_gids().map(|glyph| self.advance(glyph.into()));
        font.widths().consecutive(0, widths);
        font.finish();

        let metrics = self.face.metrics(Size::new(UNITS), LocationRef::default());
        let bounds = metrics.bounds.unwrap_or_default();
        pdf.font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max))
            .italic_angle(0.0)
            .ascent(metrics.ascent)
            .descent(metrics.descent)
            .cap_height(metrics.cap_height.unwrap_or(metrics.ascent))
            .stem_v(90.0)
            .font_file2(program);
        pdf.stream(program, &deflated(&subset))
            .filter(Filter::FlateDecode)
            .pair(Name(b"Length1"), subset.len() as i32);

        let mut characters = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
        self.used.iter().for_each(|(glyph, character)| characters.pair(*glyph, *character));
        pdf.stream(to_unicode, &deflated(&characters.finish())).filter(Filter::FlateDecode);
        Ok(())
    }
}
