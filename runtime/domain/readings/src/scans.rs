//! Pictures and scanned pages, which go through OCR.

use std::collections::BTreeMap;

/// The pages of one file that OCR reads.
pub const MOST_SCANS: usize = 50;

/// Tesseract's TSV output by page, from 1. A picture is page 1, whatever it holds.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Recognised(pub BTreeMap<u32, String>);

/// Tesseract takes anything else for a list of files to open.
pub fn is_picture(bytes: &[u8]) -> bool {
    let starts: [&[u8]; 5] = [b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"GIF8"];
    starts.iter().any(|start| bytes.starts_with(start)) || bytes.get(8..15) == Some(b"WEBPVP8")
}
