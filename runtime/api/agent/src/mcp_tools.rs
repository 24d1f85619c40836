//! `intake` to `agent`: an MCP client's calls. Each carries its token, which only `agent` can judge.
//!
//! It is a channel of its own, so that a client cannot crowd out the owner's requests.

use ngari_channel::MIB;
use serde::{Deserialize, Serialize};

use crate::grants::Granted;
use crate::requests::ToolOutcome;

ngari_channel::protocol! {
    peer "the agent", limit 32 * MIB;
    /// Checks the token. With `to_call`, it also checks that the grant's rate limit allows a call.
    fn admit(token: String, to_call: bool) -> Granted<()>, within 30;
    fn tools(token: String) -> Granted<Vec<Offer>>, within 30;
    /// `arguments` is JSON.
    fn call(token: String, name: String, arguments: String) -> Granted<ToolOutcome>, within 900;
}

/// A tool, as it is described to a client.
#[derive(Debug, Serialize, Deserialize)]
pub struct Offer {
    pub name: String,
    pub about: String,
    pub effect: Effect,
    /// Every parameter takes a string.
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effect {
    Reads,
    Writes,
    Sends,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub about: String,
    pub required: bool,
    /// Empty if any text will do.
    pub choices: Vec<String>,
}
