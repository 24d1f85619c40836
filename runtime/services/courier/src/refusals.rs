//! Words a refused login with what that provider wants. No I/O.

use ngari_error::Fault;

use crate::credentials::{Credential, SignIn};
use crate::errors::AccountError;
use crate::oauth;
use crate::providers::{MICROSOFT_HAS_NO_DAV, Provider, SignInService};

/// What an account is used for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    ReadingMail,
    SendingMail,
    Calendar,
    Contacts,
}

impl Use {
    /// How an error about it begins.
    pub(crate) fn failure(self) -> &'static str {
        match self {
            Self::ReadingMail => "mail is disconnected, and could not be checked",
            Self::SendingMail => "mail cannot be sent",
            Self::Calendar => "the calendar is disconnected",
            Self::Contacts => "the contacts are disconnected",
        }
    }

    /// For a login that `host` has refused. `None` if it belongs to no provider of the table.
    pub(crate) fn refused_by(
        self,
        host: &str,
        credential: Option<&Credential>,
        cause: String,
    ) -> Option<Fault> {
        let provider = Provider::of_server(host)?;
        let is_dav = matches!(self, Self::Calendar | Self::Contacts);
        let advice = match (credential, provider.sign_in) {
            (Some(Credential::SignIn(_)), Some(service)) => match self {
                Self::ReadingMail => service.reading_advice,
                Self::SendingMail => service.sending_advice,
                Self::Calendar | Self::Contacts => service.dav_advice,
            },
            (_, Some(service)) if is_dav && service.calendar_scope.is_none() => {
                MICROSOFT_HAS_NO_DAV
            }
            _ => provider.password_advice,
        };
        Some(AccountError::RefusedByProvider { failure: self.failure(), cause, advice }.into())
    }

    /// For a sign-in that gives no access token.
    pub(crate) fn without_token(self, sign_in: &SignIn, error: oauth::Error) -> Fault {
        let failure = self.failure();
        match error {
            oauth::Error::Refused { words: cause, .. } => {
                let service = SignInService::with_token_url(sign_in.token_url());
                let reason = service.map_or("It may have been revoked.", |it| it.ending_advice);
                AccountError::SignInEnded { failure, cause, reason }.into()
            }
            oauth::Error::Unavailable(cause) => {
                AccountError::SignInUnavailable { failure, cause }.into()
            }
        }
    }
}
