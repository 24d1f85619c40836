//! HTTP for a listener that strangers can reach: TLS beyond loopback, a check of `Host` and
//! `Origin`, and limits that a slow or greedy client cannot turn against the others.

mod body;
mod error;
mod names;
mod tls;

use std::collections::VecDeque;
use std::convert::Infallible;
use std::io;
use std::net::IpAddr;
use std::os::fd::OwnedFd;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use axum::http::{Request, StatusCode};
use axum::response::IntoResponse;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use ngari_rate_limit::Tally;
use ngari_service::certificates;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::AbortHandle;
use tokio::time::timeout;

pub use body::{BODY_BYTES, bearer, drain};
pub use tls::{checked_certificate, cryptography};

/// For a handshake, for a request's head, and for its body.
const PATIENCE: Duration = Duration::from_secs(10);
const HEAD_BYTES: usize = 32 << 10;
const MOST_CONNECTIONS: usize = 256;

/// What a service's listeners share.
#[derive(Default)]
pub struct Front {
    pub certificates: certificates::Client,
    pub refused: Tally,
    shown: tls::Cache,
}

/// Gives the other URL under which the owner has put a site, as it is set now.
pub type Alias = dyn Fn() -> Pin<Box<dyn Future<Output = String> + Send>> + Send + Sync;

/// What one listener answers.
#[derive(Clone)]
pub struct Site {
    pub routes: Router,
    pub alias: Option<Arc<Alias>>,
}

impl From<Router> for Site {
    fn from(routes: Router) -> Self {
        Self { routes, alias: None }
    }
}

/// Describes how a request arrived. It is stored in each request's extensions.
#[derive(Clone)]
pub struct Arrival {
    /// The origin at which the client reached this listener.
    pub origin: String,
    pub from: IpAddr,
    is_trusted: Arc<AtomicBool>,
}

impl Arrival {
    /// Its connection has shown a good token, and is among the last to make room for another.
    pub fn trust(&self) {
        self.is_trusted.store(true, Ordering::Relaxed);
    }
}

impl Front {
    pub fn serve(self: Arc<Self>, socket: OwnedFd, site: impl Into<Site>) -> io::Result<()> {
        let listener = std::net::TcpListener::from(socket);
        listener.set_nonblocking(true)?;
        let has_tls = !listener.local_addr()?.ip().is_loopback();
        tokio::spawn(self.accept_forever(TcpListener::from_std(listener)?, has_tls, site.into()));
        Ok(())
    }

    /// A full house drops its oldest stranger, so holding connections open shuts nobody out.
    async fn accept_forever(self: Arc<Self>, listener: TcpListener, has_tls: bool, site: Site) {
        let mut open = VecDeque::<(AbortHandle, Arc<AtomicBool>)>::new();
        loop {
            let Ok((stream, peer)) = listener.accept().await else {
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            open.retain(|(task, _)| !task.is_finished());
            if open.len() >= MOST_CONNECTIONS {
                let stranger = open.iter().position(|it| !it.1.load(Ordering::Relaxed));
                open.remove(stranger.unwrap_or(0)).into_iter().for_each(|it| it.0.abort());
                self.refused.count("too many connections", None);
            }
            let is_trusted = Arc::<AtomicBool>::default();
            let arrival =
                Arrival { origin: String::new(), from: peer.ip(), is_trusted: is_trusted.clone() };
            let visit = self.clone().greet(stream, has_tls, site.clone(), arrival);
            open.push_back((tokio::spawn(visit).abort_handle(), is_trusted));
            // So that a dropped connection is closed before the next is taken.
            tokio::task::yield_now().await;
        }
    }

    async fn greet(
        self: Arc<Self>,
        stream: TcpStream,
        has_tls: bool,
        site: Site,
        arrival: Arrival,
    ) {
        let _ = stream.set_nodelay(true);
        if !has_tls {
            return self.converse(stream, None, site, arrival).await;
        }
        match timeout(PATIENCE, self.handshake(stream)).await {
            Ok(Ok((stream, shown))) => self.converse(stream, Some(shown), site, arrival).await,
            _ => self.refused.count("a failed TLS handshake", None),
        }
    }

    async fn converse(
        &self,
        stream: impl AsyncRead + AsyncWrite + Unpin,
        shown: Option<Arc<tls::Shown>>,
        site: Site,
        arrival: Arrival,
    ) {
        let (routes, shown) = (&TowerToHyperService::new(site.routes), shown.as_deref());
        let (alias, arrival) = (site.alias.as_ref(), &arrival);
        let service = service_fn(|mut request: Request<Incoming>| async move {
            let mut origin = names::origin(request.headers(), shown);
            if let (None, Some(alias)) = (&origin, alias) {
                let base = alias().await;
                origin = names::alias(request.headers(), shown, &base);
            }
            let Some(origin) = origin else {
                self.refused.count("a foreign Host or Origin", None);
                let words = "This node does not answer to that Host or Origin.\n";
                return Ok::<_, Infallible>((StatusCode::FORBIDDEN, words).into_response());
            };
            request.extensions_mut().insert(Arrival { origin, ..arrival.clone() });
            routes.call(request).await
        });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(HEAD_BYTES);
        let outcome = http.serve_connection(TokioIo::new(stream), service).await;
        if outcome.is_err_and(|error| error.is_parse()) {
            self.refused.count("a request that is not HTTP, or whose head is too large", None);
        }
    }
}
