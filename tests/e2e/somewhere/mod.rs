//! Somewhere: real nodes, a real gateway and four real validators.

mod dishonest;
mod faults;
mod impostor;
mod nodes;
mod operator;
mod python;

use ngari_harness::{Node, Reply, Testnet};

/// A node that has joined and claimed its credits, and its identity.
fn member(testnet: &Testnet) -> (Node, String) {
    let node = Node::start();
    let identity = testnet.let_in(&node);
    node.run(&["somewhere", "claim"]).ok();
    (node, identity)
}

fn balance(node: &Node) -> u64 {
    node.run(&["somewhere", "balance"]).ok()["result"]["amount"].as_u64().unwrap()
}

fn approved(node: &Node, words: &[&str]) -> Reply {
    node.approve(node.run(&[&["somewhere"], words].concat()).ok().text("approval_id"))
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
