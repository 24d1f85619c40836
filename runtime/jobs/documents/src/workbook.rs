//! The sheets of XLSX, XLS and ODS files.

use std::collections::BTreeSet;
use std::io::Cursor;

use calamine::{Data, Reader, Sheets, XlsxError};

use crate::{Delimited, Row, Unreadable, damaged};

/// Office keeps a file with a password in a stream of this name.
pub(crate) fn is_locked(bytes: &[u8]) -> bool {
    let name: Vec<u8> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
    bytes.starts_with(b"\xd0\xcf\x11\xe0") && bytes.windows(name.len()).any(|it| it == name)
}

pub(crate) fn sheets(bytes: &[u8]) -> Result<Vec<(Option<String>, Delimited)>, Unreadable> {
    if is_locked(bytes) {
        return Err(Unreadable::Locked);
    }
    let book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes));
    let mut book = book.map_err(|_| damaged("workbook")("or one with a password"))?;
    let mut sheets = Vec::new();
    for name in book.sheet_names() {
        let rows = rows(filled(&mut book, &name).map_err(damaged("workbook"))?);
        if !rows.is_empty() {
            sheets.push((Some(name), Delimited::Cells(rows)));
        }
    }
    match &mut sheets[..] {
        [] => return Err(Unreadable::Empty),
        [(name, _)] => *name = None,
        _ => {}
    }
    Ok(sheets)
}

/// A cell that holds something.
struct Filled {
    row: u32,
    column: u32,
    text: String,
}

fn filled(book: &mut Sheets<Cursor<&[u8]>>, sheet: &str) -> Result<Vec<Filled>, calamine::Error> {
    let mut filled = Vec::new();
    let mut keep = |(row, column), data: &Data| {
        filled.extend(
            Some(Filled { row, column, text: cell(data) }).filter(|it| !it.text.is_empty()),
        );
    };
    // A range has room for every cell up to the farthest, and one stray key can put that very far.
    if let Sheets::Xlsx(book) = book {
        let mut cells = match book.worksheet_cells_reader(sheet) {
            Err(XlsxError::NotAWorksheet(_)) => return Ok(Vec::new()),
            cells => cells?,
        };
        while let Some(it) = cells.next_cell()? {
            keep(it.get_position(), &it.get_value().clone().into());
        }
    } else {
        let range = book.worksheet_range(sheet)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            keep((top + row as u32, left + column as u32), data);
        }
    }
    Ok(filled)
}

/// Without the rows and columns that hold nothing.
fn rows(mut filled: Vec<Filled>) -> Vec<Row> {
    if !filled.is_sorted_by_key(|cell| cell.row) {
        filled.sort_by_key(|cell| cell.row);
    }
    let mut columns = BTreeSet::new();
    columns.extend(filled.iter().map(|cell| cell.column));
    let columns = Vec::from_iter(columns);
    let row = |of_one_row: &mut [Filled]| {
        let line = of_one_row[0].row as usize + 1;
        let mut cells = vec![String::new(); columns.len()];
        for cell in of_one_row {
            cells[columns.partition_point(|column| *column < cell.column)] =
                std::mem::take(&mut cell.text);
        }
        Row { line, cells }
    };
    filled.chunk_by_mut(|one, next| one.row == next.row).map(row).collect()
}

fn cell(data: &Data) -> String {
    match data {
        Data::DateTime(time) if time.is_datetime() => {
            let (year, month, day, ..) = time.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02}")
        }
        // Never with three decimals, which could be taken for thousands.
        Data::Float(number) if number.fract() != 0.0 => {
            let fine = format!("{number:.6}");
            fine.strip_suffix("0000").unwrap_or(&fine).into()
        }
        other => crate::delimited::bare(&other.to_string()),
    }
}
