//! Real servers for the accounts that a node reads: Dovecot and Radicale, on loopback.

use std::fs::{self, File};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, UNIX_EPOCH};

use jiff::Timestamp;
use nix::sys::signal::Signal;
use tempfile::TempDir;

use crate::{eventually, installed, signal};

struct Server {
    process: Child,
    folder: TempDir,
    port: u16,
}

/// Its user is `owner`.
pub struct Dovecot(Server);

/// Its user is `owner`.
pub struct Radicale(Server);

impl Server {
    /// Neither can be told to pick a port, so another test may take this one first.
    fn start(command: impl Fn(&TempDir, u16) -> Command) -> Self {
        for _ in 0..5 {
            let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
            let folder = tempfile::tempdir().unwrap();
            let log = File::create(folder.path().join("log")).unwrap();
            let process = command(&folder, port).stdin(Stdio::null()).stderr(log).spawn().unwrap();
            let mut server = Self { process, folder, port };
            let is_up =
                eventually("the server listens", || match server.process.try_wait().unwrap() {
                    Some(_) => Some(false),
                    None => TcpStream::connect(("127.0.0.1", port)).ok().map(|_| true),
                });
            if is_up {
                return server;
            }
            eprintln!("{}", server.log());
        }
        panic!("the server does not start");
    }

    fn path(&self, below: &str) -> PathBuf {
        self.folder.path().join(below)
    }

    fn log(&self) -> String {
        fs::read_to_string(self.path("log")).unwrap_or_default()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if self.process.try_wait().unwrap().is_none() {
            signal(self.process.id(), Signal::SIGTERM);
            let _ = self.process.wait();
        }
        if std::thread::panicking() {
            eprintln!("{}", self.log());
        }
    }
}

impl Dovecot {
    /// `mechanisms` is `plain` or `xoauth2`. Under either, `secret` opens the mailbox.
    pub fn start(mechanisms: &str, secret: &str, tls_at_once: bool) -> Self {
        let server = Self(Server::start(|folder, port| {
            let root = folder.path();
            crate::mail::make_certificate(root);
            for part in ["new", "cur", "tmp"] {
                fs::create_dir_all(root.join("mail").join(part)).unwrap();
            }
            let settings = include_str!("dovecot.conf")
                .replace("$ROOT", root.to_str().unwrap())
                .replace("$PORT", &port.to_string())
                .replace("$TLS", if tls_at_once { "yes" } else { "no" })
                .replace("$MECHANISMS", mechanisms);
            fs::write(root.join("dovecot.conf"), settings).unwrap();
            // As `nobody` in a namespace of its own, it runs alike for root and for anyone else.
            let mut command = Command::new("unshare");
            command.args([
                "--map-user=65534",
                "--map-group=65534",
                "/usr/sbin/dovecot",
                "-F",
                "-c",
            ]);
            command.arg(root.join("dovecot.conf"));
            command
        }));
        server.accept_only(secret);
        server
    }

    /// Returns once Dovecot, which looks each second, would notice.
    pub fn accept_only(&self, secret: &str) {
        let is_change = self.0.path("passwords").exists();
        fs::write(self.0.path("passwords"), format!("owner:{{PLAIN}}{secret}\n")).unwrap();
        std::thread::sleep(Duration::from_secs(2 * u64::from(is_change)));
    }

    pub fn url(&self, scheme: &str) -> String {
        format!("{scheme}://owner@localhost:{}", self.0.port)
    }

    /// It is for the name `localhost`.
    pub fn certificate(&self) -> PathBuf {
        self.0.path("certificate.pem")
    }

    pub fn deliver(&self, received: Timestamp, mail: impl AsRef<[u8]>) {
        self.file_in("mail", received, mail);
    }

    /// As a mail program files what it has sent. The folder is made with the first such mail.
    pub fn file_as_sent(&self, sent: Timestamp, mail: impl AsRef<[u8]>) {
        self.file_in("mail/.Postausgang", sent, mail);
    }

    /// As a mail program files what the owner has put away.
    pub fn archive(&self, received: Timestamp, mail: impl AsRef<[u8]>) {
        self.file_in("mail/.Ablage", received, mail);
    }

    fn file_in(&self, folder: &str, received: Timestamp, mail: impl AsRef<[u8]>) {
        for part in ["tmp", "new", "cur"] {
            fs::create_dir_all(self.0.path(folder).join(part)).unwrap();
        }
        let name = format!("{}.{}.test", received.as_second(), Timestamp::now().as_nanosecond());
        let partial = self.0.path(folder).join("tmp").join(&name);
        fs::write(&partial, mail).unwrap();
        let time = UNIX_EPOCH + Duration::from_secs(received.as_second() as u64);
        File::open(&partial).unwrap().set_modified(time).unwrap();
        fs::rename(partial, self.0.path(folder).join("new").join(name)).unwrap();
    }

    /// From now on the mailbox is over its quota.
    pub fn fill_up(&self) {
        fs::write(self.0.path("mail/maildirsize"), "1S\n100 1\n").unwrap();
    }

    /// The mails of a folder that are marked as read.
    pub fn read_in(&self, folder: &str) -> Vec<String> {
        let files = fs::read_dir(self.0.path(&format!("mail/.{folder}/cur"))).into_iter().flatten();
        let paths = files.map(|file| file.unwrap().path());
        let read = paths.filter(|path| path.to_str().unwrap().ends_with(":2,S"));
        read.map(|path| fs::read_to_string(path).unwrap()).collect()
    }

    /// How many mails no client has moved or flagged.
    pub fn untouched(&self) -> usize {
        fs::read_dir(self.0.path("mail/new")).unwrap().count()
    }
}

impl Radicale {
    pub const PASSWORD: &str = "open sesame";

    pub fn start() -> Self {
        Self(Server::start(|folder, port| {
            fs::write(folder.path().join("users"), format!("owner:{}\n", Self::PASSWORD)).unwrap();
            let mut command = Command::new(installed("python/bin/radicale"));
            command.current_dir(folder.path()).args(["--config", "", "--server-hosts"]);
            command.arg(format!("127.0.0.1:{port}")).args(["--storage-filesystem-folder", "kept"]);
            command.args(["--auth-type", "htpasswd", "--auth-htpasswd-filename", "users"]);
            command.args(["--auth-htpasswd-encryption", "plain"]);
            command
        }))
    }

    pub fn url(&self) -> String {
        format!("http://owner@127.0.0.1:{}/", self.0.port)
    }

    /// Makes a calendar from the text of an `.ics` file, or an address book from that of a `.vcf`.
    pub fn put(&self, name: &str, calendar: &str) {
        let kind = if calendar.starts_with("BEGIN:VCARD") { "vcard" } else { "calendar" };
        let put =
            ["-X", "PUT", "-H", &format!("content-type: text/{kind}"), "--data-binary", calendar];
        self.ask(name, &put).unwrap_or_else(|| panic!("Radicale refuses {calendar}"));
    }

    /// The text of a whole calendar, with its lines unfolded.
    pub fn get(&self, name: &str) -> String {
        self.ask(name, &[]).unwrap().replace("\r\n ", "").replace("\r\n", "\n")
    }

    fn ask(&self, calendar: &str, options: &[&str]) -> Option<String> {
        let mut curl = Command::new("curl");
        curl.args(["--silent", "--fail", "--noproxy", "*"]).args(options);
        curl.args(["--user", &format!("owner:{}", Self::PASSWORD)]);
        let url = format!("http://127.0.0.1:{}/owner/{calendar}/", self.0.port);
        let output = curl.arg(url).output().unwrap();
        output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
    }
}
