//! A node behind a gateway that lies, or loses what it carries.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ngari_harness::{Client, Node, Testnet, Wallet, Web, eventually, response};
use ngari_sealed_box::BoxSecret;
use ngari_somewhere::mail::Action;
use ngari_somewhere::{Key, Secret, to_value};
use serde_json::{Value, json};

use super::{approved, balance, hand_over, inbox, member};
use crate::{assert_says, column};

/// From the route, the request, and a way to pass it on, it makes the whole response.
type Conduct = Box<dyn FnMut(&str, &str, &dyn Fn() -> (u16, Value)) -> Vec<u8> + Send>;

struct Front {
    testnet: Testnet,
    conduct: Arc<Mutex<Conduct>>,
    web: Web,
}

fn answer((status, body): (u16, Value)) -> Vec<u8> {
    response(&format!("{status} Whatever"), body.to_string())
}

impl Front {
    fn start() -> Self {
        let conduct = Arc::new(Mutex::<Conduct>::new(Box::new(|_, _, pass| answer(pass()))));
        let (behind, acting) = (Arc::new(Mutex::new(String::new())), conduct.clone());
        let url = behind.clone();
        let web = Web::start(move |request| {
            let client = Client::new(&(url.lock().unwrap().clone() + &request.path), "");
            let pass = || {
                let method = if request.body.is_empty() { "GET" } else { "POST" };
                let answer = client.request(method, &[], &request.body);
                (answer.status, answer.json())
            };
            acting.lock().unwrap()(&request.path, &request.body, &pass)
        });
        let testnet = Testnet::start(&["--origin", &web.url]);
        *behind.lock().unwrap() = testnet.url();
        Self { testnet, conduct, web }
    }

    fn act(
        &self,
        conduct: impl FnMut(&str, &str, &dyn Fn() -> (u16, Value)) -> Vec<u8> + Send + 'static,
    ) {
        *self.conduct.lock().unwrap() = Box::new(conduct);
    }

    /// Changes each answer in which `pointer` leads somewhere.
    fn alter(&self, pointer: &'static str, mut change: impl FnMut(&mut Value) + Send + 'static) {
        self.act(move |_, _, pass| {
            let (status, mut body) = pass();
            body.pointer_mut(pointer).into_iter().for_each(&mut change);
            answer((status, body))
        });
    }

    fn be_honest(&self) {
        self.act(|_, _, pass| answer(pass()));
    }

    fn submissions(&self) -> Vec<String> {
        let all = self.web.requests().into_iter();
        all.filter(|it| it.path.ends_with("/submit") && it.body.contains("transfer"))
            .map(|it| it.body)
            .collect()
    }
}

fn until_settled(node: &Node) -> Value {
    let latest = || node.run(&["somewhere", "history"])["history"][0].clone();
    eventually("it is settled", || {
        Some(latest()).filter(|it| it["state"].is_string() && it["state"] != "unsettled")
    })
}

#[test]
fn no_altered_proof_gives_a_balance() {
    let front = Front::start();
    let (node, _) = member(&front.testnet);
    let refused = |cause| node.run(&["somewhere", "balance"]).fails(cause);
    let list = |value: &mut Value| value.as_array_mut().unwrap().clone();
    front.alter("/proofs", |proofs| {
        (0..2).for_each(|at| proofs[at]["value"]["amount"] = json!(99_999))
    });
    refused("does not lead to the certified root");
    front.alter("/proofs", move |proofs| *proofs = json!([list(proofs)[0]]));
    refused("exactly the keys");
    front.alter("/proofs", move |proofs| *proofs = json!([list(proofs), list(proofs)].concat()));
    refused("exactly the keys");
    front.alter("/votes", |votes| votes[2] = votes[0].clone());
    refused("voted twice");
    front.alter("/votes", move |votes| *votes = json!(list(votes)[..2]));
    refused("fewer than three");
    front.alter("/checkpoint/height", |height| *height = json!(2.0));
    refused("does not verify");

    let validators = [1, 2, 3].map(|it| front.testnet.secret(&format!("validator-{it}")));
    let strangers = [1, 2, 3].map(|it| Secret::from_seed(&[it; 32]));
    for (signers, field, value, cause) in [
        (strangers, "height", json!(2), "not a member's"),
        (validators.clone(), "height", json!(1), "height is lower"),
        (validators.clone(), "head", json!("0".repeat(64)), "head differs"),
        (validators.clone(), "revisions_root", json!("0".repeat(64)), "state differs"),
        (validators, "network", json!("0".repeat(64)), "another network"),
    ] {
        front.be_honest();
        balance(&node);
        node.kill("participant");
        front.alter("", move |body| {
            if body["checkpoint"].is_object() {
                body["checkpoint"][field] = value.clone();
                body["votes"] =
                    to_value(&signers.each_ref().map(|it| it.vote(&body["checkpoint"])));
            }
        });
        refused(cause);
    }

    let mut first = None;
    front.alter("", move |body| {
        if body["checkpoint"].is_object() {
            *body = first.get_or_insert(body.clone()).clone();
        }
    });
    assert_eq!(balance(&node), 10_000);
    refused("answers another request");
    let elsewhere = Web::start(|_| response("200 OK", "{}"));
    let redirect = format!("307 Elsewhere\r\nlocation: {}/", elsewhere.url);
    front.act(move |_, _, _| response(&redirect, ""));
    refused("no redirect is followed");
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn a_replaced_key_does_not_count_again_by_leaving_its_handover_out() {
    let front = Front::start();
    let (node, _) = member(&front.testnet);
    hand_over(&front.testnet);
    assert_eq!(balance(&node), 10_000);
    let signers = [2, 3, 4].map(|it| front.testnet.secret(&format!("validator-{it}")));
    front.alter("", move |body| {
        if body["checkpoint"].is_object() {
            body["membership"] = json!([]);
            body["checkpoint"]["membership_root"] = json!(ngari_somewhere::hash(&json!([])));
            body["votes"] = to_value(&signers.each_ref().map(|it| it.vote(&body["checkpoint"])));
        }
    });
    node.run(&["somewhere", "balance"]).fails("leaves out a handover");
}

#[test]
fn a_changed_genesis_and_a_challenge_for_anything_else_are_refused() {
    let (front, node) = (Front::start(), Node::start());
    let genesis = front.testnet.network().id.to_string();
    let join = || node.run(&["somewhere", "join", front.testnet.origin(), "--genesis", &genesis]);
    front.alter("/audience", |it| *it = json!("https://example.org"));
    join().fails("another origin");
    front.alter("/signing_prefix", |it| *it = json!("{\"actor\":"));
    join().fails("no admission");
    front.be_honest();
    front.testnet.admit(join().ok().text("public_key"));
    front.alter("/connection/genesis/faucet/amount", |it| *it = json!(5));
    join().fails("not the one that was pinned");
    front.be_honest();
    assert_eq!(join().ok()["state"], "joined");
}

#[test]
fn a_lost_reply_and_a_crash_pay_once_with_the_same_bytes() {
    let front = Front::start();
    let ((mut node, _), payee) = (member(&front.testnet), Wallet::funded(&front.testnet));
    let mut is_gone = false;
    front.act(move |route, _, pass| {
        is_gone |= route.ends_with("/submit");
        Some(answer(pass())).filter(|_| !is_gone).unwrap_or_default()
    });
    let to = payee.actor.to_string();
    let outcome = approved(&node, &["transfer", &to, "7"]);
    assert_eq!((outcome.text("state"), payee.balance()), ("unknown", 10_007));
    approved(&node, &["transfer", &to, "7"]).fails("an earlier write is not known");

    node.crash_and_restart();
    front.be_honest();
    assert_eq!(until_settled(&node)["state"], "done");
    assert_eq!((balance(&node), payee.balance()), (9_993, 10_007));
    let sent = front.submissions();
    assert!(sent.len() > 2 && sent.iter().all(|it| *it == sent[0]));
}

#[test]
fn neither_a_false_receipt_nor_a_false_refusal_settles_a_transfer() {
    let front = Front::start();
    let ((node, _), payee) = (member(&front.testnet), Wallet::funded(&front.testnet));
    let (to, anothers) = (payee.actor.to_string(), payee.pay(payee.actor, 1));
    let mut lies = 0;
    front.act(move |route, body, pass| {
        if !route.ends_with("/submit") {
            return answer(pass());
        }
        let mut forged = to_value(&anothers);
        lies += 1;
        match lies % 3 {
            0 => {
                return answer((409, json!({ "error": "STATE_CONFLICT", "message": "Ask again" })));
            }
            1 => forged["proposal"]["transaction"] = serde_json::from_str(body).unwrap(),
            _ => {}
        }
        answer((200, forged))
    });
    assert_eq!(approved(&node, &["transfer", &to, "7"])["state"], "unknown");
    assert_eq!(balance(&node), 10_000);

    // Its dependency moves on, which a proof shows.
    payee.pay(payee.actor, 1);
    let settled = until_settled(&node);
    assert_says(settled["cause"].as_str().unwrap(), "can never be committed");
    front.be_honest();
    approved(&node, &["transfer", &to, "7"]).ok();
    assert_eq!(payee.balance(), 10_007);
}

#[test]
fn no_message_is_sealed_to_a_key_that_is_substituted_changed_or_all_zero() {
    let front = Front::start();
    let (node, _) = member(&front.testnet);
    let (peer, thief) = (Wallet::funded(&front.testnet), Wallet::funded(&front.testnet));
    let publishing = |key| Action::PublishKey { key };
    let [own, other] = [1, 2].map(|it| BoxSecret::from_seed(&[it; 32]).key());
    let send = || approved(&node, &["send", &peer.actor.to_string(), "Hello"]);
    send().fails("published no encryption key");
    assert_eq!(peer.post("/v1/messages", &peer.posting(&publishing(own))).status, 200);

    let bind = |record| front.alter("/binding", move |binding| *binding = to_value(&record));
    front.alter("/binding/message/data/key", move |key| *key = json!(other));
    send().fails("signature is wrong");
    bind(thief.record(&publishing(other)));
    send().fails("not signed by the peer's original key");
    bind(peer.record(&publishing(Key([0; 32]))));
    send().fails("all zero");
    front.be_honest();
    send().ok();
    bind(peer.record(&publishing(other)));
    send().fails("has changed");
    assert_eq!(front.web.requests().iter().filter(|it| it.body.contains("sender_box")).count(), 1);
}

#[test]
fn a_message_under_anothers_name_is_refused_and_a_repeated_one_is_kept_once() {
    let front = Front::start();
    let ((sender, _), (reader, to)) = (member(&front.testnet), member(&front.testnet));
    front.alter("/items/0/message/actor", |actor| *actor = json!("0".repeat(64)));
    approved(&sender, &["send", &to, "Hello"]).ok();
    reader.run(&["somewhere", "inbox"]).fails("signature is wrong");
    front.alter("/items", |items| {
        let once = items.as_array().unwrap().clone();
        *items = json!([once.clone(), once].concat());
    });
    assert_eq!(column(&inbox(&reader), "text"), json!(["Hello"]));
}

#[test]
fn nothing_is_sent_to_a_gateway_during_the_pause_that_it_has_asked_for() {
    let front = Front::start();
    let (node, _) = member(&front.testnet);
    let busy =
        |seconds: u32| response(&format!("429 Too Many Requests\r\nretry-after: {seconds}"), "");

    // A short pause is waited out. This gateway refuses for good once a request comes too early.
    let (mut refused_at, mut was_early) = (None::<Instant>, false);
    front.act(move |route, _, pass| match refused_at {
        None if route.ends_with("/submit") => {
            refused_at = Some(Instant::now());
            busy(3)
        }
        _ => {
            was_early |= refused_at.is_some_and(|time| time.elapsed() < Duration::from_secs(3));
            if was_early { response("403 Forbidden", "") } else { answer(pass()) }
        }
    });
    let payee = Wallet::funded(&front.testnet).actor.to_string();
    approved(&node, &["transfer", &payee, "7"]).ok();
    assert_eq!(balance(&node), 9_993);

    front.act(move |_, _, _| busy(600));
    node.run(&["somewhere", "balance"]).fails("does not answer");
    let sent = front.web.requests().len();
    node.run(&["somewhere", "balance"]).fails("has asked for a pause");
    assert_eq!(front.web.requests().len(), sent);
}
