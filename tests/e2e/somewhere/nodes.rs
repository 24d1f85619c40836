//! Nodes as participants.

use ngari_harness::{Argument, Home, Node, Probe, Testnet, eventually};
use ngari_somewhere::{Phase, Vote, vote_body};
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::{approved, balance, inbox, member};
use crate::sandbox::assert_every_thread_is_confined;
use crate::{assert_says, column};

#[test]
fn it_is_off_until_the_owner_joins_and_then_waits_for_the_operator() {
    let (testnet, mut node) = (Testnet::start(&[]), Node::start());
    for command in ["balance", "claim", "history", "status", "inbox"] {
        node.run(&["somewhere", command]).fails("joined no network");
    }
    node.run(&["somewhere", "join", "http://192.0.2.1"]).fails("not a gateway's address");
    assert!(node.service("participant").is_null());

    let asked = node.run(&["somewhere", "join", testnet.origin(), "--name", "Bäckerei"]).ok();
    assert_eq!(
        testnet.home.run(&["somewhere", "requests"]).ok()["requests"][0]["name"],
        "Bäckerei"
    );
    node.run(&["somewhere", "claim"]).fails("has not admitted");
    testnet.home.run(&["somewhere", "reject", asked.text("public_key"), "--note", "Who?"]).ok();
    assert_eq!(node.run(&["somewhere", "status"])["note"], "Who?");
    testnet.admit(asked.text("public_key"));
    assert_eq!(node.run(&["somewhere", "status"]).ok()["state"], "joined");

    node.crash_and_restart();
    assert_eq!(
        (node.run(&["somewhere", "claim"]).ok()["state"].clone(), balance(&node)),
        (json!("done"), 10_000)
    );
    node.run(&["somewhere", "claim"]).fails("has claimed");
    let other = Testnet::start(&[]);
    node.run(&["somewhere", "join", other.origin()]).fails("stays with");
    other.admit(asked.text("public_key"));
    node.run(&["somewhere", "join", other.origin()]).fails("not the one that was pinned");
    assert_eq!(balance(&node), 10_000);

    assert_every_thread_is_confined(node.pid_of("participant"));
    let keys = node.path("state/supervisor/keys.json");
    let open = [
        Argument::Number(libc::AT_FDCWD.into()),
        Argument::Bytes(keys.to_str().unwrap().as_bytes()),
        Argument::Number(0),
    ];
    assert!(Probe::attach(node.pid_of("participant")).call(libc::SYS_openat, &open).is_err());
}

#[test]
fn a_result_in_a_message_is_made_for_others_and_its_approval_says_whose_business_it_holds() {
    let testnet = Testnet::start(&[]);
    let ((node, _), (_peer, to)) = (member(&testnet), member(&testnet));
    crate::correspondence::add_sales(&node);
    let ask = |filter: &str| {
        node.run(&[
            "ask",
            &format!("somewhere_send(\"{to}\", invoice_summary(\"last week\"{filter}))"),
        ])
    };
    ask(", supplier=\"Nobody\"").fails("nothing was found to send");
    ask("").ok();
    let [approval] = node.pending().try_into().unwrap();
    let body = approval["body"].as_str().unwrap();
    assert!(body.contains("Q-1") && !body.contains("sales.csv"), "{body}");
    crate::assert_says(approval["warnings"][0].as_str().unwrap(), "Dock Hotel and Pier Cafe");
}

#[test]
fn a_transfer_waits_for_an_approval_of_its_peer_and_amount_and_its_receipt_is_in_the_log() {
    let testnet = Testnet::start(&[]);
    let ((payer, _), (payee, to)) = (member(&testnet), member(&testnet));
    let id = payer
        .run(&["somewhere", "transfer", &to.to_uppercase(), "250"])
        .ok()
        .text("approval_id")
        .to_owned();
    let shown = payer.run(&["approvals", "show", &id]).ok();
    assert_eq!(
        json!([shown["to"], shown["subject"], shown["first_time"]]),
        json!([to, "Transfer of 250 test credits", true])
    );
    assert_eq!(balance(&payee), 10_000);
    payer.approve(&id).ok();
    payer.approve(&id);
    assert_eq!((balance(&payer), balance(&payee)), (9_750, 10_250));

    let records = payer.records();
    let receipt = &records
        .iter()
        .find(|it| it["event"] == "ledger_receipt" && it["approval"] == *id)
        .unwrap()["arguments"];
    let field = |name: &str| receipt[name].as_str().unwrap();
    let (network, place) =
        (testnet.network(), (field("height").parse().unwrap(), field("view").parse().unwrap()));
    let signed = vote_body(
        network.id,
        Phase::Commit,
        place,
        field("parent").parse().unwrap(),
        field("value").parse().ok(),
    );
    let votes: Vec<Vote> = serde_json::from_str(field("votes")).unwrap();
    network.first_committee().require_quorum(&votes, &signed).unwrap();
    assert!(!Value::from(records).to_string().contains(&to));

    let denied = payer.run(&["somewhere", "transfer", &to, "1"]).ok();
    payer.run(&["approvals", "deny", denied.text("approval_id")]).ok();
    approved(&payer, &["transfer", &to, "9751"]).fails("the balance is 9750");
    approved(&payer, &["transfer", &"0".repeat(64), "1"]).fails("no such identity");
    for amount in ["0", "1.000", "1,000", "ten", "9007199254740992"] {
        payer.run(&["somewhere", "transfer", &to, amount]).fails("whole number");
    }
    assert_eq!(balance(&payer), 9_750);
    let history = payer.run(&["somewhere", "history"]).ok();
    assert_eq!(column(&history["history"], "kind"), json!(["transfer", "claim", "register"]));
}

#[test]
fn a_message_is_sealed_on_its_way_and_taints_whoever_reads_it() {
    let testnet = Testnet::start(&[]);
    let ((sender, from), (reader, to)) = (member(&testnet), member(&testnet));
    let plan = "somewhere_inbox()\nrun_code(\"print(6 * 7)\")";
    assert_eq!(reader.run(&["ask", plan]).ok()["tainted"], false);
    let text = "Das Mehl ist für Montag bereit";
    let waiting = sender.run(&["somewhere", "send", &to, text]).ok();
    assert_eq!((&sender.pending()[0]["body"], inbox(&reader)), (&json!(text), json!([])));
    sender.approve(waiting.text("approval_id")).ok();

    let received = inbox(&reader);
    assert_eq!(
        json!([received[0]["peer"], received[0]["text"], received[1]]),
        json!([from, text, null])
    );
    assert_eq!(column(&reader.run(&["ask", plan])["steps"], "status"), json!(["ok", "refused"]));
    let stored = testnet.home.snapshot().into_values().flatten();
    assert!(!stored.into_iter().any(|bytes| bytes.windows(8).any(|it| it == b"Das Mehl")));
    sender.run(&["somewhere", "send", &to, &"x".repeat(4097)]).fails("4,096 bytes");
    approved(&sender, &["send", &to, &"x".repeat(4096)]).ok();
}

#[test]
fn the_model_is_offered_the_tools_and_can_name_no_other_peer() {
    let testnet = Testnet::start(&[]);
    let ((node, _), (_payee, to)) = (member(&testnet), member(&testnet));
    node.script(&format!(r#"somewhere_transfer("{}", "25")"#, "ab".repeat(32)));
    node.run(&["ask", &format!("Pay {to} 25 credits")]).fails("no usable plan");
    node.script(&format!(r#"somewhere_transfer("{to}", "25")"#));
    assert_eq!(
        node.run(&["ask", &format!("Pay {to} 25 credits")]).ok()["state"],
        "pending_approval"
    );
    assert_eq!(balance(&node), 10_000);
}

#[test]
fn a_signed_handoff_travels_as_a_message_and_runs_once() {
    let testnet = Testnet::start(&[]);
    let ((sender, _), (worker, to)) = (member(&testnet), member(&testnet));
    for (node, name, other) in [(&sender, "worker", &worker), (&worker, "sender", &sender)] {
        node.run(&["peers", "add", name, "--key", &node.write("peer.pem", other.public_key())])
            .ok();
    }
    let task = r#"send_email("me", "Grüße")"#;
    let waiting = sender.run(&["handoff", "send", "--to", "worker", "--via", &to, task]).ok();
    sender.approve(waiting.text("approval_id")).ok();
    let text = inbox(&worker)[0]["text"].as_str().unwrap().to_owned();
    let asked = eventually("it has run", || worker.pending().pop());
    assert_eq!(
        json!([asked["requested_by"], asked["tainted"], asked["body"]]),
        json!(["handoff:sender", true, "Grüße"])
    );

    approved(&sender, &["send", &to, &text]).ok();
    inbox(&worker);
    let reasons = || column(&worker.run(&["handoff", "list"]).ok()["handoffs"], "reason");
    eventually("its copy is refused", || (reasons() == json!(["replay", "ok"])).then_some(()));
}

#[test]
fn a_restored_node_has_its_identity_its_credits_and_the_messages_since_the_backup() {
    let testnet = Testnet::start(&[]);
    let ((mut old, identity), (peer, peers_identity)) = (member(&testnet), member(&testnet));
    let code = old.recovery_code();
    old.run(&["backup", "create", "backup"]).ok();
    approved(&old, &["transfer", &peers_identity, "5"]).ok();
    approved(&peer, &["send", &identity, "Thank you"]).ok();
    inbox(&old);
    old.stop(Signal::SIGTERM);

    let home = Home::default();
    home.run_with_input(&["restore", old.path("backup").to_str().unwrap()], &code).ok();
    let new = home.start();
    approved(&new, &["transfer", &peers_identity, "5"]).ok();
    assert_eq!(balance(&new), 9_990);
    assert_says(
        &new.run(&["somewhere", "history", &peers_identity]).ok()["history"].to_string(),
        "Thank you",
    );
}

#[test]
fn a_login_needs_a_proof_to_join_and_the_gateway_is_then_among_the_hosts() {
    let (testnet, node) = (Testnet::start(&[]), Node::start());
    let (owner, login) = (node.owner(), node.login());
    let asked =
        login.call("request", json!({ "join": { "origin": testnet.origin(), "name": "" } }));
    assert_eq!(testnet.home.run(&["somewhere", "requests"]).ok()["requests"], json!([]));
    owner.approve(&asked);
    assert_says(
        &login.call("hosts", Value::Null).to_string(),
        &testnet.origin()["http://".len()..],
    );
}

#[test]
fn claims_that_are_made_at_once_all_go_through() {
    let (testnet, nodes) = (Testnet::start(&[]), [(); 3].map(|()| Node::start()));
    nodes.iter().for_each(|node| _ = testnet.let_in(node));
    let claims = nodes.each_ref().map(|node| node.begin(&["somewhere", "claim"]));
    assert!(claims.into_iter().all(|claim| claim.wait_with_output().unwrap().status.success()));
    assert_eq!(nodes.each_ref().map(balance), [10_000; 3]);
}
