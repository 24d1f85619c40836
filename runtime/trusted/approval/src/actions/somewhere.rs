//! What the node does on a Somewhere network.

use ngari_audit::{Entry, Value};
use ngari_rendering::{File, one_line};
use ngari_somewhere_api::LedgerAction;

use super::{Approvable, Lifetime};
use crate::wording::Heading;

impl Approvable for LedgerAction {
    fn heading(&self) -> Heading {
        match self {
            Self::Join(joining) => Heading::request(
                "somewhere_join",
                &format!("join the network at {} as \"{}\"", joining.origin, joining.name),
            ),
            Self::Message { to, .. } => Heading::Message { to: *to },
            &Self::Transfer { to, amount } => Heading::Transfer { to, amount },
            Self::Order(order) => Heading::Order {
                tool: order.tool(),
                purpose: one_line(&order.deed()),
                most: order.most(),
            },
        }
    }

    fn body(&self) -> Option<String> {
        match self {
            Self::Join(joining) => Some(match joining.genesis {
                Some(genesis) => format!("Its genesis must be {genesis}."),
                None => "The first genesis that it gives is pinned.".into(),
            }),
            Self::Message { text, .. } => Some(text.clone()),
            Self::Transfer { .. } => None,
            Self::Order(order) => Some(order.in_full()),
        }
    }

    fn attachments(&self) -> &[File] {
        &[]
    }

    fn describe_in(&self, entry: Entry) -> Entry {
        match self {
            Self::Join(joining) => entry.with("to", Value::public(&joining.origin)),
            Self::Message { to, text, .. } => {
                entry.with("to", Value::private(to.to_string())).with("text", Value::private(text))
            }
            Self::Transfer { to, amount } => entry
                .with("to", Value::private(to.to_string()))
                .with("amount", Value::private(amount.to_string())),
            Self::Order(order) => entry.with("text", Value::private(order.in_full())),
        }
    }

    fn lifetime(&self) -> Lifetime {
        match self {
            Self::Order(order) if order.is_urgent() => Lifetime::Urgent,
            Self::Join(_) | Self::Message { .. } | Self::Transfer { .. } | Self::Order(_) => {
                Lifetime::Usual
            }
        }
    }
}
