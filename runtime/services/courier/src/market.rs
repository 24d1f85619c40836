//! Fetches one price from the providers that the owner has turned on.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::Date;
use ngari_courier_api::accounts::{Accounts, Provider, Quote};
use ngari_http_client::{said, text_of};
use rust_decimal::Decimal;
use serde::Deserialize;
use ureq::Agent;

pub(crate) const ECB: &str = "https://www.ecb.europa.eu";
pub(crate) const TWELVE_DATA: &str = "https://api.twelvedata.com";

/// The timeout for the ECB. Its file is small, and Twelve Data is not asked until it has arrived or
/// failed.
const ECB_TIME: Duration = Duration::from_secs(6);
const TOO_MANY_REQUESTS: u16 = 429;

#[derive(Clone)]
pub(crate) enum Failure {
    /// The provider has answered, and would answer the same again.
    NoPrice(String),
    /// The provider has not answered, and may do so next time.
    Unanswered(String),
    OutOfCredits {
        cause: String,
        retry_after: Option<Duration>,
    },
}

impl Failure {
    pub(crate) fn into_cause(self) -> String {
        let (Self::NoPrice(cause) | Self::Unanswered(cause) | Self::OutOfCredits { cause, .. }) =
            self;
        cause
    }

    /// Combines the failures of the first and the second provider.
    fn and(self, second: Self) -> Self {
        match (self, second) {
            (_, second @ Self::OutOfCredits { .. }) => second,
            (Self::NoPrice(one), Self::NoPrice(other)) => {
                Self::NoPrice(format!("{one}, and {other}"))
            }
            (one, other) => {
                Self::Unanswered(format!("{}, and {}", one.into_cause(), other.into_cause()))
            }
        }
    }
}

/// The providers, for one fetch of the watch list.
pub(crate) struct Providers {
    accounts: Accounts,
    twelve_data_key: Option<String>,
    agent: OnceLock<Agent>,
    /// One request gives the rates for all pairs.
    rates: OnceLock<Result<Rates, String>>,
}

/// How much of each currency a euro buys.
struct Rates {
    time: Timestamp,
    per_euro: HashMap<String, Decimal>,
}

/// An answer of `/quote`. A failure has only the code and the message, often with HTTP status 200.
#[derive(Deserialize)]
struct Stock {
    close: Option<Decimal>,
    currency: Option<String>,
    last_quote_at: Option<i64>,
    timestamp: Option<i64>,
    code: Option<u16>,
    message: Option<String>,
}

fn rates(agent: &Agent, base: &str) -> Result<Rates, String> {
    let request = agent.get(format!("{base}/stats/eurofxref/eurofxref-daily.xml"));
    let request = request.config().timeout_global(Some(ECB_TIME)).build();
    let text = text_of(request.call().map_err(said)?)?;
    let strange = || "its answer holds no rates".to_owned();
    let document = roxmltree::Document::parse(&text).map_err(|_| strange())?;
    let day: Date = document
        .descendants()
        .find_map(|it| it.attribute("time")?.parse().ok())
        .ok_or_else(strange)?;
    // The ECB sets its rates at about 14:10 in Frankfurt.
    let time = day.at(14, 10, 0, 0).in_tz("Europe/Berlin").map_err(said)?.timestamp();
    let rate = |it: roxmltree::Node| {
        Some((it.attribute("currency")?.to_owned(), it.attribute("rate")?.parse().ok()?))
    };
    let per_euro = document.descendants().filter_map(rate).chain([("EUR".into(), Decimal::ONE)]);
    Ok(Rates { time, per_euro: per_euro.collect() })
}

/// The two currencies of `EUR/USD`.
fn pair(symbol: &str) -> Option<(&str, &str)> {
    symbol.split_once('/').filter(|(base, counter)| base.len() == 3 && counter.len() == 3)
}

impl Rates {
    fn quote(&self, (base, counter): (&str, &str)) -> Result<Quote, String> {
        let rate =
            |code: &str| self.per_euro.get(code).ok_or(format!("the ECB has no rate for {code}"));
        let price = rate(counter)?.checked_div(*rate(base)?).and_then(|it| it.round_sf(6));
        let source = if base == "EUR" {
            "the ECB's reference rates"
        } else {
            "the ECB's reference rates, through the euro"
        };
        let price = price.ok_or("the ECB's rate is no number")?.normalize().to_string();
        Ok(Quote { price, currency: counter.into(), source: source.into(), time: self.time })
    }
}

fn stock(agent: &Agent, base: &str, key: Option<&str>, symbol: &str) -> Result<Quote, Failure> {
    let no_price = |cause: String| format!("Twelve Data gave no price: {}", said(cause));
    let unanswered = |cause| Failure::Unanswered(no_price(cause));
    let key = key.ok_or_else(|| Failure::NoPrice(no_price("market.key is not set".into())))?;
    let request = agent.get(format!("{base}/quote")).query("symbol", symbol);
    let response = request.header("authorization", format!("apikey {key}")).call();
    let response = response.map_err(said).map_err(unanswered)?;
    let status = response.status().as_u16();
    let retry_after = ngari_http_client::retry_after(&response);
    let found =
        text_of(response).and_then(|text| serde_json::from_str::<Stock>(&text).map_err(said));
    let code = found.as_ref().ok().and_then(|found| found.code).unwrap_or(status);
    if [status, code].contains(&TOO_MANY_REQUESTS) {
        let message = found.ok().and_then(|found| found.message);
        let cause =
            format!("Twelve Data: {}", said(message.as_deref().unwrap_or("too many requests")));
        return Err(Failure::OutOfCredits { cause, retry_after });
    }
    let found = found.map_err(unanswered)?;
    let time =
        found.last_quote_at.or(found.timestamp).and_then(|it| Timestamp::from_second(it).ok());
    match (found.close, found.currency.as_deref().or(pair(symbol).map(|it| it.1)), time) {
        (Some(price), Some(currency), Some(time)) => Ok(Quote {
            price: price.normalize().to_string(),
            currency: said(currency),
            source: "Twelve Data".into(),
            time,
        }),
        _ => {
            let cause =
                found.message.unwrap_or("its answer lacks a price, a currency or a time".into());
            Err(if code >= 500 { unanswered(cause) } else { Failure::NoPrice(no_price(cause)) })
        }
    }
}

impl Providers {
    pub(crate) fn new(accounts: Accounts, twelve_data_key: Option<String>) -> Self {
        Self { accounts, twelve_data_key, agent: OnceLock::new(), rates: OnceLock::new() }
    }

    fn base<'a>(&'a self, own: &'a str) -> &'a str {
        self.accounts.mirror.as_deref().unwrap_or(own).trim_end_matches('/')
    }

    fn agent(&self) -> &Agent {
        self.agent.get_or_init(ngari_http_client::for_an_account)
    }

    fn ecb_quote(&self, pair: (&str, &str)) -> Result<Quote, Failure> {
        match self.rates.get_or_init(|| rates(self.agent(), self.base(ECB))) {
            Ok(rates) => rates.quote(pair).map_err(Failure::NoPrice),
            Err(cause) => Err(Failure::Unanswered(format!("the ECB gave no rates: {cause}"))),
        }
    }

    /// A currency pair comes from the ECB if it has the pair, and everything else from Twelve Data.
    /// Returns `None` if Twelve Data would have to be asked and its credits are used up.
    pub(crate) fn quote(&self, symbol: &str, has_credits: bool) -> Option<Result<Quote, Failure>> {
        let is_on = |provider| self.accounts.providers.contains(&provider);
        let pair = pair(symbol).filter(|_| is_on(Provider::Ecb));
        let first_failure = match pair.map(|pair| self.ecb_quote(pair)) {
            Some(Ok(quote)) => return Some(Ok(quote)),
            Some(Err(failure)) => Some(failure),
            None => None,
        };
        if !is_on(Provider::TwelveData) {
            let none = || Failure::NoPrice("market.provider names none that has it".into());
            return Some(Err(first_failure.unwrap_or_else(none)));
        }
        if !has_credits {
            return None;
        }
        let quote =
            stock(self.agent(), self.base(TWELVE_DATA), self.twelve_data_key.as_deref(), symbol);
        Some(quote.map_err(|second| match first_failure {
            Some(first) => first.and(second),
            None => second,
        }))
    }
}
