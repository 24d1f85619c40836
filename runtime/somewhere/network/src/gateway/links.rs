//! Carries an owner's invitation to an agent, its consent back, and the owner's signature to both.
//!
//! The gateway has one thread, and nothing here waits between reading a link and writing it.

use axum::extract::State;
use axum::routing::post;
use ngari_somewhere::authority::{Claim, Need};
use ngari_somewhere::links::{
    self, Action, Consent, INVITATION_SECONDS, Invitation, Link, PATH, Receipt, Status, Wish,
};
use ngari_somewhere::{Code, Envelope, Id, Nonce, Refusal, SKEW, Seal, Signed, hash, require};
use ngari_somewhere_api::network::{now, random_id};
use ngari_store::Table;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::http::{Answer, Exact, Routes, Shared, ok};
use super::{Gateway, unwritten};

/// By the owner, then the id.
const LINKS: Table<StoredLink> = Table::new("links");
/// Of one owner. Those that have ended make room.
const MOST_LINKS: usize = 64;

#[derive(Serialize, Deserialize)]
struct StoredLink {
    link: Link,
    /// The digest of the invitation's secret.
    secret: Id,
}

pub(super) fn routes() -> Routes {
    Routes::new().route("/api/agent-link", post(agent)).route("/api/owner", post(owner))
}

fn unknown() -> Refusal {
    Code::NotFound.because("there is no such invitation")
}

fn has_ended(link: &Link) -> bool {
    matches!(link.status, Status::Cancelled | Status::Expired)
}

impl StoredLink {
    fn key(&self) -> String {
        format!("{}{}", self.link.owner, self.link.id)
    }

    fn at(mut self, now: u64) -> Self {
        let Link { status, expires, consent, .. } = &self.link;
        let consented = consent.as_ref().map_or(u64::MAX, |it| it.body.expires);
        let end = if *status == Status::Approved { consented } else { consented.min(*expires) };
        if *status != Status::Cancelled && end <= now {
            self.link.status = Status::Expired;
        }
        self
    }

    fn require(&self, status: Status) -> Result<(), Refusal> {
        let code =
            if self.link.status == Status::Expired { Code::Expired } else { Code::StateConflict };
        code.unless(
            self.link.status == status,
            &format!("the link is {}", self.link.status.as_str()),
        )
    }
}

impl Gateway {
    fn link(&self, owner: Id, id: Nonce) -> Result<StoredLink, Refusal> {
        let kept = self.store.get(&LINKS, &format!("{owner}{id}")).map_err(unwritten)?;
        kept.map(|it| it.at(now())).ok_or_else(unknown)
    }

    /// The latest first.
    fn links(&self, owner: Id) -> Result<Vec<StoredLink>, Refusal> {
        let all = self.store.starting_with(&LINKS, &owner.to_string()).map_err(unwritten)?;
        let mut all = Vec::from_iter(all.into_iter().map(|it| it.1.at(now())));
        all.sort_by_key(|it| std::cmp::Reverse(it.link.expires));
        Ok(all)
    }

    fn keep(&self, kept: StoredLink) -> Result<Link, Refusal> {
        self.store.put(&LINKS, &kept.key(), &kept).map_err(unwritten).map(|()| kept.link)
    }

    fn invite_agent(&self, owner: Id) -> Result<Invitation, Refusal> {
        let all = self.links(owner)?;
        if all.len() >= MOST_LINKS {
            let full =
                || Code::LimitReached.because("an owner has at most 64 links and invitations");
            let oldest = all.iter().rfind(|it| has_ended(&it.link)).ok_or_else(full)?;
            self.store.remove(&LINKS, &oldest.key()).map_err(unwritten)?;
        }
        let (id, secret) =
            (random_id().map_err(unwritten)?.nonce(), random_id().map_err(unwritten)?);
        let (network, expires) = (self.validators.network.id, now() + INVITATION_SECONDS);
        let link = Link {
            id,
            network,
            owner,
            status: Status::Open,
            expires,
            consent: None,
            receipt: None,
        };
        self.keep(StoredLink { link, secret: hash(&secret) })?;
        Ok(Invitation { workspace: owner, id, secret })
    }

    async fn require_root(&self, Consent { body, signature }: &Consent) -> Result<(), Refusal> {
        self.admissions.require_approved(body.key)?;
        let (network, seal) = (body.network, &Seal::Key(*signature));
        let claim = Claim { network, actor: body.agent, signer: body.key, seal, need: Need::Root };
        self.validators.uphold(claim).await
    }

    async fn respond(&self, link: &Link, consent: Consent) -> Result<Link, Refusal> {
        consent.check(link, now())?;
        self.require_root(&consent).await?;
        let mut kept = self.link(link.owner, link.id)?;
        if kept.link.consent.as_ref() != Some(&consent) {
            kept.require(Status::Open)?;
            (kept.link.status, kept.link.consent) = (Status::Responded, Some(consent));
        }
        self.keep(kept)
    }

    async fn approve(
        &self,
        request: &Signed<Envelope>,
        id: Nonce,
        seal: Seal,
    ) -> Result<Link, Refusal> {
        let (owner, root) = (request.actor, request.signature.root(request.signer));
        let kept = self.link(owner, id)?;
        if kept.link.status == Status::Approved {
            return Ok(kept.link);
        }
        kept.require(Status::Responded)?;
        let consent = kept.link.consent.ok_or_else(unknown)?;
        let (body, agent_signature) = (consent.body.clone(), consent.signature);
        let receipt = Receipt { body, agent_signature, owner_signature: seal };
        receipt.verify(&consent, root, now())?;
        let (network, seal) = (request.network, &receipt.owner_signature);
        self.validators
            .uphold(Claim { network, actor: owner, signer: root, seal, need: Need::Root })
            .await?;
        self.require_root(&consent).await?;

        // It may have been cancelled meanwhile.
        let mut kept = self.link(owner, id)?;
        kept.require(Status::Responded)?;
        (kept.link.status, kept.link.receipt) = (Status::Approved, Some(receipt));
        self.keep(kept)
    }
}

async fn agent(State(gateway): Shared, Exact(answer): Exact<links::Answer>) -> Answer {
    let Invitation { workspace, id, secret } = answer.invitation;
    let kept = Some(gateway.link(workspace, id)?).filter(|it| it.secret == hash(&secret));
    let link = kept.ok_or_else(unknown)?.link;
    match answer.consent {
        Some(consent) => ok(gateway.respond(&link, consent).await?),
        None => ok(link),
    }
}

async fn owner(State(gateway): Shared, Exact(request): Exact<Signed<Envelope>>) -> Answer {
    gateway.let_in(&request)?;
    let (Wish { at, action }, owner) = (request.data_of("owner")?, request.actor);
    require(at.abs_diff(now()) <= SKEW, "the clocks differ by more than 30 seconds")?;
    gateway.validators.uphold(request.claim(Need::Account)).await?;
    match action {
        Action::Invite => {
            let invitation = gateway.invite_agent(owner)?;
            ok(json!({ "url": format!("{}{PATH}{invitation}", gateway.admissions.origin) }))
        }
        Action::List => ok(
            json!({ "links": Vec::from_iter(gateway.links(owner)?.into_iter().map(|it| it.link)) }),
        ),
        Action::Approve { id, owner_signature } => {
            ok(gateway.approve(&request, id, owner_signature).await?)
        }
        Action::Cancel { id } => {
            let mut kept = gateway.link(owner, id)?;
            (kept.link.status, kept.link.receipt) = (Status::Cancelled, None);
            ok(gateway.keep(kept)?)
        }
    }
}
