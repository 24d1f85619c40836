//! Does the jobs that the node is awarded, and proposes each settlement and each refund that is due.
//!
//! A buyer's input is data: a skill's arguments, or what the owner's own program reads.

use std::sync::Arc;
use std::time::Duration;

use ngari_audit::Value;
use ngari_channel::{Answer, Descriptor};
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_rendering::one_line;
use ngari_somewhere_api::market::{PendingWork, Work, WorkOutcome};
use ngari_somewhere_api::orders::{Order, rests_on};
use ngari_somewhere_api::{Instruction, LedgerAction, Predicate, Task, parse};
use ngari_supervisor_api::jobs::{Job, JobEnd, Program};
use serde_json::json;

use crate::Agent;
use crate::conversation::Conversation;
use crate::errors::SupplyError;
use crate::jobs::{in_memory, text_of};
use crate::offers::OFFERS;
use crate::tasks::skill_call;

const WHILE_NOT_JOINED: Duration = Duration::from_secs(5);

/// A cause may quote a buyer's input or a program's output, so it is cut to one short line.
fn shortened(cause: impl std::fmt::Display) -> String {
    format!("{:.260}", one_line(&cause.to_string()))
}

impl Agent {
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
        let grant = self.offers.live_grant(grant).await?;
        let _place = self.grants.begin(&grant, true).map_err(|_| SupplyError::OverRate)?;
        let mut conversation = Conversation::under(grant)?;
        conversation.id = turn.into();
        let done = self.perform(&mut conversation, call.tool.name, Ok(call)).await;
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
        let offer = self.store.get(&OFFERS, &task.contract.to_string())?;
        let output = match offer.ok_or(SupplyError::NoOffer)?.work {
            Work::Skill { skill, grant } => self.use_skill(turn, &skill, &grant, task).await?,
            Work::Program { source, .. } => self.run_program(&source, task).await?,
        };
        let verdict = verify.accepts(&task.input, Some(&output));
        verdict
            .map(|()| output)
            .map_err(|flaw| SupplyError::OutputRejected { cause: shortened(flaw) }.into())
    }

    async fn tend(
        &self,
        PendingWork { id: operation_id, operation, verify }: PendingWork,
    ) -> Answer<()> {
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
                self.log.append(entry(AuditEvent::JobFinished).status(status)).await?;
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
        let tended = propose
            .await
            .map_or_else(|it| WorkOutcome::Failure(it.to_string()), WorkOutcome::ApprovalId);
        Ok(self.wallet.tend(operation_id, verify.is_some(), tended).await?)
    }

    async fn tend_all(&self) -> Answer<bool> {
        if !self.approvals.has_joined().await? {
            return Ok(false);
        }
        for chore in self.wallet.chores().await? {
            self.tend(chore).await?;
        }
        Ok(true)
    }

    pub(crate) async fn supply_forever(self: Arc<Self>) {
        loop {
            if !self
                .tend_all()
                .await
                .inspect_err(|fault| tracing::warn!("{fault}"))
                .unwrap_or(false)
            {
                tokio::time::sleep(WHILE_NOT_JOINED).await;
            }
        }
    }
}
