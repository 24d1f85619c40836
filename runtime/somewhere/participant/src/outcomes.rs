//! What the person who approved is told. No I/O.

use ngari_approvals::Delivery;
use ngari_somewhere::{Instruction, canonical};
use ngari_somewhere_api::orders::Order;
use ngari_somewhere_api::{Line, Settlement, credits};

use crate::errors::WriteError;

/// `done` is for a line that is.
fn told(line: Line, done: String) -> Delivery {
    let cause = line.cause.unwrap_or_default();
    match line.state {
        Settlement::Done => Delivery::Done(done),
        Settlement::Failed => Delivery::Failed(WriteError::Failed { cause }.into()),
        Settlement::Unknown => Delivery::Unknown(WriteError::OutcomeUnknown { cause }.into()),
        Settlement::Unsettled => Delivery::Unknown(WriteError::Unsettled { cause }.into()),
    }
}

fn committed(line: &Line) -> String {
    let height = line.receipt.as_ref().map_or(0, |it| it.certificate.proposal.height);
    format!("three validators committed it at height {height}")
}

/// Of a message or a transfer.
pub(crate) fn delivery(line: Line) -> Delivery {
    let peer = line.peer.map(|it| it.to_string()).unwrap_or_default();
    let done = match line.amount.map(credits) {
        Some(amount) => {
            format!("The transfer of {amount} to {peer} was paid: {}.", committed(&line))
        }
        None => format!("The message to {peer} was sent: the gateway accepted it."),
    };
    told(line, done)
}

pub(crate) fn outcome_of(order: &Order, line: Line) -> Delivery {
    let was = format!("The order to {} was carried out", order.deed());
    let done = match order {
        Order::Write { instruction: Instruction::Refund { .. }, .. }
            if line.state == Settlement::Unsettled =>
        {
            return Delivery::Unknown(
                WriteError::RefundUnsettled { cause: line.cause.unwrap_or_default() }.into(),
            );
        }
        Order::Write { instruction, .. } => {
            let made = match instruction {
                Instruction::PublishContract { .. } => "program",
                Instruction::CreateProgramResource(_) => "resource",
                Instruction::Grant(_) | Instruction::Close { .. } => "grant",
                _ => "job",
            };
            let named = line.object.map(|id| format!(" The {made} is {id}."));
            format!("{was}: {}.{}", committed(&line), named.unwrap_or_default())
        }
        Order::Rotate => format!("{was}: {}. Make a new backup now.", committed(&line)),
        Order::Quote { .. } => format!("{was}: the gateway has the quote."),
        Order::Worker { .. } => format!("{was}. Its certificate is {}", canonical(&line.signed)),
        Order::Link { .. } if line.state == Settlement::Unsettled && line.cause.is_none() => {
            let words = "The node has consented. It is not linked until its owner approves in the dashboard.";
            return Delivery::Done(words.into());
        }
        Order::Link { .. } => "The node is linked: its owner's signature verifies.".into(),
    };
    told(line, done)
}
