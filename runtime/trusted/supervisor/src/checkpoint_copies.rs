//! Copies a checkpoint to the folder that the owner has set, which no sandbox could name in advance.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ngari_channel::Answer;
use ngari_error::OrFault;
use ngari_notary_control::CheckpointFile;
use ngari_supervisor_api::checkpoint_copies;
use rustix::fs::{CWD, RenameFlags, renameat_with};
use tokio::task::spawn_blocking;

use crate::{Supervisor, SupervisorError};

impl checkpoint_copies::Serve for Supervisor {
    /// It makes no folder, since a missing one may be a disk that is not plugged in.
    async fn copy_checkpoint(&self, folder: PathBuf) -> Answer<()> {
        let checkpoint = self.notary.control.checkpoint_file().await?;
        let state = self.setup.state.0.clone();
        let copy = move || {
            if let (Ok(folder), Ok(state)) = (folder.canonicalize(), state.canonicalize())
                && folder.starts_with(state)
            {
                return Err(SupervisorError::CopyIntoTheStateFolder.into());
            }
            write(&folder, &checkpoint).cannot(format!("copy a checkpoint to {}", folder.display()))
        };
        spawn_blocking(copy).await.cannot("copy a checkpoint")?
    }
}

/// The file appears whole, and replaces none.
fn write(folder: &Path, checkpoint: &CheckpointFile) -> io::Result<()> {
    let name = format!("{}.checkpoint", checkpoint.name.replace('/', "-"));
    let (path, draft) = (folder.join(&name), folder.join(format!(".{name}.new")));
    let _ = fs::remove_file(&draft);
    let mut file = File::create_new(&draft)?;
    let written = file.write_all(checkpoint.text.as_bytes()).and_then(|()| file.sync_all());
    // A network share may not take the flag, and a stick's FAT has no links.
    let rename = || renameat_with(CWD, &draft, CWD, &path, RenameFlags::NOREPLACE);
    let placed = written.and_then(|()| rename().or_else(|_| fs::hard_link(&draft, &path)));
    let _ = fs::remove_file(&draft);
    placed.and_then(|()| File::open(folder)?.sync_all())
}
