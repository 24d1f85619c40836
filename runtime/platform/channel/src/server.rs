//! The answering end of a channel.

use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;

use ngari_error::Fault;
use serde::de::DeserializeOwned;
use tokio::sync::{Mutex, Semaphore};
use tokio::task::JoinHandle;

use crate::Answer;
use crate::frame::{self, Packet};

/// Past this many open calls the peer has to wait, which bounds the memory that it can claim.
const OPEN_CALLS: usize = 64;

/// Answers calls until the peer hangs up or breaks the limit, when the returned task ends.
/// A call that has begun runs to its end either way.
pub fn serve<R, F>(
    socket: OwnedFd,
    limit: usize,
    answer: impl Fn(R) -> F + Send + 'static,
) -> io::Result<JoinHandle<()>>
where
    R: DeserializeOwned,
    F: Future<Output = Answer<Packet>> + Send + 'static,
{
    let socket = Arc::new(frame::adopt(socket)?);
    let turn_to_write = Arc::new(Mutex::new(()));
    let room = Arc::new(Semaphore::new(OPEN_CALLS));
    Ok(tokio::spawn(async move {
        while let Ok(place) = room.clone().acquire_owned().await
            && let Ok((number, request)) = frame::read(&socket, limit).await
        {
            let work = request.decode().map(&answer);
            let (socket, turn_to_write) = (socket.clone(), turn_to_write.clone());
            tokio::spawn(async move {
                let packet = match work {
                    Ok(work) => work.await,
                    Err(fault) => Err(fault),
                };
                let refusal = |fault: Fault| Packet::encode(&Answer::<()>::Err(fault), limit);
                if let Ok(packet) = packet.or_else(refusal) {
                    let _turn = turn_to_write.lock().await;
                    // A caller that has gone learns nothing more from an error here.
                    let _ = frame::write(&socket, number, &packet).await;
                }
                drop(place);
            });
        }
    }))
}
