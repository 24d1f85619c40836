//! The calling end of a channel. It outlives its peer, and takes a new socket after a restart.

use std::collections::HashMap;
use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::Duration;

use ngari_error::Fault;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::net::UnixStream;
use tokio::sync::{Mutex, mpsc, oneshot, watch};
use tokio::time::{Instant, timeout_at};

use crate::frame::{self, Packet};
use crate::{Answer, ChannelError};

/// How long a call waits for a peer that is being restarted.
const PATIENCE: Duration = Duration::from_secs(5);

/// The three cases differ in what the peer may have done, which a report must get right.
#[derive(Debug, thiserror::Error)]
pub enum CallError {
    /// The peer never had the request.
    #[error("{0} is not running")]
    Unreachable(&'static str),
    /// The peer had the request, and may have acted on it.
    #[error("{0} stopped or stalled before it answered")]
    Lost(&'static str),
    /// The answer was no.
    #[error(transparent)]
    Refused(Fault),
}

impl From<CallError> for Fault {
    fn from(error: CallError) -> Self {
        match error {
            CallError::Refused(fault) => fault,
            CallError::Unreachable(peer) => ChannelError::Unreachable { peer }.into(),
            CallError::Lost(peer) => ChannelError::Lost { peer }.into(),
        }
    }
}

/// Makes a call again while its peer is being restarted, for up to `within`. The peer may then act on
/// it twice, so this is only for a request that does no harm when it is repeated.
pub async fn call_through_a_restart<T, F: Future<Output = Result<T, CallError>>>(
    within: Duration,
    call: impl Fn() -> F,
) -> Result<T, CallError> {
    let give_up_at = Instant::now() + within;
    loop {
        match call().await {
            Err(CallError::Lost(_) | CallError::Unreachable(_)) if Instant::now() < give_up_at => {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
            outcome => return outcome,
        }
    }
}

enum Fate {
    Answered(Packet),
    Lost,
}

struct Outgoing {
    packet: Arc<Packet>,
    fate: oneshot::Sender<Fate>,
}

pub struct Caller {
    peer: &'static str,
    limit: usize,
    line: watch::Sender<Option<mpsc::Sender<Outgoing>>>,
}

impl Caller {
    pub fn new(peer: &'static str, limit: usize) -> Self {
        Self { peer, limit, line: watch::Sender::new(None) }
    }

    /// Sends later calls over `socket`.
    pub fn attach(&self, socket: OwnedFd) -> io::Result<()> {
        let (line, queue) = mpsc::channel(64);
        tokio::spawn(carry(frame::adopt(socket)?, queue, self.limit));
        self.line.send_replace(Some(line));
        Ok(())
    }

    /// A request is handed to a peer at most once.
    pub async fn call<T: DeserializeOwned>(
        &self,
        request: impl Serialize,
        within: Duration,
    ) -> Result<T, CallError> {
        let packet = Arc::new(Packet::encode(&request, self.limit).map_err(CallError::Refused)?);
        drop(request);
        let start = Instant::now();
        let reach_by = start + within.min(PATIENCE);
        let mut lines = self.line.subscribe();
        loop {
            let line = lines.borrow_and_update().clone();
            let (fate, told) = oneshot::channel();
            if let Some(line) = line
                && let Ok(Ok(slot)) = timeout_at(reach_by, line.reserve()).await
            {
                slot.send(Outgoing { packet: packet.clone(), fate });
                match timeout_at(start + within, told).await {
                    Ok(Ok(Fate::Answered(answer))) => {
                        let answer: Answer<T> =
                            answer.decode().map_err(|_| CallError::Lost(self.peer))?;
                        return answer.map_err(CallError::Refused);
                    }
                    Ok(Ok(Fate::Lost)) | Err(_) => return Err(CallError::Lost(self.peer)),
                    // A call that is dropped untold never reached the peer.
                    Ok(Err(_)) => {}
                }
            }
            if timeout_at(reach_by, lines.changed()).await.is_err() {
                return Err(CallError::Unreachable(self.peer));
            }
        }
    }
}

/// Owns the socket, so that a caller who gives up cannot leave half a frame on it.
async fn carry(socket: UnixStream, queue: mpsc::Receiver<Outgoing>, limit: usize) {
    let waiting = Mutex::new(HashMap::<u64, oneshot::Sender<Fate>>::new());
    // The call that the peer does not yet have whole.
    let mut unsent = None;
    let send = async {
        let mut queue = queue;
        for number in 0.. {
            let Some(call) = queue.recv().await else { break };
            if call.fate.is_closed() {
                continue;
            }
            waiting.lock().await.insert(number, call.fate);
            unsent = Some(number);
            if frame::write(&socket, number, &call.packet).await.is_err() {
                waiting.lock().await.remove(&number);
                break;
            }
            unsent = None;
        }
        drop(queue);
        // Answers to earlier calls may still be on their way.
        while waiting.lock().await.values().any(|fate| !fate.is_closed()) {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    let receive = async {
        while let Ok((number, answer)) = frame::read(&socket, limit).await {
            if let Some(fate) = waiting.lock().await.remove(&number) {
                let _ = fate.send(Fate::Answered(answer));
            }
        }
    };
    tokio::select! { () = send => {}, () = receive => {} }
    for (_, fate) in waiting.into_inner().into_iter().filter(|call| Some(call.0) != unsent) {
        let _ = fate.send(Fate::Lost);
    }
}
