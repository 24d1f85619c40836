//! The one path that a call takes: the gate, the log, the tool or the approval queue, the log.

use std::collections::HashSet;

use ngari_audit::{Entry, Value};
use ngari_channel::{CallError, Fault};
use ngari_gate::{Caller, Referral, Taint, Verdict, decide};
use ngari_messages::grants::{Grant, Protocol, Terms};
use ngari_messages::proposals::Origin;
use ngari_messages::requests::{Event, Step, StepStatus, ToolOutcome};
use ngari_messages::visits::Source;
use ngari_messages::{Approval, ApprovalState};
use ngari_report::Document;
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc::UnboundedSender;

use crate::Agent;
use crate::grants::{self, Sight};
use crate::tools::{self, Call, Output, Tool};

/// How many of a conversation's sources are kept.
const MOST_SOURCES: usize = 8;
/// The next step for a remote agent that asks for more.
pub(crate) const ONLY_READS: &str = "Ask a question instead. To have something written, sent, \
    spent or run, send a signed handoff, which a person can approve.";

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
    grant: Option<Terms>,
    pub(crate) context: Context,
    /// For whoever follows the turn as it goes.
    pub(crate) events: Option<UnboundedSender<Event>>,
    /// For them too: the turn's results, and the files that those came from.
    pub(crate) shown: (Document, Vec<Source>),
}

impl Conversation {
    pub(crate) fn new(identity: &'static str, taint: Taint) -> Result<Self, Fault> {
        let outside = Vec::from_iter((taint == Taint::Tainted).then(|| format!("a {identity}")));
        let id = ngari_messages::new_id()?;
        let context = Context { id: id.clone(), outside, exchanges: Vec::new() };
        let (grant, events, shown) = Default::default();
        Ok(Self { id, identity: identity.into(), grant, context, events, shown })
    }

    pub(crate) fn of(identity: String) -> Result<Self, Fault> {
        Ok(Self { identity, ..Self::new("", Taint::Clean)? })
    }

    /// It keeps its own taint beside that of the earlier turns.
    pub(crate) fn go_on_from(&mut self, earlier: Context) {
        let own = std::mem::replace(&mut self.context, earlier).outside;
        self.take_in(&own);
    }

    pub(crate) fn origin(&self) -> Origin {
        let (turn, requested_by) = (self.id.clone(), self.identity.clone());
        Origin { turn, requested_by, tainted: self.is_tainted() }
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
        Ok(Self { grant: Some(grant.terms), ..conversation })
    }

    pub(crate) fn caller(&self) -> Caller {
        match self.grant.as_ref().map(|terms| terms.protocol) {
            Some(Protocol::A2a) => Caller::Remote,
            Some(Protocol::Mcp) | None => Caller::Local,
        }
    }

    pub(crate) fn may_use(&self, tool: &Tool) -> bool {
        self.grant.as_ref().is_none_or(|terms| terms.tools.iter().any(|name| name == tool.name))
    }

    fn sight(&self) -> Sight {
        self.grant.as_ref().map_or(Sight::Everything, Sight::of)
    }

    /// A grant can only narrow what the gate allows.
    fn judge(&self, call: Call) -> Result<Verdict<Call>, Fault> {
        let tool = call.tool;
        match decide(call, self.caller(), self.taint()) {
            Verdict::Run(_) | Verdict::Approval(_) if !self.may_use(tool) => Err(Fault::new(
                format!("the grant does not include {}", tool.name),
                "Ask the node's owner for one that does.",
            )),
            verdict => Ok(verdict),
        }
    }

    pub(crate) fn is_tainted(&self) -> bool {
        !self.context.outside.is_empty()
    }

    fn taint(&self) -> Taint {
        if self.is_tainted() { Taint::Tainted } else { Taint::Clean }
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

    pub(crate) fn entry(&self, event: &str) -> Entry {
        let (turn, tainted) = (Some(self.id.clone()), Some(self.is_tainted()));
        Entry { turn, tainted, ..Entry::new(event).by(&self.identity) }
    }
}

pub(crate) struct Done {
    pub(crate) step: Step,
    pub(crate) output: Option<Output>,
}

impl Done {
    pub(crate) fn without_effect(tool: &str, status: StepStatus, error: Fault) -> Self {
        let verb = if status == StepStatus::Refused { "was refused" } else { "failed" };
        let summary = format!("{tool} {verb}: {error}");
        Self {
            step: Step {
                tool: tool.into(),
                status,
                approval_id: None,
                summary,
                error: Some(error),
            },
            output: None,
        }
    }
}

impl From<Done> for ToolOutcome {
    fn from(Done { step, output }: Done) -> Self {
        let shown = output.as_ref().map(|it| it.document.to_text()).filter(|text| !text.is_empty());
        Self {
            status: step.status,
            text: shown.unwrap_or(step.summary),
            result: output.map(|output| output.result),
            approval_id: step.approval_id,
            error: step.error,
        }
    }
}

/// A step says of an action exactly what `approval` says of it.
pub(crate) fn step_of(approval: Approval) -> Step {
    let status = match approval.state {
        ApprovalState::Pending | ApprovalState::Sending => StepStatus::PendingApproval,
        ApprovalState::Done => StepStatus::Ok,
        ApprovalState::Failed => StepStatus::Failed,
        ApprovalState::Unknown | ApprovalState::Void => StepStatus::Unknown,
        ApprovalState::Denied => StepStatus::Denied,
        ApprovalState::Expired => StepStatus::Expired,
    };
    let Approval { id, tool, summary, error, .. } = approval;
    Step { tool, status, approval_id: Some(id), summary, error }
}

impl Agent {
    /// A call that could not even be formed is logged as refused.
    pub(crate) async fn perform(
        &self,
        conversation: &mut Conversation,
        name: &str,
        call: Result<Call, Fault>,
    ) -> Done {
        // A name that is no tool's is a user's text, and stays out of the log.
        let tool = tools::named(name).map_or("unknown", |tool| tool.name);
        let failed = |fault| Done::without_effect(tool, StepStatus::Failed, fault);
        let refused = |fault| Done::without_effect(tool, StepStatus::Refused, fault);
        let entry = |event| Entry { tool: Some(tool.into()), ..conversation.entry(event) };
        let (mut intent, mut outcome) = (entry("tool_called"), entry("tool_finished"));

        intent.arguments = call.as_ref().map(Call::redacted).unwrap_or_default();
        let verdict = call.and_then(|call| conversation.judge(call));
        intent.verdict = Some(verdict.as_ref().map_or("refuse", Verdict::name).into());
        if let Err(error) = self.log.append(intent).await {
            return failed(error.into());
        }
        let done = match verdict {
            Err(fault) => refused(fault),
            Ok(Verdict::Refuse { reason }) => {
                let next_step = match (conversation.caller(), &conversation.grant) {
                    (Caller::Remote, _) => ONLY_READS,
                    (Caller::Local, Some(_)) => "Run it on the client's side.",
                    (Caller::Local, None) => "Ask again in a new conversation.",
                };
                refused(Fault::new(reason, next_step))
            }
            Ok(Verdict::Approval(referral)) => {
                self.refer(conversation, referral).await.unwrap_or_else(failed)
            }
            Ok(Verdict::Run(permit)) => match self.run(permit, &conversation.sight()).await {
                Ok(output) => {
                    conversation.take_in(&output.outside);
                    let (status, summary) = (StepStatus::Ok, output.summary.clone());
                    let step =
                        Step { tool: tool.into(), status, approval_id: None, summary, error: None };
                    Done { step, output: Some(output) }
                }
                Err(fault) => failed(fault),
            },
        };

        outcome.approval = done.step.approval_id.clone();
        outcome.result = Some(match &done.output {
            Some(output) => Value::private(output.result.get()),
            None => Value::private(&done.step.summary),
        });
        match self.log.append(outcome.status(done.step.status.as_str())).await {
            // A result that is not in the log is not handed out. An approval is logged by its own
            // service and does wait, so it must still be reported.
            Err(error) if done.step.approval_id.is_none() => failed(error.into()),
            _ => done,
        }
    }

    async fn refer(
        &self,
        conversation: &Conversation,
        referral: Referral<Call>,
    ) -> Result<Done, Fault> {
        let sources = conversation.context.outside.join("; ");
        match self.propose(conversation.origin(), sources, referral, &conversation.sight()).await {
            Ok(approval) => Ok(Done { step: step_of(approval), output: None }),
            Err(lost @ CallError::Lost(_)) => Err(Fault::new(
                lost,
                "Nothing was sent. Look at `ngari approvals list` before you ask again.",
            )),
            Err(error) => Err(error.into()),
        }
    }
}
