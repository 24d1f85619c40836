//! Why a node does not start, and why the supervisor refuses a request.

use std::net::SocketAddr;

use ngari_error::Fault;

const KEEPS_TRYING: &str = "The node keeps trying to start it.";

ngari_error::errors! {
    pub(crate) enum SupervisorError in "supervisor" {
        NotStartedByNgari => "only `ngari run` starts this program", "Run `ngari run`.";
        /// It would be another node, so it never gets a new key silently.
        KeyAndLogAreGone { folder: String } =>
            "{folder} holds a node's data but not its key and log",
            "Keep a copy of the state folder, and use `ngari restore` with a backup.";
        RestoreWasCutShort { folder: String } =>
            "a restore into {folder} was cut short", "Run `ngari restore` again.";
        McpBeyondLoopback { address: SocketAddr, usual_port: u16 } =>
            "MCP is for this machine only, so it cannot listen on {address}",
            "Give --mcp a loopback address, such as 127.0.0.1:{usual_port}.";
        CannotListen { address: SocketAddr, flag: String, cause: String } =>
            "cannot listen on {address}: {cause}",
            "Choose another address or port with {flag}. Port 0 picks a free one.";
        /// The service exits with this fault each time it is started.
        KeepsFailing { service: String, cause: Fault } =>
            format!("{service} keeps exiting: {}", cause.to_string().trim_end_matches('.')),
            KEEPS_TRYING;
        /// The service crashes or hangs each time it is started.
        KeepsExiting { service: String, how: String } =>
            "{service} keeps exiting: {how}", KEEPS_TRYING;
        MissedHealthCheck => "it missed a health check", "The node starts it again.";
        JobTooSlow { seconds: u64 } =>
            "it took more than {seconds} seconds", "Try again when the machine is less busy.";
        StuckInAWrite => "a service is stuck in a write", "Check the disk, then try again.";
        CopyIntoTheStateFolder => "it leads into the state folder", "Name one on another disk.";
        StateIsItsOwnDisk =>
            "the state folder is a disk of its own, so it cannot be moved aside",
            "Stop the node, and use `ngari restore`.";
        AlreadyRestored => "a backup has just been restored", "Wait for the node to start again.";
        RestoreWasDiscarded => "the restore was cut short", "Restore the backup again.";
        NotStarted => "the node has not started yet", "Try again in a moment.";
        CodeNotEnrolled { cause: String } =>
            "the data partition did not take the new recovery code: {cause}",
            "Keep any old code, and make another with `ngari key recovery-code --replace`.";
    }
}
