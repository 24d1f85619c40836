//! Gives a service that has just started the sockets that the table grants it.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use ngari_channel::{CallError, Descriptor};
use ngari_custody_api::{
    agent_card, checkpoint_copies, log, log_reading, recovery, secrets, task_signing,
};
use ngari_error::{Fault, OrFault};
use ngari_service::{Link, ServiceName, certificates, control};
use ngari_supervisor_api::{jobs, power, status};
use tokio::task::JoinHandle;

use crate::Supervisor;
use crate::log::ServiceCaller;
use crate::owner::CustodyServer;
use crate::table::{Row, SERVICES};

type Handover = JoinHandle<Result<(), CallError>>;

/// Returns once the service holds them all. A peer that stalls does not hold it up.
pub(crate) async fn connect(
    supervisor: &Arc<Supervisor>,
    row: &Row,
    control: &control::Client,
) -> Result<(), Fault> {
    for handover in hand_out(supervisor, row, control).cannot("make a channel")? {
        handover.await.cannot("hand over a socket")??;
    }
    Ok(())
}

/// It never yields. So of two peers, the one that starts later makes their channel, and each
/// gets its sockets in the order in which they were made.
fn hand_out(
    supervisor: &Arc<Supervisor>,
    row: &Row,
    control: &control::Client,
) -> io::Result<Vec<Handover>> {
    let mut own = Vec::new();
    let is_its_own = |link: &&Link| SERVICES.iter().all(|service| !service.answers.contains(link));
    for &link in row.calls.iter().filter(is_its_own) {
        let (ours, theirs) = UnixStream::pair()?;
        answer(supervisor, row.name, link, ours.into())?;
        own.push(hand(control, link, theirs.into()));
    }
    for other in &supervisor.slots {
        let Some(peer) = other.state().running.clone() else { continue };
        for link in between(row, other.row).chain(between(other.row, row)) {
            let (near, far) = UnixStream::pair()?;
            own.push(hand(control, link, near.into()));
            hand(&peer.control, link, far.into());
        }
    }
    for &link in row.listens {
        own.push(hand(control, link, supervisor.listeners.copy_of(link)?));
    }
    Ok(own)
}

fn between(caller: &Row, callee: &Row) -> impl Iterator<Item = Link> {
    caller.calls.iter().copied().filter(|link| callee.answers.contains(link))
}

fn hand(control: &control::Client, link: Link, socket: OwnedFd) -> Handover {
    let control = control.clone();
    tokio::spawn(async move { control.attach_link(link, Descriptor(socket)).await })
}

/// All that a child can ask of the supervisor.
fn answer(
    supervisor: &Arc<Supervisor>,
    caller: ServiceName,
    link: Link,
    socket: OwnedFd,
) -> io::Result<JoinHandle<()>> {
    let supervisor = supervisor.clone();
    match link {
        Link::Log => log::serve(socket, Arc::new(ServiceCaller(supervisor, caller))),
        Link::Secrets => secrets::serve(socket, Arc::new(ServiceCaller(supervisor, caller))),
        Link::CheckpointCopies => {
            checkpoint_copies::serve(socket, Arc::new(ServiceCaller(supervisor, caller)))
        }
        Link::LogReading => log_reading::serve(socket, Arc::new(CustodyServer::of(supervisor))),
        Link::Recovery => recovery::serve(socket, Arc::new(CustodyServer::of(supervisor))),
        Link::Status => status::serve(socket, supervisor),
        Link::OnDemand => ngari_supervisor_api::on_demand::serve(socket, supervisor),
        Link::Power => power::serve(socket, supervisor),
        Link::TaskSigning => task_signing::serve(socket, supervisor),
        Link::AgentCard => agent_card::serve(socket, supervisor),
        Link::Certificates => certificates::serve(socket, supervisor),
        Link::Jobs => jobs::serve(socket, supervisor),
        other => Err(other.unexpected()),
    }
}
