//! What these commands need of the program that they are part of.

use std::net::TcpListener;
use std::path::PathBuf;

use ngari_approval_api::owner;
use ngari_approvals::Approval;
use ngari_error::Fault;
use ngari_service::StateFolder;
use ngari_supervisor_api::launch::NetworkProcess;
use ngari_terminal::outcome::{Outcome, Style};
use serde::de::DeserializeOwned;

#[expect(async_fn_in_trait, reason = "a command runs on one thread, so no future needs to be Send")]
pub trait CommandLine {
    /// The folder that `--state` names.
    fn state(&self) -> &StateFolder;

    /// The owner's channel to the `approval` process of the running node.
    fn owner(&self) -> Result<owner::Client, Fault>;

    /// Calls a route on the node's command socket, and decodes the JSON answer.
    async fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T, Fault>;

    async fn post<T: DeserializeOwned>(&self, route: &str, body: String) -> Result<T, Fault>;

    /// Like `get`, for an answer of many lines. `each_line` gets each line as it arrives.
    async fn get_lines(&self, route: &str, each_line: impl FnMut(&[u8])) -> Result<(), Fault>;

    /// Does what `ngari tool` does. `arguments` is a JSON object.
    async fn call_tool(
        &self,
        name: &str,
        arguments: String,
        style: Style,
    ) -> Result<Outcome, Fault>;

    /// Approves exactly these bytes, and asks for the PIN if the node needs it.
    async fn approve(&self, approval: &Approval) -> Result<Approval, Fault>;

    /// An approval as `ngari approvals show` prints it.
    fn describe(&self, approval: &Approval) -> String;

    /// Reads one line of standard input, without echo. `what` names it in an error.
    fn read_secret(&self, what: &str, prompt: &str) -> Result<String, Fault>;

    /// Decodes a text file in whichever encoding it has. The error says why it is not text.
    fn decode_text(&self, bytes: &[u8]) -> Result<String, String>;

    /// Starts a confined gateway or validator, and passes each line that it logs to `each_line`.
    ///
    /// Returns its process id, and a future that gives its last message when it ends. Dropping the
    /// future kills the process.
    fn start_process(
        &self,
        process: NetworkProcess,
        folder: PathBuf,
        listener: TcpListener,
        each_line: impl Fn(&str) + Send + Sync + 'static,
    ) -> Result<(u32, impl Future<Output = String> + Send + 'static), Fault>;

    /// Starts to listen for the signals that ask the program to stop. The future ends at the first.
    fn stop_signal(&self) -> Result<impl Future<Output = ()>, Fault>;
}
