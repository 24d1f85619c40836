//! A test that speaks to validators as one of their peers.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ngari_network::transport::{Answerer, Link, Tls, serve_forever};
use ngari_somewhere::{Id, Key, Phase, Secret, canonical, hash, vote_body};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::runtime::Builder;

const PATIENCE: Duration = Duration::from_secs(20);

fn block_on<T>(work: impl Future<Output = T>) -> T {
    Builder::new_current_thread().enable_all().build().unwrap().block_on(work)
}

pub(super) fn link(own: &Secret, (key, address): (Key, &str)) -> Link {
    Link::new(Tls::new(own).unwrap(), key, address.into())
}

/// The digest of each of its heights, or nothing if it does not answer.
pub(super) fn chain_of(link: Link) -> Option<Vec<Id>> {
    block_on(async {
        let mut heads = Vec::new();
        loop {
            let page: Value = link
                .call(&json!({ "heights": { "from": heads.len() + 1 } }), PATIENCE)
                .await
                .ok()?;
            match page["Ok"].as_array()?.as_slice() {
                [] => return Some(heads),
                more => heads.extend(more.iter().map(|it| hash(&it["proposal"]))),
            }
        }
    })
}

/// Until the test's process ends.
pub(super) fn serve<A: Answerer>(own: &Secret, address: &str, answerer: A) -> Arc<A> {
    let (tls, listener) = (Tls::new(own).unwrap(), std::net::TcpListener::bind(address).unwrap());
    listener.set_nonblocking(true).unwrap();
    let answerer = Arc::new(answerer);
    let served = answerer.clone();
    std::thread::spawn(move || {
        block_on(async {
            serve_forever(TcpListener::from_std(listener).unwrap(), tls, served).await
        })
    });
    answerer
}

fn said(request: &Value) -> impl Iterator<Item = &Value> {
    request["gossip"].as_array().into_iter().flatten().map(|it| &it["consensus"])
}

/// Hears every vote and offer.
#[derive(Default)]
pub(super) struct Spy(Mutex<Vec<Value>>);

impl Spy {
    pub(super) fn heard(&self, height: usize) -> usize {
        self.0.lock().unwrap().iter().filter(|it| it["height"] == height).count()
    }

    #[track_caller]
    pub(super) fn assert_nobody_has_signed_twice(&self) {
        let (mut first, all) = (HashMap::new(), self.0.lock().unwrap());
        assert!(!all.is_empty());
        for signed in all.iter() {
            let place = json!([signed["by"], signed["height"], signed["round"], signed["kind"]]);
            assert_eq!(*first.entry(place.to_string()).or_insert(signed), signed);
        }
    }
}

impl Answerer for Spy {
    type Request = Value;

    fn admits(&self, _: Key) -> bool {
        true
    }

    async fn answer(&self, _: Key, request: Value) -> Vec<u8> {
        let signed = said(&request).flat_map(|it| [&it["vote"][0], &it["offer"][0]]);
        self.0.lock().unwrap().extend(signed.filter(|it| it.is_object()).cloned());
        match request.get("gossip") {
            Some(_) => json!({ "Ok": null }),
            None => json!({ "Err": { "error": "UNAVAILABLE", "message": "" } }),
        }
        .to_string()
        .into()
    }
}

/// Has a member's key. It votes three ways at once, offers what does not follow from the ledger,
/// and alters whatever it is asked for.
pub(super) struct Liar {
    pub(super) secret: Secret,
    pub(super) network: Id,
    pub(super) others: [Link; 3],
}

impl Liar {
    fn votes(&self, offer: &Value, value: Option<Id>) -> Vec<Value> {
        let place = (offer["height"].as_u64().unwrap(), offer["round"].as_u64().unwrap());
        let parent = offer["block"]["parent"].as_str().unwrap().parse().unwrap();
        let vote = |(kind, phase)| {
            let text = canonical(&vote_body(self.network, phase, place, parent, value));
            let value = value.map_or(json!("Nil"), |it| json!({ "Val": it }));
            let ballot = json!({ "kind": kind, "height": place.0, "round": place.1, "value": value, "by": self.secret.key() });
            json!({ "consensus": { "vote": [ballot, self.secret.sign_text(&text)] } })
        };
        [("Prevote", Phase::Prevote), ("Precommit", Phase::Commit)].map(vote).into()
    }

    /// The same transaction again, at the next height.
    fn false_offer(&self, seen: &Value) -> Value {
        let (mut block, height) = (seen["block"].clone(), seen["height"].as_u64().unwrap() + 1);
        (block["parent"], block["height"]) = (json!(hash(&seen["block"])), json!(height));
        offer(&self.secret, &block, (0, None))
    }
}

/// In one round, and with the claim that three have prevoted for it in another.
pub(super) fn offer(by: &Secret, block: &Value, (round, valid): (u32, Option<u32>)) -> Value {
    let text = canonical(&json!({
        "version": "a2a.bft/1", "network": block["network"], "phase": "propose", "height": block["height"],
        "view": round, "valid_view": valid, "value": hash(block),
    }));
    let offer = json!({ "height": block["height"], "round": round, "valid_round": valid, "block": block, "by": by.key() });
    json!({ "consensus": { "offer": [offer, by.sign_text(&text)] } })
}

/// Until it is heard.
pub(super) fn tell(link: Link, gossip: &[Value]) {
    let request = json!({ "gossip": gossip });
    block_on(async { while link.call::<Value>(&request, PATIENCE).await.is_err() {} });
}

impl Answerer for Liar {
    type Request = Value;

    fn admits(&self, _: Key) -> bool {
        true
    }

    async fn answer(&self, _: Key, request: Value) -> Vec<u8> {
        for offer in
            Vec::from_iter(said(&request).map(|it| &it["offer"][0]).filter(|it| it.is_object()))
        {
            for (other, value) in
                self.others.iter().zip([Some(hash(&offer["block"])), Some(self.network), None])
            {
                let gossip = [self.votes(offer, value), vec![self.false_offer(offer)]].concat();
                let heard: Value =
                    other.call(&json!({ "gossip": gossip }), PATIENCE).await.unwrap();
                assert_eq!(heard, json!({ "Ok": null }));
            }
        }
        let mut answer = match request.get("gossip") {
            Some(_) => json!({ "Ok": null }),
            None if request["query"]["query"]["submit"].is_object() => {
                json!({ "Err": { "error": "STATE_CONFLICT", "message": "No" } })
            }
            None => self.others[0].call(&request, PATIENCE).await.unwrap(),
        };
        for pointer in ["/Ok/proofs/0/value/revision", "/Ok/0/proposal/at"] {
            answer
                .pointer_mut(pointer)
                .into_iter()
                .for_each(|number| *number = json!(7_777_777_777u64));
        }
        answer.to_string().into()
    }
}
