//! Shared spaces: proposing, confirming, extending and revoking one.

use jiff::{SignedDuration, Timestamp};
use ngari_agent_api::vault::{LONGEST_DAYS, Reply};
use ngari_audit::{Entry, Value as Logged};
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_store::Table;
use ngari_vault::Kind;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::invites::{INVITE_LIFETIME, invitation};
use crate::lease::{Access, Lease, State, bad_duration, days, granted, parse_days};
use crate::refusal::{Outcome, Refusal};
use crate::request::{Request, iso, parse_path};
use crate::secrets::{Purpose, SECRETS, Secret, draw, key_of};
use crate::shelf::Shelf;
use crate::{Spaces, last_use};

const SPACES: Table<Space> = Table::new("vault spaces");
const PROPOSAL_LIFETIME: SignedDuration = SignedDuration::from_mins(10);
/// The contract asks for these very words.
const LIVE_SCOPE: &str =
    "Any files or folders added under this path later will also be part of the shared space.";
const BAD_PERMISSIONS: &str = "SHARED_SPACE_PERMISSIONS_INVALID";
const BAD_PATH: &str = "SHARED_SPACE_PATH_UNSAFE";

#[derive(Serialize, Deserialize)]
pub(crate) struct Space {
    pub(crate) id: String,
    pub(crate) root: String,
    pub(crate) access: Access,
    pub(crate) lease: Lease,
    revoked_at: Option<Timestamp>,
    /// A longer lease that waits for the button.
    extension: Option<Lease>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Terms {
    contract_version: Value,
    path: Option<String>,
    duration_days: Value,
    permissions: Value,
    confirmed: Value,
}

impl Terms {
    fn root(&self) -> Outcome<String> {
        let path = parse_path(self.path.as_deref().unwrap_or_default());
        path.map(|it| it.to_string()).map_err(|cause| {
            Refusal::bad(
                BAD_PATH,
                format!("Name one folder within the vault. That path cannot be shared: {cause}."),
            )
        })
    }

    fn access(&self) -> Outcome<Access> {
        if self.permissions.is_null() {
            Ok(Access::Write)
        } else {
            Access::parse(&self.permissions, BAD_PERMISSIONS)
        }
    }

    fn must_be_confirmed(&self) -> Outcome<()> {
        let error = "Show the owner what this shares, and send confirmed: true once they agree.";
        (self.confirmed == true)
            .then_some(())
            .ok_or_else(|| Refusal::bad("SHARED_SPACE_CONFIRMATION_REQUIRED", error))
    }

    /// What a confirmation repeats of a version 2 proposal must be the same.
    fn must_match(&self, root: &str, (count, access): (i64, Access)) -> Outcome<()> {
        let matches = (self.contract_version.is_null() || self.contract_version == 2)
            && (self.path.is_none() || self.root()? == root)
            && (self.duration_days.is_null() || parse_days(&self.duration_days)? == count)
            && (self.permissions.is_null() || self.access()? == access);
        let error = "The confirmation differs from the proposal.";
        matches.then_some(()).ok_or_else(|| {
            Refusal::new(
                400,
                "SHARED_SPACE_PROPOSAL_CONSENT_MISMATCH",
                error,
                "create_new_proposal",
            )
        })
    }
}

impl Space {
    pub(crate) fn details(&self) -> Value {
        json!({
            "sharedSpaceId": self.id,
            "rootPath": self.root,
            "permissions": self.access.names(),
            "sharedSpaceExpiresAt": iso(self.lease.expires_at),
            "revokedAt": self.revoked_at.map(iso),
            "state": self.lease.state,
        })
    }

    pub(crate) fn entry(&self, event: AuditEvent, by: &str) -> Entry {
        event.entry().by(by).with("space", Logged::public(&self.id))
    }

    /// No extension goes past it.
    pub(crate) fn last_day(&self) -> Timestamp {
        self.lease.created_at + days(LONGEST_DAYS)
    }
}

/// Its record of a lease that was given.
pub(crate) fn leased(entry: Entry, lease: &Lease) -> Entry {
    Entry { approval: lease.approval.clone(), ..entry }
        .with("expires_at", Logged::public(iso(lease.expires_at)))
}

fn must_be_a_folder(shelf: &Shelf, root: &str) -> Outcome<()> {
    let mut steps = root.match_indices('/').map(|(end, _)| &root[..end]).chain([root]);
    match steps.find(|step| shelf.kind(step) != Some(Kind::Folder)).map(|step| shelf.kind(step)) {
        None => Ok(()),
        Some(Some(_)) => {
            Err(Refusal::bad(BAD_PATH, "Only a folder can be shared, and no file or link."))
        }
        Some(None) => Err(Refusal::new(
            404,
            BAD_PATH,
            "The vault has no such folder.",
            "Make the folder first, or check its path.",
        )),
    }
}

fn no_such_space() -> Refusal {
    let error = "There is no such shared space, or it has ended.";
    Refusal::new(404, "SHARED_SPACE_NOT_FOUND", error, "List the shared spaces.")
}

impl Spaces {
    /// As it stands now.
    pub(crate) async fn space(&self, id: &str) -> Result<Option<Space>, Fault> {
        let Some(mut space) = self.store.get(&SPACES, id)? else { return Ok(None) };
        let mut has_changed = false;
        if let Some(mut extension) = space.extension.take_if(|_| space.lease.is_open()) {
            has_changed = self.settle(&mut extension).await?;
            if extension.state == State::Active {
                space.lease.expires_at = space.lease.expires_at.max(extension.expires_at);
            }
            space.extension = Some(extension).filter(|_| !has_changed);
        }
        if self.settle(&mut space.lease).await? || has_changed && space.lease.is_open() {
            // An end holds whether or not it can be logged. Nothing else does.
            if !space.lease.is_open() {
                self.store.put(&SPACES, id, &space)?;
            }
            let (entry, state) =
                (space.entry(AuditEvent::SpaceChanged, "node"), json!(space.lease.state));
            self.log
                .append(leased(entry, &space.lease).status(state.as_str().unwrap_or_default()))
                .await?;
            self.store.put(&SPACES, id, &space)?;
        }
        Ok(Some(space))
    }

    pub(crate) async fn all_spaces(&self) -> Result<Vec<Space>, Fault> {
        let mut all = Vec::new();
        for (id, _) in self.store.all(&SPACES)? {
            all.extend(self.space(&id).await?);
        }
        all.sort_by_key(|space| std::cmp::Reverse(space.lease.created_at));
        Ok(all)
    }

    /// The approvals of the shares, links and connections that have not been revoked. It waits for
    /// the operation under way, which may have proposed one and not stored it yet.
    pub async fn awaited_approvals(&self) -> Result<Vec<String>, Fault> {
        let _turn = self.shelf.lock().await;
        let mut spaces = self.store.values(&SPACES)?;
        spaces.retain(|space| space.revoked_at.is_none());
        let mut leases = Vec::new();
        for Secret { purpose, lease } in self.store.values(&SECRETS)? {
            let is_revoked = match &purpose {
                Purpose::Invite { space } | Purpose::ReadLink { space, .. } => {
                    !spaces.iter().any(|it| it.id == *space)
                }
                _ => false,
            };
            if !is_revoked {
                leases.push(lease);
            }
        }
        for space in spaces {
            leases.push(space.lease);
            leases.extend(space.extension);
        }
        Ok(leases.into_iter().filter_map(|lease| lease.approval).collect())
    }

    pub(crate) async fn named_space(&self, request: &Request) -> Outcome<Space> {
        self.space(request.text("sharedSpaceId")?).await?.ok_or_else(no_such_space)
    }

    pub(crate) async fn open_space(&self, request: &Request) -> Outcome<Space> {
        Some(self.named_space(request).await?)
            .filter(|it| it.lease.is_open())
            .ok_or_else(no_such_space)
    }

    pub(crate) async fn list_spaces(&self) -> Outcome {
        let (secrets, mut spaces) = (self.live_secrets().await?, Vec::new());
        for space in self.all_spaces().await? {
            let (mut details, mut members) = (space.details(), 0);
            details["lastUsedAt"] = last_use(&self.store, &space.id)?.map(iso).into();
            details["readLinkExpiresAt"] = Value::Null;
            for (_, Secret { purpose, lease }) in secrets.iter().filter(|_| space.lease.is_open()) {
                match purpose {
                    Purpose::Member { space: id, .. } if *id == space.id => members += 1,
                    Purpose::ReadLink { space: id, .. } if *id == space.id => {
                        details["readLinkExpiresAt"] = iso(lease.expires_at).into();
                    }
                    _ => {}
                }
            }
            details["memberCount"] = members.into();
            spaces.push(details);
        }
        Ok(Reply::new(200, &json!({ "spaces": spaces })))
    }

    pub(crate) async fn show_space(&self, request: &Request) -> Outcome {
        Ok(Reply::new(200, &self.named_space(request).await?.details()))
    }

    pub(crate) async fn propose(&self, request: &Request, shelf: &mut Shelf) -> Outcome {
        let terms: Terms = request.fields()?;
        let (count, access) = (parse_days(&terms.duration_days)?, terms.access()?);
        let bound = match &terms.contract_version {
            Value::Null => None,
            other if other != 2 => {
                return Err(Refusal::bad(
                    "SHARED_SPACE_CONTRACT_VERSION_UNSUPPORTED",
                    "contractVersion is 2, or is left out.",
                ));
            }
            _ if terms.duration_days.is_null() => {
                return Err(bad_duration("Version 2 needs durationDays."));
            }
            _ if terms.permissions.is_null() => {
                return Err(Refusal::bad(BAD_PERMISSIONS, "Version 2 needs permissions."));
            }
            _ => Some((count, access)),
        };
        let root = terms.root()?;
        self.fresh(shelf).await?;
        must_be_a_folder(shelf, &root)?;
        let (mut files, mut folders, mut bytes, mut warnings) =
            (Vec::new(), Vec::new(), 0, vec![LIVE_SCOPE.to_owned()]);
        for (path, kind) in shelf.beneath(&root) {
            match kind {
                Kind::Folder => folders.push(path),
                Kind::Other => {
                    warnings.push(format!("{path} is a link or a device, and is not shared."))
                }
                Kind::File(stamp) => {
                    files.push(path);
                    bytes += stamp.size;
                }
            }
        }
        let (id, lease) =
            (format!("proposal_{}", ngari_random::random_hex(16)?), self.lease(PROPOSAL_LIFETIME));
        let mut preview = json!({
            "proposalId": id, "rootPath": root, "files": files, "folders": folders,
            "fileCount": files.len(), "totalBytes": bytes, "warnings": warnings,
            "liveRecursiveScope": true, "expiresAt": iso(lease.expires_at),
        });
        if bound.is_some() {
            preview["contractVersion"] = 2.into();
            preview["durationDays"] = count.into();
            preview["permissions"] = access.names().into();
        }
        self.store.put(
            &SECRETS,
            &key_of(&id),
            &Secret { purpose: Purpose::Proposal { root, bound }, lease },
        )?;
        Ok(Reply::new(201, &preview))
    }

    pub(crate) async fn confirm(&self, request: &Request, shelf: &mut Shelf) -> Outcome {
        let (terms, proposal) = (request.fields::<Terms>()?, request.text("proposalId")?);
        terms.must_be_confirmed()?;
        let gone = |code| {
            Refusal::new(
                410,
                code,
                "The proposal is unknown, used or expired.",
                "create_new_proposal",
            )
        };
        let (root, bound) =
            match self.secret(proposal).await?.map(|it| (it.purpose, it.lease.state)) {
                Some((Purpose::Proposal { root, bound }, State::Active)) => (root, bound),
                Some((Purpose::Proposal { bound: Some(_), .. }, State::Expired)) => {
                    return Err(gone("SHARED_SPACE_PROPOSAL_EXPIRED"));
                }
                _ => return Err(gone("SHARED_SPACE_PROPOSAL_INVALID")),
            };
        let (count, access) = match bound {
            Some(bound) => terms.must_match(&root, bound).map(|()| bound)?,
            None => (parse_days(&terms.duration_days)?, terms.access()?),
        };
        self.fresh(shelf).await?;
        must_be_a_folder(shelf, &root)?;

        let words = format!("{} {root} for {count} days", access.in_words());
        let lease = self.lease_by_consent(days(count), "shared folder", words).await?;
        let id = format!("space_{}", ngari_random::random_hex(8)?);
        let (secret, invite) = (
            draw()?,
            Secret {
                purpose: Purpose::Invite { space: id.clone() },
                lease: self.lease(INVITE_LIFETIME),
            },
        );
        let space = Space { id, root, access, lease, revoked_at: None, extension: None };
        let shared = leased(space.entry(AuditEvent::SpaceShared, &request.who.id), &space.lease)
            .with("folder", Logged::private(&space.root));
        self.log
            .append(shared.with("permissions", Logged::public(access.names().join(","))))
            .await?;
        self.store.write(|batch| {
            batch.remove(&SECRETS, &key_of(proposal))?;
            batch.put(&SPACES, &space.id, &space)?;
            batch.put(&SECRETS, &key_of(&secret), &invite)
        })?;
        Ok(invitation(request, &space, &secret, &invite.lease))
    }

    /// The days count from now.
    pub(crate) async fn extend(&self, request: &Request) -> Outcome {
        let terms: Terms = request.fields()?;
        terms.must_be_confirmed()?;
        let (count, mut space, now) =
            (parse_days(&terms.duration_days)?, self.open_space(request).await?, Timestamp::now());
        let until = space.last_day().min(now + days(count));
        if until <= space.lease.expires_at {
            return Err(bad_duration(format!(
                "The space lasts that long already. The days count from now, and end {LONGEST_DAYS} days after it was made at most."
            )));
        }
        let words = format!(
            "{} {} until {}",
            space.access.in_words(),
            space.root,
            until.strftime("%Y-%m-%d")
        );
        let lease = self.lease_by_consent(until.duration_since(now), "longer share", words).await?;
        let lease = Lease { expires_at: until, ..lease };
        self.log
            .append(leased(space.entry(AuditEvent::SpaceExtended, &request.who.id), &lease))
            .await?;
        match lease.state {
            State::Active => space.lease.expires_at = until,
            _ => space.extension = Some(lease.clone()),
        }
        self.store.put(&SPACES, &space.id, &space)?;
        Ok(granted(200, space.details(), lease.awaited()))
    }

    pub(crate) async fn revoke(&self, request: &Request) -> Outcome {
        let mut space = self.named_space(request).await?;
        if space.revoked_at.is_none() {
            self.log.append(space.entry(AuditEvent::SpaceRevoked, &request.who.id)).await?;
            (space.lease.state, space.revoked_at, space.extension) =
                (State::Revoked, Some(Timestamp::now()), None);
            self.store.put(&SPACES, &space.id, &space)?;
        }
        Ok(Reply::new(200, &space.details()))
    }
}
