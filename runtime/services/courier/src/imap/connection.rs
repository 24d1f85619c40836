//! Connects to an IMAP server and logs in.

use std::fmt::Debug;
use std::time::Duration;

use async_imap::{Authenticator, Client};
use ngari_http_client::said;
use ngari_mail::{Security, Server};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_io_timeout::TimeoutStream;
use tokio_rustls::TlsConnector;

use super::Error;

/// How long a server may send nothing. A slow line or a throttled account may take much longer for
/// a whole mail, as long as bytes keep coming.
const LONGEST_SILENCE: Duration = Duration::from_secs(45);

pub(super) trait Transport: AsyncRead + AsyncWrite + Debug + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Debug + Send + Unpin> Transport for T {}

pub(super) type Session = async_imap::Session<Box<dyn Transport>>;

pub(crate) enum Login {
    Password(String),
    /// For XOAUTH2.
    Token(String),
}

/// The client's one SASL message. A second challenge reports a failure, and gets an empty answer.
struct SaslMessage(String);

impl Authenticator for SaslMessage {
    type Response = String;

    fn process(&mut self, _: &[u8]) -> String {
        std::mem::take(&mut self.0)
    }
}

async fn open_socket(server: &Server) -> Result<Box<dyn Transport>, Error> {
    let found = tokio::net::lookup_host((server.host.as_str(), server.port)).await;
    let found = found.map_err(|error| Error::Connection(said(error)))?;
    // A plain connection is allowed only to loopback, whatever the name resolves to.
    let addresses: Vec<_> =
        found.filter(|to| server.security != Security::Plain || to.ip().is_loopback()).collect();
    let socket = TcpStream::connect(&*addresses).await?;
    socket.set_nodelay(true)?;
    let mut socket = TimeoutStream::new(socket);
    socket.set_read_timeout(Some(LONGEST_SILENCE));
    socket.set_write_timeout(Some(LONGEST_SILENCE));
    Ok(Box::new(Box::pin(socket)))
}

async fn encrypt(server: &Server, plain: Box<dyn Transport>) -> Result<Box<dyn Transport>, Error> {
    let name = server.host.clone().try_into().map_err(|error| Error::Connection(said(error)))?;
    let connector = TlsConnector::from(ngari_http_client::tls().map_err(Error::Connection)?);
    Ok(Box::new(connector.connect(name, plain).await?))
}

async fn connect(server: &Server) -> Result<Client<Box<dyn Transport>>, Error> {
    let opened = timeout(LONGEST_SILENCE, open_socket(server)).await;
    let mut transport = opened.map_err(|_| Error::silent())??;
    if server.security == Security::Tls {
        transport = encrypt(server, transport).await?;
    }
    let mut client = Client::new(transport);
    client.read_response().await?.ok_or_else(Error::hung_up)?;
    if server.security == Security::StartTls {
        client.run_command_and_check_ok("STARTTLS", None).await?;
        client = Client::new(encrypt(server, client.into_inner()).await?);
    }
    Ok(client)
}

pub(super) async fn log_in(server: &Server, login: Login) -> Result<Session, Error> {
    let client = connect(server).await?;
    let user = server.user.as_deref().unwrap_or_default();
    let session = match login {
        // The command LOGIN can carry only ASCII.
        Login::Password(password) if password.is_ascii() => client.login(user, password).await,
        Login::Password(password) => {
            client.authenticate("PLAIN", SaslMessage(format!("\0{user}\0{password}"))).await
        }
        Login::Token(token) => {
            let message = format!("user={user}\x01auth=Bearer {token}\x01\x01");
            client.authenticate("XOAUTH2", SaslMessage(message)).await
        }
    };
    session.map_err(|(error, _)| match Error::from(error) {
        Error::Refused(words) => Error::Login(format!("the login was refused ({words})")),
        other => other,
    })
}
