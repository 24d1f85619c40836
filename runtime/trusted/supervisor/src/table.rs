//! The table of services: all that each may open, do and call. Sandboxes and wiring derive from it.

pub(crate) mod backups;
mod gpu;
pub(crate) mod jobs;

use std::io;
use std::path::{Path, PathBuf};

use ngari_sandbox::{Ability, Policy};
use ngari_service::Link::{self, *};
use ngari_service::{BOOT_FILE, ModelSource, ServiceName, Setup, VERSION_FILE};
use ngari_supervisor_api::launch::NetworkProcess;

use crate::appliance;
use crate::cgroups::Share;

pub(crate) struct Row {
    pub(crate) name: ServiceName,
    abilities: &'static [Ability],
    read: &'static [Place],
    write: &'static [Place],
    /// Devices and sockets.
    operate: &'static [Place],
    /// The environment variables that it inherits.
    pub(crate) variables: &'static [&'static str],
    /// The channels on which it calls. The supervisor answers those that no service does.
    pub(crate) calls: &'static [Link],
    pub(crate) answers: &'static [Link],
    pub(crate) listens: &'static [Link],
    /// What it may use of the appliance's memory and processors.
    pub(crate) share: Share,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// The service's own folder in the state folder, and the file with its store's mark.
    Private,
    /// The keys and the audit log, and the marks of all stores.
    Custody,
    Vault,
    Maildir,
    /// Where a model from the hub is downloaded to.
    Downloads,
    /// The model's own files, wherever they are.
    Model,
    Prepared,
    /// Name resolution and the trusted certificates.
    NetworkSettings,
    /// How many processors there are and of which kind, and how much memory.
    Resources,
    /// The GPU's devices, if it may be used.
    Gpu,
    /// NVIDIA's libraries and what they read, if the GPU may be used.
    GpuDriver,
    /// The GPIO chip and the serial port, where they are wired.
    Panel,
    Bundles,
    /// The image's version, and the id of this boot.
    System,
    SystemBus,
}

pub(crate) const SERVICES: &[Row] = &[
    Row {
        name: ServiceName::Intake,
        abilities: &[Ability::Serve, Ability::Accept, Ability::MemoryFiles],
        read: &[],
        write: &[],
        operate: &[],
        variables: &[],
        calls: &[
            Requests,
            Vault,
            McpTools,
            ConsoleCalls,
            OwnerInConsole,
            Neighbours,
            Account,
            LogReading,
            Certificates,
            Status,
            Log,
        ],
        answers: &[],
        listens: &[CommandListener, ConsoleListener, McpListener],
        share: Share::UpTo(512),
    },
    Row {
        name: ServiceName::A2a,
        abilities: &[Ability::Serve, Ability::Accept],
        read: &[],
        write: &[],
        operate: &[],
        variables: &[],
        calls: &[Tasks, AgentCard, Certificates, Log],
        answers: &[],
        listens: &[A2aListener],
        share: Share::UpTo(256),
    },
    Row {
        name: ServiceName::Agent,
        abilities: &[Ability::Serve, Ability::Files, Ability::MemoryFiles, Ability::Watch],
        read: &[],
        write: &[Place::Private, Place::Vault],
        operate: &[],
        variables: &[],
        calls: &[Proposals, Model, Accounts, Wallet, Jobs, TaskSigning, Log],
        answers: &[Requests, Vault, McpTools, ConsoleCalls, Tasks, ApprovedActions],
        listens: &[],
        share: Share::UpTo(1024),
    },
    Row {
        name: ServiceName::Approval,
        abilities: &[Ability::Serve, Ability::Files, Ability::Accept, Ability::Panel],
        read: &[],
        write: &[Place::Private],
        operate: &[Place::Panel],
        variables: &[],
        calls: &[
            Release,
            Log,
            ApprovedActions,
            CheckpointCopies,
            Recovery,
            LedgerActions,
            OnDemand,
            Status,
            Installs,
        ],
        answers: &[OwnerInConsole, Proposals, PinCheck],
        listens: &[ApprovalListener],
        share: Share::Favoured(512),
    },
    Row {
        name: ServiceName::Courier,
        abilities: &[Ability::Serve, Ability::Files, Ability::Connect, Ability::MemoryFiles],
        read: &[Place::NetworkSettings],
        write: &[Place::Private, Place::Maildir, Place::Downloads],
        operate: &[],
        variables: &[
            "SSL_CERT_FILE",
            "SSL_CERT_DIR",
            "HF_ENDPOINT",
            "NGARI_MICROSOFT_CLIENT",
            "NGARI_GOOGLE_CLIENT",
            "NGARI_GOOGLE_SECRET",
            "HTTPS_PROXY",
            "https_proxy",
            "NO_PROXY",
            "no_proxy",
        ],
        calls: &[Log, Secrets, Neighbours],
        answers: &[Accounts, Release, Downloads],
        listens: &[],
        share: Share::UpTo(256),
    },
    Row {
        name: ServiceName::Inference,
        abilities: &[Ability::Serve, Ability::Files, Ability::Gpu],
        read: &[Place::Model, Place::Resources, Place::GpuDriver],
        write: &[Place::Prepared],
        operate: &[Place::Gpu],
        variables: &["CUDA_VISIBLE_DEVICES", "LD_LIBRARY_PATH"],
        calls: &[Downloads, Log],
        answers: &[Model],
        listens: &[],
        share: Share::TheRest,
    },
    Row {
        name: ServiceName::Update,
        abilities: &[Ability::Serve, Ability::Files],
        read: &[Place::System],
        write: &[Place::Private, Place::Bundles],
        operate: &[Place::SystemBus],
        variables: &[],
        calls: &[Log, Status, Power],
        answers: &[Installs],
        listens: &[],
        share: Share::UpTo(256),
    },
    Row {
        name: ServiceName::Discovery,
        abilities: &[Ability::Serve, Ability::Multicast],
        read: &[],
        write: &[],
        operate: &[],
        variables: &[],
        calls: &[],
        answers: &[Neighbours],
        listens: &[],
        share: Share::UpTo(128),
    },
    Row {
        name: ServiceName::Participant,
        abilities: &[Ability::Serve, Ability::Files, Ability::Connect],
        read: &[Place::NetworkSettings],
        write: &[Place::Private],
        operate: &[],
        variables: &[
            "SSL_CERT_FILE",
            "SSL_CERT_DIR",
            "HTTPS_PROXY",
            "https_proxy",
            "NO_PROXY",
            "no_proxy",
        ],
        calls: &[Log, Secrets],
        answers: &[Account, Wallet, LedgerActions],
        listens: &[],
        share: Share::UpTo(256),
    },
    // Last, because the services stop in this order, and each writes to the log until it does.
    Row {
        name: ServiceName::Notary,
        abilities: &[
            Ability::Serve,
            Ability::Files,
            Ability::Accept,
            Ability::AuditLog,
            Ability::Pipes,
        ],
        read: &[],
        write: &[Place::Custody],
        operate: &[],
        variables: &[],
        calls: &[Privileged, Tpm, PinCheck],
        answers: &[
            NotaryControl,
            Log,
            LogReading,
            Secrets,
            TaskSigning,
            AgentCard,
            Certificates,
            Recovery,
        ],
        listens: &[CustodyListener],
        share: Share::Favoured(1024),
    },
];

/// The services that this node runs.
pub(crate) fn services(setup: &Setup) -> impl Iterator<Item = &'static Row> + use<> {
    let (appliance, announces) = (setup.appliance, setup.announced.is_any());
    SERVICES.iter().filter(move |row| match row.name {
        ServiceName::Update => appliance,
        ServiceName::Discovery => announces,
        _ => true,
    })
}

/// The sandbox of a Somewhere network's gateway or validator, which is no part of a node.
pub(crate) fn network_policy(part: &NetworkProcess, folder: &Path) -> Policy {
    let mut read = network_settings();
    if let NetworkProcess::Gateway { certificate: Some(files), .. } = part {
        read.extend(files.clone());
    }
    let abilities = vec![Ability::Serve, Ability::Files, Ability::Accept, Ability::Connect];
    Policy { read, write: vec![folder.into()], abilities, ..Policy::default() }
}

/// The user and the cgroup of all jobs.
pub(crate) const JOBS: (&str, Share) = ("job", Share::UpTo(2048));

impl Row {
    pub(crate) fn policy(&self, setup: &Setup) -> io::Result<Policy> {
        let paths =
            |places: &[Place]| places.iter().flat_map(|place| self.paths(*place, setup)).collect();
        let operated = |place| self.operate.contains(&place).then(|| self.paths(place, setup));
        let is_needed = |ability: &Ability| *ability != Ability::Gpu || gpu::may_be_used(setup);
        let has_a_user = setup.appliance && self.has_its_own_user();
        Ok(Policy {
            read: paths(self.read),
            write: paths(self.write),
            devices: [Place::Panel, Place::Gpu]
                .into_iter()
                .filter_map(operated)
                .flatten()
                .collect(),
            socket: operated(Place::SystemBus).and_then(|mut paths| paths.pop()),
            execute: Vec::new(),
            abilities: self.abilities.iter().copied().filter(is_needed).collect(),
            limits: None,
            user: has_a_user.then(|| appliance::user(self.name.as_str())).transpose()?,
            holds_keys: self.write.contains(&Place::Custody),
        })
    }

    /// On the appliance, the notary alone keeps the supervisor's user, though none of its capabilities.
    /// Its files must stay that user's: `ngari repair` writes them, and so does the previous release
    /// after an update is rolled back.
    pub(crate) fn has_its_own_user(&self) -> bool {
        !self.write.contains(&Place::Custody)
    }

    /// The participant waits until the owner first joins a network.
    pub(crate) fn starts_with_the_node(&self, setup: &Setup) -> bool {
        // A mark's file is empty until its service has had a store.
        let mark = setup.state.mark(self.name.as_str());
        let had_a_store = || mark.metadata().is_ok_and(|file| file.len() > 0);
        self.name != ServiceName::Participant
            || setup.state.store(self.name).exists()
            || had_a_store()
    }

    pub(crate) fn has_a_store(&self) -> bool {
        self.write.contains(&Place::Private)
    }

    fn paths(&self, place: Place, setup: &Setup) -> Vec<PathBuf> {
        match (place, &setup.model) {
            (Place::Private, _) => {
                vec![setup.state.private(self.name.as_str()), setup.state.mark(self.name.as_str())]
            }
            (Place::Custody, _) => {
                vec![setup.state.custody(), setup.state.new_node().custody(), setup.state.marks()]
            }
            (Place::Vault, _) => vec![setup.state.vault()],
            (Place::Maildir, _) => vec![setup.state.maildir()],
            (Place::Downloads | Place::Model, _) => {
                let files = |source: &ModelSource| match source {
                    ModelSource::Hub(_) => vec![setup.cache.downloads()],
                    ModelSource::Path(path) if place == Place::Model => with_link_targets(path),
                    _ => Vec::new(),
                };
                [&setup.model, &setup.embedder].into_iter().flat_map(files).collect()
            }
            (Place::Prepared, ModelSource::Hub(_) | ModelSource::Path(_)) => {
                vec![setup.cache.prepared()]
            }
            (Place::Prepared, _) => Vec::new(),
            (Place::Panel, _) => setup.panel.devices().map(folder_of_device).collect(),
            (Place::Bundles, _) => vec![setup.cache.updates()],
            (Place::System, _) => vec![VERSION_FILE.into(), BOOT_FILE.into()],
            (Place::SystemBus, _) => vec!["/run/dbus/system_bus_socket".into()],
            (Place::NetworkSettings, _) => network_settings(),
            (Place::Resources, _) => RESOURCES.map(PathBuf::from).into(),
            (Place::Gpu | Place::GpuDriver, _) if !gpu::may_be_used(setup) => Vec::new(),
            (Place::Gpu, _) => gpu::operated(),
            (Place::GpuDriver, _) => gpu::read(),
        }
    }
}

const RESOURCES: [&str; 5] = [
    "/proc/cpuinfo",
    "/sys/devices/system/cpu",
    "/proc/meminfo",
    "/proc/self/cgroup",
    "/sys/fs/cgroup",
];

/// The folder to which the device's link leads now, or all of `/dev` if it is not plugged in.
fn folder_of_device(device: &Path) -> PathBuf {
    let found = device.canonicalize().ok();
    found.as_deref().and_then(Path::parent).unwrap_or(Path::new("/dev")).into()
}

/// Landlock judges where a link leads, and the hub's own cache is made of links to files.
fn with_link_targets(path: &Path) -> Vec<PathBuf> {
    let entries = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let links = entries.filter(|entry| entry.is_symlink() && entry.is_file());
    links.chain([path.to_owned()]).collect()
}

fn network_settings() -> Vec<PathBuf> {
    let fixed = [
        "/etc/resolv.conf",
        "/etc/hosts",
        "/etc/host.conf",
        "/etc/nsswitch.conf",
        "/etc/gai.conf",
        // Not all of /etc/ssl or /etc/pki, which hold private keys.
        "/etc/ssl/certs",
        "/etc/ssl/cert.pem",
        "/etc/ssl/ca-bundle.pem",
        "/etc/pki/tls/certs",
        "/etc/pki/ca-trust",
        "/etc/ca-certificates",
        "/var/lib/ca-certificates",
        "/usr/share/ca-certificates",
        "/usr/local/share/ca-certificates",
    ];
    let chosen = ["SSL_CERT_FILE", "SSL_CERT_DIR"].into_iter().filter_map(std::env::var_os);
    let chosen = chosen.flat_map(|list| std::env::split_paths(&list).collect::<Vec<_>>());
    fixed.into_iter().map(PathBuf::from).chain(chosen).collect()
}

#[cfg(test)]
mod tests;
