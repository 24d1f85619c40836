//! The interpreter of `a2a.rules/2`. A predicate has no loop, so its length is its cost.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::bounds::is_storable;
use crate::{Flaw, Id, hash, require};

pub const VERSION: &str = "a2a.rules/2";
const INSTRUCTIONS: usize = 128;
const SEGMENTS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Predicate(pub Vec<Value>);

/// An instruction's result. An integer here may be larger than any that JSON brings.
#[derive(Clone, Debug, PartialEq)]
pub enum Held<'a> {
    Integer(i128),
    Other(Cow<'a, Value>),
}

enum Step<'a> {
    Constant(&'a Value),
    Input(&'a [Value]),
    Output(&'a [Value]),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Unary {
    Not,
    Len,
    Type,
    Hash,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Binary {
    Eq,
    Lt,
    Le,
    Add,
    Sub,
    Mul,
    Div,
    And,
    Or,
}

fn at(position: usize) -> impl Fn(Flaw) -> Flaw {
    move |flaw| Flaw(format!("instruction {position} {flaw}"))
}

impl Predicate {
    fn steps(&self, has_output: bool) -> Result<Vec<Step<'_>>, Flaw> {
        let fits = (1..=INSTRUCTIONS).contains(&self.0.len());
        require(fits, "a predicate has 1 to 128 instructions")?;
        let step = |(position, it)| Step::read(it, position, has_output).map_err(at(position));
        self.0.iter().enumerate().map(step).collect()
    }

    /// All that can be known without running it.
    pub fn check(&self, has_output: bool) -> Result<(), Flaw> {
        self.steps(has_output).map(drop)
    }

    /// The result of every instruction.
    pub fn evaluate<'a>(
        &'a self,
        input: &'a Value,
        output: Option<&'a Value>,
    ) -> Result<Vec<Held<'a>>, Flaw> {
        let mut results: Vec<Held> = Vec::new();
        for step in self.steps(output.is_some())? {
            let result = match step {
                Step::Constant(value) => Ok(Held::of(value)),
                Step::Input(path) => follow(input, path),
                Step::Output(path) => follow(output.unwrap_or(&Value::Null), path),
                Step::Unary(operator, a) => operator.apply(&results[a]),
                Step::Binary(operator, a, b) => operator.apply(&results[a], &results[b]),
            };
            results.push(result.map_err(at(results.len()))?);
        }
        Ok(results)
    }

    pub fn accepts(&self, input: &Value, output: Option<&Value>) -> Result<(), Flaw> {
        let results = self.evaluate(input, output)?;
        require(results.last() == Some(&Held::made(true)), "its result is not true")
    }
}

impl<'a> Step<'a> {
    fn read(instruction: &'a Value, position: usize, has_output: bool) -> Result<Self, Flaw> {
        let unknown = || Flaw::of("is unknown, or has the wrong number of operands");
        let parts = instruction.as_array().and_then(|parts| parts.split_first());
        let (name, operands) = parts.filter(|it| it.0.is_string()).ok_or_else(unknown)?;
        let earlier = |reference: &Value| {
            let found = reference.as_u64().filter(|it| *it < position as u64);
            found.map(|it| it as usize).ok_or_else(|| Flaw::of("refers to no earlier instruction"))
        };
        Ok(match (name.as_str(), operands) {
            (Some("const"), [value]) => {
                let is_a_scalar = !value.is_array() && !value.is_object();
                require(is_a_scalar, "has a constant that is no scalar")?;
                let fits = value.as_number().is_none_or(is_storable);
                require(fits, "has a constant that is no integer within ±(2^53−1)")?;
                Self::Constant(value)
            }
            (Some("input"), [path]) => Self::Input(segments(path)?),
            (Some("output"), [path]) => {
                require(has_output, "reads the output, which only verify may")?;
                Self::Output(segments(path)?)
            }
            (_, [a]) => Self::Unary(Unary::deserialize(name).map_err(|_| unknown())?, earlier(a)?),
            (_, [a, b]) => {
                let operator = Binary::deserialize(name).map_err(|_| unknown())?;
                Self::Binary(operator, earlier(a)?, earlier(b)?)
            }
            _ => return Err(unknown()),
        })
    }
}

fn segments(path: &Value) -> Result<&[Value], Flaw> {
    let is_a_segment =
        |it: &Value| it.is_string() || (it.is_u64() && it.as_number().is_some_and(is_storable));
    let path = path.as_array().filter(|it| it.len() <= SEGMENTS && it.iter().all(is_a_segment));
    path.map(Vec::as_slice)
        .ok_or_else(|| Flaw::of("has a path that is no list of at most 8 names and indices"))
}

fn follow<'a>(root: &'a Value, path: &[Value]) -> Result<Held<'a>, Flaw> {
    let found = path.iter().try_fold(root, |value, segment| match segment {
        Value::String(name) => value.get(name),
        index => value.get(usize::try_from(index.as_u64()?).ok()?),
    });
    let missing = || Flaw::of(format!("reads {}, which is missing", Value::from(path)));
    found.map(Held::of).ok_or_else(missing)
}

impl<'a> Held<'a> {
    fn of(value: &'a Value) -> Self {
        let integer = value.as_number().and_then(serde_json::Number::as_i128);
        integer.map_or(Self::Other(Cow::Borrowed(value)), Self::Integer)
    }

    fn made(value: impl Into<Value>) -> Self {
        Self::Other(Cow::Owned(value.into()))
    }

    /// Returns the digest of the value's canonical form.
    pub fn digest(&self) -> Id {
        match self {
            Self::Integer(integer) => Id::of_bytes(integer.to_string().as_bytes()),
            Self::Other(value) => hash(value),
        }
    }

    fn other(&self) -> Option<&Value> {
        if let Self::Other(value) = self { Some(value) } else { None }
    }

    fn integer(&self) -> Result<i128, Flaw> {
        if let Self::Integer(it) = self { Ok(*it) } else { Err(Flaw::of("needs integers")) }
    }

    fn boolean(&self) -> Result<bool, Flaw> {
        self.other().and_then(Value::as_bool).ok_or_else(|| Flaw::of("needs booleans"))
    }
}

impl Unary {
    fn apply(self, a: &Held) -> Result<Held<'static>, Flaw> {
        Ok(match self {
            Self::Not => Held::made(!a.boolean()?),
            Self::Hash => Held::made(a.digest().to_string()),
            Self::Len => Held::Integer(match a.other() {
                Some(Value::String(text)) => text.chars().count(),
                Some(Value::Array(list)) => list.len(),
                Some(Value::Object(members)) => members.len(),
                _ => return Err(Flaw::of("needs a string, a list or a dictionary")),
            } as i128),
            Self::Type => Held::made(match a.other() {
                None | Some(Value::Number(_)) => "int",
                Some(Value::Null) => "null",
                Some(Value::Bool(_)) => "bool",
                Some(Value::String(_)) => "str",
                Some(Value::Array(_)) => "list",
                Some(Value::Object(_)) => "dict",
            }),
        })
    }
}

impl Binary {
    fn apply(self, a: &Held, b: &Held) -> Result<Held<'static>, Flaw> {
        let result = match self {
            Self::Eq => return Ok(Held::made(a == b)),
            Self::Lt => return Ok(Held::made(a.integer()? < b.integer()?)),
            Self::Le => return Ok(Held::made(a.integer()? <= b.integer()?)),
            Self::And => return Ok(Held::made(a.boolean()? & b.boolean()?)),
            Self::Or => return Ok(Held::made(a.boolean()? | b.boolean()?)),
            Self::Add => a.integer()?.checked_add(b.integer()?),
            Self::Sub => a.integer()?.checked_sub(b.integer()?),
            Self::Mul => a.integer()?.checked_mul(b.integer()?),
            Self::Div => {
                let (a, b) = (a.integer()?, b.integer()?);
                require(b != 0, "divides by zero")?;
                // Euclid's quotient is the floor where the divisor is positive.
                Some((a * b.signum()).div_euclid(b.abs()))
            }
        };
        let result = result.filter(|it| *it != i128::MIN);
        result.map(Held::Integer).ok_or_else(|| Flaw::of("overflows ±2^127"))
    }
}
