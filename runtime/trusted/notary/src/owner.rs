//! Answers the owner's commands on the log, the keys and backups, with or without a running node.

use std::fs::File;
use std::io::BufWriter;
use std::sync::Arc;

use jiff::SignedDuration;
use ngari_approval_api::pin::PinHistory;
use ngari_audit::{Checkpoint, Content, Filter, Log, Page, Receipt, Verdict};
use ngari_channel::{Answer, Descriptor};
use ngari_custody::{Custody, RecoveryCode, in_a_pipe};
use ngari_error::OrFault;
use ngari_formats::handoff::Sealed;
use ngari_notary_api::owner_commands::{self, BackedUp, Exported, Identity, Tls};
use ngari_notary_control::TpmChoice;
use ngari_service::StateFolder;
use ngari_service::certificates::Certified;

use crate::Notary;
use crate::open_log::OpenLog;

/// What a command does itself while no node runs, in place of `approval` and the supervisor.
#[derive(Clone, Copy)]
pub struct StoppedNode {
    /// Checks a PIN against `approval`'s store. It may block.
    pub check_pin: fn(&StateFolder, PinHistory, Option<&str>) -> Answer<()>,
    /// Gives a channel to a backup helper that can read the state folder.
    pub start_backup: fn(&StateFolder) -> Answer<Descriptor>,
}

/// Acts as the notary in this process, and keeps a node from starting until the client is dropped.
pub fn for_stopped_node(
    state: &StateFolder,
    stopped: StoppedNode,
) -> Answer<owner_commands::Client> {
    let notary = Arc::new(Notary::new(state.clone(), false, Some(stopped)));
    notary.log.send_replace(Some(OpenLog::new(Custody::take(state)?)?));
    let client = owner_commands::Client::default();
    let connect = |(near, far): (Descriptor, Descriptor)| {
        owner_commands::serve(far.0, notary)?;
        client.attach(near.0)
    };
    Descriptor::pair().and_then(connect).cannot("make a channel")?;
    Ok(client)
}

impl Notary {
    /// `approval` keeps the PIN and counts the guesses. It is not asked if the node has never had
    /// one, so that such a node can be backed up while that service fails.
    async fn require_pin(&self, pin: Option<String>) -> Answer<()> {
        let has_had_pin = self.with_custody(Custody::has_had_pin).await?;
        match self.stopped {
            None if !has_had_pin => Ok(()),
            None => Ok(self.approval.require_pin(pin).await?),
            Some(StoppedNode { check_pin, .. }) => {
                let state = self.state.clone();
                let check = move |custody: &Custody| {
                    let epoch = custody.read(Log::standing)?.epochs.pop().map(|it| it.hash);
                    check_pin(&state, PinHistory { has_had_pin, epoch }, pin.as_deref())
                };
                self.with_custody(check).await
            }
        }
    }

    pub(crate) async fn show_new_recovery_code(&self, replace: bool) -> Answer<String> {
        self.with_custody(move |it| Ok(it.new_recovery_code(replace)?.show().to_string())).await
    }

    /// On the appliance, the recovery code also unlocks the data partition.
    async fn enrol_on_the_appliance(&self, code: &str) -> Answer<()> {
        if self.is_appliance {
            let code = in_a_pipe(code.as_bytes()).cannot("hand over the recovery code")?;
            self.supervisor.enrol_recovery_code(code).await?;
        }
        Ok(())
    }
}

impl owner_commands::Serve for Notary {
    async fn page(&self, filter: Filter, from: Option<u64>, count: u64) -> Answer<Page> {
        let count = count.min(owner_commands::PAGE);
        self.with_custody(move |it| it.read(|log| log.page(&filter, from, count))).await
    }

    async fn verify(&self, held: Option<Checkpoint>) -> Answer<Verdict> {
        self.with_custody(move |it| it.read(|log| log.verify(held.as_ref()))).await
    }

    async fn checkpoint(&self) -> Answer<Checkpoint> {
        self.with_custody(Custody::checkpoint).await
    }

    async fn export(&self, out: Descriptor) -> Answer<Exported> {
        // A full disk or a TPM that refuses must not keep the rest of the log from its readers.
        let unsigned = self.with_custody(|it| Ok(it.checkpoint().err())).await?;
        let out = BufWriter::new(File::from(out.0));
        let signed = self.with_custody(|it| it.read(|log| log.export(out))).await?;
        Ok(Exported { records: signed.size, unsigned })
    }

    async fn receipt(
        &self,
        id: String,
        held: Option<Checkpoint>,
        disclose: Vec<Content>,
    ) -> Answer<Receipt> {
        let signed = self.with_custody(Custody::checkpoint).await;
        let receipt = move |it: &Custody| it.read(|log| log.receipt(&id, held.as_ref(), &disclose));
        // Records that were signed before can be proved although no more can be signed.
        self.with_custody(receipt).await.map_err(|fault| signed.err().unwrap_or(fault))
    }

    async fn identity(&self) -> Answer<Identity> {
        self.with_custody(Custody::identity).await
    }

    async fn rotate(&self, pin: Option<String>) -> Answer<()> {
        self.require_pin(pin).await?;
        self.with_custody(Custody::rotate).await
    }

    async fn seal(&self, device: String, pcrs: Option<String>, pin: Option<String>) -> Answer<()> {
        self.require_pin(pin).await?;
        self.with_custody(|it| it.seal(TpmChoice { device, pcrs })).await
    }

    async fn new_recovery_code(&self, replace: bool, pin: Option<String>) -> Answer<String> {
        self.require_pin(pin).await?;
        self.show_new_recovery_code(replace).await
    }

    /// Only whoever was shown the code can type it, so this needs no PIN.
    async fn confirm_recovery_code(&self, code: String) -> Answer<()> {
        let code = RecoveryCode::parse(&code)?;
        let shown = code.show();
        let undo = self.with_custody(Custody::undo_of_new_code).await?;
        self.with_custody(move |it| it.confirm_recovery_code(&code)).await?;
        if let Err(fault) = self.enrol_on_the_appliance(&shown).await {
            // The disk still takes the old code, so that stays the node's code too.
            return self.with_custody(undo).await.and(Err(fault));
        }
        Ok(())
    }

    async fn sign_handoff(
        &self,
        prompt: String,
        to: Option<String>,
        lifetime: SignedDuration,
        pin: Option<String>,
    ) -> Answer<Sealed> {
        self.require_pin(pin).await?;
        self.with_custody(move |it| it.sign_handoff(&prompt, to, lifetime)).await
    }

    async fn tls(&self) -> Answer<Tls> {
        self.with_custody(Custody::tls).await
    }

    async fn use_certificate(
        &self,
        certified: Option<Certified>,
        pin: Option<String>,
    ) -> Answer<()> {
        self.require_pin(pin).await?;
        self.with_custody(|it| it.use_certificate(certified)).await
    }

    async fn back_up(&self, out: Descriptor, pin: Option<String>) -> Answer<BackedUp> {
        self.require_pin(pin).await?;
        self.write_backup(out).await
    }
}
