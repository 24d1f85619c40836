//! Statements that are tables: CSV files and the sheets of workbooks.
//!
//! A table is cut into sections by its headings, and a section is recognised as a statement or not.
//! Its rows are then read as they are written, sorted into accounts, put in order and given signs.

mod columns;
mod dates;
mod figures;
mod headings;
mod headless;
mod paypal;
mod preamble;
mod recognition;
mod rows;
mod running;
mod sections;
mod signs;
mod stripe;
mod words;

use std::collections::HashMap;

use ngari_books::statement::AccountKind;
use ngari_books::{DoubtKind, Hints, LeftOut, Reading};
use ngari_documents::{Delimited, Row};
use rust_decimal::Decimal;

use super::checks::{Draft, completed, left_out};
use super::values::joined;
use dates::Days;
use headings::Role;
use preamble::Preamble;
use rows::{Account, Entry, Outcome, RowReader};
use sections::{Section, Source};
use signs::{Context, Refusal};
use words::Summary;

/// Returns `None` if the table is no statement.
pub(crate) fn read(name: &str, table: &Delimited, hints: &Hints) -> Option<Reading> {
    let file = name.rsplit('/').next().unwrap_or(name);
    let mut sections = sections::of(table, hints);
    let mut is_statement = false;
    for section in &mut sections {
        let dated: Vec<&Row> = section.dated_rows().collect();
        is_statement |= recognition::is_statement(section, &dated, file);
        let mut columns = section.columns.clone();
        columns.refine(&dated);
        section.columns = columns;
    }
    if !is_statement {
        return None;
    }
    let mut reading = Reading::default();
    for section in &sections {
        if section.source == Source::Headings && section.columns.has(Role::Bookkeeping) {
            let line = section.rows.first().map(|row| row.line as u32);
            let cause = "the table that begins here is not part of the statement above it";
            reading.left_out.push(left_out(line, cause, None));
        } else {
            read_section(section, file, hints, &mut reading);
        }
    }
    Some(completed(reading))
}

/// The payments of one account in one currency.
#[derive(Default)]
struct Group {
    account: Account,
    entries: Vec<Entry>,
}

/// An opening or closing balance, with the account that its row names.
struct StatedBalance {
    summary: Summary,
    value: Decimal,
    account: Option<Account>,
}

/// What the rows of a section hold.
#[derive(Default)]
struct Contents {
    groups: Vec<Group>,
    balances: Vec<StatedBalance>,
    unread: Vec<LeftOut>,
}

fn read_section(section: &Section, file: &str, hints: &Hints, reading: &mut Reading) {
    let days = match Days::of(section, hints) {
        Ok(days) => days,
        Err(unclear) => return reading.left_out.push(unclear),
    };
    let preamble = Preamble::of(&section.preamble, &days);
    let reader = RowReader::new(section, &days, preamble.currency.as_ref(), hints);
    let Contents { groups, balances, mut unread } = contents(section, &reader);
    let mut titles = section.preamble.iter().flat_map(|row| &row.cells);
    let is_named_card = words::names_card(file) || titles.any(|text| words::names_card(text));
    let mut amounts = groups.iter().flat_map(|group| &group.entries).map(|entry| entry.row.amount);
    let has_negatives = amounts.any(|amount| amount < Decimal::ZERO);
    let context = Context { section, is_named_card, has_negatives };
    let is_alone = groups.len() == 1;

    for Group { account, mut entries } in groups {
        let mut draft = Draft::new(&section.key);
        if is_alone {
            draft.unread = std::mem::take(&mut unread);
        }
        let is_newest_first =
            entries.first().map(|it| it.row.date) > entries.last().map(|it| it.row.date);
        let stated = |summary| {
            let own = balances.iter().filter(|balance| {
                balance.summary == summary
                    && (is_alone
                        || balance.account.as_ref().map(Account::key) == Some(account.key()))
            });
            // Each page may carry a balance forward, and only the outermost ones are the statement's.
            let mut values = own.map(|balance| balance.value);
            if (summary == Summary::Opening) == is_newest_first {
                values.next_back()
            } else {
                values.next()
            }
        };
        let service = match section.source {
            Source::PayPal => Some("PayPal"),
            Source::Stripe => Some("Stripe"),
            Source::Headings | Source::Values | Source::Owner => None,
        };
        let statement = &mut draft.statement;
        statement.opening = stated(Summary::Opening);
        statement.closing = stated(Summary::Closing);
        statement.kind = service.map_or(AccountKind::Bank, |_| AccountKind::Processor);
        statement.account = account.number.or(preamble.account.clone());
        statement.name = service.map(String::from).or(account.name).or(preamble.name.clone());
        statement.currency = account.currency;
        (statement.from, statement.to) = (preamble.from, preamble.to);

        running::put_in_order(&mut entries);
        // The banks that head their dates so charge a fee on top of the amount.
        let charges_on_top = section.columns.named("completeddate datecompletedutc").is_some();
        if service.is_none() && !running::are_fees_apart(&entries).unwrap_or(charges_on_top) {
            entries.iter_mut().for_each(|entry| entry.row.fee = Decimal::ZERO);
            running::put_in_order(&mut entries);
        }
        match signs::settle(context, entries, &mut draft) {
            Ok(()) => {
                let notes = draft.statement.assumed.as_deref().into_iter().chain(days.assumed);
                draft.statement.assumed = Some(joined(notes)).filter(|notes| !notes.is_empty());
                draft.finish(reading);
            }
            Err(Refusal::UnclearSigns) => {
                let cause =
                    "the statement does not show which of its amounts are money in and money out";
                draft.refuse(cause, reading);
            }
            Err(Refusal::StatementOfAccount) => {
                let cause =
                    "it is a statement of account, which only lists invoices and their payments";
                let mut whole =
                    left_out(None, cause, draft.statement.transactions.iter().map(|row| row.date));
                whole.doubt.kind = DoubtKind::NoInvoice;
                reading.left_out.push(whole);
            }
        }
    }
    reading.left_out.append(&mut unread);
}

/// Whether the row is a title, and if so whether it stands above rows that are not yet booked.
fn title_is_pending(row: &Row) -> Option<bool> {
    let (title, rest) = row.cells.split_first()?;
    let is_title = rest.iter().all(String::is_empty)
        && title.split(' ').count() <= 4
        && !title.contains(|c: char| c.is_ascii_digit());
    is_title.then(|| words::is_unbooked(title))
}

fn contents(section: &Section, reader: &RowReader) -> Contents {
    let mut contents = Contents::default();
    for row in &section.preamble {
        let summary = row.cells.iter().find_map(|text| words::summary(text));
        if let Some(Outcome::Balance(summary, value)) =
            summary.map(|summary| reader.stated_balance(row, summary, false))
        {
            contents.balances.push(StatedBalance { summary, value, account: None });
        }
    }
    let mut positions = HashMap::new();
    let mut latest = None;
    let mut is_pending = section.preamble.last().and_then(title_is_pending).unwrap_or(false);
    for row in &section.rows {
        is_pending = title_is_pending(row).unwrap_or(is_pending);
        if is_pending {
            continue;
        }
        let line = Some(row.line as u32);
        let above: Option<usize> = latest.take();
        match reader.read(row) {
            Ok(Outcome::Payment(account, entry)) => {
                let refund = reader.refund(row, &account, &entry).unwrap_or_else(|cause| {
                    contents.unread.push(left_out(line, cause, reader.day(row)));
                    None
                });
                let position = *positions.entry(account.key()).or_insert_with(|| {
                    contents.groups.push(Group { account, entries: Vec::new() });
                    contents.groups.len() - 1
                });
                contents.groups[position].entries.extend([*entry].into_iter().chain(refund));
                latest = Some(position);
            }
            Ok(Outcome::Balance(summary, value)) => {
                let account = reader.account(row).ok();
                contents.balances.push(StatedBalance { summary, value, account });
            }
            Ok(Outcome::Continuation(more)) => {
                if let Some(entry) = above.and_then(|at| contents.groups[at].entries.last_mut()) {
                    entry.row.text = joined([entry.row.text.as_str(), more.as_str()]);
                }
                latest = above;
            }
            Ok(Outcome::Nothing) => {}
            Err(cause) => contents.unread.push(left_out(line, cause, reader.day(row))),
        }
    }
    contents
}
