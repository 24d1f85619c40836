//! Reads mail over IMAP. It opens the folder with EXAMINE and fetches with PEEK, so reading
//! changes nothing on the server.

mod append;
mod connection;
mod fingerprint;
mod folder;

use std::io;

pub(crate) use connection::Login;
pub(crate) use fingerprint::{fingerprint, sender};
pub(crate) use folder::{Folder, Summary};

use ngari_error::Fault;
use ngari_http_client::said;

/// Each variant holds a description for the owner, which may quote the server.
#[derive(Debug)]
pub(crate) enum Error {
    /// The server did not accept the password or the token.
    Login(String),
    /// The login has failed, and this says what the provider wants or what became of the sign-in.
    Account(Fault),
    /// The server refused one command. The connection can still be used.
    Refused(String),
    /// The connection could not be made, or can no longer be used.
    Connection(String),
}

impl Error {
    fn hung_up() -> Self {
        Self::Connection("it hung up".into())
    }

    pub(crate) fn silent() -> Self {
        Self::Connection("it does not answer".into())
    }

    pub(crate) fn into_cause(self) -> String {
        match self {
            Self::Login(cause) | Self::Refused(cause) | Self::Connection(cause) => cause,
            Self::Account(fault) => fault.message,
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::TimedOut => Self::silent(),
            io::ErrorKind::UnexpectedEof => Self::hung_up(),
            // The library's message for a syntax error quotes the input, which may be the text of a
            // mail.
            io::ErrorKind::Other => Self::Connection("its answer cannot be understood".into()),
            _ => Self::Connection(said(error)),
        }
    }
}

impl From<async_imap::error::Error> for Error {
    fn from(error: async_imap::error::Error) -> Self {
        use async_imap::error::Error::{Bad, ConnectionLost, Io, No};
        match error {
            Io(error) => error.into(),
            ConnectionLost => Self::hung_up(),
            // The library gives the server's words only within a debug text, as `Some("…")`.
            No(text) | Bad(text) => {
                let quoted =
                    text.split_once("Some(\"").and_then(|(_, rest)| rest.rsplit_once("\")"));
                Self::Refused(said(quoted.map_or(&*text, |(words, _)| words)))
            }
            other => Self::Connection(said(other)),
        }
    }
}
