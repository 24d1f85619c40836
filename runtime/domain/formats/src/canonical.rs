//! JSON in the forms that are signed: CPython's for handoffs and Somewhere, and RFC 8785's for A2A.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserializer, Serialize};
use serde_json::value::RawValue;

/// A value as CPython reads it, where `1` is not `1.0` and an integer has any length.
#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    /// `null`, `true` or `false`.
    Word(String),
    Integer(String),
    Float(f64),
    Text(String),
    List(Vec<Json>),
    /// An object, with its keys sorted by code point.
    Object(BTreeMap<String, Json>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// `json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)`.
    Python,
    /// Like `Python`, but with `ensure_ascii=True`.
    Ascii,
    Jcs,
}

impl Json {
    /// The most lists and objects within each other.
    pub const DEEPEST: usize = 32;

    /// Refuses what two readers could read differently: a key that comes twice, half of a
    /// surrogate pair, and a number that is not finite.
    pub fn parse(text: &str) -> serde_json::Result<Self> {
        if is_too_deep(text.as_bytes()) {
            return Err(Error::custom(format!("it is nested more than {} deep", Self::DEEPEST)));
        }
        Self::read(serde_json::from_str(text)?)
    }

    pub fn of(value: &impl Serialize) -> serde_json::Result<Self> {
        Self::parse(&serde_json::to_string(value)?)
    }

    /// With no limit on nesting, for a value that is made of what has passed one.
    pub fn of_own(value: &impl Serialize) -> serde_json::Result<Self> {
        Self::read(&serde_json::value::to_raw_value(value)?)
    }

    fn read(raw: &RawValue) -> serde_json::Result<Self> {
        let text = raw.get();
        Ok(match text.as_bytes().first() {
            Some(b'{') => Self::Object(raw.deserialize_map(Members)?),
            Some(b'[') => {
                let items: Vec<&RawValue> = serde_json::from_str(text)?;
                Self::List(items.into_iter().map(Self::read).collect::<Result<_, _>>()?)
            }
            Some(b'"') => Self::Text(serde_json::from_str(text)?),
            Some(b'n' | b't' | b'f') => Self::Word(text.into()),
            _ if text.contains(['.', 'e', 'E']) => Self::Float(serde_json::from_str(text)?),
            _ => Self::Integer(if text == "-0" { "0" } else { text }.into()),
        })
    }

    pub fn write(&self, form: Form) -> String {
        let quoted = |text: &str| quoted(text, form);
        match self {
            Self::Integer(digits) if form == Form::Jcs => {
                float(digits.parse().unwrap_or_default(), form)
            }
            Self::Word(text) | Self::Integer(text) => text.clone(),
            Self::Float(number) => float(*number, form),
            Self::Text(text) => quoted(text),
            Self::List(items) => {
                format!("[{}]", Vec::from_iter(items.iter().map(|it| it.write(form))).join(","))
            }
            Self::Object(members) => {
                let mut members = Vec::from_iter(members);
                if form == Form::Jcs {
                    members.sort_by(|a, b| a.0.encode_utf16().cmp(b.0.encode_utf16()));
                }
                let each =
                    members.iter().map(|it| format!("{}:{}", quoted(it.0), it.1.write(form)));
                format!("{{{}}}", Vec::from_iter(each).join(","))
            }
        }
    }
}

fn quoted(text: &str, form: Form) -> String {
    let plain = serde_json::Value::from(text).to_string();
    if form != Form::Ascii || plain.bytes().all(|byte| byte <= b'~') {
        return plain;
    }
    let escaped = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ ..=b'~') => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    plain.encode_utf16().map(escaped).collect()
}

/// Judged before any parser recurses into it.
pub fn is_too_deep(json: &[u8]) -> bool {
    let (mut depth, mut is_text, mut is_escaped) = (0usize, false, false);
    json.iter().any(|byte| {
        match (is_text, byte) {
            _ if is_escaped => is_escaped = false,
            (true, b'\\') => is_escaped = true,
            (_, b'"') => is_text = !is_text,
            (false, b'[' | b'{') => depth += 1,
            (false, b']' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > Json::DEEPEST
    })
}

struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = BTreeMap<String, Json>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut members = BTreeMap::new();
        while let Some((key, raw)) = map.next_entry::<String, &RawValue>()? {
            if members.insert(key, Json::read(raw).map_err(Error::custom)?).is_some() {
                return Err(Error::custom("a key comes twice"));
            }
        }
        Ok(members)
    }
}

/// The shortest digits that give the number back, and how many of them stand before the point.
///
/// They are serde_json's. Rust's own formatting rounds a tie the other way from both forms.
fn digits(number: f64) -> (String, i32) {
    let text = serde_json::Value::from(number.abs()).to_string();
    let (figures, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let all = figures.replace('.', "");
    let significant = all.trim_start_matches('0');
    let point = figures.find('.').unwrap_or(figures.len()) as i32
        - (all.len() - significant.len()) as i32
        + exponent.parse::<i32>().unwrap_or_default();
    match significant.trim_end_matches('0') {
        "" => ("0".into(), 1),
        digits => (digits.into(), point),
    }
}

fn float(number: f64, form: Form) -> String {
    let (digits, point) = digits(number);
    let (written_out, ending, width, is_negative) = match form {
        Form::Python | Form::Ascii => (-3..=16, ".0", 3, number.is_sign_negative()),
        Form::Jcs => (-5..=21, "", 0, number < 0.0),
    };
    let (sign, places) = (if is_negative { "-" } else { "" }, point.unsigned_abs() as usize);
    if !written_out.contains(&point) {
        let (first, rest) = digits.split_at(1);
        let mark = if rest.is_empty() { "" } else { "." };
        format!("{sign}{first}{mark}{rest}e{:+0width$}", point - 1)
    } else if point <= 0 {
        format!("{sign}0.{}{digits}", "0".repeat(places))
    } else if places >= digits.len() {
        format!("{sign}{digits:0<places$}{ending}")
    } else {
        format!("{sign}{}.{}", &digits[..places], &digits[places..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_as_each_form_has_them() {
        for (given, python, jcs) in [
            ("1.0", "1.0", "1"),
            ("-0.0", "-0.0", "0"),
            ("-0", "0", "0"),
            ("0.00001", "1e-05", "0.00001"),
            ("1E16", "1e+16", "10000000000000000"),
            ("1e21", "1e+21", "1e+21"),
            ("9.999999999999997e-7", "9.999999999999997e-07", "9.999999999999997e-7"),
            // The tie in appendix B of RFC 8785.
            ("1424953923781206.25", "1424953923781206.2", "1424953923781206.2"),
            ("295147905179352825856", "295147905179352825856", "295147905179352830000"),
        ] {
            let json = Json::parse(given).unwrap();
            assert_eq!([json.write(Form::Python), json.write(Form::Jcs)], [python, jcs]);
        }
    }

    #[test]
    fn keys_go_by_code_point_in_one_form_and_by_utf16_in_the_other() {
        let json = Json::parse(r#"{"\ud83d\ude00": 1, "\ufb33": 2}"#).unwrap();
        assert_eq!(json.write(Form::Python), "{\"\u{fb33}\":2,\"😀\":1}");
        assert_eq!(json.write(Form::Jcs), "{\"😀\":1,\"\u{fb33}\":2}");
    }

    #[test]
    fn what_could_be_read_two_ways_is_refused() {
        let deep = |depth| "[".repeat(depth) + r#""[\"[""# + &"]".repeat(depth);
        for text in [r#"[{"a":1,"\u0061":1}]"#, r#""\ud800""#, "1e999", "NaN", "01", &deep(33)] {
            assert!(Json::parse(text).is_err(), "{text}");
        }
        assert!(Json::parse(&deep(32)).is_ok());
    }
}
