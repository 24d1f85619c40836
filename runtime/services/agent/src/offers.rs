//! The owner's offers on Somewhere. Each names the skill or the program that does one contract's
//! jobs.

use std::sync::Arc;

use ngari_agent_api::grants::{Grant, GrantState};
use ngari_audit::{Hash, Value};
use ngari_channel::Answer;
use ngari_events::AuditEvent;
use ngari_formats::card::SKILLS;
use ngari_notary_api::log;
use ngari_somewhere_api::Id;
use ngari_somewhere_api::market::{Offer, PROGRAM_BYTES, Work};
use ngari_store::{Store, Table};

use crate::errors::{GrantError, OfferError};
use crate::grants::Grants;

/// Keyed by the contract's id.
const OFFERS: Table<Offer> = Table::new("offers");

/// The jobs that the node does for others on Somewhere.
pub(crate) struct Offers {
    store: Arc<Store>,
    grants: Arc<Grants>,
    log: log::Client,
}

impl Offers {
    pub(crate) fn new(store: Arc<Store>, grants: Arc<Grants>, log: log::Client) -> Self {
        Self { store, grants, log }
    }

    pub(crate) async fn active_grant(&self, name: &str) -> Answer<Grant> {
        let is_it = |it: &Grant| {
            it.state == GrantState::Active && [&it.id, &it.terms.name].contains(&&name.into())
        };
        let found = self.grants.list_grants().await?.into_iter().find(is_it);
        Ok(found.ok_or(GrantError::NotActive)?)
    }

    pub(crate) async fn install_offer(&self, mut offer: Offer) -> Answer<()> {
        let entry = AuditEvent::OfferChanged
            .entry()
            .by("owner")
            .with("contract", Value::public(offer.contract));
        let entry = match &mut offer.work {
            Work::Skill { skill, grant } => {
                let skills = SKILLS.each_ref().map(|it| it.id).into();
                let unknown = || OfferError::UnknownSkill { skills };
                let tool = SKILLS.iter().find(|it| it.id == skill).ok_or_else(unknown)?.tool;
                let found = self.active_grant(grant).await?;
                if !found.terms.tools.iter().any(|it| it == tool) {
                    return Err(OfferError::SkillNotGranted.into());
                }
                *grant = found.id;
                entry
                    .with("skill", Value::public(&skill))
                    .with("grant", Value::public(&found.terms.name))
            }
            Work::Program { source, .. }
                if source.trim().is_empty() || source.len() > PROGRAM_BYTES =>
            {
                return Err(OfferError::BadProgramSize { limit_kib: PROGRAM_BYTES >> 10 }.into());
            }
            Work::Program { source, .. } => entry.with("sha256", Value::public(Hash::of(source))),
        };
        self.log.append(entry.status("installed")).await?;
        self.store.put(&OFFERS, &offer.contract.to_string(), &offer)
    }

    pub(crate) fn for_contract(&self, contract: Id) -> Answer<Option<Offer>> {
        self.store.get(&OFFERS, &contract.to_string())
    }

    pub(crate) fn list_offers(&self) -> Answer<Vec<Offer>> {
        self.store.values(&OFFERS)
    }

    pub(crate) async fn remove_offer(&self, contract: Id) -> Answer<()> {
        self.for_contract(contract)?.ok_or(OfferError::NotFound)?;
        let entry =
            AuditEvent::OfferChanged.entry().by("owner").with("contract", Value::public(contract));
        self.log.append(entry.status("withdrawn")).await?;
        self.store.remove(&OFFERS, &contract.to_string())
    }
}
