//! What became of an action that was approved.

use ngari_error::Fault;
use serde::{Deserialize, Serialize};

use crate::peers::Returned;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Delivery {
    /// The delivery succeeded. The string is a sentence that says where it went.
    Done(String),
    /// The delivery failed, and it is certain that nothing was delivered.
    Failed(Fault),
    /// The delivery was not confirmed, but it may have happened.
    Unknown(Fault),
    /// A peer received the request. This is what came back.
    Returned(Returned),
}
