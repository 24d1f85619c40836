//! Gives the commands under `ngari somewhere` what they need of this program.

use std::net::TcpListener;
use std::path::PathBuf;

use hyper::Method;
use hyper::body::Bytes;
use ngari_approval_api::owner::{self, Caller};
use ngari_approvals::Approval;
use ngari_error::Fault;
use ngari_service::StateFolder;
use ngari_somewhere_commands::CommandLine;
use ngari_supervisor_api::launch::NetworkProcess;
use ngari_terminal::outcome::{Outcome, Style};
use serde::de::{DeserializeOwned, IgnoredAny};

use super::node::stop_signal;
use super::{approvals, settings, turn};
use crate::client::Client;
use crate::pin::with_pin;

impl CommandLine for Client {
    fn state(&self) -> &StateFolder {
        &self.state
    }

    fn owner(&self) -> Result<owner::Client, Fault> {
        Client::owner(self)
    }

    async fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T, Fault> {
        Client::get(self, route).await
    }

    async fn post<T: DeserializeOwned>(&self, route: &str, body: String) -> Result<T, Fault> {
        Client::post(self, route, body).await
    }

    async fn get_lines(&self, route: &str, mut each_line: impl FnMut(&[u8])) -> Result<(), Fault> {
        self.request::<IgnoredAny>(Method::GET, route, Bytes::new(), &mut each_line).await.map(drop)
    }

    async fn call_tool(
        &self,
        name: &str,
        arguments: String,
        style: Style,
    ) -> Result<Outcome, Fault> {
        turn::tool(self, name, arguments, style).await
    }

    async fn approve(&self, approval: &Approval) -> Result<Approval, Fault> {
        let node = self.owner()?;
        let approve = async |pin| {
            let caller = Caller::Command { pin };
            node.approve(caller, approval.id.clone(), Some(approval.digest), None).await
        };
        Ok(with_pin(approve).await?.approval)
    }

    fn describe(&self, approval: &Approval) -> String {
        approvals::describe(approval)
    }

    fn read_secret(&self, what: &str, prompt: &str) -> Result<String, Fault> {
        settings::secret(what, prompt)
    }

    fn decode_text(&self, bytes: &[u8]) -> Result<String, String> {
        ngari_documents::text(bytes).map_err(|cause| cause.to_string())
    }

    fn start_process(
        &self,
        process: NetworkProcess,
        folder: PathBuf,
        listener: TcpListener,
        each_line: impl Fn(&str) + Send + Sync + 'static,
    ) -> Result<(u32, impl Future<Output = String> + Send + 'static), Fault> {
        ngari_supervisor::network::start(&self.state, (process, folder), listener, each_line)
    }

    fn stop_signal(&self) -> Result<impl Future<Output = ()>, Fault> {
        stop_signal()
    }
}
