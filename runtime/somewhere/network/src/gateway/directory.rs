//! Contracts, suppliers and standing quotes. All are hints, which a participant proves before use.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Included};
use std::sync::Mutex;

use axum::extract::{Path, State};
use axum::routing::get;
use ngari_error::Fault;
use ngari_somewhere::market::Quote;
use ngari_somewhere::views::{Contracts, PAGE, Published, QuoteTaken, Quotes, Suppliers, page};
use ngari_somewhere::{Code, Contract, Id, Refusal, Signed, hash, require};
use ngari_somewhere_api::network::now;
use ngari_store::{Store, Table};
use serde::Deserialize;

use super::http::{Answer, Asked, Exact, Routes, Shared, ok};
use super::{Gateway, held, unwritten};
use crate::requests::Hint;

/// By the digest of the body.
const QUOTES: Table<Signed<Quote>> = Table::new("quotes");
const QUOTES_OF_ONE: usize = 128;
const MOST_IN_A_PAGE: usize = 64;

/// By the contract, then the digest.
pub(super) struct Board(Mutex<BTreeMap<(Id, Id), Signed<Quote>>>);

#[derive(Deserialize)]
struct After {
    after: Option<Id>,
}

#[derive(Deserialize)]
struct OfContract {
    contract: Id,
    after: Option<Id>,
    limit: Option<usize>,
}

pub(super) fn routes() -> Routes {
    Routes::new()
        .route("/v1/ledger/contracts", get(contracts))
        .route("/v1/ledger/contracts/{id}", get(contract))
        .route("/v1/ledger/suppliers", get(suppliers))
        .route("/v1/quotes", get(quotes).post(take_quote))
}

impl Gateway {
    async fn published(&self, id: Id) -> Result<Contract, Refusal> {
        let missing = || Code::NotFound.because("there is no such contract");
        self.validators.object(id).await?.ok_or_else(missing)
    }
}

async fn contracts(State(gateway): Shared, Asked(After { after }): Asked<After>) -> Answer {
    ok(gateway.validators.hint::<Contracts>(Hint::Contracts { after }).await?)
}

async fn contract(State(gateway): Shared, Path(id): Path<String>) -> Answer {
    let id = id.parse()?;
    let Contract { descriptor, publisher } = gateway.published(id).await?;
    ok(Published { id, descriptor, publisher })
}

async fn suppliers(State(gateway): Shared, Asked(asked): Asked<OfContract>) -> Answer {
    let OfContract { contract, after, .. } = asked;
    gateway.published(contract).await?;
    ok(gateway.validators.hint::<Suppliers>(Hint::Suppliers { contract, after }).await?)
}

async fn quotes(State(gateway): Shared, Asked(asked): Asked<OfContract>) -> Answer {
    let (OfContract { contract, after, limit }, now) = (asked, now());
    let limit = limit.unwrap_or(PAGE);
    require((1..=MOST_IN_A_PAGE).contains(&limit), "the limit is from 1 to 64")?;
    let start = after.map_or(Included((contract, Id([0; 32]))), |it| Excluded((contract, it)));
    let board = held(&gateway.board.0);
    let all = board.range((start, Included((contract, Id([255; 32])))));
    let (found, next) = page(all.filter(|it| now < it.1.expires), limit, |it| it.0.1);
    ok(Quotes {
        quotes: found.into_iter().map(|it| it.1.clone()).collect(),
        next,
        certified: false,
    })
}

async fn take_quote(State(gateway): Shared, Exact(quote): Exact<Signed<Quote>>) -> Answer {
    quote.check(&gateway.validators.network, now())?;
    gateway.admissions.require_approved(quote.signature.root(quote.signer))?;
    gateway.validators.uphold(quote.claim()).await?;
    gateway.published(quote.terms.contract).await?;
    ok(QuoteTaken { quote: gateway.board.pin(&gateway.store, quote)?, certified: false })
}

impl Board {
    pub(super) fn open(store: &Store) -> Result<Self, Fault> {
        let all = store.all(&QUOTES)?.into_iter();
        Ok(Self(Mutex::new(all.map(|(_, it)| ((it.terms.contract, hash(&it.body)), it)).collect())))
    }

    /// Those that have expired are taken down.
    fn pin(&self, store: &Store, quote: Signed<Quote>) -> Result<Id, Refusal> {
        let (id, now, mut board) = (hash(&quote.body), now(), held(&self.0));
        let is_another = |it: &(&(Id, Id), &Signed<Quote>)| {
            it.1.supplier == quote.supplier && now < it.1.expires && it.0.1 != id
        };
        let has_room = board.iter().filter(is_another).count() < QUOTES_OF_ONE;
        Code::LimitReached.unless(has_room, "the supplier has 128 quotes that hold")?;
        let mut expired = board.extract_if(.., |_, it| it.expires <= now);
        store
            .write(|batch| {
                expired.try_for_each(|(key, _)| batch.remove(&QUOTES, &key.1.to_string()))?;
                batch.put(&QUOTES, &id.to_string(), &quote)
            })
            .map_err(unwritten)?;
        drop(expired);
        board.insert((quote.terms.contract, id), quote);
        Ok(id)
    }
}
