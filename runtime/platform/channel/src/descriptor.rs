//! An open file or socket as a field of a message.
//!
//! In the JSON it is an index into the descriptors that travel beside the bytes. serde has no
//! place for such a side list, so the list is thread-local while one message is converted.

use std::cell::RefCell;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

thread_local! {
    static BESIDE: RefCell<Vec<Option<OwnedFd>>> = const { RefCell::new(Vec::new()) };
}

#[derive(Debug)]
pub struct Descriptor(pub OwnedFd);

impl Descriptor {
    /// Creates a channel and returns both of its ends.
    pub fn pair() -> io::Result<(Self, Self)> {
        let (near, far) = UnixStream::pair()?;
        Ok((Self(near.into()), Self(far.into())))
    }
}

/// Runs `convert` with `given` as the side list, and returns what is on the list afterwards.
pub(crate) fn beside<T>(given: Vec<OwnedFd>, convert: impl FnOnce() -> T) -> (T, Vec<OwnedFd>) {
    BESIDE.set(given.into_iter().map(Some).collect());
    let value = convert();
    (value, BESIDE.take().into_iter().flatten().collect())
}

impl Serialize for Descriptor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let copy = self.0.try_clone().map_err(ser::Error::custom)?;
        let index = BESIDE.with_borrow_mut(|list| {
            list.push(Some(copy));
            list.len() - 1
        });
        index.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Descriptor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let index = usize::deserialize(deserializer)?;
        BESIDE
            .with_borrow_mut(|list| list.get_mut(index).and_then(Option::take))
            .map(Self)
            .ok_or_else(|| de::Error::custom("the message names a descriptor that it lacks"))
    }
}
