//! What a validator answers a gateway. It checks each request itself, and trusts the gateway with nothing.

use std::time::Duration;

use ngari_channel::Fault;
use ngari_ledger::{Checked, Tip, may_see_receipt};
use ngari_messages::network::now;
use ngari_somewhere::{
    CHECKPOINT, Certificate, Checkpoint, Code, Envelope, Evidence, Reading, Receipt, ReceiptWanted,
    Refusal, Signed, Transaction, Vote, hash,
};
use tokio::time::timeout;

use super::Validator;
use super::chain::Chain;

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
        engine.ledger().authority(request)?;
        let receipt = engine.host.chain.receipt(txid).map_err(unavailable)?;
        receipt
            .filter(|it| may_see_receipt(request.actor, &it.certificate.proposal.transaction))
            .ok_or_else(|| Code::NotFound.because("this identity has no such receipt"))
    }

    pub(super) async fn prove(&self, request: &Signed<Envelope>) -> Result<Evidence, Refusal> {
        request.check(&self.network)?;
        let reading = Reading::within(request)?;
        reading.require_fresh(now())?;
        let beyond = |_| Code::StateConflict.because("min_height is above the ledger's height");
        self.reach(reading.min_height).await.map_err(beyond)?;
        let host = &self.engine().host;
        let (chain, membership) = (&host.chain, host.chain.membership.clone());
        let [proofs, revision_proofs] = chain.ledger.prove(request, &reading)?;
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
