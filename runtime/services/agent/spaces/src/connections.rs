//! One-time links that give an agent of the owner's a credential for the whole vault.

use jiff::SignedDuration;
use ngari_agent_api::vault::Reply;
use ngari_audit::{Entry, Value};
use ngari_events::AuditEvent;
use serde_json::json;
use url::Url;

use crate::lease::{Access, State, awaits_the_button, days, granted};
use crate::refusal::{Outcome, Refusal};
use crate::request::{Request, iso};
use crate::secrets::{Purpose, SECRETS, Secret, draw, in_link, key_of};
use crate::sharing::leased;
use crate::{Spaces, last_use};

const LINK_LIFETIME: SignedDuration = SignedDuration::from_mins(10);
const CREDENTIAL_DAYS: i64 = 90;
const LINKS: &str = "/connect/agent/";

fn allowing(entry: Entry, access: Access) -> Entry {
    entry.with("permissions", Value::public(access.names().join(",")))
}

/// The id of a connected agent, or of a link that none has redeemed yet.
fn connection(key: &str, purpose: &Purpose) -> Option<(String, Access)> {
    match purpose {
        Purpose::Agent { id, access } => Some((id.clone(), *access)),
        Purpose::Connection { access } => Some((format!("link_{key:.12}"), *access)),
        _ => None,
    }
}

impl Spaces {
    pub(crate) async fn connect(&self, request: &Request) -> Outcome {
        let access =
            Access::parse(&request.input["permissions"], "AGENT_CONNECTION_PERMISSIONS_INVALID")?;
        let words = format!("{} the whole vault for {CREDENTIAL_DAYS} days", access.in_words());
        let lease = self.lease_by_consent(LINK_LIFETIME, "agent connection", words).await?;
        self.log
            .append(allowing(leased(request.entry(AuditEvent::ConnectionIssued), &lease), access))
            .await?;
        let (secret, base) =
            (self.issue(Purpose::Connection { access }, lease.clone())?, &request.rules.base);
        // Unlike an invite's, this endpoint is given from the origin's root.
        let endpoint = Url::parse(&format!("{base}/api/agent/connections/redeem")).ok();
        let body = json!({
            "connectionUrl": format!("{base}{LINKS}{secret}"),
            "permissions": access.names(),
            "expiresAt": iso(lease.expires_at),
            "redemption": {
                "endpoint": endpoint.as_ref().map(Url::path), "method": "POST", "bodyField": "connectionUrl",
                "expiresAt": iso(lease.expires_at), "nextAction": "redeem_and_save_credential",
            },
        });
        Ok(granted(201, body, lease.awaited()))
    }

    pub(crate) async fn redeem_connection(&self, request: &Request) -> Outcome {
        let link = match request.text("connectionUrl")? {
            "" => return Err(Refusal::bad("INVALID_REQUEST", "connectionUrl is missing.")),
            url => in_link(url, LINKS),
        };
        let access = match self.secret(&link).await?.map(|it| (it.purpose, it.lease.state)) {
            Some((Purpose::Connection { access }, State::Active)) => access,
            Some((Purpose::Connection { .. }, State::PendingApproval)) => {
                return Err(awaits_the_button());
            }
            _ => {
                let error = "The connection link is unknown, used or expired.";
                return Err(Refusal::new(
                    410,
                    "AGENT_CONNECTION_INVALID",
                    error,
                    "Ask the owner for a new link.",
                ));
            }
        };
        let (id, credential, lease) = (
            format!("agent_{}", ngari_random::new_id()?),
            draw()?,
            self.lease(days(CREDENTIAL_DAYS)),
        );
        self.log
            .append(allowing(
                leased(AuditEvent::ConnectionRedeemed.entry().by(&id), &lease),
                access,
            ))
            .await?;
        let agent = Secret { purpose: Purpose::Agent { id, access }, lease };
        self.store.write(|batch| {
            batch.remove(&SECRETS, &key_of(&link))?;
            batch.put(&SECRETS, &key_of(&credential), &agent)
        })?;
        Ok(Reply::new(
            200,
            &json!({
                "apiBaseUrl": request.rules.base, "permissions": access.names(), "credential": credential,
                "createdAt": iso(agent.lease.created_at), "expiresAt": iso(agent.lease.expires_at),
                "nextAction": "configure_agent",
            }),
        ))
    }

    pub(crate) async fn list_connections(&self) -> Outcome {
        let (mut agents, mut links) = (Vec::new(), Vec::new());
        for (key, Secret { purpose, lease }) in self.live_secrets().await? {
            let Some((id, access)) = connection(&key, &purpose) else { continue };
            let list =
                if matches!(purpose, Purpose::Agent { .. }) { &mut agents } else { &mut links };
            list.push(json!({
                "agentId": id, "permissions": access.names(),
                "createdAt": iso(lease.created_at), "expiresAt": iso(lease.expires_at),
                "lastUsedAt": last_use(&self.store, &id)?.map(iso),
            }));
        }
        Ok(Reply::new(200, &json!({ "agents": agents, "links": links })))
    }

    pub(crate) async fn disconnect(&self, request: &Request) -> Outcome {
        let named = request.text("agentId")?;
        let is_it = |it: &(String, Secret)| {
            connection(&it.0, &it.1.purpose).is_some_and(|it| it.0 == named)
        };
        let (key, _) = self.live_secrets().await?.into_iter().find(is_it).ok_or_else(|| {
            Refusal::new(
                404,
                "NOT_FOUND",
                "No such agent is connected.",
                "List the connected agents.",
            )
        })?;
        self.log
            .append(
                request.entry(AuditEvent::ConnectionRevoked).with("agent", Value::public(named)),
            )
            .await?;
        self.store.remove(&SECRETS, &key)?;
        Ok(Reply::new(204, &json!({})))
    }
}
