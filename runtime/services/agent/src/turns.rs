//! A turn: plan the request, make the calls, and report. Code writes every statement about what was
//! done, and the model writes none.

use std::collections::BTreeMap;
use std::sync::Arc;

use ngari_agent_api::requests::{Event, Step, StepStatus, Turn, TurnState};
use ngari_approval_api::proposals;
use ngari_approvals::Approval;
use ngari_audit::Entry;
use ngari_channel::CallError;
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_formats::Prompt;
use ngari_notary_api::log;
use ngari_rendering::{Block, Document, one_line};
use ngari_store::{Store, Table};
use serde::{Deserialize, Serialize};

use crate::calls::{CallOutcome, ToolRunner, latest_for, step_of};
use crate::conversation::Conversation;
use crate::errors::TurnError;
use crate::planner::{Plan, PlannedCall, Planner, Term};
use crate::tools::{Argument, Call, Content, Kind};

/// The turns that asked for an approval.
const WAITING: Table<StoredTurn> = Table::new("turns");

#[derive(Serialize, Deserialize)]
struct StoredTurn {
    tainted: bool,
    steps: Vec<Step>,
}

pub(crate) enum TurnInput {
    Words(Prompt),
    Plan(Plan),
}

/// Checks the length and the characters of a request.
pub(crate) fn prompt(text: &str) -> Result<Prompt, Fault> {
    Prompt::parse(text, Prompt::LIMIT).map_err(|error| TurnError::from(error).into())
}

/// A plan being carried out.
struct Run<'a> {
    tools: &'a ToolRunner,
    conversation: &'a mut Conversation,
    /// The steps so far. A step that was skipped has no call.
    done: Vec<(Option<Call>, CallOutcome)>,
}

/// Conducts turns, and keeps those that wait for an approval.
pub(crate) struct Turns {
    planner: Arc<Planner>,
    tools: Arc<ToolRunner>,
    store: Arc<Store>,
    approvals: proposals::Client,
    log: log::Client,
}

impl Turns {
    pub(crate) fn new(
        planner: Arc<Planner>,
        tools: Arc<ToolRunner>,
        store: Arc<Store>,
        approvals: proposals::Client,
        log: log::Client,
    ) -> Self {
        Self { planner, tools, store, approvals, log }
    }

    pub(crate) async fn take_turn(
        &self,
        conversation: &mut Conversation,
        started: Entry,
        asked: Result<TurnInput, Fault>,
    ) -> Result<Turn, Fault> {
        let turn = match (self.log.append(started).await, asked) {
            (Err(error), _) => stopped(conversation, TurnState::Failed, error.into()),
            (_, Err(fault)) => stopped(conversation, TurnState::Refused, fault),
            (_, Ok(TurnInput::Plan(plan))) => self.carry_out(conversation, plan).await,
            (_, Ok(TurnInput::Words(request))) => {
                match self.planner.plan(conversation, &request).await {
                    Ok(plan) => self.carry_out(conversation, plan).await,
                    Err(fault) => stopped(conversation, TurnState::Failed, fault),
                }
            }
        };
        self.close_turn(conversation, &turn).await;
        Ok(turn)
    }

    /// A turn that needs no plan: it only asks for one approval, through `propose`.
    pub(crate) async fn take_proposal_turn(
        &self,
        conversation: &Conversation,
        started: Entry,
        propose: impl Future<Output = Result<Approval, Fault>>,
    ) -> Result<Turn, Fault> {
        self.log.append(started).await?;
        let turn = match propose.await {
            Ok(approval) => {
                let steps = vec![step_of(approval)];
                report(
                    conversation.id.clone(),
                    conversation.is_tainted(),
                    Document::default(),
                    steps,
                )
            }
            Err(fault) => stopped(conversation, TurnState::Refused, fault),
        };
        self.close_turn(conversation, &turn).await;
        Ok(turn)
    }

    /// Logs the end of a turn, and stores it if it waits for an approval. A failure here does not
    /// fail the turn, because each call is in the log already.
    async fn close_turn(&self, conversation: &Conversation, turn: &Turn) {
        if let Err(error) = self
            .log
            .append_outcome(
                conversation.entry(AuditEvent::TurnFinished).status(turn.state.as_str()),
            )
            .await
        {
            tracing::error!("{error}");
        }
        let stored = StoredTurn { tainted: turn.tainted, steps: turn.steps.clone() };
        if turn.steps.iter().any(|step| step.approval_id.is_some())
            && let Err(fault) = self.store.put(&WAITING, &turn.id, &stored)
        {
            tracing::error!("{fault}");
        }
    }

    async fn carry_out(&self, conversation: &mut Conversation, plan: Plan) -> Turn {
        let mut run = Run { tools: &self.tools, conversation, done: Vec::new() };
        for call in &plan.calls {
            run.call(call).await;
        }
        let mut reply = Document::default();
        let (mut steps, mut sources) = (Vec::new(), Vec::new());
        let is_mailed = run.done.iter().any(|(_, done)| done.step.approval_id.is_some());
        for (_, done) in run.done {
            let file = done.output.as_ref().and_then(|output| output.file.as_ref());
            if !is_mailed && file.is_some_and(|file| !file.name.ends_with(".pdf")) {
                reply.push(Block::Paragraph(
                    "For the file, have it mailed, or run `ngari invoices export`.".into(),
                ));
            }
            if let Some(output) = done.output {
                reply.append(output.document);
                sources.extend(output.sources);
            }
            steps.push(done.step);
            steps.extend(done.further_steps);
        }
        // The model wrote its words before any step ran, so they could only guess at the outcome.
        // They are shown only if there are no steps.
        if let Some(words) = plan.words.filter(|_| steps.is_empty()) {
            reply.push(Block::Paragraph(format!("The model says: \"{}\"", one_line(&words))));
        }
        if conversation.events.is_some() {
            conversation.shown = (reply.clone(), sources);
        }
        report(conversation.id.clone(), conversation.is_tainted(), reply, steps)
    }

    pub(crate) async fn waiting_turn(&self, id: &str) -> Result<Turn, Fault> {
        let mut stored = self.store.get(&WAITING, id)?.ok_or(TurnError::NotWaiting)?;
        self.refresh_steps(&mut stored.steps).await?;
        Ok(report(id.into(), stored.tainted, Document::default(), stored.steps))
    }

    /// Updates `turn` with the current state of its approvals.
    pub(crate) async fn refresh_turn(&self, turn: &mut Turn) -> Result<(), Fault> {
        if turn.steps.iter().any(|step| step.approval_id.is_some()) {
            let mut steps = turn.steps.clone();
            self.refresh_steps(&mut steps).await?;
            turn.catch_up_with(report(turn.id.clone(), turn.tainted, Document::default(), steps));
        }
        Ok(())
    }

    /// Finds the steps of the turn that gave `reply`, if that turn asked for an approval. Release
    /// 0.1.0 stored only the reply of a routine's run, in which a waiting step names its approval.
    pub(crate) fn steps_of_reply(&self, reply: &str) -> Result<Vec<Step>, Fault> {
        let is_named =
            |step: &Step| step.approval_id.as_ref().is_some_and(|id| reply.contains(id.as_str()));
        let mut turns = self.store.values(&WAITING)?.into_iter().map(|stored| stored.steps);
        Ok(turns.find(|steps| steps.iter().any(is_named)).unwrap_or_default())
    }

    pub(crate) async fn refresh_steps(&self, steps: &mut [Step]) -> Result<(), Fault> {
        for step in steps {
            let Some(id) = step.approval_id.clone() else { continue };
            *step = match self.approvals.look_up(id.clone()).await {
                Ok(approval) => step_of(latest_for(&self.approvals, approval).await?),
                // One unreadable approval must not make a whole list fail.
                Err(CallError::Refused(fault)) => {
                    let intro = "It is unknown what has become of this:".into();
                    let unknown = Step::with_error(&step.tool, StepStatus::Unknown, intro, fault);
                    Step { approval_id: Some(id), ..unknown }
                }
                Err(unanswered) => return Err(unanswered.into()),
            };
        }
        Ok(())
    }
}

impl Run<'_> {
    /// Returns the call's result, if it has one. The calls in its arguments run first.
    async fn call(&mut self, planned: &PlannedCall) -> Option<Content> {
        let (mut arguments, mut has_all) = (BTreeMap::new(), true);
        for (parameter, terms) in &planned.arguments {
            let argument = match &terms[..] {
                [Term::Text(text)] if parameter.kind != Kind::Content => {
                    Argument::Text(text.clone())
                }
                terms => {
                    let content = self.content(terms).await;
                    has_all &= content.is_some();
                    Argument::Content(Box::new(content.unwrap_or_default()))
                }
            };
            arguments.insert(parameter.name, argument);
        }
        let call = Call::new(planned.tool, arguments);
        let tool = call.tool.name;

        // If the model has repeated a call, it runs only once.
        let earlier = self.done.iter().position(|(other, _)| other.as_ref() == Some(&call));
        if earlier.is_none() {
            let went_well = |done: &CallOutcome| {
                matches!(done.step.status, StepStatus::Ok | StepStatus::PendingApproval)
                    && !done.output.as_ref().is_some_and(|output| output.is_failure)
            };
            if has_all && self.done.iter().all(|(_, done)| went_well(done)) {
                let done = self.tools.perform(self.conversation, tool, Ok(call.clone())).await;
                self.conversation.tell(Event::Step(done.step.clone()));
                self.done.push((Some(call), done));
            } else {
                let summary =
                    format!("{tool} was not tried, because a step before it did not succeed.");
                let step = Step::new(tool, StepStatus::Skipped, summary);
                self.done.push((None, CallOutcome::of(step, None)));
            }
        }
        let (_, done) = &self.done[earlier.unwrap_or(self.done.len() - 1)];
        done.output.as_ref().map(Content::of_result)
    }

    /// Evaluates an argument of texts and nested calls. It is `None` if a nested call has failed
    /// or waits for approval, and the outer call is then skipped.
    async fn content(&mut self, terms: &[Term]) -> Option<Content> {
        let mut content = Some(Content::default());
        for term in terms {
            let part = match term {
                Term::Text(text) => Some(Content::typed(text)),
                Term::Call(inner) => Box::pin(self.call(inner)).await,
            };
            content = content.zip(part).map(|(mut content, part)| {
                content.append(part);
                content
            });
        }
        content
    }
}

const NOTHING_DONE: &str = "Nothing was done: nothing was read, sent or changed.";

pub(crate) fn stopped(conversation: &Conversation, state: TurnState, error: Fault) -> Turn {
    let reply = crate::capitalised(error.to_string());
    Turn {
        id: conversation.id.clone(),
        conversation: None,
        state,
        reply: format!("{reply}\n\n{NOTHING_DONE}"),
        tainted: conversation.is_tainted(),
        steps: Vec::new(),
        error: Some(error),
    }
}

/// The last line of a reply, which says what was not done. A turn with an approval has none,
/// because that step says it.
pub(crate) fn closing(steps: &[Step]) -> Option<&'static str> {
    match steps {
        [] => Some(NOTHING_DONE),
        _ => steps.iter().all(|step| step.approval_id.is_none()).then_some("Nothing was sent."),
    }
}

fn report(id: String, tainted: bool, mut reply: Document, steps: Vec<Step>) -> Turn {
    let any = |statuses: &[StepStatus]| steps.iter().any(|step| statuses.contains(&step.status));
    let state = if any(&[StepStatus::Failed, StepStatus::Unknown, StepStatus::Expired]) {
        TurnState::Failed
    } else if any(&[StepStatus::PendingApproval]) {
        TurnState::PendingApproval
    } else if any(&[StepStatus::Refused, StepStatus::Denied]) {
        TurnState::Refused
    } else if any(&[StepStatus::Skipped]) {
        TurnState::Failed
    } else {
        TurnState::Completed
    };
    let lines = Vec::from_iter(steps.iter().map(|step| &*step.summary).chain(closing(&steps)));
    reply.push(Block::Paragraph(lines.join("\n")));
    let unexplained = || TurnError::StepFailed.into();
    let error = steps.iter().find_map(|step| step.error.clone());
    let error = error.or_else(|| (state == TurnState::Failed).then(unexplained));
    Turn { id, conversation: None, state, reply: reply.to_text(), tainted, steps, error }
}
