//! Reads standard input a line at a time, in bounded memory.

use std::io::{self, BufRead, ErrorKind};

/// Far more than any request or answer that is typed.
const LINE_BYTES: usize = 64 << 10;

/// The next line without its end, or nothing once the input has ended.
pub fn next_line() -> io::Result<Option<String>> {
    line_of(io::stdin().lock())
}

fn line_of(input: impl BufRead) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    if input.take(LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    bytes.pop_if(|last| *last == b'\n');
    if bytes.len() > LINE_BYTES {
        let cause = format!("a line is longer than {} KiB", LINE_BYTES >> 10);
        return Err(io::Error::new(ErrorKind::InvalidData, cause));
    }
    bytes.pop_if(|last| *last == b'\r');
    let not_text = |_| io::Error::new(ErrorKind::InvalidData, "a line is not UTF-8 text");
    String::from_utf8(bytes).map(Some).map_err(not_text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_of_64_kib_is_read_and_a_longer_one_is_refused() {
        let longest = "x".repeat(LINE_BYTES);
        for ending in ["", "\nnext"] {
            assert_eq!(line_of(format!("{longest}{ending}").as_bytes()).unwrap().unwrap(), longest);
            assert!(line_of(format!("x{longest}{ending}").as_bytes()).is_err());
        }
        assert_eq!(line_of(&b"yes\r\n"[..]).unwrap().unwrap(), "yes");
        assert_eq!(line_of(&b""[..]).unwrap(), None);
    }
}
