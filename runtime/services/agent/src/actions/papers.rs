//! Makes a quote or a draft, issues a draft, or discards one.

use ngari_approval_api::agent_actions::{Subject, Wording};
use ngari_audit::Value;
use ngari_error::Fault;
use ngari_rendering::{Block, Document};
use ngari_sales::{Kind, Language, Paper};
use serde::{Deserialize, Serialize};

use super::{Action, ActionContext, Approved};

#[derive(Serialize, Deserialize)]
pub(crate) struct PaperChange {
    pub(crate) change: Change,
    pub(crate) paper: Paper,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Change {
    Make,
    Issue,
    Discard,
}

impl Action for PaperChange {
    const KIND: &str = "change_paper";

    fn wording(&self) -> Wording {
        let Self { change, paper } = self;
        let (tool, verb, effect) = match (change, paper.kind) {
            (Change::Make, Kind::Quote) => ("make_quote", "make a", "Nothing is sent."),
            (Change::Make, Kind::Invoice) => {
                ("make_invoice", "draft an", "Nothing is issued or sent.")
            }
            (Change::Make, Kind::CreditNote) => {
                ("make_credit_note", "draft a", "Nothing is issued or sent.")
            }
            (Change::Issue, _) => (
                "issue_invoice",
                "issue the",
                "It gets the next number and the day's date, enters the books, and never changes again. It is not sent.",
            ),
            (Change::Discard, _) => ("discard_draft", "discard the draft", "No number is used."),
        };
        let (noun, total) = (paper.kind.noun(), paper.sums().total);
        let purpose =
            format!("{verb} {noun} of {total} {} to {}", paper.currency, paper.customer.name);
        // The owner reads all that the customer will, in the console's language.
        let mut shown = Document::paragraph(format!("This will {purpose}. {effect}"));
        shown.append(Paper { language: Language::English, ..paper.clone() }.sheet().to_document());
        shown.push(Block::Paragraph(format!("Language: {}", paper.language.code())));
        Wording {
            logged: [("change".into(), Value::private(&purpose))].into(),
            subject: Subject::Request { tool: tool.into(), purpose },
            body: shown.to_text(),
        }
    }

    async fn carry_out(self, context: &ActionContext, approved: Approved) -> Result<String, Fault> {
        let sales = &context.issuer.sales;
        let sentence = match self.change {
            Change::Make => {
                let made = sales.keep(self.paper).await?;
                format!("{} is in the vault, as {}.", made.paper.description(), made.path)
            }
            Change::Issue => {
                let issued = context.issuer.issue(self.paper, &approved.id).await?;
                format!("{} is issued, and is in the books.", issued.description())
            }
            Change::Discard => {
                format!("{} is discarded.", sales.discard(&self.paper.id).await?.description())
            }
        };
        Ok(crate::capitalised(sentence))
    }
}
