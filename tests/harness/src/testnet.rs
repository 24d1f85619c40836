//! A Somewhere network in a scratch folder.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use ngari_somewhere::{Id, Network, Secret};
use serde_json::Value;

use crate::{Home, Node, eventually};

/// A command that runs in the foreground. Its processes die with it.
pub struct Running {
    process: Child,
    /// What it printed at its start.
    pub started: Value,
    log: PathBuf,
}

pub struct Testnet {
    pub running: Running,
    pub home: Home,
}

impl Running {
    /// `command` is one of `home`'s.
    pub fn start(home: &Home, mut command: Command) -> Self {
        let log = home.path("network.log");
        let file = File::options().create(true).append(true).open(&log).unwrap();
        let mut process =
            command.arg("--json").stdout(Stdio::piped()).stderr(file).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let started: Value = serde_json::from_str(&line).unwrap();
        assert!(started["error"].is_null(), "{line}");
        Self { process, started, log }
    }

    /// As after a power cut.
    pub fn kill(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
        for process in self.started["processes"].as_array().unwrap() {
            let threads =
                || fs::read_dir(format!("/proc/{}/fd", process["pid"])).map(Iterator::count);
            let state = || crate::status_of(process["pid"].as_u64().unwrap() as u32, "State");
            let has_ended =
                || state().is_none_or(|it| it.starts_with('Z')) && threads().unwrap_or(0) == 0;
            eventually("it has ended", || has_ended().then_some(()));
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("{}", fs::read_to_string(&self.log).unwrap_or_default());
            let _ = fs::write(&self.log, "");
        }
    }
}

impl Testnet {
    pub fn start(options: &[&str]) -> Self {
        Self::of(Home::default(), &[&["testnet", "--listen", "127.0.0.1:0"], options].concat())
    }

    /// `words` run a gateway.
    pub fn of(home: Home, words: &[&str]) -> Self {
        Self {
            running: Running::start(&home, home.command(&[&["somewhere"], words].concat())),
            home,
        }
    }

    pub fn origin(&self) -> &str {
        self.running.started["origin"].as_str().unwrap()
    }

    /// Of the gateway itself, whatever stands before it.
    pub fn url(&self) -> String {
        format!("http://{}", self.running.started["processes"][0]["address"].as_str().unwrap())
    }

    pub fn network(&self) -> Network {
        serde_json::from_value(self.file("gateway/genesis.json")).unwrap()
    }

    pub fn secret(&self, of: &str) -> Secret {
        let seed: Id = serde_json::from_value(self.file(&format!("{of}/secret-key.json"))).unwrap();
        Secret::from_seed(&seed.0)
    }

    fn file(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.home.path("state/network").join(name)).unwrap())
            .unwrap()
    }

    pub fn admit(&self, key: &str) {
        self.home.run(&["somewhere", "admit", key]).ok();
    }

    /// Gives the node's identity.
    pub fn let_in(&self, node: &Node) -> String {
        let genesis = self.running.started["genesis_fingerprint"].as_str().unwrap();
        let asked = node.run(&["somewhere", "join", self.origin(), "--genesis", genesis]).ok();
        self.admit(asked.text("public_key"));
        let status = node.run(&["somewhere", "status"]).ok();
        assert_eq!(status["state"], "joined", "{}", status["hindrance"]);
        status.text("identity").into()
    }
}
