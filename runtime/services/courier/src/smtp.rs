//! One SMTP delivery. It goes step by step, so that a mail which may have been sent is never
//! reported as not sent.

use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use lettre::Message;
use lettre::transport::smtp::Error;
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::{SmtpConnection, TlsParameters};
use lettre::transport::smtp::commands::{Auth, Data, Mail, Rcpt};
use lettre::transport::smtp::extension::ClientId;
use ngari_approvals::Delivery;
use ngari_error::Fault;
use ngari_mail::{Security, Server};

use crate::credentials::Credential;
use crate::errors::{SendError, SmtpStep};
use crate::refusals::Use;

/// The timeout of each read, write and attempt to connect.
const TIMEOUT: Duration = Duration::from_secs(30);
/// The timeout of the final answer. It is longer, because servers scan a message before they
/// answer.
const TIMEOUT_AFTER_MESSAGE: Duration = Duration::from_secs(120);

pub(crate) fn deliver(
    server: &Server,
    credential: Option<Credential>,
    message: &Message,
) -> Delivery {
    let mut connection = match open(server, credential, message) {
        Ok(connection) => connection,
        Err(fault) => return Delivery::Failed(fault),
    };
    let to = message.envelope().to().iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    match connection.message(&message.formatted()) {
        Ok(_) => {
            let _ = connection.set_timeout(Some(Duration::from_secs(2)));
            let _ = connection.quit();
            Delivery::Done(format!("The mail to {to} was sent: {server} accepted it."))
        }
        Err(error) if error.status().is_some() => {
            Delivery::Failed(failure(server, SmtpStep::Message, &error))
        }
        Err(error) => Delivery::Unknown(
            SendError::Unconfirmed { server: server.to_string(), cause: server_message(&error) }
                .into(),
        ),
    }
}

/// Does every step before the message itself. If it fails, the server has nothing to deliver.
fn open(
    server: &Server,
    credential: Option<Credential>,
    message: &Message,
) -> Result<SmtpConnection, Fault> {
    let step = |step| move |error: Error| failure(server, step, &error);
    let envelope = message.envelope();
    let hello = greeting(server, envelope.from().map(lettre::Address::domain));
    let mut connection = log_in(server, credential, &hello)?;
    connection
        .command(Mail::new(envelope.from().cloned(), Vec::new()))
        .map_err(step(SmtpStep::Sender))?;
    for to in envelope.to() {
        connection.command(Rcpt::new(to.clone(), Vec::new())).map_err(|error| {
            let cause = format!("{to}: {}", server_message(&error));
            failure_with(server, SmtpStep::Recipient, &error, cause)
        })?;
    }
    connection.command(Data).map_err(step(SmtpStep::Data))?;
    connection.set_timeout(Some(TIMEOUT_AFTER_MESSAGE)).map_err(|error| {
        SendError::ConnectionLost { server: server.to_string(), cause: error.to_string() }
    })?;
    Ok(connection)
}

/// Logs in, and sends nothing.
pub(crate) fn check_login(server: &Server, credential: Option<Credential>) -> Result<(), Fault> {
    let mut connection = log_in(server, credential, &greeting(server, None))?;
    let _ = connection.quit();
    Ok(())
}

/// The name for `EHLO`. Google's relay refuses `[127.0.0.1]`, and a box behind a router has no public
/// name of its own, so it gives the sender's domain.
fn greeting(server: &Server, senders_domain: Option<&str>) -> ClientId {
    let users_domain = server.user.as_ref().and_then(|user| Some(user.rsplit_once('@')?.1));
    let is_a_name = |name: &&str| {
        name.contains('.') && name.chars().all(|it| it.is_ascii_alphanumeric() || "-.".contains(it))
    };
    let name = senders_domain.into_iter().chain(users_domain).find(is_a_name);
    ClientId::Domain(name.unwrap_or("ngari.home.arpa").into())
}

fn log_in(
    server: &Server,
    credential: Option<Credential>,
    hello: &ClientId,
) -> Result<SmtpConnection, Fault> {
    let Some(user) = &server.user else { return connect(server, hello) };
    let mut connection = connect(server, hello)?;
    let outcome = match &credential {
        None => return Err(SendError::NoPassword { server: server.to_string() }.into()),
        Some(Credential::Password(password)) => {
            let credentials = Credentials::new(user.clone(), password.clone());
            connection.auth(&[Mechanism::Plain, Mechanism::Login], &credentials).map(drop)
        }
        Some(Credential::SignIn(sign_in)) => {
            let token = |refused| {
                let token = sign_in.blocking_token(refused);
                token.map_err(|error| Use::SendingMail.without_token(sign_in, error))
            };
            let first = token(None)?;
            match show_token(&mut connection, user, &first) {
                // Only the server knows whether a token has been revoked.
                Err(error) if error.is_permanent() => {
                    let second = token(Some(first))?;
                    connection = connect(server, hello)?;
                    show_token(&mut connection, user, &second)
                }
                outcome => outcome,
            }
        }
    };
    outcome.map(|()| connection).map_err(|error| {
        let cause = format!("{server} refused the login: {}", server_message(&error));
        let of_provider = Use::SendingMail.refused_by(&server.host, credential.as_ref(), cause);
        let of_provider = of_provider.filter(|_| error.is_permanent() || error.is_client());
        of_provider.unwrap_or_else(|| failure(server, SmtpStep::Login, &error))
    })
}

/// XOAUTH2. Google reports a failure as a challenge, which wants an empty answer. lettre's own `auth`
/// gives up there, and loses the server's refusal.
fn show_token(connection: &mut SmtpConnection, user: &str, token: &str) -> Result<(), Error> {
    let credentials = Credentials::new(user.into(), token.into());
    if connection.command(Auth::new(Mechanism::Xoauth2, credentials, None)?)?.has_code(334) {
        connection.command("\r\n")?;
    }
    Ok(())
}

fn connect(server: &Server, hello: &ClientId) -> Result<SmtpConnection, Fault> {
    let step = |step| move |error: Error| failure(server, step, &error);
    let tls = || TlsParameters::new(server.host.clone()).map_err(step(SmtpStep::TlsSetup));

    let (tls_from_the_start, connecting) = match server.security {
        Security::Tls => (Some(tls()?), SmtpStep::TlsConnection),
        _ => (None, SmtpStep::Connection),
    };
    let mut connection = SmtpConnection::connect(
        &*addresses(server)?,
        Some(TIMEOUT),
        hello,
        tls_from_the_start.as_ref(),
        None,
    )
    .map_err(step(connecting))?;
    if server.security == Security::StartTls {
        connection.starttls(&tls()?, hello).map_err(step(SmtpStep::StartTls))?;
    }
    Ok(connection)
}

fn addresses(server: &Server) -> Result<Vec<SocketAddr>, Fault> {
    let found = (server.host.as_str(), server.port).to_socket_addrs();
    let found = found.map_err(|error| SendError::UnknownHost {
        host: server.host.clone(),
        cause: error.to_string(),
    })?;
    // A plain connection is allowed only to loopback, whatever the name resolves to.
    Ok(found.filter(|to| server.security != Security::Plain || to.ip().is_loopback()).collect())
}

fn failure(server: &Server, step: SmtpStep, error: &Error) -> Fault {
    failure_with(server, step, error, server_message(error))
}

fn failure_with(server: &Server, step: SmtpStep, error: &Error, cause: String) -> Fault {
    let server = server.to_string();
    if error.is_transient() {
        SendError::RefusedForNow { server, step, cause }.into()
    } else if error.is_permanent() {
        SendError::Refused { server, step, cause }.into()
    } else {
        SendError::StepFailed { server, step, cause }.into()
    }
}

/// A server's answer is untrusted text, so it is cut to one short line.
fn server_message(error: &Error) -> String {
    ngari_rendering::one_line(&error.to_string()).chars().take(300).collect()
}
