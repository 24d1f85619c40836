//! What a service may have signed. Each purpose has a channel, and the table says who has which.

use std::net::IpAddr;

use ngari_audit::PublicKey;
use ngari_channel::Answer;
use ngari_custody_api::{agent_card, task_signing};
use ngari_error::Fault;
use ngari_formats::result::{Claim, Signed};
use ngari_service::certificates::{self, Certified};

use crate::Supervisor;
use crate::listeners::own_addresses;
use crate::log::aside;

impl task_signing::Serve for Supervisor {
    async fn sign(&self, claim: Claim) -> Answer<Signed> {
        let _pen = self.outsiders_signing.lock().await;
        aside(&self.log.custody, |custody| custody.sign_result(claim)).await
    }

    async fn public_key(&self) -> Answer<PublicKey> {
        let key = PublicKey::from_pem(&self.log.custody.identity()?.public_key);
        key.ok_or_else(|| Fault::new("the node's key cannot be read", "Restart the node."))
    }
}

impl agent_card::Serve for Supervisor {
    async fn card(&self, origin: String) -> Answer<serde_json::Value> {
        let _pen = self.outsiders_signing.lock().await;
        aside(&self.log.custody, move |custody| custody.sign_card(&origin)).await
    }
}

impl certificates::Serve for Supervisor {
    async fn certificates(&self, address: IpAddr) -> Answer<Vec<Certified>> {
        if !address.is_loopback() && !own_addresses().contains(&address) {
            let message = format!("{address} is not an address of this machine");
            return Err(Fault::new(message, "Connect again."));
        }
        aside(&self.log.custody, move |custody| custody.certificates(address)).await
    }
}
