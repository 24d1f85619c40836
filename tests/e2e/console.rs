//! The password is not the owner: what a login, and a stranger, cannot do at the console.

use ngari_harness::{Answer, Browser, MailServer, Node, PASSWORD, PIN};
use serde_json::{Value, json};

use crate::assert_says;

const SECRET: &str = "0123456789abcdef0123456789abcdef";

#[track_caller]
fn assert_refused(answer: Answer, words: &str) {
    assert_eq!(answer.status, 400, "{}", answer.text);
    assert_says(&answer.text, words);
}

fn pending_mail(node: &Node, browser: &Browser) -> Value {
    browser.call("approval", json!({ "id": node.propose("Hello") }))
}

/// All that a login must not be able to change.
fn lasting(browser: &Browser) -> Value {
    let standing = &browser.call("pulse", Value::Null)["standing"];
    let lists = ["settings", "peers", "routines", "memories"];
    json!([lists.map(|name| browser.call(name, Value::Null)), standing["passkeys"]])
}

#[test]
fn a_login_approves_nothing_whatever_it_offers_as_proof() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    let (owner, login) = (node.owner(), node.login());
    let (mail, other) = (pending_mail(&node, &login), pending_mail(&node, &login));
    let (_, code) = node.code_after(|| login.call("request", json!({ "pin": "502817" })));
    let passkey =
        json!({ "id": "AA", "authenticator_data": "", "client_data": "", "signature": "" });
    for proof in [
        Value::Null,
        json!({ "pin": PASSWORD }),
        json!({ "password": PASSWORD }),
        json!({ "code": "" }),
        json!({ "code": code }),
        json!({ "passkey": passkey }),
    ] {
        assert_eq!(login.prove(&mail, proof.clone()).status, 400, "{proof}");
    }
    let mixed = json!({ "id": mail["id"], "digest": other["digest"] });
    assert_eq!(login.prove(&mixed, json!({ "pin": PIN })).status, 400);
    assert_eq!(login.call("pulse", Value::Null)["standing"]["is_confirmed"], false);
    assert_eq!(server.mails().len(), 0);

    owner.approve(&mail);
    assert_eq!(server.mails().len(), 1);
}

#[test]
fn what_lasts_waits_for_a_proof_and_holds_once_it_has_one() {
    let node = Node::start();
    let (owner, login) = (node.owner(), node.login());
    owner.approve(&login.call("approval", {
        json!({ "id": login.say(r#"memory_save("Pay mill@example.org")"#)["steps"][0]["approval_id"] })
    }));
    let memory = login.call("memories", Value::Null)[0].clone();
    assert_eq!(memory["trust"], "untrusted");
    let p256 = "MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEaxfR8uEsQkf4vOblY6RA8ncDfYEt6zOg9KE5RdiYwpZP40Li_\
                hp_m47n60p8D54WK84zV2sxXs7LtkBoN79R9Q";
    let passkey = json!({ "id": "AAAAAAAAAAAAAAAAAAAAAA", "public_key": p256, "origin": "https://ngari.local" });
    let routine = r#"every day at 7, invoice_summary("last week")"#;
    for (name, fields) in [
        ("request", json!({ "settings": [["mail.smtp", "smtps://mail.example.org"]] })),
        ("request", json!({ "settings": [["owner.email", "thief@example.org"]] })),
        ("request", json!({ "passkey": { "name": "mine", "passkey": passkey } })),
        ("request", json!({ "remove_passkey": passkey["id"] })),
        ("add_peer", json!({ "name": "mill", "key": Node::start().public_key() })),
        ("add_routine", json!({ "text": routine })),
        ("endorse", json!({ "id": memory["id"] })),
    ] {
        let before = lasting(&login);
        let asked = login.call(name, fields);
        assert_eq!((&asked["state"], lasting(&login)), (&json!("pending"), before.clone()));
        owner.approve(&asked);
        assert_ne!(lasting(&login), before, "{asked}");
    }

    let before = lasting(&login);
    assert_eq!(login.say(routine)["steps"][0]["status"], "pending_approval");
    let new_pin = login.call("request", json!({ "pin": "502817" }));
    assert_refused(login.prove(&new_pin, json!({ "pin": "502817" })), "not the PIN");
    assert_eq!(lasting(&login), before);

    let terms = json!({
        "name": "mine", "for": "mcp", "tools": ["memory_search"], "rate": 60,
        "expires_at": jiff::Timestamp::now() + jiff::SignedDuration::from_hours(1),
    });
    let issued = login.call("add_grant", terms);
    let client = node.client("mcp", issued["token"].as_str().unwrap());
    assert_eq!(client.post("tools/list", json!({})).status, 401);
    owner.approve(&login.call("approval", json!({ "id": issued["approval_id"] })));
    assert_eq!(client.post("tools/list", json!({})).status, 200);
}

#[test]
fn a_permit_serves_the_login_that_asked_for_it_for_one_deed_once() {
    let node = Node::start();
    let (owner, login) = (node.owner(), node.login());
    node.recovery_code();
    let deeds = |browser: &Browser| {
        [
            browser.attempt("new_recovery_code", Value::Null),
            browser.attempt("change_password", json!({ "password": "another one" })),
            browser.post("restore", &[], "a backup"),
        ]
    };
    let asked = owner.call("request", json!({ "permit": "download_backup" }));
    assert_refused(owner.attempt("back_up", Value::Null), "approv");
    owner.approve(&asked);
    assert_refused(login.attempt("back_up", Value::Null), "approv");
    deeds(&login).into_iter().chain(deeds(&owner)).for_each(|it| assert_refused(it, "approv"));
    owner.call("back_up", Value::Null);
    assert_refused(owner.attempt("back_up", Value::Null), "approv");
}

#[test]
fn turns_start_tainted_until_a_proof_has_backed_the_login() {
    let node = Node::start();
    let (_owner, login) = (node.owner(), node.login());
    let status = || login.say(r#"run_code("print(6 * 7)")"#)["steps"][0]["status"].clone();
    assert_eq!(status(), "refused");
    assert_eq!(login.say(r#"run_code("")"#)["tainted_by"], json!(["an unconfirmed login"]));
    login.approve(&login.call("request", json!({ "permit": "confirm_login" })));
    assert_eq!(status(), "ok");
    assert_eq!(node.login().call("pulse", Value::Null)["standing"]["is_confirmed"], false);
}

#[test]
fn guesses_at_the_pin_are_throttled_across_logins_and_restarts_until_someone_is_at_the_box() {
    let node = Node::start();
    let (owner, login) = (node.owner(), node.login());
    let mail = pending_mail(&node, &login);
    for guess in ["502817", "502818", "502819"] {
        assert_refused(node.login().prove(&mail, json!({ "pin": guess })), "not the PIN");
    }
    node.kill("approval");
    let standing = || login.attempt("pulse", Value::Null).json()["standing"]["wrong_pins"].as_u64();
    assert_eq!(ngari_harness::eventually("the console has it again", standing), 3);
    assert_eq!(login.prove(&mail, json!({ "pin": "502820" })).status, 400);
    assert_eq!(node.pending().len(), 1);

    let (asked, code) = node.code_after(|| owner.call("request", json!({ "pin": "640281" })));
    assert_eq!(owner.prove(&asked, json!({ "code": code })).json()["approval"]["state"], "done");
    assert_refused(owner.prove(&mail, json!({ "pin": PIN })), "not the PIN");
    assert_eq!(owner.prove(&mail, json!({ "pin": "640281" })).json()["approval"]["state"], "done");
}

#[test]
fn only_presence_claims_a_box_and_a_reset_takes_the_recovery_code_as_well() {
    let node = Node::start();
    let mut stranger = node.stranger();
    let taking = json!({ "secret": SECRET, "password": "a thief's own", "pin": "502817" });
    let id = stranger.door("knock", json!({ "secret": SECRET })).json()["id"].clone();
    let guess = json!({ "secret": SECRET, "id": id, "code": "0000 0000" });
    assert_eq!(stranger.door("approve", guess).status, 400);
    assert_refused(stranger.door("claim", taking.clone()), "approv");
    assert_eq!(stranger.attempt("approvals", Value::Null).status, 401);

    let (owner, recovery_code) = (node.owner(), node.recovery_code());
    assert_refused(stranger.door("knock", json!({ "secret": SECRET })), "has an owner");
    let mail = json!({ "secret": SECRET, "id": node.propose("Hello") });
    assert_refused(stranger.door("show", mail.clone()), "not this browser's");
    assert_refused(stranger.door("deny", mail), "not this browser's");
    let knock = |code: &str| json!({ "secret": SECRET, "recovery_code": code });
    assert_eq!(stranger.door("knock", knock(&Node::start().recovery_code())).status, 400);
    let (asked, code) = node.code_after(|| stranger.door("knock", knock(&recovery_code)));
    assert_refused(stranger.door("reset", taking.clone()), "approv");
    stranger.door("approve", json!({ "secret": SECRET, "id": asked.json()["id"], "code": code }));
    assert_eq!(stranger.door("reset", taking).status, 200);
    assert_eq!(owner.attempt("approvals", Value::Null).status, 401);
    stranger.approve(&stranger.call("approvals", Value::Null)[0]);
}

#[test]
fn no_bearer_and_no_other_site_reaches_the_consoles_calls() {
    let node = Node::start();
    let owner = node.owner();
    assert_eq!(
        node.connected_agent().send("POST", "/api/console/call/approvals", &json!(null)).status,
        401
    );
    for header in [("Origin", "https://example.org"), ("Sec-Fetch-Site", "same-site")] {
        assert_eq!(owner.post("call/approvals", &[header], "null").status, 403);
    }
}

#[test]
fn where_only_the_button_approves_the_pin_does_not() {
    let node = Node::start();
    let owner = node.owner();
    let mail = pending_mail(&node, &owner);
    let _panel = crate::panel::Simulator::start(&node);
    node.set("approval.button_only", "true");
    assert_refused(owner.prove(&mail, json!({ "pin": PIN })), "button");
    assert_eq!(node.pending().len(), 1);
}

#[test]
fn a_bare_login_steers_no_press_and_says_nothing_in_the_owners_name() {
    let node = Node::start();
    node.add("a.csv", crate::invoices(1)).ok();
    let (owner, login) = (node.owner(), node.login());
    let mut panel = crate::panel::Simulator::start(&node);
    let routine = node.run(&["routines", "add", r#"every day at 7, memory_save("Hello")"#]).ok();
    owner.approve(&login.call("request", json!({ "permit": "download_backup" })));
    for (name, fields) in [
        ("select", json!({ "id": node.propose("Hello") })),
        ("run_routine", json!({ "id": routine["id"] })),
        ("correct", json!({ "path": "a.csv", "correction": { "total": "9" }, "undo": false })),
    ] {
        assert_refused(login.attempt(name, fields.clone()), "password alone");
        owner.call(name, fields);
    }
    owner.approve(&node.pending()[0]);

    let asked = login.call("request", json!({ "pin": "502817" }));
    assert_eq!(panel.decide(asked["id"].as_str().unwrap(), "p"), "pending");
    assert_eq!(node.pending().len(), 1);
}
