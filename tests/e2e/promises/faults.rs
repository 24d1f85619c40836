//! What goes wrong while the node works. After each, it must come back by itself.

use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;

use ngari_harness::{Client, children_of, eventually};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::World;

/// About as long as two steps take.
const WINDOW: Duration = Duration::from_millis(60);

impl World {
    fn work_a_while(&mut self) {
        (0..12).for_each(|_| self.work());
    }

    /// Its listeners have new ports.
    fn start_again(&mut self) {
        self.node.stop(Signal::SIGKILL);
        self.node.start_again();
        for (protocol, all) in &mut self.clients {
            let url = self.node.client(protocol, "").url;
            all.iter_mut().for_each(|client| *client = Client::new(&url, &client.token));
        }
        self.browser = self.node.login();
    }

    pub(super) fn restart(&mut self) {
        self.book.count("restarts");
        self.start_again();
    }

    pub(super) fn kill_during_work(&mut self) {
        let (supervisor, children) = (self.node.pid(), children_of(self.node.pid()));
        let victim = self
            .random
            .choice(Vec::from_iter(children.iter().map(|it| it.0).chain([supervisor])))
            .unwrap();
        let moment = WINDOW.mul_f32(self.random.f32());
        std::thread::scope(|scope| {
            let killer = scope.spawn(move || {
                std::thread::sleep(moment);
                kill(Pid::from_raw(victim as i32), Signal::SIGKILL)
            });
            while !killer.is_finished() {
                self.work();
            }
        });
        self.book.count("kills");
        if victim == supervisor {
            return self.restart();
        }
        eventually("it is back", || {
            let status = self.node.run(&["status"]);
            let is_replaced = |it: &Vec<serde_json::Value>| it.iter().all(|it| it["pid"] != victim);
            (status["ready"] == true && status["services"].as_array().is_some_and(is_replaced))
                .then_some(())
        });
    }

    pub(super) fn with_the_disk_full(&mut self) {
        self.book.count("full disks");
        self.machine.fill();
        self.work_a_while();
        self.machine.free();
        self.node.wait_until_ready();
    }

    pub(super) fn with_the_clock_moved(&mut self, seconds: i64) {
        self.book.count("clock steps");
        let waiting = eventually("an approval waits", || {
            self.node.tool("send_email", serde_json::json!({ "to": "me", "body": "Soon" }))["approval_id"].as_str().map(String::from)
        });
        self.book.named.insert(waiting.clone());
        self.book.undecided.push(waiting);
        for ahead in [seconds, 0] {
            self.clock_ahead = ahead;
            self.machine.set_clock_ahead_by(ahead);
            self.work_a_while();
        }
    }

    /// Work that needs it waits until the supervisor has replaced it.
    pub(super) fn with_a_service_stalled(&mut self) {
        self.book.count("stalls");
        let name = self
            .random
            .choice(["agent", "approval", "courier", "intake", "a2a", "inference", "participant"])
            .unwrap();
        let stalled = self.node.pid_of(name);
        ngari_harness::signal(stalled, Signal::SIGSTOP);
        self.work_a_while();
        eventually("it is replaced", || (self.node.pid_of(name) != stalled).then_some(()));
        self.node.wait_until_ready();
    }

    /// Clients that leave in the middle of a request, and commands that are killed.
    pub(super) fn with_lines_dropped(&mut self) {
        self.book.count("dropped lines");
        let body = r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"send_email","arguments":{"to":"me","body":"Left"}}}"#;
        for client in self.clients.values().filter_map(|all| all.last()) {
            let (host, path) = client.url["http://".len()..].split_once('/').unwrap();
            let request = format!(
                "POST /{path} HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {}\r\nContent-Type: application/json\r\n\
                 Accept: application/json, text/event-stream\r\nContent-Length: {}\r\n\r\n{body}",
                client.token,
                body.len()
            );
            for length in [self.random.usize(..request.len()), request.len() - 1, request.len()] {
                TcpStream::connect(host).unwrap().write_all(&request.as_bytes()[..length]).unwrap();
            }
        }
        let mut command = self.node.begin(&["ask", r#"send_email("me", "Left")"#]);
        self.work();
        command.kill().and_then(|()| command.wait()).unwrap();
        self.work_a_while();
    }
}
