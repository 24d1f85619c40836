//! Commands on a folder that cannot be written, on endless input, and on their own earlier output.

use std::fs::{self, File};
use std::io::Write;
use std::process::{Command, Stdio};

use ngari_harness::{Home, Node, Reply};
use nix::sys::signal::Signal;

use crate::invoices;

/// The command, run by a shell after `preparation`, which may be in namespaces that `wrapper` makes.
fn run_after(
    home: &Home,
    wrapper: &[&str],
    preparation: &str,
    arguments: &[&str],
    input: Stdio,
) -> Reply {
    let inner = home.command(arguments);
    let mut command = Command::new("env");
    command.args(wrapper).args([
        "sh",
        "-c",
        &format!(r#"{preparation} && exec "$@" --json"#),
        "sh",
    ]);
    command.arg(inner.get_program()).args(inner.get_args()).current_dir(home.path(""));
    command.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Reply::of(command.stdin(input).output().unwrap())
}

#[test]
fn the_log_and_the_key_are_read_from_a_read_only_folder_and_nothing_is_written() {
    for stop in [Signal::SIGTERM, Signal::SIGKILL] {
        let mut node = Node::start();
        node.propose("Logged");
        let records = node.records().len() as u64;
        node.stop(stop);
        let read_only = |arguments: &[&str]| {
            let mount = "mount --bind state state && mount -o remount,bind,ro state";
            run_after(
                &node,
                &["unshare", "--map-root-user", "--mount"],
                mount,
                arguments,
                Stdio::null(),
            )
        };
        assert!(read_only(&["audit", "verify"]).ok()["records"].as_u64() >= Some(records));
        assert!(read_only(&["audit", "show"]).ok().list("records").len() as u64 >= records);
        read_only(&["key", "show", "--out", "key.pem"]).ok();
        read_only(&["audit", "export", "export"]).ok();
        node.run(&["audit", "verify", "export", "--key", "key.pem"]).ok();
        read_only(&["repair", "--dry-run"]).ok();
        read_only(&["key", "rotate"]).fails("Read-only");
    }
}

#[test]
fn two_gigabytes_of_zeros_get_a_clear_error_within_a_gibibyte_of_memory() {
    let node = Node::start();
    let code = node.write("code", node.recovery_code());
    let key = node.write("key.pem", node.public_key());
    for (name, start) in [("zeros", ""), ("endless header", "age-encryption.org/v1\n-> x")] {
        let mut file = File::create(node.path(name)).unwrap();
        file.write_all(start.as_bytes()).and_then(|()| file.set_len(2_000_000_000)).unwrap();
    }
    let capped = |arguments: &[&str], input: &str| {
        let input = File::open(node.path(input)).unwrap();
        run_after(&node, &[], "ulimit -v 1048576", arguments, input.into())
    };
    for file in ["zeros", "endless header"] {
        capped(&["backup", "verify", file], &code).fails("is not a backup");
        capped(&["restore", file, "--state", "new"], &code).fails("is not a backup");
    }
    capped(&["chat"], "zeros").fails("longer than 64 KiB");
    capped(&["bench", "inference", "--model", "none", "--perplexity", "zeros"], &code)
        .fails("larger than");
    for arguments in [
        &["backup", "verify", "zeros"][..],
        &["owner", "password"],
        &["audit", "verify", "zeros", "--key", &key],
        &["audit", "verify", "--checkpoint", "zeros"],
        &["a2a", "verify", "zeros", "--key", &key],
        &["handoff", "submit", "zeros"],
        &["peers", "add", "mill", "--key", "zeros"],
    ] {
        capped(arguments, "zeros").fails("");
    }
    assert_eq!(capped(&["documents", "add", "zeros"], "zeros").code, 1);
    assert!(capped(&["panel", "simulate"], "zeros").code <= 1);
}

#[test]
fn an_export_replaces_an_earlier_workbook_of_its_own_and_no_other() {
    let node = Node::start();
    node.add("invoices.csv", invoices(2)).ok();
    let export = |file| node.run(&["invoices", "export", file, "--period", "last week"]);
    export("books.xlsx").ok();
    let first = fs::read(node.path("books.xlsx")).unwrap();
    node.add("more.csv", invoices(1).replace("A-1", "B-1")).ok();
    assert_eq!(export("books.xlsx").ok()["count"], 3);
    assert!(fs::read(node.path("books.xlsx")).unwrap() != first);

    // The same workbook, once a spreadsheet program has saved it under someone's name.
    let mut exported = zip::ZipArchive::new(std::io::Cursor::new(first)).unwrap();
    let mut edited = zip::ZipWriter::new(File::create(node.path("edited.xlsx")).unwrap());
    for index in 0..exported.len() {
        let part = exported.by_index(index).unwrap();
        edited.start_file(part.name().unwrap(), zip::write::SimpleFileOptions::default()).unwrap();
        let text = std::io::read_to_string(part).unwrap();
        edited
            .write_all(text.replace("<cp:lastModifiedBy>", "<cp:lastModifiedBy>Office").as_bytes())
            .unwrap();
    }
    edited.finish().unwrap();
    export("edited.xlsx").fails("holds something else");
    node.write("notes.xlsx", "Not a workbook");
    export("notes.xlsx").fails("holds something else");
}
