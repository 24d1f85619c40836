//! The sheets of XLSX, XLS and ODS files.

use std::collections::{BTreeSet, HashMap};
use std::io::{Cursor, Read};

use calamine::{Data, Dimensions, Reader, Sheets, XlsxError};

use crate::number_format::Unit;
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
    let may_merge = !matches!(book, Sheets::Xlsx(_)) || mentions_merged_cells(bytes);
    for name in book.sheet_names() {
        let filled = filled(&mut book, &name).map_err(damaged("workbook"))?;
        let merged = if may_merge { merged(&mut book, &name) } else { Vec::new() };
        let rows = rows(filled, &merged);
        if !rows.is_empty() {
            sheets.push((Some(name), Delimited::Cells(rows)));
        }
    }
    if sheets.is_empty() { Err(Unreadable::Empty) } else { Ok(sheets) }
}

/// Finding the merged cells of an XLSX file parses each sheet again, which this search spares most.
fn mentions_merged_cells(bytes: &[u8]) -> bool {
    const TAG: &str = "mergeCell";
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return false };
    (0..archive.len()).any(|index| {
        let Ok(mut part) = archive.by_index(index) else { return false };
        let mut window = Vec::new();
        while (&mut part).take(1 << 16).read_to_end(&mut window).is_ok_and(|read| read > 0) {
            if String::from_utf8_lossy(&window).contains(TAG) {
                return true;
            }
            window.drain(..window.len().saturating_sub(TAG.len()));
        }
        false
    })
}

fn merged(book: &mut Sheets<Cursor<&[u8]>>, sheet: &str) -> Vec<Dimensions> {
    match book {
        Sheets::Xlsx(book) => book.merge_cells_by_sheet_name(sheet).unwrap_or_default(),
        Sheets::Xlsb(book) => book.merge_cells_by_sheet_name(sheet).unwrap_or_default(),
        Sheets::Xls(book) => book.merge_cells_by_sheet_name(sheet).unwrap_or_default(),
        Sheets::Ods(_) => Vec::new(),
    }
}

/// A cell that holds something.
struct Filled {
    row: u32,
    column: u32,
    text: String,
}

fn filled(book: &mut Sheets<Cursor<&[u8]>>, sheet: &str) -> Result<Vec<Filled>, calamine::Error> {
    let mut filled = Vec::new();
    let mut keep = |(row, column), text: String| {
        if !text.is_empty() {
            filled.push(Filled { row, column, text });
        }
    };
    // A range has room for every cell up to the farthest, and one stray key can put that very far.
    if let Sheets::Xlsx(book) = book {
        let mut cells = match book.worksheet_cells_reader(sheet) {
            Err(XlsxError::NotAWorksheet(_)) => return Ok(Vec::new()),
            cells => cells?,
        };
        let formats = cells.styles().iter().map(|style| style.number_format.as_ref());
        let units: Vec<_> = formats.map(|format| Unit::of(format?)).collect();
        while let Some((it, style)) = cells.next_cell_with_style_id()? {
            let unit = units.get(style).and_then(Option::as_ref);
            keep(it.get_position(), cell_with_unit(&it.get_value().clone().into(), unit));
        }
    } else {
        let range = book.worksheet_range(sheet)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            keep((top + row as u32, left + column as u32), cell(data));
        }
    }
    Ok(filled)
}

/// Without the rows and columns that hold nothing. A name or a date that is merged over several rows
/// stands in each of them. An amount stands only in the first, so that it is counted once.
fn rows(mut filled: Vec<Filled>, merged: &[Dimensions]) -> Vec<Row> {
    if !filled.is_sorted_by_key(|cell| cell.row) {
        filled.sort_by_key(|cell| cell.row);
    }
    let mut columns = BTreeSet::new();
    columns.extend(filled.iter().map(|cell| cell.column));
    let columns = Vec::from_iter(columns);
    let last_rows: HashMap<(u32, u32), u32> =
        merged.iter().map(|it| (it.start, it.end.0)).collect();
    // For each column with a merged cell that is still open, its last row and its text.
    let mut reaching = HashMap::<usize, (u32, String)>::new();
    let row = |of_one_row: &mut [Filled]| {
        let row = of_one_row[0].row;
        let mut cells = vec![String::new(); columns.len()];
        reaching.retain(|_, (last_row, _)| *last_row >= row);
        for (at, (_, text)) in &reaching {
            cells[*at].clone_from(text);
        }
        for cell in of_one_row {
            let at = columns.partition_point(|column| *column < cell.column);
            if let Some(last_row) = last_rows.get(&(row, cell.column))
                && may_be_repeated(&cell.text)
            {
                reaching.insert(at, (*last_row, cell.text.clone()));
            }
            cells[at] = std::mem::take(&mut cell.text);
        }
        Row { line: row as usize + 1, cells }
    };
    filled.chunk_by_mut(|one, next| one.row == next.row).map(row).collect()
}

/// Whether a text is short, and surely no amount: a name, a date, or a number such as `INV-7`.
fn may_be_repeated(text: &str) -> bool {
    let has_digit = text.contains(|c: char| c.is_ascii_digit());
    let has_words = text.chars().filter(|c| c.is_alphabetic()).count() > "euros".len();
    let is_date = ['-', '/', '.'].iter().any(|mark| {
        let parts: Vec<&str> = text.split(*mark).collect();
        parts.len() == 3 && parts[1].len() <= 2
    });
    let is_code = text.starts_with(char::is_alphabetic) && !text.contains([' ', '.', ',', '$']);
    text.len() <= 200 && (!has_digit || has_words || is_date || is_code)
}

/// A number is written with the currency or the per cent sign that its format shows.
fn cell_with_unit(data: &Data, unit: Option<&Unit>) -> String {
    match (data, unit) {
        (Data::Float(_) | Data::Int(_), Some(Unit::Currency(sign))) => {
            format!("{} {sign}", cell(data))
        }
        (Data::Float(part), Some(Unit::PerCent)) => format!("{}%", (part * 1e8).round() / 1e6),
        _ => cell(data),
    }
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
