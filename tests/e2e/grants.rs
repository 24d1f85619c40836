//! A grant bounds what a client sees, for how long, and how often.

use jiff::{SignedDuration, Timestamp};
use ngari_harness::{Client, Machine, MailServer, Node, eventually, message, today};
use serde_json::{Value, json};

use crate::handoffs::{MAIL_ME, signed, submit};
use crate::{assert_says, column, invoices};

const EVERY_READ: &str = "rag_search,list_calendar,market_quote,invoice_summary";

pub(crate) fn search(query: &str) -> Value {
    json!({ "skill": "knowledge-search", "query": query })
}

fn status_of(client: &Client) -> u16 {
    client.post("tasks/list", json!({})).status
}

/// Two folders with the same kinds of file, a memory, and a mail.
pub(crate) fn business() -> Node {
    let node = Node::start();
    for (folder, word) in [("clients/acme", "Walnut"), ("clients/acme-rival", "Zebra")] {
        let day = today().strftime("%Y%m%d");
        let event = format!(
            "BEGIN:VEVENT\nUID:{word}\nDTSTART;VALUE=DATE:{day}\nSUMMARY:{word}\nEND:VEVENT"
        );
        node.add_into(folder, "deal.txt", format!("The deal is called {word}."));
        node.add_into(folder, "diary.ics", format!("BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR\n"));
        node.add_into(folder, "prices.csv", format!("Symbol,Price,Currency\n{word},7.00,EUR\n"));
        node.add_into(folder, "bills.csv", invoices(1).replace("Supplier 1", word));
    }
    node.write("state/vault/clients/acme-rival/Zebra.bin", "unreadable");
    node.result("memory_save", json!({ "text": "The Zebra deal is secret" }));
    node
}

#[test]
fn a_grant_for_one_folder_learns_nothing_of_its_sibling() {
    let node = business();
    let tools = format!("{EVERY_READ},send_email");
    let client = node.grant("acme", "mcp", &["--tools", &tools, "--folder", "clients/acme/"]);
    let mail = |file: &str| json!({ "to": "me", "body": "Here", "attach": file });
    let calls = [
        ("rag_search", json!({ "query": "deal" })),
        ("list_calendar", json!({ "period": "today" })),
        ("invoice_summary", json!({ "period": "last week" })),
        ("market_quote", json!({ "symbol": "Walnut" })),
        ("rag_search", json!({ "query": "deal", "folder": "clients" })),
        ("rag_search", json!({ "query": "deal", "folder": "clients/acme-rival" })),
        ("rag_search", json!({ "query": "deal", "folder": "clients/acme/../acme-rival" })),
        ("market_quote", json!({ "symbol": "ZEBRA" })),
        ("memory_search", json!({ "query": "deal" })),
        ("send_email", mail("clients/acme-rival/deal.txt")),
    ];
    let answers =
        || calls.clone().map(|(tool, arguments)| client.tool(tool, arguments).to_string());
    let before = answers();
    before[..5].iter().for_each(|answer| assert_says(answer, "Walnut"));
    assert!(!before.concat().contains("Zebra"), "{before:#?}");
    assert!(node.pending().is_empty());

    // Not a count and not a wording differs.
    node.run(&["documents", "remove", "clients/acme-rival"]).ok();
    assert_eq!(answers(), before);
    assert_eq!(
        client.tool("send_email", mail("clients/acme/deal.txt"))["status"],
        "pending_approval"
    );
}

#[test]
fn a_remote_agent_gets_no_memory_calendar_or_document_that_it_was_not_given() {
    let node = business();
    let asks = [
        (search("deal"), r#"rag_search("deal")"#),
        (json!({ "skill": "memory-recall", "query": "deal" }), r#"memory_search("deal")"#),
        (json!({ "skill": "calendar-read", "period": "today" }), r#"list_calendar("today")"#),
        (json!({ "skill": "market-quote", "symbol": "ZEBRA" }), r#"market_quote("ZEBRA")"#),
    ];
    let all = [
        "--tools",
        "rag_search,memory_search,list_calendar,market-quote",
        "--folder",
        ".",
        "--memories",
    ];
    let given = node.grant("all", "a2a", &all);
    let others =
        [node.grant("bare", "a2a", &[]), node.grant("acme", "a2a", &["--folder", "clients/acme"])];
    for (data, plan) in asks {
        node.script(plan);
        for part in [data, plan.into(), "What about the deal?".into()] {
            assert_says(&given.task(part.clone())["artifacts"].to_string(), "Zebra");
            for task in others.iter().map(|client| client.task(part.clone())) {
                assert!(!task.to_string().contains("Zebra"), "{task:#}");
                assert_eq!(task["status"]["state"] == "completed", plan.starts_with("rag"));
            }
        }
    }
    assert!(!others[0].task(search("deal")).to_string().contains("Walnut"));
}

#[test]
fn a_token_is_stored_nowhere_and_holds_only_for_its_protocol_until_it_is_revoked() {
    let mut node = Node::start();
    let client = node.grant("Acme Ltd", "a2a", &[]);
    let task = client.task(search("lease"));
    let holds_token = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).contains(&client.token[6..]);
    assert!(!node.snapshot().values().flatten().any(holds_token));
    let records = Vec::from_iter(node.records().into_iter().filter(|it| it["turn"] == task["id"]));
    assert_eq!(column(&json!(records), "identity"), json!(vec!["grant:Acme Ltd"; 4]));
    assert_eq!(node.client("mcp", &client.token).post("tools/list", json!({})).status, 401);
    node.run(&["grants", "add", "Acme Ltd", "--for", "a2a"]).fails("already");

    assert_eq!(status_of(&client), 200);
    node.run(&["grants", "revoke", "Acme Ltd"]).ok();
    assert_eq!(status_of(&client), 401);
    node.crash_and_restart();
    assert_eq!(status_of(&node.client("a2a", &client.token)), 401);
    // The name is free again, and its tasks are not handed on.
    let heir = node.grant("Acme Ltd", "a2a", &[]);
    assert_eq!(heir.error_code("tasks/get", json!({ "id": task["id"] })), -32001);
    assert_eq!(
        column(&node.run(&["grants", "list"])["grants"], "state"),
        json!(["revoked", "active"])
    );
}

#[test]
fn a_grant_expires_and_the_log_says_so() {
    let node = Node::start();
    let until = (Timestamp::now() + SignedDuration::from_secs(5)).to_string();
    let (brief, lasting) =
        (node.grant("brief", "a2a", &["--until", &until]), node.grant("lasting", "a2a", &[]));
    eventually("it has expired", || (status_of(&brief) == 401).then_some(()));
    assert!(Timestamp::now() >= until.parse().unwrap() && status_of(&lasting) == 200);
    let ended = node.records().into_iter().find(|it| it["event"] == "grant_ended").unwrap();
    assert_eq!([&ended["status"], &ended["arguments"]["grant"]], ["expired", "brief"]);
}

#[test]
fn terms_that_cannot_hold_are_refused() {
    let node = Node::start();
    for (options, cause) in [
        (&["--tools", "rag_search,send_email"][..], "no tool of a2a"),
        (&["--folder", "../keys"], "leads out"),
        (&["--folder", ""], "empty"),
        (&["--until", "2020-01-01T00:00Z"], "never hold"),
    ] {
        node.run(&[&["grants", "add", "x", "--for", "a2a"], options].concat()).fails(cause);
    }
    node.run(&["grants", "add", " ", "--for", "mcp"]).fails("a name has");
    node.run(&["grants", "revoke", "x"]).fails("no grant");
    assert!(node.run(&["grants", "list"]).ok().list("grants").is_empty());
}

#[test]
fn past_its_rate_a_grant_gets_429_and_one_counted_record_and_the_others_go_on() {
    let mut node = Node::start();
    let a2a = node.grant("a2a", "a2a", &["--rate", "1"]);
    let mcp = node.grant("mcp", "mcp", &["--rate", "1", "--tools", "rag_search"]);
    let call = json!({ "name": "rag_search", "arguments": { "query": "a" } });
    for (client, method, params) in
        [(&a2a, "message/send", message(search("a"))), (&mcp, "tools/call", call)]
    {
        let answers = Vec::from_iter((0..30).map(|_| client.post(method, params.clone())));
        assert_eq!([answers[0].status, answers[1].status], [200, 429]);
        assert!(answers[1].headers.contains_key("retry-after"));
    }
    assert_eq!(status_of(&a2a), 200);
    assert_eq!(node.grant("other", "a2a", &[]).task(search("a"))["status"]["state"], "completed");
    node.stop(nix::sys::signal::Signal::SIGTERM);
    let counted = node.records().into_iter().filter(|it| it["event"] == "requests_refused");
    assert_eq!(column(&counted.collect(), "identity"), json!(["grant:a2a", "grant:mcp"]));
}

#[test]
fn the_same_mail_asked_for_in_every_way_is_never_sent_and_only_a2a_queues_nothing() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    node.script(MAIL_ME);
    let text = "I would like a greeting in my inbox";
    let mcp = node.grant("desk", "mcp", &["--tools", "send_email"]);
    let states = [
        node.run(&["ask", text])["state"].clone(),
        node.run(&["open", &format!("ngari://chat?prompt={text}")])["state"].clone(),
        submit(&node, &signed(&node, text, &[]))["state"].clone(),
        mcp.tool("send_email", json!({ "to": "me", "body": "Hello" }))["status"].clone(),
    ];
    assert_eq!(states, ["pending_approval"; 4]);
    assert_eq!(node.grant("far", "a2a", &[]).task(text)["status"]["state"], "failed");
    let askers = column(&json!(node.pending()), "requested_by");
    assert_eq!(askers, json!(["owner", "link", "handoff:self", "grant:desk"]));
    assert!(server.mails().is_empty());
}

#[test]
fn a_name_revokes_the_grant_that_holds_although_an_ended_one_seems_newer() {
    let machine = Machine::with_clock_and_disk_of(48);
    let node = machine.home().start();
    machine.set_clock_ahead_by(86_400);
    node.grant("desk", "a2a", &[]);
    node.run(&["grants", "revoke", "desk"]).ok();
    machine.set_clock_ahead_by(0);
    let client = node.grant("desk", "a2a", &[]);
    assert_eq!(client.post("message/send", message(search("a"))).status, 200);
    node.run(&["grants", "revoke", "desk"]).ok();
    assert_eq!(client.post("message/send", message(search("a"))).status, 401);
}
