//! From the request to be admitted until the node is registered and can be written to.

use ngari_approvals::Delivery;
use ngari_audit::{Entry, Value};
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_http_client::said;
use ngari_somewhere::admission::{Applicant, Challenge, Decision, Status};
use ngari_somewhere::{Id, Identity, Instruction, Network, Objects, Secret, require};
use ngari_somewhere_api::{AdmissionState, Joining, Membership, Settlement, not_joined};
use ngari_store::Table;
use serde::{Deserialize, Serialize};

use crate::errors::JoiningError;
use crate::gateway::{Gateway, Trouble};
use crate::{Member, Participant};

const ACCOUNT: Table<Account> = Table::new("account");
/// The first that was sent. A gateway takes no other from a key.
const PAYLOAD: Table<String> = Table::new("payload");

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Account {
    origin: String,
    pub(crate) state: AdmissionState,
    note: String,
    pinned: Option<Id>,
    network: Option<Network>,
    /// That of the first key.
    identity: Option<Id>,
}

impl Participant {
    pub(crate) fn account(&self) -> Result<Option<Account>, Fault> {
        self.store.get(&ACCOUNT, "")
    }

    pub(crate) fn identity(&self) -> Result<Option<Id>, Fault> {
        Ok(self.account()?.and_then(|account| account.identity))
    }

    fn gateway(&self, origin: &str) -> Gateway {
        let mut kept = self.gateway.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        kept.take_if(|gateway| gateway.origin != origin);
        kept.get_or_insert_with(|| Gateway::at(origin)).clone()
    }

    /// Gives the account as the operator's decision leaves it.
    async fn apply(
        &self,
        account: Account,
        secret: &Secret,
        new: Option<String>,
    ) -> Result<Account, Trouble> {
        let gateway = self.gateway(&account.origin);
        let kept = self.store.get(&PAYLOAD, "")?;
        let payload = kept.clone().or(new).ok_or_else(not_joined)?;
        let challenge: Challenge = gateway.get("/challenge").await?;
        let application = challenge.answer(&account.origin, secret, &payload)?;
        if kept.is_none() {
            self.store.put(&PAYLOAD, "", &payload)?;
        }
        let Decision { id, status, note, connection } =
            gateway.post("/requests", &application).await?;
        require(id == secret.key(), "the decision is about another key")?;
        let account = Account { note: said(note), ..account };
        Ok(match (status, connection) {
            (Status::Approved, Some(connection)) => {
                let pinned = account.pinned.unwrap_or(connection.genesis_fingerprint);
                let network = Some(connection.verify(id, pinned)?.clone());
                require(
                    connection.gateway == account.origin,
                    "it names a gateway at another address",
                )?;
                let state = if account.state == AdmissionState::Joined {
                    account.state
                } else {
                    AdmissionState::Approved
                };
                let identity = account.identity.or(Some(connection.identity));
                Account { state, pinned: Some(pinned), network, identity, ..account }
            }
            (Status::Rejected, _) => Account { state: AdmissionState::Rejected, ..account },
            _ => Account { state: AdmissionState::Pending, ..account },
        })
    }

    /// Once a genesis has been verified, only the gateway's address can change.
    pub(crate) async fn join(
        &self,
        joining: Joining,
        entry: impl Fn(AuditEvent) -> Entry,
    ) -> Result<Delivery, Fault> {
        let (Joining { origin, genesis, name }, secret) = (joining, self.secret().await?);
        let key = secret.key();
        let (before, network) = self.account()?.map(|it| (it.origin, it.network)).unzip();
        let network = network.flatten();
        let known = network.as_ref().map(|network| network.id);
        if known.zip(genesis).is_some_and(|(known, asked)| known != asked) {
            return Err(JoiningError::OtherGenesis.into());
        }
        let (capabilities, purpose) =
            ("Messages, transfers and jobs", "A small business's assistant");
        let applicant =
            Applicant { name, capabilities: capabilities.into(), purpose: purpose.into() };
        let payload = applicant
            .payload()
            .map_err(|flaw| JoiningError::BadName { cause: flaw.to_string() })?;
        self.log.append(entry(AuditEvent::SendStarted).with("key", Value::public(key))).await?;
        let asked = Account {
            origin,
            state: AdmissionState::Pending,
            note: String::new(),
            pinned: known.or(genesis),
            network,
            identity: self.identity()?,
        };
        let outcome = self.apply(asked, &secret, Some(payload)).await;
        let fate = match outcome {
            Ok(_) => Settlement::Done,
            Err(Trouble::Unanswered(_)) => Settlement::Unknown,
            Err(_) => Settlement::Failed,
        };
        if let Err(error) =
            self.log.append(entry(AuditEvent::SendFinished).status(fate.as_str())).await
        {
            tracing::error!("{error}");
        }
        let account = match outcome {
            Err(unanswered @ Trouble::Unanswered(_)) => {
                return Ok(Delivery::Unknown(unanswered.into()));
            }
            other => other?,
        };
        if let Some(before) = before.filter(|it| known.is_some() && *it != account.origin)
            && account.state != AdmissionState::Approved
        {
            return Err(JoiningError::NotAdmittedByNewGateway { current: before }.into());
        }
        self.store.put(&ACCOUNT, "", &account)?;
        Ok(Delivery::Done(match account.state {
            AdmissionState::Pending => {
                format!("The node has asked to join. The operator must admit its key, {key}.")
            }
            AdmissionState::Rejected => {
                "The node has asked to join, and the operator has turned it down.".into()
            }
            AdmissionState::Approved | AdmissionState::Joined => {
                "The operator has admitted the node.".into()
            }
        }))
    }

    /// The operator may decide anew at any time.
    pub(crate) async fn ask_again(&self) -> Result<Account, Fault> {
        let account = self
            .apply(self.account()?.ok_or_else(not_joined)?, &self.secret().await?, None)
            .await?;
        self.store.put(&ACCOUNT, "", &account).map(|()| account)
    }

    /// The key that is to take the present one's place. It needs the operator's approval too.
    pub(crate) async fn admitted_successor(&self) -> Result<Secret, Fault> {
        let (account, next) = (self.account()?.ok_or_else(not_joined)?, self.successor().await?);
        match self.apply(account, &next, None).await?.state {
            AdmissionState::Approved | AdmissionState::Joined => Ok(next),
            AdmissionState::Pending | AdmissionState::Rejected => {
                Err(JoiningError::NewKeyNotAdmittedYet { key: next.key() }.into())
            }
        }
    }

    /// Takes whichever steps of joining are left.
    pub(crate) async fn member(&self) -> Result<Member<'_>, Fault> {
        match self.account()?.ok_or_else(not_joined)? {
            Account { state: AdmissionState::Pending, .. } => {
                self.member_with(self.ask_again().await?).await
            }
            account => self.member_with(account).await,
        }
    }

    pub(crate) async fn member_with(&self, mut account: Account) -> Result<Member<'_>, Fault> {
        let (secret, box_secret) = (self.secret().await?, self.box_secret().await?);
        let network = match (account.state, &account.network) {
            (AdmissionState::Approved | AdmissionState::Joined, Some(network)) => network.clone(),
            (AdmissionState::Rejected, _) => {
                return Err(JoiningError::Rejected.into());
            }
            _ => {
                return Err(JoiningError::NotAdmittedYet { key: secret.key() }.into());
            }
        };
        let actor = account.identity.unwrap_or_else(|| network.identity_of(secret.key()));
        if account.identity.replace(actor).is_none() {
            self.store.put(&ACCOUNT, "", &account)?;
        }
        let (secret, gateway) = (secret.acting_for(actor), self.gateway(&account.origin));
        let mut member = Member { node: self, network, actor, gateway, secret, box_secret };
        if self.has_a_successor()? {
            member.look_for_a_rotation().await?;
        }
        if account.state == AdmissionState::Approved {
            member.enrol().await?;
            self.store.put(&ACCOUNT, "", &Account { state: AdmissionState::Joined, ..account })?;
        }
        Ok(member)
    }

    pub(crate) async fn describe(
        &self,
        hindrance: Option<Fault>,
    ) -> Result<Option<Membership>, Fault> {
        let Some(Account { origin, state, note, pinned, identity, .. }) = self.account()? else {
            return Ok(None);
        };
        let public_key = self.secret().await?.key();
        Ok(Some(Membership {
            state,
            origin,
            public_key,
            genesis: pinned,
            identity,
            note,
            hindrance,
        }))
    }
}

impl Member<'_> {
    /// Its receipt may have been withheld, or this node restored from before it.
    async fn look_for_a_rotation(&mut self) -> Result<(), Fault> {
        let next = self.node.successor().await?.acting_for(self.actor);
        let (key, present) = (next.key(), std::mem::replace(&mut self.secret, next));
        match self
            .read([])
            .await
            .is_ok_and(|it| it.get::<Identity>(self.actor).is_some_and(|it| it.key == key))
        {
            true => self.node.take_up(key).await?,
            false => self.secret = present,
        }
        Ok(())
    }

    async fn enrol(&self) -> Result<(), Fault> {
        self.settle_all().await?;
        if self.read([]).await?.get::<Identity>(self.actor).is_none() {
            let line = self.write(Instruction::Register {}, None).await?;
            if line.state != Settlement::Done {
                return Err(
                    JoiningError::NotRegistered { cause: line.cause.unwrap_or_default() }.into()
                );
            }
        }
        Ok(self.publish_key().await?)
    }
}
