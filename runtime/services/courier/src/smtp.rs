//! One SMTP delivery. It goes step by step, so that a mail which may have been sent is never
//! reported as not sent.

use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use lettre::Message;
use lettre::transport::smtp::Error;
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::{SmtpConnection, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt};
use lettre::transport::smtp::extension::ClientId;
use ngari_approvals::Delivery;
use ngari_error::Fault;
use ngari_mail::{Security, Server};

use crate::errors::{SendError, SmtpStep};

/// The timeout of each read, write and attempt to connect.
const TIMEOUT: Duration = Duration::from_secs(30);
/// The timeout of the final answer. It is longer, because servers scan a message before they
/// answer.
const TIMEOUT_AFTER_MESSAGE: Duration = Duration::from_secs(120);

pub(crate) fn deliver(server: &Server, password: Option<String>, message: &Message) -> Delivery {
    let mut connection = match open(server, password, message) {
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
    password: Option<String>,
    message: &Message,
) -> Result<SmtpConnection, Fault> {
    let step = |step| move |error: Error| failure(server, step, &error);
    let hello = ClientId::default();
    let tls = || TlsParameters::new(server.host.clone()).map_err(step(SmtpStep::TlsSetup));

    let (tls_from_the_start, connecting) = match server.security {
        Security::Tls => (Some(tls()?), SmtpStep::TlsConnection),
        _ => (None, SmtpStep::Connection),
    };
    let mut connection = SmtpConnection::connect(
        &*addresses(server)?,
        Some(TIMEOUT),
        &hello,
        tls_from_the_start.as_ref(),
        None,
    )
    .map_err(step(connecting))?;
    if server.security == Security::StartTls {
        connection.starttls(&tls()?, &hello).map_err(step(SmtpStep::StartTls))?;
    }
    if let Some(user) = &server.user {
        let unset = || SendError::NoPassword { server: server.to_string() };
        let credentials = Credentials::new(user.clone(), password.ok_or_else(unset)?);
        let mechanisms = [Mechanism::Plain, Mechanism::Login];
        connection.auth(&mechanisms, &credentials).map_err(step(SmtpStep::Login))?;
    }

    let envelope = message.envelope();
    connection
        .command(Mail::new(envelope.from().cloned(), Vec::new()))
        .map_err(step(SmtpStep::Sender))?;
    for to in envelope.to() {
        connection.command(Rcpt::new(to.clone(), Vec::new())).map_err(step(SmtpStep::Recipient))?;
    }
    connection.command(Data).map_err(step(SmtpStep::Data))?;
    connection.set_timeout(Some(TIMEOUT_AFTER_MESSAGE)).map_err(|error| {
        SendError::ConnectionLost { server: server.to_string(), cause: error.to_string() }
    })?;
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
    let (server, cause) = (server.to_string(), server_message(error));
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
