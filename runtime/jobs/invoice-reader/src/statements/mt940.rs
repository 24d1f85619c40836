//! SWIFT MT940: messages of numbered fields, each between an opening and a closing balance.

use std::sync::LazyLock;

use jiff::civil::Date;
use ngari_books::statement::Transaction;
use ngari_books::words::excerpt;
use ngari_books::{Currency, Reading};
use regex::Regex;
use rust_decimal::Decimal;

use super::checks::{Draft, completed};
use super::flow::Flow;
use super::mt940_details::Details;
use super::values::{joined, plain_number};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:.*\{4:)?:([0-9]{2}[A-Z]?|NS):"));
static BALANCE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([CD]) ?([0-9]{6}) ?([A-Z]{3})? ?([0-9]+(?:[,.][0-9]*)?)\s*$"));
/// Field 61: the value date, the booking day, the mark, a letter of the currency, the amount, the
/// type and the references.
static STATEMENT_LINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?s)^([0-9]{6})([0-9]{4}| {4})?(R?[CD])[A-Z]? ?([0-9]+(?:[,.][0-9]*)?)(?:[A-Z].{0,3}(.*))?$",
    )
});

struct Field<'a> {
    line: u32,
    tag: &'a str,
    /// Its lines, parted by line breaks.
    text: String,
}

/// Returns `None` if the text is not MT940.
pub(super) fn read(text: &str) -> Option<Reading> {
    if !text.contains(":25") {
        return None;
    }
    let fields = fields(text);
    let has = |tags: &[&str]| fields.iter().any(|field| tags.contains(&field.tag));
    if !has(&["25", "25P"]) || !has(&["60F", "60M", "61"]) {
        return None;
    }
    let mut reading = Reading::default();
    for message in fields.chunk_by(|_, next| next.tag != "20") {
        read_message(message, &mut reading);
    }
    Some(completed(reading))
}

fn fields(text: &str) -> Vec<Field<'_>> {
    let mut fields: Vec<Field> = Vec::new();
    let mut is_open = false;
    for (line, written) in (1..).zip(text.lines()) {
        // Some banks frame each message with control characters.
        let written = written.trim_matches(char::is_control);
        if let Some((start, [tag])) = TAG.captures(written).map(|found| found.extract()) {
            fields.push(Field { line, tag, text: written[start.len()..].into() });
            is_open = true;
        } else if written.trim_end() == "-" || written.starts_with("-}") {
            is_open = false;
        } else if let Some(field) = fields.last_mut().filter(|_| is_open) {
            field.text.push('\n');
            field.text.push_str(written);
        }
    }
    fields
}

struct Balance<'a> {
    amount: Decimal,
    day: Option<Date>,
    currency: Option<&'a str>,
}

impl<'a> Balance<'a> {
    fn parse(field: &'a Field) -> Option<Self> {
        let parts = BALANCE.captures(field.text.lines().next()?.trim())?;
        let flow = if &parts[1] == "C" { Flow::In } else { Flow::Out };
        Some(Self {
            amount: flow.signed(plain_number(&parts[4])?),
            day: day(&parts[2]),
            currency: parts.get(3).map(|code| code.as_str()),
        })
    }
}

fn read_message(fields: &[Field], reading: &mut Reading) {
    let tagged = |start: &'static str| fields.iter().filter(move |it| it.tag.starts_with(start));
    if tagged("6").next().is_none() {
        return;
    }
    let opening = tagged("60").next().and_then(Balance::parse);
    let closing = tagged("62").next_back().and_then(Balance::parse);
    let mut draft = Draft::new("mt940");
    for entry in fields.chunk_by(|_, next| matches!(next.tag, "86" | "NS")) {
        if entry[0].tag == "61" {
            match transaction(entry) {
                Some(row) => draft.statement.transactions.push(row),
                None => {
                    let date = entry[0].text.get(..6).and_then(day);
                    let cause = "its date, direction or amount cannot be read";
                    draft.leave_out(entry[0].line, date, cause);
                }
            }
        }
    }
    let (Some(opening), Some(closing)) = (opening, closing) else {
        let cause = "the statement lacks its opening or closing balance, so it may be incomplete";
        return draft.refuse(cause, reading);
    };
    let code = opening.currency.or(closing.currency);
    let account = tagged("25").next().and_then(|field| field.text.lines().next()).map(str::trim);
    let statement = &mut draft.statement;
    statement.account =
        account.map(|it| excerpt(code.and_then(|code| it.strip_suffix(code)).unwrap_or(it).trim()));
    statement.currency = code.and_then(Currency::from_code);
    statement.opening = Some(opening.amount);
    statement.closing = Some(closing.amount);
    statement.to = closing.day;
    // Most banks date the opening balance on the last day of the statement before.
    statement.from = opening.day.and_then(|day| day.tomorrow().ok()).min(closing.day);
    match (code, statement.currency) {
        (Some(code), None) => {
            draft.refuse(format!("its currency \"{code}\" is not known"), reading)
        }
        _ => draft.finish(reading),
    }
}

/// Reads a field 61 with the fields that describe it.
fn transaction(entry: &[Field]) -> Option<Transaction> {
    let parts = STATEMENT_LINE.captures(entry[0].text.trim())?;
    let value_day = day(&parts[1])?;
    let date = match parts.get(2).map(|it| it.as_str().trim()).filter(|it| !it.is_empty()) {
        Some(month_and_day) => booking_day(month_and_day, value_day).unwrap_or(value_day),
        None => value_day,
    };
    // The reversal of a debit brings money back.
    let flow = if matches!(&parts[3], "C" | "RD") { Flow::In } else { Flow::Out };
    let rest = parts.get(5).map_or("", |it| it.as_str());
    let (references, supplement) = rest.split_once('\n').unwrap_or((rest, ""));
    let reference = references.split("//").next().unwrap_or_default().trim();
    let reference = if matches!(reference, "NONREF" | "EREF" | "KREF+") { "" } else { reference };
    let description: Vec<&str> = entry[1..].iter().map(|field| field.text.as_str()).collect();
    let details = Details::parse(&description.join("\n"));
    Some(Transaction {
        line: entry[0].line,
        date,
        amount: flow.signed(plain_number(&parts[4])?),
        party: details.party,
        account: details.account,
        text: joined([details.text.as_str(), reference, supplement]),
        ..Transaction::default()
    })
}

/// Reads YYMMDD. Banks that count thirty days to each month also write the 30th of February.
fn day(written: &str) -> Option<Date> {
    let part = |at: usize| written.get(at..at + 2)?.parse::<i8>().ok();
    let year = i16::from(part(0)?);
    let year = year + if year < 80 { 2000 } else { 1900 };
    match (part(2)?, part(4)?) {
        (2, 29 | 30) => Some(Date::new(year, 2, 1).ok()?.last_of_month()),
        (month, day) => Date::new(year, month, day).ok(),
    }
}

/// The booking day has no year, and may lie on the other side of New Year from the value date.
fn booking_day(month_and_day: &str, value_day: Date) -> Option<Date> {
    let (month, day) = (month_and_day[..2].parse().ok()?, month_and_day[2..].parse().ok()?);
    let years = value_day.year() - 1..=value_day.year() + 1;
    let days = years.filter_map(|year| Date::new(year, month, day).ok());
    days.min_by_key(|day| day.duration_since(value_day).abs())
}
