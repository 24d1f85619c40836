//! What a paper is for: to charge, to credit, to remind, or to confirm a payment.

use std::sync::LazyLock;

use ngari_books::invoice::InvoiceKind;
use ngari_books::words::fold;
use ngari_books::{Doubt, DoubtKind};
use regex::Regex;

use super::text::{Words, text_of};
use super::{HEAD_LINES, Paper, is_title, labelled};
use crate::kinds::Kind;
use crate::labels::Label;

const TITLE_WORDS: usize = 7;
const SUBJECTS: [&str; 7] = ["subject", "re", "betreff", "objet", "oggetto", "asunto", "betreft"];

pub(super) const RECEIPTS: &str = "receipt | kassenbon | kassenzettel | kassenbeleg | kassabon | kaufbeleg | bon | quittung | ticket de caisse \
    | recu | recibo | ticket de compra | factura simplificada | scontrino | documento commerciale | ricevuta";
/// How a till says that it was paid.
pub(super) const TENDER: &str = "cash | change | tender* | card | visa | mastercard | amex | maestro | contactless | debit | bar | gegeben \
    | ruckgeld | zuruck | karte* | ec | girocard | especes | cb | carte | rendu | monnaie | efectivo | tarjeta | cambio | entregado \
    | contant* | resto | pin";
/// These are enough in a mail's subject.
const REMINDER_SUBJECTS: &str = "overdue | past due | unpaid | outstanding | uberfallig* | offene* | rappel | impaye* | retard \
    | vencid* | impagad* | pendiente | scadut*";
const REMINDER_SENTENCES: &str = "still unpaid | remains unpaid | still outstanding | remains outstanding | is overdue | now overdue \
    | days overdue | is past due | now past due | not yet received | not received | not been paid | not yet been paid | reminder \
    | noch nicht beglichen | noch offen | keinen zahlungseingang | noch nicht eingegangen | reste impayee | demeure impayee \
    | pas encore recu | sauf erreur | sigue pendiente | no hemos recibido | non ancora pagata | nog niet ontvangen";
const CONFIRMATIONS: &str = "for your payment | received your payment | payment received | payment confirmation | payment receipt \
    | has been paid | been received | remittance advice | fur ihre zahlung | zahlung erhalten | zahlungsbestatigung | zahlungseingang* \
    | ist eingegangen | pour votre paiement | pour votre reglement | de votre paiement | de votre reglement | bien recu | paiement recu \
    | por su pago | recibido su pago | pago recibido | confirmacion de pago | per il pagamento | pagamento ricevuto | voor uw betaling";
const REVISIONS: &str = "revised | corrected | amended | replacement | reissued | korrigierte* | berichtigte* | ersatzrechnung \
    | corrigee | rectifiee | modifiee | corregida | sustitutiva | sustitucion | rectificative | corretta | sostitutiva | gecorrigeerde | herziene";
const ORDERS: &str = "order* | cart | basket | quote | booking | bestell* | warenkorb | panier | pedido | carrito | ordine | carrello";
const SELF_BILLED: &str = "gutschriftverfahren | gutschriftsverfahren | autofacturation | self billing invoice | self billed";
const CREDIT_ONLY: &str = "credit* | gutschrift* | storno* | avoir | abono";
pub(super) const DEPOSITS: &str = "deposit* | advance* | prepay* | prepaid | down payment | on account | anzahlung* | abschlag* | vorauszahlung* \
    | teilrechnung* | acompte* | anticipo* | a cuenta | acconto | aanbetaling* | voorschot* | adiantamento";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Charge(InvoiceKind),
    Credit,
    /// A till has paid money back.
    Refund,
}

/// A date with the time of day after it, as a till prints them. A browser puts a comma between.
pub(super) static TIMESTAMP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[0-9][./-][0-9]{1,2}[./-][0-9]{2,4} [0-9]{1,2}:[0-9]{2}").expect("a fixed pattern")
});

fn refusal(kind: DoubtKind, reason: &str) -> Result<Purpose, Doubt> {
    Err(Doubt::from(reason.to_owned()).of_kind(kind))
}

impl Paper<'_> {
    /// An error says why the paper charges nothing.
    pub(super) fn purpose(&self) -> Result<Purpose, Doubt> {
        const NO_INVOICE: &str = "it is a quote, order, reminder or statement, and not an invoice";
        if self.head_has(&["selfbill", "selbstausgestellt"]) || self.words().has(SELF_BILLED) {
            return refusal(
                DoubtKind::Unclear,
                "it is self-billed, so its title does not say who owes whom",
            );
        }
        let headings = Words::of(&self.headings().join(" . "));
        let subject = Words::of(self.subject);
        let kind = self.kind();
        // An invoice's small print may speak of late payment too, but a letter about one has no sums of its own.
        let is_a_letter = !self.has_own_sums() && !self.has_bare_title();
        let says = |phrases| is_a_letter && (subject.has(phrases) || self.words().has(phrases));
        let is_named_reminder = self.a_heading_has(Kind::names_a_reminder)
            || self.subject.split(' ').any(Kind::names_a_reminder);
        if is_named_reminder
            || (kind != Some(Kind::Other)
                && (subject.has(REMINDER_SUBJECTS) || says(REMINDER_SENTENCES)))
        {
            return refusal(DoubtKind::Reminder, NO_INVOICE);
        }
        let is_receipt = headings.has(RECEIPTS) && !self.has_bare_title();
        let names_an_invoice =
            self.fields.iter().any(|it| matches!(it.label, Label::Invoice | Label::InvoiceNumber))
                || headings.has("invoice");
        // A card's slip has a "Beleg-Nr." too, which is also what some invoices call their number.
        let is_only_numbered = kind == Some(Kind::Invoice)
            && !self.head_has(&["inv", "bill", "rechnung", "fact", "fatt", "fatu"])
            && self.shows_tender()
            && self.has_timestamp();
        let is_till_slip = (kind.is_none() || is_only_numbered)
            && !self.a_heading_has(Kind::is_hinted_other)
            && (self.shows_tender()
                || (self.has_timestamp() && !self.words().has(ORDERS))
                || (self.is_scanned() && self.is_a_slip()));
        let asks_for_payment = !self.a_heading_has(Kind::is_hinted_other)
            && self.has_own_sums()
            && labelled(&self.fields, Label::DueDate).any(|it| it.date().is_some());
        match kind {
            Some(Kind::Void) => {
                refusal(DoubtKind::NoInvoice, "it is marked as cancelled or a draft")
            }
            // In Spain and in Germany, one title serves for a credit note and for a new version.
            Some(Kind::Credit)
                if self.words().has(super::citations::REPLACING) && !headings.has(CREDIT_ONLY) =>
            {
                Ok(Purpose::Charge(InvoiceKind::Revision))
            }
            Some(Kind::Credit) => Ok(Purpose::Credit),
            _ if says(CONFIRMATIONS)
                || (is_receipt && is_a_letter && names_an_invoice)
                || (is_receipt && self.paid_invoice().is_some()) =>
            {
                refusal(DoubtKind::Confirmation, "it confirms a payment, and is not an invoice")
            }
            Some(Kind::Other) => refusal(DoubtKind::NoInvoice, NO_INVOICE),
            _ if is_receipt || is_till_slip => self.purpose_of_a_receipt(),
            None if asks_for_payment => Ok(Purpose::Charge(InvoiceKind::Ordinary)),
            None => refusal(DoubtKind::Unclear, "nothing on it calls it an invoice"),
            Some(Kind::Invoice) if headings.has(REVISIONS) || subject.has(REVISIONS) => {
                Ok(Purpose::Charge(InvoiceKind::Revision))
            }
            Some(Kind::Invoice) if headings.has(DEPOSITS) => {
                Ok(Purpose::Charge(InvoiceKind::Deposit))
            }
            Some(Kind::Invoice) => Ok(Purpose::Charge(InvoiceKind::Ordinary)),
        }
    }

    pub(super) fn words(&self) -> &Words {
        self.all_words
            .get_or_init(|| Words::of(&self.all_lines().map(text_of).collect::<Vec<_>>().join(" ")))
    }

    /// It works its total out, from items or from a net sum and tax.
    fn has_own_sums(&self) -> bool {
        let is_sum = |label| matches!(label, Label::Net | Label::Tax);
        const MOST_SUMS_IN_A_LETTER: usize = 4;
        self.all_lines().filter(|line| !super::text::money_in(line).is_empty()).count()
            > MOST_SUMS_IN_A_LETTER
            || self.shows_tender()
            || self.items_start() != usize::MAX
            || self.fields.iter().any(|it| is_sum(it.label) && it.amount().is_some())
    }

    /// It is headed "Invoice" and no more. A letter about an invoice names it with its number.
    fn has_bare_title(&self) -> bool {
        labelled(&self.fields[..self.on_first], Label::Invoice)
            .any(|it| is_title(it) && it.stands_alone() && it.number_beside().is_none())
    }

    /// A line after its total says how it was paid at a till.
    pub(super) fn shows_tender(&self) -> bool {
        let is_total =
            |label| matches!(label, Label::Total | Label::Gross | Label::Due | Label::Amount);
        let Some(total) = self.fields.iter().find(|it| is_total(it.label) && it.amount().is_some())
        else {
            return false;
        };
        let mut below = self.all_lines().skip(total.line + 1).take(12);
        below.any(|line| super::charges::is_tender(line) && !super::text::money_in(line).is_empty())
    }

    pub(super) fn has_timestamp(&self) -> bool {
        self.all_lines().any(|line| TIMESTAMP.is_match(&text_of(line)))
    }

    /// What its titles and stamps call it.
    pub(super) fn kind(&self) -> Option<Kind> {
        *self.kind.get_or_init(|| self.find_kind())
    }

    fn find_kind(&self) -> Option<Kind> {
        let lines = self.pages[0].lines.iter().take(HEAD_LINES).enumerate();
        // Below the first price, "Credit sale 7.89" is how a till says that it was paid.
        let first_price =
            lines.clone().position(|(_, line)| !super::text::money_in(line).is_empty());
        let lines = lines.filter(|(at, line)| {
            first_price.is_none_or(|first| *at <= first) || super::text::money_in(line).is_empty()
        });
        let by_words = lines.flat_map(|(at, line)| {
            let titles = line.cells.iter().filter(|cell| !cell.text.ends_with(':'));
            titles.filter_map(move |cell| Some((at, Kind::of_title(&cell.text)?)))
        });
        let labels = [
            (Label::OtherPaper, Kind::Other),
            (Label::CreditNote, Kind::Credit),
            (Label::Invoice, Kind::Invoice),
        ];
        let by_label = labels.into_iter().filter_map(|(l, kind)| Some((self.title(l)?.line, kind)));
        let titles: Vec<(usize, Kind)> = by_words.chain(by_label).collect();
        // Further down, "Purchase order" is a field. On the first title's line, it is one too.
        let rank = |(line, kind): &&(usize, Kind)| {
            (*kind != Kind::Void, *line, *kind == Kind::Other, *kind)
        };
        let title = titles.iter().min_by_key(rank).map(|title| title.1);
        let names = [Label::Invoice, Label::InvoiceNumber];
        let named = self.fields.iter().any(|field| names.contains(&field.label));
        // Reminders and receipts name their invoice as it names itself.
        match title {
            _ if self.a_heading_has(Kind::names_a_reminder) => Some(Kind::Other),
            None if self.a_heading_has(Kind::is_hinted_other) => None,
            title => title.or(named.then_some(Kind::Invoice)),
        }
    }

    /// The texts above the items that are a letter's subject, or are no sentence and no label.
    pub(super) fn headings(&self) -> Vec<String> {
        let head = self.pages[0].lines.iter().take(HEAD_LINES.min(self.items_start()));
        let head = head.take_while(|line| super::text::money_in(line).is_empty());
        let is_heading = |text: &&String| match text.split_once(':') {
            Some((label, _)) => SUBJECTS.contains(&&*fold(label)),
            None => text.split(' ').count() <= TITLE_WORDS || !text.ends_with(['.', ',', '!']),
        };
        let texts = head.flat_map(|line| &line.cells).map(|cell| &cell.text).filter(is_heading);
        texts.map(|text| text.split(' ').take(TITLE_WORDS).collect::<Vec<_>>().join(" ")).collect()
    }

    fn a_heading_has(&self, word: fn(&str) -> bool) -> bool {
        self.headings().iter().any(|text| text.split(' ').any(word))
    }
}
