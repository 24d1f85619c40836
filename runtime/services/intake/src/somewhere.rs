//! The owner's view of the node's Somewhere account. Nothing here signs a write but the claim.

use std::sync::Arc;

use axum::Router;
use axum::response::Response;
use axum::routing::{get, post};
use ngari_channel::CallError;
use ngari_service::ServiceName;
use ngari_somewhere_api::{Asked, identity, not_joined};

use crate::answers::{answer, failure};
use crate::commands::{read, with_json};
use crate::vault::files::download;
use crate::{Intake, Node};

/// All but the first are for the owner's account alone, and not for the console.
pub(crate) fn routes() -> Router<Arc<Intake>> {
    let asked = async |node: Node, body: String| match read(&body) {
        Ok(asked) => node.somewhere(asked).await,
        Err(error) => failure(error),
    };
    Router::new()
        .route("/somewhere", post(asked))
        .route("/somewhere/archive", get(archive))
        .route("/somewhere/offers", get(async |node: Node| answer(node.agent.offers().await)))
        .route("/somewhere/offers/withdraw", with_json!(agent.withdraw_offer))
}

async fn archive(node: Node) -> Response {
    let made = async {
        node.require_participant().await?;
        node.participant.archive().await
    };
    made.await.map_or_else(failure, |file| download("archive.jsonl", file))
}

impl Intake {
    async fn require_participant(&self) -> Result<(), CallError> {
        let services = self.supervisor.status().await?.services;
        let runs = services.iter().any(|it| it.name == ServiceName::Participant);
        runs.then_some(()).ok_or_else(|| CallError::Refused(not_joined()))
    }

    pub(crate) async fn somewhere(&self, asked: Asked) -> Response {
        let account = &self.participant;
        match (self.require_participant().await, asked) {
            (Err(CallError::Refused(_)), Asked::Membership) => answer(Ok(())),
            (Err(error), _) => failure(error),
            (_, Asked::Membership) => answer(account.membership().await),
            (_, Asked::Claim) => answer(account.claim().await),
            (_, Asked::Dismiss) => answer(account.dismiss().await),
            (_, Asked::History { peer }) => match peer.as_deref().map(identity).transpose() {
                Ok(peer) => answer(account.history(peer).await),
                Err(fault) => failure(CallError::Refused(fault)),
            },
            (_, Asked::Objects(ids)) => answer(account.objects(ids).await),
            (_, Asked::Rehearse(instruction)) => answer(account.rehearse(*instruction).await),
            (_, Asked::Contracts) => answer(account.contracts().await),
            (_, Asked::Quotes(contract)) => answer(account.quotes(contract).await),
            (_, Asked::Holdings) => answer(account.holdings().await),
            (_, Asked::Redo(operation)) => answer(account.redo(operation).await),
            (_, Asked::Resume) => answer(account.resume().await),
            (_, Asked::Snapshot(ids)) => answer(account.snapshot(ids).await),
        }
    }
}
