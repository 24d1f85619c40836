//! All that differs between a command and a browser, when each asks for the same operation.
//!
//! Agents know the console's password too. A login that has given no proof therefore starts its
//! conversations tainted, and every lasting change from a browser waits for an approval.

use ngari_agent_api::console_calls::ConsoleUser;
use ngari_agent_api::requests::Caller;
use ngari_approval_api::errors::{OwnerError, PinError};
use ngari_approvals::Origin;
use ngari_error::Fault;

use crate::conversation::Conversation;

pub(super) fn conversation_of(caller: Caller) -> Result<Conversation, Fault> {
    match caller {
        Caller::Command { is_proven } => Conversation::of_command(is_proven),
        Caller::Browser(ConsoleUser { login, is_confirmed: true }) => {
            Conversation::of(login.identity())
        }
        Caller::Browser(ConsoleUser { login, is_confirmed: false }) => {
            Conversation::from_outside(login.identity(), "an unconfirmed login".into())
        }
    }
}

/// For a request that always becomes an approval, and so needs no proof to be made.
pub(super) fn origin_of(caller: Caller) -> Result<Origin, Fault> {
    match caller {
        Caller::Command { .. } => Origin::of_request_by("owner".into()),
        Caller::Browser(user) => user.login.origin(),
    }
}

/// Guards what is done at once, and later reported as the owner's own word.
pub(super) fn require_proof(caller: Caller) -> Result<(), Fault> {
    match caller {
        Caller::Command { is_proven: false } => Err(PinError::Needed.into()),
        Caller::Browser(user) if !user.is_confirmed => Err(OwnerError::Unconfirmed.into()),
        Caller::Command { .. } | Caller::Browser(_) => Ok(()),
    }
}

/// The origin under which a lasting change must be approved, or `None` if it may be made at once.
pub(super) fn approval_needed_by(caller: Caller) -> Result<Option<Origin>, Fault> {
    match caller {
        Caller::Command { .. } => require_proof(caller).map(|()| None),
        Caller::Browser(_) => origin_of(caller).map(Some),
    }
}

#[cfg(test)]
mod tests {
    use ngari_approval_api::console_requests::Login;

    use super::*;

    fn browser(is_confirmed: bool) -> Caller {
        Caller::Browser(ConsoleUser { login: Login::of_cookie("a cookie"), is_confirmed })
    }

    #[test]
    fn only_a_proven_command_makes_a_lasting_change_at_once() {
        assert_eq!(approval_needed_by(Caller::Command { is_proven: true }).unwrap(), None);
        let refusal = approval_needed_by(Caller::Command { is_proven: false }).unwrap_err();
        assert!(refusal.is(PinError::Needed));
        for is_confirmed in [false, true] {
            assert!(approval_needed_by(browser(is_confirmed)).unwrap().is_some());
        }
    }

    #[test]
    fn a_login_speaks_for_the_owner_only_once_it_is_confirmed() {
        assert!(require_proof(browser(false)).unwrap_err().is(OwnerError::Unconfirmed));
        assert!(conversation_of(browser(false)).unwrap().is_tainted());
        assert!(require_proof(browser(true)).is_ok());
        assert!(!conversation_of(browser(true)).unwrap().is_tainted());
    }
}
