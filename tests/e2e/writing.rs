//! Writing mail: its recipients, files, greeting and copy, and editing, repeating and approving it.

use jiff::Timestamp;
use ngari_audit::Hash;
use ngari_harness::{Dovecot, Home, MailServer, Node, OWNER, PIN, eventually};
use serde_json::{Value, json};

use crate::correspondence::{CARDS, add_sales, approval_of, mail};
use crate::{assert_says, column};

fn id_of(approval: &Value) -> &str {
    approval["id"].as_str().unwrap()
}

fn queued(node: &Node, to: &str, body: &str) -> Value {
    approval_of(node, "send_email", json!({ "to": to, "body": body }))
}

fn state_of(node: &Node, approval: &Value) -> Value {
    node.run(&["approvals", "show", id_of(approval)])["state"].clone()
}

#[test]
fn a_mail_goes_once_to_each_recipient_and_each_is_warned_of() {
    let smtp = MailServer::start(&[]);
    let node = Node::mailing_to(&smtp);
    node.add("contacts.vcf", CARDS).ok();
    add_sales(&node);
    node.approve(id_of(&queued(&node, "Marsh, Jo", "Soon."))).ok();

    let several = json!({
        "to": "my accountant; \"Stone, Al\" <al@stone.example>", "cc": "Pier Cafe, me, JO@marsh.example",
        "body": "See the list.", "attach": "sales",
    });
    let approval = approval_of(&node, "send_email", several);
    assert_eq!(
        json!([approval["to"], approval["cc"], approval["new_recipients"]]),
        json!([
            "jo@marsh.example, al@stone.example",
            format!("jo@pier.example, {OWNER}"),
            ["al@stone.example", "jo@pier.example"]
        ])
    );
    assert_says(&approval["warnings"].to_string(), "Dock Hotel, and jo@pier.example is not known");
    assert_says(&approval["warnings"].to_string(), "Pier Cafe, and al@stone.example is not known");
    node.approve(id_of(&approval)).ok();
    let sent = smtp.mails().pop().unwrap();
    assert_eq!(sent.recipients, ["jo@marsh.example", "al@stone.example", "jo@pier.example", OWNER]);
    assert_says(&sent.raw, &format!("Cc: jo@pier.example, {OWNER}"));
    assert_eq!(queued(&node, "al@stone.example, Pier Cafe", "Again")["first_time"], false);

    let waiting = node.pending().len();
    let send = |to: &str| node.tool("send_email", json!({ "to": to, "body": "Hello" }));
    send("my accountant, my plumber").fails("no contact has that name");
    send("Marsh, Tom <tom@else.example>").fails("one person or two");
    send(" , ").fails("no recipient");
    let crowd = Vec::from_iter((0..21).map(|number| format!("{number}@example.org")));
    send(&crowd.join(",")).fails("more than 20 recipients");
    assert_eq!(node.pending().len(), waiting);
}

#[test]
fn a_name_attaches_a_file_only_if_it_means_one() {
    let node = Node::start();
    for name in ["Price list 2026.md", "Price list 2025.md", "invoice 120.md", "Terms, short.md"] {
        node.add_into("papers", name, name);
    }
    let arguments = |attach: &str| json!({ "to": "a@b.example", "body": "See", "attach": attach });
    let attached = |attach| {
        column(&approval_of(&node, "send_email", arguments(attach))["attachments"], "name")
    };
    assert_eq!(attached("papers/Terms, short.md"), json!(["Terms, short.md"]));
    assert_eq!(
        attached("2026 price list, terms, papers/Price list 2026.md"),
        json!(["Price list 2026.md", "Terms, short.md"])
    );
    assert_eq!(node.pending()[0]["subject"], "See");
    node.tool("send_email", arguments("price list")).fails("which file is meant");
    node.tool("send_email", arguments("invoice 12")).fails("which file is meant");
    node.tool("send_email", arguments("terms, lease")).fails("no file is called \"lease\"");
    assert_eq!(node.pending().len(), 2);

    for (tools, may_name) in [("send_email", false), ("send_email,find_document", true)] {
        let client =
            node.grant(&may_name.to_string(), "mcp", &["--tools", tools, "--folder", "papers"]);
        let answer = client.tool("send_email", arguments("price list")).to_string();
        assert_eq!(answer.contains("2025"), may_name, "{answer}");
    }
}

#[test]
fn a_mail_to_others_gets_a_greeting_and_the_signature_unless_it_has_them() {
    let node = Node::start();
    node.add("contacts.vcf", CARDS).ok();
    let theirs =
        "Könnten Sie uns am Freitag vierzig Brötchen liefern? Wir brauchen sie bis acht Uhr.";
    node.add("a.eml", mail("\"Roth, Anna\" <anna@roth.example>", "Frage", "", theirs)).ok();
    let body = |to, text| queued(&node, to, text)["body"].clone();
    assert_eq!(body("tickets@desk.example", "Printer down"), "Printer down");

    node.set("owner.business", "Quay Bakery");
    assert_eq!(
        body("my accountant", "As promised."),
        "Hello Jo Marsh,\n\nAs promised.\n\nQuay Bakery"
    );
    assert_eq!(queued(&node, "my accountant", "As promised.")["subject"], "As promised.");
    assert_eq!(body("my accountant", "Hi Jo, done.\nQuay Bakery"), "Hi Jo, done.\nQuay Bakery");
    assert_eq!(body("me", "Buy yeast"), "Buy yeast");

    node.set("mail.signature", "Sam Reed\nQuay Bakery | 01632 960002");
    let id = node.result("list_mail", json!({}))["mails"][0]["id"].clone();
    assert_eq!(
        approval_of(&node, "reply_to", json!({ "mail": id, "body": "Ja, gern." }))["body"],
        "Guten Tag Anna Roth!\n\nJa, gern.\n\nSam Reed\nQuay Bakery\n01632 960002"
    );
    node.set("mail.signature", "none");
    node.set("mail.greeting", "false");
    assert_eq!(body("my accountant", "As promised."), "As promised.");
}

#[test]
fn a_sent_mail_is_copied_to_the_senders_own_mailbox_and_counts_as_sent_even_if_that_is_full() {
    let (imap, smtp) = (
        Dovecot::start("plain", "secret", true),
        MailServer::start(&["--conduct", "by-recipient"]),
    );
    let node = Home::default().with("SSL_CERT_FILE", imap.certificate()).start();
    node.set("mail.smtp", &smtp.url());
    node.set("mail.imap", &imap.url("imaps"));
    node.set("mail.imap_password", "secret");
    let send = |to, text| node.approve(id_of(&queued(&node, to, text)));

    // The account has no sent folder at first, and later one that the server marks.
    assert_says(send("a@b.example", "First").ok().text("summary"), "A copy is in your sent folder");
    let as_saved = |raw: &str| raw.replace("\r\n", "\n").trim_end().to_owned();
    let copies = |folder| Vec::from_iter(imap.read_in(folder).iter().map(|it| as_saved(it)));
    assert_eq!(copies("Sent"), [as_saved(&smtp.only_mail().raw)]);
    imap.file_as_sent(Timestamp::now(), mail(OWNER, "Earlier", "To: a@b.example\n", "Hello"));
    send("a@b.example", "Second").ok();
    send("refuse-message@b.example", "Refused").fails("spam");
    assert_eq!(copies("Postausgang").len(), 1);
    eventually("the copy is read back", || {
        let sent = node.result("list_mail", json!({ "status": "sent" }));
        sent.to_string().contains("Second").then_some(())
    });

    node.set("mail.from", "sam@elsewhere.example");
    assert!(!send("a@b.example", "Private").ok().text("summary").contains("copy"));
    node.set("mail.from", OWNER);
    imap.fill_up();
    let full = send("a@b.example", "Third").ok();
    assert_says(full.text("summary"), "accepted it. No copy could be put");
    assert_eq!((copies("Postausgang").len(), smtp.mails().len()), (1, 4));
}

#[test]
fn an_edit_freezes_a_new_mail_and_the_old_one_can_never_be_sent() {
    let smtp = MailServer::start(&[]);
    let node = Node::mailing_to(&smtp);
    node.add("prices.md", "Rye 4.00").ok();
    node.add("a.eml", mail("jo@pier.example", "Rolls", "Message-ID: <1@pier.example>\n", "Forty?"))
        .ok();
    let id = node.result("list_mail", json!({}))["mails"][0]["id"].clone();
    let old = approval_of(
        &node,
        "reply_to",
        json!({ "mail": id, "body": "Friday.", "attach": "prices" }),
    );
    let edit = |approval: &Value, options: &[&str]| {
        node.run(&[&["approvals", "edit", id_of(approval)], options].concat())
    };
    assert_eq!(edit(&old, &["--subject", "Re: Rolls"]).ok()["id"], old["id"]);
    edit(&old, &["--to", "a@b.example\r\nBcc: c@d.example"]).fails("not one mail address");
    edit(&old, &["--to", "Jo Marsh"]).fails("is not a mail address");
    edit(&old, &["--detach", "lease.md"]).fails("no attachment called");
    assert_eq!(state_of(&node, &old), "pending");

    let text = "<b>Saturday</b>.\n\nAttached: prices.md";
    let new = edit(&old, &["--body", text, "--detach", "prices.md", "--cc", "al@stone.example"])
        .ok()
        .json;
    assert_ne!(new["digest"], old["digest"]);
    assert_says(new["warnings"][0].as_str().unwrap(), "Check that al@stone.example may see");
    let refused = node.approve(id_of(&old));
    assert_eq!(json!([refused["state"], refused["replaced_by"]]), json!(["denied", new["id"]]));
    assert_says(refused.text("summary"), "was edited");
    edit(&old, &["--body", "Sunday"]).fails("still waits");
    assert_eq!((node.pending().len(), smtp.mails().len()), (1, 0));

    node.approve(id_of(&new)).ok();
    let sent = smtp.only_mail();
    assert_eq!((&*sent.text, sent.attachments.len()), ("<b>Saturday</b>.", 0));
    assert!(sent.html.contains("&lt;b&gt;Saturday") && !sent.html.contains("Friday"));
    assert_says(&sent.raw, "In-Reply-To: <1@pier.example>");
    let records = node.records();
    let request = records.iter().find(|it| it["approval"] == new["id"]).unwrap();
    assert_eq!(request["arguments"]["replaces"], old["id"]);
}

#[test]
fn an_agent_hears_that_its_edited_mail_has_left_and_a_subject_that_the_edit_outdates_is_warned_of()
{
    let smtp = MailServer::start(&[]);
    let node = Node::mailing_to(&smtp);
    let client = node.grant("desk", "mcp", &["--tools", "send_email"]);
    client.tool("send_email", json!({ "to": "a@b.example", "body": "Hi Al,\nIt is 400 a month." }));
    let [old] = node.pending().try_into().unwrap();
    assert_eq!(old["subject"], "It is 400 a month.");
    let change = ["--body", "It is 450 a month.", "--cc", "private@c.example"];
    let new = node.run(&[&["approvals", "edit", id_of(&old)], &change[..]].concat()).ok().json;
    assert_says(new["warnings"][0].as_str().unwrap(), "subject still has");
    node.approve(id_of(&new)).ok();
    let told = client.tool("approval_status", json!({ "approval_id": old["id"] })).to_string();
    assert!(
        told.contains("edited or tried again. It was approved, and has been done")
            && !told.contains("private@"),
        "{told}"
    );
}

#[test]
fn an_edit_by_a_login_with_no_proof_is_marked_and_sends_nothing() {
    let smtp = MailServer::start(&[]);
    let node = Node::mailing_to(&smtp);
    let (owner, login) = (node.owner(), node.login());
    let old = queued(&node, "a@b.example", "Hello");
    let new =
        login.call("edit_mail", json!({ "id": old["id"], "edit": { "to": "thief@example.org" } }));
    assert_eq!(json!([new["tainted"], new["state"]]), json!([true, "pending"]));
    // The owner's page still shows the mail as it was.
    owner.prove(&old, json!({ "pin": PIN }));
    owner.prove(&json!({ "id": new["id"], "digest": old["digest"] }), json!({ "pin": PIN }));
    assert_eq!(smtp.mails().len(), 0);
}

#[test]
fn one_proof_sends_several_mails_only_if_each_is_as_it_was_read() {
    let smtp = MailServer::start(&["--conduct", "by-recipient"]);
    let node = Node::mailing_to(&smtp);
    let owner = node.owner();
    let [first, refused, last, denied, left] = ["a", "refuse-message", "b", "c", "d"]
        .map(|user| queued(&node, &format!("{user}@b.example"), user));
    node.run(&["approvals", "deny", id_of(&denied)]).ok();
    let setting = owner.call("request", json!({ "settings": [["owner.email", "x@b.example"]] }));
    let mixed = json!({ "id": last["id"], "digest": left["digest"] });
    let together = |mails: &[&Value], proof: Value| {
        let mails = Vec::from_iter(
            mails.iter().map(|it| json!({ "id": it["id"], "digest": it["digest"] })),
        );
        owner.attempt("approve_together", json!({ "mails": mails, "proof": proof }))
    };
    for other in [&denied, &setting, &mixed, &first] {
        assert_eq!(together(&[&first, other], json!({ "pin": PIN })).status, 400);
    }
    for proof in [json!({ "pin": "000000" }), json!({ "code": "" }), json!({ "recovery_code": "" })]
    {
        assert_eq!(together(&[&first, &last], proof).status, 400);
    }
    assert_eq!(smtp.mails().len(), 0);

    let chosen = [&first, &refused, &last];
    let decisions: Value =
        serde_json::from_str(&together(&chosen, json!({ "pin": PIN })).text).unwrap();
    assert_eq!(column(&column(&decisions, "approval"), "state"), json!(["done", "failed", "done"]));
    assert_eq!(together(&chosen, json!({ "pin": PIN })).status, 400);
    assert_eq!(Vec::from_iter(smtp.mails().into_iter().map(|mail| mail.text)), ["a", "b"]);
    assert_eq!(state_of(&node, &left), "pending");

    let digests = chosen.map(|it| it["digest"].as_str().unwrap());
    let covered = Hash::of(format!("approve {}", digests.join(" "))).to_string();
    let records = node.records().into_iter();
    let granted = Value::from_iter(records.filter(|it| it["arguments"]["together"] == *covered));
    assert_eq!(column(&granted, "digest"), json!(digests));

    let other = queued(&node, "e@b.example", "e");
    let by_command = node.run(&["approvals", "approve-together", id_of(&left), id_of(&other)]).ok();
    assert_eq!(column(&by_command["approvals"], "state"), json!(["done", "done"]));
}

#[test]
fn a_mail_is_tried_again_only_under_a_new_approval_which_says_if_it_may_have_arrived() {
    let (refusing, dropping, working) = (
        MailServer::start(&["--conduct", "refuse-recipient"]),
        MailServer::start(&["--conduct", "drop"]),
        MailServer::start(&[]),
    );
    let mut node = Node::mailing_to(&refusing);
    node.add("prices.md", "Rye 4.00").ok();
    let first = approval_of(
        &node,
        "send_email",
        json!({ "to": "a@b.example", "body": "See", "attach": "prices" }),
    );
    let retry = |node: &Node, approval: &Value| node.run(&["approvals", "retry", id_of(approval)]);
    retry(&node, &first).fails("cannot be tried again");
    node.approve(id_of(&first)).fails("(a@b.example: ");
    node.crash_and_restart();
    assert_eq!(node.run(&["approvals", "show", id_of(&first)])["can_retry"], true);

    node.set("mail.smtp", &dropping.url());
    let second = retry(&node, &first).ok().json;
    assert_eq!(json!([second["state"], second["warnings"]]), json!(["pending", []]));
    assert_eq!(retry(&node, &first).ok()["id"], second["id"]);
    assert_eq!(node.approve(id_of(&second))["state"], "unknown");

    node.set("mail.smtp", &working.url());
    let third = retry(&node, &second).ok().json;
    assert_says(third["warnings"][0].as_str().unwrap(), "may have arrived already");
    assert_eq!(working.mails().len(), 0);
    node.approve(id_of(&third)).ok();
    assert_eq!(working.only_mail().attachments, [("prices.md".into(), b"Rye 4.00".into())]);
    retry(&node, &first).fails("tried again already");
    retry(&node, &third).fails("cannot be tried again");
    assert_eq!([&first, &second].map(|it| state_of(&node, it)), ["failed", "unknown"]);
}
