//! A test as the switch between several network namespaces, which takes no privilege.

use std::process::Command;

use crate::Host;

const INSIDE: &str = "NGARI_TEST_IS_THE_SWITCH";

/// A namespace at 192.0.2.N. The test itself is at 192.0.2.100.
pub struct Port {
    host: Host,
    number: u8,
}

fn ip(mut command: Command, words: &str) {
    let output = command
        .env("PATH", "/usr/bin:/bin:/usr/sbin:/sbin")
        .args(words.split(' '))
        .output()
        .unwrap();
    assert!(output.status.success(), "ip {words}: {}", String::from_utf8_lossy(&output.stderr));
}

fn here(words: &str) {
    ip(Command::new("ip"), words);
}

/// Runs the calling test again in new user, network and mount namespaces, and `test` there.
pub fn in_a_network_of_its_own(test: impl FnOnce()) {
    if std::env::var_os(INSIDE).is_some() {
        [
            "link set lo up",
            "link add switch type bridge",
            "address add 192.0.2.100/24 dev switch",
            "link set switch up",
        ]
        .into_iter()
        .for_each(here);
        return test();
    }
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--net", "--mount"]).arg(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap()]).env(INSIDE, "yes");
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && said.contains(" 1 passed"), "{said}");
}

impl Port {
    pub fn new(number: u8) -> Self {
        let port = Self { host: Host::start(Command::new("unshare").arg("--net")), number };
        here(&format!("link add port{number} type veth peer name lan netns {}", port.host.0.id()));
        here(&format!("link set port{number} up"));
        for words in [&format!("address add 192.0.2.{number}/24 dev lan"), "link set lan up"] {
            ip(port.around(&Command::new("ip")), words);
        }
        port.set_connected(true);
        port
    }

    /// While it is not, packets are lost and nobody is told.
    pub fn set_connected(&self, is_connected: bool) {
        let master = if is_connected { "master switch" } else { "nomaster" };
        here(&format!("link set port{} {master}", self.number));
    }

    /// The same command, in this namespace.
    pub fn around(&self, inner: &Command) -> Command {
        let mut command = Command::new("nsenter");
        command.args(["--net", "--target", &self.host.0.id().to_string()]);
        command.arg(inner.get_program()).args(inner.get_args());
        command.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command
    }
}
