//! Where things lie in the state folder and in the model cache.

use std::fs::{DirBuilder, File, TryLockError};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ngari_error::{Fault, OrFault};
use serde::{Deserialize, Serialize};

use crate::ServiceName;
use crate::error::StartError;

/// Holds the version of the appliance's image.
pub const VERSION_FILE: &str = "/usr/share/ngari/version";
/// Holds an id that changes with each boot.
pub const BOOT_FILE: &str = "/proc/sys/kernel/random/boot_id";

/// When a supervisor is killed, its notary holds the folder's lock for a moment longer.
const TIME_TO_WAIT_FOR_THE_LOCK: Duration = Duration::from_secs(1);

/// Makes a folder, and those above it, for this account alone.
pub fn make_folder(path: &Path) -> Result<(), Fault> {
    let made = DirBuilder::new().recursive(true).mode(0o700).create(path);
    made.cannot(format!("make the folder {}", path.display()))
}

/// Where a store is kept as it was when its format was raised from `format`.
pub fn kept_for_rollback(path: &Path, format: u32) -> PathBuf {
    path.with_added_extension(format!("format-{format}"))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StateFolder(pub PathBuf);

#[derive(Clone, Copy, Debug)]
pub enum LocalSocket {
    /// HTTP, answered by `intake`.
    Commands,
    /// The `owner` protocol, answered by `approval`.
    Approvals,
    /// The `owner_commands` protocol, answered by the notary.
    Custody,
    /// The `network` protocol, answered by a Somewhere gateway.
    Operator,
}

impl StateFolder {
    /// Keeps other nodes and commands out until the file is closed. The kernel frees the lock however
    /// its holder ends, so there is never a stale one.
    pub fn lock(&self) -> Result<File, Fault> {
        let doing = format!("lock {}", self.0.display());
        let folder = File::open(&self.0).cannot(&doing)?;
        let began = Instant::now();
        loop {
            match folder.try_lock() {
                Ok(()) => return Ok(folder),
                Err(TryLockError::Error(error)) => return Err(Fault::io(doing, &error)),
                Err(TryLockError::WouldBlock) if began.elapsed() < TIME_TO_WAIT_FOR_THE_LOCK => {
                    std::thread::sleep(Duration::from_millis(10));
                }
                Err(TryLockError::WouldBlock) => {
                    let folder = self.0.display().to_string();
                    return Err(StartError::FolderInUse { folder }.into());
                }
            }
        }
    }

    /// The notary's folder, with the keys and the log. Its name is part of the stored format.
    pub fn custody(&self) -> PathBuf {
        self.0.join("supervisor")
    }

    /// Where a new node's keys and log are made, before they are moved into place together.
    pub fn new_node(&self) -> Self {
        Self(self.0.join(".new-node"))
    }

    /// Where `ngari restore` unpacks. It is inside the state folder, which may be a disk of its own.
    pub fn restoring(&self) -> Self {
        Self(self.0.join(".restoring"))
    }

    /// The folder that one process alone may open.
    pub fn private(&self, process: &str) -> PathBuf {
        self.0.join(process)
    }

    pub fn store(&self, service: ServiceName) -> PathBuf {
        self.private(service.as_str()).join(format!("{}.redb", service.as_str()))
    }

    /// The agent's cache of what it has read from the vault.
    pub fn readings(&self) -> PathBuf {
        self.private("agent").join("readings.redb")
    }

    /// Apart from the stores and the log, so that an older copy of one's folder brings no older mark.
    pub fn marks(&self) -> PathBuf {
        self.0.join("marks")
    }

    /// The file that says how far a service's store, or the log, has come.
    pub fn mark(&self, name: &str) -> PathBuf {
        self.marks().join(name)
    }

    /// The latest one-time code of a node that has a PIN and no terminal.
    pub fn presence_code(&self) -> PathBuf {
        self.private("approval").join("code.txt")
    }

    pub fn keys(&self) -> PathBuf {
        self.custody().join("keys.json")
    }

    pub fn certificates(&self) -> PathBuf {
        self.custody().join("tls.json")
    }

    pub fn audit_log(&self) -> PathBuf {
        self.custody().join("audit.redb")
    }

    /// The name that `ngari models use` was given.
    pub fn chosen_model(&self) -> PathBuf {
        self.0.join("model.txt")
    }

    /// Of the Somewhere gateway or validator of that name.
    pub fn network(&self, name: &str) -> PathBuf {
        self.0.join("network").join(name)
    }

    pub fn vault(&self) -> PathBuf {
        self.0.join("vault")
    }

    pub fn maildir(&self) -> PathBuf {
        self.0.join("mail")
    }

    pub fn run(&self) -> PathBuf {
        self.0.join("run")
    }

    /// Calls `use_path` with a path to the socket. A socket's path may have only 107 bytes, so this
    /// one leads through an open descriptor of its folder.
    pub fn with_socket<T>(
        &self,
        socket: LocalSocket,
        use_path: impl FnOnce(&Path) -> io::Result<T>,
    ) -> io::Result<T> {
        let folder = File::open(self.run())?;
        let name = match socket {
            LocalSocket::Commands => "intake.sock",
            LocalSocket::Approvals => "approval.sock",
            LocalSocket::Custody => "custody.sock",
            LocalSocket::Operator => "operator.sock",
        };
        use_path(Path::new(&format!("/proc/self/fd/{}/{name}", folder.as_raw_fd())))
    }
}

/// Shared by all state folders of one account. Everything in it can be fetched or made again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModelCache(pub PathBuf);

impl ModelCache {
    /// Models as the hub or the owner gave them. `courier` writes here and `inference` reads.
    pub fn downloads(&self) -> PathBuf {
        self.0.join("downloads")
    }

    /// A model's folder, which exists only once all of its files are whole.
    pub fn download_of(&self, name: &str) -> PathBuf {
        self.downloads().join(ngari_catalog::folder_name(name))
    }

    /// The bundle that waits for its approval. `update` alone uses it.
    pub fn updates(&self) -> PathBuf {
        self.0.join("updates")
    }

    /// Packed weights and saved prompts. `inference` alone uses them.
    pub fn prepared(&self) -> PathBuf {
        self.0.join("prepared")
    }
}
