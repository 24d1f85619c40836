//! The text of mails as programs write them.

#![allow(clippy::unwrap_used)]

use ngari_documents::{Content, Mail};
use ngari_readings::Recognised;

fn mail(rest: &[u8]) -> Mail {
    let bytes = [b"From: mill@example.org\r\n", rest].concat();
    match ngari_documents::read("a.eml", &bytes, &Recognised::default()).unwrap() {
        Content::Mail(mail) => *mail,
        _ => panic!("it is not read as a mail"),
    }
}

fn multipart(kind: &str, parts: &[&str]) -> String {
    let parts: String = parts.iter().map(|part| format!("--{kind}\r\n{part}\r\n")).collect();
    format!("Content-Type: multipart/{kind}; boundary={kind}\r\n\r\n{parts}--{kind}--\r\n")
}

fn part(kind: &str, text: &str) -> String {
    format!("Content-Type: text/{kind}\r\n\r\n{text}")
}

fn words(mail: &Mail) -> Vec<&str> {
    mail.text.split_whitespace().collect()
}

#[test]
fn text_before_between_and_after_attachments_is_read_once_and_in_order() {
    let file =
        "Content-Type: application/pdf; name=a.pdf\r\nContent-Disposition: inline\r\n\r\n%PDF-";
    let around = |kinds: [&str; 3]| {
        let parts =
            [&part(kinds[0], "one"), file, &part(kinds[1], "two"), file, &part(kinds[2], "three")];
        multipart("mixed", &parts)
    };
    let apples = multipart("alternative", &[&part("plain", "one two three"), &around(["html"; 3])]);
    let beginning = multipart("alternative", &[&part("plain", "one"), &part("html", "<p>one")]);
    let with_footers = multipart(
        "mixed",
        &[&beginning, file, &part("plain", "two"), file, &part("html", "three")],
    );
    for body in [apples, with_footers, around(["plain"; 3]), around(["html", "plain", "html"])] {
        let mail = mail(body.as_bytes());
        assert_eq!(
            (words(&mail), mail.attachments.len()),
            (vec!["one", "two", "three"], 2),
            "{body}"
        );
    }
}

#[test]
fn the_plain_text_is_read_where_the_html_has_no_words() {
    let body =
        multipart("alternative", &[&part("plain", "Closed today"), &part("html", "<div></div>")]);
    assert_eq!(words(&mail(body.as_bytes())), ["Closed", "today"]);
}

#[test]
fn a_word_that_was_wrapped_in_the_middle_is_whole() {
    let body = part("plain; format=flowed; delsp=yes", "Sour \r\ndough  \r\nloaf");
    assert_eq!(words(&mail(body.as_bytes())), ["Sourdough", "loaf"]);
}

#[test]
fn the_character_sets_of_east_asia_are_decoded_in_text_and_subject() {
    let sets: [(&str, &[u8], &str); 7] = [
        ("GB2312", b"\xb7\xa2\xc6\xb1", "发票"),
        ("gbk", b"\xb0\x6c\xc6\xb1", "發票"),
        ("big5", b"\xb5\x6f\xb2\xbc", "發票"),
        ("Shift_JIS", b"\x90\xbf\x8b\x81", "請求"),
        ("euc-jp", b"\xc0\xc1\xb5\xe1", "請求"),
        ("iso-2022-jp", b"\x1b$B@A5a\x1b(B", "請求"),
        ("ks_c_5601-1987", b"\xbc\xdb\xc0\xe5", "송장"),
    ];
    for (set, bytes, text) in sets {
        let quoted: String = bytes.iter().map(|byte| format!("={byte:02X}")).collect();
        for kind in ["plain", "html"] {
            let head = format!(
                "Subject: =?{set}?Q?{quoted}?=\r\nContent-Type: text/{kind}; charset={set}\r\n\r\n"
            );
            let mail = mail(&[head.as_bytes(), bytes].concat());
            assert_eq!((mail.text.trim(), &*mail.subject), (text, text), "{set}");
        }
    }
    let unencoded =
        mail(b"Subject: \xb7\xa2\xc6\xb1\r\nContent-Type: text/plain; charset=gb2312\r\n\r\nHello");
    assert_eq!(unencoded.subject, "发票");
}

#[test]
fn text_that_names_no_character_set_loses_no_letter() {
    let text = mail(
        b"Subject: Gr\xfc\xdfe aus der M\xfchle\r\n\r\nSch\xf6ne Gr\xfc\xdfe aus der B\xe4ckerei",
    );
    assert_eq!(
        (&*text.subject, text.text.trim()),
        ("Grüße aus der Mühle", "Schöne Grüße aus der Bäckerei")
    );

    let table = "Content-Type: text/csv; name=a.csv\r\nContent-Transfer-Encoding: base64\r\n\r\nTfxobGU7MQ==";
    let attached = mail(multipart("mixed", &[&part("plain", "Attached"), table]).as_bytes());
    assert_eq!(attached.attachments[0].1, b"M\xfchle;1");
}
