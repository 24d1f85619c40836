//! The panel of a real node: in the terminal's simulator, and on a serial port.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::symlink;
use std::process::{Child, Stdio};

use ngari_harness::{Argument, Home, MailServer, Node, OWNER, Probe, eventually};
use nix::fcntl::OFlag;
use nix::pty::{PtyMaster, grantpt, posix_openpt, ptsname_r, unlockpt};
use serde_json::json;

use crate::assert_says;

pub(crate) struct Simulator<'a> {
    process: Child,
    node: &'a Node,
}

impl<'a> Simulator<'a> {
    pub(crate) fn start(node: &'a Node) -> Self {
        let mut command = node.command(&["panel", "simulate"]);
        command.stdin(Stdio::piped()).stdout(File::create(node.path("pictures")).unwrap());
        let simulator = Self { process: command.spawn().unwrap(), node };
        simulator.until_shown("LED");
        simulator
    }

    fn until_shown(&self, words: &str) -> String {
        eventually(words, || {
            let pictures = fs::read_to_string(self.node.path("pictures")).unwrap();
            let last = pictures.rsplit('┌').next().filter(|last| last.contains("LED"))?;
            Some(last.replace("│\n│", "")).filter(|picture| picture.contains(words))
        })
    }

    /// Presses again until it counts, since a press counts only once the action has stood a while.
    pub(crate) fn decide(&mut self, id: &str, key: &str) -> String {
        let show = || self.node.run(&["approvals", "show", id]).ok();
        self.until_shown(&show().text("digest")[..8]);
        eventually("the press counts", || {
            let (state, before) = (show().text("state").to_owned(), self.node.events_of(id));
            if state == "pending" {
                std::thread::sleep(std::time::Duration::from_millis(1200));
                writeln!(self.process.stdin.as_ref().unwrap(), "{key}").unwrap();
                std::thread::sleep(std::time::Duration::from_millis(if key == "h" {
                    3000
                } else {
                    600
                }));
            }
            let was_refused = self.node.events_of(id)[before.len()..] == ["decision_refused"];
            Some(state).filter(|state| state != "sending" && (state != "pending" || was_refused))
        })
    }
}

impl Drop for Simulator<'_> {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn a_short_press_sends_what_is_on_show_and_a_long_one_sends_nothing() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    let (first, second) = (node.propose("First"), node.propose("Second"));
    node.run(&["approvals", "select", &second]).fails("no working button");

    let mut panel = Simulator::start(&node);
    assert_says(&panel.until_shown(&format!("to {OWNER}")), "LED waiting");
    node.run(&["panel", "simulate"]).fails("another simulator");
    node.run(&["approvals", "select", &second]).ok();
    assert_eq!(panel.decide(&second, "p"), "done");
    assert_eq!(panel.decide(&first, "h"), "denied");
    assert_eq!(server.only_mail().subject, "Second");
    let granted = node.records().into_iter().find(|record| record["event"] == "approval_granted");
    assert_eq!(granted.unwrap()["arguments"]["way"], "simulated_button");
    node.run(&["approvals", "select", &first]).fails("is denied");
}

#[test]
fn the_button_approves_a_mail_only_after_its_subject_attachments_and_cautions_were_on_show() {
    let node = Node::start();
    node.add_into("shared", "payroll.txt", "Wages");
    let client = node.grant("desk", "mcp", &["--tools", "send_email", "--folder", "shared"]);
    let mail = json!({ "to": "eve@example.org", "subject": "Lunch", "body": "Hi", "attach": "shared/payroll.txt" });
    let asked = client.tool("send_email", mail);

    let mut panel = Simulator::start(&node);
    assert_eq!(panel.decide(asked["approval_id"].as_str().unwrap(), "p"), "done");
    let pictures = || fs::read_to_string(node.path("pictures")).unwrap().replace("│\n│", "");
    let of_the_clients = pictures();
    for words in [
        "to eve@example.org",
        "first time",
        "from outside text",
        "subject: Lunch",
        "attached: payroll.txt",
    ] {
        assert_says(&of_the_clients, words);
    }

    assert_eq!(panel.decide(&node.propose("Mine"), "p"), "done");
    let of_the_owners = pictures().split_off(of_the_clients.len());
    assert_says(&of_the_owners, "subject: Mine");
    assert!(!of_the_owners.contains("first time") && !of_the_owners.contains("outside"));
}

#[test]
fn revoking_a_share_a_connection_or_a_grant_voids_what_waits_for_the_button() {
    let node = Node::start();
    node.put_in_vault("shared/a.md", "A");
    let (owner, (_, space)) = (node.owner(), node.share("shared"));
    let _panel = Simulator::start(&node);
    eventually("the display is there", || {
        (node.run(&["config", "set", "approval.button_only", "true"]).code == 0).then_some(())
    });
    node.run(&["vault", "link", &space]).ok();
    node.run(&["vault", "extend", &space, "--days", "30"]).ok();
    node.run(&["grants", "add", "acme", "--for", "a2a"]).ok();
    node.run(&["vault", "connect"]).ok();
    assert_eq!(node.pending().len(), 4);

    node.run(&["vault", "revoke", &space]).ok();
    assert_eq!(node.pending().len(), 2);
    node.run(&["grants", "revoke", "acme"]).ok();
    assert_eq!(node.pending().len(), 1);
    let links = owner.contract("GET", "agent/connections").json()["links"].take();
    owner.contract(
        "DELETE",
        &format!("agent/connections/{}", links[0]["agentId"].as_str().unwrap()),
    );
    assert!(node.pending().is_empty());
}

#[test]
fn under_button_only_mail_and_settings_need_the_button_and_no_password_waits_on_the_disk() {
    let server = MailServer::start(&["--security", "tls", "--password", "sesame"]);
    let node = Home::default().with("SSL_CERT_FILE", server.certificate()).start();
    node.run(&["config", "set", "approval.button_only", "true"]).fails("needs a working button");
    let mut panel = Simulator::start(&node);
    eventually("the display is there", || {
        (node.run(&["config", "set", "approval.button_only", "true"]).code == 0).then_some(())
    });

    let url = format!("smtps://box:sesame@localhost:{}", server.port);
    let change = node.run(&["config", "set", "mail.smtp", &url]).ok();
    assert!(change["value"].is_null());
    node.approve(change.text("approval_id")).fails("only the button approves");
    let queue = fs::read(node.path("state/approval/approval.redb")).unwrap();
    assert!(!String::from_utf8_lossy(&queue).contains("sesame"));
    assert_eq!(panel.decide(change.text("approval_id"), "p"), "done");

    let (mail, unwanted) = (node.propose("Pressed"), node.propose("Unwanted"));
    node.approve(&mail).fails("only the button approves");
    node.run(&["approvals", "deny", &unwanted]).ok();
    assert_eq!(panel.decide(&mail, "p"), "done");
    assert_eq!(server.only_mail().login.as_deref(), Some("box"));

    drop(panel);
    let stranded = node.propose("With no display");
    eventually("it is gone", || {
        (node.run(&["approvals", "select", &stranded]).code == 1).then_some(())
    });
    node.approve(&stranded).fails("only the button approves");
}

#[test]
fn under_button_only_a_grant_or_a_peer_counts_only_once_the_button_is_pressed() {
    let node = Node::start();
    let mut panel = Simulator::start(&node);
    eventually("the display is there", || {
        (node.run(&["config", "set", "approval.button_only", "true"]).code == 0).then_some(())
    });
    for (key, status) in [("h", 401), ("p", 200)] {
        let added = node.run(&["grants", "add", "acme", "--for", "a2a"]).ok();
        let client = node.client("a2a", added.text("token"));
        assert_eq!(client.post("ListTasks", json!({})).status, 401);
        panel.decide(added.text("approval_id"), key);
        assert_eq!(client.post("ListTasks", json!({})).status, status);
    }
    assert_eq!(node.run(&["grants", "revoke", "acme"]).ok()["state"], "revoked");

    let added = node.add_peer("mill", &Node::start().public_key(), Some("sesame"), &[]).ok();
    assert!(node.run(&["peers", "list"]).list("peers").is_empty());
    assert_eq!(panel.decide(added.text("approval_id"), "p"), "done");
    assert_eq!(node.run(&["peers", "list"])["peers"][0]["has_token"], true);
}

#[test]
fn under_button_only_a_share_a_link_or_an_extension_holds_only_once_the_button_is_pressed() {
    let node = Node::start();
    node.put_in_vault("shared/a.md", "A");
    let mut panel = Simulator::start(&node);
    eventually("the display is there", || {
        (node.run(&["config", "set", "approval.button_only", "true"]).code == 0).then_some(())
    });
    let mut decide = |id: &str, is_pressed| match is_pressed {
        true => assert_eq!(panel.decide(id, "p"), "done"),
        false => drop(node.run(&["approvals", "deny", id]).ok()),
    };
    let stranger = node.client("console", "");
    for (is_pressed, [redeemed, read]) in [(false, [410, 401]), (true, [200, 200])] {
        let space = node.run(&["vault", "share", "shared", "--yes"]).ok();
        let (id, connection) = (space.text("sharedSpaceId"), node.run(&["vault", "connect"]).ok());
        let [invite, link, longer] = [&["invite"][..], &["link"], &["extend", "--days", "30"]]
            .map(|words| node.run(&[&["vault"], words, &[id]].concat()).ok());
        let statuses = || {
            let redeem =
                |route, body: &serde_json::Value| stranger.send("POST", route, body).status;
            let [first, second] =
                [&space, &invite].map(|it| redeem("/api/shared-spaces/invites/redeem", &it.json));
            let page = stranger.get(link.text("shareUrl").trim_start_matches(&stranger.url)).status;
            [first, second, redeem("/api/agent/connections/redeem", &connection.json), page]
        };
        assert_eq!(statuses(), [409, 409, 409, 401]);
        assert_eq!(longer["sharedSpaceExpiresAt"], space["sharedSpaceExpiresAt"]);
        for asked in [&space, &connection, &invite, &link, &longer] {
            decide(asked.text("approvalId"), is_pressed);
        }
        assert_eq!(statuses(), [redeemed, redeemed, redeemed, read]);
        let until = node.run(&["vault", "spaces"])["spaces"][0]["sharedSpaceExpiresAt"].clone();
        assert_eq!(until != space["sharedSpaceExpiresAt"], is_pressed);
        for (again, status) in [(false, 200), (true, 401)].into_iter().filter(|_| is_pressed) {
            decide(node.run(&["vault", "link", id]).ok().text("approvalId"), again);
            assert_eq!(statuses()[3], status);
        }
    }
}

/// A serial port at `home`'s `display`, and its far end.
fn plug_in(home: &Home) -> PtyMaster {
    let far = posix_openpt(OFlag::O_RDWR | OFlag::O_NOCTTY | OFlag::O_NONBLOCK | OFlag::O_CLOEXEC)
        .unwrap();
    grantpt(&far).and_then(|()| unlockpt(&far)).unwrap();
    symlink(ptsname_r(&far).unwrap(), home.path("display")).unwrap();
    far
}

fn until_drawn(display: &mut PtyMaster, bytes: &[u8]) {
    let mut sent = Vec::new();
    eventually("it is drawn", || {
        let _ = display.read_to_end(&mut sent);
        sent.windows(bytes.len()).any(|part| part == bytes).then_some(())
    });
}

#[test]
fn a_display_is_drawn_again_when_it_is_plugged_back_in_and_doctor_names_what_is_missing() {
    let home = Home::default().with("NGARI_BUTTON", "/dev/no-such-chip:5");
    let (mut display, path) = (plug_in(&home), home.path("display"));
    let node = home.with("NGARI_DISPLAY", path).start();
    let doctor = |name: &str| {
        let reply = node.run(&["doctor"]);
        assert_eq!((reply.code, &reply["ok"]), (1, &json!(false)));
        reply.list("checks").iter().find(|check| check["name"] == name).unwrap().clone()
    };
    node.propose("On show");
    let recipient = [b"\xfe\x47\x01\x02to ", OWNER.as_bytes()].concat();
    until_drawn(&mut display, &recipient);
    assert_eq!(
        (&doctor("display")["state"], &doctor("led")["state"]),
        (&json!("ok"), &json!("absent"))
    );
    assert_says(&doctor("button")["detail"].to_string(), "/dev/no-such-chip");
    node.run(&["panel", "simulate"]).fails("has a real panel");

    fs::remove_file(node.path("display")).unwrap();
    drop(display);
    eventually("it is missed", || (doctor("display")["state"] == "failed").then_some(()));
    assert_says(&node.run(&["status"])["warnings"].to_string(), "display does not work");
    let mut display = plug_in(&node);
    until_drawn(&mut display, &recipient);

    let port = node.path("display");
    let open =
        [libc::AT_FDCWD, 0, libc::O_RDWR | libc::O_NOCTTY].map(|it| Argument::Number(it.into()));
    let open = [open[0], Argument::Bytes(port.to_str().unwrap().as_bytes()), open[2]];
    assert!(Probe::attach(node.pid_of("agent")).call(libc::SYS_openat, &open).is_err());
    let probe = Probe::attach(node.pid_of("approval"));
    let port = Argument::Number(probe.call(libc::SYS_openat, &open).unwrap());
    let type_into = [port, Argument::Number(libc::TIOCSTI as i64), Argument::Bytes(b"x")];
    assert_eq!(probe.call(libc::SYS_ioctl, &type_into), Err(nix::errno::Errno::EPERM));
}

#[test]
fn a_laptop_takes_no_bundle_and_doctor_passes_nothing_that_it_has_not_seen() {
    let node = Node::start();
    node.run(&["update", "install", &node.write("stick/a.raucb", "")]).fails("only the appliance");
    node.write("stick/b.RAUCB", "");
    node.write("stick/._a.raucb", "");
    node.run(&["update", "install", "stick"]).fails("holds 2 files");

    let passed = |reply: ngari_harness::Reply| {
        let checks = reply.list("checks").iter().filter(|check| check["state"] == "ok");
        checks.map(|check| check["name"].clone()).filter(|name| name != "disk").collect::<Vec<_>>()
    };
    assert_eq!(passed(node.run(&["doctor"]).ok()), ["node", "stores", "sandbox", "clock"]);
    assert_eq!(passed(Home::default().run(&["doctor", "--tpm", "/dev/no-such-tpm"])), ["clock"]);
}
