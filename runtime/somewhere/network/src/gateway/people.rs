//! People come by the operator's invitation, and their identity's key is a passkey.

use axum::extract::State;
use axum::routing::post;
use ngari_error::Fault;
use ngari_somewhere::webauthn::Credential;
use ngari_somewhere::{
    Code, Id, Identity, Instruction, Key, Refusal, Seal, Transaction, hash, require,
};
use ngari_somewhere_api::network::{now, random_id};
use ngari_store::Table;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::http::{Answer, Exact, Routes, Shared, ok};
use super::{Gateway, unwritten};

/// By the digest of the secret.
const INVITED: Table<Invited> = Table::new("people");
/// By the passkey's id.
const CREDENTIALS: Table<Credential> = Table::new("credentials");
const WEEK: u64 = 7 * 86_400;

#[derive(Serialize, Deserialize)]
struct Invited {
    name: String,
    expires: u64,
    /// The one that has used it.
    key: Option<Key>,
}

#[derive(Serialize, Deserialize)]
struct Enrolment {
    invitation: Id,
    registration: Transaction,
}

#[derive(Serialize, Deserialize)]
struct Named {
    id: String,
}

pub(super) fn routes() -> Routes {
    Routes::new().route("/api/enrol", post(enrol)).route("/api/credential", post(credential))
}

impl Gateway {
    /// A passkey is bound to a name, so a gateway on loopback shows its dashboard as `localhost`.
    pub(super) fn site(&self) -> String {
        let origin = &self.admissions.origin;
        origin.replacen("//127.0.0.1", "//localhost", 1).replacen("//[::1]", "//localhost", 1)
    }

    /// Gives the link.
    pub(super) fn invite_person(&self, name: String) -> Result<String, Fault> {
        let (secret, invited) = (random_id()?, Invited { name, expires: now() + WEEK, key: None });
        self.store.put(&INVITED, &hash(&secret).to_string(), &invited)?;
        Ok(format!("{}/dashboard/#{secret}", self.site()))
    }

    /// It may be done again with the same passkey, since its answer may be lost.
    fn take_in(&self, invitation: Id, credential: &Credential) -> Result<(), Refusal> {
        let (digest, key) = (hash(&invitation).to_string(), credential.key());
        let invited = self.store.get(&INVITED, &digest).map_err(unwritten)?;
        let invited = invited.filter(|it| now() < it.expires && it.key.is_none_or(|it| it == key));
        let spent = || Code::NotFound.because("the invitation is unknown, used or over a week old");
        let invited = Invited { key: Some(key), ..invited.ok_or_else(spent)? };
        let known = self.store.get(&CREDENTIALS, &credential.id).map_err(unwritten)?;
        Code::StateConflict
            .unless(known.is_none_or(|it| it == *credential), "that id is another passkey's")?;
        let both = |batch: &ngari_store::Batch| {
            batch.put(&INVITED, &digest, &invited)?;
            batch.put(&CREDENTIALS, &credential.id, credential)
        };
        self.store.write(both).map_err(unwritten)?;
        self.admissions.admit_person(&self.store, key, invited.name).map_err(unwritten)
    }
}

async fn enrol(State(gateway): Shared, Exact(enrolment): Exact<Enrolment>) -> Answer {
    let (Enrolment { invitation, registration }, network) =
        (enrolment, &gateway.validators.network);
    registration.check(network)?;
    let (Seal::Passkey(proof), Instruction::Register {}) =
        (&registration.signature, registration.instruction()?)
    else {
        return Err(Code::InvalidRequest.because("it is no registration by a passkey").into());
    };
    require(proof.credential.origin == gateway.site(), "the passkey is for another origin")?;
    // So that one which the ledger would refuse does not use the invitation up.
    let founder = Some(Identity::of(registration.signer));
    let founder = founder.filter(|it| network.identity_of(it.key) == registration.actor);
    registration.claim(Instruction::Register {}.need()).uphold(founder.as_ref(), now())?;
    gateway.take_in(invitation, &proof.credential)?;
    gateway.submit(registration).await
}

async fn credential(State(gateway): Shared, Exact(Named { id }): Exact<Named>) -> Answer {
    let unknown = || Code::NotFound.because("that passkey is not enrolled here");
    let credential =
        gateway.store.get(&CREDENTIALS, &id).map_err(unwritten)?.ok_or_else(unknown)?;
    let identity = gateway.validators.network.identity_of(credential.key());
    let Identity { epoch, .. } = gateway.validators.object(identity).await?.ok_or_else(unknown)?;
    ok(json!({ "credential": credential, "identity": identity, "epoch": epoch }))
}
