//! Somewhere: real nodes, a real gateway and four real validators.

mod dishonest;
mod faults;
mod identity;
mod impostor;
pub(crate) mod market;
mod nodes;
mod operator;
mod programs;
mod python;
mod rules;

use ngari_harness::{Node, Reply, Testnet};

/// A node that has joined and claimed its credits, and its identity.
pub(crate) fn member(testnet: &Testnet) -> (Node, String) {
    let node = Node::start();
    let identity = testnet.let_in(&node);
    node.run(&["somewhere", "claim"]).ok();
    (node, identity)
}

fn balance(node: &Node) -> u64 {
    node.run(&["somewhere", "balance"]).ok()["result"]["amount"].as_u64().unwrap()
}

pub(crate) fn approved(node: &Node, words: &[&str]) -> Reply {
    node.approve(node.run(&[&["somewhere"], words].concat()).ok().text("approval_id"))
}

/// Gives the program, resource, grant or job that it has made.
pub(crate) fn made(node: &Node, words: &[&str]) -> String {
    approved(node, words)
        .ok()
        .text("summary")
        .trim_end_matches('.')
        .rsplit(' ')
        .next()
        .unwrap()
        .into()
}

pub(crate) fn program(name: &str) -> String {
    ngari_harness::in_repository("tests/somewhere/programs").join(name).to_str().unwrap().into()
}

/// Of validator 4, by a fifth that does not run.
fn hand_over(testnet: &Testnet) {
    let operate = |words: &[&str]| testnet.home.run(&[&["somewhere"], words].concat()).ok();
    let new = operate(&["key", "--number", "5"]).text("public_key").to_owned();
    let genesis = serde_json::to_string(&testnet.network()).unwrap();
    testnet.home.write("state/network/validator-5/genesis.json", genesis);
    operate(&[
        "handover",
        "draft",
        &testnet.secret("validator-4").key().to_string(),
        &new,
        "handover",
    ]);
    for number in ["1", "2", "3", "5"] {
        operate(&["handover", "sign", "handover", "--number", number]);
    }
    operate(&["handover", "submit", "handover"]);
}

fn inbox(node: &Node) -> serde_json::Value {
    node.run(&["somewhere", "inbox"]).ok()["result"]["messages"].clone()
}
