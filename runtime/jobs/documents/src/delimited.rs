//! CSV and its relatives.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum Delimited {
    /// Text whose delimiter is not yet known. The reader that knows which headings to expect picks
    /// it.
    Text(String),
    /// The rows of a workbook's sheet, which need no delimiter.
    Cells(Vec<Row>),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Row {
    /// The line of the file on which the row starts, from 1.
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    pub(crate) fn has_content(&self) -> bool {
        self.cells.iter().any(|cell| !cell.is_empty())
    }
}

impl Delimited {
    pub const DELIMITERS: [u8; 4] = *b",;\t|";

    /// The rows that are not blank, each cell trimmed.
    pub fn rows(&self, delimiter: u8) -> Box<dyn Iterator<Item = Row> + '_> {
        let text = match self {
            Self::Text(text) => text.as_bytes(),
            Self::Cells(rows) => return Box::new(rows.iter().cloned()),
        };
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(text);
        // From memory, as valid UTF-8 and with rows of any length, reading cannot fail.
        let rows = reader.into_records().flatten().map(move |record| {
            // The reader's position is where it began to look, before any empty lines.
            let line = record.position().map_or(0, |at| {
                let ahead = &text[at.byte() as usize..];
                at.line() as usize + ahead.iter().take_while(|byte| **byte == b'\n').count()
            });
            Row { line, cells: record.iter().map(bare).collect() }
        });
        Box::new(rows.filter(Row::has_content))
    }

    /// Under the delimiter that cuts the first rows into the most cells.
    pub fn likely_rows(&self) -> impl Iterator<Item = Row> {
        let cells = |by: &u8| self.rows(*by).take(20).map(|row| row.cells.len()).sum::<usize>();
        self.rows(Self::DELIMITERS.into_iter().max_by_key(cells).unwrap_or(b','))
    }
}

/// Without padding, and without the marks by which spreadsheets keep a value as text.
pub(crate) fn bare(cell: &str) -> String {
    let cell =
        cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}'));
    let quoted = cell.strip_prefix('=').unwrap_or(cell).strip_prefix('"');
    let inner = quoted.and_then(|rest| rest.strip_suffix('"'));
    inner.or(cell.strip_prefix('\'')).unwrap_or(cell).trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_knows_its_line_across_blank_lines_and_quoted_breaks() {
        let table = Delimited::Text("a,b\n\n\n\"x\ny\",=\"007\"\n,\nlast,'1\n".into());
        let rows: Vec<_> = table.rows(b',').map(|row| (row.line, row.cells[1].clone())).collect();
        assert_eq!(rows, [(1, "b".into()), (4, "007".into()), (7, "1".into())]);
    }
}
