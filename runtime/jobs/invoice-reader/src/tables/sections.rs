//! Cuts a table at its rows of headings.

use ngari_documents::{Delimited, Row};

use super::TITLE_ROWS;
use super::columns::Columns;

/// The rows under one row of headings.
pub(super) struct Section {
    /// The rows just above the headings.
    pub(super) titles: Vec<Row>,
    pub(super) columns: Columns,
    pub(super) rows: Vec<Row>,
    pub(super) delimiter: char,
}

/// Nothing, if no delimiter shows a row of headings.
pub(super) fn of(table: &Delimited) -> Option<Vec<Section>> {
    let delimiter = Delimited::DELIMITERS
        .into_iter()
        .find(|delimiter| !cut(table.rows(*delimiter).take(TITLE_ROWS), *delimiter).is_empty())?;
    let checked = |section: Section| Section {
        columns: section.columns.checked_against(&section.rows),
        ..section
    };
    Some(cut(table.rows(delimiter), delimiter).into_iter().map(checked).collect())
}

fn cut(rows: impl Iterator<Item = Row>, delimiter: u8) -> Vec<Section> {
    let (mut sections, mut first_titles) = (Vec::<Section>::new(), Vec::new());
    let mut rows = rows.peekable();
    while let Some(row) = rows.next() {
        let of_two_rows = rows.peek().and_then(|lower| Columns::of_two_rows(&row, lower));
        if of_two_rows.is_some() {
            rows.next();
        }
        let Some(columns) = of_two_rows.or_else(|| Columns::of(&row)) else {
            sections.last_mut().map_or(&mut first_titles, |last| &mut last.rows).push(row);
            continue;
        };
        let titles = match sections.last() {
            Some(above) => titles_below(above),
            None => std::mem::take(&mut first_titles),
        };
        sections.push(Section { titles, columns, rows: Vec::new(), delimiter: delimiter.into() });
    }
    sections
}

/// The single cells that end a section are the next one's titles. Without any, the headings are
/// only repeated, as on each page of a report.
fn titles_below(above: &Section) -> Vec<Row> {
    let is_title = |row: &&Row| row.cells.iter().filter(|text| !text.is_empty()).count() == 1;
    let count = above.rows.iter().rev().take(TITLE_ROWS).take_while(is_title).count();
    match count {
        0 => above.titles.clone(),
        _ => above.rows[above.rows.len() - count..].to_vec(),
    }
}
