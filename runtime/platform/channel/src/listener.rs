//! Accepts the owner's commands on a Unix socket.

use std::io;
use std::os::fd::OwnedFd;
use std::time::Duration;

use tokio::net::UnixListener;
use tokio::task::JoinHandle;

/// Hands each connection to `serve`. The socket's mode and its folder's keep other accounts out.
pub fn listen(
    socket: OwnedFd,
    serve: impl Fn(OwnedFd) -> io::Result<JoinHandle<()>> + Send + 'static,
) -> io::Result<JoinHandle<()>> {
    let listener = std::os::unix::net::UnixListener::from(socket);
    listener.set_nonblocking(true)?;
    let listener = UnixListener::from_std(listener)?;
    Ok(tokio::spawn(async move {
        loop {
            let accepted = listener.accept().await;
            if let Err(error) = accepted.and_then(|(stream, _)| serve(stream.into_std()?.into())) {
                tracing::error!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        }
    }))
}
