//! A real SMTP server on loopback: aiosmtpd, with CPython's own parser for what it receives.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde::Deserialize;
use tempfile::TempDir;

use crate::{in_repository, installed};

pub struct MailServer {
    process: Child,
    folder: TempDir,
    pub port: u16,
}

#[derive(Debug, Deserialize)]
pub struct Mail {
    /// As a mail program would save it.
    pub raw: String,
    pub recipients: Vec<String>,
    /// The names of its headers, in order.
    pub headers: Vec<String>,
    pub subject: String,
    pub text: String,
    pub html: String,
    /// Names and contents.
    pub attachments: Vec<(String, Vec<u8>)>,
    pub encrypted: bool,
    pub login: Option<String>,
}

pub(crate) fn make_certificate(folder: &Path) {
    let identity = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    fs::write(folder.join("certificate.pem"), identity.cert.pem()).unwrap();
    fs::write(folder.join("key.pem"), identity.signing_key.serialize_pem()).unwrap();
}

impl MailServer {
    /// `mail_server.py --help` lists the options.
    pub fn start(options: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        make_certificate(folder.path());
        let mut command = Command::new(installed("python/bin/python"));
        command.arg(in_repository("tests/mail_server.py")).arg(folder.path()).args(options);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut port = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut port).unwrap();
        Self { process, folder, port: port.trim().parse().expect("the server's port") }
    }

    pub fn url(&self) -> String {
        format!("smtp://127.0.0.1:{}", self.port)
    }

    /// It is for the name `localhost`.
    pub fn certificate(&self) -> PathBuf {
        self.folder.path().join("certificate.pem")
    }

    /// Each is written down before the server answers its sender.
    pub fn mails(&self) -> Vec<Mail> {
        let read = |number| fs::read(self.folder.path().join(format!("{number}.json"))).ok();
        (0..).map_while(read).map(|bytes| serde_json::from_slice(&bytes).unwrap()).collect()
    }

    #[track_caller]
    pub fn only_mail(&self) -> Mail {
        let [mail] = self.mails().try_into().expect("exactly one mail");
        mail
    }
}

impl Drop for MailServer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
