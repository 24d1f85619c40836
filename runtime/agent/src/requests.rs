//! The agent's entry points. Each says who is asking, and whether the request starts tainted.

use ngari_audit::Value;
use ngari_channel::{Answer, Descriptor, Fault};
use ngari_gate::Taint;
use ngari_messages::requests::{self, Added, ToolOutcome, Turn, Upload};
use ngari_wire::{DeepLink, LinkError, Prompt, PromptError};

use crate::Agent;
use crate::calls::Conversation;
use crate::tools::Call;

impl requests::Serve for Agent {
    async fn ask(&self, text: String) -> Answer<Turn> {
        let prompt = Prompt::parse(&text, Prompt::LIMIT).map_err(|error| prompt_fault(&error));
        let conversation = Conversation::new("owner", Taint::Clean)?;
        let entry = conversation.entry("turn_started").with("request", Value::private(&text));
        self.take_turn(conversation, entry, prompt).await
    }

    async fn open(&self, link: String) -> Answer<Turn> {
        // Anyone can write a link, whichever node it names.
        let conversation = Conversation::new("link", Taint::Tainted)?;
        let entry = conversation.entry("turn_started").with("link", Value::private(&link));
        let prompt = DeepLink::parse(&link).map(|link| link.prompt).map_err(|error| match error {
            LinkError::Prompt(error) => prompt_fault(&error),
            other => Fault::new(
                other,
                "Ask its sender for a link of the form ngari://chat?prompt=TEXT, with the text percent-encoded.",
            ),
        });
        self.take_turn(conversation, entry, prompt).await
    }

    async fn turn(&self, id: String) -> Answer<Turn> {
        self.look_back(&id).await
    }

    async fn tool(&self, name: String, arguments: String) -> Answer<ToolOutcome> {
        let mut conversation = Conversation::new("owner", Taint::Clean)?;
        let done = self.perform(&mut conversation, &name, Call::from_json(&name, &arguments)).await;
        let output = done.output;
        Ok(ToolOutcome {
            status: done.step.status,
            text: output.as_ref().map_or(done.step.summary, |output| output.document.to_text()),
            result: output.map(|output| output.result),
            approval_id: done.step.approval_id,
            error: done.step.error,
        })
    }

    async fn add_document(&self, upload: Upload, content: Descriptor) -> Answer<Added> {
        self.file(upload, content.0.into()).await
    }

    async fn set_password(&self, password: String) -> Answer<()> {
        self.change_password(password).await
    }
}

fn prompt_fault(error: &PromptError) -> Fault {
    let next_step = match error {
        PromptError::Empty => "Say what the node should do.",
        PromptError::TooLong { .. } => "Shorten it. No part of it was acted on.",
        PromptError::Control(_) => "Type it anew as plain text.",
    };
    Fault::new(error, next_step)
}
