//! A summary's invoices as a spreadsheet, in which a file's text stays text.

use std::io;

use rust_decimal::prelude::ToPrimitive;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, XlsxError};

use crate::Summary;
use crate::ledger::{Line, located};

const HEADINGS: [&str; 8] =
    ["Date", "Due date", "Total", "Currency", "Direction", "Name", "Invoice number", "Source"];

fn texts(line: &Line) -> [String; 5] {
    [
        line.currency.to_string(),
        if line.by_the_owner { "issued" } else { "received" }.into(),
        line.party.clone().unwrap_or_default(),
        line.number.clone().unwrap_or_default(),
        located(&line.source, &line.place),
    ]
}

impl Summary {
    fn lines(&self) -> impl Iterator<Item = &Line> {
        self.received.invoices.iter().chain(&self.issued.invoices).map(|line| &**line)
    }

    /// With a byte order mark, without which Excel misreads UTF-8.
    pub fn to_csv(&self) -> io::Result<Vec<u8>> {
        let mut out = csv::Writer::from_writer("\u{FEFF}".as_bytes().to_vec());
        out.write_record(HEADINGS)?;
        let inert = |text: String| match text.trim_start().starts_with(['=', '+', '-', '@']) {
            true => format!("'{text}"),
            false => text,
        };
        for line in self.lines() {
            let due = line.due.map(|day| day.to_string()).unwrap_or_default();
            let figures = [line.date.to_string(), due, line.total.to_string()];
            out.write_record(figures.into_iter().chain(texts(line).map(inert)))?;
        }
        out.into_inner().map_err(|error| error.into_error())
    }

    /// What was left out has a sheet of its own.
    pub fn to_xlsx(&self) -> io::Result<Vec<u8>> {
        self.workbook().map_err(io::Error::other)
    }

    fn workbook(&self) -> Result<Vec<u8>, XlsxError> {
        let (mut book, bold) = (Workbook::new(), Format::new().set_bold());
        let dates = Format::new().set_num_format("yyyy-mm-dd");
        let money = Format::new().set_num_format("#,##0.00#");
        let sheet = book.add_worksheet().set_name("Invoices")?;
        sheet.write_row_with_format(0, 0, HEADINGS, &bold)?.set_freeze_panes(1, 0)?;
        for (row, line) in (1..).zip(self.lines()) {
            for (column, day) in [(0, Some(line.date)), (1, line.due)] {
                if let Some(day) = day {
                    let day = ExcelDateTime::from_ymd(
                        day.year() as u16,
                        day.month() as u8,
                        day.day() as u8,
                    )?;
                    sheet.write_with_format(row, column, &day, &dates)?;
                }
            }
            sheet.write_number_with_format(
                row,
                2,
                line.total.to_f64().unwrap_or_default(),
                &money,
            )?;
            sheet.write_row(row, 3, texts(line))?;
        }
        sheet.autofit();
        if !self.left_out.is_empty() {
            let sheet = book.add_worksheet().set_name("Left out")?;
            for (row, it) in (0..).zip(&self.left_out) {
                sheet.write_row(row, 0, [located(&it.source, &it.place), it.reason.clone()])?;
            }
            sheet.autofit();
        }
        book.save_to_buffer()
    }
}
