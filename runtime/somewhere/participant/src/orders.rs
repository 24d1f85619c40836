//! Signs what a person has approved, for each kind of order.

use ngari_error::Fault;
use ngari_somewhere::authority::{Rotation, Scope, WORKER, Warrant};
use ngari_somewhere::links::{Answer, Invitation, LINK_SECONDS, Link, Status};
use ngari_somewhere::market::{Grant, Operation, Quote, Terms};
use ngari_somewhere::views::QuoteTaken;
use ngari_somewhere::{
    Flaw, Id, Identity, Instruction, Key, Objects, Signed, exactly, hash, require, to_value,
};
use ngari_somewhere_api::network::now;
use ngari_somewhere_api::orders::{Order, ShownObjects, dated, rests_on};
use ngari_somewhere_api::{Kind, Line, Settlement};
use serde::Serialize;

use crate::errors::WriteError;
use crate::gateway::Trouble;
use crate::outbox::{Bytes, Released, new_line};
use crate::writes::refused;
use crate::{LINES, Member};

/// A day short of the most, so that no clock finds it too long.
const LINKED_SECONDS: u64 = LINK_SECONDS - 86_400;

fn line_of(id: Id, order: &Order, signed: &impl Serialize) -> Line {
    Line { text: Some(order.deed()), signed: Some(to_value(signed)), ..new_line(id, Kind::Order) }
}

impl Member<'_> {
    /// An error means that nothing was signed.
    pub(crate) async fn carry_out(&self, order: Order, released: Released) -> Result<Line, Fault> {
        let (line, bytes) = match &order {
            Order::Write { instruction, upon } => {
                let instruction = self.dated(instruction.clone()).await?;
                return self.write_upon(instruction, upon, Some(released)).await;
            }
            Order::Rotate => return self.rotate(released).await,
            Order::Quote { terms, seconds } => {
                let quote = self.quote(*terms, *seconds).await?;
                (line_of(hash(&quote.body), &order, &quote), Bytes::Quote(quote))
            }
            Order::Worker { key, scopes, seconds } => {
                let warrant = self.warrant(*key, scopes.clone(), *seconds).await?;
                (line_of(hash(&warrant.body), &order, &warrant), Bytes::Warrant)
            }
            Order::Link { invitation, .. } => {
                let (id, answer) = (hash(invitation), self.answer(*invitation).await?);
                (line_of(id, &order, &answer.consent), Bytes::Link(answer))
            }
        };
        self.dispatch(line, bytes, Some(released)).await
    }

    /// A job ends with its grant and its parent at the latest.
    async fn dated(&self, instruction: Instruction) -> Result<Instruction, Trouble> {
        let above = match &instruction {
            Instruction::Intent(task) | Instruction::RaceIntent { task, .. } => vec![task.grant_id],
            Instruction::Subcontract { task, parent_operation } => {
                vec![task.grant_id, *parent_operation]
            }
            _ => return Ok(dated(instruction, now(), u64::MAX)),
        };
        let snapshot = self.read(above.clone()).await?;
        let end = |id| {
            let grant = snapshot.get::<Grant>(id).map(|it| it.budget.expires);
            grant.or(snapshot.get::<Operation>(id).map(|it| it.task.deadline))
        };
        Ok(dated(instruction, now(), above.into_iter().filter_map(end).min().unwrap_or(u64::MAX)))
    }

    /// Gives what its order is to show.
    pub(crate) async fn rehearse(&self, instruction: Instruction) -> Result<ShownObjects, Fault> {
        let (ids, snapshot) = (rests_on(&instruction), self.read(rests_on(&instruction)).await?);
        let upon = ShownObjects::from_iter(
            ids.iter().filter_map(|id| Some((*id, snapshot.find(*id)?.clone()))),
        );
        // Where an object is missing, the ledger's own words say which.
        if upon.len() == ids.len() {
            let order = Order::Write { instruction: instruction.clone(), upon: upon.clone() };
            order.check().map_err(|flaw| refused(flaw.into()))?;
        }
        let instruction = self.dated(instruction).await?;
        self.prepare(&instruction, &upon, now()).await?.map(|_| upon).map_err(refused)
    }

    async fn identity(&self, id: Id) -> Result<Identity, Trouble> {
        let identity = self.read([id]).await?.get(id).cloned();
        Ok(identity.ok_or_else(|| Flaw::of("an identity is not registered"))?)
    }

    async fn rotate(&self, released: Released) -> Result<Line, Fault> {
        self.require_settled().await?;
        let (next, identity) =
            (self.node.admitted_successor().await?, self.identity(self.actor).await?);
        let rotation = Rotation::to(&next, self.network.id, self.actor, identity.sequence + 1);
        self.write(Instruction::RotateKey(rotation), Some(released)).await
    }

    async fn quote(&self, terms: Terms, seconds: u64) -> Result<Signed<Quote>, Trouble> {
        self.descriptor(terms.contract).await?;
        let quote = terms.signed(&self.network, &self.secret, now(), seconds);
        self.node.watch_until(quote.expires)?;
        Ok(quote)
    }

    /// Whoever has seen a quote can use it, so a refusal does not say that it is void.
    pub(crate) async fn settle_quote(
        &self,
        line: &Line,
        quote: &Signed<Quote>,
    ) -> Result<Line, Trouble> {
        let unknown =
            |cause| Line { state: Settlement::Unknown, cause: Some(cause), ..line.clone() };
        match self.gateway.post::<QuoteTaken>("/v1/quotes", quote).await {
            Ok(_) => Ok(Line { state: Settlement::Done, cause: None, ..line.clone() }),
            Err(Trouble::Unanswered(_)) if quote.expires <= now() => {
                Ok(unknown("it has expired, and the gateway never said that it has it".into()))
            }
            Err(refused @ Trouble::Refused(_)) => Ok(unknown(Fault::from(refused).message)),
            Err(trouble) => Err(trouble),
        }
    }

    async fn warrant(
        &self,
        key: Key,
        scopes: Vec<Scope>,
        seconds: u64,
    ) -> Result<Signed<Warrant>, Trouble> {
        let (Identity { key: root, epoch, .. }, issued_at) =
            (self.identity(self.actor).await?, now());
        let (version, network, actor) = (WORKER.into(), self.network.id, self.actor);
        let expires = issued_at + seconds;
        Ok(self.secret.sign(Warrant {
            version,
            network,
            actor,
            root,
            key,
            epoch,
            issued_at,
            expires,
            scopes,
        }))
    }

    /// For an invitation that it has answered, the same again.
    async fn answer(&self, invitation: Invitation) -> Result<Answer, Trouble> {
        let earlier = self.node.store.get(&LINES, &hash(&invitation).to_string())?;
        if let Some(consent) = earlier.and_then(|line| line.signed) {
            return Ok(Answer { invitation, consent: Some(exactly(&consent)?) });
        }
        let link: Link =
            self.gateway.post("/api/agent-link", &Answer { invitation, consent: None }).await?;
        let is_its_own = (link.network, link.owner) == (self.network.id, invitation.workspace);
        require(is_its_own, "the invitation is of another network or owner than it says")?;
        if link.status != Status::Open {
            let status = link.status.as_str().into();
            return Err(Fault::from(WriteError::InvitationNotOpen { status }).into());
        }
        let consent =
            invitation.consent(link.network, self.actor, &self.secret, now() + LINKED_SECONDS);
        Ok(Answer { invitation, consent: Some(consent) })
    }

    /// While it waits for the owner, it is unsettled with no cause.
    pub(crate) async fn settle_link(&self, line: &Line, answer: &Answer) -> Result<Line, Trouble> {
        let ended = |state, cause| Line { state, cause, ..line.clone() };
        let link: Link = match self.gateway.post("/api/agent-link", answer).await {
            Err(refused @ Trouble::Refused(_)) => {
                return Ok(ended(Settlement::Failed, Some(Fault::from(refused).message)));
            }
            other => other?,
        };
        Ok(match (link.status, link.receipt.zip(answer.consent.as_ref())) {
            (Status::Approved, Some((receipt, consent))) => {
                let owner = self.identity(answer.invitation.workspace).await?;
                match receipt.verify(consent, owner.key, now()) {
                    Ok(()) => ended(Settlement::Done, None),
                    Err(flaw) => {
                        ended(Settlement::Failed, Some(Fault::from(Trouble::False(flaw)).message))
                    }
                }
            }
            (Status::Responded, _) => ended(Settlement::Unsettled, None),
            (Status::Approved, None) => {
                ended(Settlement::Failed, Some("the gateway shows no receipt".into()))
            }
            (status, _) => {
                ended(Settlement::Failed, Some(format!("the link is {}", status.as_str())))
            }
        })
    }
}
