//! Routines run by the owner's clock, once each.

use jiff::{Timestamp, ToSpan};
use ngari_harness::{Node, Reply, eventually};
use nix::sys::signal::Signal;
use serde_json::json;

use crate::assert_says;

/// For the start of one of the next two minutes, in a zone far from UTC.
pub(crate) fn add_due_soon(node: &Node, request: &str) -> Reply {
    node.set("owner.timezone", "Asia/Kathmandu");
    let soon = (Timestamp::now() + 75.seconds()).in_tz("Asia/Kathmandu").unwrap();
    node.run(&["routines", "add", &format!("every day at {}, {request}", soon.strftime("%H:%M"))])
        .ok()
}

#[test]
fn a_time_that_passes_while_the_node_is_off_is_made_up_for_once() {
    let mut node = Node::start();
    let routine = add_due_soon(&node, r#"send_email("me", "Water the starter")"#);
    let due: Timestamp = routine.text("next").parse().unwrap();
    node.stop(Signal::SIGKILL);
    eventually("its time has passed", || (Timestamp::now() > due).then_some(()));
    node.start_again();
    eventually("it has run", || node.pending().pop());

    node.crash_and_restart();
    // Another that has run shows that the node has looked at its routines again.
    add_due_soon(&node, r#"memory_save("Ran")"#);
    eventually("the other has run", || {
        node.run(&["memories", "list"]).list("memories").first().cloned()
    });
    assert_eq!(node.pending().len(), 1);
}

#[test]
fn the_next_time_is_shown_on_the_owners_clock() {
    let node = Node::start();
    add_due_soon(&node, r#"memory_save("Ran")"#);
    let listed = node.command(&["routines", "list"]).output().unwrap().stdout;
    assert_says(&String::from_utf8(listed).unwrap(), "+0545");
}

#[test]
fn a_request_with_a_schedule_makes_a_routine_but_not_from_a_link() {
    let node = Node::start();
    node.script(crate::MAIN_PLAN);
    let turn = node.run(&["ask", "Every Monday at 8, email me last week's invoices"]).ok();
    assert_says(turn.text("reply"), "every Monday at 08:00");
    assert!(node.pending().is_empty());
    node.run(&["open", "ngari://chat?prompt=Every%20day%20at%208,%20mail%20me"]);
    let [routine] =
        node.run(&["routines", "list"]).ok().list("routines").to_vec().try_into().unwrap();

    let id = routine["id"].as_str().unwrap();
    assert_eq!(node.run(&["routines", "run", id]).ok()["state"], "pending_approval");
    node.run(&["routines", "remove", id]).ok();
    assert_eq!(node.run(&["routines", "list"]).ok()["routines"], json!([]));
    node.run(&["routines", "add", "now and then, mail me"]).fails("schedule");
}

#[test]
fn a_routine_that_could_never_run_is_refused_when_it_is_added() {
    let node = Node::start();
    for (plan, cause) in [
        (r#"send_email("me", invoice_summary("blah"))"#, "blah"),
        (r#"send_email("bob", "Hello")"#, "no address"),
        (r#"invoice_summary(year="2026")"#, "starts as a plan"),
        (r#"invoice_summary("2026""#, "starts as a plan"),
    ] {
        node.run(&["routines", "add", &format!("every Monday at 8, {plan}")]).fails(cause);
    }
}
