//! Who asks, under which grant, and whether outside text has come in. Each call is judged by these.

use std::collections::HashSet;

use ngari_agent_api::console_calls::Source;
use ngari_agent_api::grants::{Grant, Protocol};
use ngari_agent_api::requests::Event;
use ngari_approvals::Origin;
use ngari_audit::Entry;
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_gate::{Caller, Class, Taint, Verdict, decide};
use ngari_rendering::Document;
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc::UnboundedSender;

use crate::errors::ToolCallError;
use crate::grants::{self, GrantScope};
use crate::tools::{Call, Tool};

/// How many of a conversation's sources are kept.
const MOST_SOURCES: usize = 8;

/// What one turn hands on to the next.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Context {
    /// Of its first turn.
    pub(crate) id: String,
    /// Where the text came from that has tainted it, the latest first. Empty while it is clean.
    pub(crate) outside: Vec<String>,
    /// Each earlier request, with its plan. The model never sees a result.
    pub(crate) exchanges: Vec<(String, String)>,
}

pub(crate) struct Conversation {
    /// Of this turn.
    pub(crate) id: String,
    identity: String,
    /// An outside client's. It bounds the tools and what they see.
    pub(crate) grant: Option<Grant>,
    /// False for a command that lacks the node's PIN. Any program of the owner's may have run it, so
    /// it writes nothing that lasts without approval.
    pub(crate) is_proven: bool,
    pub(crate) context: Context,
    /// For whoever follows the turn as it goes.
    pub(crate) events: Option<UnboundedSender<Event>>,
    /// For them too: the turn's results, and the files that those came from.
    pub(crate) shown: (Document, Vec<Source>),
}

impl Conversation {
    pub(crate) fn of(identity: String) -> Result<Self, Fault> {
        let id = ngari_random::new_id()?;
        let context = Context { id: id.clone(), outside: Vec::new(), exchanges: Vec::new() };
        let (grant, events, shown) = Default::default();
        Ok(Self { id, identity, grant, is_proven: true, context, events, shown })
    }

    pub(crate) fn of_command(is_proven: bool) -> Result<Self, Fault> {
        Ok(Self { is_proven, ..Self::of("owner".into())? })
    }

    /// What a memory that it proposes is labelled with.
    pub(crate) fn memory_origin(&self) -> String {
        match self.is_tainted() {
            true => self.context.outside.join("; "),
            false => "a command without the PIN".into(),
        }
    }

    /// It keeps its own taint beside that of the earlier turns.
    pub(crate) fn go_on_from(&mut self, earlier: Context) {
        let own = std::mem::replace(&mut self.context, earlier).outside;
        self.take_in(&own);
    }

    pub(crate) fn origin(&self) -> Origin {
        let (turn, requested_by) = (self.id.clone(), self.identity.clone());
        let grant_id = self.grant.as_ref().map(|grant| grant.id.clone());
        Origin { turn, requested_by, tainted: self.is_tainted(), grant_id }
    }

    /// `source` is what a memory that it proposes is labelled with.
    pub(crate) fn from_outside(identity: String, source: String) -> Result<Self, Fault> {
        let mut conversation = Self::of(identity)?;
        conversation.take_in(&[source]);
        Ok(conversation)
    }

    pub(crate) fn under(grant: Grant) -> Result<Self, Fault> {
        let source = format!("the client {}", grant.terms.name);
        let conversation = Self::from_outside(grants::identity(&grant), source)?;
        Ok(Self { grant: Some(grant), ..conversation })
    }

    pub(crate) fn caller(&self) -> Caller {
        match self.grant.as_ref().map(|grant| grant.terms.protocol) {
            Some(Protocol::A2a) => Caller::Remote,
            Some(Protocol::Mcp) | None => Caller::Local,
        }
    }

    pub(crate) fn may_use(&self, tool: &Tool) -> bool {
        self.grant
            .as_ref()
            .is_none_or(|grant| grant.terms.tools.iter().any(|name| name == tool.name))
    }

    pub(crate) fn grant_scope(&self) -> GrantScope {
        self.grant.as_ref().map_or(GrantScope::OWNER, |grant| GrantScope::of(&grant.terms))
    }

    /// A grant can only narrow what the gate allows.
    pub(crate) fn judge(&self, call: Call) -> Result<Verdict<Call>, Fault> {
        let tool = call.tool;
        match decide(call, self.caller(), self.taint_for(tool)) {
            Verdict::Run(_) | Verdict::Approval(_) if !self.may_use(tool) => {
                Err(ToolCallError::NotGranted { tool: tool.name }.into())
            }
            verdict => Ok(verdict),
        }
    }

    pub(crate) fn is_tainted(&self) -> bool {
        !self.context.outside.is_empty()
    }

    fn taint_for(&self, tool: &Tool) -> Taint {
        let lacks_the_pin = !self.is_proven && tool.class() == Class::DurableWrite;
        if self.is_tainted() || lacks_the_pin { Taint::Tainted } else { Taint::Clean }
    }

    pub(crate) fn take_in(&mut self, sources: &[String]) {
        let (outside, mut seen) = (&mut self.context.outside, HashSet::new());
        outside.splice(..0, sources.iter().cloned());
        outside.retain(|source| seen.insert(source.clone()));
        outside.truncate(MOST_SOURCES);
    }

    pub(crate) fn tell(&self, event: Event) {
        self.events.iter().zip([event]).for_each(|(events, event)| drop(events.send(event)));
    }

    pub(crate) fn entry(&self, event: AuditEvent) -> Entry {
        let (turn, tainted) = (Some(self.id.clone()), Some(self.is_tainted()));
        Entry { turn, tainted, ..event.entry().by(&self.identity) }
    }
}
