//! The A2A service: it answers JSON-RPC from outside, and passes the tasks on to the agent.
//!
//! It cannot open a file or a connection, so it cannot fetch a URL that a caller supplies. It
//! stores no task and no grant: the agent checks the token of each request.

mod dialect;
mod methods;
mod pages;
mod params;
mod rpc;

use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;

use axum::Router;
use axum::routing::{get, post};
use ngari_agent_api::tasks;
use ngari_formats::card;
use ngari_http_server::Front;
use ngari_notary_api::{agent_card, log};
use ngari_service::{Link, Service, Setup};

pub struct A2a {
    node_id: String,
    front: Arc<Front>,
    agent: tasks::Client,
    signer: agent_card::Client,
    last_card: pages::LastCard,
    log: log::Client,
}

impl A2a {
    pub fn start(setup: Setup) -> Arc<Self> {
        let a2a = Arc::new(Self {
            node_id: setup.node_id,
            front: Arc::default(),
            agent: Default::default(),
            signer: Default::default(),
            last_card: Default::default(),
            log: Default::default(),
        });
        let own = a2a.clone();
        tokio::spawn(async move { own.log.record_refusals_each_minute(&own.front.refused).await });
        a2a
    }
}

impl Service for A2a {
    fn attach(self: Arc<Self>, link: Link, socket: OwnedFd) -> io::Result<()> {
        match link {
            Link::Tasks => self.agent.attach(socket),
            Link::AgentCard => self.signer.attach(socket),
            Link::Certificates => self.front.certificates.attach(socket),
            Link::Log => self.log.attach(socket),
            Link::A2aListener => {
                let routes = Router::new()
                    .route("/a2a", post(rpc::answer))
                    .route("/a2a/", post(rpc::answer))
                    .route(card::PATH, get(pages::card))
                    .route("/agents.md", get(pages::agents))
                    .route("/llms.txt", get(pages::llms))
                    .route("/", get(pages::llms));
                self.front.clone().serve(socket, routes.with_state(self))
            }
            other => Err(other.unexpected()),
        }
    }

    async fn drain(&self) {
        self.log.record_refusals(&self.front.refused).await;
    }
}
