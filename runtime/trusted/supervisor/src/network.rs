//! Starts a Somewhere network's gateway or validator, confined as a service is.

use std::net::TcpListener;
use std::os::fd::OwnedFd;
use std::path::PathBuf;

use ngari_custody::make_folder;
use ngari_error::{Fault, OrFault};
use ngari_service::{LocalSocket, StateFolder};
use ngari_supervisor_api::launch::{NetworkProcess, Role};

use crate::listeners::bind_local;
use crate::{child, table};

/// Gives its process id, and what ends with its last words. It dies when that is dropped.
///
/// For a gateway, the caller holds the lock of `folder`.
pub fn start<F: Fn(&str)>(
    state: &StateFolder,
    (part, folder): (NetworkProcess, PathBuf),
    listener: TcpListener,
    each_line: F,
) -> Result<(u32, impl Future<Output = String> + use<F>), Fault> {
    let (policy, is_a_gateway) =
        (table::network_policy(&part, &folder), matches!(part, NetworkProcess::Gateway { .. }));
    let mut command =
        child::command(Role::Network(part, folder), policy, &[]).cannot("start it")?;
    if is_a_gateway {
        make_folder(&state.run())?;
        let socket = state.with_socket(LocalSocket::Operator, bind_local);
        command.stdout(OwnedFd::from(socket.cannot("make the operator's socket")?));
    }
    let mut process = command.stdin(OwnedFd::from(listener)).spawn().cannot("start it")?;
    let pid = process.id().unwrap_or_default();
    let ended = async move {
        let last = child::relay(process.stderr.take(), each_line).await;
        match process.wait().await {
            Ok(status) if status.code().is_none() => status.to_string(),
            _ => last.unwrap_or_default(),
        }
    };
    Ok((pid, ended))
}
