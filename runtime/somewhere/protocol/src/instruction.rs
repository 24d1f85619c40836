//! What a write can carry, and all that can be checked of it without the ledger.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::authority::{Need, Rotation, Scope};
use crate::bounds::{VALUE_BYTES, require_bounded};
use crate::market::{Bid, Budget, Task};
use crate::profiles::{Profile, check_handle};
use crate::programs::{Descriptor, Plan, Resource};
use crate::{Flaw, Handover, Id, exactly, require, require_amount, to_value};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "data", rename_all = "snake_case")]
pub enum Instruction {
    Register {},
    ClaimTestFunds {},
    Transfer(Transfer),
    ReplaceValidator(Box<Handover>),

    PublishContract {
        descriptor: Box<Descriptor>,
    },
    CreateProgramResource(Resource),
    Invoke(Plan),

    Grant(Budget),
    Intent(Task),
    RaceIntent {
        #[serde(flatten)]
        task: Task,
        max_attempt_total: u64,
    },
    Subcontract {
        #[serde(flatten)]
        task: Task,
        parent_operation: Id,
    },
    Award {
        operation_id: Id,
        #[serde(flatten)]
        bid: Box<Bid>,
    },
    RaceAward {
        operation_id: Id,
        contenders: Vec<Bid>,
    },
    Settle {
        operation_id: Id,
        output: Value,
    },
    Cancel {
        operation_id: Id,
    },
    Refund {
        operation_id: Id,
    },
    Close {
        grant_id: Id,
    },
    PublishSupplier {
        contract: Id,
    },
    Batch {
        instructions: Vec<Instruction>,
    },

    RotateKey(Rotation),
    RevokeSessions {},
    ClaimHandle {
        handle: String,
    },
    UpdateProfile(Profile),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transfer {
    pub to: Id,
    pub amount: u64,
}

impl Instruction {
    #[rustfmt::skip]
    pub const KINDS: [&str; 23] = [
        "register", "claim_test_funds", "transfer", "replace_validator",
        "publish_contract", "create_program_resource", "invoke",
        "grant", "intent", "race_intent", "subcontract", "award", "race_award", "settle", "cancel",
        "refund", "close", "publish_supplier", "batch",
        "rotate_key", "revoke_sessions", "claim_handle", "update_profile",
    ];

    pub fn read(kind: &str, data: &Value) -> Result<Self, Flaw> {
        require(Self::KINDS.contains(&kind), "that kind of write is not enabled")?;
        let instruction: Self = exactly(&json!({ "kind": kind, "data": data }))?;
        instruction.check().map(|()| instruction)
    }

    /// Returns the instruction's `kind` and `data`, as an envelope carries them.
    pub fn written(&self) -> (String, Value) {
        let mut tagged = to_value(self);
        (tagged["kind"].as_str().unwrap_or_default().into(), tagged["data"].take())
    }

    /// Returns the instructions of a batch, or this instruction alone if it is not a batch.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Batch { instructions } => instructions,
            other => std::slice::from_ref(other),
        }
    }

    /// Returns the bid of an `Award` or the bids of a `RaceAward`. Other instructions have none.
    pub fn bids(&self) -> &[Bid] {
        match self {
            Self::Award { bid, .. } => std::slice::from_ref(bid),
            Self::RaceAward { contenders, .. } => contenders,
            _ => &[],
        }
    }

    /// The one that it changes, and does not make.
    pub fn operation_id(&self) -> Option<Id> {
        match *self {
            Self::Award { operation_id, .. }
            | Self::RaceAward { operation_id, .. }
            | Self::Settle { operation_id, .. }
            | Self::Cancel { operation_id }
            | Self::Refund { operation_id } => Some(operation_id),
            _ => None,
        }
    }

    pub fn need(&self) -> Need {
        match self {
            Self::Intent(_)
            | Self::RaceIntent { .. }
            | Self::Subcontract { .. }
            | Self::Award { .. }
            | Self::RaceAward { .. }
            | Self::Cancel { .. }
            | Self::Refund { .. } => Need::Scope(Scope::Request),
            Self::Settle { .. } => Need::Scope(Scope::Supply),
            _ => Need::Root,
        }
    }

    fn may_be_batched(&self) -> bool {
        use Instruction::{Cancel, Close, Refund, Settle, Transfer};
        matches!(self, Transfer(_) | Close { .. } | Cancel { .. } | Refund { .. } | Settle { .. })
    }

    pub fn check(&self) -> Result<(), Flaw> {
        match self {
            Self::Transfer(it) => require_amount("the amount", it.amount, 1),
            Self::PublishContract { descriptor } => descriptor.check(),
            Self::CreateProgramResource(resource) => resource.check(),
            Self::Invoke(plan) => plan.check(),
            Self::Grant(budget) => budget.check(),
            Self::Intent(task) | Self::Subcontract { task, .. } => task.check(),
            Self::RaceIntent { task, max_attempt_total } => {
                require(*max_attempt_total <= task.max_total, "the attempts may pass max_total")?;
                task.check()
            }
            Self::Award { bid, .. } => {
                require(bid.quote.terms.attempt_fee == 0, "only a race pays an attempt fee")?;
                Bid::check_all(self.bids())
            }
            Self::RaceAward { contenders, .. } => Bid::check_all(contenders),
            Self::Settle { output, .. } => require_bounded("the output", output, VALUE_BYTES),
            Self::Batch { instructions } => {
                require((1..=8).contains(&instructions.len()), "a batch has 1 to 8 instructions")?;
                let flaw = "a batch holds only transfer, close, cancel, refund and settle";
                require(instructions.iter().all(Self::may_be_batched), flaw)?;
                instructions.iter().try_for_each(Self::check)
            }
            Self::ClaimHandle { handle } => check_handle(handle),
            Self::UpdateProfile(profile) => profile.check(),
            _ => Ok(()),
        }
    }
}
