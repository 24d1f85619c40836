//! The signals that ask a process to stop.

use ngari_error::{Fault, OrFault};
use tokio::signal::unix::{SignalKind, signal};

/// Listens from this call on, so that no signal ends the node without its stopping in order.
pub fn stop_signal() -> Result<impl Future<Output = ()>, Fault> {
    let listen = |kind| signal(kind).cannot("listen for signals");
    let mut interrupt = listen(SignalKind::interrupt())?;
    let mut terminate = listen(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
