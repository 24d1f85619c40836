//! Reads new mail. It opens the folder with EXAMINE and fetches with PEEK, so nothing changes.

use std::fmt::Debug;
use std::fs::File;
use std::io::{Seek, Write};

use async_imap::{Authenticator, Client, Session};
use futures_util::TryStreamExt;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use ngari_channel::Descriptor;
use ngari_messages::accounts::{Cursor, Letter, Letters, Mailbox};
use ngari_messages::{Security, Server};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

use crate::web::{self, said};

const AT_ONCE: usize = 50;
/// Of one mail, and about that of a batch. The courier holds a mail in memory more than once.
const LARGEST: u32 = 32 << 20;
const FIRST_DAYS: i32 = 90;

trait Line: AsyncRead + AsyncWrite + Debug + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Debug + Send + Unpin> Line for T {}

pub(crate) enum Login {
    Password(String),
    /// For XOAUTH2.
    Token(String),
}

/// The answer to a second challenge, which tells of a failure, is empty.
struct Bearer(String);

impl Authenticator for Bearer {
    type Response = String;

    fn process(&mut self, _: &[u8]) -> String {
        std::mem::take(&mut self.0)
    }
}

async fn connect(server: &Server) -> Result<Client<Box<dyn Line>>, String> {
    let found = tokio::net::lookup_host((server.host.as_str(), server.port)).await.map_err(said)?;
    // Whatever a name resolves to, nothing leaves the machine in the clear.
    let found: Vec<_> =
        found.filter(|to| server.security != Security::Plain || to.ip().is_loopback()).collect();
    let line: Box<dyn Line> = Box::new(TcpStream::connect(&*found).await.map_err(said)?);
    let encrypted = async |line: Box<dyn Line>| {
        let name = server.host.clone().try_into().map_err(said)?;
        let line = TlsConnector::from(web::tls()?).connect(name, line).await.map_err(said)?;
        Ok::<Box<dyn Line>, String>(Box::new(line))
    };
    let mut client =
        Client::new(if server.security == Security::Tls { encrypted(line).await? } else { line });
    client.read_response().await.map_err(said)?.ok_or("it hung up")?;
    if server.security == Security::StartTls {
        client.run_command_and_check_ok("STARTTLS", None).await.map_err(said)?;
        client = Client::new(encrypted(client.into_inner()).await?);
    }
    Ok(client)
}

async fn log_in(server: &Server, login: Login) -> Result<Session<Box<dyn Line>>, String> {
    let (client, user) = (connect(server).await?, server.user.as_deref().unwrap_or_default());
    let session = match login {
        // LOGIN cannot carry other letters.
        Login::Password(password) if password.is_ascii() => client.login(user, password).await,
        Login::Password(password) => {
            client.authenticate("PLAIN", Bearer(format!("\0{user}\0{password}"))).await
        }
        Login::Token(token) => {
            client
                .authenticate(
                    "XOAUTH2",
                    Bearer(format!("user={user}\x01auth=Bearer {token}\x01\x01")),
                )
                .await
        }
    };
    session.map_err(|(error, _)| format!("the login was refused ({})", words_of(error)))
}

/// The library gives a server's refusal as `code: None, info: Some("…")`.
fn words_of(error: async_imap::error::Error) -> String {
    let text = error.to_string();
    said(text.split_once("info: Some(\"").map_or(&*text, |it| it.1.trim_end_matches("\")")))
}

pub(crate) async fn fetch(
    Mailbox { server, folder }: &Mailbox,
    login: Login,
    (after, since): (Option<Cursor>, Option<Date>),
    mut contents: File,
) -> Result<Letters, String> {
    let mut session = log_in(server, login).await?;
    let opened =
        session.examine(utf7_imap::encode_utf7_imap(folder.clone())).await.map_err(words_of)?;
    let mailbox = format!("{:?}@{server}/{folder} {:?}", server.user, opened.uid_validity);
    let after =
        after.filter(|it| it.mailbox == mailbox && since.is_none_or(|since| since == it.since));
    let usual =
        TimeZone::UTC.to_datetime(Timestamp::now()).date().saturating_sub(FIRST_DAYS.days());
    let mut cursor = after.unwrap_or(Cursor { mailbox, since: since.unwrap_or(usual), uid: 0 });

    let question = format!(
        "UID {}:* SINCE {}",
        cursor.uid.saturating_add(1),
        cursor.since.strftime("%d-%b-%Y")
    );
    let found = session.uid_search(question).await.map_err(said)?;
    // The range includes the last mail even if that is not new.
    let mut new: Vec<u32> = found.into_iter().filter(|uid| *uid > cursor.uid).collect();
    new.sort_unstable();
    let (mut letters, mut room) = (Vec::new(), i64::from(LARGEST));
    for &uid in new.iter().take(AT_ONCE) {
        let mut ask = async |what: &str| -> Result<_, String> {
            let answers = session.uid_fetch(uid.to_string(), what).await.map_err(said)?;
            let answers: Vec<_> = answers.try_collect().await.map_err(said)?;
            Ok(answers.into_iter().find(|it| it.size.is_some()))
        };
        // Nothing, if it has been deleted meanwhile.
        if let Some(about) = ask("(RFC822.SIZE INTERNALDATE)").await? {
            let received =
                about.internal_date().and_then(|it| Timestamp::from_second(it.timestamp()).ok());
            let mut letter =
                Letter { uid, received: received.unwrap_or_else(Timestamp::now), length: None };
            if about.size <= Some(LARGEST) {
                let whole = ask("(RFC822.SIZE BODY.PEEK[])").await?;
                let bytes = whole.as_ref().and_then(|it| it.body()).ok_or("it withheld a mail")?;
                contents.write_all(bytes).map_err(said)?;
                (letter.length, room) = (Some(bytes.len() as u64), room - bytes.len() as i64);
            }
            letters.push(letter);
        }
        cursor.uid = uid;
        if room < 0 {
            break;
        }
    }
    let _ = session.logout().await;
    contents.rewind().map_err(said)?;
    let remaining = new.iter().filter(|uid| **uid > cursor.uid).count();
    Ok(Letters { letters, contents: Descriptor(contents.into()), cursor, remaining })
}
