//! One-time links that give an agent of the owner's a credential for the whole vault.

use jiff::SignedDuration;
use ngari_audit::{Entry, Value};
use ngari_events::AuditEvent;
use ngari_vault_api::answers::{
    Agents, ConnectedAgent, Connection, ConnectionInstructions, ConnectionLink, Done,
};
use ngari_vault_api::requests::{Connect, Disconnect, RedeemConnection};
use ngari_vault_api::{Access, Code, LeaseState, Permissions, Time};
use url::Url;

use crate::context::Context;
use crate::lease::{awaits_the_button, days, parse_access};
use crate::refusal::{Outcome, Refusal};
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
    pub(crate) async fn connect(
        &self,
        context: &Context,
        request: Connect,
    ) -> Outcome<ConnectionLink> {
        let access = parse_access(request.permissions, Code::AgentConnectionPermissionsInvalid)?;
        let words = format!("{} the whole vault for {CREDENTIAL_DAYS} days", access.in_words());
        let lease = self.lease_by_consent(LINK_LIFETIME, "agent connection", words).await?;
        self.log
            .append(allowing(leased(context.entry(AuditEvent::ConnectionIssued), &lease), access))
            .await?;
        let (secret, base) =
            (self.issue(Purpose::Connection { access }, lease.clone())?, &context.rules.base);

        let endpoint = Url::parse(&format!("{base}/api/agent/connections/redeem")).ok();
        let expires_at = Time(lease.expires_at);
        Ok(ConnectionLink {
            connection_url: format!("{base}{LINKS}{secret}"),
            permissions: Permissions(access),
            expires_at,
            redemption: ConnectionInstructions {
                endpoint: endpoint.map(|url| url.path().into()),
                method: "POST".into(),
                body_field: "connectionUrl".into(),
                expires_at,
                next_action: "redeem_and_save_credential".into(),
            },
            approval_id: lease.awaited().cloned(),
        })
    }

    pub(crate) async fn redeem_connection(
        &self,
        context: &Context,
        request: RedeemConnection,
    ) -> Outcome<Connection> {
        let link = match &*request.connection_url {
            "" => return Err(Refusal::bad(Code::InvalidRequest, "connectionUrl is missing.")),
            url => in_link(url, LINKS),
        };
        let access = match self.secret(&link).await?.map(|it| (it.purpose, it.lease.state)) {
            Some((Purpose::Connection { access }, LeaseState::Active)) => access,
            Some((Purpose::Connection { .. }, LeaseState::PendingApproval)) => {
                return Err(awaits_the_button());
            }
            _ => {
                let error = "The connection link is unknown, used or expired.";
                return Err(Refusal::new(
                    410,
                    Code::AgentConnectionInvalid,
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
        Ok(Connection {
            api_base_url: context.rules.base.clone(),
            permissions: Permissions(access),
            credential,
            created_at: Time(agent.lease.created_at),
            expires_at: Time(agent.lease.expires_at),
            next_action: "configure_agent".into(),
        })
    }

    pub(crate) async fn list_connections(&self) -> Outcome<Agents> {
        let (mut agents, mut links) = (Vec::new(), Vec::new());
        for (key, Secret { purpose, lease }) in self.live_secrets().await? {
            let Some((id, access)) = connection(&key, &purpose) else { continue };
            let list =
                if matches!(purpose, Purpose::Agent { .. }) { &mut agents } else { &mut links };
            list.push(ConnectedAgent {
                last_used_at: last_use(&self.store, &id)?.map(Time),
                agent_id: id,
                permissions: Permissions(access),
                created_at: Time(lease.created_at),
                expires_at: Time(lease.expires_at),
            });
        }
        Ok(Agents { agents, links })
    }

    pub(crate) async fn disconnect(&self, context: &Context, request: Disconnect) -> Outcome<Done> {
        let named = &*request.agent_id;
        let is_named = |(key, secret): &(String, Secret)| {
            connection(key, &secret.purpose).is_some_and(|(id, _)| id == named)
        };
        let (key, _) = self.live_secrets().await?.into_iter().find(is_named).ok_or_else(|| {
            Refusal::new(
                404,
                Code::NotFound,
                "No such agent is connected.",
                "List the connected agents.",
            )
        })?;
        self.log
            .append(
                context.entry(AuditEvent::ConnectionRevoked).with("agent", Value::public(named)),
            )
            .await?;
        self.store.remove(&SECRETS, &key)?;
        Ok(Done {})
    }
}
