//! `ngari somewhere handover`: a file that goes from validator to validator and gathers signatures.

use std::path::Path;

use ngari_error::{Fault, OrFault};
use ngari_somewhere::{Committee, Id, Key, Signature, Vote};
use ngari_somewhere_api::network::now;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::running;
use crate::arguments::Handover;
use crate::client::Client;
use crate::files::{Kind, Output, small_text};
use crate::outcome::Outcome;

const WEEK: u64 = 7 * 86_400;

#[derive(Serialize, Deserialize)]
struct Draft {
    handover: Committee,
    network: Id,
    incoming: Key,
    expires: u64,
    approvals: Vec<Vote>,
    acceptance: Option<Signature>,
}

impl Draft {
    fn read(path: &Path) -> Result<Self, Fault> {
        serde_json::from_str(&small_text(path)?).map_err(|error| {
            let message = format!("{} is no handover: {error}", path.display());
            Fault::new(message, "Make one with `ngari somewhere handover draft`.")
        })
    }

    fn keep(&self, path: &Path, client: &Client) -> Result<Outcome, Fault> {
        let file = serde_json::to_string_pretty(self).cannot("write the handover")?;
        Output::at(path, Kind::Handover, &client.state)?.keep(file + "\n")?;
        let text = format!(
            "In epoch {}, the validators will be:\n{}\n{} of the 3 members that it needs have signed. The new one has{}.",
            self.handover.epoch,
            self.handover.validators.map(|key| format!("  {key}\n")).concat(),
            self.approvals.len(),
            if self.acceptance.is_some() { "" } else { " not" },
        );
        Ok(Outcome::new(self, text))
    }
}

pub(super) async fn run(client: &Client, command: Handover) -> Result<Outcome, Fault> {
    match command {
        Handover::Draft { old, new, file } => {
            let (network, Committee { epoch, validators }) = client.operator()?.committee().await?;
            if !validators.contains(&old) || validators.contains(&new) {
                return Err(Fault::new(
                    "the first key must be a member's, and the second no member's",
                    "Check both.",
                ));
            }
            let validators = validators.map(|key| if key == old { new } else { key });
            let (handover, expires) = (Committee { epoch: epoch + 1, validators }, now() + WEEK);
            Draft {
                handover,
                network,
                incoming: new,
                expires,
                approvals: Vec::new(),
                acceptance: None,
            }
            .keep(&file, client)
        }
        Handover::Sign { file, which } => {
            let (mut draft, folder) =
                (Draft::read(&file)?, running::folder(&client.state, Some(which.number)));
            if folder.network()?.id != draft.network {
                return Err(Fault::new("the handover is for another network", "Check the file."));
            }
            let (secret, terms) = (folder.secret()?, ngari_somewhere::Handover::terms);
            let accepts = secret.key() == draft.incoming;
            let vote = secret.vote(&terms(draft.network, draft.handover, draft.expires, accepts));
            if accepts {
                draft.acceptance = Some(vote.signature);
            } else if !draft.approvals.contains(&vote) {
                draft.approvals.push(vote);
            }
            draft.keep(&file, client)
        }
        Handover::Submit { file } => {
            let Draft {
                handover: Committee { epoch, validators },
                expires,
                approvals,
                acceptance,
                ..
            } = Draft::read(&file)?;
            let unsigned =
                || Fault::new("the new validator has not signed", "Have it sign the file.");
            let handover = ngari_somewhere::Handover {
                epoch,
                validators,
                expires,
                approvals,
                acceptance: acceptance.ok_or_else(unsigned)?,
            };
            let receipt = client.operator()?.hand_over(handover).await?;
            let text = format!(
                "Epoch {epoch} starts after height {}.",
                receipt.certificate.proposal.height
            );
            Ok(Outcome::new(json!({ "receipt": receipt }), text))
        }
    }
}
