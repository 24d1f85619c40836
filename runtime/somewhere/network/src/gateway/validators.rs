//! Asks the validators, and passes on only what verifies, or what two of them refuse alike.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use ngari_somewhere::authority::Claim;
use ngari_somewhere::views::{Receipts, View};
use ngari_somewhere::{
    Code, Envelope, Evidence, Id, Network, Object, QUORUM, Receipt, Refusal, Signed, Snapshot,
    Stored, Vote,
};
use ngari_somewhere_api::network::now;
use serde::de::DeserializeOwned;

use crate::peers::Peers;
use crate::requests::{Hint, Query, Request};
use crate::transport::Link;
use crate::validator::TO_COMMIT;

const PATIENCE: Duration = Duration::from_secs(3);
/// Honest validators differ too, while one is a height ahead.
const TRIES_TO_AGREE: usize = 4;

pub(super) struct Validators {
    pub(super) network: Network,
    pub(super) peers: Peers,
    /// The highest height that has verified, so that no answer is older than an earlier one.
    floor: AtomicU64,
    turn: AtomicUsize,
}

#[derive(Default)]
struct Refusals(Vec<Code>);

fn unavailable() -> Refusal {
    Code::Unavailable.because("too few validators answer")
}

impl Refusals {
    /// One validator may be lying.
    fn note(&mut self, refusal: Refusal) -> Result<(), Refusal> {
        if refusal.error != Code::Unavailable && self.0.contains(&refusal.error) {
            return Err(refusal);
        }
        self.0.push(refusal.error);
        Ok(())
    }
}

impl Validators {
    pub(super) fn new(network: Network, peers: Peers) -> Self {
        Self { network, peers, floor: 0.into(), turn: 0.into() }
    }

    /// The call goes on if it is dropped, so that its connection is kept.
    fn ask<T: DeserializeOwned + Send + 'static>(
        &self,
        link: Arc<Link>,
        query: &Query,
    ) -> impl Future<Output = Result<T, Refusal>> + use<T> {
        let patience = if let Query::Submit(_) = query { TO_COMMIT + PATIENCE } else { PATIENCE };
        let request = Request::Query {
            floor: self.floor.load(Ordering::Relaxed),
            query: query.clone().into(),
        };
        let call = tokio::spawn(async move { link.call(&request, patience).await.ok() });
        async { call.await.ok().flatten().unwrap_or_else(|| Err(unavailable())) }
    }

    /// `query` is a submission, or the lookup of a receipt.
    pub(super) async fn receipt(&self, query: Query, txid: Id) -> Result<Receipt, Refusal> {
        let asked = self.peers.links().into_iter().map(|link| self.ask::<Receipt>(link, &query));
        let (mut answers, mut refusals) = (FuturesUnordered::from_iter(asked), Refusals::default());
        while let Some(answer) = answers.next().await {
            match answer {
                Ok(receipt) if receipt.verify(&self.network, txid).is_ok() => {
                    self.floor.fetch_max(receipt.certificate.proposal.height, Ordering::Relaxed);
                    return Ok(receipt);
                }
                Ok(_) => tracing::warn!("a validator has given a receipt that does not verify"),
                Err(refusal) => refusals.note(refusal)?,
            }
        }
        Err(unavailable())
    }

    /// The first answer whose `gist` another validator's has too. One with none does not count.
    async fn agreed<T: DeserializeOwned + Send + 'static, G: PartialEq>(
        &self,
        query: Query,
        gist: impl Fn(&T) -> Option<G>,
    ) -> Result<T, Refusal> {
        for _ in 0..TRIES_TO_AGREE {
            let asked = self.peers.links().into_iter().map(|link| self.ask::<T>(link, &query));
            let (mut answers, mut refusals) =
                (FuturesUnordered::from_iter(asked), Refusals::default());
            let mut heard = Vec::new();
            while let Some(answer) = answers.next().await {
                match answer.map(|it| (gist(&it), it)) {
                    Ok((Some(gist), answer)) if heard.contains(&gist) => return Ok(answer),
                    Ok((gist, _)) => heard.extend(gist),
                    Err(refusal) => refusals.note(refusal)?,
                }
            }
            if heard.len() < 2 {
                break;
            }
        }
        Err(unavailable())
    }

    pub(super) async fn hint<T>(&self, hint: Hint) -> Result<T, Refusal>
    where
        T: DeserializeOwned + Clone + PartialEq + Send + 'static,
    {
        self.agreed(Query::Hint(hint), |it: &T| Some(it.clone())).await
    }

    pub(super) async fn object<T: Stored>(&self, id: Id) -> Result<Option<T>, Refusal> {
        let object: Option<Object> = self.hint(Hint::Object(id)).await?;
        Ok(object.as_ref().and_then(T::within).cloned())
    }

    /// For what the gateway keeps by itself, and no validator checks.
    pub(super) async fn uphold(&self, claim: Claim<'_>) -> Result<(), Refusal> {
        claim.uphold(self.object(claim.actor).await?.as_ref(), now())
    }

    pub(super) async fn view(&self, request: Signed<Envelope>) -> Result<Receipts, Refusal> {
        let view: View = request.data_of("inbox")?;
        // Each validator may hold other votes for the same height.
        let gist = |it: &Receipts| {
            let heads = Vec::from_iter(it.items.iter().map(|it| it.certificate.proposal.id()));
            it.verify(&self.network, view)
                .ok()
                .map(|()| (heads, it.next, it.objects.clone(), it.through))
        };
        self.agreed(Query::Inbox(request), gist).await
    }

    /// One validator proves, and two more sign its checkpoint. Each takes its turn to prove.
    pub(super) async fn prove(
        &self,
        request: &Signed<Envelope>,
    ) -> Result<(Evidence, Snapshot), Refusal> {
        let (mut links, mut refusals) = (self.peers.links(), Refusals::default());
        let turn = self.turn.fetch_add(1, Ordering::Relaxed) % links.len().max(1);
        links.rotate_left(turn);
        links.sort_by_key(|link| link.is_silent());
        for link in &links {
            match self.ask(link.clone(), &Query::Prove(request.clone())).await {
                Err(refusal) => refusals.note(refusal)?,
                Ok(evidence) => {
                    if let Some(proved) = self.endorsed(request, evidence, &links).await {
                        return Ok(proved);
                    }
                }
            }
        }
        Err(unavailable())
    }

    async fn endorsed(
        &self,
        request: &Signed<Envelope>,
        mut evidence: Evidence,
        links: &[Arc<Link>],
    ) -> Option<(Evidence, Snapshot)> {
        let (checkpoint, floor) = (evidence.checkpoint.clone(), &self.floor);
        let committee = self.network.committee(&evidence.membership, u64::MAX).ok()?.validators;
        let counts = |vote: &Vote| committee.contains(&vote.validator) && vote.is_for(&checkpoint);
        evidence.votes.truncate(1);
        evidence.votes.retain(counts);
        let query = Query::Endorse {
            request: request.clone(),
            checkpoint: checkpoint.clone().into(),
            membership: evidence.membership.clone(),
        };
        let has_voted = |votes: &[Vote], key| votes.iter().any(|it| it.validator == key);
        let others = links
            .iter()
            .filter(|it| committee.contains(&it.key) && !has_voted(&evidence.votes, it.key));
        let mut votes =
            FuturesUnordered::from_iter(others.map(|it| self.ask::<Vote>(it.clone(), &query)));
        while evidence.votes.len() < QUORUM {
            let vote =
                votes.next().await?.ok().filter(|it| !has_voted(&evidence.votes, it.validator));
            evidence.votes.extend(vote.filter(counts));
        }
        let snapshot = evidence.verify(&self.network, request, Some(now())).ok()?;
        floor.fetch_max(checkpoint.height, Ordering::Relaxed);
        Some((evidence, snapshot))
    }
}
