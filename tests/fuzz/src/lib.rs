//! What must hold of each parser, whatever the bytes. Each says whether they were accepted.

#![allow(clippy::unwrap_used)]

use std::io::Write;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ed25519_dalek::SigningKey;
use ngari_audit::{Checkpoint, Entry, PublicKey, verify_file};
use ngari_books::Hints;
use ngari_channel::{Answer, Descriptor};
use ngari_formats::{DeepLink, Form, Json};
use ngari_notary_api::log;
use ngari_somewhere::programs::Descriptor as Program;
use ngari_somewhere::{Transaction, canonical as written, parse};
use ngari_supervisor_api::jobs::{self, Job, JobEnd};
use serde_json::{Value, json};

/// What is read and written again reads the same, in every form.
pub fn canonical(bytes: &[u8]) -> bool {
    if let Ok(transaction) = parse::<Transaction>(bytes) {
        let _ = transaction.instruction();
    }
    let Some(json) = str::from_utf8(bytes).ok().and_then(|it| Json::parse(it).ok()) else {
        return false;
    };
    for form in [Form::Python, Form::Ascii] {
        assert_eq!(Json::parse(&json.write(form)).unwrap(), json);
    }
    assert!(json.write(Form::Ascii).is_ascii());
    json.write(Form::Jcs);
    if let Ok(value) = parse::<Value>(bytes) {
        assert_eq!(written(&value), json.write(Form::Ascii));
    }
    true
}

pub fn links(bytes: &[u8]) -> bool {
    let Ok(link) = DeepLink::parse(&String::from_utf8_lossy(bytes)) else { return false };
    let again =
        DeepLink::parse(&DeepLink::write(&link.prompt, "ngari-0123456789ab").unwrap()).unwrap();
    assert_eq!(again.prompt.as_str(), link.prompt.as_str());
    true
}

/// The seeds' key has signed one prompt, so no mail can give another.
pub fn handoffs(bytes: &[u8]) -> bool {
    let key = PublicKey::of(&SigningKey::from_bytes(&[7; 32]));
    let Ok(Ok(handoff)) = ngari_extract::letter(bytes).map(|it| it.signed_by(&[key])) else {
        return false;
    };
    assert_eq!(
        handoff.prompt.as_str(),
        "Grüße: total last week's invoices, and say \"which\" are due"
    );
    true
}

ngari_error::errors! {
    enum Outcome in "fuzz" {
        Understood => "it was understood", "Nothing needs doing.";
    }
}

#[derive(Default)]
struct Supervisor(AtomicBool);

impl Supervisor {
    fn hear<T>(&self) -> Answer<T> {
        self.0.store(true, Ordering::Relaxed);
        Err(Outcome::Understood.into())
    }
}

impl log::Serve for Supervisor {
    async fn append(&self, entry: Entry) -> Answer<()> {
        serde_json::to_string(&entry).unwrap();
        self.hear()
    }

    async fn checkpoint(&self) -> Answer<Checkpoint> {
        self.hear()
    }
}

impl jobs::Serve for Supervisor {
    async fn run(&self, _: Job, _: Descriptor) -> Answer<JobEnd> {
        panic!("a descriptor has come out of plain bytes");
    }
}

/// What a child that has been taken over could write to the supervisor. The channel must end.
pub fn channel(bytes: &[u8]) -> bool {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let (supervisor, _within) = (Arc::<Supervisor>::default(), runtime.enter());
    let written = || {
        let (mut child, own) = UnixStream::pair().unwrap();
        child.write_all(&bytes[..bytes.len().min(64 << 10)]).unwrap();
        own.into()
    };
    for served in
        [log::serve(written(), supervisor.clone()), jobs::serve(written(), supervisor.clone())]
    {
        runtime.block_on(served.unwrap()).unwrap();
        runtime.block_on(tokio::task::yield_now());
    }
    supervisor.0.load(Ordering::Relaxed)
}

/// An export or a receipt. No record verifies that the seeds' key has not signed.
pub fn exports(bytes: &[u8]) -> bool {
    let _ = Checkpoint::parse(&String::from_utf8_lossy(bytes));
    let key = PublicKey::from_pem(include_str!("../export-key.pem")).unwrap();
    let verdict = verify_file(bytes, key, None).unwrap();
    if verdict.ok {
        let original = include_str!("../seeds/exports/log.jsonl").lines();
        assert!(original.map(ngari_audit::Hash::of_record).any(|it| it == verdict.head));
    }
    verdict.ok
}

/// A package that has passed its check gives the same answer twice, and never panics.
pub fn rules(bytes: &[u8]) -> bool {
    let Ok(program) = parse::<Program>(bytes) else { return false };
    let view = json!({ "id": "a", "amount": 9_007_199_254_740_991_u64, "data": { "author": "a", "text": "ü" } });
    let input = json!({ "n": -15, "actor": "a", "funding": 0, "before": [view], "after": [view] });
    let output = json!({ "a": 3, "b": [true, null] });
    let rules = [&program.initialize, &program.finalize].into_iter().flatten();
    for rule in rules
        .chain([&program.validate, &program.verify])
        .chain(program.methods.iter().flatten().map(|it| it.1))
    {
        assert_eq!(rule.evaluate(&input, Some(&output)), rule.evaluate(&input, Some(&output)));
    }
    program.check().is_ok()
}

/// As a table, as a paper, and as an e-invoice. What is read can be stored and read back.
pub fn invoices(bytes: &[u8]) -> bool {
    let found = ["a.csv", "a.txt", "a.xml"].map(|name| {
        let reading = ngari_invoice_reader::read(
            name,
            String::from_utf8_lossy(bytes).as_bytes(),
            &Hints::default(),
        );
        serde_json::from_str::<ngari_books::Reading>(&serde_json::to_string(&reading).unwrap())
            .unwrap();
        reading.invoices.len()
    });
    found != [0; 3]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A file whose name starts with `finding` has once broken a target, and need not be accepted.
    #[test]
    fn every_seed_is_accepted_and_no_finding_comes_back() {
        let targets = [canonical, links, handoffs, channel, exports, rules, invoices];
        let names = ["canonical", "links", "handoffs", "channel", "exports", "rules", "invoices"];
        for (name, target) in names.into_iter().zip(targets) {
            for file in std::fs::read_dir(format!("seeds/{name}")).unwrap().map(Result::unwrap) {
                let is_a_finding = file.file_name().to_string_lossy().starts_with("finding");
                assert!(target(&std::fs::read(file.path()).unwrap()) || is_a_finding, "{file:?}");
            }
        }
    }
}
