//! Who may use the gateway. Only the operator decides.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

use ngari_error::Fault;
use ngari_somewhere::admission::{Applicant, Application, Challenge, Status};
use ngari_somewhere::{Code, Id, Key, Refusal, require};
use ngari_somewhere_api::network::{Admission, now, random_id};
use ngari_store::{Store, Table};
use ring::hmac;
use tokio::sync::watch;

use super::{held, unwritten};
use crate::errors::OperatorError;

const ADMISSIONS: Table<Admission> = Table::new("admissions");
const CHALLENGE_SECONDS: u64 = 300;
const MOST_PENDING: usize = 1000;

pub(super) struct Admissions {
    pub(super) origin: String,
    /// It seals challenges, so that none need be kept.
    seal: hmac::Key,
    all: Mutex<HashMap<Key, Admission>>,
    pub(super) decided: watch::Sender<()>,
}

impl Admissions {
    pub(super) fn open(store: &Store, origin: String) -> Result<Self, Fault> {
        let all = store.all(&ADMISSIONS)?.into_iter().map(|(_, it)| (it.public_key, it));
        let seal = hmac::Key::new(hmac::HMAC_SHA256, &random_id()?.0);
        Ok(Self { origin, seal, all: Mutex::new(all.collect()), decided: watch::Sender::new(()) })
    }

    fn all(&self) -> MutexGuard<'_, HashMap<Key, Admission>> {
        held(&self.all)
    }

    pub(super) fn challenge(&self) -> Result<Challenge, Refusal> {
        let body =
            format!("{}.{}", now() + CHALLENGE_SECONDS, random_id().map_err(unwritten)?.nonce());
        let tag =
            hmac::sign(&self.seal, body.as_bytes()).as_ref().try_into().map_or(Id([0; 32]), Id);
        Ok(Challenge::new(&self.origin, &format!("{body}.{tag}")))
    }

    /// Of a challenge that this process has made.
    fn end_of(&self, challenge: &str) -> Option<u64> {
        let (body, tag) = challenge.rsplit_once('.')?;
        hmac::verify(&self.seal, body.as_bytes(), &tag.parse::<Id>().ok()?.0).ok()?;
        body.split('.').next()?.parse().ok()
    }

    /// The key's request, which is made now if `store` is given and there is none.
    pub(super) fn hear(
        &self,
        application: &Application,
        store: Option<&Store>,
    ) -> Result<Admission, Refusal> {
        let is_fresh = self.end_of(&application.challenge).is_some_and(|end| now() <= end);
        require(is_fresh, "the challenge is unknown or has expired; fetch another")?;
        let (applicant, key, mut all) =
            (application.open(&self.origin)?, application.public_key, self.all());
        if let Some(known) = all.get(&key) {
            let is_the_same = known.payload_base64 == application.payload_base64;
            Code::StateConflict.unless(is_the_same, "this key has asked with another payload")?;
            return Ok(known.clone());
        }
        let store = store.ok_or_else(|| Code::NotFound.because("this key has made no request"))?;
        let pending = all.values().filter(|it| it.status == Status::Pending).count();
        Code::LimitReached
            .unless(pending < MOST_PENDING, "too many requests wait for the operator")?;
        let admission = Admission {
            public_key: key,
            applicant,
            payload_base64: application.payload_base64.clone(),
            status: Status::Pending,
            note: String::new(),
            asked_at: now(),
        };
        store.put(&ADMISSIONS, &key.to_string(), &admission).map_err(unwritten)?;
        all.insert(key, admission.clone());
        Ok(admission)
    }

    /// One whom the operator has shut out since stays so.
    pub(super) fn admit_person(&self, store: &Store, key: Key, name: String) -> Result<(), Fault> {
        let (capabilities, purpose) = ("A passkey".into(), "An invited person".into());
        let admission = self.of(key).unwrap_or(Admission {
            public_key: key,
            applicant: Applicant { name, capabilities, purpose },
            payload_base64: String::new(),
            status: Status::Approved,
            note: String::new(),
            asked_at: now(),
        });
        store.put(&ADMISSIONS, &key.to_string(), &admission)?;
        self.all().insert(key, admission);
        Ok(())
    }

    pub(super) fn of(&self, key: Key) -> Option<Admission> {
        self.all().get(&key).cloned()
    }

    pub(super) fn require_approved(&self, key: Key) -> Result<(), Refusal> {
        let is_approved = self.all().get(&key).is_some_and(|it| it.status == Status::Approved);
        Code::NotApproved.unless(is_approved, "the operator has not approved this key")
    }

    pub(super) fn list(&self) -> Vec<Admission> {
        let mut all = Vec::from_iter(self.all().values().cloned());
        all.sort_by_key(|it| (it.asked_at, it.public_key));
        all
    }

    pub(super) fn decide(
        &self,
        store: &Store,
        key: Key,
        status: Status,
        note: String,
    ) -> Result<Admission, Fault> {
        let admission =
            Admission { status, note, ..self.of(key).ok_or(OperatorError::NoSuchRequest)? };
        store.put(&ADMISSIONS, &key.to_string(), &admission)?;
        self.all().insert(key, admission.clone());
        self.decided.send_replace(());
        Ok(admission)
    }
}
