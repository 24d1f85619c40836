//! What the gateway has seen of its validators, minute by minute, and which releases it has run.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::routing::get;
use ngari_error::Fault;
use ngari_somewhere::{
    CHECKPOINT, CONSENSUS, Id, LEDGER, MEMBERSHIP, admission, archive, authority, links, mail,
    market, portable, profiles, programs, rules, webauthn,
};
use ngari_somewhere_api::network::now;
use ngari_store::{Store, Table};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::http::{Answer, Routes, Shared, ok};
use super::{Gateway, unwritten};

/// By the day since 1970.
const DAYS: Table<Day> = Table::new("availability");
/// When each version first ran.
const RELEASES: Table<u64> = Table::new("releases");
const INTERVAL: u64 = 60;
const MINUTES: u64 = 1440;
const RETENTION_DAYS: u64 = 30;
const MOST_SAMPLES: usize = 60;

/// By the minute since 1970: whether a quorum proved a read. One that is missing is unknown.
#[derive(Default, Serialize, Deserialize)]
struct Day(BTreeMap<u64, bool>);

#[derive(Serialize)]
struct Report {
    network: Id,
    interval_seconds: u64,
    retention_days: u64,
    observed_24h: u64,
    reachable_24h: u64,
    unknown_24h: u64,
    samples: Vec<Sample>,
    daily: Vec<Daily>,
}

#[derive(Serialize)]
struct Sample {
    at: u64,
    reachable: bool,
}

#[derive(Serialize)]
struct Daily {
    day: String,
    observed: u64,
    reachable: u64,
    unknown: u64,
}

pub(super) fn routes() -> Routes {
    let availability = async |State(it): Shared| {
        ok(report(&it.store, it.validators.network.id, now()).map_err(unwritten)?)
    };
    Routes::new().route("/v1/availability", get(availability)).route("/releases", get(releases))
}

/// The first of each minute stands.
fn note(store: &Store, at: u64, is_reachable: bool) -> Result<(), Fault> {
    let (minute, today) = (at / INTERVAL, at / INTERVAL / MINUTES);
    let mut day = store.get(&DAYS, &today.to_string())?.unwrap_or_default();
    let is_old = |key: &String| key.parse().is_ok_and(|it: u64| it + RETENTION_DAYS <= today);
    let earlier = if day.0.is_empty() { store.all(&DAYS)? } else { Vec::new() };
    day.0.entry(minute).or_insert(is_reachable);
    store.write(|batch| {
        earlier.iter().filter(|it| is_old(&it.0)).try_for_each(|it| batch.remove(&DAYS, &it.0))?;
        batch.put(&DAYS, &today.to_string(), &day)
    })
}

fn report(store: &Store, network: Id, now: u64) -> Result<Report, Fault> {
    let all = BTreeMap::from_iter(store.all(&DAYS)?.into_iter().flat_map(|(_, day)| day.0));
    let (end, today) = (now / INTERVAL + 1, now / INTERVAL / MINUTES);
    let counts = |from: u64, to: u64| {
        let observed = all.range(from..to).count() as u64;
        (observed, all.range(from..to).filter(|it| *it.1).count() as u64, to - from - observed)
    };
    let daily = |day: u64| {
        let (observed, reachable, unknown) = counts(day * MINUTES, end.min((day + 1) * MINUTES));
        let start =
            jiff::Timestamp::from_second((day * MINUTES * INTERVAL) as i64).unwrap_or_default();
        Daily { day: start.strftime("%F").to_string(), observed, reachable, unknown }
    };
    let first = (today + 1).saturating_sub(RETENTION_DAYS);
    let latest = all.range(first * MINUTES..end).rev().take(MOST_SAMPLES);
    let (observed_24h, reachable_24h, unknown_24h) = counts(end.saturating_sub(MINUTES), end);
    Ok(Report {
        network,
        interval_seconds: INTERVAL,
        retention_days: RETENTION_DAYS,
        observed_24h,
        reachable_24h,
        unknown_24h,
        samples: latest
            .map(|(minute, it)| Sample { at: minute * INTERVAL, reachable: *it })
            .collect(),
        daily: (first..=today).rev().map(daily).collect(),
    })
}

pub(super) fn note_release(store: &Store) -> Result<(), Fault> {
    let version = env!("CARGO_PKG_VERSION");
    store.put(&RELEASES, version, &store.get(&RELEASES, version)?.unwrap_or_else(now))
}

async fn releases(State(gateway): Shared) -> Answer {
    let mut all = gateway.store.all(&RELEASES).map_err(unwritten)?;
    all.sort_by_key(|it| std::cmp::Reverse(it.1));
    let each =
        all.into_iter().map(|(version, at)| json!({ "version": version, "first_run_at": at }));
    let protocols = [
        admission::VERSION,
        LEDGER,
        CONSENSUS,
        CHECKPOINT,
        MEMBERSHIP,
        mail::VERSION,
        programs::VERSION,
        rules::VERSION,
        market::VERSION,
        market::QUOTES,
        market::PERFORMANCE,
        authority::VERSION,
        authority::WORKER,
        authority::ACCOUNT_READ,
        webauthn::VERSION,
        links::VERSION,
        profiles::VERSION,
        portable::VERSION,
        archive::VERSION,
    ];
    ok(json!({ "releases": Vec::from_iter(each), "protocols": protocols }))
}

impl Gateway {
    pub(super) async fn observe_forever(self: Arc<Self>) {
        loop {
            let at = now();
            let is_reachable = self.read([self.actor()]).await.is_ok();
            note(&self.store, at, is_reachable).unwrap_or_else(|fault| tracing::error!("{fault}"));
            tokio::time::sleep(Duration::from_secs(INTERVAL - now() % INTERVAL)).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minute_that_was_not_observed_is_unknown_and_the_first_observation_stands() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("store"), 1).unwrap();
        let noon = 20_000 * 86_400 + 43_200;
        for (at, is_reachable) in [
            (noon - 30 * 86_400, true),
            (noon - 86_400, true),
            (noon - 86_340, true),
            (noon, false),
            (noon + 59, true),
        ] {
            note(&store, at, is_reachable).unwrap();
        }
        let it = report(&store, Id([0; 32]), noon + 59).unwrap();
        assert_eq!((it.observed_24h, it.reachable_24h, it.unknown_24h), (2, 1, 1438));
        assert_eq!(Vec::from_iter(it.samples.iter().map(|it| it.reachable)), [false, true, true]);
        let days = Vec::from_iter(it.daily.iter().map(|it| (&*it.day, it.reachable, it.unknown)));
        assert_eq!(days[..2], [("2024-10-04", 0, 720), ("2024-10-03", 2, 1438)]);
        assert_eq!((days.len(), store.all(&DAYS).unwrap().len()), (30, 2));
    }
}
