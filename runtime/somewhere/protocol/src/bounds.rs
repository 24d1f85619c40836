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
    require_within(what, value, bytes, DEPTH)
}

pub(crate) fn require_within(
    what: &str,
    value: &Value,
    bytes: usize,
    depth: usize,
) -> Result<(), Flaw> {
    let check = || {
        require(nodes(value, depth, depth)? <= NODES, "has more than 1,024 nodes")?;
        require(canonical(value).len() <= bytes, &format!("has more than {bytes} bytes"))
    };
    check().map_err(|flaw| Flaw(format!("{what} {flaw}")))
}

pub(crate) fn is_storable(number: &serde_json::Number) -> bool {
    number.as_i64().is_some_and(|it| it.unsigned_abs() <= LARGEST)
}

fn nodes(value: &Value, left: usize, depth: usize) -> Result<usize, Flaw> {
    let children: Vec<&Value> = match value {
        Value::Array(list) => {
            require(list.len() <= LIST_ENTRIES, "has a list of more than 256 entries")?;
            list.iter().collect()
        }
        Value::Object(members) => {
            let fits = members.len() <= DICTIONARY_ENTRIES;
            require(fits, "has a dictionary of more than 128 entries")?;
            // serde_json takes such a name for a mark of its own, and could not read it back.
            let is_plain = members.keys().all(|name| !name.starts_with("$serde_json::"));
            require(is_plain, "has a name that starts with $serde_json::")?;
            members.values().collect()
        }
        Value::Number(number) => {
            let flaw = "has a number that is no integer within ±(2^53−1)";
            return require(is_storable(number), flaw).map(|()| 1);
        }
        _ => return Ok(1),
    };
    let left =
        left.checked_sub(1).ok_or_else(|| Flaw(format!("is nested more than {depth} deep")))?;
    children.into_iter().try_fold(1, |count, child| Ok(count + nodes(child, left, depth)?))
}
