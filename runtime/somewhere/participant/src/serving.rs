//! What the other services may ask of the participant.

use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::Duration;

use ngari_approval_api::actions::Action;
use ngari_approvals::{Delivery, Frozen};
use ngari_audit::{Entry, Hash};
use ngari_channel::{Answer, Descriptor};
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_service::control::Condition;
use ngari_service::{Link, Service};
use ngari_somewhere::mail::Continuity;
use ngari_somewhere::portable::Portable;
use ngari_somewhere::views::Listed;
use ngari_somewhere::{Id, Instruction, Object, Objects, Transfer, balance_id};
use ngari_somewhere_api::market::{Compared, Holdings, PendingWork, WorkOutcome};
use ngari_somewhere_api::orders::{Order, ShownObjects};
use ngari_somewhere_api::{
    Credits, Inbox, Kind, LedgerAction, Line, Membership, Settlement, account, ledger_actions,
    wallet,
};

use crate::errors::WriteError;
use crate::mail::Listing;
use crate::outbox::Released;
use crate::outcomes::{delivery, outcome_of};
use crate::{AT_LEISURE, HANDOFFS, LINES, Member, Participant};

const MOST_IN_THE_INBOX: usize = 50;
const CLAIMS: usize = 5;
const MOST_LISTED: usize = 1000;
const BRIEFLY: Duration = Duration::from_secs(5);

/// One exchange with the network, in its turn.
macro_rules! as_member {
    ($node:ident, $member:ident => $work:expr) => {
        async {
            let _working = $node.working.lock().await;
            let $member = $node.member().await?;
            $work.await.map_err(Fault::from)
        }
        .await
    };
}

impl Participant {
    fn lines(&self, wanted: impl Fn(&Line) -> bool, most: usize) -> Answer<Vec<Line>> {
        let mut lines = Vec::from_iter(self.store.values(&LINES)?.into_iter().filter(wanted));
        lines.sort_by_key(|line| std::cmp::Reverse(line.at));
        lines.truncate(most);
        Ok(lines)
    }

    /// A settlement or a refund that has failed comes again, for as long as its job is active.
    fn propose_again(&self, order: &Order) {
        use Instruction::{Refund, Settle};
        if let Order::Write {
            instruction: Settle { operation_id, .. } | Refund { operation_id },
            ..
        } = order
        {
            let _ = self.forget_chores(*operation_id);
        }
    }

    async fn member_beside(&self, peer: Id) -> Answer<Member<'_>> {
        let member = Some(self.member().await?).filter(|member| member.actor != peer);
        member.ok_or_else(|| WriteError::OwnIdentity.into())
    }
}

impl ledger_actions::Serve for Participant {
    async fn release(&self, approval: String, digest: Hash, action: Frozen) -> Answer<Delivery> {
        let Action::Somewhere(ledger_action) = action.thaw(digest)? else {
            return Err(WriteError::NotALedgerAction.into());
        };
        let released = Released { approval, digest, tool: None };
        let _working = self.working.lock().await;
        let line = match ledger_action {
            LedgerAction::Join(joining) => {
                let entry = |event: AuditEvent| Entry {
                    tool: Some("somewhere_join".into()),
                    approval: Some(released.approval.clone()),
                    digest: Some(digest),
                    ..event.entry()
                };
                return self.join(joining, entry).await.inspect(|_| self.stirred.notify_one());
            }
            LedgerAction::Message { to, text, .. } => {
                self.member_beside(to).await?.send(to, text, released).await?
            }
            LedgerAction::Transfer { to, amount } => {
                let transfer = Instruction::Transfer(Transfer { to, amount });
                self.member_beside(to).await?.write(transfer, Some(released)).await?
            }
            LedgerAction::Order(order) => {
                let released = Released { tool: Some(order.tool()), ..released };
                let line =
                    async { self.member().await?.carry_out((*order).clone(), released).await }
                        .await;
                if !line.as_ref().is_ok_and(|line| line.state != Settlement::Failed) {
                    self.propose_again(&order);
                }
                return Ok(outcome_of(&order, line?));
            }
        };
        Ok(delivery(line))
    }
}

impl wallet::Serve for Participant {
    async fn balance(&self) -> Answer<Credits> {
        as_member!(self, it => it.balance())
    }

    async fn inbox(&self) -> Answer<Inbox> {
        let _working = self.working.lock().await;
        let fetch = async { Ok(self.member().await?.fetch(Listing::Inbox).await?) };
        let (hindrance, messages) =
            (fetch.await.err(), self.lines(|line| line.kind == Kind::Received, MOST_IN_THE_INBOX)?);
        match hindrance {
            Some(fault) if messages.is_empty() => Err(fault),
            hindrance => Ok(Inbox { messages, hindrance }),
        }
    }

    async fn handoffs(&self) -> Answer<Vec<(Id, String)>> {
        self.store.values(&HANDOFFS)
    }

    async fn take(&self, message: Id) -> Answer<()> {
        self.store.remove(&HANDOFFS, &message.to_string())
    }

    async fn chores(&self) -> Answer<Vec<PendingWork>> {
        let _ = tokio::time::timeout(AT_LEISURE, self.refreshed.notified()).await;
        self.due()
    }

    async fn tend(&self, operation: Id, is_work: bool, tended: WorkOutcome) -> Answer<()> {
        self.mark(operation, |[work, refund]| *if is_work { work } else { refund } = Some(tended))
    }
}

impl account::Serve for Participant {
    async fn membership(&self) -> Answer<Option<Membership>> {
        let _working = self.working.lock().await;
        let joined = async { Ok(self.member_with(self.ask_again().await?).await?.read([]).await?) };
        self.describe(joined.await.err()).await
    }

    async fn claim(&self) -> Answer<Line> {
        let _working = self.working.lock().await;
        let (member, mut tries) = (self.member().await?, 1..CLAIMS);
        loop {
            // All claims depend on the faucet, so of several at once only one is committed.
            let line = member.write(Instruction::ClaimTestFunds {}, None).await?;
            if line.state != Settlement::Failed || tries.next().is_none() {
                return Ok(line);
            }
        }
    }

    async fn history(&self, peer: Option<Id>) -> Answer<Vec<Line>> {
        match peer {
            Some(peer) => _ = as_member!(self, it => it.fetch(Listing::Conversation(peer)))?,
            // What is kept is shown also while the network is away.
            None => {
                _ = tokio::time::timeout(BRIEFLY, async { as_member!(self, it => it.follow()) })
                    .await
            }
        }
        self.lines(|line| peer.is_none() || line.peer == peer, MOST_LISTED)
    }

    async fn dismiss(&self) -> Answer<usize> {
        let _working = self.working.lock().await;
        let member = self.member().await?;
        member.fetch(Listing::Inbox).await?;
        Ok(member.fetch(Listing::Dismissal).await?)
    }

    async fn objects(&self, ids: Vec<Id>) -> Answer<Vec<Option<Object>>> {
        let snapshot = as_member!(self, it => it.read(ids.clone()))?;
        Ok(ids.into_iter().map(|id| snapshot.find(id).cloned()).collect())
    }

    async fn rehearse(&self, instruction: Instruction) -> Answer<ShownObjects> {
        as_member!(self, it => it.rehearse(instruction))
    }

    async fn contracts(&self) -> Answer<Vec<Listed>> {
        as_member!(self, it => it.contracts())
    }

    async fn quotes(&self, contract: Id) -> Answer<Vec<Compared>> {
        as_member!(self, it => it.quotes(contract))
    }

    async fn holdings(&self) -> Answer<Holdings> {
        let both =
            as_member!(self, it => async { it.follow().await.and(it.refresh_grants().await) });
        self.held(both.err())
    }

    async fn redo(&self, operation: Id) -> Answer<()> {
        self.forget_chores(operation)
    }

    async fn resume(&self) -> Answer<Continuity> {
        as_member!(self, it => it.resume())
    }

    async fn snapshot(&self, ids: Vec<Id>) -> Answer<Portable> {
        as_member!(self, it => it.snapshot(ids.into_iter().chain([balance_id(it.actor)])))
    }

    async fn archive(&self) -> Answer<Descriptor> {
        as_member!(self, it => it.archive()).map(|file| Descriptor(file.into()))
    }
}

impl Service for Participant {
    fn condition(&self) -> Condition {
        self.store.condition()
    }

    fn attach(self: Arc<Self>, link: Link, socket: OwnedFd) -> io::Result<()> {
        match link {
            Link::Log => self.log.attach(socket),
            Link::Secrets => self.secrets.attach(socket),
            Link::LedgerActions => ledger_actions::serve(socket, self).map(drop),
            Link::Wallet => wallet::serve(socket, self).map(drop),
            Link::Account => account::serve(socket, self).map(drop),
            other => Err(other.unexpected()),
        }
    }
}
