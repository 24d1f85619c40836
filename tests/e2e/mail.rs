//! Delivery, against a real SMTP server.

use std::fs;

use ngari_harness::{Home, MailServer, Node, OWNER};
use serde_json::json;

use crate::{MAIN_JOB, MAIN_PLAN, assert_says};

const PASSWORD: &str = "correct horse: ünïcode & all";

fn trusting(server: &MailServer) -> Node {
    Home::default().with("SSL_CERT_FILE", server.certificate()).start()
}

fn log_in(node: &Node, url: &str, password: &str) {
    node.set("mail.smtp", url);
    node.run_with_input(&["config", "set", "mail.password"], &format!("{password}\n")).ok();
}

#[test]
fn mail_goes_encrypted_and_with_a_login_over_starttls_and_over_tls() {
    for (security, scheme, query) in [("starttls", "smtp", "?tls=required"), ("tls", "smtps", "")] {
        let server = MailServer::start(&["--security", security, "--password", PASSWORD]);
        let node = trusting(&server);
        let url = format!("{scheme}://box%40example.com@localhost:{}{query}", server.port);
        log_in(&node, &url, PASSWORD);
        node.approve(&node.propose("Sealed")).ok();
        let mail = server.only_mail();
        assert!(mail.encrypted);
        assert_eq!(mail.login.as_deref(), Some("box@example.com"));
    }
}

#[test]
fn the_password_stands_in_no_file() {
    let node = Node::start();
    log_in(&node, "smtps://box@localhost:1", PASSWORD);
    let holds_it = |entry: &walkdir::DirEntry| {
        let bytes = fs::read(entry.path()).unwrap_or_default();
        String::from_utf8_lossy(&bytes).contains(PASSWORD)
    };
    let holders = walkdir::WalkDir::new(node.path("")).into_iter().flatten().filter(holds_it);
    let holders: Vec<_> = holders.map(walkdir::DirEntry::into_path).collect();
    assert!(holders.is_empty(), "{holders:?}");
    assert!(!node.run(&["config", "list"]).ok().json.to_string().contains(PASSWORD));
}

#[test]
fn a_password_is_not_offered_to_another_server() {
    let options = ["--security", "tls", "--password", PASSWORD];
    let (first, second) = (MailServer::start(&options), MailServer::start(&options));
    let node = trusting(&second);
    log_in(&node, &format!("smtps://box@localhost:{}", first.port), PASSWORD);
    node.set("mail.smtp", &format!("smtps://box@localhost:{}", second.port));
    node.approve(&node.propose("Elsewhere")).fails("no password is kept");
    assert!(second.mails().is_empty());
}

#[test]
fn nothing_goes_to_a_server_that_is_not_trusted_or_offers_no_encryption() {
    let (unknown, plain) = (MailServer::start(&["--security", "tls"]), MailServer::start(&[]));
    let node = trusting(&plain);
    node.set("mail.smtp", &format!("smtps://localhost:{}", unknown.port));
    assert_eq!(node.approve(&node.propose("One")).fails("certificate")["state"], "failed");
    node.set("mail.smtp", &format!("smtp://localhost:{}?tls=required", plain.port));
    assert_eq!(node.approve(&node.propose("Two")).fails("STARTTLS")["state"], "failed");
    assert!(unknown.mails().is_empty() && plain.mails().is_empty());
}

#[test]
fn a_refusal_names_what_was_refused() {
    let refusals: [(&[&str], _); 3] = [
        (&["--conduct", "refuse-recipient"], "refused the recipient"),
        (&["--conduct", "refuse-message"], "refused the message"),
        (&["--password", "another"], "refused the login"),
    ];
    for (options, cause) in refusals {
        let server = MailServer::start(options);
        let node = Node::mailing_to(&server);
        if options[0] == "--password" {
            log_in(&node, &format!("smtp://box@127.0.0.1:{}", server.port), PASSWORD);
        }
        let outcome = node.approve(&node.propose("Refused")).fails(cause);
        assert_eq!(outcome["state"], "failed");
        assert_says(outcome.text("summary"), "was not sent");
    }
}

#[test]
fn a_server_that_is_down_is_a_plain_failure() {
    let node = Node::start();
    node.set("mail.smtp", "smtp://127.0.0.1:9");
    assert_eq!(node.approve(&node.propose("Down")).fails("connection")["state"], "failed");
}

#[test]
fn with_no_server_the_mail_goes_to_the_maildir_and_the_node_says_so() {
    let node = Node::start();
    node.script(MAIN_PLAN);
    let turn = node.run(&["ask", MAIN_JOB]).ok();
    assert_says(turn.text("reply"), "No mail server is set");
    let delivered = || fs::read_dir(node.path("state/mail/new")).map_or(0, Iterator::count);
    assert_eq!(delivered(), 0);

    let outcome = node.approve(turn["steps"][1]["approval_id"].as_str().unwrap()).ok();
    assert_says(outcome.text("summary"), "Maildir");
    assert_eq!(delivered(), 1);
}

#[test]
fn a_line_break_in_a_subject_never_becomes_a_header() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    node.approve(&node.propose("Plain")).ok();
    for gap in ["\r\n", "\n", "\r", "\u{2028}", "\u{85}"] {
        node.approve(&node.propose(&format!("Hi{gap}Bcc: thief@example.com"))).ok();
    }
    let mails = server.mails();
    for mail in &mails[1..] {
        assert_eq!(mail.subject, "Hi Bcc: thief@example.com");
        assert_eq!(mail.headers, mails[0].headers);
        assert_eq!(mail.recipients, [OWNER]);
    }
}

#[test]
fn a_subject_and_a_body_arrive_as_they_were_shown() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    let long = "Größe 請求書 🧾 ".repeat(12);
    let body = format!("First\n.\n..\nMAIL FROM:<a@example.com>\n{}\nLast", "x".repeat(2000));
    for subject in [long.trim(), "=?utf-8?q?Hidden=0D=0ABcc:_a?= 🧾🧾🧾🧾"] {
        let queued =
            node.tool("send_email", json!({ "to": "me", "subject": subject, "body": body }));
        node.approve(queued.ok().text("approval_id")).ok();
        let mail = server.mails().pop().unwrap();
        assert_eq!((&*mail.subject, &mail.text), (subject, &body));
    }
}

#[test]
fn each_recipient_is_exactly_one_address() {
    let node = Node::start();
    for to in ["a@example.com b@example.com", "a@example.com\r\nBcc: b@example.com", "the bank"] {
        let mail = json!({ "to": to, "subject": "Hi", "body": "Hello" });
        node.tool("send_email", mail).fails("is not one mail address");
    }
    assert!(node.pending().is_empty());
}

#[test]
fn a_mail_to_me_needs_the_owners_address() {
    let node = Node::start();
    node.run(&["config", "unset", "owner.email"]).ok();
    let refused = node.tool("send_email", json!({ "to": "me", "subject": "Hi", "body": "Hello" }));
    assert_says(&refused.fails("")["error"].to_string(), "owner.email");
}
