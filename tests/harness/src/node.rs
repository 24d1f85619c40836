//! A node in a scratch folder, driven through the command line.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::ops::Deref;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use nix::sys::signal::Signal;
use serde_json::{Value, json};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::{
    MailServer, OWNER, PIN, Reply, Tpm, children_of, eventually, in_repository, profile_folder,
    signal, status_of,
};

/// A scratch folder that stands for an account's home.
pub struct Home {
    folder: TempDir,
    ngari: PathBuf,
    variables: Vec<(&'static str, OsString)>,
    /// The process in whose user namespace the commands run, and which other one they share.
    host: Option<(u32, &'static str)>,
    run_options: Vec<String>,
}

pub struct Node {
    process: Child,
    model: String,
    home: Home,
}

impl Default for Home {
    fn default() -> Self {
        // Nothing listens on port 9 of loopback, so no test can reach the real hub.
        let variables = vec![
            ("TZ", "UTC".into()),
            ("HF_ENDPOINT", "http://127.0.0.1:9".into()),
            ("NGARI_PIN", PIN.into()),
        ];
        Self {
            folder: tempfile::tempdir().unwrap(),
            ngari: profile_folder().join("ngari"),
            variables,
            host: None,
            run_options: Vec::new(),
        }
    }
}

impl Home {
    /// Sets an environment variable for every command.
    pub fn with(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    /// Installs the programs as the image and the package do, and runs those.
    pub fn packaged(self) -> Self {
        let mut install = Command::new(in_repository("packaging/install-programs"));
        assert!(install.arg(profile_folder()).arg(self.path("root")).status().unwrap().success());
        Self { ngari: self.path("root/usr/bin/ngari"), ..self }
    }

    /// Runs every command where the process `host` has its mounts.
    pub fn beside(self, host: u32) -> Self {
        self.inside(host, "--mount")
    }

    pub(crate) fn inside(self, host: u32, namespace: &'static str) -> Self {
        Self { host: Some((host, namespace)), ..self }
    }

    /// Starts every node with `--tpm`.
    pub fn sealing_to(self, tpm: &Tpm) -> Self {
        self.running_with(&["--tpm", &tpm.device])
    }

    pub fn running_with(self, options: &[&str]) -> Self {
        Self { run_options: options.iter().map(|option| option.to_string()).collect(), ..self }
    }

    pub fn path(&self, below: &str) -> PathBuf {
        self.folder.path().join(below)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path.to_str().unwrap().into()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.ngari);
        if let Some((host, namespace)) = self.host {
            command = Command::new("nsenter");
            command.args(["--user", namespace, "--preserve-credentials", "--target"]);
            command.arg(host.to_string()).arg("--wd=.").arg(&self.ngari);
        }
        command.env_clear().env("HOME", self.path("")).env("NGARI_STATE", self.path("state"));
        command.envs(self.variables.clone()).current_dir(self.path("")).stdin(Stdio::null());
        command.args(arguments);
        command
    }

    /// Starts a command with `--json`, and does not wait for it.
    pub fn begin(&self, arguments: &[&str]) -> Child {
        let mut command = self.command(arguments);
        command.arg("--json").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.spawn().unwrap()
    }

    pub fn run(&self, arguments: &[&str]) -> Reply {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &str) -> Reply {
        let mut child = self.begin(arguments);
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        Reply::of(child.wait_with_output().unwrap())
    }

    /// Runs a node that is expected not to start.
    pub fn try_to_start(&self, options: &[&str]) -> Reply {
        self.run(&[&["run", "--model", "none", "--console", "127.0.0.1:0"], options].concat())
    }

    /// Every file in it, with its content.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let entries = WalkDir::new(self.path("")).into_iter().map(|it| it.unwrap().into_path());
        entries.map(|path| (path.clone(), fs::read(path).ok())).collect()
    }

    /// Starts a node, and does not wait for it.
    pub fn launch(self, model: &str) -> Node {
        Node { process: self.spawn(model), model: model.into(), home: self }
    }

    fn spawn(&self, model: &str) -> Child {
        let log = File::options().create(true).append(true).open(self.path("node.log")).unwrap();
        let mut command = self.command(&["run", "--model", model]);
        for listener in ["--console", "--a2a", "--mcp"] {
            if !self.run_options.iter().any(|option| option == listener) {
                command.args([listener, "127.0.0.1:0"]);
            }
        }
        command.args(&self.run_options).stdout(Stdio::null()).stderr(log).spawn().unwrap()
    }

    /// A ready node that knows its owner, with a script for a model.
    pub fn start(self) -> Node {
        let script = self.write("model.script", "");
        let node = self.launch(&script);
        node.wait_until_ready();
        node.set("owner.email", OWNER);
        node
    }
}

impl Node {
    pub fn start() -> Self {
        Home::default().start()
    }

    pub fn mailing_to(server: &MailServer) -> Self {
        let node = Self::start();
        node.set("mail.smtp", &server.url());
        node
    }

    pub fn wait_until_ready(&self) -> Reply {
        eventually("the node is ready", || {
            Some(self.run(&["status"])).filter(|status| status["ready"] == true)
        })
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    pub fn service(&self, name: &str) -> Value {
        let status = self.run(&["status"]);
        let mut services = status["services"].as_array().into_iter().flatten();
        services.find(|service| service["name"] == name).cloned().unwrap_or_default()
    }

    pub fn pid_of(&self, name: &str) -> u32 {
        eventually("the service has a process", || self.service(name)["pid"].as_u64()) as u32
    }

    /// Kills a service, and waits until another process does its work.
    pub fn kill(&self, name: &str) {
        let pid = self.pid_of(name);
        signal(pid, Signal::SIGKILL);
        eventually("the service is back", || {
            let service = self.service(name);
            (service["pid"] != pid && service["state"] == "ready").then_some(())
        });
    }

    /// Returns the supervisor's exit status.
    pub fn stop(&mut self, with: Signal) -> Option<i32> {
        let children = children_of(self.pid());
        signal(self.pid(), with);
        let code = self.process.wait().unwrap().code();
        let runs = |pid| status_of(pid, "State").is_some_and(|state| !state.starts_with('Z'));
        let any_runs = || children.iter().any(|(pid, _)| runs(*pid));
        eventually("its children have ended", || (!any_runs()).then_some(()));
        code
    }

    pub fn launch_again(&mut self) {
        self.process = self.home.spawn(&self.model);
    }

    pub fn start_again(&mut self) {
        self.launch_again();
        self.wait_until_ready();
    }

    /// As after a power cut.
    pub fn crash_and_restart(&mut self) {
        self.stop(Signal::SIGKILL);
        self.start_again();
    }

    pub fn set(&self, key: &str, value: &str) {
        self.run(&["config", "set", key, value]).ok();
    }

    /// What the scripted model answers from now on: one line for each attempt.
    /// From now on, invoices that are fetched from this address count.
    pub fn confirm_sender(&self, address: &str) {
        self.run(&["invoices", "answer", &format!("sender:{address}"), "yes"]).ok();
    }

    pub fn script(&self, answers: &str) {
        self.write("model.script", answers);
    }

    pub fn add(&self, name: &str, content: impl AsRef<[u8]>) -> Reply {
        self.run(&["documents", "add", &self.write(&format!("files/{name}"), content)])
    }

    pub fn tool(&self, name: &str, arguments: Value) -> Reply {
        self.run(&["tool", name, &arguments.to_string()])
    }

    /// Of a call that must succeed. It is repeated while the node says that it is still reading.
    #[track_caller]
    pub fn result(&self, name: &str, arguments: Value) -> Value {
        eventually("the node has read all", || {
            let result = self.tool(name, arguments.clone()).ok()["result"].clone();
            (result["still_reading"] != true).then_some(result)
        })
    }

    pub fn search(&self, query: &str) -> Vec<Value> {
        let result = self.result("rag_search", json!({ "query": query }));
        result["passages"].as_array().unwrap().clone()
    }

    pub fn summary(&self, period: &str) -> Value {
        self.result("invoice_summary", json!({ "period": period }))
    }

    /// Returns the approval's id.
    pub fn propose(&self, subject: &str) -> String {
        let mail = json!({ "to": "me", "subject": subject, "body": "Hello" });
        self.tool("send_email", mail).ok().text("approval_id").into()
    }

    pub fn pending(&self) -> Vec<Value> {
        self.run(&["approvals", "list"]).ok().list("approvals").into()
    }

    pub fn approve(&self, id: &str) -> Reply {
        self.run(&["approvals", "approve", id])
    }

    pub fn recovery_code(&self) -> String {
        self.run(&["key", "recovery-code"]).ok().text("recovery_code").into()
    }

    pub fn records(&self) -> Vec<Value> {
        self.run(&["audit", "show", "--count", "100000"]).ok().list("records").into()
    }

    /// The names of the events that concern an approval, in order.
    pub fn events_of(&self, approval: &str) -> Vec<String> {
        let records = self.records().into_iter().filter(|record| record["approval"] == approval);
        records.map(|record| record["event"].as_str().unwrap().into()).collect()
    }
}

impl Deref for Node {
    type Target = Home;

    fn deref(&self) -> &Home {
        &self.home
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
        if std::thread::panicking() {
            eprintln!("{}", fs::read_to_string(self.path("node.log")).unwrap_or_default());
        }
    }
}
