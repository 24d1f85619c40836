//! Two network namespaces with a cable between them, which takes no privilege.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Output, Stdio};

use crate::Home;

/// Its interface is `lan`.
pub struct Host(pub(crate) Child);

impl Host {
    /// At 192.168.7.1 and 192.168.7.2, with no way to anything else.
    pub fn pair() -> [Self; 2] {
        let first = Self::start(Command::new("unshare").args(["--map-root-user", "--net"]));
        let second = Self::start(first.command("unshare").arg("--net"));
        first.ip(&format!("link add lan type veth peer name lan netns {}", second.0.id()));
        for (host, number) in [(&first, 1), (&second, 2)] {
            host.ip(&format!("address add 192.168.7.{number}/24 dev lan"));
            host.ip("link set lan up");
            host.ip("link set lo up");
        }
        [first, second]
    }

    pub(crate) fn start(unshare: &mut Command) -> Self {
        unshare.args(["sh", "-c", "echo there && exec cat"]);
        let mut holder = unshare.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let said = BufReader::new(holder.stdout.take().unwrap()).lines().next();
        assert!(said.is_some(), "this test needs user namespaces");
        Self(holder)
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new("nsenter");
        command.args(["--user", "--net", "--preserve-credentials", "--target"]);
        command.arg(self.0.id().to_string()).arg(program).env_clear();
        command.env("PATH", "/usr/bin:/bin:/usr/sbin:/sbin");
        command
    }

    pub fn ip(&self, words: &str) {
        let Output { status, stderr, .. } =
            self.command("ip").args(words.split(' ')).output().unwrap();
        assert!(status.success(), "ip {words}: {}", String::from_utf8_lossy(&stderr));
    }

    pub fn home(&self) -> Home {
        Home::default().inside(self.0.id(), "--net")
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
