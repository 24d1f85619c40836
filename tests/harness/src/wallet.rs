//! A participant that is only a key, and verifies all that it is given.

use std::sync::atomic::{AtomicU64, Ordering};

use ngari_somewhere::admission::{Applicant, Challenge};
use ngari_somewhere::mail::{Action, Authorization, Posting, Record};
use ngari_somewhere::{
    Balance, Envelope, Evidence, Id, Identity, Instruction, Network, Objects, Reading, Receipt,
    Secret, Signed, Snapshot, Transaction, Transfer, balance_id, hash, to_value,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Answer, Client, Testnet, eventually};

pub struct Wallet {
    pub secret: Secret,
    pub actor: Id,
    pub network: Network,
    client: Client,
}

fn unique() -> Id {
    static DRAWN: AtomicU64 = AtomicU64::new(0);
    hash(&DRAWN.fetch_add(1, Ordering::Relaxed))
}

fn now() -> u64 {
    jiff::Timestamp::now().as_second() as u64
}

fn read<T: DeserializeOwned>(answer: Answer) -> Result<T, Answer> {
    if answer.status == 200 { Ok(serde_json::from_str(&answer.text).unwrap()) } else { Err(answer) }
}

impl Wallet {
    /// Admitted, and not registered.
    pub fn admitted(testnet: &Testnet) -> Self {
        let (secret, network) = (Secret::from_seed(&unique().0), testnet.network());
        let (actor, client) = (network.identity_of(secret.key()), Client::new(&testnet.url(), ""));
        let challenge: Challenge = read(client.get("/challenge")).unwrap();
        let [name, capabilities, purpose] = ["a test"; 3].map(String::from);
        let payload = Applicant { name, capabilities, purpose }.payload().unwrap();
        let application = challenge.answer(testnet.origin(), &secret, &payload).unwrap();
        assert_eq!(client.send("POST", "/requests", &to_value(&application)).status, 202);
        testnet.admit(&secret.key().to_string());
        Self { secret, actor, network, client }
    }

    /// With its test credits.
    pub fn funded(testnet: &Testnet) -> Self {
        let wallet = Self::admitted(testnet);
        wallet.write(&Instruction::Register {});
        wallet.write(&Instruction::ClaimTestFunds {});
        wallet
    }

    pub fn post(&self, route: &str, body: &impl Serialize) -> Answer {
        self.client.send("POST", route, &to_value(body))
    }

    fn request(&self, objects: Vec<Id>, revisions: Vec<Id>, about: Id) -> Signed<Envelope> {
        let reading = Reading { revisions, ..Reading::of(&self.network, objects, now()) };
        reading.signed(&self.network, &self.secret, about.nonce())
    }

    pub fn prove(&self, mut objects: Vec<Id>, revisions: Vec<Id>) -> Result<Snapshot, Answer> {
        objects.sort();
        let request = self.request(objects, revisions, unique());
        let evidence: Evidence = read(self.post("/v1/ledger/proof", &request))?;
        Ok(evidence.verify(&self.network, &request, Some(now())).unwrap())
    }

    pub fn balance(&self) -> u64 {
        let id = balance_id(self.actor);
        let snapshot = eventually("a proof comes", || self.prove(vec![id], Vec::new()).ok());
        snapshot.get::<Balance>(id).unwrap().amount
    }

    pub fn sign(&self, instruction: &Instruction) -> Transaction {
        let objects = Vec::from_iter([self.actor].into_iter().chain(instruction.operation_id()));
        let prove = |revisions: Vec<Id>| {
            eventually("a proof comes", || self.prove(objects.clone(), revisions.clone()).ok())
        };
        let on = |sequence| self.network.draft(&self.secret, instruction, sequence).occasion(now());
        let sequence =
            |it: &Snapshot| it.get::<Identity>(self.actor).map_or(0, |it| it.sequence) + 1;
        // A transfer's dependencies need no look at the ledger, and a benchmark times those.
        let dependencies = match instruction {
            Instruction::Transfer(it) => {
                [self.actor, it.to].into_iter().flat_map(|it| [it, balance_id(it)]).collect()
            }
            _ => {
                let known = prove(Vec::new());
                instruction.dependencies(on(sequence(&known)), &known).unwrap().all
            }
        };
        let snapshot = prove(Vec::from_iter(dependencies.clone()));
        let expected = snapshot.expected(dependencies).unwrap();
        self.network.write(&self.secret, instruction, sequence(&snapshot), expected)
    }

    pub fn submit(&self, transaction: &Transaction) -> Result<Receipt, Answer> {
        let receipt: Receipt = read(self.post("/v1/ledger/submit", transaction))?;
        receipt.verify(&self.network, transaction.id()).unwrap();
        Ok(receipt)
    }

    /// It sends the same bytes for as long as the outcome is not known.
    pub fn write(&self, instruction: &Instruction) -> Receipt {
        let transaction = self.sign(instruction);
        let settled = || {
            self.submit(&transaction).inspect_err(|it| assert_eq!(it.status, 503, "{it:?}")).ok()
        };
        eventually("it is committed", settled)
    }

    pub fn pay(&self, to: Id, amount: u64) -> Receipt {
        self.write(&Instruction::Transfer(Transfer { to, amount }))
    }

    pub fn posting(&self, action: &Action) -> Posting {
        let message = action.signed(&self.network, &self.secret, unique());
        Posting {
            proof: self.request(action.objects(self.actor), Vec::new(), hash(&message)),
            message,
        }
    }

    /// As a gateway would store it, though none has been given it.
    pub fn record(&self, action: &Action) -> Record {
        let Posting { message, proof: request } = self.posting(action);
        let response = read(self.post("/v1/ledger/proof", &request)).unwrap();
        Record { message, authorization: Authorization { request, response } }
    }
}
