//! Keeps slow work off a service's event loop.

use ngari_error::{Fault, OrFault};

/// Runs `work` on another thread, so that the service still answers health checks meanwhile.
pub async fn run_blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Fault> {
    tokio::task::spawn_blocking(work).await.cannot("finish the work")
}
