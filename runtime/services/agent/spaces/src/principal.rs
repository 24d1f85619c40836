//! Who a credential is, and which operations are theirs. None of them can approve an action.

use jiff::Timestamp;
use ngari_notes::{Index, View};
use ngari_vault_api::answers::Identity;
use ngari_vault_api::{Access, Code, Credential, LeaseState, Needs, Permissions};

use crate::refusal::{Outcome, Refusal};
use crate::secrets::Purpose;
use crate::{Spaces, note_use};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Stranger,
    /// The owner, logged in or at the command line.
    Person,
    /// An agent that has the owner's password or Unix account.
    OwnersAgent,
    /// An agent that has redeemed a connection link.
    Connected,
    Collaborator,
    /// Whoever has a read-only link.
    Visitor,
}

#[derive(Clone)]
pub(crate) struct Principal {
    /// As the audit log and a note's provenance name it.
    pub(crate) id: String,
    pub(crate) role: Role,
    /// Empty for the whole vault.
    pub(crate) root: String,
    access: Access,
    /// When its space was made.
    pub(crate) since: Option<Timestamp>,
    /// The id of that space.
    space: Option<String>,
}

impl Principal {
    fn of_the_vault(id: &str, role: Role, access: Access) -> Self {
        Self { id: id.into(), role, root: String::new(), access, since: None, space: None }
    }

    pub(crate) fn stranger() -> Self {
        Self::of_the_vault("", Role::Stranger, Access::Read)
    }

    pub(crate) fn is_agent(&self) -> bool {
        matches!(self.role, Role::OwnersAgent | Role::Connected | Role::Collaborator)
    }

    /// The space whose quota its changes count against. Only a collaborator has one.
    pub(crate) fn quota_space(&self) -> Option<&str> {
        self.space.as_deref().filter(|_| self.role == Role::Collaborator)
    }

    fn is_owner(&self) -> bool {
        matches!(self.role, Role::Person | Role::OwnersAgent)
    }

    pub(crate) fn view<'a>(&'a self, index: &'a Index) -> View<'a> {
        View::new(index, &self.root, self.role == Role::Visitor)
    }

    pub(crate) fn may(&self, needs: Needs) -> Outcome<()> {
        let (code, error) = match needs {
            Needs::Writing if self.access == Access::Read => {
                (Code::VaultWriteForbidden, "This credential only reads.")
            }
            Needs::Owner if !self.is_owner() => {
                (Code::OwnerRequired, "Only the owner manages shared spaces.")
            }
            Needs::Person if self.role != Role::Person => {
                (Code::HumanSessionRequired, "Only a person who is logged in does this.")
            }
            _ => return Ok(()),
        };
        Err(Refusal::new(403, code, error, "Ask the owner to do it."))
    }

    pub(crate) fn identity(&self) -> Identity {
        Identity {
            principal_id: self.id.clone(),
            is_owner: self.is_owner(),
            permissions: Permissions(self.access),
            root_path: self.root.clone(),
        }
    }
}

impl Spaces {
    /// A secret counts only where its kind belongs: a link's is no bearer, nor a bearer a cookie.
    pub(crate) async fn identify(
        &self,
        credential: &Credential,
        has_the_password: bool,
    ) -> Outcome<Principal> {
        let person = || Ok(Principal::of_the_vault("owner", Role::Person, Access::Write));
        let agent = |id| Ok(Principal::of_the_vault(id, Role::OwnersAgent, Access::Write));
        if let Credential::Link(_) = credential {
            // A newer link may just have been approved.
            self.live_secrets().await?;
        }
        let secret = match credential {
            Credential::None => None,
            Credential::Account { is_agent: false } => return person(),
            Credential::Account { is_agent: true } => return agent("owner-agent:local"),
            Credential::Bearer(_) if has_the_password => return agent("owner-agent:password"),
            Credential::Cookie(text) | Credential::Bearer(text) | Credential::Link(text) => {
                self.secret(text).await?
            }
        };
        let secret = secret
            .filter(|it| it.lease.state == LeaseState::Active)
            .ok_or_else(Refusal::unauthorized)?;
        let (id, role, space) = match (credential, secret.purpose) {
            (Credential::Cookie(_), Purpose::Session { password })
                if Some(password) == self.password_mark()? =>
            {
                return person();
            }
            (Credential::Bearer(_), Purpose::Agent { id, access }) => {
                note_use(&self.store, &id);
                return Ok(Principal::of_the_vault(&id, Role::Connected, access));
            }
            (Credential::Bearer(_), Purpose::Member { id, space }) => {
                (id, Role::Collaborator, space)
            }
            (Credential::Link(_), Purpose::ReadLink { space, .. }) => {
                (format!("read-link:{space}"), Role::Visitor, space)
            }
            _ => return Err(Refusal::unauthorized()),
        };
        let space = self.space(&space).await?.filter(|it| it.lease.state == LeaseState::Active);
        let space = space.ok_or_else(Refusal::unauthorized)?;
        note_use(&self.store, &space.id);
        let access = if role == Role::Visitor { Access::Read } else { space.access };
        let since = Some(space.lease.created_at);
        Ok(Principal { id, role, root: space.root, access, since, space: Some(space.id) })
    }
}
