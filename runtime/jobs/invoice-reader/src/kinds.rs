//! What a title, a type or a status says that a paper is. It goes by the words, in any order.

use ngari_books::Direction;
use ngari_books::words::fold;

use crate::labels::Label;

/// Where words disagree, the earlier kind here wins: a draft invoice is a draft.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    /// Cancelled, or never issued.
    Void,
    /// A quote, an order, a reminder, a statement or a payment.
    Other,
    Credit,
    Invoice,
}

const VOID_STEMS: &str = "void cancel delet draft revers reject storniert entwurf annul anulad \
                          brouillon bozza borrador geannuleerd";
const OTHER: &str = "payment payments pmt transfer journal order forma zahlung paiement pago \
                     pagamento betaling pp sr";
const CREDIT: &str = "credit refund cn pc sc abono credito vendorcredit suppliercredit accpaycredit \
                      accreccredit";
const ISSUED: &str = "issued sale sales si sc salesinvoice outgoing receivable accrec accreccredit \
                      ausgangsrechnung";
const RECEIVED: &str = "received purchase pi pc purchaseinvoice bill expense incoming payable accpay \
                        accpaycredit eingangsrechnung";
const REMINDERS: &str = "reminder mahnung zahlungserinnerung aanmaning herinnering \
                         betalingsherinnering relance sollecito recordatorio";
const NOT_INVOICES: &str = "confirmation receipt remittance proposal quittung recibo recu ricevuta \
                            credito abono acknowledgement acknowledgment";
/// They may stand in a title, and say nothing of its kind.
const IN_TITLES: &str = "tax vat gst final first second third last copy note notice memo pro status \
                         payment overdue adjustment letzte paid customer client your service monthly \
                         original ihre votre acquittee dachat electronica elettronica comercial revised corrected amended replacement deposit advance interim korrigierte berichtigte rectificative corrigee corregida dacompte d acompte de solde anticipo rectificativa por sustitucion";

fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).map(fold);
    words.filter(|word| !word.is_empty()).collect()
}

fn among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

fn of_word(word: &str) -> Option<Kind> {
    match Label::of(word) {
        _ if word == "storno" || word == "concept" => Some(Kind::Void),
        _ if VOID_STEMS.split_whitespace().any(|stem| word.starts_with(stem)) => Some(Kind::Void),
        Some(Label::OtherPaper) => Some(Kind::Other),
        Some(Label::CreditNote) => Some(Kind::Credit),
        Some(Label::Invoice) => Some(Kind::Invoice),
        _ if among(OTHER, word) => Some(Kind::Other),
        _ if among(CREDIT, word) => Some(Kind::Credit),
        _ => {
            (among(ISSUED, word) || among(RECEIVED, word) || word == "inv").then_some(Kind::Invoice)
        }
    }
}

impl Kind {
    /// A word in a longer heading, where only the names of other papers say anything.
    pub(crate) fn is_hinted_other(word: &str) -> bool {
        let word = fold(word);
        among(NOT_INVOICES, &word)
            || matches!(Label::of(&word), Some(Label::OtherPaper | Label::CreditNote))
    }

    pub(crate) fn names_a_reminder(word: &str) -> bool {
        among(REMINDERS, &fold(word))
    }

    /// A cell under `Type`.
    pub(crate) fn of_type(text: &str) -> Option<Self> {
        let words = words(text);
        let kinds = words.iter().cloned().chain([fold(text)]).filter_map(|word| of_word(&word));
        // "Credit card" says how it was paid.
        kinds.min().filter(|_| !words.iter().any(|word| word == "card"))
    }

    /// A cell under `Status`, where "Awaiting payment" says nothing of the kind.
    pub(crate) fn of_status(text: &str) -> Option<Self> {
        let whole = (Label::of(text) == Some(Label::OtherPaper)).then_some(Self::Other);
        Self::of_type(text).filter(|kind| *kind == Self::Void).or(whole)
    }

    /// A run of words at the top of a page. Any word that no title has makes it something else,
    /// such as a company's name.
    pub(crate) fn of_title(text: &str) -> Option<Self> {
        let mut words = words(text);
        if words.first().is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit())) {
            words.remove(0);
        }
        let has = |wanted: &[&str]| wanted.iter().all(|one| words.iter().any(|word| word == one));
        let telling = words.iter().filter(|word| !among(IN_TITLES, word));
        let mut kinds: Vec<Self> = telling.map(|word| of_word(word)).collect::<Option<_>>()?;
        // "Sales tax" and "Payment received" have only the words of a type.
        let is_named = words.iter().any(|word| Label::of(word) == Some(Label::Invoice));
        kinds.retain(|kind| is_named || *kind != Self::Invoice);
        let notice = has(&["notice"]).then_some(Self::Other);
        let adjustment = has(&["adjustment", "note"]).then_some(Self::Credit);
        // Alone, "Order" or "Credit" heads a column.
        let is_heading = words.len() == 1 && (among(OTHER, &words[0]) || among(CREDIT, &words[0]));
        kinds.into_iter().chain(notice).chain(adjustment).min().filter(|_| !is_heading)
    }
}

/// A cell under `Type` may also say whose invoice it is.
pub(crate) fn direction(text: &str) -> Option<Direction> {
    let says = |list| words(text).iter().any(|word| among(list, word));
    says(ISSUED).then_some(Direction::Issued).or(says(RECEIVED).then_some(Direction::Received))
}
