//! The sheets of XLSX, XLS and ODS files.

use std::io::Cursor;

use calamine::{Data, Reader};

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
        let range = book.worksheet_range(&name).map_err(damaged("workbook"))?;
        let first = range.start().map_or(0, |(row, _)| row as usize) + 1;
        let row =
            |(line, cells): (usize, &[Data])| Row { line, cells: cells.iter().map(cell).collect() };
        let rows: Vec<Row> =
            (first..).zip(range.rows()).map(row).filter(Row::has_content).collect();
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
