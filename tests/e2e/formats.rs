//! Each kind of file gives the same invoice, and its words can be found.

use ngari_harness::{Home, Node, installed, papers};
use ngari_samples::pdf;
use serde_json::json;

use crate::{assert_says, bill, column};

pub(crate) fn scan(node: &Node, text: &str, name: &str) -> String {
    let path = node.path(name).to_str().unwrap().to_owned();
    papers(&["scan", &path, &node.write("source.pdf", pdf(&[text]))]);
    path
}

#[test]
fn office_files_from_other_programs_give_the_same_invoice() {
    let node = Node::start();
    let page = "<h1>Invoice</h1><p>Invoice no: X-1<p>Date: 4 March 2026\
                <table><tr><td>Total<td>1,234.50&nbsp;&euro;</table><script>Total 9.00</script>";
    node.write("a.html", page);
    for name in ["a.xlsx", "a.xls", "a.ods", "a.docx", "a.html"] {
        if !node.path(name).exists() {
            papers(&["invoice", node.path(name).to_str().unwrap()]);
        }
        node.run(&["documents", "add", name]).ok();
        let summary = node.summary("all time");
        let [invoices, left_out] = ["invoices", "left_out"].map(|field| &summary[field]);
        let read = ["date", "number", "total"].map(|field| column(invoices, field));
        assert_eq!(
            json!([read, left_out]),
            json!([[["2026-03-04"], ["X-1"], ["1234.50"]], []]),
            "{name}"
        );
        assert_eq!(node.search("X-1")[0]["source"], name);
        node.run(&["documents", "remove", name]).ok();
    }
}

#[test]
fn a_scan_is_read_as_a_picture_and_inside_a_pdf() {
    let node = Node::start();
    for (number, name) in [("4711", "a.png"), ("4712", "b.jpg"), ("4713", "c.pdf")] {
        node.run(&["documents", "add", &scan(&node, &bill(number), name)]).ok();
        let found = &node.search(number)[0];
        assert_eq!((&found["source"], &found["page"]), (&json!(name), &json!(1)));
    }
    let summary = node.summary("last week");
    assert_eq!(summary["totals"], json!({ "EUR": "360.00" }), "{summary:#}");
    assert_says(&summary["notes"].to_string(), "scans");
}

#[test]
fn tesseract_reads_a_scan_askew_and_turned_any_way() {
    let models = tempfile::tempdir().unwrap();
    // A folder without models is like one whose models are damaged.
    let node =
        Home::default().running_with(&["--ocr-models", models.path().to_str().unwrap()]).start();
    assert_reads_turned(&node, ["3", "90", "181", "268"]);
}

fn with_ocr_models() -> Node {
    Home::default().running_with(&["--ocr-models", installed("ocr").to_str().unwrap()]).start()
}

#[test]
fn the_ocr_models_read_a_page_at_any_angle() {
    // Tesseract makes nothing of a page that lies half way between upright and on its side.
    assert_reads_turned(&with_ocr_models(), ["0", "40", "181", "230"]);
}

#[test]
fn a_photographed_receipt_is_a_purchase_from_its_shop() {
    let node = with_ocr_models();
    let receipt = "Bäckerei Müller\nHauptstraße 3\nBrötchen      3,20\nKäsekuchen     12,40\nSUMME     15,60 EUR\n\
                   Bar     20,00\nRückgeld     4,40\n24.03.2026 08:15 Kasse 2";
    node.run(&["documents", "add", &scan(&node, receipt, "receipt.jpg")]).ok();
    let summary = node.summary("March 2026");
    let read = ["date", "party", "total"].map(|field| &summary["invoices"][0][field]);
    assert_eq!(json!(read), json!(["2026-03-24", "Bäckerei Müller", "15.60"]), "{summary:#}");
}

#[test]
fn what_the_ocr_models_cannot_open_goes_to_tesseract_or_is_named() {
    let node = with_ocr_models();
    node.run(&["documents", "add", &scan(&node, &bill("4711"), "a.tiff")]).ok();
    assert_eq!(node.summary("last week")["totals"], json!({ "EUR": "120.00" }));
    assert_says(&node.add("b.png", b"\x89PNG and no more").json.to_string(), "OCR cannot open");
}

fn assert_reads_turned(node: &Node, angles: [&str; 4]) {
    for degrees in angles {
        let text = format!(
            "{}\nThank you for your order. Please pay by transfer, and quote the number.",
            bill(&format!("T-{degrees}"))
        );
        let (path, source) =
            (node.write(&format!("{degrees}.png"), ""), node.write("source.pdf", pdf(&[&text])));
        papers(&["scan", &path, &source, "--turn", degrees]);
        node.run(&["documents", "add", &path]).ok();
    }
    let summary = node.summary("all time");
    assert_eq!(summary["totals"]["EUR"], "480.00", "{summary}");
}

#[test]
fn a_scan_whose_total_nothing_confirms_is_named_and_not_counted() {
    let node = Node::start();
    let path = scan(&node, "INVOICE\nDate: 4 March 2026\nTotal 120.00 EUR", "a.png");
    node.run(&["documents", "add", &path]).ok();
    let summary = node.summary("March 2026");
    assert_eq!(summary["count"], 0);
    assert_says(summary["left_out"][0]["reason"].as_str().unwrap(), "it is a scan");
}

#[test]
fn locked_damaged_and_strange_files_are_named_and_the_rest_go_on() {
    let node = Node::start();
    papers(&["invoice", node.path("whole.xlsx").to_str().unwrap()]);
    let whole = std::fs::read(node.path("whole.xlsx")).unwrap();
    let stream = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes);
    let locked: Vec<u8> = b"\xd0\xcf\x11\xe0".iter().copied().chain(stream).collect();
    let files: [(&str, &[u8], &str); 7] = [
        ("a.xlsx", &whole[..900], "damaged"),
        ("b.docx", &whole[..800], "damaged"),
        ("c.xlsx", &locked, "password"),
        ("d.png", b"\x89PNG and no more", "OCR cannot open"),
        ("e.xml", b"<Invoice><ID>", "damaged"),
        ("f.exe", b"MZ", "kind"),
        ("g.xlsx", &whole, ""),
    ];
    files.iter().for_each(|(name, content, _)| drop(node.write(&format!("in/{name}"), content)));
    let added = node.run(&["documents", "add", "in"]).ok();
    for ((_, _, cause), file) in files.iter().zip(added.list("files")) {
        assert_says(file["reason"].as_str().unwrap_or_default(), cause);
    }
    let summary = node.summary("March 2026");
    assert_eq!((&summary["count"], summary["left_out"].as_array().unwrap().len()), (&json!(1), 6));
}

#[test]
fn the_vault_is_listed_and_a_folder_is_removed_whole_with_all_that_was_read_from_it() {
    let node = Node::start();
    node.write("in/a/one.md", "Kumquats");
    node.write("in/ab/two.md", "Quinces");
    node.run(&["documents", "add", "in"]).ok();
    let again = node.run(&["documents", "add", "in"]).ok();
    assert_eq!(column(&again["files"], "status"), json!(["duplicate", "duplicate"]));
    assert_eq!(node.search("kumquat").len(), 1);

    assert_eq!(node.run(&["documents", "remove", "a"]).ok()["removed"], json!(["a/one.md"]));
    assert_eq!(
        column(&node.run(&["documents", "list"]).ok()["documents"], "path"),
        json!(["ab/two.md"])
    );
    assert!(node.search("kumquat").is_empty());
    node.run(&["documents", "remove", "a"]).fails("the vault has no a");
    node.run(&["documents", "remove", "../agent"]).fails("cannot be a path");
    node.run(&["audit", "verify"]).ok();
}

#[test]
fn a_pdf_of_two_thousand_pages_is_read_to_its_end() {
    let node = Node::start();
    let prose =
        "The tenant shall give written notice of any repair that the premises need.\n".repeat(3);
    let mut pages = vec![&*prose; 1999];
    pages.push("The last clause concerns the weathervane.");
    node.add("lease.pdf", pdf(&pages)).ok();
    assert_eq!(node.search("weathervane")[0]["page"], 2000);
}
