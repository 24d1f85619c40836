//! `run_code`, and what its job cannot do.

use std::net::TcpListener;

use ngari_harness::{Node, Reply};
use serde_json::json;

use crate::assert_says;

fn run(node: &Node, code: &str) -> Reply {
    node.tool("run_code", json!({ "code": code }))
}

#[test]
fn it_gives_the_output_and_the_exit_status() {
    let node = Node::start();
    let code = "import csv, datetime, decimal, json, random, statistics\nprint(decimal.Decimal('0.1') * 3, '€')";
    assert_eq!(run(&node, code).ok()["result"], json!({ "output": "0.3 €\n", "exit_status": 0 }));
    let failed = run(&node, "1 / 0").ok();
    assert_eq!(failed["result"]["exit_status"], 1);
    assert_says(failed.text("text"), "ZeroDivisionError");
}

#[test]
fn a_mailed_result_has_a_subject_and_not_its_code_for_one() {
    let node = Node::start();
    node.run(&["ask", r#"send_email("a@example.com", run_code("print(6 * 7)"))"#]).ok();
    assert_eq!(node.pending()[0]["subject"], "Calculation");
}

#[test]
fn a_traceback_does_not_become_a_mail() {
    let node = Node::start();
    let turn = node.run(&["ask", r#"send_email("me", run_code("print(1 / 0)"))"#]);
    assert_eq!([&turn["steps"][1]["status"], &turn["state"]], ["skipped", "failed"]);
    assert_says(turn.text("reply"), "ZeroDivisionError");
    assert!(node.pending().is_empty());
}

#[test]
fn it_has_no_network_no_files_and_no_processes() {
    let (node, listener) = (Node::start(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (note, port) =
        (node.write("state/vault/note.txt", "private"), listener.local_addr().unwrap().port());
    for attempt in [
        format!("socket.create_connection(('127.0.0.1', {port}))"),
        "socket.socket(socket.AF_UNIX)".into(),
        format!("open({note:?})"),
        format!("os.listdir({:?})", node.path("state")),
        format!("open({:?}, 'w')", node.path("new")),
        format!("os.remove({note:?})"),
        format!("os.truncate({note:?}, 0)"),
        format!("os.chmod({note:?}, 0o777)"),
        format!("os.kill({}, 0)", node.pid()),
        "os.fork()".into(),
    ] {
        let code = format!("import os, socket\ntry: {attempt}\nexcept OSError: print('denied')");
        assert_eq!(run(&node, &code).ok()["result"]["output"], "denied\n", "{attempt}");
    }
    assert_says(
        run(&node, "import os\nprint(len(os.environb.get(b'NGARI_LAUNCH', '')), 'bytes')")
            .ok()
            .text("text"),
        "0 bytes",
    );
}

#[test]
fn it_is_stopped_at_its_caps() {
    let node = Node::start();
    assert_says(run(&node, "bytearray(1 << 30)").ok().text("text"), "MemoryError");
    run(&node, "while True: print('x' * 1000)").fails("the code was stopped");
    std::thread::scope(|scope| {
        for code in ["while True: pass", "import time\ntime.sleep(9999)"] {
            scope.spawn(|| run(&node, code).fails("the code was stopped"));
        }
    });
}

#[test]
fn it_is_refused_in_a_tainted_turn() {
    let node = Node::start();
    let turn = node.run(&["ask", r#"rag_search("anything"); run_code("print(1)")"#]);
    assert_eq!([&turn["state"], &turn["steps"][1]["status"]], ["refused"; 2]);
    let turn = node.run(&["open", "ngari://chat?prompt=run_code(%22print(1)%22)"]);
    assert_eq!(turn["state"], "refused");
}
