//! Deep links: a stranger may have written one.

use std::process::{Command, Stdio};

use ngari_harness::{Home, Node, eventually};

use crate::assert_says;

fn node_that_mails() -> Node {
    let node = Node::start();
    node.script(r#"send_email("me", "Hello")"#);
    node
}

#[test]
fn a_turn_from_a_link_is_tainted_and_its_approval_says_where_it_came_from() {
    let node = node_that_mails();
    assert_eq!(node.run(&["ask", "Mail me"]).ok()["tainted"], false);
    assert_eq!(node.run(&["open", "ngari://chat?prompt=Mail+me"]).ok()["tainted"], true);
    let askers: Vec<_> = node.pending().iter().map(|one| one["requested_by"].clone()).collect();
    assert_eq!(askers, ["owner", "link"]);
}

#[test]
fn the_node_in_a_link_is_only_a_hint() {
    let node = node_that_mails();
    let own = node.run(&["status"]).text("node_id").to_owned();
    for hint in [&own, "another-node"] {
        let turn = node.run(&["open", &format!("ngari://chat?prompt=Mail%20me&node={hint}")]).ok();
        assert_eq!((turn.text("state"), &turn["tainted"]), ("pending_approval", &true.into()));
    }
}

#[test]
fn the_limit_is_1500_characters_after_decoding_and_a_longer_prompt_is_refused_whole() {
    let node = node_that_mails();
    let open = |length| {
        node.run(&["open", &format!("ngari://chat?prompt={}", "%F0%9F%A7%BE".repeat(length))])
    };
    let refused = open(1501).fails("the limit is 1500");
    assert_eq!(refused["state"], "refused");
    assert_says(refused.text("reply"), "Nothing was done");
    assert!(node.pending().is_empty());
    assert_eq!(open(1500).ok()["state"], "pending_approval");
}

#[test]
fn a_malformed_link_is_refused_and_logged() {
    let node = node_that_mails();
    let links = [
        "https://example.com/?prompt=Mail",
        "ngari://pay?prompt=Mail",
        "ngari://chat?node=a",
        "ngari://chat?prompt=",
        "ngari://chat?prompt=%FF%FE",
        "ngari://chat?prompt=a&prompt=b",
        "",
    ];
    for link in links {
        assert_eq!(node.run(&["open", link]).fails("")["state"], "refused", "{link}");
    }
    let refusals = node.records().into_iter().filter(|record| record["status"] == "refused");
    assert_eq!(refusals.count(), links.len());
    assert!(node.pending().is_empty());
}

#[test]
fn the_desktop_entry_opens_a_link_with_this_node_whatever_its_folder_is_called() {
    let home = Home::default();
    let state = home.path("100% \"my\" $HOME\\s `node`");
    let node = home.with("NGARI_STATE", state).start();
    let entry = node.run(&["desktop"]).ok().text("file").to_owned();
    assert!(Command::new("desktop-file-validate").arg(&entry).status().unwrap().success());

    // GLib reads the entry as a desktop does. There is no terminal here for it to open.
    let text = std::fs::read_to_string(entry).unwrap().replace("Terminal=true", "Terminal=false");
    let link = "ngari://chat?prompt=send_email(%22me%22,%22$(id)%22)&node=x";
    let mut gio = Command::new("gio");
    gio.env_clear().env("HOME", node.path("")).stdin(Stdio::null());
    assert!(
        gio.args(["launch", &node.write("ngari.desktop", text), link]).status().unwrap().success()
    );
    assert_eq!(eventually("it is opened", || node.pending().pop())["body"], "$(id)");
}
