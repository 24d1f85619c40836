//! A rejected handoff, as an error for the person who submitted it.

use ngari_error::Fault;

use super::Rejection;

const ASK_FOR_A_NEW_ONE: &str = "Ask its sender for a new one.";

ngari_error::errors! {
    /// `cause` is the rejection's sentence, with its reason.
    enum RejectionError in "handoff_rejection" {
        Malformed { cause: String } => "{cause}",
            "Save the whole mail as it came, or ask its sender for another.";
        BadSignature { cause: String } => "{cause}",
            "Get the sender's key from the sender. A node learns it by `ngari peers add`.";
        NodeMismatch { cause: String } => "{cause}", "Ask its sender for one with this node's id.";
        Early { cause: String } => "{cause}", "Check both clocks, then submit it again.";
        Expired { cause: String } => "{cause}", ASK_FOR_A_NEW_ONE;
        Replay { cause: String } => "{cause}", ASK_FOR_A_NEW_ONE;
    }
}

impl Rejection {
    pub fn fault(&self) -> Fault {
        let cause = format!("the handoff is refused ({}): {self}", self.reason());
        Fault::from(match self {
            Self::Malformed(_) => RejectionError::Malformed { cause },
            Self::BadSignature => RejectionError::BadSignature { cause },
            Self::NodeMismatch => RejectionError::NodeMismatch { cause },
            Self::Early => RejectionError::Early { cause },
            Self::Expired => RejectionError::Expired { cause },
            Self::Replay | Self::BeforeRestore => RejectionError::Replay { cause },
        })
    }
}
