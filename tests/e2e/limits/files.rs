//! The limits on files, and on what they hold.

use std::io::Write;

use ngari_harness::Node;
use serde_json::json;

use super::{Verdict, edge, with_a_node};
use crate::assert_says;

const HEADING: &str = "Date,Number,Supplier,Total,Currency\n";

/// A Word file that unpacks to just so many bytes.
fn packed(bytes: usize) -> Vec<u8> {
    let (mut archive, options) = (
        zip::ZipWriter::new(std::io::Cursor::new(Vec::new())),
        zip::write::SimpleFileOptions::default(),
    );
    let document = "<document><p><t>The bakery opens at six.</t></p></document>";
    archive.start_file("word/document.xml", options).unwrap();
    archive.write_all(document.as_bytes()).unwrap();
    archive.start_file("word/media/picture", options.compression_level(Some(1))).unwrap();
    let zeros = std::io::Read::take(std::io::repeat(0), (bytes - document.len()) as u64);
    std::io::copy(&mut std::io::BufReader::with_capacity(1 << 20, zeros), &mut archive).unwrap();
    archive.finish().unwrap().into_inner()
}

#[test]
fn of_sizes() {
    with_a_node(|node| {
        edge(256 << 20, "unpacks to more than 256 MiB", |it| {
            node.add(&format!("{it}.docx"), packed(it))
        });
        let bomb = packed(3 << 30);
        for name in ["bomb.docx", "bomb.xlsx", "bomb.ods"] {
            let unique = [&bomb[..], name.as_bytes()].concat();
            assert_says(&node.add(name, unique).refusal().unwrap(), "unpacks to more than 256 MiB");
        }
        let padded = |it: usize| [b"%PDF-", &*vec![b' '; it - 5]].concat();
        let verdicts =
            [64 << 20, (64 << 20) + 1].map(|it| node.add("large.pdf", padded(it)).json.to_string());
        assert_eq!(verdicts.map(|it| it.contains("larger than 64 MiB")), [false, true]);

        let invoices =
            |name: &str, table: String| node.add(name, table).json["files"][0]["invoices"].clone();
        let digits = |it| {
            invoices(
                "digits.csv",
                format!("{HEADING}2026-03-04,A-{it},Mill,{}.00,EUR\n", "1".repeat(it)),
            )
        };
        assert_eq!([15, 16].map(digits), [1, 0]);
        let below = |it: usize| {
            invoices(
                "late.csv",
                "A title\n".repeat(it - 1)
                    + HEADING
                    + &format!("2026-03-04,B-{it},Mill,1.00,EUR\n"),
            )
        };
        assert_eq!([50, 51].map(below), [1, 0]);
        assert_says(&node.summary("2026")["left_out"].to_string(), "none of its first 50 rows");

        let key = node.write("key.pem", node.public_key());
        let blank = |it: usize| node.write("blank", " ".repeat(it - 1) + "1");
        for (command, last, words) in [
            (&["a2a", "verify", "--key", &key][..], 8 << 20, "larger than 8 MiB"),
            (&["handoff", "verify", "--key", &key], 1 << 20, "larger than 1 MiB"),
            (&["somewhere", "program", "check"], 1 << 20, "over 1 MiB"),
        ] {
            let verdicts = [last, last + 1]
                .map(|it| node.run(&[command, &[&blank(it)]].concat()).json.to_string());
            assert_eq!(verdicts.map(|it| it.contains(words)), [false, true], "{words}");
        }
    });
}

/// Its page draws a form ten times, which draws the next ten times, and so on.
pub(crate) fn pdf_of_forms(depth: usize) -> String {
    let object = |number: usize, entries: &str, content: &str| {
        let stream = format!("/Length {} >>\nstream\n{content}\nendstream", content.len());
        format!(
            "{number} 0 obj\n<< {entries} {}\nendobj\n",
            if content.is_empty() { ">>" } else { &stream }
        )
    };
    let uses = |number: usize| format!("/Resources << /XObject << /F {number} 0 R >> >>");
    let page = format!("/Type /Page /Parent 2 0 R /MediaBox [0 0 9 9] /Contents 4 0 R {}", uses(5));
    let mut objects = object(1, "/Type /Catalog /Pages 2 0 R", "")
        + &object(2, "/Type /Pages /Kids [3 0 R] /Count 1", "")
        + &object(3, &page, "");
    for number in 4..5 + depth {
        let form = format!("/Subtype /Form /BBox [0 0 9 9] {}", uses(number + 1));
        objects += &object(number, &form, &"/F Do ".repeat(10));
    }
    format!("%PDF-1.4\n{objects}trailer\n<< /Root 1 0 R >>\n%%EOF\n")
}

#[test]
fn of_the_work_of_reading() {
    with_a_node(|node| {
        let is_stopped = |depth| {
            node.add("forms.pdf", pdf_of_forms(depth))
                .json
                .to_string()
                .contains("more than 9 seconds")
        };
        assert_eq!([2, 12].map(is_stopped), [false, true]);
    });
}

#[test]
fn of_scanned_pages() {
    with_a_node(|node| {
        node.add("scans.pdf", ngari_samples::pdf(&[""; 51]));
        let left_out = &node.summary("2026")["left_out"];
        assert_eq!(crate::column(left_out, "place"), json!(["page 51"]));
        assert_says(&left_out.to_string(), "only 50 scans");
    });
}

fn mail_with(parts: &[(String, String)], depth: usize) -> String {
    let mut mail = format!(
        "From: a@example.org\nSubject: Papers\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=cut{depth}x\n\n"
    );
    for (name, content) in parts {
        let kind = if name.ends_with(".eml") { "message/rfc822" } else { "text/csv" };
        mail += &format!(
            "--cut{depth}x\nContent-Type: {kind}\nContent-Disposition: attachment; filename={name}\n\n{content}\n"
        );
    }
    mail + &format!("--cut{depth}x--\n")
}

#[test]
fn of_what_a_mail_carries() {
    with_a_node(|node| {
        let bill = |number| {
            (format!("{number}.csv"), format!("{HEADING}2026-03-04,A-{number},Mill,1.00,EUR\n"))
        };
        let read = |mail| {
            node.write("papers.eml", mail);
            node.run(&["documents", "add", "papers.eml", "--replace"])["files"][0]["invoices"]
                .clone()
        };
        let is_told =
            || node.summary("2026").to_string().contains("too deep, or behind too many others");
        let beside = |count| (read(mail_with(&Vec::from_iter((0..count).map(bill)), 0)), is_told());
        let within = |depth| {
            let wrap = |inner, level| mail_with(&[("inner.eml".into(), inner)], level);
            (read((1..depth).fold(mail_with(&[bill(depth)], 0), wrap)), is_told())
        };
        assert_eq!([3, 4].map(within), [(json!(1), false), (json!(0), true)]);
        assert_eq!([100, 101].map(beside), [(json!(100), false), (json!(100), true)]);
    });
}

/// The reply about a table with so many invoices. `number` gives each its number and its supplier.
fn summary_of(node: &Node, count: usize, number: impl Fn(usize) -> usize) -> String {
    let row = |it| format!("2026-03-04,A-{0},Mill {0},{1}.00,EUR\n", number(it), it + 1);
    node.put_in_vault("many.csv", HEADING.to_owned() + &String::from_iter((0..count).map(row)));
    node.tool("invoice_summary", json!({ "period": "2026" })).ok().text("text").into()
}

pub(super) fn calendar_of(events: usize) -> String {
    let event = |it| {
        format!(
            "BEGIN:VEVENT\nUID:{it}\nDTSTART:20260304T090000Z\nSUMMARY:Visit {it}\nEND:VEVENT\n"
        )
    };
    let events = String::from_iter((0..events).map(event));
    format!("BEGIN:VCALENDAR\nVERSION:2.0\n{events}END:VCALENDAR\n")
}

#[test]
fn of_what_an_answer_lists() {
    with_a_node(|node| {
        let is_cut = |count| summary_of(node, count, |it| it).contains("1 more are not listed");
        assert_eq!([300, 301].map(is_cut), [false, true]);
        let is_no_number = |count| summary_of(node, count, |_| 7).contains("so many invoices");
        assert_eq!([200, 201].map(is_no_number), [false, true]);

        let browser = node.owner();
        let is_cut_in_chat = |count| {
            summary_of(node, count, |it| it);
            browser.say(r#"invoice_summary("2026")"#).to_string().contains("Not shown here: 1 more")
        };
        assert_eq!([100, 101].map(is_cut_in_chat), [false, true]);
        let is_omission_cut = |count| {
            node.put_in_vault(
                "many.csv",
                HEADING.to_owned() + &"2026-03-04,A,Mill,ask,EUR\n".repeat(count),
            );
            node.tool("invoice_summary", json!({ "period": "2026" }))
                .ok()
                .text("text")
                .contains("1 more")
        };
        assert_eq!([50, 51].map(is_omission_cut), [false, true]);

        let is_left_out = |count| {
            node.put_in_vault("busy.ics", calendar_of(count));
            let listing =
                node.tool("list_calendar", json!({ "from": "2026-03-01", "to": "2026-03-09" }));
            listing.json.to_string().contains("over 5000 events")
        };
        assert_eq!([5000, 5001].map(is_left_out), [false, true]);
    });
}
