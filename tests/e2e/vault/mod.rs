//! The vault, as its owner, their agents and their collaborators meet it.

mod access;
mod borrowing;
mod contract;
mod files;
mod races;
mod scope;
mod trash;

use ngari_harness::Node;

const REDEEM: &str = "/api/shared-spaces/invites/redeem";

fn with_notes() -> Node {
    let node = Node::start();
    node.put_in_vault("shared/plan.md", "# Plan\n\nBake rye. See [[salaries]].\n");
    node.put_in_vault("shared-private/salaries.md", "# Salaries\n\nThe secret sum. [[plan]]\n");
    node
}
