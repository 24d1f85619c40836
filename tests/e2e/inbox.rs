//! Mail that comes in, from a real Dovecot.

use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use ngari_harness::{Dovecot, Home, MailServer, Node, Web, response};
use serde_json::json;

use crate::{assert_says, bill, column};

const PASSWORD: &str = "abcd \"efgh\" ijkl";

fn reading(imap: &Dovecot, url: &str) -> Node {
    let node = Home::default().with("SSL_CERT_FILE", imap.certificate()).start();
    node.set("mail.imap", url);
    node.set("mail.imap_password", PASSWORD);
    node.confirm_sender("mill@example.org");
    node
}

#[test]
fn a_strangers_invoice_waits_until_the_owner_confirms_the_sender() {
    let imap = Dovecot::start("plain", PASSWORD, true);
    let node = reading(&imap, &imap.url("imaps"));
    imap.deliver(Timestamp::now(), invoice("M-77").replace("mill@example.org", "mill@example.net"));
    node.run(&["accounts"]).ok();
    let counts = || {
        let summary = node.summary("all time");
        json!([summary["count"], summary["waiting"]["totals"]])
    };
    assert_eq!(counts(), json!([0, { "EUR": "120.00" }]));
    assert_eq!(
        node.run(&["invoices", "questions"]).ok()["open"][0]["id"],
        "sender:mill@example.net"
    );
    node.confirm_sender("mill@example.net");
    assert_eq!(counts(), json!([1, {}]));
}

/// Each part is given by its headers and its content.
fn mail(parts: &[(&str, Vec<u8>)]) -> String {
    let part = |(headers, content): &(&str, Vec<u8>)| {
        format!(
            "--b\n{headers}\nContent-Transfer-Encoding: base64\n\n{}\n",
            BASE64_STANDARD.encode(content)
        )
    };
    format!(
        "From: mill@example.org\nSubject: Your flour\nContent-Type: multipart/mixed; boundary=b\n\n\
         --b\nContent-Type: text/html\n\n<p>Wholemeal. <img src=\"cid:logo\">\n{}--b--\n",
        parts.iter().map(part).collect::<String>()
    )
}

fn invoice(number: &str) -> String {
    mail(&[("Content-Type: application/pdf; name=a.pdf", ngari_samples::pdf(&[&bill(number)]))])
}

#[test]
fn an_invoice_arrives_and_a_routines_summary_once_approved_includes_it() {
    let (imap, smtp) = (Dovecot::start("plain", PASSWORD, true), MailServer::start(&[]));
    let node = reading(&imap, &imap.url("imaps"));
    node.set("mail.smtp", &smtp.url());
    node.script(crate::MAIN_PLAN);
    crate::routines::add_due_soon(&node, crate::MAIN_JOB);
    imap.deliver(Timestamp::now(), invoice("M-77"));

    let approval = ngari_harness::eventually("the routine has run", || node.pending().pop());
    assert_eq!((&approval["requested_by"], smtp.mails().len()), (&json!("routine"), 0));
    node.approve(approval["id"].as_str().unwrap()).ok();
    for words in ["M-77", "120.00", "attachment a.pdf"] {
        assert_says(&smtp.only_mail().text, words);
    }
}

#[test]
fn a_pdf_is_read_however_it_is_attached_and_a_logo_is_no_invoice() {
    let imap = Dovecot::start("plain", PASSWORD, false);
    let node = reading(&imap, &format!("{}?tls=required", imap.url("imap")));
    let pdf = |number| ngari_samples::pdf(&[&bill(number)]);
    let parts = [
        ("Content-Type: application/pdf\nContent-Disposition: inline; filename=a.pdf", pdf("A-1")),
        ("Content-Type: application/pdf", pdf("A-2")),
        ("Content-Type: application/octet-stream", pdf("A-3")),
        ("Content-Type: image/png\nContent-ID: <logo>", b"\x89PNG".repeat(9000)),
    ];
    imap.deliver(Timestamp::now(), mail(&parts));
    let summary = node.summary("last week");
    assert_eq!(
        json!([column(&summary["invoices"], "number"), summary["left_out"]]),
        json!([["A-1", "A-2", "A-3"], []])
    );
    assert_eq!(node.search("wholemeal")[0]["trust"], "untrusted");
}

#[test]
fn each_mail_is_fetched_once_and_the_mailbox_is_left_as_it_was() {
    let imap = Dovecot::start("plain", PASSWORD, false);
    let mut node = reading(&imap, &imap.url("imap"));
    (0..55).for_each(|number| imap.deliver(Timestamp::now(), invoice(&format!("A-{number}"))));
    assert_eq!(node.summary("last week")["count"], 55);
    node.crash_and_restart();
    imap.deliver(Timestamp::now(), invoice("B-1"));
    assert_eq!(node.summary("last week")["count"], 56);
    let offered = node.records().into_iter().filter(|it| it["event"] == "document_offered");
    assert_eq!((offered.count(), imap.untouched()), (56, 56));
}

#[test]
fn the_archive_is_read_with_no_mail_twice_and_the_owners_own_mail_stays_out_of_the_books() {
    let imap = Dovecot::start("plain", PASSWORD, false);
    let node = reading(&imap, &imap.url("imap"));
    let own = |address: &str, number| {
        let sender = format!("Me <{address}>\nTo: Sam Stranger <sam@example.net>");
        node.confirm_sender(address);
        invoice(number).replace("mill@example.org", &sender)
    };
    let by_alias = own("alias@example.com", "S-2").replace("Sam Stranger <sam", "<kim");
    imap.deliver(Timestamp::now(), invoice("A-1"));
    imap.file_as_sent(Timestamp::now(), &by_alias);
    let count = || node.run(&["documents", "list"]).ok().json.to_string().matches(".eml").count();
    node.run(&["accounts"]).ok();
    ngari_harness::eventually("the sent mail is there", || (count() == 2).then_some(()));

    // A server may add a header when a mail is moved.
    let moved = format!("X-Moved: yes\n{}", invoice("A-1"));
    let put_away = invoice("A-2").replace("Your flour", "Put away");
    for mail in [moved, put_away, own("Owner@Example.com", "S-1"), by_alias] {
        imap.archive(Timestamp::now(), mail);
    }
    node.run(&["accounts"]).ok();
    assert_eq!(column(&node.summary("last week")["invoices"], "number"), json!(["A-1", "A-2"]));
    assert_eq!(count(), 4);
    let waiting = node.result("list_mail", json!({ "status": "unanswered" }));
    assert_eq!(column(&waiting["mails"], "subject"), json!(["Your flour"]));
    // Anyone can send a mail in the owner's name, so its recipient is no contact.
    let mail = json!({ "to": "Sam Stranger", "subject": "Rolls", "body": "Forty." });
    assert!(node.tool("send_email", mail)["approval_id"].is_null() && node.pending().is_empty());
}

#[test]
fn a_mail_belongs_to_the_owners_day() {
    let imap = Dovecot::start("plain", PASSWORD, false);
    let node = reading(&imap, &imap.url("imap"));
    node.set("owner.timezone", "America/New_York");
    node.set("mail.since", "2026-03-01");
    imap.deliver("2026-03-09T03:30Z".parse().unwrap(), mail(&[]));
    assert_says(node.search("wholemeal")[0]["source"].as_str().unwrap(), "2026-03-08 23.30");
}

#[test]
fn a_broken_account_reads_as_disconnected_and_never_as_no_invoices() {
    let imap = Dovecot::start("plain", "another", true);
    let node = reading(&imap, &imap.url("imaps"));
    node.tool("invoice_summary", json!({ "period": "last week" })).fails("mail is disconnected");
    node.tool("rag_search", json!({ "query": "flour" })).fails("the login was refused");
    assert_eq!(node.run(&["accounts"])["accounts"][0]["ok"], false);

    node.add("a.csv", crate::invoices(1)).ok();
    node.run(&["ask", crate::MAIN_PLAN]).ok();
    assert!(node.pending()[0]["body"].as_str().unwrap().starts_with("Mail is disconnected"));

    imap.accept_only(PASSWORD);
    node.run(&["accounts"]).ok();
    assert!(!json!(node.records()).to_string().contains("ijkl"));
    // The password was given for another server, and this name is not the certificate's.
    node.confirm_sender("mill@example.org");
    node.set("mail.imap", &imap.url("imaps").replace("localhost", "127.0.0.1"));
    assert_says(&node.summary("last week")["warning"].to_string(), "mail.imap_password is not set");
    node.set("mail.imap_password", PASSWORD);
    assert_says(&node.summary("last week")["warning"].to_string(), "certificate");
}

#[test]
fn an_expired_token_is_renewed_and_a_revoked_one_disconnects() {
    let imap = Dovecot::start("xoauth2", "first", false);
    let granted = Arc::new(Mutex::new(json!({ "access_token": "first", "refresh_token": "r2" })));
    let answer = granted.clone();
    let provider = Web::start(move |_| response("200 OK", answer.lock().unwrap().to_string()));
    let node = Node::start();
    node.confirm_sender("mill@example.org");
    let settings = [
        ("imap", &*imap.url("imap")),
        ("oauth_url", &provider.url),
        ("oauth_client", "c"),
        ("oauth_token", "r1"),
    ];
    settings.iter().for_each(|(key, value)| node.set(&format!("mail.{key}"), value));
    for _ in 0..2 {
        assert_eq!(node.summary("last week")["count"], 0);
    }

    imap.accept_only("second");
    *granted.lock().unwrap() = json!({ "access_token": "second" });
    imap.deliver(Timestamp::now(), invoice("A-1"));
    assert_eq!(node.summary("last week")["count"], 1);
    let asked: Vec<_> = provider.requests().into_iter().map(|it| it.body).collect();
    assert_eq!(
        asked,
        ["r1", "r2"].map(|it| format!("grant_type=refresh_token&refresh_token={it}&client_id=c"))
    );

    imap.accept_only("the third");
    *granted.lock().unwrap() = json!({ "error": "invalid_grant" });
    let failure =
        node.tool("invoice_summary", json!({ "period": "today" })).fails("mail is disconnected");
    failure.fails("invalid_grant");
}

#[test]
fn a_password_in_the_url_is_kept_and_a_refusal_is_in_the_servers_words() {
    let imap = Dovecot::start("plain", "secret", true);
    let node = Home::default().with("SSL_CERT_FILE", imap.certificate()).start();
    imap.deliver(Timestamp::now(), invoice("M-1"));
    node.confirm_sender("mill@example.org");
    node.set("mail.imap", &imap.url("imaps").replacen('@', ":secret@", 1));
    assert_eq!(node.summary("last week")["count"], 1);
    node.set("mail.imap_password", "wrong");
    assert_says(&node.run(&["accounts"]).json.to_string(), "Authentication failed.)");
}
