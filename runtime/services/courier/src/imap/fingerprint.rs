//! Recognises a mail after it has been moved to another server, or its folder has been rebuilt.
//!
//! Servers add headers of their own and may change line endings, so the bytes differ. The body and
//! the headers that the sender wrote stay the same.

use ngari_audit::Hash;

const SENDERS_HEADERS: [&[u8]; 5] = [b"message-id:", b"date:", b"from:", b"to:", b"subject:"];

/// Takes the headers from the start of a mail's lines: unfolded, in lower case and without spaces.
fn headers_of<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Vec<Vec<u8>> {
    let mut headers: Vec<Vec<u8>> = Vec::new();
    for line in lines.take_while(|line| !matches!(*line, b"" | b"\r")) {
        let is_continuation = line[0].is_ascii_whitespace();
        let letters =
            line.iter().filter(|it| !it.is_ascii_whitespace()).map(u8::to_ascii_lowercase);
        match headers.last_mut() {
            Some(header) if is_continuation => header.extend(letters),
            _ => headers.push(letters.collect()),
        }
    }
    headers
}

/// The address in a mail's `From`, in lower case. It only decides where an archived mail is filed.
pub(crate) fn sender(mail: &[u8]) -> Option<String> {
    let headers = headers_of(mail.split(|byte| *byte == b'\n'));
    let from = String::from_utf8_lossy(headers.iter().find_map(|it| it.strip_prefix(b"from:"))?);
    let address = from.rsplit_once('<').map_or(&*from, |(_name, rest)| rest);
    address.split(['>', '(']).next().filter(|it| it.len() <= 320).map(String::from)
}

pub(crate) fn fingerprint(mail: &[u8]) -> Hash {
    let mut lines = mail.split(|byte| *byte == b'\n');
    let mut headers = headers_of(lines.by_ref());
    headers.retain(|header| SENDERS_HEADERS.iter().any(|name| header.starts_with(name)));
    headers.sort();

    let mut essence = headers.join(&b'\n');
    essence.push(b'\n');
    for line in lines {
        essence.push(b'\n');
        essence.extend(line.trim_ascii_end());
    }
    Hash::of(essence.trim_ascii_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAIL: &str = "Message-ID: <1@mill.example>\nSubject: Flour and yeast\n\n12 sacks\n";

    #[test]
    fn what_a_server_adds_or_rewraps_does_not_change_it() {
        let moved = "X-UID: 7\r\nSUBJECT: Flour\r\n and yeast\r\nReceived: by a\r\n subject: b\r\n\
                     Message-Id:<1@mill.example>\r\n\r\n12 sacks\r\n\r\n";
        assert_eq!(fingerprint(moved.as_bytes()), fingerprint(MAIL.as_bytes()));
    }

    #[test]
    fn the_sender_is_the_address_and_never_the_name() {
        for from in [
            "Jo@Mill.example",
            "jo@mill.example (Jo)",
            "Jo\r\n <jo@mill.example>",
            "\"<owner@example.com>\" <jo@mill.example>",
        ] {
            let mail = format!("Reply-To: a@b.example\r\nFROM: {from}\r\n\r\nFrom: c@d.example");
            assert_eq!(sender(mail.as_bytes()).as_deref(), Some("jo@mill.example"), "{from}");
        }
    }

    #[test]
    fn a_mail_that_only_copies_anothers_id_is_not_taken_for_it() {
        for (from, to) in [("12", "13"), ("Flour", "Rye"), ("<1@", "<2@")] {
            let other = MAIL.replace(from, to);
            assert_ne!(fingerprint(other.as_bytes()), fingerprint(MAIL.as_bytes()), "{other}");
        }
    }
}
