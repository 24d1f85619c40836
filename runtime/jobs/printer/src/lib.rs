//! Prints a [`Sheet`] as PDF/A-3, with the e-invoice of Factur-X inside if the sheet has one.
//!
//! It runs as a job, so that no resident process holds the fonts. `layout` decides where everything
//! stands, `font` measures and embeds the text, and `pdf` writes the file.

mod font;
mod layout;
mod metadata;
mod pdf;

use std::io;

use ngari_rendering::File;
use ngari_sales::{Printed, Sheet};

pub fn print(sheet: &Sheet) -> io::Result<Printed> {
    let mut fonts = font::Fonts::load()?;
    let pages = layout::lay_out(sheet, &fonts);
    let bytes = pdf::write(sheet, &pages, &mut fonts)?;
    Ok(Printed { file: File::new(&sheet.file_name, &bytes), unprintable: fonts.unprintable() })
}
