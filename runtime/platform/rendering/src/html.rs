//! A document as a page for mail readers, which honour inline styles only.

use crate::{Block, Column, Document, Table, one_line, printable};

const BODY: &str = "font-family:system-ui,sans-serif;font-size:15px;line-height:1.5";
const CELL: &str = "padding:6px 12px 6px 0;border-bottom:1px solid #ccc;vertical-align:top";

impl Document {
    pub fn to_html(&self) -> String {
        page(self.blocks.iter().map(block))
    }
}

/// The page for a text that a person has edited. A table in it keeps its columns.
pub fn html_of_text(text: &str) -> String {
    let is_a_rule = |line: &str| line.starts_with("--") && line.chars().all(|c| "- ".contains(c));
    page(printable(text).split("\n\n").map(
        |part| match part.lines().nth(1).is_some_and(is_a_rule) {
            true => format!("<pre>{}</pre>", html_escape::encode_text(part)),
            false => block(&Block::Paragraph(part.into())),
        },
    ))
}

fn page(parts: impl Iterator<Item = String>) -> String {
    format!(
        "<!DOCTYPE html>\n<html><head><meta charset=\"utf-8\"></head>\n\
         <body style=\"{BODY}\">\n{}\n</body></html>",
        Vec::from_iter(parts).join("\n")
    )
}

fn escaped(text: &str) -> String {
    html_escape::encode_text(&one_line(text)).into_owned()
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(text) => format!("<h2 style=\"font-size:18px\">{}</h2>", escaped(text)),
        Block::Paragraph(text) => {
            let text = html_escape::encode_text(&printable(text)).replace('\n', "<br>\n");
            format!("<p>{text}</p>")
        }
        Block::List(items) => {
            let items: String =
                items.iter().map(|item| format!("<li>{}</li>\n", escaped(item))).collect();
            format!("<ul>\n{items}</ul>")
        }
        Block::Table(content) => table(content),
        Block::File(file) => format!("<p>{}</p>", escaped(&file.mention())),
    }
}

fn table(table: &Table) -> String {
    let titles: String = table.columns.iter().map(|c| cell("th", c, &c.title)).collect();
    let mut html = format!("<table style=\"border-collapse:collapse\">\n<tr>{titles}</tr>\n");
    for row in &table.rows {
        let cells: String = table.columns.iter().zip(row).map(|(c, t)| cell("td", c, t)).collect();
        html.push_str(&format!("<tr>{cells}</tr>\n"));
    }
    html + "</table>"
}

fn cell(tag: &str, column: &Column, text: &str) -> String {
    let align = if column.figures { "right;white-space:nowrap" } else { "left" };
    format!("<{tag} style=\"{CELL};text-align:{align}\">{}</{tag}>", escaped(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_in_any_block_never_becomes_markup() {
        let text = "<img src=x> & co";
        let table = Table { columns: vec![Column::text(text)], rows: vec![vec![text.into()]] };
        let blocks = vec![
            Block::Heading(text.into()),
            Block::Paragraph(text.into()),
            Block::List(vec![text.into()]),
            Block::Table(table),
        ];
        let document = Document { blocks };
        let edited = html_of_text(&document.to_text());
        assert_eq!(edited.matches("<pre>").count(), 1);
        for html in [document.to_html(), edited] {
            assert!(!html.contains("<img"));
            assert_eq!(html.matches("&lt;img src=x&gt; &amp; co").count(), 5);
        }
    }
}
