//! Writes pages as a file in PDF/A-3b, the form for archives that may carry other files.

use std::io;

use ngari_sales::Sheet;
use pdf_writer::types::{AssociationKind, OutputIntentSubtype};
use pdf_writer::writers::FileSpec;
use pdf_writer::{Content, Date, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};
use sha2::{Digest, Sha256};

use crate::font::{Fonts, Weight};
use crate::layout::{Mark, Pages};
use crate::metadata::{E_INVOICE_NAME, xmp};

/// The name of each weight among a page's resources.
const FONT_NAMES: [(Weight, Name); 2] = [(Weight::Regular, Name(b"R")), (Weight::Bold, Name(b"B"))];

pub(crate) fn deflated(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6)
}

pub(crate) fn write(sheet: &Sheet, pages: &Pages, fonts: &mut Fonts) -> io::Result<Vec<u8>> {
    let (mut pdf, mut next_id) = (Pdf::new(), Ref::new(1));
    let [catalog, tree, metadata, profile] = [(); 4].map(|()| next_id.bump());
    let font_ids = FONT_NAMES.map(|_| next_id.bump());
    let mut digest = Sha256::new();

    let mut page_ids = Vec::new();
    for marks in &pages.marks {
        let (id, content_id) = (next_id.bump(), next_id.bump());
        let content = drawn(marks, pages.height, fonts);
        digest.update(&content);
        pdf.stream(content_id, &deflated(&content)).filter(Filter::FlateDecode);
        let mut page = pdf.page(id);
        page.parent(tree).media_box(Rect::new(0.0, 0.0, pages.width, pages.height));
        page.contents(content_id);
        page.resources().fonts().pairs(FONT_NAMES.map(|(_, name)| name).into_iter().zip(font_ids));
        page_ids.push(id);
    }
    pdf.pages(tree).count(page_ids.len() as i32).kids(page_ids);
    for ((weight, _), id) in FONT_NAMES.into_iter().zip(font_ids) {
        fonts.of(weight).embed(&mut pdf, id, &mut next_id)?;
    }

    let description = xmp(sheet);
    digest.update(&description);
    pdf.metadata(metadata, description.as_bytes());
    let srgb = moxcms::ColorProfile::new_srgb().encode().map_err(io::Error::other)?;
    pdf.icc_profile(profile, &deflated(&srgb)).n(3).filter(Filter::FlateDecode);
    let attached = sheet.e_invoice.as_ref().map(|xml| attach(&mut pdf, sheet, xml, &mut next_id));

    let mut root = pdf.catalog(catalog);
    root.pages(tree).metadata(metadata).lang(TextStr(sheet.language.code()));
    root.output_intents()
        .push()
        .subtype(OutputIntentSubtype::PDFA)
        .output_condition_identifier(TextStr("sRGB"))
        .dest_output_profile(profile);
    if let Some(attached) = attached {
        root.names().embedded_files().names().insert(Str(E_INVOICE_NAME.as_bytes()), attached);
        root.insert(Name(b"AF")).array().item(attached);
    }
    root.finish();
    let file_id = digest.finalize()[..16].to_vec();
    pdf.set_file_id((file_id.clone(), file_id));
    Ok(pdf.finish())
}

fn drawn(marks: &[Mark], page_height: f32, fonts: &mut Fonts) -> Vec<u8> {
    let mut content = Content::new();
    for mark in marks {
        match *mark {
            Mark::Fill { x, top, width, height, colour: [red, green, blue] } => {
                content.set_fill_rgb(red, green, blue);
                content.rect(x, page_height - top - height, width, height).fill_nonzero();
            }
            Mark::Text { x, baseline, ref text, style } => {
                let [red, green, blue] = style.colour;
                content.set_fill_rgb(red, green, blue).begin_text();
                content.set_font(FONT_NAMES[style.weight as usize].1, style.size);
                content.next_line(x, page_height - baseline);
                content.show(Str(&fonts.of_mut(style.weight).encode(text))).end_text();
            }
        }
    }
    content.finish().into_vec()
}

/// Embeds the e-invoice as another form of the same invoice, and returns its specification.
fn attach(pdf: &mut Pdf, sheet: &Sheet, xml: &str, next_id: &mut Ref) -> Ref {
    let (specification, file) = (next_id.bump(), next_id.bump());
    let day = Date::new(sheet.date.year() as u16)
        .month(sheet.date.month() as u8)
        .day(sheet.date.day() as u8);
    let compressed = deflated(xml.as_bytes());
    let mut stream = pdf.embedded_file(file, &compressed);
    stream.subtype(Name(b"text/xml")).filter(Filter::FlateDecode);
    stream.params().size(xml.len() as i32).modification_date(day);
    stream.finish();
    pdf.indirect(specification)
        .start::<FileSpec>()
        .path(Str(E_INVOICE_NAME.as_bytes()))
        .unic_file(TextStr(E_INVOICE_NAME))
        .description(TextStr("Factur-X invoice"))
        .association_kind(AssociationKind::Alternative)
        .embedded_file_with_unicode(file);
    specification
}
