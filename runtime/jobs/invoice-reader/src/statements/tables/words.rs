//! What the words in a statement's cells mean. Every list holds folded words.

use ngari_books::words::fold;

use crate::statements::flow::Flow;
use crate::statements::values::{is_among, mentions};

/// The direction that a debit or credit mark gives.
pub(super) fn mark(text: &str) -> Option<Flow> {
    const OUT: &str = "d dr db dbit debit debet debito debe dare s soll belastung ausgang af out \
        withdrawal cargo addebito uscita saida";
    const IN: &str = "c cr crdt credit k kredit credito haber avere h haben gutschrift eingang bij in \
        deposit abono accredito entrata entrada";
    let word = fold(text);
    if text == "-" || is_among(&word, OUT) {
        Some(Flow::Out)
    } else {
        (text == "+" || is_among(&word, IN)).then_some(Flow::In)
    }
}

/// Whether a status or a title says that the bank has not booked the row, and perhaps never will.
pub(super) fn is_unbooked(text: &str) -> bool {
    const PARTS: &str = "pending unposted uncleared unclaimed scheduled declined denied failed \
        cancel reverted rejected expired vorgemerkt ausstehend abgelehnt storniert fehlgeschlagen \
        attente encours avenir refuse annul pendiente rechazad denegad sospeso inattesa \
        noncontabilizzat dacontabilizzare rifiutat inbehandeling inafwachting gereserveerd \
        geweigerd pendente recusad";
    let word = fold(text);
    mentions(&word, PARTS)
        || is_among(&word, "offen hold held onhold authorised authorized processing removed void")
}

/// What a row that is no payment states.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Summary {
    Opening,
    Closing,
    /// A total, or the balance at some other time.
    Other,
}

/// Reads a label such as "Opening balance as of 1 March 2026".
pub(super) fn summary(text: &str) -> Option<Summary> {
    const OPENING: &str = "openingbalance beginningbalance startingbalance startbalance \
        balancestartperiod balancebeginningperiod \
        previousbalance balancebroughtforward broughtforward balancebf balanceforward anfangssaldo \
        alterkontostand altersaldo letzterkontostand eroffnungssaldo startsaldo saldovortrag \
        soldeinitial anciensolde soldeprecedent soldedouverture saldoinicial saldoanterior \
        saldoiniziale saldocontabileiniziale beginsaldo vorigsaldo";
    const CLOSING: &str = "closingbalance endingbalance endbalance newbalance finalbalance \
        balanceendperiod balancecarriedforward \
        carriedforward balancecf endsaldo schlusssaldo neuerkontostand \
        neuersaldo soldefinal nouveausolde soldedecloture saldofinal saldofinale \
        saldocontabilefinale eindsaldo nieuwsaldo";
    const OTHER: &str = "balance currentbalance availablebalance dailybalance saldo kontostand \
        tagessaldo solde saldododia saldoactual saldoatual saldodisponible totals totalcredits \
        totaldebits totaldeposits totalwithdrawals summe gesamt totaux totaal totale total subtotal \
        turnover";
    const FILLERS: &str = "as of at on am vom per zum au le al a em op eur usd gbp chf";
    if text.len() > 60 {
        return None;
    }
    let lower = fold(text);
    if !mentions(&lower, "bal sald sold forward kontost tota summe gesamt turnover") {
        return None;
    }
    let words = text.split(|c: char| !c.is_alphabetic() && c != '/').map(fold);
    let is_filler =
        |word: &String| is_among(word, FILLERS) || ngari_books::words::month(word).is_some();
    // Some banks space out the letters, as in "S A L D O".
    let label: String =
        if is_among(&lower, OTHER) { lower } else { words.filter(|it| !is_filler(it)).collect() };
    [(OPENING, Summary::Opening), (CLOSING, Summary::Closing), (OTHER, Summary::Other)]
        .into_iter()
        .find_map(|(labels, summary)| is_among(&label, labels).then_some(summary))
}

/// Whether a folded text is a card issuer's thanks for the payment of the card's bill.
pub(super) fn is_card_repayment(folded: &str) -> bool {
    mentions(folded, "payment paiement zahlung pago betaling")
        && mentions(folded, "thankyou merci dank gracias")
}

pub(super) fn is_payment_received(folded: &str) -> bool {
    mentions(
        folded,
        "paymentreceived zahlungerhalten paiementrecu pagorecibido pagamentoricevuto \
        betalingontvangen pagamentorecebido",
    )
}

pub(super) fn begins_with_invoice(text: &str) -> bool {
    let first = text.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    is_among(&fold(first), "invoice inv rechnung facture factura fattura factuur fatura")
}

/// The direction that a folded description suggests on a card's statement.
pub(super) fn flow_on_card(folded: &str) -> Option<Flow> {
    const IN: &str = "refund autopay paymentfrom onlinepayment cashback gutschrift \
        ausgleich remboursement reembolso devolucion rimborso terugbetaling estorno";
    const OUT: &str = "purchase annualfee latefee interestcharge cashadvance einkauf jahresgebuhr \
        achat acquisto aankoop compra";
    if is_card_repayment(folded) || is_payment_received(folded) || mentions(folded, IN) {
        Some(Flow::In)
    } else {
        mentions(folded, OUT).then_some(Flow::Out)
    }
}

/// Whether a title or a file name speaks of a credit card.
pub(super) fn names_card(text: &str) -> bool {
    const NAMES: &str = "creditcard chargecard cardstatement amex americanexpress mastercard \
        barclaycard kreditkarte cartedecredit tarjetadecredito cartadicredito kredietkaart \
        cartaodecredito";
    let folded = fold(text);
    let mut words = text.split(|c: char| !c.is_alphabetic());
    !folded.contains("debit")
        && (mentions(&folded, NAMES) || words.any(|word| is_among(&fold(word), "visa card")))
}

/// Whether a folded description has the words that banks put on their rows.
pub(super) fn is_bank_jargon(folded: &str) -> bool {
    const JARGON: &str = "directdebit standingorder fasterpayment cardpayment debitcard banktransfer \
        transferfrom transferto bankgiro atmwithdrawal interestpaid lastschrift dauerauftrag \
        uberweisung kartenzahlung prlv virement virsepa transferencia bonifico overboeking incasso";
    mentions(folded, JARGON) || is_card_repayment(folded)
}
