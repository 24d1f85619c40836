//! What became of an action that was approved.

use ngari_error::Fault;
use serde::{Deserialize, Serialize};

use crate::peers::Returned;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Delivery {
    /// With a sentence that says where it went.
    Done(String),
    /// It certainly did not go.
    Failed(Fault),
    /// It may have gone.
    Unknown(Fault),
    /// A peer has had it.
    Returned(Returned),
}
