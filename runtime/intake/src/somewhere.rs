//! The owner's view of the node's Somewhere account. Balance, inbox and all that leaves are tools.

use std::sync::Arc;

use axum::Router;
use axum::response::Response;
use axum::routing::post;
use ngari_channel::CallError;
use ngari_messages::ServiceName;
use ngari_messages::somewhere::{identity, not_joined};
use serde::Deserialize;

use crate::answers::{answer, failure};
use crate::{Intake, Node};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Asked {
    Membership,
    Claim,
    History { peer: Option<String> },
    Dismiss,
}

pub(crate) fn routes() -> Router<Arc<Intake>> {
    let asked = async |node: Node, body: String| match serde_json::from_str(&body) {
        Ok(asked) => node.somewhere(asked).await,
        Err(error) => {
            failure(CallError::Refused(ngari_channel::Fault::new(error, "Check the request.")))
        }
    };
    Router::new().route("/somewhere", post(asked))
}

impl Intake {
    pub(crate) async fn somewhere(&self, asked: Asked) -> Response {
        let call = async {
            let services = self.supervisor.status().await?.services;
            if services.iter().all(|it| it.name != ServiceName::Participant) {
                return Err(CallError::Refused(not_joined()));
            }
            Ok(match asked {
                Asked::Membership => answer(self.participant.membership().await),
                Asked::Claim => answer(self.participant.claim().await),
                Asked::Dismiss => answer(self.participant.dismiss().await),
                Asked::History { peer } => {
                    let peer =
                        peer.as_deref().map(identity).transpose().map_err(CallError::Refused)?;
                    answer(self.participant.history(peer).await)
                }
            })
        };
        call.await.unwrap_or_else(failure)
    }
}
