//! Keeps the prices of the watch list. Which symbols are fetched, and in what order, depends only on
//! the list and on the age of their prices, so a provider cannot tell which one a model wanted.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use ngari_courier_api::accounts::Quote;
use ngari_http_client::said;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep};

use crate::background::Background;
use crate::market::{Failure, Providers};

/// How long a price is cached, because providers limit the number of requests.
const FRESH_FOR: Duration = Duration::from_secs(300);
/// Twelve Data counts its credits by the minute.
const CREDITS_RETURN_AFTER: Duration = Duration::from_secs(60);
/// After this many refusals in a row for lack of credits, the daily limit has probably been
/// reached. The rest of the list is then left until the next question.
const MAX_REFUSALS: usize = 3;

pub(crate) type Quotes = Vec<(String, Result<Quote, String>)>;

/// What has been fetched under the present settings. Fetching stops when this is dropped.
#[derive(Default)]
pub(crate) struct WatchList(Background<Fetched>);

#[derive(Default)]
struct Fetched {
    /// Counts the fetches that questions have started. Each replaces the one before.
    round: u64,
    prices: HashMap<String, Price>,
    /// The provider's message, while its credits are used up.
    out_of_credits: Option<String>,
    /// What the provider's `Retry-After` has asked for.
    not_before: Option<Instant>,
}

struct Price {
    asked_at: Instant,
    quote: Result<Quote, Failure>,
}

impl Fetched {
    /// The symbols to fetch. The oldest prices come first, so that a limit on requests starves
    /// none.
    fn due(&self, symbols: &[String]) -> Vec<String> {
        let is_fresh = |price: &Price| {
            price.asked_at.elapsed() < FRESH_FOR
                && matches!(price.quote, Ok(_) | Err(Failure::NoPrice(_)))
        };
        let mut due = symbols.to_vec();
        due.retain(|symbol| !self.prices.get(symbol).is_some_and(is_fresh));
        due.sort_by_key(|symbol| self.prices.get(symbol).map(|price| price.asked_at));
        due
    }

    fn quote(&self, symbol: &str) -> Result<Quote, String> {
        match (self.prices.get(symbol), &self.out_of_credits) {
            (Some(price), _) => price.quote.clone().map_err(Failure::into_cause),
            (None, Some(cause)) => {
                Err(format!("it is fetched as soon as the provider allows ({cause})"))
            }
            (None, None) => Err("the provider has not answered yet; ask again in a moment".into()),
        }
    }
}

impl WatchList {
    /// Fetches the prices that are due. One that does not arrive in time is returned as it was last
    /// fetched, with its own time.
    pub(crate) async fn read(self: Arc<Self>, symbols: &[String], providers: Providers) -> Quotes {
        let due = self.0.read(|fetched| fetched.due(symbols));
        if !due.is_empty() && self.0.begin() {
            self.0.update(|fetched| fetched.round += 1);
            tokio::spawn(fetch(Arc::downgrade(&self), due, Arc::new(providers)));
        }
        self.0.wait().await;
        self.0.read(|fetched| symbols.iter().map(|it| (it.clone(), fetched.quote(it))).collect())
    }
}

/// Fetches as the provider's credits for each minute allow, until all of `due` is done or a later
/// question starts another fetch.
async fn fetch(
    list: Weak<WatchList>,
    mut due: Vec<String>,
    providers: Arc<Providers>,
) -> Option<()> {
    let round = list.upgrade()?.0.read(|fetched| fetched.round);
    let mut refusals = 0;
    loop {
        let before = due.len();
        due = fetch_what_is_allowed(&list, due, &providers).await?;
        list.upgrade()?.0.finish();
        refusals = if due.len() < before { 1 } else { refusals + 1 };
        if due.is_empty() || refusals == MAX_REFUSALS {
            return Some(());
        }
        let asked_for = list.upgrade()?.0.read(|fetched| fetched.not_before);
        sleep(asked_for.map_or(CREDITS_RETURN_AFTER, |it| it.duration_since(Instant::now()))).await;
        let list = list.upgrade()?;
        if list.0.read(|fetched| fetched.round) != round || !list.0.begin() {
            return Some(());
        }
    }
}

/// Returns the symbols for which Twelve Data had no credits left, or `None` if the settings have
/// changed.
async fn fetch_what_is_allowed(
    list: &Weak<WatchList>,
    due: Vec<String>,
    providers: &Arc<Providers>,
) -> Option<Vec<String>> {
    let not_before = list.upgrade()?.0.read(|fetched| fetched.not_before);
    let mut has_credits = not_before.is_none_or(|it| it <= Instant::now());
    let mut waiting = Vec::new();
    for symbol in due {
        let (providers, asked) = (providers.clone(), symbol.clone());
        let quote = spawn_blocking(move || providers.quote(&asked, has_credits)).await;
        let quote = quote.unwrap_or_else(|error| Some(Err(Failure::Unanswered(said(error)))));
        list.upgrade()?.0.update(|fetched| match quote {
            None => waiting.push(symbol),
            Some(Err(Failure::OutOfCredits { cause, retry_after })) => {
                has_credits = false;
                fetched.out_of_credits = Some(cause);
                fetched.not_before = retry_after.map(|pause| Instant::now() + pause);
                waiting.push(symbol);
            }
            Some(quote) => {
                fetched.prices.insert(symbol, Price { asked_at: Instant::now(), quote });
            }
        });
    }
    if waiting.is_empty() {
        list.upgrade()?.0.update(|fetched| fetched.out_of_credits = None);
    }
    Some(waiting)
}
