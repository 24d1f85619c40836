//! Answers the services. Each purpose has a channel, and the supervisor's table says who has which.

use std::net::IpAddr;
use std::sync::Arc;

use ngari_audit::{Checkpoint, Entry, PublicKey};
use ngari_channel::Answer;
use ngari_custody::Custody;
use ngari_formats::result::{Claim, Signed};
use ngari_notary_api::{agent_card, log, secrets, task_signing};
use ngari_service::ServiceName;
use ngari_service::certificates::{self, Certified};

use crate::{Notary, NotaryError};

/// One service's channel. Its records and its secrets are bound to the name that the supervisor gave
/// with the socket.
pub(crate) struct Caller {
    pub(crate) notary: Arc<Notary>,
    pub(crate) service: ServiceName,
}

impl log::Serve for Caller {
    async fn append(&self, entry: Entry) -> Answer<()> {
        self.notary.log().await?.record(self.service.as_str(), entry).await
    }

    async fn checkpoint(&self) -> Answer<Checkpoint> {
        self.notary.with_custody(Custody::checkpoint).await
    }
}

impl secrets::Serve for Caller {
    async fn encrypt(&self, secret: String) -> Answer<String> {
        let holder = self.service.as_str();
        self.notary.with_custody(move |custody| custody.encrypt(holder, &secret)).await
    }

    async fn decrypt(&self, encrypted: String) -> Answer<String> {
        let holder = self.service.as_str();
        self.notary.with_custody(move |custody| custody.decrypt(holder, &encrypted)).await
    }
}

impl task_signing::Serve for Notary {
    async fn sign(&self, claim: Claim) -> Answer<Signed> {
        let _turn = self.signing_for_outsiders.lock().await;
        self.with_custody(|custody| custody.sign_result(claim)).await
    }

    async fn public_key(&self) -> Answer<PublicKey> {
        let identity = self.log().await?.custody.identity()?;
        Ok(PublicKey::from_pem(&identity.public_key).ok_or(NotaryError::UnreadableKey)?)
    }
}

impl agent_card::Serve for Notary {
    async fn card(&self, origin: String) -> Answer<serde_json::Value> {
        let _turn = self.signing_for_outsiders.lock().await;
        self.with_custody(move |custody| custody.sign_card(&origin)).await
    }
}

impl certificates::Serve for Notary {
    async fn certificates(&self, address: IpAddr) -> Answer<Vec<Certified>> {
        if !address.is_loopback() && !self.supervisor.is_own_address(address).await? {
            return Err(NotaryError::ForeignAddress { address }.into());
        }
        self.with_custody(move |custody| custody.certificates(address)).await
    }
}
