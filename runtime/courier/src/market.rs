//! Prices from the providers that the owner has turned on. The whole watch list is asked for at
//! once, so a provider cannot tell which symbol a model wanted.

use std::collections::HashMap;

use jiff::Timestamp;
use jiff::civil::Date;
use ngari_messages::accounts::{Accounts, Provider, Quote};
use rust_decimal::Decimal;
use serde::Deserialize;
use ureq::Agent;

use crate::web::{self, said, text_of};

pub(crate) const ECB: &str = "https://www.ecb.europa.eu";
pub(crate) const TWELVE_DATA: &str = "https://api.twelvedata.com";

pub(crate) type Quotes = Vec<(String, Result<Quote, String>)>;

/// How much of each currency a euro buys.
struct Rates(Timestamp, HashMap<String, Decimal>);

/// An answer of `/quote`. A failure has only the message.
#[derive(Deserialize)]
struct Stock {
    close: Option<Decimal>,
    currency: Option<String>,
    last_quote_at: Option<i64>,
    timestamp: Option<i64>,
    message: Option<String>,
}

fn rates(agent: &Agent, base: &str) -> Result<Rates, String> {
    let text = text_of(
        agent.get(format!("{base}/stats/eurofxref/eurofxref-daily.xml")).call().map_err(said)?,
    )?;
    let strange = || "its answer holds no rates".to_owned();
    let document = roxmltree::Document::parse(&text).map_err(|_| strange())?;
    let day: Date = document
        .descendants()
        .find_map(|it| it.attribute("time")?.parse().ok())
        .ok_or_else(strange)?;
    // The rates are those of about ten past two in Frankfurt.
    let time = day.at(14, 10, 0, 0).in_tz("Europe/Berlin").map_err(said)?.timestamp();
    let rate = |it: roxmltree::Node| {
        Some((it.attribute("currency")?.to_owned(), it.attribute("rate")?.parse().ok()?))
    };
    Ok(Rates(
        time,
        document.descendants().filter_map(rate).chain([("EUR".into(), Decimal::ONE)]).collect(),
    ))
}

/// The two currencies of `EUR/USD`.
fn pair(symbol: &str) -> Option<(&str, &str)> {
    symbol.split_once('/').filter(|(base, counter)| base.len() == 3 && counter.len() == 3)
}

impl Rates {
    fn quote(&self, (base, counter): (&str, &str)) -> Result<Quote, String> {
        let rate = |code: &str| self.1.get(code).ok_or(format!("the ECB has no rate for {code}"));
        let price = rate(counter)?.checked_div(*rate(base)?).and_then(|it| it.round_sf(6));
        let source = if base == "EUR" {
            "the ECB's reference rates"
        } else {
            "the ECB's reference rates, through the euro"
        };
        let price = price.ok_or("the ECB's rate is no number")?.normalize().to_string();
        Ok(Quote { price, currency: counter.into(), source: source.into(), time: self.0 })
    }
}

fn stock(agent: &Agent, base: &str, key: Option<&str>, symbol: &str) -> Result<Quote, String> {
    let key = format!("apikey {}", key.ok_or("market.key is not set")?);
    let request =
        agent.get(format!("{base}/quote")).query("symbol", symbol).header("authorization", key);
    let found: Stock =
        serde_json::from_str(&text_of(request.call().map_err(said)?)?).map_err(said)?;
    let time =
        found.last_quote_at.or(found.timestamp).and_then(|it| Timestamp::from_second(it).ok());
    match (found.close, found.currency.as_deref().or(pair(symbol).map(|it| it.1)), time) {
        (Some(price), Some(currency), Some(time)) => Ok(Quote {
            price: price.normalize().to_string(),
            currency: said(currency),
            source: "Twelve Data".into(),
            time,
        }),
        _ => Err(said(
            found.message.unwrap_or("its answer lacks a price, a currency or a time".into()),
        )),
    }
}

pub(crate) fn fetch(accounts: &Accounts, key: Option<String>) -> Quotes {
    let (agent, has) = (web::for_an_account(), |provider| accounts.providers.contains(&provider));
    let base = |own| accounts.mirror.as_deref().unwrap_or(own).trim_end_matches('/');
    let ecb = std::cell::LazyCell::new(|| rates(&agent, base(ECB)));
    let quote = |symbol: &str| match pair(symbol).filter(|_| has(Provider::Ecb)) {
        Some(pair) => {
            ecb.as_ref().map_err(|cause| format!("the ECB gave no rates: {cause}"))?.quote(pair)
        }
        None if has(Provider::TwelveData) => {
            stock(&agent, base(TWELVE_DATA), key.as_deref(), symbol)
                .map_err(|cause| format!("Twelve Data gave no price: {cause}"))
        }
        None => Err("market.provider names none that has it".into()),
    };
    accounts.watch.iter().map(|symbol| (symbol.clone(), quote(symbol))).collect()
}
