//! What a ledger says of an invoice's payment: a status, a date paid, an amount paid or a balance.

use jiff::civil::Date;
use ngari_books::Currency;
use ngari_books::amount::Amount;
use ngari_books::invoice::Paid;
use ngari_books::words::{excerpt, fold};
use ngari_documents::Row;
use rust_decimal::Decimal;

use super::among;
use super::headings::Role;
use super::lines::{Lines, ROUNDING, Totals};
use super::list::List;
use super::row_types::Paper;
use crate::kinds::Kind;

/// Where two statuses of a row disagree, the earlier one here wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Void,
    /// It names a paper that charges nothing, such as a quote.
    NoInvoice,
    Partial,
    Paid,
    Unpaid,
    /// It is sent or approved. That means unpaid, unless another column says more.
    Sent,
    Unknown,
}

const PARTIAL: &str = "partial partially partly part teilweise teilbezahlt teilzahlung partiel \
    partielle partiellement parziale parzialmente parcial parcialmente gedeeltelijk deels";
const PAID: &str = "paid refunded writtenoff erstattet ausgebucht settled deposited bezahlt gezahlt beglichen ausgeglichen paye payee regle \
    reglee solde soldee acquittee encaissee pagato pagata saldato saldata incassato incassata pagado \
    pagada cobrado cobrada betaald voldaan pago paga liquidado liquidada quitado quitada";
const UNPAID: &str = "unpaid open overdue due outstanding awaiting pending late owing unsettled \
    offen unbezahlt uberfallig ueberfaellig fallig ausstehend gemahnt impaye impayee attente retard \
    echue ouverte aperta aperto scaduta scaduto insoluta insoluto attesa pendiente vencida vencido \
    impagada impagado abierta openstaand onbetaald vervallen achterstallig pendente aberto aberta \
    atraso atrasada atrasado";
const UNPAID_PHRASES: &str = "topay tobepaid apayer aregler dapagare daincassare porpagar porcobrar \
    apagar tebetalen telaat zuzahlen";
const SENT: &str = "sent unsent viewed approved authorised authorized submitted issued invoiced \
    versendet gesendet verschickt envoye envoyee emise inviata emessa enviada enviado emitida \
    verzonden verstuurd";
const NEGATIONS: &str = "not no non nicht pas niet nao sin un";
/// The words that may stand beside "paid" without changing what it says.
const BESIDE_PAID: &str = "in full fully on by cash card cheque check bank transfer late invoice am \
    bar vollstandig le il el op em totalmente integralement volledig";
const YES: &str = "yes y true x ja j oui si sim wahr vrai ok";
const NO: &str = "no n false nein non nee nao falsch faux";

impl Status {
    pub(super) fn of(text: &str) -> Self {
        match Kind::of_status(text) {
            Some(Kind::Void) => return Self::Void,
            Some(_) => return Self::NoInvoice,
            None => {}
        }
        let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        let words: Vec<String> = words.map(fold).collect();
        let says = |list| words.iter().any(|word| among(list, word));
        let only_says_paid = words.iter().all(|word| among(PAID, word) || among(BESIDE_PAID, word));
        match () {
            _ if says(PARTIAL) => Self::Partial,
            _ if says(PAID) && only_says_paid => Self::Paid,
            // The money was received, and has not been taken to the bank.
            _ if says("deposited") => Self::Paid,
            _ if says(NEGATIONS) && says(PAID) => Self::Unpaid,
            _ if says(UNPAID) || among(UNPAID_PHRASES, &fold(text)) => Self::Unpaid,
            _ if says(SENT) => Self::Sent,
            _ => Self::Unknown,
        }
    }

    /// A cell under "Paid" or "Date paid" that is neither a date nor an amount.
    fn of_answer(text: &str) -> Self {
        let folded = fold(text);
        match text {
            "✓" | "✔" | "☑" | "✅" => Self::Paid,
            "-" | "–" | "—" | "✗" | "☐" => Self::Unpaid,
            _ if among(YES, &folded) => Self::Paid,
            _ if among(NO, &folded) => Self::Unpaid,
            _ => Self::of(text),
        }
    }
}

/// What a table's columns about payment turn out to hold.
#[derive(Clone, Copy)]
pub(super) struct PaymentColumns {
    /// The role of the column that holds what is left to pay of each invoice.
    balance: Option<Role>,
    /// The column "Paid" holds 1 for yes and 0 for no.
    has_flags: bool,
}

impl PaymentColumns {
    pub(super) fn of(list: &List) -> Self {
        let dated = || list.rows.iter().filter(|row| !list.is_remark(row, list.columns.date()));
        let total_role = list.columns.total_role();
        // A running balance grows beyond single invoices, or has payments to bring it down.
        let exceeds_its_total = |row: &Row| {
            let total = total_role.and_then(|role| list.figure(row, role));
            let figures = list.figure(row, Role::Balance).zip(total);
            figures.is_some_and(|(balance, total)| balance.abs() > total.abs())
        };
        let is_running = || list.has_rows_of(Paper::Payment) || dated().any(exceeds_its_total);
        let balance = match list.columns.first_role(&[Role::Due, Role::Balance]) {
            Some(Role::Balance) if is_running() => None,
            role => role.filter(|_| role != total_role),
        };
        let is_flag =
            |row: &Row| list.text(row, Role::Paid).is_none_or(|it| it == "0" || it == "1");
        Self { balance, has_flags: list.columns.has(Role::Paid) && dated().all(is_flag) }
    }
}

impl List<'_> {
    /// How much of `total` the rows say is paid. Nothing, if they do not say how much. It fails if
    /// they contradict themselves.
    pub(super) fn paid(
        &self,
        lines: &Lines,
        found: PaymentColumns,
        total: Decimal,
        currency: Currency,
    ) -> Result<Option<Paid>, String> {
        let (mut said, mut on): (_, Option<Date>) = (Vec::new(), None);
        said.extend(self.statuses(lines.rows[0]));
        let (mut is_dated, mut is_blank, mut amount) = (false, false, None);
        for role in [Role::PaidDate, Role::Paid].into_iter().filter(|it| self.columns.has(*it)) {
            let Some(text) = self.shared_text(&lines.rows, role) else {
                is_blank = true;
                continue;
            };
            if role == Role::Paid && found.has_flags {
                said.push((text, if text == "1" { Status::Paid } else { Status::Unpaid }));
            } else if role == Role::Paid && Amount::parse(text).is_some() {
                amount = self.of_invoice(lines, role, currency)?.map(|paid| paid.abs());
            } else if let day @ Some(_) = self.day(Some(text)) {
                (is_dated, on) = (true, on.or(day));
            } else if self.is_date(text) {
                // The day is ambiguous, but the invoice is paid on either.
                is_dated = true;
            } else {
                said.push((text, Status::of_answer(text)));
            }
        }
        // The balance goes first, since it also allows for credit notes.
        if let Some(role) = found.balance
            && let Some(left) = self.of_invoice(lines, role, currency)?
        {
            let left = if total.is_sign_negative() { left.abs() } else { left };
            amount = Some((total.abs() - left).max(Decimal::ZERO));
        }

        let (text, status) =
            said.into_iter().min_by_key(|it| it.1).unwrap_or(("", Status::Unknown));
        let is_all = |amount: Decimal| amount + ROUNDING >= total.abs();
        let marked = |rest: &str| Err(format!("it is marked \"{}\", {rest}", excerpt(text)));
        let amount = match (status, amount) {
            _ if total.is_zero() => return Ok(None),
            (Status::Partial, Some(part)) if !part.is_zero() && !is_all(part) => part,
            (Status::Partial, _) => return Ok(None),
            (Status::Paid, Some(part)) if !is_all(part) => {
                return marked("but its amounts say that it is not; correct one of them");
            }
            (Status::Unpaid, Some(all)) if is_all(all) => {
                return marked("but its amounts say that it is paid; correct one of them");
            }
            (_, Some(amount)) => amount.min(total.abs()),
            (Status::Paid, None) => total.abs(),
            (Status::Unpaid, None) => Decimal::ZERO,
            _ if is_dated => total.abs(),
            (Status::Sent, None) => Decimal::ZERO,
            _ if is_blank => Decimal::ZERO,
            _ => return Ok(None),
        };
        Ok(Some(Paid {
            amount: currency.round(if total.is_sign_negative() { -amount } else { amount }),
            on: on.filter(|_| !amount.is_zero()),
            is_from_a_ledger: true,
        }))
    }

    pub(super) fn is_marked_partly_paid(&self, lines: &Lines) -> bool {
        self.statuses(lines.rows[0]).any(|(_, status)| status == Status::Partial)
    }

    /// An amount of the whole invoice, which its lines either repeat or share. It fails if one is
    /// ambiguous, or in another currency.
    fn of_invoice(
        &self,
        lines: &Lines,
        role: Role,
        currency: Currency,
    ) -> Result<Option<Decimal>, String> {
        let mut values = Vec::new();
        for text in lines.rows.iter().filter_map(|row| self.text(row, role)) {
            match self.value(text, currency) {
                Ok(value) => values.push(value),
                Err(reason) if Amount::parse(text).is_some() => return Err(reason),
                Err(_) => {}
            }
        }
        let Some(first) = values.first().copied() else { return Ok(None) };
        let is_repeated = || {
            values.iter().all(|value| *value == first)
                && !lines.rows.iter().all(|row| self.text(row, role) == self.total_text(row))
        };
        let is_shared = lines.totals == Totals::Parts && !is_repeated();
        Ok(Some(if is_shared { values.iter().sum() } else { first }))
    }
}
