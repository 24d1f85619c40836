//! What a node tells other agents about itself. It holds nothing that the owner has stored.

use crate::card::{self, SKILLS, Skill};

pub const MARKDOWN: &str = "text/markdown; charset=utf-8";

/// `origin` is that of the A2A listener.
fn filled(template: &str, node_id: &str, origin: &str) -> String {
    let row = |Skill { id, about, argument: (name, example), .. }: &Skill| {
        format!("- `{id}`: {about} `{{\"skill\": \"{id}\", \"{name}\": \"{example}\"}}`")
    };
    template
        .replace("@SKILLS@", &SKILLS.each_ref().map(row).join("\n"))
        .replace("@CARD@", &format!("{origin}{}", card::PATH))
        .replace("@ORIGIN@", origin)
        .replace("@NODE@", node_id)
}

pub fn agents(node_id: &str, origin: &str) -> String {
    filled(include_str!("guide/agents.md"), node_id, origin)
}

pub fn llms(node_id: &str, origin: &str) -> String {
    filled(include_str!("guide/llms.txt"), node_id, origin)
}
