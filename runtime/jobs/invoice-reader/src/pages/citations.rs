//! What a paper says of earlier invoices, and of what has been paid.

use ngari_books::invoice::{Citation, Relation};
use ngari_books::names::number_key;
use ngari_books::words::excerpt;
use rust_decimal::Decimal;

use super::Paper;
use super::purpose::{DEPOSITS, Purpose};
use super::text::{Words, text_of};
use crate::date::WrittenDate;
use crate::gross::{Gross, money_among};
use crate::labels::Label;

pub(super) const REPLACING: &str = "replaces | replacing | replacement for | supersedes | in place of | ersetzt | ersatz fur | anstelle | remplace \
    | sustituye | reemplaza | sostituisce | vervangt | substitui";
const INVOICES: &str = "invoice* | bill | rechnung* | ursprungsrechnung | originalrechnung | factur* | fattur* | factuur* | fatura* | original | against";
/// They show that an amount is taken off, and not asked for.
const DEDUCTING: &str = "less | minus | paid | received | deducted | invoiced | abzgl | abzuglich | erhalten* | geleistet* | bereits | bezahlt \
    | moins | deduction | deduit* | verse* | regle* | deja | menos | pagado | recibido | meno | versato | reeds";
const PAYMENTS_OF: &str = "payment of | payment for | payment on | payment against | towards | zahlung fur | zahlung zu | zahlung auf | teilzahlung | reglement de | paiement de | pago de";
/// A stamp, which is all that its cell says.
const STAMPS: [&str; 11] = [
    "paid",
    "paidinfull",
    "paidwiththanks",
    "bezahlt",
    "beglichen",
    "paye",
    "payee",
    "acquittee",
    "pagada",
    "pagado",
    "betaald",
];
const SETTLED: &str = "paid in full | paid with thanks | paid by | paid via | has been paid | dankend erhalten | bereits per | wurde bezahlt | bezahlt per | bezahlt mit \
    | bezahlt am | facture acquittee | payee par | reglee par | pagada con";
/// They make a sentence about payment a condition, a demand or a part.
const NOT_YET: &str = "if | until | unless | once | to be | must | should | can | may | not | deposit | part* | falls | sollte* | bis | nicht | anzahlung | si | jusqu* | etre | hasta";
const MOST_CITATIONS: usize = 20;

/// The words of a text that may be an invoice's number.
fn numbers_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text
        .split_whitespace()
        .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric() && c != '%'));
    words.filter(|word| {
        word.contains(|c: char| c.is_ascii_digit())
            && word.len() > 2
            && !word.ends_with('%')
            && money_among(&[word]).is_empty()
            && WrittenDate::parse(word).is_none()
    })
}

impl Paper<'_> {
    /// A cited number changes nothing unless the same party has an invoice with it, so a word that
    /// only looks like one does no harm.
    pub(super) fn citations(&self, purpose: Purpose, own_number: Option<&str>) -> Vec<Citation> {
        let mut citations = Vec::new();
        let lines: Vec<String> = self.all_lines().map(text_of).collect();
        for (at, text) in lines.iter().enumerate() {
            let words = Words::of(text);
            let relation = match purpose {
                Purpose::Credit if words.has(INVOICES) => Relation::Credits,
                Purpose::Credit | Purpose::Refund => continue,
                _ if words.has(REPLACING) && words.has(INVOICES) => Relation::Replaces,
                _ if words.has(DEPOSITS) || (words.has(DEDUCTING) && words.has(INVOICES)) => {
                    Relation::Deducts
                }
                _ => continue,
            };
            // A sentence may break before the number.
            let next = lines.get(at + 1).filter(|_| numbers_in(text).next().is_none());
            for number in numbers_in(text).chain(next.and_then(|it| numbers_in(it).next())) {
                let is_own = purpose != Purpose::Credit
                    && own_number.is_some_and(|own| number_key(own) == number_key(number));
                let is_year =
                    matches!(number.parse::<u32>(), Ok(2000..2100)) && numbers_in(text).count() > 1;
                let citation = Citation { number: excerpt(number), relation };
                if !is_own
                    && !is_year
                    && !citations.contains(&citation)
                    && citations.len() < MOST_CITATIONS
                {
                    citations.push(citation);
                }
            }
        }
        citations
    }

    /// The number of the invoice whose payment a receipt confirms, if it has no tax of its own.
    pub(super) fn paid_invoice(&self) -> Option<String> {
        let has_tax = self.fields.iter().any(|it| it.label == Label::Tax && it.amount().is_some());
        let mut lines = self.all_lines().map(text_of).filter(|_| !has_tax);
        let line =
            lines.find(|text| Words::of(text).has(PAYMENTS_OF) && Words::of(text).has(INVOICES))?;
        numbers_in(&line).next().map(String::from)
    }

    /// It shows nothing as due, has a stamp, or says in a sentence that it has been paid.
    pub(super) fn is_paid_in_full(&self, gross: &Gross) -> bool {
        let says_so = |line: &ngari_documents::Line| {
            let words = Words::of(&text_of(line));
            let is_stamp = |cell: &ngari_documents::Cell| {
                STAMPS.contains(&&*ngari_books::words::fold(
                    cell.text.rsplit(':').next().unwrap_or_default(),
                ))
            };
            let is_for_all = gross.figures_in(line).iter().all(|it| it.abs() >= gross.total.abs());
            is_for_all
                && !words.has(NOT_YET)
                && (words.has(SETTLED)
                    || (line.cells.len() <= 2 && line.cells.iter().any(is_stamp)))
        };
        let is_overpaid = |it: &crate::fields::Field| {
            it.label == Label::Paid
                && it
                    .amount()
                    .filter(|it| !it.is_bare())
                    .and_then(|it| gross.value(&it))
                    .is_some_and(|it| it.abs() >= gross.total)
        };
        let shows_payment = self.all_lines().any(says_so) || self.fields.iter().any(is_overpaid);
        gross.total > Decimal::ZERO
            && !gross.carries_over
            && (gross.due.last().is_some_and(Decimal::is_zero)
                || (shows_payment
                    && gross.due.iter().all(|due| {
                        *due <= Decimal::ZERO
                            || (*due == gross.total && !self.fields.iter().any(is_overpaid))
                    })))
    }

    /// What the paper takes off its total, as a deposit or as paid.
    pub(super) fn prepaid(&self, gross: &Gross) -> Decimal {
        let total = gross.total;
        let lines: Vec<_> = self.all_lines().collect();
        let shows_total = |at: &usize| gross.figures_in(lines[*at]).contains(&total);
        let Some(total_at) = (self.sums_start().min(lines.len())..lines.len()).find(shows_total)
        else {
            return Decimal::ZERO;
        };
        if total <= Decimal::ZERO || gross.carries_over {
            return Decimal::ZERO;
        }
        let mut deducted = Vec::new();
        let mut below = Vec::new();
        for (at, line) in lines.iter().enumerate().skip(total_at + 1) {
            let (words, figures) = (Words::of(&text_of(line)), gross.figures_in(line));
            let is_paid = self
                .fields
                .iter()
                .any(|it| it.line == at && it.label == Label::Paid && it.amount().is_some());
            let largest = figures.iter().copied().max_by_key(Decimal::abs);
            let is_marked = words.has(DEDUCTING) || largest.is_some_and(|it| it.is_sign_negative());
            let is_about_payment = is_paid
                || words.has(DEPOSITS)
                || (words.has(DEDUCTING) && !words.has("discount | skonto | escompte | if"));
            match largest.filter(|_| is_about_payment) {
                Some(amount) => {
                    deducted.push((amount.abs(), is_marked && (is_paid || words.has(DEPOSITS))))
                }
                None => below.extend(figures),
            }
        }
        // The paper's own remainder shows which of these amounts it takes off.
        let sum: Decimal = deducted.iter().map(|(amount, _)| amount).sum();
        let amounts = [sum].into_iter().chain(deducted.iter().map(|(amount, _)| *amount));
        let by_remainder = amounts
            .filter(|it| !it.is_zero())
            .find(|it| below.contains(&(total - it)) || gross.due.contains(&(total - it)));
        let is_plain = gross.due.is_empty()
            && sum <= total
            && deducted.iter().all(|(_, is_marked)| *is_marked);
        by_remainder.or(is_plain.then_some(sum)).unwrap_or_default()
    }
}
