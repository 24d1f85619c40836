//! The limits on what a server answers.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use jiff::Timestamp;
use ngari_harness::{Dovecot, Home, Web, response};
use serde_json::json;

use super::{edge, padded, watching, with_a_node};
use crate::delegation::{delegate, go_between, landlord};

#[test]
fn of_a_price() {
    with_a_node(|node| {
        let web = Web::start(|request| {
            let price = r#"{"close": "1.00", "currency": "USD", "timestamp": 1772600400}"#;
            response(
                "200 OK",
                padded(price, request.path.split('S').nth(1).unwrap().parse().unwrap()),
            )
        });
        node.set("market.mirror", &web.url);
        node.set("market.provider", "twelvedata");
        node.set("market.key", "k");
        edge(48 << 20, "larger than", |it| {
            node.set("market.watch", &format!("S{it}"));
            node.tool("market_quote", json!({ "symbol": format!("S{it}") }))
        });
    });
}

#[test]
fn of_a_peers_answer() {
    with_a_node(|node| {
        let ((peer, client), length) = (landlord(), Arc::new(AtomicUsize::new(0)));
        let wanted = length.clone();
        let web = go_between(&client, move |text| padded(&text, wanted.load(Ordering::SeqCst)));
        let url = format!("{}/a2a", web.url);
        node.add_peer("landlord", &peer.public_key(), Some(&client.token), &["--url", &url]).ok();
        edge(1 << 20, "larger than", |it| {
            length.store(it, Ordering::SeqCst);
            delegate(node, "Notice?")
        });
    });
}

#[test]
fn of_a_fetched_mail() {
    let imap = Dovecot::start("plain", "secret", true);
    watching(Home::default().with("SSL_CERT_FILE", imap.certificate()).start(), |node| {
        let start = "From: mill@example.org\r\nSubject: Flour\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\nHello\r\n--b--\r\n";
        for length in [32 << 20, (32 << 20) + 1] {
            imap.deliver(Timestamp::now(), padded(start, length - 2) + "\r\n");
        }
        node.set("mail.imap", &imap.url("imaps"));
        node.set("mail.imap_password", "secret");
        let left_out = node.summary("last week")["left_out"].to_string();
        assert_eq!(left_out.matches("too large to fetch").count(), 1, "{left_out}");
        assert!(left_out.contains("still on the server"), "{left_out}");
        let check = node.run(&["accounts"])["accounts"][0]["detail"].to_string();
        assert!(check.contains("except 1 mail too large"), "{check}");
        assert_eq!(node.search("Hello").len(), 1, "{left_out}");
    });
}
