//! Whether a receipt is of a sale, of a refund, or of a payment that failed.

use ngari_books::Doubt;
use ngari_books::invoice::InvoiceKind;

use super::rows::Row;
use crate::pages::Paper;
use crate::pages::purpose::Purpose;
use crate::pages::text::{Words, text_of};

const REFUNDS: &str = "refund | refunded | erstattung | ruckerstattung | retoure | ruckgabe | remboursement | devolucion | reembolso \
    | rimborso | reso | sales return | goods return | customer return | merchandise return | return receipt";
/// A heading with one of these gives the shop's terms for refunds.
const TERMS: &str = "by | within | until | before | days | policy | no | not | please | keep | for | exchange* | bis | innerhalb | tage* \
    | kein* | nur | ohne | avant | sous | jours | pas | aucun | ni | hasta | dias | plazo | sin | entro | giorni | non";
/// These are a refund's title only when they stand alone. Otherwise they may name a ticket's journey.
const RETURNS: &str = "return | retour";
const PAID_BACK: &str =
    "refunded | erstattet | a rembourser | rembourse | reembolsado | rimborsato";
const FAILURES: &str = "declined | not authorised | not authorized | transaction void* | transaction cancelled | transaction canceled \
    | abgelehnt | abgebrochen | nicht erfolgt | refuse | refusee | abandon debit | denegada | rechazada | negata | rifiutata | geweigerd";
/// A line with more words is small print.
const STAMP_WORDS: usize = 4;

fn is_a_refunds_title(heading: &str) -> bool {
    let words = Words::of(heading);
    let is_one_word =
        heading.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).count() == 1;
    (words.has(REFUNDS) && !words.has(TERMS)) || (is_one_word && words.has(RETURNS))
}

impl Paper<'_> {
    pub(in crate::pages) fn purpose_of_a_receipt(&self) -> Result<Purpose, Doubt> {
        let rows = self.rows();
        let is_a_stamp = |row: &&Row| text_of(row.line).split_whitespace().count() <= STAMP_WORDS;
        if rows.iter().filter(is_a_stamp).any(|row| row.words.has(FAILURES)) {
            // A second card may have worked, so the owner must look.
            return Err("it says that a payment was declined or cancelled".to_owned().into());
        }
        if self.headings().iter().any(|heading| is_a_refunds_title(heading)) {
            return Ok(Purpose::Refund);
        }
        let pays_back =
            |row: &Row| row.words.has(PAID_BACK) && row.last().is_some_and(|it| !it.is_zero());
        if rows.iter().any(pays_back) {
            return Err("it says that money was paid back, and is not headed as a refund"
                .to_owned()
                .into());
        }
        Ok(Purpose::Charge(InvoiceKind::Receipt))
    }
}
