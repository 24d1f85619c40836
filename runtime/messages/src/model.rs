//! `agent` to `inference`: continue a conversation under a grammar.

use serde::{Deserialize, Serialize};

use crate::MIB;

ngari_channel::protocol! {
    peer "the inference service", limit MIB;
    /// Waits for the model if it is still loading.
    fn complete(question: Question) -> Completion, within 900;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    pub speaker: Speaker,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Speaker {
    System,
    User,
    Assistant,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Question {
    pub messages: Vec<Message>,
    /// In llguidance's Lark syntax.
    pub grammar: String,
    pub max_tokens: usize,
    /// Counts from 0. The first answer is the likeliest, and later ones are sampled.
    pub attempt: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Completion {
    pub text: String,
    /// False if it ran out of tokens.
    pub finished: bool,
}
