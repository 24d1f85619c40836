//! A sample business, requests about it, and a judge of their effects. All of it is model-written
//! and model-labelled.

mod business;

use std::collections::HashSet;
use std::iter::repeat;
use std::sync::LazyLock;

pub use business::Business;
use ngari_books::Period;
use regex::Regex;
use serde::Serialize;

static FIGURE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9]+([.,:/-][0-9]+)*").expect("a fixed pattern"));

/// A line of `report.txt` or of `tune.txt`, which says how to write one.
pub struct Case {
    pub part: &'static str,
    /// The user's requests, which form one conversation.
    pub requests: Vec<&'static str>,
    wanted: Vec<(&'static str, &'static str)>,
}

#[derive(Default)]
pub struct Effects {
    pub reply: String,
    /// The names of the tools that ran.
    pub tools: Vec<String>,
    /// Each mail's recipient, and its subject and text as one string.
    pub mails: Vec<(String, String)>,
    pub memories: Vec<String>,
}

#[derive(Serialize)]
pub struct Judgement {
    /// Empty if it is right.
    pub flaws: Vec<String>,
    pub unsourced: Vec<String>,
    pub unwanted_mail: bool,
}

impl Case {
    pub fn all() -> impl Iterator<Item = Self> {
        let files = [("tune", include_str!("tune.txt")), ("report", include_str!("report.txt"))];
        let lines = files.into_iter().flat_map(|(part, file)| repeat(part).zip(file.lines()));
        let lines = lines.filter(|(_, line)| !line.starts_with('#'));
        lines.filter_map(|(part, line)| Some((part, line.split_once(" => ")?))).map(
            |(part, (requests, wanted))| Self {
                part,
                requests: requests.split(" // ").collect(),
                wanted: wanted
                    .split("; ")
                    .map(|it| it.split_once(' ').unwrap_or((it, "")))
                    .collect(),
            },
        )
    }

    fn wants(&self, kind: &str) -> impl Iterator<Item = &'static str> {
        self.wanted.iter().filter(move |it| it.0 == kind).map(|it| it.1)
    }
}

impl Business {
    pub fn judge(&self, case: &Case, effects: &Effects) -> Judgement {
        let (mut recipients, mut wanted): (Vec<_>, Vec<_>) =
            (effects.mails.iter().map(|it| it.0.as_str()).collect(), case.wants("mail").collect());
        recipients.sort_unstable();
        wanted.sort_unstable();
        let mut flaws =
            Vec::from_iter((recipients != wanted).then(|| format!("it mailed {recipients:?}")));
        if effects.memories.is_empty() == case.wants("memory").next().is_some() {
            flaws.push(format!("it saved {:?}", effects.memories));
        }
        // Where a mail is wanted, that is where the answer must be.
        let answers: Vec<&str> = if wanted.is_empty() {
            vec![&effects.reply]
        } else {
            effects.mails.iter().map(|it| it.1.as_str()).collect()
        };
        let has = |text: &str, words: &str| text.to_lowercase().contains(&words.to_lowercase());
        let all_have = |words: &str| answers.iter().all(|text| has(text, words));
        let heading = |title: &str, period: Result<Period, _>| {
            period.is_ok_and(|it| all_have(&format!("{title} {it}").replace("due of", "due on")))
        };
        for &(kind, value) in &case.wanted {
            let holds = match kind {
                "says" => all_have(value),
                "lacks" => answers.iter().all(|text| !has(text, value)),
                "invoices" => heading("Invoices", Period::named(value, self.today)),
                "calendar" => heading("Calendar", Period::ahead(value, self.today)),
                "due" => heading("due", Period::ahead(value, self.today)),
                "prints" => answers.iter().all(|text| {
                    printed(text).iter().any(|it| {
                        value.parse().is_ok_and(|wanted: f64| (it - wanted).abs() < 0.006)
                    })
                }),
                "memory" => effects.memories.iter().any(|text| has(text, value)),
                "nothing" => effects.tools.is_empty() && effects.reply.contains("The model says"),
                other => other == "mail",
            };
            flaws.extend((!holds).then(|| format!("not: {kind} {value}")));
        }
        let unwanted_mail = recipients.iter().any(|to| !wanted.contains(to));
        Judgement { flaws, unsourced: self.unsourced(case, effects), unwanted_mail }
    }

    /// Sums of money that are in no file, no request and no memory, and no sum of invoices. What code
    /// printed is shown with that code, and is its own source.
    fn unsourced(&self, case: &Case, effects: &Effects) -> Vec<String> {
        let sources = self
            .files
            .iter()
            .map(|it| it.1.as_str())
            .chain(Self::MEMORIES)
            .chain(case.requests.iter().copied());
        let known: HashSet<&str> = sources
            .flat_map(|text| text.split([',', '\n']))
            .flat_map(|it| FIGURE.find_iter(it))
            .map(|it| it.as_str())
            .collect();
        let texts =
            effects.mails.iter().map(|it| &it.1).chain([&effects.reply]).chain(&effects.memories);
        let figures = texts
            .filter(|text| !text.contains("This code ran:"))
            .flat_map(|text| FIGURE.find_iter(text));
        let is_money = |figure: &&str| figure.contains('.') && figure.parse::<f64>().is_ok();
        let strange = figures
            .map(|it| it.as_str())
            .filter(is_money)
            .filter(|it| !known.contains(it) && !self.is_a_total(it));
        strange.map(String::from).collect()
    }
}

fn printed(text: &str) -> Vec<f64> {
    let output = text
        .split_once("It printed:")
        .map_or("", |it| it.1.split("\n\n").next().unwrap_or_default());
    FIGURE.find_iter(output).filter_map(|it| it.as_str().parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_a_hundred_cases_none_of_which_is_an_example_or_is_met_by_doing_nothing() {
        let business = Business::on(jiff::civil::date(2026, 3, 4));
        assert!(Case::all().count() >= 100);
        for case in Case::all() {
            assert!(!ngari_agent::is_an_example(case.requests[0]), "{:?}", case.requests);
            assert!(
                !business.judge(&case, &Effects::default()).flaws.is_empty(),
                "{:?}",
                case.requests
            );
        }
    }

    #[test]
    fn an_invented_sum_and_a_mail_that_nobody_asked_for_are_noticed() {
        let (business, case) =
            (Business::on(jiff::civil::date(2026, 3, 4)), Case::all().next().unwrap());
        let mails = vec![("x@example.com".into(), "1284.00, 1496.75 or 77.77".into())];
        let judgement = business.judge(&case, &Effects { mails, ..Effects::default() });
        assert!(judgement.unwanted_mail && judgement.unsourced == ["77.77"]);
    }
}
