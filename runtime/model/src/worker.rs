//! The thread that owns the model, so that health checks are answered while it computes.

use std::path::Path;
use std::sync::mpsc;

use ngari_channel::{Answer, Fault};
use ngari_inference::{Engine, Error, Request, Role, Stage};
use ngari_messages::control::{Condition, Progress, Unit};
use ngari_messages::model::{Completion, Message, Question, Speaker};
use tokio::sync::{oneshot, watch};

/// For a second try, which must not repeat the first.
const RETRY_TEMPERATURE: f64 = 0.6;

pub(crate) struct Task {
    pub(crate) question: Question,
    pub(crate) answer: oneshot::Sender<Answer<Completion>>,
}

pub(crate) fn work(
    model: &Path,
    prepared: &Path,
    preamble: &[Message],
    condition: &watch::Sender<Condition>,
    tasks: &mpsc::Receiver<Task>,
) {
    let report = |stage| drop(condition.send_replace(condition_of(stage)));
    let loaded = Engine::load(model, prepared, &report).and_then(|mut engine| {
        if let Some(unsaved) = engine.warm(&convert(preamble), &report)? {
            tracing::warn!("the next start will be as slow as this one: {unsaved}");
        }
        Ok(engine)
    });
    let mut engine = match loaded {
        Ok(engine) => engine,
        Err(error) => {
            return drop(condition.send_replace(Condition::Failed { error: explain(error) }));
        }
    };
    condition.send_replace(Condition::Ready);
    for Task { question, answer } in tasks {
        let generated = engine.generate(&Request {
            messages: &convert(&question.messages),
            grammar: &question.grammar,
            max_tokens: question.max_tokens,
            temperature: if question.attempt == 0 { 0.0 } else { RETRY_TEMPERATURE },
        });
        let completion = generated.map(|g| Completion { text: g.text, finished: g.finished });
        let _ = answer.send(completion.map_err(explain));
    }
}

fn convert(messages: &[Message]) -> Vec<ngari_inference::Message> {
    let role = |speaker| match speaker {
        Speaker::System => Role::System,
        Speaker::User => Role::User,
        Speaker::Assistant => Role::Assistant,
    };
    let each =
        |m: &Message| ngari_inference::Message { role: role(m.speaker), content: m.text.clone() };
    messages.iter().map(each).collect()
}

/// A stage of the model's start, as a person is told of it.
pub fn condition_of(stage: Stage) -> Condition {
    let (doing, done, total) = match stage {
        Stage::Loading => return Condition::starting("loading the model"),
        Stage::Quantising { done, total } => ("quantising the model (first use only)", done, total),
        Stage::ReadingPrefix { done, total } => {
            ("reading the prompt (first use only)", done, total)
        }
    };
    let progress = Progress { done: done as u64, total: total as u64, unit: Unit::Steps };
    Condition::Starting { doing: doing.into(), progress: Some(progress) }
}

/// An error of the model's, with its next step.
pub fn explain(error: Error) -> Fault {
    let next_step = match &error {
        Error::Io { path, source } => return Fault::io(format!("use {}", path.display()), source),
        Error::Damaged { .. } | Error::Failed(_) => {
            "Get a fresh copy of the model (for one from the hub, delete its folder in the cache), \
             then start the node again."
        }
        Error::Unsupported(_) => "Give --model an instruction-tuned Llama or Qwen3 model.",
        Error::TooLong { .. } => "Ask for less.",
    };
    Fault::new(ngari_report::one_line(&error.to_string()), next_step)
}
