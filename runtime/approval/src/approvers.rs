//! The PIN and the passkeys: keeping them, and checking a proof against an action's digest.

use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use jiff::Timestamp;
use ngari_audit::{Entry, Hash, Value};
use ngari_channel::{Fault, OrFault};
use ngari_messages::Enrolment;
use ngari_messages::decisions::{Enrolled, Proof};
use ngari_store::Table;
use ngari_wire::passkey::Assertion;
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;

use crate::queue::Way;
use crate::{Approvals, pin};

const APPROVERS: Table<Approvers> = Table::new("approvers");
const OWNER: &str = "owner";
const MOST_PASSKEYS: usize = 20;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Approvers {
    /// An Argon2 hash, as a PHC string.
    pub(crate) pin: Option<String>,
    pub(crate) guesses: pin::Guesses,
    /// Each with its authenticator's last count.
    pub(crate) passkeys: Vec<(Enrolled, u32)>,
    /// The last restore before they were enrolled.
    epoch: Option<Hash>,
}

impl Approvers {
    fn check_passkey(&mut self, assertion: &Assertion, digest: Hash) -> Result<(), Fault> {
        let refused = |why: String| Fault::new(why, "Try again, or use the PIN.");
        let found = self.passkeys.iter_mut().find(|(it, _)| it.passkey.id == assertion.id);
        let (enrolled, last) =
            found.ok_or_else(|| refused("that passkey is not enrolled".into()))?;
        let count =
            enrolled.passkey.check(assertion, &digest.0).map_err(|it| refused(it.to_string()))?;
        if count <= *last && *last > 0 {
            return Err(refused(
                "the passkey's count has gone back, so it may have been copied".into(),
            ));
        }
        (enrolled.last_used, *last) = (Some(Timestamp::now()), count);
        Ok(())
    }
}

impl Approvals {
    /// None that came out of a backup counts, since it may have been removed after that was made.
    pub(crate) fn approvers(&self) -> Result<Approvers, Fault> {
        let kept = self.store.get(&APPROVERS, OWNER)?.filter(|it| it.epoch == self.epoch());
        Ok(kept.unwrap_or_else(|| Approvers { epoch: self.epoch(), ..Approvers::default() }))
    }

    pub(crate) async fn new_pin(&self, typed: &str) -> Result<Enrolment, Fault> {
        let (pin, _proving) = (pin::checked(typed)?.to_owned(), self.proving.lock().await);
        let hash = move || Argon2::default().hash_password(pin.as_bytes()).map(|it| it.to_string());
        let hash = spawn_blocking(hash).await.cannot("hash the PIN")?;
        let failed = |error| Fault::new(format!("cannot hash the PIN: {error}"), "Try again.");
        Ok(Enrolment::Pin { hash: hash.map_err(failed)? })
    }

    /// With `alone`, it takes the place of all others. Gives a sentence on what was done.
    pub(crate) async fn enrol(&self, enrolment: Enrolment, alone: bool) -> Result<String, Fault> {
        let _proving = self.proving.lock().await;
        let mut approvers = self.approvers()?;
        for (dropped, _) in Vec::from_iter(approvers.passkeys.extract_if(.., |_| alone)) {
            let entry = Entry::new("passkey_removed").with("passkey", Value::public(dropped.name));
            self.log.append(entry.by("owner")).await?;
        }
        let (entry, sentence) = match enrolment {
            Enrolment::Pin { hash } => {
                (approvers.pin, approvers.guesses) = (Some(hash), pin::Guesses::default());
                (Entry::new("pin_set"), "The new PIN is set.".into())
            }
            Enrolment::Passkey { .. } if approvers.passkeys.len() >= MOST_PASSKEYS => {
                return Err(Fault::new(
                    format!("there are {MOST_PASSKEYS} passkeys already"),
                    "Remove one.",
                ));
            }
            Enrolment::Passkey { name, passkey } => {
                approvers.passkeys.retain(|(it, _)| it.passkey.id != passkey.id);
                let enrolled = Enrolled {
                    name: name.clone(),
                    passkey,
                    added_at: Timestamp::now(),
                    last_used: None,
                };
                approvers.passkeys.push((enrolled, 0));
                let entry = Entry::new("passkey_added").with("passkey", Value::public(&name));
                (entry, format!("The passkey {name} can approve."))
            }
            Enrolment::RemovePasskey { name, id } => {
                approvers.passkeys.retain(|(it, _)| it.passkey.id != id);
                let entry = Entry::new("passkey_removed").with("passkey", Value::public(&name));
                (entry, format!("The passkey {name} no longer approves."))
            }
        };
        let store = async || self.store.put(&APPROVERS, OWNER, &approvers);
        self.logged(entry.by("owner"), store).await.map(|()| sentence)
    }

    pub(crate) async fn check_proof(
        &self,
        id: &str,
        digest: Hash,
        proof: Proof,
    ) -> Result<Way, Fault> {
        let _proving = self.proving.lock().await;
        let mut approvers = self.approvers()?;
        let way = match proof {
            Proof::Code(typed) => return self.held.try_code(id, &typed).map(|()| Way::Code),
            Proof::Passkey(assertion) => {
                approvers.check_passkey(&assertion, digest).map(|()| Way::Passkey)?
            }
            Proof::Pin(typed) => {
                let unset = || Fault::new("no PIN is set", "Set one first.");
                let hash = approvers.pin.clone().ok_or_else(unset)?;
                approvers.guesses.begin(Timestamp::now())?;
                self.store.put(&APPROVERS, OWNER, &approvers)?;
                let verify =
                    move || Argon2::default().verify_password(typed.trim().as_bytes(), &*hash);
                let verdict = spawn_blocking(verify).await.cannot("check the PIN")?;
                verdict.map_err(|_| Fault::new("that is not the PIN", "Type it again."))?;
                approvers.guesses.was_right();
                Way::Pin
            }
        };
        self.store.put(&APPROVERS, OWNER, &approvers).map(|()| way)
    }
}
