//! Writes a plain PDF.

use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str};

const FONT: Name = Name(b"F1");

/// Each text is one page of ASCII, in which a tab starts the next of four columns. An empty one
/// gives a page with no text layer, as a scanner makes.
pub fn pdf(pages: &[&str]) -> Vec<u8> {
    written(pages, None)
}

/// Returns a PDF of these pages with `xml` embedded as an e-invoice, as in Factur-X.
pub fn pdf_carrying(pages: &[&str], xml: &str) -> Vec<u8> {
    written(pages, Some(xml))
}

fn written(pages: &[&str], xml: Option<&str>) -> Vec<u8> {
    let mut next = Ref::new(1);
    let (catalog, tree, font) = (next.bump(), next.bump(), next.bump());
    let mut pdf = Pdf::new();
    pdf.catalog(catalog).pages(tree);
    pdf.type1_font(font)
        .base_font(Name(b"Helvetica"))
        .encoding_predefined(Name(b"WinAnsiEncoding"));
    if let Some(xml) = xml {
        let (description, file) = (next.bump(), next.bump());
        pdf.embedded_file(file, xml.as_bytes());
        pdf.file_spec(description).path(Str(b"factur-x.xml")).embedded_file(file);
    }

    let mut kids = Vec::new();
    for text in pages {
        let (id, stream) = (next.bump(), next.bump());
        let mut page = pdf.page(id);
        page.parent(tree).media_box(Rect::new(0.0, 0.0, 595.0, 842.0)).contents(stream);
        page.resources().fonts().pair(FONT, font);
        page.finish();
        pdf.stream(stream, &drawn(text).finish());
        kids.push(id);
    }
    pdf.pages(tree).count(kids.len() as i32).kids(kids);
    pdf.finish()
}

fn drawn(text: &str) -> Content {
    let mut content = Content::new();
    for (row, line) in text.lines().enumerate() {
        for (column, cell) in line.split('\t').enumerate() {
            let (x, y) = (56.0 + 130.0 * column as f32, 780.0 - 18.0 * row as f32);
            content.begin_text().set_font(FONT, 11.0).next_line(x, y);
            content.show(Str(&encoding_rs::WINDOWS_1252.encode(cell).0)).end_text();
        }
    }
    content
}
