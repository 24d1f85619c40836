//! Declares the errors of one library.

use serde::Serialize;
use serde_json::Value;

use crate::Fault;

/// Declares an enum of errors, each with its fields and its wording for a terminal.
///
/// ```
/// ngari_error::errors! {
///     pub enum PinError in "pin" {
///         Needed => "this needs the PIN", "Run the command at a terminal.";
///         Wrong { tries_left: u32 } => "the PIN is wrong", "{tries_left} tries are left.";
///         Unreadable { path: std::path::PathBuf } =>
///             format!("{} cannot be read", path.display()), "Run `ngari repair`.";
///     }
/// }
///
/// let fault = ngari_error::Fault::from(PinError::Wrong { tries_left: 2 });
/// assert_eq!(fault.kind(), "pin.wrong");
/// assert_eq!(fault.to_string(), "the PIN is wrong. 2 tries are left.");
/// ```
///
/// The two wordings are the cause and the next step. Each is a format string that may name the
/// fields, or an expression over references to them. Fields must be serializable, and they reach
/// whoever reads the error, so none may hold a secret.
#[macro_export]
macro_rules! errors {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident in $family:literal {
            $(
                $(#[$doc:meta])*
                $variant:ident $({ $($field:ident: $type:ty),+ $(,)? })? =>
                    $message:expr, $next_step:expr;
            )+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Debug)]
        $visibility enum $name {
            $($(#[$doc])* $variant $({ $($field: $type),+ })?,)+
        }

        #[allow(unused_variables, clippy::useless_format)]
        impl $name {
            /// What went wrong, with no full stop.
            fn message(&self) -> String {
                match self {
                    $(Self::$variant $({ $($field),+ })? => $crate::wording!($message),)+
                }
            }

            fn next_step(&self) -> String {
                match self {
                    $(Self::$variant $({ $($field),+ })? => $crate::wording!($next_step),)+
                }
            }
        }

        impl $crate::Kinds for $name {
            const FAMILY: &str = $family;

            fn kind(&self) -> String {
                let variant = match self {
                    $(Self::$variant { .. } => stringify!($variant),)+
                };
                $crate::support::kind($family, variant)
            }
        }

        impl From<$name> for $crate::Fault {
            fn from(error: $name) -> Self {
                let fields = match &error {
                    $($name::$variant $({ $($field),+ })? => {
                        vec![$($((stringify!($field), $crate::support::field($field))),+)?]
                    })+
                };
                let kind = $crate::Kinds::kind(&error);
                $crate::support::fault(kind, error.message(), error.next_step(), fields)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(formatter, "{}. {}", self.message(), self.next_step())
            }
        }

        impl std::error::Error for $name {}
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! wording {
    ($format:literal) => {
        format!($format)
    };
    ($expression:expr) => {
        ($expression).to_string()
    };
}

/// `("pin", "TooShort")` gives `pin.too_short`.
pub fn kind(family: &str, variant: &str) -> String {
    let mut kind = format!("{family}.");
    for (place, letter) in variant.char_indices() {
        if place > 0 && letter.is_ascii_uppercase() {
            kind.push('_');
        }
        kind.push(letter.to_ascii_lowercase());
    }
    kind
}

/// A value that has no JSON form, such as a path that is not UTF-8, is null. The wording still has it.
pub fn field(value: &impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}

pub fn fault(
    kind: String,
    message: String,
    next_step: String,
    fields: impl IntoIterator<Item = (&'static str, Value)>,
) -> Fault {
    let fields = fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
    Fault { message, next_step, kind, fields }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::{Fault, IoError};

    errors! {
        enum LockError in "lock" {
            Open => "the lock is open", "Close it.";
            TooManyTries { tries: u32, name: String } => "{name} was tried {tries} times", "Wait.";
        }
    }

    fn tried(tries: u32) -> LockError {
        LockError::TooManyTries { tries, name: "{the door}".into() }
    }

    #[test]
    fn a_fault_carries_the_kind_the_fields_and_the_wording_across_a_channel() {
        let sent = serde_json::to_value(Fault::from(tried(3))).unwrap();
        let expected = json!({
            "kind": "lock.too_many_tries",
            "fields": { "tries": 3, "name": "{the door}" },
            "message": "{the door} was tried 3 times",
            "next_step": "Wait.",
        });
        assert_eq!(sent, expected);

        let received: Fault = serde_json::from_value(sent).unwrap();
        assert!(received.is(tried(0)) && !received.is(LockError::Open));
        assert!(received.is_any::<LockError>() && !received.is_any::<IoError>());
    }

    #[test]
    fn an_error_that_an_earlier_release_stored_keeps_its_words_and_is_of_no_kind() {
        let stored = json!({ "message": "the lock is open", "next_step": "Close it." });
        let fault: Fault = serde_json::from_value(stored).unwrap();
        assert_eq!(fault.to_string(), LockError::Open.to_string());
        assert!(!fault.is(LockError::Open) && !fault.is_any::<LockError>());
    }
}
