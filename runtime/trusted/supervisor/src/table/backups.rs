//! What the backup helper may do. It keeps the supervisor's user, since the files that it unpacks
//! become the supervisor's to hand out.

use ngari_sandbox::{Ability, Limits, Policy};
use ngari_service::StateFolder;

/// A backup can be as large as the disk, and is read as a stream.
const LIMITS: Limits =
    Limits { memory_bytes: 1 << 30, cpu_seconds: 6 * 3600, output_bytes: u64::MAX };

/// To write a backup of `state`, to a file that it is handed.
pub(crate) fn policy_to_read(state: &StateFolder) -> Policy {
    // Landlock judges where a link leads, and the vault may be a link to another disk.
    let entries = state.0.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let linked_folders = entries.filter(|path| path.is_symlink() && path.is_dir());
    Policy {
        read: linked_folders.chain([state.0.clone()]).collect(),
        abilities: vec![Ability::Serve, Ability::Files, Ability::ReadOthersFiles],
        limits: Some(LIMITS),
        holds_keys: true,
        ..Policy::default()
    }
}

/// To unpack a backup that it is handed into the empty folder `draft`, and to check it there.
pub(crate) fn policy_to_unpack(draft: &StateFolder) -> Policy {
    Policy {
        write: vec![draft.0.clone()],
        abilities: vec![
            Ability::Serve,
            Ability::Files,
            Ability::FileTimes,
            Ability::AuditLog,
            Ability::Pipes,
        ],
        limits: Some(LIMITS),
        holds_keys: true,
        ..Policy::default()
    }
}
