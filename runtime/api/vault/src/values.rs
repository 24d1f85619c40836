//! The values in requests and answers that the contract has rules for.

use std::borrow::Cow;
use std::ops::Deref;

use jiff::Timestamp;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::LONGEST_DAYS;

/// Text without the white space around it. A field that is absent or null is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, JsonSchema)]
#[schemars(inline)]
pub struct Text(String);

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(text.trim().into())
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Some(&self.0).filter(|text| !text.is_empty()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(field: D) -> Result<Self, D::Error> {
        Ok(Option::<String>::deserialize(field)?.as_deref().unwrap_or_default().into())
    }
}

/// A field for which the contract has a refusal of its own, such as `SHARED_SPACE_DURATION_INVALID`.
/// A wrong value does not make the request malformed. The operation chooses the refusal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Checked<T> {
    #[default]
    Absent,
    Valid(T),
    Invalid,
}

impl<T: Serialize> Serialize for Checked<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Absent => serializer.serialize_none(),
            Self::Valid(value) => value.serialize(serializer),
            // No checked field is an object, so this is read back as invalid.
            Self::Invalid => Map::new().serialize(serializer),
        }
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Checked<T> {
    fn deserialize<D: Deserializer<'de>>(field: D) -> Result<Self, D::Error> {
        Ok(match Option::<Value>::deserialize(field)? {
            None => Self::Absent,
            Some(value) => T::deserialize(value).map_or(Self::Invalid, Self::Valid),
        })
    }
}

impl<T: JsonSchema> JsonSchema for Checked<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

/// How long a shared space or a link lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Days(#[schemars(range(min = 1, max = LONGEST_DAYS))] pub i64);

impl<'de> Deserialize<'de> for Days {
    /// Takes 7.0 for 7, since JavaScript does not tell them apart.
    fn deserialize<D: Deserializer<'de>>(field: D) -> Result<Self, D::Error> {
        let days = f64::deserialize(field)?;
        match days.fract() == 0.0 && (1.0..=LONGEST_DAYS as f64).contains(&days) {
            true => Ok(Self(days as i64)),
            false => Err(D::Error::custom("the number of days is out of range")),
        }
    }
}

// The agent's store holds these names. Whoever may write may also read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Access {
    Read,
    Write,
}

impl Access {
    pub fn names(self) -> &'static [&'static str] {
        if self == Self::Write { &["read", "write"] } else { &["read"] }
    }

    pub fn in_words(self) -> String {
        self.names().join(" and ")
    }
}

/// Either `["read"]` or `["read", "write"]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, JsonSchema)]
#[cfg_attr(
    feature = "typescript",
    derive(ts_rs::TS),
    ts(rename = "PermissionList", as = "Vec<Access>")
)]
#[schemars(inline)]
pub struct Permissions(#[schemars(with = "Vec<Access>", length(min = 1))] pub Access);

impl Serialize for Permissions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.names().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Permissions {
    fn deserialize<D: Deserializer<'de>>(field: D) -> Result<Self, D::Error> {
        let given = Vec::<Access>::deserialize(field)?;
        match (given.contains(&Access::Read), given.contains(&Access::Write)) {
            (true, true) => Ok(Self(Access::Write)),
            (true, false) => Ok(Self(Access::Read)),
            (false, _) => Err(D::Error::custom("the permissions lack read")),
        }
    }
}

// The agent's store holds these names.
/// Whether a shared space, a link or a token holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum LeaseState {
    PendingApproval,
    Active,
    /// The clock shows a time before it was made. This state is never stored.
    NotYet,
    Expired,
    Revoked,
    Denied,
    /// It was made before the last restore, which may have undone its revocation.
    Void,
}

impl LeaseState {
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().into()
    }
}

// It is written with milliseconds, as JavaScript writes a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string"))]
#[schemars(inline, extend("format" = "date-time"))]
pub struct Time(#[schemars(with = "String")] pub Timestamp);

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:.3}", self.0))
    }
}
