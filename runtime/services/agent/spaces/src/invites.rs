//! The ways into a shared space: one-time invites, and its read-only link.

use jiff::{SignedDuration, Timestamp};
use ngari_audit::Hash;
use ngari_events::AuditEvent;
use ngari_notes::is_beneath;
use ngari_vault_api::answers::{
    Done, Invitation, InviteInstructions, OtherReadLink, ReadLink, Redemption, RouteTemplates,
};
use ngari_vault_api::requests::{Invite, IssueReadLink, Redeem, RevokeReadLink};
use ngari_vault_api::{Access, CONTRACT_VERSION, Code, LeaseState, Permissions, Time};
use ring::hmac;
use url::form_urlencoded::Serializer;

use crate::Spaces;
use crate::context::Context;
use crate::lease::{Lease, awaits_the_button, days, parse_days};
use crate::refusal::{Outcome, Refusal};
use crate::secrets::{PREFIX, Purpose, SECRETS, Secret, draw, in_link, key_of};
use crate::sharing::{Space, leased};

pub(crate) const INVITE_LIFETIME: SignedDuration = SignedDuration::from_hours(1);
const INVITES: &str = "/invites/";

pub(crate) fn invitation(
    context: &Context,
    space: &Space,
    secret: &str,
    lease: &Lease,
) -> Invitation {
    let expires_at = Time(lease.expires_at.min(space.lease.expires_at));
    let mut details = space.details();
    details.approval_id = lease.awaited().or(space.lease.awaited()).cloned();
    Invitation {
        space: details,
        invite_url: format!("{}{INVITES}{secret}", context.rules.base),
        invite_expires_at: expires_at,
        invite_uses_remaining: 1,
        contract_version: CONTRACT_VERSION,
        redemption: InviteInstructions {
            contract_version: CONTRACT_VERSION,
            endpoint: "/api/shared-spaces/invites/redeem".into(),
            method: "POST".into(),
            body_field: "inviteUrl".into(),
            idempotency_header: "Idempotency-Key".into(),
            idempotency_required: true,
            expires_at,
            next_action: "redeem_and_save_profile".into(),
        },
    }
}

/// The same invite and idempotency key always give the same token, so that it can be given twice
/// without being stored. Without a key, the token is random.
fn token_for(invite: &str, key: Option<String>) -> Outcome<String> {
    let Some(key) = key else { return Ok(draw()?) };
    if !(22..=256).contains(&key.len())
        || !key.bytes().all(|it| it.is_ascii_alphanumeric() || b"._~-".contains(&it))
    {
        let error = "An Idempotency-Key has 22 to 256 letters, digits and marks of ._~-";
        return Err(Refusal::bad(Code::SharedSpaceIdempotencyKeyInvalid, error));
    }
    let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, invite.as_bytes()), key.as_bytes());
    Ok(format!("{PREFIX}{}", hex::encode(tag)))
}

fn invalid() -> Refusal {
    let error = "The invite is unknown, used or expired.";
    Refusal::new(410, Code::SharedSpaceInviteInvalid, error, "Ask the owner for a new invite.")
}

impl Spaces {
    pub(crate) async fn invite(&self, context: &Context, request: Invite) -> Outcome<Invitation> {
        let space = self.open_space(&request.shared_space_id).await?;
        let words = format!("one more may {} {}", space.access.in_words(), space.root);
        let lease = self.lease_by_consent(INVITE_LIFETIME, "invite", words).await?;
        self.log
            .append(leased(space.entry(AuditEvent::InviteIssued, &context.who.id), &lease))
            .await?;
        let secret = self.issue(Purpose::Invite { space: space.id.clone() }, lease.clone())?;
        Ok(invitation(context, &space, &secret, &lease))
    }

    /// One commit spends the invite and makes the token.
    pub(crate) async fn redeem(&self, context: &Context, request: Redeem) -> Outcome<Redemption> {
        let invite = in_link(&request.invite_url, INVITES);
        let token = token_for(&invite, request.idempotency_key)?;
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
        if [&space.lease, &found.lease]
            .iter()
            .any(|lease| lease.state == LeaseState::PendingApproval)
        {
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
        let profile = Hash::of(format!("{}\n{}", context.rules.base, space.id)).to_string();
        let until = Time(space.lease.expires_at);
        Ok(Redemption {
            shared_space_id: space.id,
            root_path: space.root,
            permissions: Permissions(space.access),
            shared_space_expires_at: until,
            access_token: token,
            access_token_expires_at: until,
            contract_version: CONTRACT_VERSION,
            profile_id: format!("nabu-profile-{profile:.32}"),
            next_action: "save_credential_profile".into(),
            links: RouteTemplates {
                tree: "/api/vault/tree".into(),
                root_folder: "/api/vault/folders?path={rootPath}".into(),
                note_by_path: "/api/vault/notes/by-path?path={path}".into(),
                search: "/api/vault/search?path={rootPath}&q={query}".into(),
            },
        })
    }

    async fn read_links_of(&self, id: &str) -> Outcome<Vec<(String, Secret)>> {
        let is_one = |it: &(String, Secret)| matches!(&it.1.purpose, Purpose::ReadLink { space, .. } if space == id);
        Ok(self.live_secrets().await?.into_iter().filter(is_one).collect())
    }

    /// The links of other spaces that also open this space's folder. A new link ends none of them.
    async fn other_links_to(&self, space: &Space) -> Outcome<Vec<OtherReadLink>> {
        let mut links = Vec::new();
        for (_, Secret { purpose, lease }) in self.live_secrets().await? {
            let Purpose::ReadLink { space: id, .. } = purpose else { continue };
            let Some(other) = self.space(&id).await? else { continue };
            let works =
                lease.state == LeaseState::Active && other.lease.state == LeaseState::Active;
            let opens_it = other.root == space.root || is_beneath(&space.root, &other.root);
            if other.id != space.id && works && opens_it {
                links.push(OtherReadLink {
                    shared_space_id: other.id,
                    root_path: other.root,
                    expires_at: Time(lease.expires_at),
                });
            }
        }
        Ok(links)
    }

    /// Once the new link holds, it replaces the earlier link of the same space.
    pub(crate) async fn issue_read_link(
        &self,
        context: &Context,
        request: IssueReadLink,
    ) -> Outcome<ReadLink> {
        let count = parse_days(request.duration_days)?;
        let space = self.open_space(&request.shared_space_id).await?;
        let other_links = self.other_links_to(&space).await?;
        let until = space.lease.expires_at.min(Timestamp::now() + days(count));
        let words =
            format!("anyone with it reads {} until {}", space.root, until.strftime("%Y-%m-%d"));
        let mut lease = self.lease_by_consent(days(count), "read-only link", words).await?;
        lease.expires_at = until;
        self.log
            .append(leased(space.entry(AuditEvent::ReadLinkIssued, &context.who.id), &lease))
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
        Ok(ReadLink {
            approval_id: link.lease.awaited().or(space.lease.awaited()).cloned(),
            shared_space_id: space.id,
            root_path: space.root,
            permission: Access::Read,
            share_url: format!("{}/?{query}", context.rules.base),
            duration_days: count,
            expires_at: Time(link.lease.expires_at),
            replaces_earlier_link: replaces_a_link,
            other_read_links: other_links,
        })
    }

    pub(crate) async fn revoke_read_link(
        &self,
        context: &Context,
        request: RevokeReadLink,
    ) -> Outcome<Done> {
        let space = self.named_space(&request.shared_space_id).await?;
        for (key, _) in self.read_links_of(&space.id).await? {
            self.log.append(space.entry(AuditEvent::ReadLinkRevoked, &context.who.id)).await?;
            self.store.remove(&SECRETS, &key)?;
        }
        Ok(Done {})
    }
}
