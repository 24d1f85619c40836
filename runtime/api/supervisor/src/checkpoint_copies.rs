//! `approval` to the supervisor: put a checkpoint into the folder that the owner has set.

use std::path::PathBuf;

use ngari_channel::KIB;

ngari_channel::protocol! {
    peer "the supervisor", limit 16 * KIB;
    /// The caller chooses neither the file's name nor its content.
    fn copy_checkpoint(folder: PathBuf) -> (), within 120;
}
