//! From the request to be admitted until the node is registered and can be written to.

use ngari_audit::{Entry, Value};
use ngari_channel::Fault;
use ngari_courier::web::said;
use ngari_messages::network::random_id;
use ngari_messages::somewhere::{Admitted, Fate, Joining, Membership, not_joined};
use ngari_somewhere::admission::{Applicant, Challenge, Decision, Status};
use ngari_somewhere::sealed::BoxSecret;
use ngari_somewhere::{Id, Identity, Instruction, Network, Secret, require};
use ngari_store::Table;
use serde::{Deserialize, Serialize};

use crate::gateway::{Gateway, Trouble};
use crate::{Member, Participant};

const ACCOUNT: Table<Account> = Table::new("account");
/// Encrypted by the supervisor, under the node's keys.
const SEEDS: Table<String> = Table::new("seeds");
/// The first that was sent. A gateway takes no other from a key.
const PAYLOAD: Table<String> = Table::new("payload");

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Account {
    origin: String,
    pub(crate) state: Admitted,
    note: String,
    pinned: Option<Id>,
    network: Option<Network>,
}

impl Participant {
    pub(crate) fn account(&self) -> Result<Option<Account>, Fault> {
        self.store.get(&ACCOUNT, "")
    }

    /// One that is lost is never replaced, since the identity and its messages would go with it.
    async fn seed(&self, name: &str) -> Result<[u8; 32], Fault> {
        let lost =
            || Fault::new(format!("the participant's {name} key is lost"), "Restore a backup.");
        if let Some(sealed) = self.store.get(&SEEDS, name)? {
            return Ok(self.secrets.decrypt(sealed).await?.parse::<Id>().map_err(|_| lost())?.0);
        } else if self.account()?.is_some() {
            return Err(lost());
        }
        let seed = random_id()?;
        self.store
            .put(&SEEDS, name, &self.secrets.encrypt(seed.to_string()).await?)
            .map(|()| seed.0)
    }

    async fn keys(&self) -> Result<&(Secret, BoxSecret), Fault> {
        let open = async || {
            let (signing, encryption) =
                (self.seed("signing").await?, self.seed("encryption").await?);
            Ok((Secret::from_seed(&signing), BoxSecret::from_seed(&encryption)))
        };
        self.keys.get_or_try_init(open).await
    }

    fn gateway(&self, origin: &str) -> Gateway {
        let mut kept = self.gateway.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        kept.take_if(|gateway| gateway.origin != origin);
        kept.get_or_insert_with(|| Gateway::at(origin)).clone()
    }

    /// Gives the account as the operator's decision leaves it.
    async fn apply(&self, account: Account, new: Option<String>) -> Result<Account, Trouble> {
        let (gateway, (secret, _)) = (self.gateway(&account.origin), self.keys().await?);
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
                let state = if account.state == Admitted::Joined {
                    account.state
                } else {
                    Admitted::Approved
                };
                Account { state, pinned: Some(pinned), network, ..account }
            }
            (Status::Rejected, _) => Account { state: Admitted::Rejected, ..account },
            _ => Account { state: Admitted::Pending, ..account },
        })
    }

    /// Once a genesis has been verified, only the gateway's address can change.
    pub(crate) async fn join(&self, joining: Joining, started: Entry) -> Result<String, Fault> {
        let (Joining { origin, genesis, name }, key) = (joining, self.keys().await?.0.key());
        let (before, network) = self.account()?.map(|it| (it.origin, it.network)).unzip();
        let network = network.flatten();
        let known = network.as_ref().map(|network| network.id);
        if known.zip(genesis).is_some_and(|(known, asked)| known != asked) {
            return Err(Fault::new(
                "this node has joined a network of another genesis",
                "A node joins only one.",
            ));
        }
        let (capabilities, purpose) = ("Messages and transfers", "A small business's assistant");
        let applicant =
            Applicant { name, capabilities: capabilities.into(), purpose: purpose.into() };
        let payload = applicant.payload().map_err(|flaw| Fault::new(flaw, "Give another name."))?;
        self.log.append(started.with("key", Value::public(key))).await?;
        let asked = Account {
            origin,
            state: Admitted::Pending,
            note: String::new(),
            pinned: known.or(genesis),
            network,
        };
        let account = self.apply(asked, Some(payload)).await?;
        if let Some(before) = before.filter(|it| known.is_some() && *it != account.origin)
            && account.state != Admitted::Approved
        {
            let message =
                format!("that gateway has not admitted this node, which stays with {before}");
            return Err(Fault::new(message, "A node joins only one network."));
        }
        self.store.put(&ACCOUNT, "", &account)?;
        Ok(match account.state {
            Admitted::Pending => {
                format!("The node has asked to join. The operator must admit its key, {key}.")
            }
            Admitted::Rejected => {
                "The node has asked to join, and the operator has turned it down.".into()
            }
            Admitted::Approved | Admitted::Joined => "The operator has admitted the node.".into(),
        })
    }

    /// The operator may decide anew at any time.
    pub(crate) async fn ask_again(&self) -> Result<Account, Fault> {
        let account = self.apply(self.account()?.ok_or_else(not_joined)?, None).await?;
        self.store.put(&ACCOUNT, "", &account).map(|()| account)
    }

    /// Takes whichever steps of joining are left.
    pub(crate) async fn member(&self) -> Result<Member<'_>, Fault> {
        let mut account = self.account()?.ok_or_else(not_joined)?;
        if account.state == Admitted::Pending {
            account = self.ask_again().await?;
        }
        let (secret, box_secret) = self.keys().await?;
        let network = match (account.state, &account.network) {
            (Admitted::Approved | Admitted::Joined, Some(network)) => network.clone(),
            (Admitted::Rejected, _) => {
                return Err(Fault::new(
                    "the operator has turned this node down",
                    "Ask them why. `ngari somewhere status` looks again.",
                ));
            }
            _ => {
                let next_step = format!("Ask them to admit the key {}.", secret.key());
                return Err(Fault::new("the operator has not admitted this node yet", next_step));
            }
        };
        let (actor, gateway) = (network.identity_of(secret.key()), self.gateway(&account.origin));
        let member = Member { node: self, network, actor, gateway, secret, box_secret };
        if account.state == Admitted::Approved {
            member.enrol().await?;
            self.store.put(&ACCOUNT, "", &Account { state: Admitted::Joined, ..account })?;
        }
        Ok(member)
    }

    pub(crate) async fn describe(&self, hindrance: Option<Fault>) -> Result<Membership, Fault> {
        let Account { origin, state, note, pinned, network } =
            self.account()?.ok_or_else(not_joined)?;
        let public_key = self.keys().await?.0.key();
        let identity = network.map(|network| network.identity_of(public_key));
        Ok(Membership { state, origin, public_key, genesis: pinned, identity, note, hindrance })
    }
}

impl Member<'_> {
    async fn enrol(&self) -> Result<(), Fault> {
        self.settle_all().await?;
        if self
            .read(vec![self.actor], Vec::new())
            .await?
            .object::<Identity>(self.actor)
            .map_err(Trouble::from)?
            .is_none()
        {
            let line = self.write(Instruction::Register {}, None).await?;
            if line.state != Fate::Done {
                return Err(Fault::new(
                    line.cause.unwrap_or_default(),
                    "The node keeps trying to register.",
                ));
            }
        }
        Ok(self.publish_key().await?)
    }
}
