//! Lets the members of the node's Unix group run commands, and nothing more.
//!
//! They can pass through the state folder to its sockets. They can neither list that folder nor
//! open a file in it, so a program of theirs cannot get around the PIN.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use ngari_service::{LocalSocket, StateFolder};

fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// The sockets must be bound already.
pub(crate) fn open_sockets_to_group(state: &StateFolder) -> io::Result<()> {
    // A folder that was moved here, or filled by hand, may have looser modes than the node gives.
    for entry in state.0.read_dir()? {
        let entry = entry?;
        let metadata = entry.metadata()?;
        let mode = metadata.permissions().mode();
        if mode & 0o077 != 0 && !metadata.is_symlink() {
            set_mode(&entry.path(), mode & 0o700)?;
        }
    }
    for socket in [LocalSocket::Commands, LocalSocket::Approvals, LocalSocket::Custody] {
        state.with_socket(socket, |path| set_mode(path, 0o660))?;
    }
    set_mode(&state.run(), 0o750)?;
    set_mode(&state.0, 0o710)
}
