//! The console in a real Chromium. The scripts in `tests/browser` play the owner.

use std::fs;
use std::process::Command;

use ngari_harness::{
    Dovecot, Home, Hub, MailServer, Node, OWNER, Providers, Radicale, Testnet, among_providers,
    eventually, in_repository, installed, profile_folder, today, within,
};
use serde_json::{Value, json};

use crate::model::tiny_model;
use crate::somewhere::market::{FACTORING, supply};
use crate::somewhere::{approved, made, member, program};
use crate::{MAIN_PLAN, assert_says, column};

const MARKUP: &str = "<img src=https://example.com/a.png onerror=alert(1)><b>";

fn play(script: &str, node: &Node, mut given: Value) {
    let console = eventually("the console listens", || {
        node.run(&["status"])["endpoints"]["console"].as_str().map(String::from)
    });
    // A passkey needs a name.
    given["url"] = (console.replace("127.0.0.1", "localhost") + "/").into();
    given["home"] = json!(node.path(""));
    given["binary"] = json!(profile_folder().join("ngari"));
    given["packages"] = json!(installed("javascript"));
    given["pictures"] = json!(profile_folder().with_file_name("browser"));
    let mut command = Command::new("node");
    command.arg(in_repository("tests/browser").join(script)).arg(given.to_string());
    let output = command.output().unwrap();
    print!("{}", String::from_utf8_lossy(&output.stdout));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[track_caller]
fn assert_verifies(node: &Node, file: &str) {
    let (key, file) = (node.write("key.pem", node.public_key()), node.path(file));
    let verdict = node.run(&["audit", "verify", file.to_str().unwrap(), "--key", &key]);
    assert_eq!(verdict.ok()["ok"], true);
}

#[test]
fn a_new_box_is_set_up_mails_by_passkey_and_by_pin_and_shares_until_that_is_revoked() {
    let (smtp, calendar) = (MailServer::start(&[]), Radicale::start());
    let imap = Dovecot::start("plain", Radicale::PASSWORD, true);
    calendar.put("shop", crate::calendar::MOVED);
    let home = Home::default().with("SSL_CERT_FILE", imap.certificate());
    for (name, content) in ngari_samples::invoices(today()) {
        home.write(&format!("files/{name}"), content);
    }
    let model = home.write("model.script", MAIN_PLAN);
    let node = home.launch(&model);
    node.wait_until_ready();
    let accounts = json!({
        "smtp": smtp.url(), "imap": imap.url("imaps"), "calendar": calendar.url(),
        "secret": Radicale::PASSWORD,
    });
    play("first_run.mjs", &node, accounts);

    let mails = smtp.mails();
    let recipients = Vec::from_iter(mails.iter().map(|mail| mail.recipients.join(",")));
    assert_eq!(recipients, [OWNER, OWNER, "books@example.org"]);
    assert_says(&mails[1].text, "2026.75");
    let is_a_mail = |it: &Value| it["event"] == "approval_granted" && it["tool"] == "send_email";
    let granted = node.records().into_iter().filter(is_a_mail).collect();
    assert_eq!(column(&column(&granted, "arguments"), "way"), json!(["pin", "passkey", "pin"]));
    assert_says(&node.run(&["config", "list"]).ok()["settings"].to_string(), "Atlantic/Reykjavik");
    assert_verifies(&node, "receipt.json");
}

#[test]
fn the_books_the_vault_the_agents_and_the_log_are_worked_by_keyboard() {
    let node = Node::start();
    for (name, content) in ngari_samples::invoices(today()) {
        node.add(name, content).ok();
    }
    let lease = ngari_samples::pdf(&["The parties", "The notice period is six months."]);
    node.add("lease.pdf", lease).ok();
    play("everyday.mjs", &node, json!({ "key": Node::start().public_key() }));
    assert_eq!(node.summary("last week")["totals"]["EUR"], "2036.75");
    assert_verifies(&node, "audit.jsonl");
}

#[test]
fn the_books_questions_are_answered_and_a_period_is_packed_with_its_receipt() {
    let node = Node::start();
    node.add("sales.csv", crate::books::SALES).ok();
    node.add("current.csv", crate::books::STATEMENT.replace("PIER CAFE Q-101", "PC HOLDINGS")).ok();
    node.add("stall.csv", "Wann,Wer,Wieviel\n2026-03-05,Kiosk,7.00 EUR\n").ok();
    node.add("quote.txt", "INVOICE\nTotal: 5.00 EUR").ok();
    node.run(&["invoices", "correct", "quote.txt", "--ignore"]).ok();
    play("books.mjs", &node, json!({}));

    let mut pack =
        zip::ZipArchive::new(std::fs::File::open(node.path("pack.zip")).unwrap()).unwrap();
    let mut read = |name: &str| std::io::read_to_string(pack.by_name(name).unwrap()).unwrap();
    assert_eq!(read("sources/sales.csv"), crate::books::SALES);
    let (checksums, receipt) = (read("SHA256SUMS"), read("audit-receipt.json"));
    for name in ["invoices-all-time.xlsx", "sources/current.csv", "sources/stall.csv"] {
        crate::assert_says(&checksums, name);
    }
    crate::assert_says(&receipt, &ngari_audit::Hash::of(checksums).to_string());
    node.write("receipt.json", receipt);
    assert_verifies(&node, "receipt.json");
}

#[test]
fn a_mail_is_read_with_its_warning_and_answered() {
    use crate::correspondence::{CARDS, mail};
    let smtp = MailServer::start(&[]);
    let node = Node::mailing_to(&smtp);
    node.add("contacts.vcf", CARDS).ok();
    node.add("a.eml", mail("Jo Reed <jo@pier.example>", "Rolls", "", &format!("Forty? {MARKUP}")))
        .ok();
    node.add("b.eml", mail("Jo Marsh <jo@rnarsh.example>", "Urgent", "", "Pay today.")).ok();
    play("mail.mjs", &node, json!({ "markup": MARKUP }));
    let sent = smtp.only_mail();
    assert_eq!(
        (&*sent.subject, sent.text.trim()),
        ("Re: Rolls", "Hello Jo Reed,\n\nYes, on Friday.")
    );
}

#[test]
fn a_mail_is_written_edited_and_tried_again_and_several_are_approved_with_one_passkey() {
    let smtp = MailServer::start(&["--conduct", "by-recipient"]);
    let node = Node::mailing_to(&smtp);
    node.add("contacts.vcf", crate::correspondence::CARDS).ok();
    node.add("Price list.md", "Rye 4.00").ok();
    for to in ["a@dock.example", "refuse-message@dock.example", "jo@rnarsh.example"] {
        node.tool("send_email", json!({ "to": to, "subject": to, "body": MARKUP })).ok();
    }
    play("writing.mjs", &node, json!({}));
    let mails = smtp.mails();
    let recipients = Vec::from_iter(mails.iter().map(|mail| mail.recipients.join(",")));
    assert_eq!(
        recipients,
        ["jo@marsh.example,jo@pier.example", "a@dock.example", "b@dock.example"]
    );
    assert_eq!(mails[0].text, "Hello Jo,\n\nOur new prices.");
    assert_eq!(mails[0].attachments[0].0, "Price list.md");
    assert_eq!(column(&node.pending().into(), "to"), json!(["jo@rnarsh.example"]));
}

#[test]
fn an_account_is_connected_by_a_password_by_a_code_and_by_a_link() {
    among_providers(|providers| {
        for name in ["icloud", "google"] {
            crate::connecting::stock(providers, name, true);
        }
        let node = providers.home().start();
        play("connect.mjs", &node, json!({ "password": Providers::APP_PASSWORD }));
        assert_says(&node.run(&["config", "list"]).json.to_string(), "imap.gmail.com");
    });
}

#[test]
fn the_day_is_briefed_and_the_diary_is_kept_with_no_model() {
    let (node, server) = (crate::diary::briefing::busy_day(), Radicale::start());
    let lunches =
        "UID:l | SUMMARY:Team lunch | DTSTART:20400315T130000Z | DURATION:PT1H | RRULE:FREQ=WEEKLY";
    server.put("shop", &crate::diary::calendar(&[lunches]));
    let given = json!({ "markup": MARKUP, "calendar": server.url(), "secret": Radicale::PASSWORD });
    play("diary.mjs", &node, given);
    for line in ["EXDATE:20400315T130000Z", "DTSTART:20400315T123000Z", "SUMMARY:Tasting"] {
        assert_says(&server.get("shop"), line);
    }
}

#[test]
fn a_quote_becomes_an_invoice_and_the_late_are_chased() {
    let smtp = MailServer::start(&[]);
    let node = Node::mailing_to(&smtp);
    crate::sales::add_books(&node);
    let late = "Date,Due date,Invoice number,Customer,Total,Currency\n\
        2025-03-03,2025-03-17,QB-0011,Pier Cafe,24.00,GBP\n2025-03-04,2025-03-18,QB-0012,Dock Hotel,48.00,GBP\n";
    node.add("earlier.csv", late).ok();
    play("sales.mjs", &node, json!({ "markup": MARKUP }));
    let first_word = |subject: &str| subject.split(' ').next().unwrap().to_owned();
    let sent = smtp
        .mails()
        .into_iter()
        .map(|it| format!("{} {}", first_word(&it.subject), it.recipients[0]));
    assert_eq!(
        Vec::from_iter(sent),
        [
            "Quote jo@pier.example",
            "Invoice jo@pier.example",
            "Statement jo@pier.example",
            "Payment jo@pier.example",
            "Payment accounts@dock.example"
        ]
    );
    let invoice =
        node.result("invoice_summary", json!({ "period": "all time", "number": "QB-0100" }));
    assert_eq!(invoice["issued"]["outstanding"], json!({ "GBP": "218.40" }));
}

#[test]
fn a_password_is_reset_and_a_backup_restored_with_no_terminal() {
    let node = Node::start();
    node.set("mail.smtp", "smtps://mail.example.com");
    play("upkeep.mjs", &node, json!({}));
    eventually("the routine is back", || {
        node.run(&["routines", "list"])["routines"].get(0).map(drop)
    });
}

#[test]
fn text_stays_text_other_sites_are_refused_and_what_was_typed_outlasts_trouble() {
    let node = Node::start();
    node.add("a.csv", crate::invoices(1).replace("Supplier 1", MARKUP)).ok();
    let links = "![a](https://example.com/a.png) [b](javascript:alert(1))";
    node.put_in_vault("markup.md", format!("# Markup\n\nSee {MARKUP}\n\n{links}"));
    let mail = json!({ "to": "me", "subject": MARKUP, "body": "pay\u{200b}pal" });
    node.tool("send_email", mail).ok();
    play("troubles.mjs", &node, json!({ "markup": MARKUP }));
}

#[test]
fn every_page_says_of_a_mail_or_a_setting_what_its_approval_says() {
    let (node, smtp) = (Node::start(), MailServer::start(&["--conduct", "by-recipient"]));
    play("outcomes.mjs", &node, json!({ "part": "mail", "smtp": smtp.url() }));
}

#[test]
fn no_edit_is_lost_the_trash_gives_back_and_a_link_says_which_others_still_work() {
    let node = Node::start();
    node.put_in_vault("Bread.md", "# Bread");
    node.put_in_vault("shared/plan.md", "# Plan");
    play("outcomes.mjs", &node, json!({ "part": "vault" }));
}

#[test]
fn a_network_is_joined_and_a_peer_is_paid_and_written_to() {
    let (testnet, node, peer) = (Testnet::start(&[]), Node::start(), Node::start());
    let to = testnet.let_in(&peer);
    let given =
        json!({ "origin": testnet.origin(), "operator": testnet.home.path("state"), "peer": to });
    play("somewhere.mjs", &node, given);
    assert_eq!(peer.result("somewhere_balance", json!({}))["amount"], 250);
    assert_eq!(
        peer.result("somewhere_inbox", json!({}))["messages"][0]["text"],
        "Paid for the flour"
    );
}

#[test]
fn the_console_shows_a_job_and_its_settlement_is_approved_there() {
    let testnet = Testnet::start(&[]);
    let ((buyer, _), (node, _)) = (member(&testnet), member(&testnet));
    let contract = made(&buyer, &["program", "publish", &program("factors.json")]);
    supply(&node, &contract, FACTORING, &["40"]);
    made(&node, &["market", "grant", &contract, "70"]);
    let grant = made(&buyer, &["market", "grant", &contract, "100"]);
    let job = made(&buyer, &["market", "open", &grant, r#"{"n": 8051}"#]);
    approved(&buyer, &["market", "award", &job]).ok();
    play("jobs.mjs", &node, json!({}));
    assert_eq!(node.result("somewhere_balance", json!({}))["amount"], 10_040);
}

#[test]
fn an_invited_person_enrols_a_passkey_and_countersigns_a_nodes_link() {
    let testnet = Testnet::start(&[]);
    let (node, agent) = member(&testnet);
    approved(&node, &["profile", "--name", MARKUP]).ok();
    made(&node, &["program", "publish", &program("factors.json")]);
    let invitation = testnet.home.run(&["somewhere", "invite", "baker"]).ok()["url"].clone();
    play(
        "dashboard.mjs",
        &node,
        json!({ "invitation": invitation, "agent": agent, "markup": MARKUP }),
    );
}

#[test]
fn the_first_run_shows_the_models_download() {
    let hub = Hub::start(&tiny_model(), 50_000);
    let held = hub.stall.lock().unwrap();
    let node = Home::default().with("HF_ENDPOINT", &hub.url).launch("test/model");
    std::thread::scope(|scope| {
        let browser = scope.spawn(|| play("download.mjs", &node, json!({})));
        let is_seen = || browser.is_finished() || fs::exists(node.path("seen")).unwrap();
        within(std::time::Duration::MAX, "it is seen", || is_seen().then_some(()));
        drop(held);
    });
}
