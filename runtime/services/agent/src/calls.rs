//! The one path that a call takes: the gate, the log, the tool or the approval queue, the log.

use ngari_agent_api::requests::{Step, StepStatus, ToolOutcome};
use ngari_approval_api::proposals;
use ngari_approvals::{Approval, ApprovalState};
use ngari_audit::{Entry, Value};
use ngari_custody_api::log;
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_gate::{Caller, Verdict};

use crate::conversation::Conversation;
use crate::errors::ToolCallError;
use crate::tools::{self, Call, Output, Proposer, Tool, ToolContext};

pub(crate) struct Done {
    pub(crate) step: Step,
    pub(crate) output: Option<Output>,
}

impl Done {
    pub(crate) fn without_effect(tool: &str, status: StepStatus, error: Fault) -> Self {
        let verb = if status == StepStatus::Refused { "was refused" } else { "failed" };
        let summary = format!("{tool} {verb}: {error}");
        Self { step: Step { error: Some(error), ..Step::new(tool, status, summary) }, output: None }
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
        ApprovalState::Void if approval.revoked => StepStatus::Refused,
        ApprovalState::Unknown | ApprovalState::Void => StepStatus::Unknown,
        ApprovalState::Denied => StepStatus::Denied,
        ApprovalState::Expired => StepStatus::Expired,
    };
    let Approval { id, state, tool, stays_local, summary, error, .. } = approval;
    let (approval_id, approval_state) = (Some(id), Some(state));
    Step { tool, status, approval_id, approval_state, stays_local, summary, error }
}

/// Takes each call through the gate and the log. No handler of a tool is reached any other way.
pub(crate) struct ToolRunner {
    context: ToolContext,
    approvals: proposals::Client,
    log: log::Client,
}

impl ToolRunner {
    pub(crate) fn new(
        context: ToolContext,
        approvals: proposals::Client,
        log: log::Client,
    ) -> Self {
        Self { context, approvals, log }
    }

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
        let (mut intent, mut outcome) =
            (entry(AuditEvent::ToolCalled), entry(AuditEvent::ToolFinished));

        intent.arguments = call.as_ref().map(Call::redacted).unwrap_or_default();
        let verdict = call.and_then(|call| conversation.judge(call));
        intent.verdict = Some(verdict.as_ref().map_or("refuse", Verdict::name).into());
        if let Err(error) = self.log.append(intent).await {
            return failed(error.into());
        }
        let done = match verdict {
            Err(fault) => refused(fault),
            Ok(Verdict::Refuse { reason }) => {
                refused(Fault::from(match (conversation.caller(), &conversation.grant) {
                    (Caller::Remote, _) => ToolCallError::RefusedToRemoteAgent { reason },
                    (Caller::Local, Some(_)) => ToolCallError::RefusedToClient { reason },
                    (Caller::Local, None) => ToolCallError::RefusedToOwner { reason },
                }))
            }
            Ok(Verdict::Approval(referral)) => {
                let proposer = Proposer::new(self.approvals.clone(), conversation);
                match tools::propose(&self.context, referral, proposer).await {
                    Ok(approval) => Done { step: step_of(approval), output: None },
                    Err(fault) => failed(fault),
                }
            }
            Ok(Verdict::Run(permit)) => {
                match tools::run(&self.context, permit, &conversation.grant_scope()).await {
                    Ok(output) => {
                        conversation.take_in(&output.outside);
                        let step = Step::new(tool, StepStatus::Ok, output.summary.clone());
                        Done { step, output: Some(output) }
                    }
                    Err(fault) => failed(fault),
                }
            }
        };

        outcome.approval = done.step.approval_id.clone();
        outcome.result = Some(match &done.output {
            Some(output) => Value::private(output.result.get()),
            None => Value::private(&done.step.summary),
        });
        match self.log.append(outcome.status(done.step.status.as_str())).await {
            // A result that is not in the log is not handed out. An approval that waits and a memory
            // that is stored are there all the same, so they must still be reported.
            Err(error)
                if done.output.is_some() && tools::named(name).is_some_and(Tool::gives_content) =>
            {
                failed(error.into())
            }
            _ => done,
        }
    }
}
