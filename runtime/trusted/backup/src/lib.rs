//! The backup helper: a short-lived process that is confined to one folder.
//!
//! A backup is a tar archive, encrypted with age, whose first entry says what it is. An uploaded one
//! may be anyone's making, so everything that parses it runs here: age, tar, and the checks of its
//! stores, its log and its key file.

mod error;
mod read;
mod write;

use std::io;
use std::os::fd::AsFd;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use error::BackupError;
use ngari_backup_api::{Manifest, Opened, RestoredNode, Source, Written};
use ngari_channel::{Answer, Descriptor};
use ngari_custody::{RecoveryCode, TpmAccess, Unpacked};
use ngari_error::OrFault;
use ngari_notary_control::KeyPlace;
use ngari_service::{StateFolder, block_on, child, run_blocking};
use ngari_supervisor_api::tpm;
use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;
use tokio::sync::Mutex;
use write::Archive;

/// Raised with the format of any store, so that an older release refuses the backup unopened.
const FORMAT: u32 = 1;
const MANIFEST: &str = "manifest.json";
const WRITING: &str = "write the backup";

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    rest: T,
}

/// The helper's `main`. Its channel is its standard input.
pub fn main() -> ExitCode {
    child::run(|folder: StateFolder, _| {
        block_on(async {
            let helper = Arc::new(Helper { folder, archive: Mutex::default() });
            let socket = io::stdin().as_fd().try_clone_to_owned();
            let served = socket.and_then(|socket| ngari_backup_api::serve(socket, helper));
            served.cannot("open the channel")?.await.cannot("serve the channel")
        })
    })
}

struct Helper {
    folder: StateFolder,
    /// The backup that is being written, between the two calls that write it.
    archive: Mutex<Option<Archive>>,
}

impl Helper {
    /// On another thread, so that the helper notices at once when its channel closes.
    async fn in_background<T: Send + 'static>(
        &self,
        work: impl FnOnce(&StateFolder) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let folder = self.folder.clone();
        run_blocking(move || work(&folder)).await?
    }
}

/// Documents and mail are plain files that are written whole, so they need not be held still.
fn is_plain(folder: &StateFolder, path: &Path) -> bool {
    path.starts_with(folder.vault()) || path.starts_with(folder.maildir())
}

/// Adds the entries of the state folder that are `wanted`. It knows no store by name, so one that a
/// later release adds needs no code here.
fn add_entries(
    archive: &mut Archive,
    state: &StateFolder,
    wanted: impl Fn(&Path) -> bool,
) -> io::Result<()> {
    for entry in state.0.read_dir()? {
        let path = entry?.path();
        if path != state.run() && !path.ends_with("lost+found") && wanted(&path) {
            archive.add(&state.0, &path)?;
        }
    }
    Ok(())
}

fn unpack_and_check(
    draft: &StateFolder,
    source: Source,
    wanted: impl Fn(&Path) -> bool,
    place: KeyPlace,
    tpm_access: TpmAccess,
) -> Answer<Unpacked> {
    let code = RecoveryCode::parse(&source.recovery_code)?;
    let file = source.file.0.into();
    let contents = read::unpack(file, &source.name, &code.identity(), &draft.0, wanted)?;
    Unpacked::check(draft, contents, &code, place, tpm_access)
}

impl ngari_backup_api::Serve for Helper {
    async fn write_stores(
        &self,
        out: Descriptor,
        recipient: String,
        manifest: Manifest,
    ) -> Answer<()> {
        let write = move |state: &StateFolder| {
            let mut archive =
                Archive::begin(out.0.into(), &recipient, &manifest).cannot(WRITING)?;
            add_entries(&mut archive, state, |path| !is_plain(state, path)).cannot(WRITING)?;
            Ok(archive)
        };
        *self.archive.lock().await = Some(self.in_background(write).await?);
        Ok(())
    }

    async fn write_documents(&self) -> Answer<Written> {
        let mut archive = self.archive.lock().await.take().ok_or(BackupError::NotBegun)?;
        let write = move |state: &StateFolder| {
            add_entries(&mut archive, state, |path| is_plain(state, path)).cannot(WRITING)?;
            archive.finish().cannot(WRITING)
        };
        self.in_background(write).await
    }

    async fn verify(&self, source: Source) -> Answer<Opened> {
        // Its keys are not saved, so this channel is never attached.
        let no_tpm = TpmAccess::Through(tpm::Client::default(), Handle::current());
        let verify = move |draft: &StateFolder| {
            let is_a_store = |path: &Path| !is_plain(draft, path);
            Ok(unpack_and_check(draft, source, is_a_store, KeyPlace::AsBefore, no_tpm)?.opened)
        };
        self.in_background(verify).await
    }

    async fn restore(
        &self,
        source: Source,
        place: KeyPlace,
        tpm: Descriptor,
        replaces_a_pin: bool,
    ) -> Answer<RestoredNode> {
        let client = tpm::Client::default();
        client.attach(tpm.0).cannot("reach the TPM")?;
        let tpm_access = TpmAccess::Through(client, Handle::current());
        let restore = move |draft: &StateFolder| {
            unpack_and_check(draft, source, |_| true, place, tpm_access)?.into_node(replaces_a_pin)
        };
        self.in_background(restore).await
    }
}
