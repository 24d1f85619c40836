//! What a browser may do before it is logged in: log in, claim the box, or reset the password.
//!
//! For the last two it makes up a secret, and someone at the box vouches for that.

use axum::Json;
use axum::extract::{FromRequestParts, Path, Request};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use ngari_approval_api::actions::Permission;
use ngari_approval_api::console_requests::{ConsoleRequest, Login, Proof};
use ngari_approval_api::owner::Caller;
use ngari_approvals::Approval;
use ngari_error::Fault;
use ngari_service::ServiceName;
use ngari_service::control::Condition;
use ngari_vault_api::{Credential, Refusal, check_password, requests};
use serde::{Deserialize, Serialize};

use super::person::{Person, Refused};
use crate::answers::answer;
use crate::error::ConsoleError;
use crate::{Intake, Node, vault};

/// Of a browser's secret, in hex.
const SHORTEST_SECRET: usize = 32;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "DoorCall"))]
#[serde(rename_all = "snake_case")]
enum Asked {
    Look,
    LogIn {
        password: String,
    },
    LogOut,
    /// With no recovery code, it asks to claim the box.
    Knock {
        secret: String,
        recovery_code: Option<String>,
    },
    Show {
        secret: String,
        id: String,
    },
    Approve {
        secret: String,
        id: String,
        code: String,
    },
    Deny {
        secret: String,
        id: String,
    },
    Claim {
        secret: String,
        password: String,
        pin: String,
    },
    Reset {
        secret: String,
        password: String,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Door {
    is_claimed: bool,
    is_logged_in: bool,
    has_button: bool,
    has_display: bool,
}

fn stranger(secret: &str) -> Result<Login, Fault> {
    match secret.len() >= SHORTEST_SECRET {
        true => Ok(Login::of_stranger(secret)),
        false => Err(ConsoleError::SecretTooShort.into()),
    }
}

/// Digits alone could be the PIN, which whoever is given the password must not learn.
pub(super) fn check_new_password(password: &str) -> Result<(), Fault> {
    check_password(password)?;
    match password.trim().bytes().all(|it| it.is_ascii_digit()) {
        true => Err(ConsoleError::PasswordOfDigits.into()),
        false => Ok(()),
    }
}

/// The owner of a box has no terminal, so the door itself says why it is shut, and what to do.
async fn refuse_while_nobody_can_log_in(node: &Intake) -> Result<(), Fault> {
    let services = node.supervisor.status().await?.services.into_iter();
    for service in
        services.filter(|it| matches!(it.name, ServiceName::Agent | ServiceName::Approval))
    {
        if let Condition::Failed { error } = service.condition {
            return Err(error);
        }
    }
    Ok(())
}

pub(super) async fn answer_call(
    node: Node,
    Path(name): Path<String>,
    request: Request,
) -> Result<Response, Refused> {
    let (mut head, asked) = node.read_call(name, request).await?;
    Ok(match asked {
        Asked::Look => {
            refuse_while_nobody_can_log_in(&node).await?;
            let is_logged_in = match Person::from_request_parts(&mut head, &node).await {
                Err(refused) if !refused.is_logged_out() => return Err(refused),
                found => found.is_ok(),
            };
            let standing = node.approvals.standing(Login::of_stranger("")).await?;
            let (has_button, has_display) = (standing.has_button, standing.has_display);
            let is_claimed = node.console_calls.is_claimed().await?;
            Json(Door { is_claimed, is_logged_in, has_button, has_display }).into_response()
        }
        Asked::LogIn { password } => node.log_in(&head, &password, None).await?,
        Asked::LogOut => {
            node.ask_vault(&head, vault::cookie(&head), requests::Logout {}).await?;
            (vault::session_cookie(&head, ""), Json(())).into_response()
        }
        Asked::Knock { secret, recovery_code } => {
            let request = match recovery_code {
                Some(recovery_code) => ConsoleRequest::Reset { recovery_code },
                None => {
                    node.unclaimed().await.map(|()| ConsoleRequest::Permit(Permission::Claim))?
                }
            };
            answer(node.request(stranger(&secret)?, request).await)
        }
        Asked::Show { secret, id } => Json(node.own(stranger(&secret)?, id).await?).into_response(),
        Asked::Approve { secret, id, code } => {
            let login = stranger(&secret)?;
            let Approval { id, digest, .. } = node.own(login, id).await?;
            answer(
                node.approvals
                    .approve(Caller::Browser(login), id, Some(digest), Some(Proof::Code(code)))
                    .await,
            )
        }
        Asked::Deny { secret, id } => {
            let login = stranger(&secret)?;
            answer(node.approvals.deny(Caller::Browser(login), node.own(login, id).await?.id).await)
        }
        Asked::Claim { secret, password, pin } => {
            check_new_password(&password)?;
            node.unclaimed().await?;
            node.approvals.claim(stranger(&secret)?, pin).await?;
            node.replace_password(&head, password, stranger(&secret)?).await?
        }
        Asked::Reset { secret, password } => {
            check_new_password(&password)?;
            node.approvals.spend(stranger(&secret)?, Permission::ResetPassword).await?;
            node.replace_password(&head, password, stranger(&secret)?).await?
        }
    })
}

impl Intake {
    async fn unclaimed(&self) -> Result<(), Refused> {
        match self.console_calls.is_claimed().await? {
            true => Err(ConsoleError::AlreadyClaimed.into()),
            false => Ok(()),
        }
    }

    async fn own(&self, login: Login, id: String) -> Result<Approval, Refused> {
        let approval = self.approvals.show(id).await?;
        match approval.origin.requested_by == login.identity() {
            true => Ok(approval),
            false => Err(ConsoleError::AnotherBrowsersRequest.into()),
        }
    }

    /// It ends every login, so the browser that was `before` gets a new one.
    pub(super) async fn replace_password(
        &self,
        head: &Parts,
        password: String,
        before: Login,
    ) -> Result<Response, Refused> {
        self.agent.set_password(password.clone()).await?;
        self.log_in(head, &password, Some(before)).await
    }

    async fn log_in(
        &self,
        head: &Parts,
        password: &str,
        before: Option<Login>,
    ) -> Result<Response, Refused> {
        let login = requests::Login { password: password.into() };
        let session = &match self.ask_vault(head, Credential::None, login).await {
            Err(Refusal { status: 401, .. }) => {
                return Err(ConsoleError::WrongPassword.into());
            }
            other => other?.session,
        };
        if let Some(before) = before {
            self.approvals.transfer_confirmation(before, Login::of_cookie(session)).await?;
        }
        Ok((vault::session_cookie(head, session), Json(())).into_response())
    }
}

#[cfg(test)]
pub(super) fn declare_calls(declarations: &mut impl ts_rs::TypeVisitor) {
    declarations.visit::<Asked>();
}
