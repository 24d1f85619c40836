//! `market_quote`, from stand-ins for the providers and from a price list.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use ngari_harness::{Node, Web, eventually, response};
use serde_json::json;

use crate::assert_says;

const RATES: &str = "<gesmes:Envelope xmlns:gesmes='http://www.gesmes.org/xml/2002-08-01' \
    xmlns='http://www.ecb.int/vocabulary/2002-08-01/eurofxref'><Cube><Cube time='2026-03-04'>\
    <Cube currency='USD' rate='1.2500'/><Cube currency='GBP' rate='0.80000'/></Cube></Cube></gesmes:Envelope>";

fn providers() -> Web {
    Web::start(|request| match (&*request.path, request.header("authorization")) {
        ("/stats/eurofxref/eurofxref-daily.xml", None) => response("200 OK", RATES),
        ("/quote?symbol=IBM", Some("apikey k")) => response(
            "200 OK",
            r#"{"close": "251.30000", "currency": "USD", "timestamp": 1772600400}"#,
        ),
        _ => {
            response("200 OK", r#"{"code": 404, "message": "symbol not found", "status": "error"}"#)
        }
    })
}

#[test]
fn only_the_watch_list_is_fetched_and_only_once_a_provider_is_on() {
    let (web, node) = (providers(), Node::start());
    let quote = |symbol: &str| node.tool("market_quote", json!({ "symbol": symbol }));
    node.set("market.mirror", &web.url);
    node.set("market.watch", "eur/usd, USD/GBP, IBM, NOPE");
    quote("IBM").fails("market.provider");
    assert!(web.requests().is_empty());

    node.set("market.provider", "ecb, twelvedata");
    node.set("market.key", "k");
    quote("the wifi password").fails("neither the watch list");
    for (symbol, price, currency, time) in [
        ("EURUSD", "1.25", "USD", "2026-03-04T13:10:00Z"),
        ("usd/gbp", "0.64", "GBP", "2026-03-04T13:10:00Z"),
        ("ibm", "251.3", "USD", "2026-03-04T05:00:00Z"),
    ] {
        let said = quote(symbol).ok();
        let told = ["price", "currency", "time"].map(|field| &said["result"][field]);
        assert_eq!(told, [price, currency, time]);
        assert_says(said.text("text"), "days old");
    }
    quote("NOPE").fails("symbol not found");
    let asked: Vec<_> = web.requests().into_iter().map(|it| it.path).collect();
    assert_eq!(
        asked,
        ["/stats/eurofxref/eurofxref-daily.xml", "/quote?symbol=IBM", "/quote?symbol=NOPE"]
    );
}

#[test]
fn a_price_list_gives_its_latest_price_and_never_a_guess() {
    let node = Node::start();
    let list = "Symbol;Price;Currency;Date\nWheat;210,00;EUR;2026-03-01\nWheat;212,50;EUR;2026-03-04\nRye;ask;EUR;2026-03-04\n";
    node.add("prices.csv", list).ok();
    let quote = node.result("market_quote", json!({ "symbol": "wheat" }));
    assert_eq!([&quote["price"], &quote["source"]], ["212.50", "prices.csv, line 3"]);
    node.tool("market_quote", json!({ "symbol": "rye" })).fails("in doubt");
    let summary = node.summary("all time");
    assert_eq!(json!([summary["count"], summary["left_out"]]), json!([0, []]));
}

#[test]
fn a_pair_that_is_known_only_the_other_way_round_is_given_as_it_is_known() {
    let node = Node::start();
    node.add("rates.csv", "Symbol,Price,Currency,Date\nEUR/USD,1.1650,USD,2026-03-04\n").ok();
    let quote = |symbol: &str| node.tool("market_quote", json!({ "symbol": symbol }));
    assert_says(quote("usd/eur").ok().text("text"), "EUR/USD: 1.1650 USD");
    quote("USD/CHF").fails("USD/CHF");
}

#[test]
fn a_price_is_of_the_very_item_and_of_a_known_day_that_has_come() {
    let node = Node::start();
    let list = "Item,Unit,Price,Currency,Date\nMilk 1.5L,,2.00,EUR,2026-01-01\nMilk 15L,,18.00,EUR,2026-02-01\n\
        Eggs,,3.00,EUR,2026-01-01\nEggs,,4.00,EUR,03/04/2026\nRye,25kg,10.00,EUR,2026-01-01\nRye,25kg,12.00,EUR,2099-01-01\n";
    node.add("prices.csv", list).ok();
    let quote = |symbol: &str| node.tool("market_quote", json!({ "symbol": symbol }));
    assert_says(quote("milk 1.5l").ok().text("text"), "Milk 1.5L: 2.00 EUR");
    assert_says(quote("rye").ok().text("text"), "Rye (25kg): 10.00 EUR");
    quote("eggs").fails("is ambiguous");
}

const PRICE: &str = r#"{"close": "7.50", "currency": "USD", "timestamp": 1772600400}"#;

fn watching(web: &Web, providers: &str, symbols: &str) -> Node {
    let node = Node::start();
    node.set("market.mirror", &web.url);
    node.set("market.provider", providers);
    node.set("market.key", "k");
    node.set("market.watch", symbols);
    node
}

/// Twelve Data with eight credits, which gives `refusal` once they are spent.
fn counting_credits(refusal: Vec<u8>) -> (Web, Arc<AtomicUsize>) {
    let credits = Arc::new(AtomicUsize::new(8));
    let left = credits.clone();
    let web = Web::start(move |_| {
        match left.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |left| left.checked_sub(1)) {
            Ok(_) => response("200 OK", PRICE),
            Err(_) => refusal.clone(),
        }
    });
    (web, credits)
}

const TEN_SYMBOLS: &str = "A, B, C, D, E, F, G, H, I, J";

#[test]
fn symbols_past_a_minutes_credits_get_their_price_with_the_next_minutes() {
    let refusal =
        r#"{"code": 429, "message": "You have run out of API credits", "status": "error"}"#;
    let (web, credits) = counting_credits(response("200 OK", refusal));
    let node = watching(&web, "twelvedata", TEN_SYMBOLS);
    let quote = |symbol: &str| node.tool("market_quote", json!({ "symbol": symbol }));
    quote("I").fails("as soon as the provider allows");
    assert_eq!(web.requests().len(), 9);
    credits.store(8, Ordering::SeqCst);
    for symbol in ["J", "I", "A"] {
        assert_eq!(quote(symbol).ok()["result"]["price"], "7.5");
    }
    assert_eq!(credits.load(Ordering::SeqCst), 6);
}

#[test]
fn the_rest_of_the_watch_list_is_fetched_unasked_once_the_provider_allows() {
    let (web, credits) = counting_credits(response("429 Too Many\r\nretry-after: 3", ""));
    let node = watching(&web, "twelvedata", TEN_SYMBOLS);
    node.result("market_quote", json!({ "symbol": "A" }));
    credits.store(2, Ordering::SeqCst);
    eventually("both are fetched", || (credits.load(Ordering::SeqCst) == 0).then_some(()));
    assert_eq!(node.result("market_quote", json!({ "symbol": "J" }))["price"], "7.5");
}

#[test]
fn a_provider_is_not_asked_during_the_pause_that_it_has_asked_for() {
    let (web, _) = counting_credits(response("429 Too Many\r\nretry-after: 3600", ""));
    let node = watching(&web, "twelvedata", TEN_SYMBOLS);
    for symbol in ["I", "J"] {
        node.tool("market_quote", json!({ "symbol": symbol })).fails("too many requests");
    }
    assert_eq!(web.requests().len(), 9);
}

#[test]
fn a_pair_that_the_ecb_does_not_give_is_asked_of_the_other_provider() {
    for (rates, source_of_the_dollar) in [(RATES, "ECB"), ("Down for maintenance", "Twelve Data")] {
        let web = Web::start(move |request| {
            response("200 OK", if request.path.ends_with(".xml") { rates } else { PRICE })
        });
        let node = watching(&web, "ecb, twelvedata", "EUR/USD, BTC/USD");
        let quote = |symbol: &str| node.tool("market_quote", json!({ "symbol": symbol }));
        assert_says(quote("EUR/USD").ok().text("text"), source_of_the_dollar);
        assert_says(quote("BTC/USD").ok().text("text"), "7.5 USD, from Twelve Data");
        node.set("market.provider", "ecb");
        quote("BTC/USD").fails("the ECB");
    }
}

#[test]
fn a_question_is_answered_while_the_provider_is_silent() {
    let silence = Arc::new(Mutex::new(()));
    let gate = silence.clone();
    let web = Web::start(move |_| {
        drop(gate.lock());
        response("200 OK", PRICE)
    });
    let node = watching(&web, "twelvedata", TEN_SYMBOLS);
    node.add("prices.csv", "Symbol,Price,Currency,Date\nWheat,210.00,EUR,2026-03-01\n").ok();
    let quote = |symbol: &str| node.tool("market_quote", json!({ "symbol": symbol }));
    let held = silence.lock().unwrap();
    quote("J").fails("has not answered yet");
    assert_eq!(quote("wheat").ok()["result"]["price"], "210.00");
    drop(held);
    eventually("the price has come", || (quote("J")["result"]["price"] == "7.5").then_some(()));
}
