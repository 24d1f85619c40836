//! An independent implementation validates the e-invoices, and the node's own reader reads them back.

use std::process::Command;

use ngari_harness::{Node, in_repository, installed};
use serde_json::{Value, json};

use super::{bytes_of, issue, open_for_business, sales, text};
use crate::assert_says;

const LONG_NAME: &str = "Société Coopérative des Hôteliers & Restaurateurs de la Côte d’Émeraude et du \
    Pays de Dinan, Przedsiębiorstwo Łódź-Żoliborz, Ξενοδοχεία Θάλασσα";
const MARKUP: &str = "</ram:Name><b>Tom & Jerry's ]]> (x) \\ \"{total}\"";

fn validated(node: &Node, papers: &[Value]) -> Vec<Value> {
    let mut python = Command::new(installed("python/bin/python"));
    python.arg(in_repository("tests/e_invoices.py"));
    // `NGARI_KEEP_PDFS` names a folder in which to leave them, for a person to look at.
    let kept = std::env::var("NGARI_KEEP_PDFS").ok();
    for paper in papers {
        let name = format!("{}.pdf", text(paper, "number"));
        kept.iter().for_each(|folder| {
            std::fs::write(format!("{folder}/{name}"), bytes_of(node, paper)).unwrap()
        });
        python.arg(node.write(&name, bytes_of(node, paper)));
    }
    let output = python.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let reports: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    let books = sales(node);
    for (report, paper) in reports.iter().zip(papers) {
        assert_eq!(
            json!(
                ["profile", "broken_rules", "notices_a_wrong_total", "number", "customer", "total"]
                    .map(|it| &report[it])
            ),
            json!(["en16931", [], true, paper["number"], paper["customer"], paper["total"]])
        );
        let read =
            books.as_array().unwrap().iter().find(|it| it["number"] == paper["number"]).unwrap();
        let sign = if paper["kind"] == "credit_note" { "-" } else { "" };
        assert_eq!(text(read, "total"), format!("{sign}{}", text(paper, "total")));
        assert_eq!(
            json!([read["currency"], read["date"]]),
            json!([paper["currency"], paper["date"]])
        );
    }
    assert_eq!(reports.len(), papers.len());
    reports
}

#[test]
fn invoices_and_credit_notes_of_every_kind_meet_en_16931() {
    let node = open_for_business(Node::start());
    node.set("invoices.tax_rate", "20");
    node.set("invoices.footer", "Registered in England & Wales, no. 01234567");
    let issued = |tool, arguments| issue(&node, &node.result(tool, arguments));
    let line = |index: usize| {
        let more = ", façonné à la main et cuit sur pierre".repeat(index % 9 / 6 * 3);
        let (unit, rate) = [("kg", 20.0), ("plateau de 24", 5.5), ("heure", 0.0)][index % 3];
        json!({ "item": format!("Pain n° {index}{more}"), "quantity": index as f64 * 1.25, "price": "3.3350", "unit": unit, "tax_rate": rate })
    };
    let long = json!({
        "customer": LONG_NAME, "items": Value::from_iter((1..=48).map(line)), "currency": "EUR",
        "address": "Bâtiment C, Zone artisanale des Quatre Vents, 128 boulevard du Maréchal-de-Lattre-de-Tassigny, 35400 Saint-Malo, France",
        "customer_tax_id": "FR 40 303265045", "reference": "BC-2291", "note": "Livraison par le quai nord.",
    });
    let hostile = json!([{ "item": format!("{MARKUP}\u{7}\u{FFFF}\n寿司"), "price": 9 }, { "item": "Discount", "price": "-1.50" }]);
    let hostile = node.result("make_invoice", json!({ "customer": MARKUP, "address": MARKUP, "items": hostile, "note": MARKUP, "language": "es" }));
    assert_says(&hostile["warnings"].to_string(), "cannot show these characters: 司寿");
    let mut papers = vec![
        issued(
            "make_invoice",
            json!({ "customer": "Pier Cafe", "items": "40 x rye loaf; 2 x brownies; 3.5 x catering" }),
        ),
        issued("make_invoice", long),
        issue(&node, &hostile),
        issued(
            "make_invoice",
            json!({ "customer": "Dock Hotel", "items": "3 x Mochi @ 333", "currency": "JPY" }),
        ),
        issued(
            "make_credit_note",
            json!({ "invoice": "QB-0101", "items": "2 x Pain n° 4", "note": "Deux pains manquaient." }),
        ),
        issued("make_credit_note", json!({ "invoice": "QB-0099" })),
    ];
    // A small business that is exempt, and has a tax number but no VAT number.
    node.set("owner.address", "Am Markt 3, 50667 Köln, Deutschland");
    node.set("owner.tax_id", "214/5678/9012");
    node.set(
        "invoices.tax_exemption",
        "Kein Ausweis von Umsatzsteuer, da Kleinunternehmer gemäß § 19 UStG.",
    );
    papers.push(issued("make_invoice", json!({ "customer": "Hotel Möwe", "items": "2 x Torte @ 48", "tax_rate": 0, "currency": "EUR" })));

    let reports = validated(&node, &papers);
    let pages = reports[1]["pages"].as_array().unwrap();
    assert!(pages.len() >= 3);
    assert_says(pages[0].as_str().unwrap(), "Łódź-Żoliborz");
    assert_says(pages[2].as_str().unwrap(), &format!("Page 3 sur {}", pages.len()));
    assert_eq!(reports[1]["items"].as_array().unwrap().len(), 48);
    assert_eq!(reports[2]["items"][0], format!("{MARKUP}\u{FFFD}\u{FFFD} 寿司"));
    assert_says(reports[2]["pages"][0].as_str().unwrap(), MARKUP);
}

#[test]
fn an_invoice_of_a_seller_with_no_tax_number_meets_en_16931() {
    let node = Node::start();
    node.set("owner.business", "Elm Street Repairs");
    node.set("owner.address", "9 Elm St, Salem, OR 97301");
    node.set("invoices.next_number", "5001");
    node.set("invoices.payment_details", "Checks payable to Elm Street Repairs");
    let order = json!({
        "customer": "Lock Inn", "address": "4 Oak Ave, Salem, OR 97302", "items": "1.5 x Labor @ 80", "currency": "USD",
    });
    let paper = issue(&node, &node.result("make_invoice", order));
    assert_eq!(json!([paper["number"], paper["total"]]), json!(["5001", "120.00"]));
    validated(&node, &[paper]);
}
