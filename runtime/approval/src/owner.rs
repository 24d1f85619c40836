//! The socket on which the owner's Unix account decides. No other service can reach it.

use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::Duration;

use ngari_audit::Hash;
use ngari_channel::Answer;
use ngari_messages::Approval;
use ngari_messages::owner::{self, Decision, Setting};
use tokio::net::UnixListener;

use crate::Approvals;

/// The socket's mode and its folder's keep other accounts out.
pub(crate) fn listen(socket: OwnedFd, approvals: Arc<Approvals>) -> io::Result<()> {
    let listener = std::os::unix::net::UnixListener::from(socket);
    listener.set_nonblocking(true)?;
    let listener = UnixListener::from_std(listener)?;
    tokio::spawn(async move {
        loop {
            let served = listener
                .accept()
                .await
                .and_then(|(stream, _)| owner::serve(stream.into_std()?.into(), approvals.clone()));
            if let Err(error) = served {
                tracing::error!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        }
    });
    Ok(())
}

impl owner::Serve for Approvals {
    async fn pending(&self) -> Answer<Vec<Approval>> {
        self.list_pending().await
    }

    async fn show(&self, id: String) -> Answer<Approval> {
        self.find(&id).await
    }

    async fn approve(&self, id: String, digest: Option<Hash>) -> Answer<Decision> {
        self.grant(&id, digest).await
    }

    async fn deny(&self, id: String) -> Answer<Decision> {
        self.decline(&id).await
    }

    async fn settings(&self) -> Answer<Vec<Setting>> {
        self.list_settings()
    }

    async fn set(&self, key: String, value: Option<String>) -> Answer<Setting> {
        self.change_setting(&key, value.as_deref()).await
    }
}
