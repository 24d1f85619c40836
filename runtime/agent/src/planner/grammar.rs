//! The grammar under which the model writes, made from the table of tools and the request's scope.

use super::plan::REPLY;
use super::scope::Scope;
use crate::tools::{Kind, Planned, TOOLS, Tool};

const FIXED: &str = r#"
start: reply | call ("\n" call){0,2}
content: term (" + " term){0,2}
term: TEXT | result
LETTER: /[^"\\0-9\x00-\x1f]/ | "\\n" | "\\\""
UNIT: "week" | "month" | "quarter" | "year"
MONTH: "January" | "February" | "March" | "April" | "May" | "June" | "July" | "August" | "September" | "October" | "November" | "December"
DAY: "Monday" | "Tuesday" | "Wednesday" | "Thursday" | "Friday" | "Saturday" | "Sunday"
NAMED: "last "? DAY | "first half of " MONTH | "second half of " MONTH | "today" | "yesterday" | "all time" | ("this " | "last ") UNIT | UNIT " before last" | "last " COUNT (" days" | " weeks" | " months") | COUNT (" weeks" | " months") " ago"
PERIOD: "\"" (NAMED | "since " POINT | POINT (" to " POINT)?) "\""
"#;

pub(super) fn lark(scope: &Scope) -> String {
    let results = TOOLS.iter().filter(|tool| tool.gives_content());
    let mut rules = vec![
        format!("reply: \"{REPLY}(\" TEXT \")\""),
        format!("call: {}", either(TOOLS.iter().map(|tool| tool.name.into()))),
        format!("result: {}", either(results.map(|tool| tool.name.into()))),
        format!(
            "RECIPIENT: \"\\\"\" ({}) \"\\\"\"",
            literals(scope.addresses.iter().chain(&["me"]))
        ),
        format!("COUNT: {}", literals(counts(scope))),
        format!("POINT: {}", point(scope)),
    ];
    rules.extend(TOOLS.iter().map(|tool| call(tool)));
    rules.push(match scope.figures.is_empty() {
        true => r#"TEXT: "\"" LETTER+ "\"""#.into(),
        false => format!(
            "TEXT: \"\\\"\" (FIGURE | FIGURE? (LETTER+ FIGURE?)+) \"\\\"\"\nFIGURE: {}",
            literals(&scope.figures)
        ),
    });
    FIXED.to_owned() + &rules.join("\n")
}

fn call(tool: &Tool) -> String {
    let symbol = |kind| match kind {
        Kind::Recipient => "RECIPIENT",
        Kind::Period | Kind::Date => "PERIOD",
        Kind::Text => "TEXT",
        Kind::Content => "content",
    };
    let in_order: Vec<_> = tool.planned(Planned::InOrder).map(|p| symbol(p.kind)).collect();
    let optional = tool
        .planned(Planned::Optional)
        .map(|p| format!("(\", {}=\" {})? ", p.name, symbol(p.kind)));
    format!(
        "{0}: \"{0}(\" {1} {2}\")\"",
        tool.name,
        in_order.join(" \", \" "),
        optional.collect::<String>()
    )
}

/// A month, quarter, year or day. The model does not know today's date, so it may write only the
/// years and days that the request holds. Code works out the rest.
fn point(scope: &Scope) -> String {
    let parts = scope.figures.iter().flat_map(|figure| figure.split(|c: char| !c.is_ascii_digit()));
    let within = |range: std::ops::RangeInclusive<u32>| {
        let numbers =
            parts.clone().filter_map(|part| part.parse().ok()).filter(|n| range.contains(n));
        Some(literals(numbers.collect::<Vec<u32>>())).filter(|choices| !choices.is_empty())
    };
    let day = within(1..=31).map(|days| format!("(({days}) \" \")? ")).unwrap_or_default();
    let years = within(1900..=2199);
    let year = years.as_ref().map(|years| format!(" (\" \" ({years}))?")).unwrap_or_default();
    let dates = scope
        .figures
        .iter()
        .filter(|figure| figure.len() == 10 && figure.parse::<jiff::civil::Date>().is_ok());
    let named = [format!("{day}MONTH{year}"), format!("/Q[1-4]/{year}"), literals(dates)];
    either(named.into_iter().chain(years).filter(|choice| !choice.is_empty()))
}

/// The request's own numbers, and those that it may have in words, such as "a fortnight".
fn counts(scope: &Scope) -> impl Iterator<Item = u16> {
    let own = scope.figures.iter().filter_map(|figure| figure.parse().ok());
    (2..=12).chain([14, 30]).chain(own)
}

fn either(choices: impl Iterator<Item = String>) -> String {
    choices.collect::<Vec<_>>().join(" | ")
}

/// Lark writes a literal as JSON does, so a request's text stays text in the grammar.
fn literals(texts: impl IntoIterator<Item = impl ToString>) -> String {
    either(texts.into_iter().map(|text| serde_json::Value::from(text.to_string()).to_string()))
}
