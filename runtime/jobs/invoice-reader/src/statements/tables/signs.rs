//! Settles which way each payment went, by marks, by the running balance and by words, in that order.

use ngari_books::statement::Transaction;
use ngari_books::words::fold;
use rust_decimal::Decimal;

use super::headings::Role;
use super::rows::Entry;
use super::running::{self, Links};
use super::sections::{Section, Source};
use super::words;
use crate::statements::checks::{Draft, net_sum};
use crate::statements::flow::{Convention, Flow, NO_DIRECTION, Signs};

/// Why a table's rows are not counted.
pub(super) enum Refusal {
    UnclearSigns,
    /// It lists what a customer owes a supplier, and looks much like a card's statement.
    StatementOfAccount,
}

/// What the file shows beyond the rows of one account.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) section: &'a Section,
    /// Its name or its title speaks of a credit card.
    pub(super) is_named_card: bool,
    /// One of its accounts has a negative amount.
    pub(super) has_negatives: bool,
}

const POSITIVE_IS_RECEIVED: &str = "Its positive amounts were taken as money received.";
/// Headings of money out that, unlike "Debit", mean the same from the bank's side and the owner's.
const PLAIN_DIRECTIONS: &str =
    "paidout moneyout out outflow withdrawal withdrawals ausgang uscite af";
const PURCHASES_ARE_POSITIVE: &str =
    "It was read as a card's statement, on which positive amounts are purchases.";

/// The amounts with the owner's signs, where each can be told.
struct Settled {
    amounts: Vec<Option<Decimal>>,
    assumed: Option<&'static str>,
}

/// Adds the `entries`, which are in order, to the draft with the owner's signs.
pub(super) fn settle(
    context: Context,
    entries: Vec<Entry>,
    draft: &mut Draft,
) -> Result<(), Refusal> {
    let section = context.section;
    let is_card = is_card(context, &entries);
    let invoices = entries.iter().filter(|entry| words::begins_with_invoice(&entry.row.text));
    let lists_invoices = invoices.count() * 3 >= entries.len() && section.source != Source::Owner;
    let settled = amounts(context, is_card, &entries, draft.statement.opening);
    let Some(Settled { amounts, assumed }) = settled else {
        draft.statement.transactions = entries.into_iter().map(|entry| entry.row).collect();
        return Err(Refusal::UnclearSigns);
    };
    let mut kept = Vec::new();
    for (mut entry, amount) in entries.into_iter().zip(amounts) {
        match amount {
            Some(amount) => {
                entry.row.amount = amount;
                kept.push(entry);
            }
            None => draft.leave_out(entry.row.line, Some(entry.row.date), NO_DIRECTION),
        }
    }
    let links = Links::of(&kept);
    let statement = &mut draft.statement;
    statement.assumed = assumed.map(String::from);
    statement.transactions = kept.into_iter().map(with_party).collect();

    // A card's balance is often what the owner owes, which is negative from the owner's side.
    let moved = net_sum(&statement.transactions);
    let stated = statement.opening.zip(statement.closing).filter(|_| !moved.is_zero());
    let is_plain =
        section.columns.named(PLAIN_DIRECTIONS).is_some() && section.columns.are_two_sided();
    let runs_backwards = links.inverse > links.direct && (is_card || !is_plain);
    let is_debt = runs_backwards
        || is_card && stated.is_some_and(|(opening, closing)| opening - moved == closing)
        || assumed == Some(PURCHASES_ARE_POSITIVE) && stated.is_none() && links.direct == 0;
    if is_debt && lists_invoices {
        return Err(Refusal::StatementOfAccount);
    }
    // In the owner's own ledger a debit raises the balance too, and there it is money received.
    if runs_backwards && !is_card && section.source != Source::Owner {
        return Err(Refusal::UnclearSigns);
    }
    if is_debt {
        let running = statement.transactions.iter_mut().map(|row| &mut row.balance);
        for balance in running.chain([&mut statement.opening, &mut statement.closing]).flatten() {
            *balance = Decimal::ZERO - *balance;
        }
    }
    Ok(())
}

fn with_party(entry: Entry) -> Transaction {
    // Where there is only one such column, banks put the other side into it whichever way it went.
    let other_side = match entry.row.amount > Decimal::ZERO {
        true => entry.payer.or(entry.payee),
        false => entry.payee.or(entry.payer),
    };
    Transaction { party: other_side.or(entry.row.party), ..entry.row }
}

fn folded_text(entry: &Entry) -> String {
    fold(&entry.row.text) + &fold(entry.row.party.as_deref().unwrap_or_default())
}

fn is_card(context: Context, entries: &[Entry]) -> bool {
    let columns = &context.section.columns;
    // A current account may name the debit card that was used, and it pays the bills of cards.
    if columns.has(Role::PartyAccount) {
        return false;
    }
    let has_card_column = columns.has(Role::Card) && !columns.has(Role::Balance);
    let signs_where = |test: fn(&str) -> bool| {
        let found = entries.iter().filter(|entry| test(&folded_text(entry)));
        Signs::of(found.map(|entry| entry.row.amount))
    };
    let is_repaid = || {
        let others = signs_where(|text| {
            !words::is_card_repayment(text) && !words::is_payment_received(text)
        });
        let is_mostly_positive = others.positive > others.negative * 2;
        signs_where(words::is_card_repayment).positive > 0
            || signs_where(words::is_card_repayment).negative > 0 && is_mostly_positive
            // Only a card's issuer, or a supplier, writes a payment received as negative.
            || signs_where(words::is_payment_received).negative > 0
                && signs_where(words::is_payment_received).positive == 0
                && is_mostly_positive
    };
    let has_positive_purchases = || {
        let purchases = signs_where(|text| words::flow_on_card(text) == Some(Flow::Out));
        has_card_dates(context.section) && purchases.positive > 0 && purchases.negative == 0
    };
    context.is_named_card || has_card_column || is_repaid() || has_positive_purchases()
}

/// Cards' exports have a day of purchase and a day of booking, and no balance. Few others do.
fn has_card_dates(section: &Section) -> bool {
    let has = |role| section.columns.has(role);
    has(Role::Date)
        && has(Role::BookingDate)
        && ![Role::Balance, Role::ValueDate, Role::PartyAccount, Role::Status].into_iter().any(has)
}

fn amounts(
    context: Context,
    is_card: bool,
    entries: &[Entry],
    opening: Option<Decimal>,
) -> Option<Settled> {
    let section = context.section;
    let by = |convention: Convention, unmarked: Option<Flow>| {
        let amount = |entry: &Entry| {
            let mark = entry.mark.or(unmarked.filter(|_| !entry.has_unknown_mark));
            convention.apply(entry.row.amount, mark)
        };
        Settled { amounts: entries.iter().map(amount).collect(), assumed: None }
    };
    let columns = &section.columns;
    if matches!(section.source, Source::PayPal | Source::Stripe) || !columns.has(Role::Amount) {
        return Some(by(Convention::Signed, None));
    }
    let signs = Signs::of(entries.iter().map(|entry| entry.row.amount));
    let marks = entries.iter().map(|entry| (entry.row.amount, entry.mark));
    let marked = Convention::shown_by(marks);
    let has_unknown_marks = entries.iter().any(|entry| entry.has_unknown_mark);

    if signs.negative == 0 && (marked.is_none() || has_unknown_marks) {
        let changes = running::signs(entries, opening);
        let shown = Signs::of(changes.iter().flatten().copied());
        if shown.negative > 0 && (shown.negative + shown.positive) * 2 >= entries.len() {
            let amount = |(change, entry): (Option<Decimal>, &Entry)| match is_card {
                true => entry.mark.map(|mark| mark.signed(entry.row.amount)),
                false => change.or(entry.mark.map(|mark| mark.signed(entry.row.amount))),
            };
            let amounts = changes.into_iter().zip(entries).map(amount).collect();
            return Some(Settled { amounts, assumed: None });
        }
    }
    match marked {
        // Among unknown marks, a known one may mean something else: C is also Spanish for a charge.
        Some(Convention::Marked) if has_unknown_marks && columns.has(Role::Indicator) => None,
        Some(Convention::Marked) => {
            // Some banks mark only the credits, and some only the debits.
            let has = |flow| entries.iter().any(|entry| entry.mark == Some(flow));
            let unmarked = match (has(Flow::In), has(Flow::Out)) {
                (true, false) => Some(Flow::Out),
                (false, true) => Some(Flow::In),
                _ => None,
            };
            let is_by_type = columns.has(Role::Type) && !columns.has(Role::Indicator);
            Some(by(Convention::Marked, unmarked.filter(|_| !is_by_type)))
        }
        Some(convention) => Some(by(convention, None)),
        None if signs.positive + signs.negative == 0 => Some(by(Convention::Signed, None)),
        None if is_card => match on_card(entries, signs)? {
            Convention::Inverted => Some(Settled {
                assumed: Some(PURCHASES_ARE_POSITIVE),
                ..by(Convention::Inverted, None)
            }),
            convention => Some(by(convention, None)),
        },
        None => {
            // With no negative amount, only a rising balance shows that all of it came in.
            let rises = running::signs(entries, opening).iter().flatten().next().is_some();
            let is_signed = context.has_negatives
                || rises
                || section.source == Source::Owner && !columns.has(Role::Indicator)
                || columns.has(Role::PartyAccount) && !has_marks_column(section);
            // A card's statement is mostly positive too, if it writes purchases so.
            let may_be_card = signs.positive > signs.negative
                && section.source != Source::Owner
                && ![Role::Balance, Role::ValueDate, Role::PartyAccount]
                    .into_iter()
                    .any(|it| columns.has(it))
                && !entries.iter().any(|entry| words::is_bank_jargon(&folded_text(entry)));
            if !is_signed || may_be_card && has_card_dates(section) {
                return None;
            }
            let assumed = may_be_card.then_some(POSITIVE_IS_RECEIVED);
            Some(Settled { assumed, ..by(Convention::Signed, None) })
        }
    }
}

/// Whether a column that was not understood may give the direction of unsigned amounts.
fn has_marks_column(section: &Section) -> bool {
    let headings = &section.columns.headings;
    let is_mark = |text: &String| words::mark(text).is_some();
    let marked_columns = |row: &ngari_documents::Row| {
        row.cells
            .iter()
            .zip(headings)
            .any(|(text, heading)| heading.role.is_none() && is_mark(text))
    };
    section.columns.has(Role::Indicator) || section.rows.iter().take(200).any(marked_columns)
}

/// Words such as "refund" decide. Without them, most rows of a card are purchases.
fn on_card(entries: &[Entry], signs: Signs) -> Option<Convention> {
    let suggested =
        |entry: &Entry| Some(words::flow_on_card(&folded_text(entry))?.signed(entry.row.amount));
    // Each of these is positive if the written sign agrees with the words.
    let agreement = Signs::of(entries.iter().filter_map(suggested));
    let clear = |signed: usize, inverted: usize| {
        if signed > inverted * 2 {
            Some(Convention::Signed)
        } else {
            (inverted > signed * 2).then_some(Convention::Inverted)
        }
    };
    match (clear(agreement.positive, agreement.negative), clear(signs.negative, signs.positive)) {
        (Some(words), Some(most)) if words != most && entries.len() > 3 => None,
        (words, most) => words.or(most),
    }
}
