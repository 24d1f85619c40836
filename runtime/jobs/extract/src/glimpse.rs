//! Finds the place in a file that an answer or an invoice names.

use ngari_documents::Content;
use ngari_readings::{Glimpse, Recognised, is_picture};
use ngari_rendering::{one_line, printable};

/// Lines before and after the one that is meant.
const AROUND: usize = 12;
const MOST_CELLS: usize = 40;
const MOST_CHARACTERS: usize = 100_000;

/// The 4 of `line` in "sheet March, line 4".
fn number_in(place: &str, unit: &str) -> Option<usize> {
    place.rsplit_once(&format!("{unit} "))?.1.parse().ok()
}

/// Parses a file, so it belongs in a confined job.
pub fn glimpse(name: &str, bytes: &[u8], place: &str) -> Glimpse {
    let text =
        |text: &str| Glimpse::Text { text: format!("{:.MOST_CHARACTERS$}", printable(text)) };
    match ngari_documents::read(name, bytes, &Recognised::default()) {
        Ok(Content::Pages { .. }) if is_picture(bytes) => Glimpse::Picture,
        Ok(Content::Pages { pages, .. }) => {
            Glimpse::Pdf { page: number_in(place, "page").unwrap_or(1), pages: pages.len() }
        }
        Ok(Content::Tables(tables)) => {
            let named = place.strip_prefix("sheet ").and_then(|rest| rest.rsplit_once(", "));
            let named = named.map_or("", |(sheet, _)| sheet.trim_end_matches('…'));
            let name_of = |sheet: &Option<String>| one_line(sheet.as_deref().unwrap_or_default());
            let alike = tables.iter().filter(|(sheet, _)| name_of(sheet).starts_with(named));
            let table = alike.min_by_key(|(sheet, _)| name_of(sheet) != named);
            let line = number_in(place, "line");
            let first = line.unwrap_or(0).saturating_sub(AROUND);
            let rows = table.into_iter().flat_map(|(_, table)| table.likely_rows()).enumerate();
            let near =
                rows.filter(|(index, row)| *index == 0 || row.line >= first).take(2 * AROUND + 2);
            let cells = |cells: &[String]| {
                cells.iter().take(MOST_CELLS).map(|it| format!("{:.300}", one_line(it))).collect()
            };
            Glimpse::Table {
                line,
                rows: near.map(|(_, row)| (row.line, cells(&row.cells))).collect(),
            }
        }
        Ok(Content::Text(whole)) => text(&whole),
        Ok(Content::Mail(mail)) if !place.starts_with("attachment ") => {
            text(&format!("{}\n\n{}", mail.heading, mail.text))
        }
        _ => Glimpse::Other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_table_shows_its_headings_and_the_rows_around_the_line() {
        let table: String = (1..=500).map(|line| format!("a{line};b\n")).collect();
        let Glimpse::Table { line, rows } = glimpse("t.csv", table.as_bytes(), "line 300") else {
            panic!("no table");
        };
        assert_eq!(
            (line, &rows[0].1[0], rows[1].0, rows[25].0),
            (Some(300), &"a1".into(), 288, 312)
        );
    }
}
