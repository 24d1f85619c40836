//! What a command answered.

use std::ops::Index;
use std::process::Output;

use serde_json::Value;

#[derive(Debug)]
pub struct Reply {
    pub code: i32,
    pub json: Value,
}

impl Reply {
    /// Holds every command to the rule that its output is one JSON object.
    pub fn of(output: Output) -> Self {
        let json = serde_json::from_slice(&output.stdout).unwrap_or(Value::Null);
        assert!(json.is_object(), "not one JSON object: {output:?}");
        Self { code: output.status.code().unwrap(), json }
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, 0, "{:#}", self.json);
        self
    }

    /// It failed, with `cause` in its message, and with a next step.
    #[track_caller]
    pub fn fails(self, cause: &str) -> Self {
        let said = |field: &str| self.json["error"][field].as_str().unwrap_or_default();
        assert_eq!(self.code, 1, "{:#}", self.json);
        assert!(said("message").contains(cause), "no \"{cause}\" in {:#}", self.json);
        assert!(said("next_step").ends_with('.'), "no next step in {:#}", self.json);
        self
    }

    #[track_caller]
    pub fn text(&self, field: &str) -> &str {
        self.json[field].as_str().unwrap_or_else(|| panic!("no {field} in {:#}", self.json))
    }

    #[track_caller]
    pub fn list(&self, field: &str) -> &[Value] {
        self.json[field].as_array().unwrap_or_else(|| panic!("no {field} in {:#}", self.json))
    }
}

impl Index<&str> for Reply {
    type Output = Value;

    fn index(&self, field: &str) -> &Value {
        &self.json[field]
    }
}
