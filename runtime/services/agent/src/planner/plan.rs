//! The language of plans, such as `send_email("me", "Here it is." + invoice_summary("last week"))`.

use crate::tools::{self, Argument, Call, Kind, Parameter, Planned, Tool};

/// The model's way to answer in words alone.
pub(super) const REPLY: &str = "reply";
const MAX_CALLS: usize = 12;

/// What is wrong with a model's answer.
pub(crate) type Flaw = &'static str;

pub(super) const TOO_MANY: Flaw = "it has more than 12 calls";
const NOT_A_PLAN: Flaw = "its answer was not a plan";

#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) text: String,
    pub(crate) calls: Vec<PlannedCall>,
    pub(crate) words: Option<String>,
}

pub(crate) struct PlannedCall {
    pub(crate) tool: &'static Tool,
    pub(crate) arguments: Vec<(&'static Parameter, Vec<Term>)>,
}

pub(crate) enum Term {
    Text(String),
    /// Stands for the call's result.
    Call(PlannedCall),
}

impl Plan {
    pub(crate) fn parse(text: &str) -> Result<Self, Flaw> {
        let mut parser = Parser { rest: text, calls: 0 };
        let mut plan = Self { text: text.trim().into(), ..Self::default() };
        loop {
            match parser.name() {
                REPLY => {
                    parser.expect("(")?;
                    plan.words = Some(parser.text()?);
                    parser.expect(")")?;
                }
                name => plan.calls.push(parser.call(name)?),
            }
            parser.take(";");
            if parser.rest.trim().is_empty() {
                return Ok(plan);
            }
        }
    }
}

impl PlannedCall {
    /// The call with only its text arguments. Use it only for a tool that takes no other call's
    /// result.
    pub(crate) fn flat(&self) -> Call {
        let text = |(parameter, terms): &(&'static Parameter, Vec<Term>)| match &terms[..] {
            [Term::Text(text)] => Some((parameter.name, Argument::Text(text.clone()))),
            _ => None,
        };
        Call::new(self.tool, self.arguments.iter().filter_map(text).collect())
    }

    /// The calls that are nested directly in its arguments.
    pub(super) fn within(&self) -> impl Iterator<Item = &Self> {
        self.arguments.iter().flat_map(|it| &it.1).filter_map(|term| match term {
            Term::Call(inner) => Some(inner),
            Term::Text(_) => None,
        })
    }

    /// Every text argument of this call and of its nested calls, with the kind of its parameter.
    pub(crate) fn texts(&self) -> Vec<(Kind, &str)> {
        let terms =
            self.arguments.iter().flat_map(|(it, terms)| terms.iter().map(|term| (it.kind, term)));
        let each = terms.flat_map(|(kind, term)| match term {
            Term::Text(text) => vec![(kind, text.as_str())],
            Term::Call(inner) => inner.texts(),
        });
        each.collect()
    }
}

struct Parser<'a> {
    rest: &'a str,
    /// How many calls have been parsed. Limiting it also limits the depth of nesting.
    calls: usize,
}

impl<'a> Parser<'a> {
    fn take(&mut self, mark: &str) -> bool {
        self.rest.trim_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, mark: &str) -> Result<(), Flaw> {
        self.take(mark).then_some(()).ok_or(NOT_A_PLAN)
    }

    fn name(&mut self) -> &'a str {
        let start = self.rest.trim_start();
        self.rest = start.trim_start_matches(|c: char| c.is_ascii_lowercase() || c == '_');
        &start[..start.len() - self.rest.len()]
    }

    /// Parses a JSON string that is not blank.
    fn text(&mut self) -> Result<String, Flaw> {
        let mut strings = serde_json::Deserializer::from_str(self.rest).into_iter::<String>();
        let text = strings.next().and_then(Result::ok).ok_or(NOT_A_PLAN)?;
        self.rest = &self.rest[strings.byte_offset()..];
        if text.trim().is_empty() { Err("it left an argument empty") } else { Ok(text) }
    }

    fn call(&mut self, name: &str) -> Result<PlannedCall, Flaw> {
        self.calls += 1;
        if self.calls > MAX_CALLS {
            return Err(TOO_MANY);
        }
        self.expect("(")?;
        let tool = tools::named(name).ok_or("it called a tool that does not exist")?;
        let mut arguments = Vec::new();
        for parameter in tool.planned(Planned::InOrder) {
            let next = self.rest.trim_start().trim_start_matches(',').trim_start();
            if !parameter.is_required && !next.starts_with('"') {
                break;
            }
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push((parameter, self.value(parameter)?));
        }
        while self.take(",") || (arguments.is_empty() && !self.rest.trim_start().starts_with(')')) {
            let name = self.name();
            let is_new = arguments.iter().all(|(given, _)| given.name != name);
            let parameter =
                tool.parameters.iter().find(|it| it.name == name && is_new).ok_or(NOT_A_PLAN)?;
            self.expect("=")?;
            arguments.push((parameter, self.value(parameter)?));
        }
        self.expect(")")?;
        Ok(PlannedCall { tool, arguments })
    }

    /// Only a parameter of the kind `Content` may hold a nested call, so no result can become a
    /// recipient.
    fn value(&mut self, parameter: &Parameter) -> Result<Vec<Term>, Flaw> {
        if parameter.kind != Kind::Content {
            let text = self.text()?;
            return parameter.flaw(&text).map_or(Ok(vec![Term::Text(text)]), |_| Err(NOT_A_PLAN));
        }
        let mut terms = Vec::new();
        loop {
            terms.push(match self.name() {
                "" => Term::Text(self.text()?),
                name if tools::named(name).is_some_and(Tool::may_be_nested) => {
                    Term::Call(self.call(name)?)
                }
                _ => return Err(NOT_A_PLAN),
            });
            if !self.take("+") {
                return Ok(terms);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_may_nest_a_result_in_content() {
        let text = r#"send_email("me", "Hi \"you\"" + invoice_summary("last week"), subject="S"); reply("ok")"#;
        let plan = Plan::parse(text).unwrap();
        let (_, body) = &plan.calls[0].arguments[1];
        assert!(matches!(&body[..], [Term::Text(text), Term::Call(_)] if text == "Hi \"you\""));
        assert_eq!(plan.calls[0].arguments[2].0.name, "subject");
        assert_eq!(plan.words.as_deref(), Some("ok"));
    }

    #[test]
    fn a_plan_may_name_any_argument_and_leave_out_those_that_are_optional() {
        for text in [
            "bank_summary()",
            r#"spending_on("butter")"#,
            r#"invoice_summary(customer="Pier", status="unpaid")"#,
        ] {
            assert!(Plan::parse(text).is_ok(), "{text}");
        }
    }

    #[test]
    fn nothing_half_written_or_misplaced_becomes_a_call() {
        for text in [
            "",
            "<think>I should send it</think>",
            "send_email()",
            r#"send_email("me")"#,
            r#"send_email("me", "")"#,
            r#"send_email("me", "Dear"#,
            r#"send_email(invoice_summary("today"), "x")"#,
            r#"send_email("me", send_email("me", "x"))"#,
            r#"send_email("me", "x", subject="a", subject="b")"#,
            r#"delete_all("x")"#,
            r#"invoice_summary("today", by="size")"#,
            r#"reply("a") and more"#,
        ] {
            assert!(Plan::parse(text).is_err(), "{text}");
        }
    }
}
