//! The first start on the state folder of release 0.1.0: cut short at each step, and rolled back.

use std::fs;

use jiff::Timestamp;
use ngari_harness::{Machine, Node, in_repository, kill_at_step};
use nix::sys::signal::Signal;
use serde_json::Value;

use super::state::{assert_holds, tar};
use crate::assert_says;
use crate::stores::{failure_of, rows_of};

/// Release 0.1.0 fills these again from the vault when it finds them empty.
const DERIVED_TABLES: [&str; 3] = ["files", "passages", "vectors"];

struct Release {
    machine: Machine,
    then: Value,
}

impl Release {
    fn unpacked() -> Self {
        let answers = fs::read(in_repository("tests/compatibility/0.1.0/answers.json")).unwrap();
        let then = serde_json::from_slice(&answers).unwrap();
        let release = Self { machine: Machine::with_clock_and_disk_of(256), then };
        release.unpack_anew();
        release
    }

    fn unpack_anew(&self) {
        let _ = fs::remove_dir_all(self.machine.path("state"));
        let archive = in_repository("tests/compatibility/0.1.0/state.tar.zst");
        tar(&["--extract", "--exclude=state/network"], &archive, &self.machine.path(""));
        let packed_at: Timestamp = self.then["packed_at"].as_str().unwrap().parse().unwrap();
        self.machine.set_clock_ahead_by(packed_at.duration_since(Timestamp::now()).as_secs() + 2);
    }

    fn start(&self) -> Node {
        let node = self.machine.home().launch("none");
        node.wait_until_ready();
        node
    }

    /// All but what needs the Somewhere network, which does not run here.
    fn assert_is_whole(&self, node: &Node) {
        for (command, old) in self.then["answers"].as_object().unwrap() {
            if !command.starts_with("somewhere") || command == "somewhere history" {
                let new = node.run(&Vec::from_iter(command.split(' '))).ok();
                assert_holds(command, old, &new.json);
            }
        }
        assert_eq!(node.run(&["audit", "verify"]).ok()["restored"], false);
    }
}

/// `word` is on the command line of the process whose steps are gone through.
fn opens_whole_after_a_kill_at_each_step_of(word: &str) {
    let release = Release::unpacked();
    let home = release.machine.home();
    let any_port = ["--console", "127.0.0.1:0", "--a2a", "127.0.0.1:0", "--mcp", "127.0.0.1:0"];
    let run = home.command(&[&["run", "--model", "none"][..], &any_port].concat());
    let mut step = 0;
    while kill_at_step(&run, word, step, || home.run(&["status"])["ready"] == true) {
        println!("killed before step {step} of {word}");
        release.assert_is_whole(&release.start());
        release.unpack_anew();
        step += 1;
    }
    assert!(step > 1, "no step of {word} was seen");
}

#[test]
fn the_released_folder_opens_whole_after_a_kill_at_each_step_of_the_notary() {
    opens_whole_after_a_kill_at_each_step_of("notary");
}

#[test]
fn the_released_folder_opens_whole_after_a_kill_at_each_step_of_the_agent() {
    opens_whole_after_a_kill_at_each_step_of("agent");
}

#[test]
fn the_released_folder_opens_whole_after_a_kill_at_each_step_of_the_other_services() {
    ["approval", "courier", "participant"]
        .into_iter()
        .for_each(opens_whole_after_a_kill_at_each_step_of);
}

/// A field that the release wrote is still there, with the same type or none.
#[track_caller]
fn assert_has_the_fields(place: &str, old: &Value, new: &Value) {
    let is_optional = old.is_null() || new.is_null();
    assert!(is_optional || std::mem::discriminant(old) == std::mem::discriminant(new), "{place}");
    for (name, field) in old.as_object().into_iter().flatten() {
        let now = new.get(name).unwrap_or_else(|| panic!("{place}.{name} is gone"));
        assert_has_the_fields(&format!("{place}.{name}"), field, now);
    }
}

#[test]
fn the_release_still_finds_each_of_its_rows_after_an_update_that_is_rolled_back() {
    let release = Release::unpacked();
    let stores = ["agent", "approval", "courier", "participant"];
    let path = |name: &str| release.machine.path(&format!("state/{name}/{name}.redb"));
    let before = stores.map(|name| rows_of(&path(name)));
    release.start().stop(Signal::SIGTERM);

    for (name, before) in stores.into_iter().zip(before) {
        let after = rows_of(&path(name));
        assert_eq!(after[&("meta".into(), "format".into())], 1, "the release would refuse {name}");
        for (row, old) in before.iter().filter(|(row, _)| !DERIVED_TABLES.contains(&&*row.0)) {
            let new = after.get(row).unwrap_or_else(|| panic!("{row:?} of {name} is gone"));
            assert_has_the_fields(&format!("{row:?}"), old, new);
        }
    }
}

#[test]
fn a_released_store_is_behind_only_once_this_release_has_changed_its_successor() {
    let release = Release::unpacked();
    let path = release.machine.path("state/approval/approval.redb");
    let released = fs::read(&path).unwrap();
    release.start().stop(Signal::SIGTERM);
    fs::write(&path, &released).unwrap();

    let mut node = release.start();
    release.assert_is_whole(&node);
    let waiting = node.pending().remove(0)["id"].as_str().unwrap().to_owned();
    node.run(&["approvals", "deny", &waiting]).ok();
    node.stop(Signal::SIGKILL);
    fs::write(&path, &released).unwrap();
    node.start_again();
    assert_eq!(node.run(&["approvals", "show", &waiting])["state"], "void");
}

#[test]
fn a_store_that_the_released_folder_has_lost_is_not_made_anew() {
    let release = Release::unpacked();
    for name in ["agent", "approval", "courier", "participant"] {
        release.unpack_anew();
        let path = release.machine.path(&format!("state/{name}/{name}.redb"));
        fs::remove_file(&path).unwrap();
        let mut node = release.machine.home().launch("none");
        assert_says(&failure_of(&node, name), &format!("{name}.redb is missing"));
        assert!(!path.exists());
        node.stop(Signal::SIGTERM);
    }
}
