//! Starts a Somewhere network's gateway or validator, confined as a service is.

use std::net::TcpListener;
use std::os::fd::OwnedFd;
use std::path::PathBuf;

use ngari_error::{Fault, OrFault};
use ngari_service::{LocalSocket, StateFolder, make_folder};
use ngari_supervisor_api::launch::NetworkProcess;

use crate::listeners::bind_local;
use crate::{Executables, child, table};

/// Gives its process id, and a future that gives its last message once it has ended. Dropping the
/// future kills it.
///
/// For a gateway, the caller holds the lock of `folder`.
pub fn start<F: Fn(&str)>(
    state: &StateFolder,
    (part, folder): (NetworkProcess, PathBuf),
    listener: TcpListener,
    each_line: F,
) -> Result<(u32, impl Future<Output = String> + use<F>), Fault> {
    let policy = table::network_policy(&part, &folder);
    let is_a_gateway = matches!(part, NetworkProcess::Gateway { .. });
    let name = if is_a_gateway { "gateway" } else { "validator" };
    let command = child::command(&Executables::OneProgram, name, policy, (part, folder));
    let mut command = command.cannot("start it")?;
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
            _ => last.map(|last| last.text).unwrap_or_default(),
        }
    };
    Ok((pid, ended))
}
