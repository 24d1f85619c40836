//! One SMTP delivery, taken step by step so that "not sent" is never said of a mail that may have
//! gone.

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

/// For each read, write and attempt to connect.
const PATIENCE: Duration = Duration::from_secs(30);
/// Servers scan a message before they answer it.
const PATIENCE_AFTER_MESSAGE: Duration = Duration::from_secs(120);

pub(crate) const CHECK_FIRST: &str =
    "Check whether it arrived before you ask again. The node never sends it a second time.";
const CHECK_SERVER: &str = "Check mail.smtp and the network, then ask again.";
const CHECK_TLS: &str = "Check that mail.smtp has the right scheme and port, and the name that is \
                         on the server's certificate. Then ask again.";
const CHECK_LOGIN: &str = "Check the user in mail.smtp and run `ngari config set mail.password`, \
                           then ask again.";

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
        Err(error) if error.status().is_some() => Delivery::Failed(failure(
            server,
            "the message",
            &error,
            "Mend the cause, then ask again.",
        )),
        Err(error) => Delivery::Unknown(Fault::new(
            format!("{server} gave no answer after it was handed the message ({})", said(&error)),
            CHECK_FIRST,
        )),
    }
}

/// Everything up to the message itself. Until it returns, the server has nothing to deliver.
fn open(
    server: &Server,
    password: Option<String>,
    message: &Message,
) -> Result<SmtpConnection, Fault> {
    let step = |what, next_step| move |error: Error| failure(server, what, &error, next_step);
    let hello = ClientId::default();
    let tls = || TlsParameters::new(server.host.clone()).map_err(step("TLS", CHECK_TLS));

    let (at_once, next_step) = match server.security {
        Security::Tls => (Some(tls()?), CHECK_TLS),
        _ => (None, CHECK_SERVER),
    };
    let mut connection = SmtpConnection::connect(
        &*addresses(server)?,
        Some(PATIENCE),
        &hello,
        at_once.as_ref(),
        None,
    )
    .map_err(step("the connection", next_step))?;
    if server.security == Security::StartTls {
        connection.starttls(&tls()?, &hello).map_err(step("STARTTLS", CHECK_TLS))?;
    }
    if let Some(user) = &server.user {
        let unset = || Fault::new(format!("no password is kept for {server}"), CHECK_LOGIN);
        let credentials = Credentials::new(user.clone(), password.ok_or_else(unset)?);
        let mechanisms = [Mechanism::Plain, Mechanism::Login];
        connection.auth(&mechanisms, &credentials).map_err(step("the login", CHECK_LOGIN))?;
    }

    let envelope = message.envelope();
    let check_sender = "Check mail.from or owner.email, and the user in mail.smtp. Then ask again.";
    connection
        .command(Mail::new(envelope.from().cloned(), Vec::new()))
        .map_err(step("the sender", check_sender))?;
    for to in envelope.to() {
        connection
            .command(Rcpt::new(to.clone(), Vec::new()))
            .map_err(step("the recipient", "Check the address, then ask again."))?;
    }
    connection.command(Data).map_err(step("the message", CHECK_SERVER))?;
    connection.set_timeout(Some(PATIENCE_AFTER_MESSAGE)).map_err(|error| {
        Fault::new(format!("the connection to {server} failed: {error}"), CHECK_SERVER)
    })?;
    Ok(connection)
}

fn addresses(server: &Server) -> Result<Vec<SocketAddr>, Fault> {
    let found = (server.host.as_str(), server.port).to_socket_addrs();
    let found = found.map_err(|error| {
        Fault::new(format!("cannot find {}: {error}", server.host), CHECK_SERVER)
    })?;
    // Whatever a name resolves to, nothing leaves the machine in the clear.
    Ok(found.filter(|to| server.security != Security::Plain || to.ip().is_loopback()).collect())
}

fn failure(server: &Server, what: &str, error: &Error, next_step: &str) -> Fault {
    let said = said(error);
    if error.is_transient() {
        Fault::new(format!("{server} refused {what} for now ({said})"), "Ask again later.")
    } else if error.is_permanent() {
        Fault::new(format!("{server} refused {what} ({said})"), next_step)
    } else {
        Fault::new(format!("{what} failed with {server} ({said})"), next_step)
    }
}

/// A server's words are outside text.
fn said(error: &Error) -> String {
    ngari_rendering::one_line(&error.to_string()).chars().take(300).collect()
}
