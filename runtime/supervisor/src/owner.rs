//! Answers the owner's commands on the log, the keys and backups, with or without a running node.

use std::fs::File;
use std::io::BufWriter;
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use jiff::SignedDuration;
use ngari_audit::{Checkpoint, Content, Filter, Page, Receipt, Verdict};
use ngari_channel::{Answer, Descriptor, Fault, OrFault};
use ngari_custody::{Custody, TpmChoice};
use ngari_messages::StateFolder;
use ngari_messages::certificates::{Certified, Tls};
use ngari_messages::custody::{self, BackedUp, Exported, Identity};
use ngari_wire::handoff::Sealed;

use crate::log::aside;
use crate::{Supervisor, appliance, pause};

pub(crate) struct Desk {
    pub(crate) custody: Arc<Custody>,
    pub(crate) running: Option<Arc<Supervisor>>,
}

impl Desk {
    pub(crate) fn of(supervisor: Arc<Supervisor>) -> Self {
        Self { custody: supervisor.log.custody.clone(), running: Some(supervisor) }
    }
}

/// Takes custody in this process, and keeps a node from starting until the client is dropped.
pub fn custody_of_stopped_node(state: &StateFolder) -> Result<custody::Client, Fault> {
    let desk = Arc::new(Desk { custody: Arc::new(Custody::take(state)?), running: None });
    let client = custody::Client::default();
    let connect = |(near, far): (UnixStream, UnixStream)| {
        custody::serve(far.into(), desk)?;
        client.attach(near.into())
    };
    UnixStream::pair().and_then(connect).cannot("make a channel")?;
    Ok(client)
}

impl custody::Serve for Desk {
    async fn page(&self, filter: Filter, from: Option<u64>, count: u64) -> Answer<Page> {
        let count = count.min(custody::PAGE);
        aside(&self.custody, move |it| it.read(|log| log.page(&filter, from, count))).await
    }

    async fn verify(&self, held: Option<Checkpoint>) -> Answer<Verdict> {
        aside(&self.custody, move |it| it.read(|log| log.verify(held.as_ref()))).await
    }

    async fn checkpoint(&self) -> Answer<Checkpoint> {
        aside(&self.custody, Custody::checkpoint).await
    }

    async fn export(&self, out: Descriptor) -> Answer<Exported> {
        // A full disk or a TPM that refuses must not keep the rest of the log from its readers.
        let unsigned = aside(&self.custody, |it| Ok(it.checkpoint().err())).await?;
        let out = BufWriter::new(File::from(out.0));
        let signed = aside(&self.custody, |it| it.read(|log| log.export(out))).await?;
        Ok(Exported { records: signed.size, unsigned })
    }

    async fn receipt(
        &self,
        id: String,
        held: Option<Checkpoint>,
        disclose: Vec<Content>,
    ) -> Answer<Receipt> {
        let signed = self.checkpoint().await;
        let receipt = move |it: &Custody| it.read(|log| log.receipt(&id, held.as_ref(), &disclose));
        // Records that were signed before can be proved although no more can be signed.
        aside(&self.custody, receipt).await.map_err(|fault| signed.err().unwrap_or(fault))
    }

    async fn identity(&self) -> Answer<Identity> {
        aside(&self.custody, Custody::identity).await
    }

    async fn rotate(&self) -> Answer<()> {
        aside(&self.custody, Custody::rotate).await
    }

    async fn seal(&self, device: String, pcrs: Option<String>) -> Answer<()> {
        aside(&self.custody, |it| it.seal(TpmChoice { device, pcrs })).await
    }

    async fn new_recovery_code(&self, replace: bool) -> Answer<String> {
        let make = move |it: &Custody| Ok(it.new_recovery_code(replace)?.show().to_string());
        let way_back = aside(&self.custody, Custody::way_back).await?;
        let code = aside(&self.custody, make).await?;
        if self.running.as_ref().is_some_and(|node| node.setup.appliance)
            && let Err(fault) = appliance::enrol(&code).await
        {
            // Nobody has seen the new code, so no backup may need it.
            return aside(&self.custody, way_back).await.and(Err(fault));
        }
        Ok(code)
    }

    async fn sign_handoff(
        &self,
        prompt: String,
        to: Option<String>,
        lifetime: SignedDuration,
    ) -> Answer<Sealed> {
        aside(&self.custody, move |it| it.sign_handoff(&prompt, to, lifetime)).await
    }

    async fn tls(&self) -> Answer<Tls> {
        aside(&self.custody, Custody::tls).await
    }

    async fn use_certificate(&self, certified: Option<Certified>) -> Answer<()> {
        aside(&self.custody, |it| it.use_certificate(certified)).await
    }

    async fn back_up(&self, out: Descriptor) -> Answer<BackedUp> {
        let pause = match &self.running {
            Some(supervisor) => Some(pause::begin(supervisor).await?),
            None => None,
        };
        aside(&self.custody, |it| it.back_up(out.0.into(), pause)).await
    }
}
