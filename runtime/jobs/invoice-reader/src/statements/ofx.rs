//! OFX and QFX.
//!
//! Version 1 is SGML, where a value needs no end tag, and many files of version 2 are no valid XML
//! either. Both are therefore read as a flat list of tags, each with the text that follows it.

use std::sync::LazyLock;

use ngari_books::amount::Amount;
use ngari_books::statement::Transaction;
use ngari_books::words::excerpt;
use ngari_books::{Currency, Reading};
use regex::{Captures, Regex};
use rust_decimal::Decimal;

use super::checks::{Draft, completed, refusal};
use super::flow::{Convention, Flow, NO_DIRECTION};
use super::values::{LineCounter, is_among, joined, leading_day, plain_number};

static TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)<!--.*?-->|<(/?[A-Za-z0-9._]+)[^<>]*>\s*(?:<!\[CDATA\[(.*?)\]\]>)?")
        .expect("a fixed pattern")
});

struct Tag<'a> {
    line: u32,
    /// In upper case, and with a `/` before it if it is an end tag.
    name: String,
    text: &'a str,
}

/// Returns `None` if the text is not OFX. Only a file that `is_named_so` may begin with other text.
pub(super) fn read(text: &str, is_named_so: bool) -> Option<Reading> {
    let start: String = text.trim_start().chars().take(4000).collect::<String>().to_uppercase();
    let begins_so = start.starts_with('<') || start.starts_with("OFXHEADER") || is_named_so;
    if !begins_so || !(start.contains("<OFX>") || start.contains("<OFX ")) {
        return None;
    }
    let tags = tags(text);
    let mut reading = Reading::default();
    let opens = |tag: &Tag| is_among(&tag.name, "STMTRS CCSTMTRS INVSTMTRS");
    let mut has_statement = false;
    for part in tags.chunk_by(|_, next| !opens(next)).filter(|part| opens(&part[0])) {
        has_statement = true;
        read_statement(part, &mut reading);
    }
    Some(if has_statement { completed(reading) } else { refusal("it is OFX with no statement") })
}

fn tags(text: &str) -> Vec<Tag<'_>> {
    let mut lines = LineCounter::new(text);
    let mut found = TAG.captures_iter(text).peekable();
    let mut tags = Vec::new();
    while let Some(tag) = found.next() {
        let (Some(whole), Some(name)) = (tag.get(0), tag.get(1)) else { continue };
        let end = found.peek().and_then(|next| next.get(0)).map_or(text.len(), |next| next.start());
        tags.push(Tag {
            line: lines.line_at(whole.start()),
            name: name.as_str().to_ascii_uppercase(),
            text: tag.get(2).map_or(&text[whole.end()..end], |data| data.as_str()).trim(),
        });
    }
    tags
}

/// The first value of that name which is not empty.
fn value<'a>(tags: &[Tag<'a>], name: &str) -> Option<&'a str> {
    tags.iter().find(|tag| tag.name == name && !tag.text.is_empty()).map(|tag| tag.text)
}

/// The tags of the first aggregate of that name.
fn within<'t, 'a>(tags: &'t [Tag<'a>], name: &str) -> &'t [Tag<'a>] {
    let rest = &tags[tags.iter().position(|tag| tag.name == name).unwrap_or(tags.len())..];
    let end = rest.iter().position(|tag| tag.name.strip_prefix('/') == Some(name));
    &rest[..end.unwrap_or(rest.len())]
}

fn read_statement(tags: &[Tag], reading: &mut Reading) {
    let mut draft = Draft::new("ofx");
    let head = &tags[..tags.iter().position(|tag| tag.name == "STMTTRN").unwrap_or(tags.len())];
    let code = value(head, "CURDEF");
    let statement = &mut draft.statement;
    statement.currency = code.and_then(Currency::from_code);
    statement.account = value(head, "ACCTID").map(excerpt);
    statement.from = value(head, "DTSTART").and_then(leading_day);
    statement.to = value(head, "DTEND").and_then(leading_day);

    let mut marks = Vec::new();
    let parts = tags.chunk_by(|_, next| next.name != "STMTTRN");
    for part in parts.filter(|part| part[0].name == "STMTTRN") {
        let row = within(part, "STMTTRN");
        match transaction(row, code) {
            Ok(transaction) => {
                marks.push(mark(row));
                draft.statement.transactions.push(transaction);
            }
            Err(cause) => {
                draft.leave_out(row[0].line, value(row, "DTPOSTED").and_then(leading_day), cause);
            }
        }
    }
    settle_signs(&mut draft, &marks);

    // The balance is that of the day of the download, which may be long after the last row.
    let balance = within(tags, "LEDGERBAL");
    let balance_day = value(balance, "DTASOF").and_then(leading_day);
    if tags[0].name == "STMTRS" && balance_day.is_some() && balance_day == draft.statement.to {
        draft.statement.closing = value(balance, "BALAMT").and_then(amount);
    }
    let rows = &mut draft.statement.transactions;
    if rows.first().map(|row| row.date) > rows.last().map(|row| row.date) {
        rows.reverse();
    }

    let is_closed = |tag: &Tag| is_among(&tag.name, "/BANKTRANLIST /STMTRS /CCSTMTRS /OFX");
    if tags[0].name == "INVSTMTRS" {
        draft.refuse("it is the statement of an investment account, which is not read", reading);
    } else if !tags.iter().any(is_closed) {
        draft.refuse("the file ends in the middle of the statement", reading);
    } else if let (Some(code), None) = (code, draft.statement.currency) {
        draft.refuse(format!("its currency \"{}\" is not known", excerpt(code)), reading);
    } else {
        draft.finish(reading);
    }
}

fn transaction(row: &[Tag], currency: Option<&str>) -> Result<Transaction, String> {
    let date = value(row, "DTPOSTED").and_then(leading_day);
    let date = date.ok_or("it has no date that can be read")?;
    let amount = value(row, "TRNAMT").and_then(amount);
    let amount = amount.ok_or("it has no amount that can be read")?;
    // Under ORIGCURRENCY the amount has been converted, and under CURRENCY it has not.
    if let Some((own, account)) = value(within(row, "CURRENCY"), "CURSYM").zip(currency)
        && !own.eq_ignore_ascii_case(account)
    {
        return Err(format!(
            "its amount is in {}, and not in the account's currency",
            excerpt(own)
        ));
    }
    if value(row, "CORRECTFITID").is_some() {
        return Err("it corrects an earlier row, and corrections are not applied".into());
    }
    let texts = ["NAME", "EXTDNAME", "MEMO", "CHECKNUM", "REFNUM"].map(|name| value(row, name));
    let party = value(row, "NAME").or_else(|| value(row, "PAYEE"));
    Ok(Transaction {
        line: row[0].line,
        date,
        amount,
        party: party.map(|name| excerpt(&unescaped(name))),
        account: value(row, "ACCTID").map(excerpt),
        text: unescaped(&joined(texts.into_iter().flatten())),
        id: value(row, "FITID").map(|id| joined([id])),
        ..Transaction::default()
    })
}

/// The types that go only one way. A POS, ATM or XFER row may go either way.
fn mark(row: &[Tag]) -> Option<Flow> {
    match value(row, "TRNTYPE")?.to_uppercase().as_str() {
        "DEBIT" | "DIRECTDEBIT" => Some(Flow::Out),
        "CREDIT" | "DEP" | "DIRECTDEP" => Some(Flow::In),
        _ => None,
    }
}

/// The specification has the amount carry the sign, but some banks leave it out or turn it round.
fn settle_signs(draft: &mut Draft, marks: &[Option<Flow>]) {
    let rows = std::mem::take(&mut draft.statement.transactions);
    let written = || rows.iter().map(|row| row.amount).zip(marks.iter().copied());
    let has_positive_debit =
        written().any(|(amount, mark)| amount > Decimal::ZERO && mark == Some(Flow::Out));
    let convention = Convention::shown_by(written()).filter(|_| has_positive_debit);
    let convention = convention.unwrap_or(Convention::Signed);
    if convention != Convention::Signed {
        draft.statement.assumed =
            Some("Debits are written as positive, and count as spent.".into());
    }
    for (row, mark) in rows.into_iter().zip(marks) {
        match convention.apply(row.amount, *mark) {
            Some(amount) => draft.statement.transactions.push(Transaction { amount, ..row }),
            None => draft.leave_out(row.line, Some(row.date), NO_DIRECTION),
        }
    }
}

/// The specification allows a decimal comma and no grouping, but some banks group all the same.
fn amount(written: &str) -> Option<Decimal> {
    match written.rsplit_once(',') {
        Some((_, end)) if end.len() == 3 && !written.contains('.') => None,
        _ if written.contains(char::is_alphabetic) => None,
        _ => plain_number(written).or_else(|| Some(Amount::parse(written)?.figure())),
    }
}

fn unescaped(text: &str) -> String {
    static ENTITY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"&(#?[0-9A-Za-z]+);").expect("a fixed pattern"));
    let character = |entity: &Captures| {
        let code = match &entity[1] {
            "amp" => Some('&'),
            "lt" => Some('<'),
            "gt" => Some('>'),
            "quot" => Some('"'),
            "apos" => Some('\''),
            "nbsp" => Some(' '),
            other => other.strip_prefix('#').and_then(|code| char::from_u32(code.parse().ok()?)),
        };
        code.filter(|c| !c.is_control()).map_or_else(|| entity[0].to_owned(), String::from)
    };
    ENTITY.replace_all(text, character).into_owned()
}
