//! The stand-ins of `tests/providers`. They have the real providers' names and ports, in a network
//! namespace that has no way out and no other name server.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Home, in_a_network_of_its_own, in_repository, installed};

pub struct Providers {
    process: Child,
    folder: TempDir,
}

/// Runs the calling test again in namespaces of its own, and `test` there.
pub fn among_providers(test: impl FnOnce(&Providers)) {
    in_a_network_of_its_own(|| test(&Providers::start()));
}

impl Providers {
    pub const USUAL_PASSWORD: &str = "flour and salt";
    pub const APP_PASSWORD: &str = "abcd efgh ijkl mnop";

    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, content) in
            [("resolv.conf", "nameserver 127.0.0.1\n"), ("nsswitch.conf", "hosts: files dns\n")]
        {
            let own = folder.path().join(name);
            fs::write(&own, content).unwrap();
            let mut mount = Command::new("mount");
            assert!(
                mount
                    .arg("--bind")
                    .arg(own)
                    .arg(format!("/etc/{name}"))
                    .status()
                    .unwrap()
                    .success()
            );
        }
        let mut command = Command::new(installed("python/bin/python"));
        command.arg("-B").arg(in_repository("tests/providers")).arg(folder.path());
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let said = BufReader::new(process.stdout.take().unwrap()).lines().next();
        assert!(said.is_some(), "the stand-ins do not start");
        Self { process, folder }
    }

    /// For a node that trusts them, and has no client ids.
    pub fn bare_home(&self) -> Home {
        Home::default().with("SSL_CERT_FILE", self.folder.path().join("certificate.pem"))
    }

    /// For a node whose image carries the client ids.
    pub fn home(&self) -> Home {
        self.bare_home()
            .with("NGARI_MICROSOFT_CLIENT", "microsoft-client")
            .with("NGARI_GOOGLE_CLIENT", "google-client")
            .with("NGARI_GOOGLE_SECRET", "google-secret")
    }

    /// `obey` in `tests/providers/__main__.py` lists the orders.
    pub fn order(&self, provider: &str, order: Value) -> Value {
        let agent = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
        let response = agent.post(format!("http://127.0.0.1/{provider}")).send(order.to_string());
        serde_json::from_str(&response.unwrap().into_body().read_to_string().unwrap()).unwrap()
    }

    /// Each value of that field, in what a provider has been shown and sent.
    pub fn seen(&self, provider: &str, field: &str) -> Vec<String> {
        let seen = self.order(provider, json!({ "tell": "seen" }));
        let values = seen.as_array().unwrap().iter().filter_map(|it| it[field].as_str());
        values.filter(|value| !value.is_empty()).map(String::from).collect()
    }
}

impl Drop for Providers {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
