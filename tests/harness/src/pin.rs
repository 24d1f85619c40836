//! Commands with another PIN than the owner's, with none, or at a terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

use nix::fcntl::OFlag;
use nix::pty::{PtyMaster, grantpt, posix_openpt, ptsname_r, unlockpt};
use nix::sys::termios::{LocalFlags, tcgetattr};

use crate::{Home, PIN, Reply, eventually};

impl Home {
    /// Sets `PIN`, or sets it again.
    pub fn set_pin(&self) {
        self.run_with_input(&["owner", "pin"], PIN).ok();
    }

    pub fn run_with_pin(&self, pin: &str, arguments: &[&str], input: &str) -> Reply {
        let mut command = self.command(arguments);
        command.arg("--json").env("NGARI_PIN", pin);
        command.stdin(File::open(self.write("input", input)).unwrap());
        Reply::of(command.output().unwrap())
    }

    /// As an assistant would, which does not know the PIN.
    pub fn run_without_pin(&self, arguments: &[&str], input: &str) -> Reply {
        self.run_with_pin("", arguments, input)
    }

    /// Starts a command on a terminal of its own, with no PIN in its environment.
    pub fn at_a_terminal(&self, arguments: &[&str]) -> Terminal {
        let flags = OFlag::O_RDWR | OFlag::O_NOCTTY | OFlag::O_NONBLOCK | OFlag::O_CLOEXEC;
        let screen = posix_openpt(flags).unwrap();
        grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
        let device = ptsname_r(&screen).unwrap();
        let open = || Stdio::from(File::options().read(true).write(true).open(&device).unwrap());

        let plain = self.command(arguments);
        let mut command = Command::new("setsid");
        command.args(["--ctty", "--wait"]).arg(plain.get_program()).args(plain.get_args());
        let variables = plain.get_envs().filter_map(|(name, value)| Some((name, value?)));
        command.env_clear().envs(variables).env_remove("NGARI_PIN").current_dir(self.path(""));
        let process = command.stdin(open()).stdout(open()).stderr(open()).spawn().unwrap();
        Terminal { process, screen, shown: Vec::new() }
    }
}

pub struct Terminal {
    process: Child,
    screen: PtyMaster,
    shown: Vec<u8>,
}

impl Terminal {
    /// All that has been shown, once it includes `words`.
    pub fn until_shown(&mut self, words: &str) -> String {
        eventually(words, || {
            let _ = self.screen.read_to_end(&mut self.shown);
            Some(String::from_utf8_lossy(&self.shown).into_owned()).filter(|it| it.contains(words))
        })
    }

    /// Types a secret once it is asked for, and the terminal has stopped echoing.
    pub fn answer(&mut self, prompt: &str, secret: &str) {
        self.until_shown(prompt);
        self.shown.clear();
        eventually("the terminal does not echo", || {
            let flags = tcgetattr(&self.screen).unwrap().local_flags;
            (!flags.contains(LocalFlags::ECHO)).then_some(())
        });
        writeln!(self.screen, "{secret}").unwrap();
    }

    pub fn exit_status(mut self) -> Option<i32> {
        eventually("the command ends", || self.process.try_wait().unwrap()).code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
