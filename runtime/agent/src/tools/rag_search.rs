//! `rag_search`: the passages that best answer a question, each with its source.

use std::time::Duration;

use ngari_books::located;
use ngari_channel::Fault;
use ngari_extract::Passage;
use ngari_gate::Class;
use ngari_messages::kept::Trust;
use ngari_messages::visits::Source;
use ngari_report::{Block, Document, counted};
use serde::Serialize;

use super::{Call, Kind, Output, Parameter, Planned, Tool};
use crate::Agent;
use crate::grants::Sight;
use crate::library::{is_mail, vault_path};
use crate::mailbox::Standing;

pub(super) const NAME: &str = "rag_search";
const MOST: usize = 5;

pub(super) const TOOL: Tool = Tool {
    name: NAME,
    class: Class::Read,
    about: "finds passages in the business's documents, contracts, manuals and mail",
    parameters: &[
        Parameter { name: "query", kind: Kind::Text, planned: Planned::InOrder },
        Parameter { name: "folder", kind: Kind::Text, planned: Planned::Never },
    ],
};

#[derive(Serialize)]
struct Found {
    source: String,
    #[serde(flatten)]
    passage: Passage,
    trust: Trust,
}

#[derive(Serialize)]
struct Answer<'a> {
    passages: &'a [Found],
    /// Else by words alone.
    by_meaning: bool,
    warning: &'a Option<String>,
}

pub(super) async fn run(agent: &Agent, call: &Call, sight: &Sight) -> Result<Output, Fault> {
    let folder = call.text("folder").map(vault_path).transpose()?;
    let sight = folder.map_or(sight.clone(), |folder| sight.narrowed(folder.as_str()));
    let mail = match sight {
        Sight::NoDocuments => Standing::NotSet,
        _ => agent.read_mail_for(&sight, Duration::from_secs(60)).await,
    };
    let (query, (_, hints)) = (call.text("query").unwrap_or_default(), agent.preferences().await?);
    let findings = agent.search(query, &sight, MOST, &hints).await?;
    let found = |(source, passage): (String, Passage)| {
        Ok(Found { trust: agent.trust_of(&source)?, source, passage })
    };
    let passages = findings.passages.into_iter().map(found).collect::<Result<Vec<_>, Fault>>()?;
    let mut document = Document::default();
    if passages.is_empty() {
        mail.vouch_for_nothing()?;
        document.push(Block::Paragraph("Nothing was found in the documents.".into()));
    }
    for (number, Found { source, passage, trust }) in (1..).zip(&passages) {
        let label = match trust {
            Trust::Untrusted if is_mail(source) => " (mail, untrusted)",
            Trust::Untrusted => " (written by an agent or a collaborator, untrusted)",
            _ => "",
        };
        let source = ngari_report::one_line(&located(source, &passage.place));
        document
            .push(Block::Paragraph(format!("[{number}] {source}{label}:\n\"{}\"", passage.text)));
    }
    let status = format!(
        "Searched {} by {}: {} found{}.",
        counted(findings.files, "file"),
        if findings.by_meaning { "words and meaning" } else { "words" },
        counted(passages.len(), "passage"),
        if findings.unreadable > 0 {
            format!(", and {} unreadable", counted(findings.unreadable, "file"))
        } else {
            String::new()
        },
    );
    let warning = mail.warning();
    let answer = Answer { passages: &passages, by_meaning: findings.by_meaning, warning: &warning };
    let output = Output::new(&answer, document, status)?.warning_of(warning);
    let files = Vec::from_iter(passages.iter().map(|it| it.source.clone()));
    let sources =
        passages.into_iter().map(|it| Source { path: it.source, place: it.passage.place });
    Ok(Output {
        outside: if files.is_empty() { vec!["a search".into()] } else { files },
        sources: sources.collect(),
        ..output
    })
}
