//! `ngari somewhere handover`: a file that goes from validator to validator and gathers signatures.

use std::path::Path;

use ngari_error::{Fault, OrFault};
use ngari_somewhere::{Committee, Id, Key, Signature, Vote};
use ngari_somewhere_api::network::now;
use ngari_terminal::files::{Output, small_text};
use ngari_terminal::outcome::Outcome;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::CommandLine;
use crate::arguments::Handover;
use crate::errors::HandoverError;
use crate::files::Kind;
use crate::operator::connect_to_gateway;
use crate::running;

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
            HandoverError::BadFile { path: path.into(), cause: error.to_string() }.into()
        })
    }

    fn keep(&self, path: &Path, cli: &impl CommandLine) -> Result<Outcome, Fault> {
        let file = serde_json::to_string_pretty(self).cannot("write the handover")?;
        Output::at(path, Kind::Handover, cli.state())?.keep(file + "\n")?;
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

pub(crate) async fn run(cli: &impl CommandLine, command: Handover) -> Result<Outcome, Fault> {
    match command {
        Handover::Draft { old, new, file } => {
            let (network, Committee { epoch, validators }) =
                connect_to_gateway(cli.state())?.committee().await?;
            if !validators.contains(&old) || validators.contains(&new) {
                return Err(HandoverError::WrongKeys.into());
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
            .keep(&file, cli)
        }
        Handover::Sign { file, which } => {
            let (mut draft, folder) =
                (Draft::read(&file)?, running::folder(cli.state(), Some(which.number)));
            if folder.network()?.id != draft.network {
                return Err(HandoverError::OtherNetwork.into());
            }
            let (secret, terms) = (folder.secret()?, ngari_somewhere::Handover::terms);
            let accepts = secret.key() == draft.incoming;
            let vote = secret.vote(&terms(draft.network, draft.handover, draft.expires, accepts));
            if accepts {
                draft.acceptance = Some(vote.signature);
            } else if !draft.approvals.contains(&vote) {
                draft.approvals.push(vote);
            }
            draft.keep(&file, cli)
        }
        Handover::Submit { file } => {
            let Draft {
                handover: Committee { epoch, validators },
                expires,
                approvals,
                acceptance,
                ..
            } = Draft::read(&file)?;
            let handover = ngari_somewhere::Handover {
                epoch,
                validators,
                expires,
                approvals,
                acceptance: acceptance.ok_or(HandoverError::NotAccepted)?,
            };
            let receipt = connect_to_gateway(cli.state())?.hand_over(handover).await?;
            let text = format!(
                "Epoch {epoch} starts after height {}.",
                receipt.certificate.proposal.height
            );
            Ok(Outcome::new(json!({ "receipt": receipt }), text))
        }
    }
}
