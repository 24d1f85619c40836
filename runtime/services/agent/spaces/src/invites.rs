//! The ways into a shared space: one-time invites, and its read-only link.

use jiff::{SignedDuration, Timestamp};
use ngari_agent_api::vault::Reply;
use ngari_audit::Hash;
use ngari_events::AuditEvent;
use ngari_notes::is_beneath;
use ring::hmac;
use serde::Deserialize;
use serde_json::{Value, json};
use url::form_urlencoded::Serializer;

use crate::Spaces;
use crate::lease::{Lease, State, awaits_the_button, days, granted, parse_days};
use crate::refusal::{Outcome, Refusal};
use crate::request::{Request, iso};
use crate::secrets::{PREFIX, Purpose, SECRETS, Secret, draw, in_link, key_of};
use crate::sharing::{Space, leased};

pub(crate) const INVITE_LIFETIME: SignedDuration = SignedDuration::from_hours(1);
const INVITES: &str = "/invites/";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Redemption {
    idempotency_key: Option<String>,
}

pub(crate) fn invitation(request: &Request, space: &Space, secret: &str, lease: &Lease) -> Reply {
    let (mut body, expires_at) =
        (space.details(), iso(lease.expires_at.min(space.lease.expires_at)));
    body["inviteUrl"] = format!("{}{INVITES}{secret}", request.rules.base).into();
    body["inviteExpiresAt"] = expires_at.as_str().into();
    body["inviteUsesRemaining"] = 1.into();
    body["contractVersion"] = 2.into();
    body["redemption"] = json!({
        "contractVersion": 2, "endpoint": "/api/shared-spaces/invites/redeem", "method": "POST",
        "bodyField": "inviteUrl", "idempotencyHeader": "Idempotency-Key", "idempotencyRequired": true,
        "expiresAt": expires_at, "nextAction": "redeem_and_save_profile",
    });
    granted(201, body, lease.awaited().or(space.lease.awaited()))
}

/// With a key, the same again for the same invite. So it can be given twice without being stored.
fn token_for(invite: &str, key: Option<String>) -> Outcome<String> {
    let Some(key) = key else { return Ok(draw()?) };
    if !(22..=256).contains(&key.len())
        || !key.bytes().all(|it| it.is_ascii_alphanumeric() || b"._~-".contains(&it))
    {
        let error = "An Idempotency-Key has 22 to 256 letters, digits and marks of ._~-";
        return Err(Refusal::bad("SHARED_SPACE_IDEMPOTENCY_KEY_INVALID", error));
    }
    let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, invite.as_bytes()), key.as_bytes());
    Ok(format!("{PREFIX}{}", hex::encode(tag)))
}

fn invalid() -> Refusal {
    let error = "The invite is unknown, used or expired.";
    Refusal::new(410, "SHARED_SPACE_INVITE_INVALID", error, "Ask the owner for a new invite.")
}

impl Spaces {
    pub(crate) async fn invite(&self, request: &Request) -> Outcome {
        let space = self.open_space(request).await?;
        let words = format!("one more may {} {}", space.access.in_words(), space.root);
        let lease = self.lease_by_consent(INVITE_LIFETIME, "invite", words).await?;
        self.log
            .append(leased(space.entry(AuditEvent::InviteIssued, &request.who.id), &lease))
            .await?;
        let secret = self.issue(Purpose::Invite { space: space.id.clone() }, lease.clone())?;
        Ok(invitation(request, &space, &secret, &lease))
    }

    /// One commit spends the invite and makes the token.
    pub(crate) async fn redeem(&self, request: &Request) -> Outcome {
        let invite = in_link(request.text("inviteUrl")?, INVITES);
        let token = token_for(&invite, request.fields::<Redemption>()?.idempotency_key)?;
        let found =
            self.secret(&token).await?.or(self.secret(&invite).await?).ok_or_else(invalid)?;
        let (Purpose::Invite { space } | Purpose::Member { space, .. }) = &found.purpose else {
            return Err(invalid());
        };
        let space = self
            .space(space)
            .await?
            .filter(|it| it.lease.is_open() && found.lease.is_open())
            .ok_or_else(invalid)?;
        if [&space.lease, &found.lease].iter().any(|lease| lease.state == State::PendingApproval) {
            return Err(awaits_the_button());
        }
        match &found.purpose {
            Purpose::Invite { .. } => {
                let id = format!("member_{}", ngari_random::new_id()?);
                self.log.append(space.entry(AuditEvent::InviteRedeemed, &id)).await?;
                let lease = self.lease(space.last_day().duration_since(Timestamp::now()));
                let member =
                    Secret { purpose: Purpose::Member { id, space: space.id.clone() }, lease };
                self.store.write(|batch| {
                    batch.remove(&SECRETS, &key_of(&invite))?;
                    batch.put(&SECRETS, &key_of(&token), &member)
                })?;
            }
            // A token in the place of an invite has found only itself.
            _ if self.store.get(&SECRETS, &key_of(&token))?.is_none() => return Err(invalid()),
            _ => {}
        }
        let (profile, until) = (
            Hash::of(format!("{}\n{}", request.rules.base, space.id)).to_string(),
            iso(space.lease.expires_at),
        );
        Ok(Reply::new(
            200,
            &json!({
                "sharedSpaceId": space.id, "rootPath": space.root, "permissions": space.access.names(),
                "sharedSpaceExpiresAt": until, "accessToken": token, "accessTokenExpiresAt": until,
                "contractVersion": 2, "profileId": format!("nabu-profile-{profile:.32}"),
                "nextAction": "save_credential_profile",
                "links": {
                    "tree": "/api/vault/tree",
                    "rootFolder": "/api/vault/folders?path={rootPath}",
                    "noteByPath": "/api/vault/notes/by-path?path={path}",
                    "search": "/api/vault/search?path={rootPath}&q={query}",
                },
            }),
        ))
    }

    async fn read_links_of(&self, id: &str) -> Outcome<Vec<(String, Secret)>> {
        let is_one = |it: &(String, Secret)| matches!(&it.1.purpose, Purpose::ReadLink { space, .. } if space == id);
        Ok(self.live_secrets().await?.into_iter().filter(is_one).collect())
    }

    /// The links of other spaces that also open this space's folder. A new link ends none of them.
    async fn other_links_to(&self, space: &Space) -> Outcome<Vec<Value>> {
        let mut links = Vec::new();
        for (_, Secret { purpose, lease }) in self.live_secrets().await? {
            let Purpose::ReadLink { space: id, .. } = purpose else { continue };
            let Some(other) = self.space(&id).await? else { continue };
            let works = lease.state == State::Active && other.lease.state == State::Active;
            let opens_it = other.root == space.root || is_beneath(&space.root, &other.root);
            if other.id != space.id && works && opens_it {
                links.push(json!({
                    "sharedSpaceId": other.id,
                    "rootPath": other.root,
                    "expiresAt": iso(lease.expires_at),
                }));
            }
        }
        Ok(links)
    }

    /// It takes the place of its own space's last link, once it holds.
    pub(crate) async fn issue_read_link(&self, request: &Request) -> Outcome {
        request.fields::<serde::de::IgnoredAny>()?;
        let (count, space) =
            (parse_days(&request.input["durationDays"])?, self.open_space(request).await?);
        let other_links = self.other_links_to(&space).await?;
        let until = space.lease.expires_at.min(Timestamp::now() + days(count));
        let words =
            format!("anyone with it reads {} until {}", space.root, until.strftime("%Y-%m-%d"));
        let mut lease = self.lease_by_consent(days(count), "read-only link", words).await?;
        lease.expires_at = until;
        self.log
            .append(leased(space.entry(AuditEvent::ReadLinkIssued, &request.who.id), &lease))
            .await?;
        let (earlier, secret) = (self.read_links_of(&space.id).await?, draw()?);
        let replaces_a_link = earlier.iter().any(|(_, link)| link.lease.awaited().is_none());
        let stays_for_now =
            |it: &(String, Secret)| lease.awaited().is_some() && it.1.lease.awaited().is_none();
        let (staying, earlier): (Vec<_>, Vec<_>) = earlier.into_iter().partition(stays_for_now);
        let replaces = staying.into_iter().map(|(key, _)| key).collect();
        let link =
            Secret { purpose: Purpose::ReadLink { space: space.id.clone(), replaces }, lease };
        self.store.write(|batch| {
            earlier.iter().try_for_each(|(key, _)| batch.remove(&SECRETS, key))?;
            batch.put(&SECRETS, &key_of(&secret), &link)
        })?;
        let query = Serializer::new(String::new())
            .extend_pairs([("path", &space.root), ("token", &secret)])
            .finish();
        let body = json!({
            "sharedSpaceId": space.id, "rootPath": space.root, "permission": "read",
            "shareUrl": format!("{}/?{query}", request.rules.base),
            "durationDays": count, "expiresAt": iso(link.lease.expires_at),
            "replacesEarlierLink": replaces_a_link, "otherReadLinks": other_links,
        });
        Ok(granted(201, body, link.lease.awaited().or(space.lease.awaited())))
    }

    pub(crate) async fn revoke_read_link(&self, request: &Request) -> Outcome {
        let space = self.named_space(request).await?;
        for (key, _) in self.read_links_of(&space.id).await? {
            self.log.append(space.entry(AuditEvent::ReadLinkRevoked, &request.who.id)).await?;
            self.store.remove(&SECRETS, &key)?;
        }
        Ok(Reply::new(204, &json!({})))
    }
}
