//! What a validator answers a gateway. It checks each request itself, and trusts the gateway with nothing.

use std::time::Duration;

use ngari_error::Fault;
use ngari_ledger::{Checked, Tip};
use ngari_somewhere::authority::{Need, Scope};
use ngari_somewhere::views::{PAGE, Receipts, View};
use ngari_somewhere::{
    CHECKPOINT, Certificate, Checkpoint, Code, Envelope, Evidence, Objects, Reading, Receipt,
    ReceiptWanted, Refusal, Signed, Transaction, Vote, hash, to_value,
};
use ngari_somewhere_api::network::now;
use tokio::time::timeout;

use super::Validator;
use super::chain::Chain;
use crate::requests::Hint;

const TO_CATCH_UP: Duration = Duration::from_secs(1);
pub(crate) const TO_COMMIT: Duration = Duration::from_secs(8);

pub(super) fn unavailable(fault: Fault) -> Refusal {
    tracing::error!("{fault}");
    Code::Unavailable.because("a validator cannot read its store")
}

fn checkpoint(
    chain: &Chain,
    tip: Tip,
    (request, reading): (&Signed<Envelope>, &Reading),
    membership: &[Certificate],
) -> Result<Checkpoint, Refusal> {
    let head = chain.head_at(reading.min_height).map_err(unavailable)?;
    let follows = reading.min_height <= tip.height && head == Some(reading.min_head);
    Code::StateConflict.unless(follows, "min_head is not the head at min_height")?;
    Ok(Checkpoint {
        version: CHECKPOINT.into(),
        network: chain.ledger.network().id,
        height: tip.height,
        head: tip.head,
        state_root: tip.state_root(),
        objects_root: tip.objects_root,
        revisions_root: tip.revisions_root,
        request_hash: hash(request),
        at: reading.at,
        membership_root: hash(&membership),
    })
}

impl Validator {
    pub(super) async fn reach(&self, height: u64) -> Result<(), Refusal> {
        let mut heights = self.height.subscribe();
        let is_there = timeout(TO_CATCH_UP, heights.wait_for(|own| *own >= height)).await.is_ok();
        Code::Unavailable.unless(is_there, "the validator has not reached that height")
    }

    pub(super) async fn submit(&self, transaction: Transaction) -> Result<Receipt, Refusal> {
        let (checked, mut heights) =
            (Checked::new(&self.network, transaction)?, self.height.subscribe());
        // Its time may have run out since an earlier try.
        self.engine().forget_if_stale(&checked);
        let look = || -> Result<Option<Receipt>, Refusal> {
            let mut engine = self.engine();
            if engine.is_waiting(checked.id) {
                return Ok(None);
            }
            let receipt = engine.host.chain.receipt(checked.id).map_err(unavailable)?;
            if receipt.is_none() {
                engine.offer(&checked)?;
                self.stirred.notify_one();
            }
            Ok(receipt)
        };
        let until_settled = async {
            loop {
                if let Some(receipt) = look()? {
                    return Ok(receipt);
                }
                let _ = heights.changed().await;
            }
        };
        let late = Code::Unavailable.because("it is not committed yet, and may still be");
        timeout(TO_COMMIT, until_settled).await.unwrap_or(Err(late))
    }

    /// Another's is not found, as if there were none.
    pub(super) fn receipt(&self, request: &Signed<Envelope>) -> Result<Receipt, Refusal> {
        request.check(&self.network)?;
        let (ReceiptWanted { txid }, engine) = (request.data_of("read")?, self.engine());
        engine.ledger().authorize(request, Need::Scope(Scope::Read), now())?;
        let chain = &engine.host.chain;
        match chain.receipt(txid).map_err(unavailable)? {
            Some(it)
                if chain
                    .may_read(request.actor, it.certificate.proposal.height)
                    .map_err(unavailable)? =>
            {
                Ok(it)
            }
            _ => Err(Code::NotFound.because("this identity has no such receipt")),
        }
    }

    pub(super) async fn inbox(&self, request: &Signed<Envelope>) -> Result<Receipts, Refusal> {
        request.check(&self.network)?;
        let view: View = request.data_of("inbox")?;
        self.engine().ledger().authorize(request, view.need(), now())?;
        if let View::Archive { through: Some(through), .. } = view {
            let beyond = |_| Code::StateConflict.because("through is above the ledger's height");
            self.reach(through).await.map_err(beyond)?;
        }
        self.engine().host.chain.view(request.actor, view).map_err(unavailable)
    }

    pub(super) fn hint(&self, hint: Hint) -> Result<serde_json::Value, Refusal> {
        let chain = &self.engine().host.chain;
        let ledger = &chain.ledger;
        Ok(match hint {
            Hint::Object(id) => to_value(&ledger.find(id)),
            Hint::Contracts { after } => to_value(&ledger.contracts(after)),
            Hint::Suppliers { contract, after } => to_value(&ledger.suppliers(contract, after)),
            Hint::Identities { after } => {
                to_value(&Vec::from_iter(ledger.identities(after).take(PAGE)))
            }
            Hint::Heights { before } => {
                let last = ledger.tip().height.min(before.saturating_sub(1));
                let count = last.min(PAGE as u64);
                let found =
                    chain.certificates(last - count + 1, count as usize).map_err(unavailable)?;
                to_value(&Vec::from_iter(found.iter().rev().map(|it| &it.proposal)))
            }
        })
    }

    pub(super) async fn prove(&self, request: &Signed<Envelope>) -> Result<Evidence, Refusal> {
        request.check(&self.network)?;
        let reading = Reading::within(request)?;
        reading.require_fresh(now())?;
        let beyond = |_| Code::StateConflict.because("min_height is above the ledger's height");
        self.reach(reading.min_height).await.map_err(beyond)?;
        let host = &self.engine().host;
        let (chain, membership) = (&host.chain, host.chain.membership.clone());
        let [proofs, revision_proofs] = chain.ledger.prove(request, &reading, now())?;
        let checkpoint = checkpoint(chain, chain.ledger.tip(), (request, &reading), &membership)?;
        let votes = vec![host.secret.vote(&checkpoint)];
        Ok(Evidence { checkpoint, votes, proofs, revision_proofs, membership })
    }

    /// It signs only a state that it has itself, and that is not stale.
    pub(super) async fn endorse(
        &self,
        request: &Signed<Envelope>,
        shown: &Checkpoint,
        membership: &[Certificate],
    ) -> Result<Vote, Refusal> {
        let reading = Reading::within(request)?;
        reading.require_fresh(now())?;
        self.reach(shown.height).await?;
        let host = &self.engine().host;
        let stale = || Code::Unavailable.because("that state has been passed");
        let tip = host.chain.current(shown.height).ok_or_else(stale)?;
        let own = host.chain.membership_at(shown.height).iter().map(|it| &it.proposal);
        let is_the_same = own.eq(membership.iter().map(|it| &it.proposal))
            && checkpoint(&host.chain, tip, (request, &reading), membership)? == *shown;
        Code::StateConflict.unless(is_the_same, "the checkpoint is not this validator's")?;
        Ok(host.secret.vote(shown))
    }
}
