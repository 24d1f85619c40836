//! Does the jobs that the node is awarded on Somewhere, and proposes each settlement or refund for
//! approval.
//!
//! A buyer's input is only ever data: the arguments of a skill, or the input of the owner's own
//! program.

use std::sync::Arc;
use std::time::Duration;

use ngari_approval_api::proposals;
use ngari_audit::Value;
use ngari_channel::{Answer, Descriptor};
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_notary_api::log;
use ngari_rendering::one_line;
use ngari_somewhere_api::market::{PendingWork, Work, WorkOutcome};
use ngari_somewhere_api::orders::{Order, rests_on};
use ngari_somewhere_api::{Instruction, LedgerAction, Predicate, Task, parse};
use ngari_supervisor_api::jobs::{Job, JobEnd, Program};
use serde_json::json;

use crate::calls::ToolRunner;
use crate::conversation::Conversation;
use crate::errors::SupplyError;
use crate::grants::Grants;
use crate::jobs::{Jobs, in_memory, text_of};
use crate::offers::Offers;
use crate::tasks::skill_call;
use crate::wallet::Wallet;

/// The pause after a failure, and while the node has joined no network.
const RETRY_DELAY: Duration = Duration::from_secs(5);

/// A cause may quote a buyer's input or a program's output, so it is cut to one short line.
fn shortened(cause: impl std::fmt::Display) -> String {
    format!("{:.260}", one_line(&cause.to_string()))
}

/// The node as a supplier on Somewhere.
pub(crate) struct Supplier {
    offers: Arc<Offers>,
    grants: Arc<Grants>,
    tools: Arc<ToolRunner>,
    jobs: Jobs,
    wallet: Wallet,
    approvals: proposals::Client,
    log: log::Client,
}

impl Supplier {
    pub(crate) fn new(
        offers: Arc<Offers>,
        grants: Arc<Grants>,
        tools: Arc<ToolRunner>,
        jobs: Jobs,
        wallet: Wallet,
        approvals: proposals::Client,
        log: log::Client,
    ) -> Self {
        Self { offers, grants, tools, jobs, wallet, approvals, log }
    }

    async fn use_skill(
        &self,
        turn: &str,
        skill: &str,
        grant: &str,
        task: &Task,
    ) -> Answer<serde_json::Value> {
        let mut data = task.input.as_object().cloned().ok_or(SupplyError::InputNotAnObject)?;
        data.insert("skill".into(), skill.into());
        let call = skill_call(&data.into())
            .map_err(|cause| SupplyError::BadInput { cause: shortened(cause) })?;
        let grant = self.offers.active_grant(grant).await?;
        let _slot = self.grants.reserve_slot(&grant, true).map_err(|_| SupplyError::OverRate)?;
        let mut conversation = Conversation::under(grant)?;
        conversation.id = turn.into();
        let done = self.tools.perform(&mut conversation, call.tool.name, Ok(call)).await;
        let text = done.output.map(|output| output.document.to_text()).unwrap_or_default();
        done.step.error.map_or(Ok(json!({ "text": text })), Err)
    }

    async fn run_program(&self, source: &str, task: &Task) -> Answer<serde_json::Value> {
        let both = in_memory(format!("{}\n{}\n", json!(source), task.input).as_bytes())?;
        match self.jobs.run(Job::Run(Program::Supplier), Descriptor(both.into())).await? {
            JobEnd::Output(output) => parse(text_of(output)?.as_bytes())
                .map_err(|flaw| SupplyError::OutputNotJson { cause: shortened(flaw) }.into()),
            JobEnd::Failed { last_words, .. } => {
                Err(SupplyError::ProgramFailed { cause: shortened(last_words.unwrap_or_default()) }
                    .into())
            }
            JobEnd::Stopped { reason } => {
                Err(SupplyError::ProgramStopped { cause: shortened(reason) }.into())
            }
        }
    }

    async fn output(
        &self,
        turn: &str,
        task: &Task,
        verify: &Predicate,
    ) -> Answer<serde_json::Value> {
        let offer = self.offers.for_contract(task.contract)?;
        let output = match offer.ok_or(SupplyError::NoOffer)?.work {
            Work::Skill { skill, grant } => self.use_skill(turn, &skill, &grant, task).await?,
            Work::Program { source, .. } => self.run_program(&source, task).await?,
        };
        let verdict = verify.accepts(&task.input, Some(&output));
        verdict
            .map(|()| output)
            .map_err(|flaw| SupplyError::OutputRejected { cause: shortened(flaw) }.into())
    }

    /// Does a job and proposes its settlement. If the job is overdue, it proposes a refund instead.
    async fn handle(
        &self,
        PendingWork { id: operation_id, operation, verify }: PendingWork,
    ) -> Answer<WorkOutcome> {
        let source = format!("a job of {:.12}", operation.requester);
        let conversation = Conversation::from_outside(format!("job:{operation_id:.12}"), source)?;
        let entry = |event| conversation.entry(event).with("id", Value::public(operation_id));
        let instruction = match &verify {
            None => Ok(Instruction::Refund { operation_id }),
            Some(verify) => {
                let input = Value::private(operation.task.input.to_string());
                self.log.append(entry(AuditEvent::JobStarted).with("request", input)).await?;
                let output = self.output(&conversation.id, &operation.task, verify).await;
                let status = if output.is_ok() { "ok" } else { "failed" };
                self.log.append_outcome(entry(AuditEvent::JobFinished).status(status)).await?;
                output.map(|output| Instruction::Settle { operation_id, output })
            }
        };
        let propose = async {
            let instruction = instruction?;
            let upon = rests_on(&instruction).into_iter().map(|id| (id, operation.clone().into()));
            let ledger_action =
                LedgerAction::Order(Order::Write { upon: upon.collect(), instruction }.into());
            Ok::<_, Fault>(
                self.approvals
                    .propose_ledger_action(conversation.origin(), ledger_action)
                    .await?
                    .id,
            )
        };
        Ok(match propose.await {
            Ok(approval_id) => WorkOutcome::ApprovalId(approval_id),
            Err(fault) => WorkOutcome::Failure(fault.to_string()),
        })
    }

    /// Waits up to a minute for work, and handles it. Returns whether the node has joined a network.
    async fn handle_pending_work(&self) -> Answer<bool> {
        let Some(participant) = self.wallet.if_joined().await? else { return Ok(false) };
        for work in participant.chores().await? {
            let (id, is_work) = (work.id, work.verify.is_some());
            let outcome = self.handle(work).await?;
            participant.tend(id, is_work, outcome).await?;
        }
        Ok(true)
    }

    pub(crate) async fn supply_forever(self: Arc<Self>) {
        loop {
            match self.handle_pending_work().await {
                Ok(true) => continue,
                Ok(false) => {}
                Err(fault) => tracing::warn!("{fault}"),
            }
            tokio::time::sleep(RETRY_DELAY).await;
        }
    }
}
