//! A document as plain text, for a terminal and for the text part of a mail.

use unicode_width::UnicodeWidthStr;

use crate::{Block, Document, Table, one_line, printable};

impl Document {
    pub fn to_text(&self) -> String {
        let blocks: Vec<String> = self.blocks.iter().map(block).collect();
        blocks.join("\n\n")
    }
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(text) => one_line(text),
        Block::Paragraph(text) => printable(text),
        Block::List(items) => {
            let lines: Vec<_> = items.iter().map(|item| format!("- {}", one_line(item))).collect();
            lines.join("\n")
        }
        Block::Table(content) => table(content),
        Block::File(file) => file.mention(),
    }
}

fn table(table: &Table) -> String {
    let titles = table.columns.iter().map(|column| one_line(&column.title)).collect();
    let mut rows: Vec<Vec<String>> = vec![titles];
    rows.extend(table.rows.iter().map(|row| row.iter().map(|cell| one_line(cell)).collect()));

    let mut widths = vec![0; table.columns.len()];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.width().max(*width);
        }
    }
    rows.insert(1, widths.iter().map(|width| "-".repeat(*width)).collect());

    let line = |row: &Vec<String>| {
        let mut line = String::new();
        for ((cell, width), column) in row.iter().zip(&widths).zip(&table.columns) {
            let padding = " ".repeat(width - cell.width());
            let parts = if column.figures { [&padding, cell] } else { [cell, &padding] };
            line.extend(parts.map(String::as_str));
            line.push_str("  ");
        }
        line.trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Column;

    #[test]
    fn columns_line_up_by_the_width_on_screen_and_a_cell_stays_on_its_row() {
        let text = table(&Table {
            columns: vec![Column::text("From"), Column::figures("Sum")],
            rows: vec![vec!["請求書".into(), "5".into()], vec!["a\nb".into(), "1000".into()]],
        });
        assert_eq!(text, "From     Sum\n------  ----\n請求書     5\na b     1000");
    }
}
