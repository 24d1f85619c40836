//! The text of DOCX and HTML, with a table's row on one line.

use std::io::{Cursor, Read};

use roxmltree::{Document, Node, ParsingOptions};

use crate::{Unreadable, damaged, workbook};

pub fn parse_xml(text: &str) -> Result<Document<'_>, Unreadable> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text.trim_start(), options).map_err(damaged("XML file"))
}

pub(crate) fn docx(bytes: &[u8]) -> Result<String, Unreadable> {
    if workbook::is_locked(bytes) {
        return Err(Unreadable::Locked);
    }
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged("Word file"))?;
    let mut text = String::new();
    for name in ["header1", "header2", "document", "footnotes", "footer1", "footer2"] {
        let mut part = match archive.by_name(&format!("word/{name}.xml")) {
            Err(_) if name != "document" => continue,
            part => part.map_err(damaged("Word file"))?,
        };
        let mut xml = String::new();
        part.read_to_string(&mut xml).map_err(damaged("Word file"))?;
        write(parse_xml(&xml)?.root(), &mut text);
    }
    if text.trim().is_empty() { Err(Unreadable::Empty) } else { Ok(text) }
}

fn write(node: Node, out: &mut String) {
    match node.tag_name().name() {
        "t" => out.push_str(node.text().unwrap_or_default()),
        "tab" => out.push('\t'),
        "br" | "cr" => out.push('\n'),
        "noBreakHyphen" => out.push('-'),
        // A paragraph's settings, a second copy for older programs, and text that has moved.
        "pPr" | "Fallback" | "moveFrom" => {}
        "tr" => {
            let cells = node.children().map(|cell| {
                let mut text = String::new();
                write(cell, &mut text);
                text
            });
            side_by_side(&cells.filter(|text| !text.is_empty()).collect::<Vec<_>>(), out);
        }
        name => {
            node.children().for_each(|child| write(child, out));
            if name == "p" {
                out.push('\n');
            }
        }
    }
}

/// In columns of one width, so that a value stands under its heading.
fn side_by_side(cells: &[String], out: &mut String) {
    let mut cells: Vec<_> = cells.iter().map(|cell| cell.lines().peekable()).collect();
    while cells.iter_mut().any(|lines| lines.peek().is_some()) {
        for lines in &mut cells {
            out.push_str(&format!("{:60}\t", lines.next().unwrap_or_default()));
        }
        out.push('\n');
    }
}

pub(crate) fn html(text: &str) -> Result<String, Unreadable> {
    let plain = html2text::config::with_decorator(html2text::render::TrivialDecorator::new());
    let laid_out = plain.allow_width_overflow().string_from_read(text.as_bytes(), 240);
    let laid_out = laid_out.map_err(damaged("web page"))?.replace('│', "\t");
    let is_rule = |line: &&str| line.contains('─') && !line.contains(char::is_alphanumeric);
    Ok(laid_out.lines().filter(|line| !is_rule(line)).collect::<Vec<_>>().join("\n"))
}
