//! How large a value may be that a rule reads or the ledger stores.

use serde_json::Value;

use crate::{Flaw, LARGEST, canonical, require};

pub const VALUE_BYTES: usize = 8 << 10;
const NODES: usize = 1024;
const DEPTH: usize = 16;
const LIST_ENTRIES: usize = 256;
const DICTIONARY_ENTRIES: usize = 128;

/// `what` starts the sentence that names the bound. `bytes` is of the canonical form.
pub fn require_bounded(what: &str, value: &Value, bytes: usize) -> Result<(), Flaw> {
    let check = || {
        require(nodes(value, 0)? <= NODES, "has more than 1,024 nodes")?;
        require(canonical(value).len() <= bytes, &format!("has more than {bytes} bytes"))
    };
    check().map_err(|flaw| Flaw(format!("{what} {flaw}")))
}

pub(crate) fn is_storable(number: &serde_json::Number) -> bool {
    number.as_i64().is_some_and(|it| it.unsigned_abs() <= LARGEST)
}

fn nodes(value: &Value, depth: usize) -> Result<usize, Flaw> {
    let children: Vec<&Value> = match value {
        Value::Array(list) => {
            require(list.len() <= LIST_ENTRIES, "has a list of more than 256 entries")?;
            list.iter().collect()
        }
        Value::Object(members) => {
            let fits = members.len() <= DICTIONARY_ENTRIES;
            require(fits, "has a dictionary of more than 128 entries")?;
            members.values().collect()
        }
        Value::Number(number) => {
            let flaw = "has a number that is no integer within ±(2^53−1)";
            return require(is_storable(number), flaw).map(|()| 1);
        }
        _ => return Ok(1),
    };
    require(depth < DEPTH, "is nested more than 16 deep")?;
    children.into_iter().try_fold(1, |count, child| Ok(count + nodes(child, depth + 1)?))
}
