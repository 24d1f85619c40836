//! `market_quote`, from stand-ins for the providers and from a price list.

use ngari_harness::{Node, Web, response};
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
