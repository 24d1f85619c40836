//! The life of a confined service: it takes its sockets from the supervisor, reports its health,
//! and ends when its control channel closes.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::process::ExitCode;
use std::sync::Arc;

use ngari_channel::{Answer, Descriptor};
use ngari_error::{Fault, OrFault};
use ngari_sandbox::Layers;
use serde::{Deserialize, Serialize};

use crate::control::{self, Condition, Health};
use crate::{Setup, child};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ServiceName {
    Intake,
    Agent,
    Approval,
    Courier,
    Inference,
    Update,
    A2a,
    Discovery,
    Participant,
    Notary,
}

impl ServiceName {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Intake => "intake",
            Self::Agent => "agent",
            Self::Approval => "approval",
            Self::Courier => "courier",
            Self::Inference => "inference",
            Self::Update => "update",
            Self::A2a => "a2a",
            Self::Discovery => "discovery",
            Self::Participant => "participant",
            Self::Notary => "notary",
        }
    }
}

/// What a socket is for. A channel is named after its protocol's module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Link {
    Requests,
    Status,
    Log,
    Secrets,
    CheckpointCopies,
    Jobs,
    Proposals,
    Release,
    Installs,
    Power,
    Model,
    Downloads,
    Accounts,
    ApprovedActions,
    McpTools,
    Vault,
    Tasks,
    TaskSigning,
    AgentCard,
    Certificates,
    Neighbours,
    /// `approval`'s `owner` protocol, on behalf of a browser.
    OwnerInConsole,
    ConsoleCalls,
    LogReading,
    Recovery,
    LedgerActions,
    OnDemand,
    Wallet,
    Account,
    NotaryControl,
    Privileged,
    Tpm,
    PinCheck,
    CommandListener,
    ConsoleListener,
    ApprovalListener,
    A2aListener,
    McpListener,
    CustodyListener,
}

impl Link {
    pub fn unexpected(self) -> io::Error {
        io::Error::other(format!("this process has no use for a {self:?} socket"))
    }
}

pub trait Service: Send + Sync + 'static {
    /// Takes a socket, at the start and again whenever the peer on it has been restarted.
    fn attach(self: Arc<Self>, link: Link, socket: OwnedFd) -> io::Result<()>;

    /// The same, for a socket whose other end `peer` holds. A service overrides it if its answers
    /// depend on who calls.
    fn attach_to_peer(
        self: Arc<Self>,
        link: Link,
        _peer: ServiceName,
        socket: OwnedFd,
    ) -> io::Result<()> {
        self.attach(link, socket)
    }

    fn condition(&self) -> Condition {
        Condition::Ready
    }

    /// What the owner should mend, although the service works.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// The devices of its own that work.
    fn parts(&self) -> Vec<String> {
        Vec::new()
    }

    /// How it does its work, where that was chosen for it.
    fn note(&self) -> Option<String> {
        None
    }

    /// Finishes the work that must not be cut off.
    fn drain(&self) -> impl Future<Output = ()> + Send {
        async {}
    }
}

struct Controlled<S> {
    service: Arc<S>,
    sandbox: Layers,
}

impl<S: Service> control::Serve for Controlled<S> {
    async fn attach_link(
        &self,
        link: Link,
        peer: Option<ServiceName>,
        socket: Descriptor,
    ) -> Answer<()> {
        let service = self.service.clone();
        let attached = match peer {
            Some(peer) => service.attach_to_peer(link, peer, socket.0),
            None => service.attach(link, socket.0),
        };
        attached.cannot("take a socket")
    }

    async fn health(&self) -> Answer<Health> {
        Ok(Health {
            condition: self.service.condition(),
            sandbox: self.sandbox,
            warnings: self.service.warnings(),
            parts: self.service.parts(),
            note: self.service.note(),
        })
    }

    async fn drain(&self) -> Answer<()> {
        self.service.drain().await;
        Ok(())
    }
}

/// The whole of a service's `main`.
pub fn service_main<S: Service>(start: impl FnOnce(Setup) -> Result<Arc<S>, Fault>) -> ExitCode {
    child::run(|setup, confinement| run_service(confinement.layers, || start(setup)))
}

/// Runs the service that `start` makes, with standard input as its control channel.
pub fn run_service<S: Service>(
    sandbox: Layers,
    start: impl FnOnce() -> Result<Arc<S>, Fault>,
) -> Result<(), Fault> {
    block_on(async {
        let socket = io::stdin().as_fd().try_clone_to_owned().cannot("open the control channel")?;
        let controlled = Arc::new(Controlled { service: start()?, sandbox });
        let served = control::serve(socket, controlled).cannot("open the control channel")?;
        served.await.cannot("serve the control channel")
    })
}

/// Runs a process's event loop on this thread, until `work` is done. It does not wait for threads
/// that are still blocked, since the process is about to end.
pub fn block_on<T>(work: impl Future<Output = Result<T, Fault>>) -> Result<T, Fault> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.cannot("start the event loop")?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_background();
    outcome
}
