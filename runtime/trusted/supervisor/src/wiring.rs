//! Gives a service that has just started the sockets that the table grants it.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use ngari_channel::{CallError, Descriptor};
use ngari_error::{Fault, OrFault};
use ngari_service::{Link, ServiceName, control};
use ngari_supervisor_api::{checkpoint_copies, jobs, on_demand, power, privileged, status};
use tokio::task::JoinHandle;

use crate::Supervisor;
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

/// Creates a starting service's sockets and hands them out. It never yields to another task, so of
/// two peers the one that starts later makes their channel, and each gets its sockets in the order
/// in which they were made.
fn hand_out(
    supervisor: &Arc<Supervisor>,
    row: &Row,
    control: &control::Client,
) -> io::Result<Vec<Handover>> {
    let mut own = Vec::new();
    let is_to_the_supervisor =
        |link: &&Link| SERVICES.iter().all(|service| !service.answers.contains(link));
    for &link in row.calls.iter().filter(is_to_the_supervisor) {
        let (ours, theirs) = UnixStream::pair()?;
        answer(supervisor, link, ours.into())?;
        own.push(hand(control, link, None, theirs.into()));
    }
    if row.answers.contains(&Link::NotaryControl) {
        let (ours, theirs) = UnixStream::pair()?;
        supervisor.notary.control.attach(ours.into())?;
        own.push(hand(control, Link::NotaryControl, None, theirs.into()));
    }
    for other in &supervisor.slots {
        let Some(peer) = other.state().running.clone() else { continue };
        for link in between(row, other.row).chain(between(other.row, row)) {
            let (near, far) = UnixStream::pair()?;
            own.push(hand(control, link, Some(other.row.name), near.into()));
            hand(&peer.control, link, Some(row.name), far.into());
        }
    }
    for &link in row.listens {
        own.push(hand(control, link, None, supervisor.listeners.copy_of(link)?));
    }
    Ok(own)
}

fn between(caller: &Row, callee: &Row) -> impl Iterator<Item = Link> {
    caller.calls.iter().copied().filter(|link| callee.answers.contains(link))
}

fn hand(
    control: &control::Client,
    link: Link,
    peer: Option<ServiceName>,
    socket: OwnedFd,
) -> Handover {
    let control = control.clone();
    tokio::spawn(async move { control.attach_link(link, peer, Descriptor(socket)).await })
}

/// All that a child can ask of the supervisor.
fn answer(supervisor: &Arc<Supervisor>, link: Link, socket: OwnedFd) -> io::Result<JoinHandle<()>> {
    let supervisor = supervisor.clone();
    match link {
        Link::Status => status::serve(socket, supervisor),
        Link::CheckpointCopies => checkpoint_copies::serve(socket, supervisor),
        Link::OnDemand => on_demand::serve(socket, supervisor),
        Link::Power => power::serve(socket, supervisor),
        Link::Privileged => privileged::serve(socket, supervisor),
        Link::Tpm => ngari_tpm::serve(socket, ngari_tpm::Reach::Any),
        Link::Jobs => jobs::serve(socket, supervisor),
        other => Err(other.unexpected()),
    }
}
