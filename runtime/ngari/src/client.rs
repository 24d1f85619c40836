//! Reaches a running node through the sockets in its state folder.

use std::io::{self, ErrorKind};
use std::os::unix::net::UnixStream;

use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper::{Method, Request, StatusCode, header};
use hyper_util::rt::TokioIo;
use ngari_approval_api::errors::PinError;
use ngari_approval_api::{owner, pin};
use ngari_error::{Fault, OrFault};
use ngari_notary_api::owner_commands;
use ngari_service::{LocalSocket, StateFolder};
use ngari_supervisor_api::status::Status;
use serde::de::DeserializeOwned;

use crate::command_errors::ClientError;

pub(crate) struct Client {
    pub(crate) state: StateFolder,
}

/// A route with a query in which every value stays text.
pub(crate) fn route(path: &str, query: &[(&str, &str)]) -> String {
    let mut form = url::form_urlencoded::Serializer::new(String::new());
    format!("{path}?{}", form.extend_pairs(query).finish())
}

impl Client {
    /// The notary, or this process in its place while no node runs.
    pub(crate) fn custody(&self) -> Result<owner_commands::Client, Fault> {
        let Ok(socket) = self.connect(LocalSocket::Custody) else {
            let stopped = ngari_notary::StoppedNode {
                check_pin: ngari_approval::check_pin_of_stopped_node,
                start_backup: ngari_supervisor::BackupHelper::start_to_read,
            };
            return ngari_notary::for_stopped_node(&self.state, stopped);
        };
        let client = owner_commands::Client::default();
        client.attach(socket.into()).cannot("reach the node")?;
        Ok(client)
    }

    /// Straight to `approval`, so that no other service stands between the owner and a decision.
    pub(crate) fn owner(&self) -> Result<owner::Client, Fault> {
        let client = owner::Client::default();
        client.attach(self.connect(LocalSocket::Approvals)?.into()).cannot("reach the node")?;
        Ok(client)
    }

    pub(crate) async fn status(&self) -> Result<Status, Fault> {
        self.get("/status").await
    }

    pub(crate) async fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T, Fault> {
        self.request(Method::GET, route, Bytes::new(), &mut |_| {}).await
    }

    pub(crate) async fn post<T: DeserializeOwned>(
        &self,
        route: &str,
        body: impl Into<Bytes>,
    ) -> Result<T, Fault> {
        let body = body.into();
        match self.request(Method::POST, route, body.clone(), &mut |_| {}).await {
            Err(fault) if fault.is(PinError::Needed) && crate::pin::ask()? => {
                self.request(Method::POST, route, body, &mut |_| {}).await
            }
            outcome => outcome,
        }
    }

    /// The answer is the last line, and `earlier` sees each whole line as it comes.
    pub(crate) async fn request<T: DeserializeOwned>(
        &self,
        method: Method,
        route: &str,
        body: Bytes,
        earlier: &mut impl FnMut(&[u8]),
    ) -> Result<T, Fault> {
        let mut request =
            Request::builder().method(method).uri(route).header(header::HOST, "ngari");
        if let Some(typed) = crate::pin::at_hand() {
            request = request.header(pin::HEADER, typed);
        }
        let request = request.body(Full::new(body));
        let request =
            request.map_err(|error| ClientError::InvalidRequest { cause: error.to_string() })?;
        let answer = exchange(self.connect(LocalSocket::Commands)?, request, earlier).await;
        let (status, body) =
            answer.map_err(|error| ClientError::NoAnswer { cause: error.to_string() })?;
        let strange = |_| {
            let words = ngari_rendering::one_line(&String::from_utf8_lossy(&body));
            Fault::from(ClientError::UnreadableAnswer {
                status: status.to_string(),
                body: format!("{words:.200}"),
            })
        };
        match status.is_success() {
            true => serde_json::from_slice(&body).map_err(strange),
            false => Err(serde_json::from_slice(&body).map_err(strange)?),
        }
    }

    fn connect(&self, socket: LocalSocket) -> Result<UnixStream, Fault> {
        let folder = self.state.0.display();
        let connected = self.state.with_socket(socket, |path| UnixStream::connect(path));
        connected.map_err(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::ConnectionRefused => {
                ClientError::NoNode { state: self.state.0.clone() }.into()
            }
            _ => Fault::io(format!("reach the node in {folder}"), &error),
        })
    }
}

async fn exchange(
    socket: UnixStream,
    request: Request<Full<Bytes>>,
    earlier: &mut impl FnMut(&[u8]),
) -> io::Result<(StatusCode, Bytes)> {
    socket.set_nonblocking(true)?;
    let socket = TokioIo::new(tokio::net::UnixStream::from_std(socket)?);
    let exchange = async {
        let (mut sender, connection) = hyper::client::conn::http1::handshake(socket).await?;
        tokio::spawn(connection);
        let (head, mut body) = sender.send_request(request).await?.into_parts();
        let mut line = Vec::new();
        while let Some(frame) = body.frame().await {
            let bytes = frame?.into_data().unwrap_or_default();
            for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
                if line.ends_with(b"\n") {
                    line.clear();
                }
                line.extend_from_slice(piece);
                if line.ends_with(b"\n") {
                    earlier(&line);
                }
            }
        }
        Ok::<_, hyper::Error>((head.status, line.into()))
    };
    exchange.await.map_err(io::Error::other)
}
