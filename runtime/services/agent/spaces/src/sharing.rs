//! Shared spaces: proposing, confirming, extending and revoking one.

use jiff::{SignedDuration, Timestamp};
use ngari_audit::{Entry, Value as Logged};
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_store::Table;
use ngari_vault::Kind;
use ngari_vault_api::answers::{self, Invitation, ListedSpace, Preview};
use ngari_vault_api::requests::{Confirm, Extend, Propose, Revoke};
use ngari_vault_api::{
    Access, CONTRACT_VERSION, Checked, Code, LONGEST_DAYS, LeaseState, Permissions, Time,
};
use serde::{Deserialize, Serialize};

use crate::context::{Context, parse_path};
use crate::invites::{INVITE_LIFETIME, invitation};
use crate::lease::{Lease, bad_duration, days, parse_access, parse_days};
use crate::refusal::{Outcome, Refusal};
use crate::secrets::{Purpose, SECRETS, Secret, draw, key_of};
use crate::shelf::Shelf;
use crate::{Spaces, last_use};

const SPACES: Table<Space> = Table::new("vault spaces");
const PROPOSAL_LIFETIME: SignedDuration = SignedDuration::from_mins(10);
/// The contract asks for these very words.
const LIVE_SCOPE: &str =
    "Any files or folders added under this path later will also be part of the shared space.";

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

fn root_from(path: &str) -> Outcome<String> {
    parse_path(path).map(|path| path.to_string()).map_err(|cause| {
        let error =
            format!("Name one folder within the vault. That path cannot be shared: {cause}.");
        Refusal::bad(Code::SharedSpacePathUnsafe, error)
    })
}

/// A share for which no permissions are named allows writing.
fn access_from(permissions: Checked<Permissions>) -> Outcome<Access> {
    match permissions {
        Checked::Absent => Ok(Access::Write),
        given => parse_access(given, Code::SharedSpacePermissionsInvalid),
    }
}

fn must_be_confirmed(confirmed: Checked<bool>) -> Outcome<()> {
    if confirmed == Checked::Valid(true) {
        return Ok(());
    }
    let error = "Show the owner what this shares, and send confirmed: true once they agree.";
    Err(Refusal::bad(Code::SharedSpaceConfirmationRequired, error))
}

/// What a confirmation repeats of a version 2 proposal must be the same.
fn must_match(request: &Confirm, root: &str, (count, access): (i64, Access)) -> Outcome<()> {
    let Confirm { contract_version, duration_days, permissions, .. } = *request;
    let matches = matches!(contract_version, Checked::Absent | Checked::Valid(CONTRACT_VERSION))
        && request.path.as_deref().map(root_from).transpose()?.is_none_or(|path| path == root)
        && (duration_days == Checked::Absent || parse_days(duration_days)? == count)
        && (permissions == Checked::Absent || access_from(permissions)? == access);
    if matches {
        return Ok(());
    }
    let error = "The confirmation differs from the proposal.";
    Err(Refusal::new(400, Code::SharedSpaceProposalConsentMismatch, error, "create_new_proposal"))
}

impl Space {
    pub(crate) fn details(&self) -> answers::Space {
        answers::Space {
            shared_space_id: self.id.clone(),
            root_path: self.root.clone(),
            permissions: Permissions(self.access),
            shared_space_expires_at: Time(self.lease.expires_at),
            revoked_at: self.revoked_at.map(Time),
            state: self.lease.state,
            approval_id: None,
        }
    }

    pub(crate) fn entry(&self, event: AuditEvent, by: &str) -> Entry {
        event.entry().by(by).with("space", Logged::public(&self.id))
    }

    /// The time past which the space cannot be extended.
    pub(crate) fn last_day(&self) -> Timestamp {
        self.lease.created_at + days(LONGEST_DAYS)
    }
}

/// Adds a lease's approval and its end to an entry of the audit log.
pub(crate) fn leased(entry: Entry, lease: &Lease) -> Entry {
    Entry { approval: lease.approval.clone(), ..entry }
        .with("expires_at", Logged::public(format!("{:.3}", lease.expires_at)))
}

fn must_be_a_folder(shelf: &Shelf, root: &str) -> Outcome<()> {
    let mut steps = root.match_indices('/').map(|(end, _)| &root[..end]).chain([root]);
    match steps.find(|step| shelf.kind(step) != Some(Kind::Folder)).map(|step| shelf.kind(step)) {
        None => Ok(()),
        Some(Some(_)) => Err(Refusal::bad(
            Code::SharedSpacePathUnsafe,
            "Only a folder can be shared, and no file or link.",
        )),
        Some(None) => Err(Refusal::new(
            404,
            Code::SharedSpacePathUnsafe,
            "The vault has no such folder.",
            "Make the folder first, or check its path.",
        )),
    }
}

fn no_such_space() -> Refusal {
    let error = "There is no such shared space, or it has ended.";
    Refusal::new(404, Code::SharedSpaceNotFound, error, "List the shared spaces.")
}

impl Spaces {
    /// The space, with its lease brought up to date.
    pub(crate) async fn space(&self, id: &str) -> Result<Option<Space>, Fault> {
        let Some(mut space) = self.store.get(&SPACES, id)? else { return Ok(None) };
        let mut has_changed = false;
        if let Some(mut extension) = space.extension.take_if(|_| space.lease.is_open()) {
            has_changed = self.settle(&mut extension).await?;
            if extension.state == LeaseState::Active {
                space.lease.expires_at = space.lease.expires_at.max(extension.expires_at);
            }
            space.extension = Some(extension).filter(|_| !has_changed);
        }
        if self.settle(&mut space.lease).await? || has_changed && space.lease.is_open() {
            // An end holds whether or not it can be logged. Nothing else does.
            if !space.lease.is_open() {
                self.store.put(&SPACES, id, &space)?;
            }
            let entry = space.entry(AuditEvent::SpaceChanged, "node");
            self.log.append(leased(entry, &space.lease).status(space.lease.state.name())).await?;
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

    pub(crate) async fn named_space(&self, id: &str) -> Outcome<Space> {
        self.space(id).await?.ok_or_else(no_such_space)
    }

    pub(crate) async fn open_space(&self, id: &str) -> Outcome<Space> {
        Some(self.named_space(id).await?).filter(|it| it.lease.is_open()).ok_or_else(no_such_space)
    }

    pub(crate) async fn list_spaces(&self) -> Outcome<answers::Spaces> {
        let secrets = self.live_secrets().await?;
        let mut spaces = Vec::new();
        for space in self.all_spaces().await? {
            let mut listed = ListedSpace {
                space: space.details(),
                last_used_at: last_use(&self.store, &space.id)?.map(Time),
                read_link_expires_at: None,
                member_count: 0,
            };
            for (_, Secret { purpose, lease }) in secrets.iter().filter(|_| space.lease.is_open()) {
                match purpose {
                    Purpose::Member { space: id, .. } if *id == space.id => {
                        listed.member_count += 1
                    }
                    Purpose::ReadLink { space: id, .. } if *id == space.id => {
                        listed.read_link_expires_at = Some(Time(lease.expires_at));
                    }
                    _ => {}
                }
            }
            spaces.push(listed);
        }
        Ok(answers::Spaces { spaces })
    }

    pub(crate) async fn propose(&self, shelf: &mut Shelf, request: Propose) -> Outcome<Preview> {
        let (count, access) =
            (parse_days(request.duration_days)?, access_from(request.permissions)?);
        let bound = match request.contract_version {
            Checked::Absent => None,
            other if other != Checked::Valid(CONTRACT_VERSION) => {
                let error = "contractVersion is 2, or is left out.";
                return Err(Refusal::bad(Code::SharedSpaceContractVersionUnsupported, error));
            }
            _ if request.duration_days == Checked::Absent => {
                return Err(bad_duration("Version 2 needs durationDays."));
            }
            _ if request.permissions == Checked::Absent => {
                let error = "Version 2 needs permissions.";
                return Err(Refusal::bad(Code::SharedSpacePermissionsInvalid, error));
            }
            _ => Some((count, access)),
        };
        let root = root_from(&request.path)?;
        self.fresh(shelf).await?;
        must_be_a_folder(shelf, &root)?;
        let (mut files, mut folders, mut bytes, mut warnings) =
            (Vec::new(), Vec::new(), 0, vec![LIVE_SCOPE.to_owned()]);
        for (path, kind) in shelf.beneath(&root) {
            match kind {
                Kind::Folder => folders.push(path.clone()),
                Kind::Other => {
                    warnings.push(format!("{path} is a link or a device, and is not shared."))
                }
                Kind::File(stamp) => {
                    files.push(path.clone());
                    bytes += stamp.size;
                }
            }
        }
        let (id, lease) =
            (format!("proposal_{}", ngari_random::random_hex(16)?), self.lease(PROPOSAL_LIFETIME));
        let preview = Preview {
            proposal_id: id.clone(),
            root_path: root.clone(),
            file_count: files.len(),
            files,
            folders,
            total_bytes: bytes,
            warnings,
            live_recursive_scope: true,
            expires_at: Time(lease.expires_at),
            contract_version: bound.map(|_| CONTRACT_VERSION),
            duration_days: bound.map(|_| count),
            permissions: bound.map(|_| Permissions(access)),
        };
        self.store.put(
            &SECRETS,
            &key_of(&id),
            &Secret { purpose: Purpose::Proposal { root, bound }, lease },
        )?;
        Ok(preview)
    }

    pub(crate) async fn confirm(
        &self,
        context: &Context,
        shelf: &mut Shelf,
        request: Confirm,
    ) -> Outcome<Invitation> {
        must_be_confirmed(request.confirmed)?;
        let proposal = &*request.proposal_id;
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
                Some((Purpose::Proposal { root, bound }, LeaseState::Active)) => (root, bound),
                Some((Purpose::Proposal { bound: Some(_), .. }, LeaseState::Expired)) => {
                    return Err(gone(Code::SharedSpaceProposalExpired));
                }
                _ => return Err(gone(Code::SharedSpaceProposalInvalid)),
            };
        let (count, access) = match bound {
            Some(bound) => must_match(&request, &root, bound).map(|()| bound)?,
            None => (parse_days(request.duration_days)?, access_from(request.permissions)?),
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
        let shared = leased(space.entry(AuditEvent::SpaceShared, &context.who.id), &space.lease)
            .with("folder", Logged::private(&space.root));
        self.log
            .append(shared.with("permissions", Logged::public(access.names().join(","))))
            .await?;
        self.store.write(|batch| {
            batch.remove(&SECRETS, &key_of(proposal))?;
            batch.put(&SPACES, &space.id, &space)?;
            batch.put(&SECRETS, &key_of(&secret), &invite)
        })?;
        Ok(invitation(context, &space, &secret, &invite.lease))
    }

    /// The days count from now.
    pub(crate) async fn extend(
        &self,
        context: &Context,
        request: Extend,
    ) -> Outcome<answers::Space> {
        must_be_confirmed(request.confirmed)?;
        let count = parse_days(request.duration_days)?;
        let mut space = self.open_space(&request.shared_space_id).await?;
        let now = Timestamp::now();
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
            .append(leased(space.entry(AuditEvent::SpaceExtended, &context.who.id), &lease))
            .await?;
        match lease.state {
            LeaseState::Active => space.lease.expires_at = until,
            _ => space.extension = Some(lease.clone()),
        }
        self.store.put(&SPACES, &space.id, &space)?;
        Ok(answers::Space { approval_id: lease.awaited().cloned(), ..space.details() })
    }

    pub(crate) async fn revoke(
        &self,
        context: &Context,
        request: Revoke,
    ) -> Outcome<answers::Space> {
        let mut space = self.named_space(&request.shared_space_id).await?;
        if space.revoked_at.is_none() {
            self.log.append(space.entry(AuditEvent::SpaceRevoked, &context.who.id)).await?;
            (space.lease.state, space.revoked_at, space.extension) =
                (LeaseState::Revoked, Some(Timestamp::now()), None);
            self.store.put(&SPACES, &space.id, &space)?;
        }
        Ok(space.details())
    }
}
