//! An IMAP server that misbehaves on demand, in the ways that hosted providers do under load.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use jiff::Timestamp;

use crate::Node;

/// What the client is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImapStep {
    Greeting,
    Login,
    Examine,
    Search,
    /// The size and the date of the mail with that UID.
    Summary(u32),
    Content(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misbehaviour {
    /// It answers `NO`.
    Refuse,
    /// It answers `OK`, and sends no data.
    Withhold,
    HangUp,
    /// It sends half of its answer, and hangs up.
    BreakOff,
    /// It sends half of a mail as if that were all, and states the whole size.
    Shorten,
    /// It answers rightly, after that time.
    Delay(Duration),
    /// It sends nothing until the test gives it another behaviour, and then hangs up.
    FallSilent,
}

type Behaviour = Box<dyn FnMut(ImapStep) -> Option<Misbehaviour> + Send>;

struct State {
    mails: BTreeMap<u32, (Timestamp, Vec<u8>)>,
    next_uid: u32,
    uid_validity: u32,
    behaviour: Behaviour,
    /// How often the behaviour has been replaced.
    changes: usize,
    steps: Vec<ImapStep>,
}

pub struct UnreliableImap {
    pub port: u16,
    state: Arc<Mutex<State>>,
}

impl UnreliableImap {
    /// It behaves well until it is told otherwise.
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let state = Arc::new(Mutex::new(State {
            mails: BTreeMap::new(),
            next_uid: 1,
            uid_validity: 1,
            behaviour: Box::new(|_| None),
            changes: 0,
            steps: Vec::new(),
        }));
        let shared = state.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let state = shared.clone();
                thread::spawn(move || serve(client, &state));
            }
        });
        Self { port, state }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Makes it the node's mail account. The invoices that `mill@example.org` mails will count.
    pub fn connect(&self, node: &Node) {
        node.confirm_sender("mill@example.org");
        node.set("mail.imap", &format!("imap://owner@127.0.0.1:{}", self.port));
        node.set("mail.imap_password", "secret");
    }

    /// Returns the mail's UID.
    pub fn deliver(&self, mail: impl Into<Vec<u8>>) -> u32 {
        let mut state = self.state();
        let uid = state.next_uid;
        state.next_uid += 1;
        state.mails.insert(uid, (Timestamp::now(), mail.into()));
        uid
    }

    pub fn delete(&self, uid: u32) {
        self.state().mails.remove(&uid).unwrap();
    }

    /// Gives the folder a new UIDVALIDITY, numbers its mail in reverse, and puts `header` before each.
    pub fn rebuild(&self, header: &str) {
        let mut state = self.state();
        let mails = std::mem::take(&mut state.mails).into_values().rev();
        let mails = mails.map(|(received, mail)| (received, [header.as_bytes(), &mail].concat()));
        state.mails = (1..).zip(mails).collect();
        state.uid_validity += 1;
    }

    pub fn behave(&self, behaviour: impl FnMut(ImapStep) -> Option<Misbehaviour> + Send + 'static) {
        let mut state = self.state();
        state.behaviour = Box::new(behaviour);
        state.changes += 1;
    }

    pub fn behave_well(&self) {
        self.behave(|_| None);
    }

    /// How often clients have come to that step.
    pub fn count(&self, step: ImapStep) -> usize {
        self.state().steps.iter().filter(|it| **it == step).count()
    }
}

/// The step that a command is, and the untagged data that answers it. Nothing, for any other.
fn answer(state: &State, command: &str) -> Option<(ImapStep, Vec<u8>)> {
    match command.split(' ').collect::<Vec<_>>()[..] {
        ["LOGIN", ..] => Some((ImapStep::Login, Vec::new())),
        ["EXAMINE", ..] => {
            let (count, validity) = (state.mails.len(), state.uid_validity);
            let data = format!("* {count} EXISTS\r\n* OK [UIDVALIDITY {validity}] valid\r\n");
            Some((ImapStep::Examine, data.into()))
        }
        ["UID", "SEARCH", ..] => {
            let uids: String = state.mails.keys().map(|uid| format!(" {uid}")).collect();
            Some((ImapStep::Search, format!("* SEARCH{uids}\r\n").into()))
        }
        ["UID", "FETCH", uid, ..] => {
            let uid = uid.parse().ok().or(state.mails.keys().last().copied())?;
            let wants_content = command.contains("BODY.PEEK[]");
            let step = if wants_content { ImapStep::Content(uid) } else { ImapStep::Summary(uid) };
            let Some((received, mail)) = state.mails.get(&uid) else {
                return Some((step, Vec::new()));
            };
            let start = format!("* 1 FETCH (UID {uid} RFC822.SIZE {}", mail.len());
            let data = if wants_content {
                [format!("{start} BODY[] {{{}}}\r\n", mail.len()).as_bytes(), mail, b")\r\n"]
                    .concat()
            } else {
                format!("{start} INTERNALDATE \"{}\")\r\n", received.strftime("%e-%b-%Y %T +0000"))
                    .into()
            };
            Some((step, data))
        }
        _ => None,
    }
}

fn serve(mut client: TcpStream, state: &Mutex<State>) -> io::Result<()> {
    client.set_nodelay(true)?;
    respond(&mut client, state, "*", ImapStep::Greeting, Vec::new())?;
    let mut examined = None;
    for line in BufReader::new(client.try_clone()?).lines() {
        let line = line?;
        let (tag, command) = line.split_once(' ').unwrap_or_default();
        let now = state.lock().unwrap();
        // RFC 9051 lets no UID change during a session, so a server that rebuilds a folder hangs up.
        if examined.is_some_and(|validity| validity != now.uid_validity) {
            return Ok(());
        }
        examined = examined.or(command.starts_with("EXAMINE").then_some(now.uid_validity));
        let answer = answer(&now, command);
        drop(now);
        match answer {
            Some((step, data)) => respond(&mut client, state, tag, step, data)?,
            None if command.starts_with("LIST") => {
                write!(client, "* LIST () \"/\" INBOX\r\n{tag} OK done\r\n")?;
            }
            None => write!(client, "* BYE\r\n{tag} OK done\r\n")?,
        }
    }
    Ok(())
}

/// An error ends the connection.
fn respond(
    client: &mut TcpStream,
    state: &Mutex<State>,
    tag: &str,
    step: ImapStep,
    data: Vec<u8>,
) -> io::Result<()> {
    let (misbehaviour, changes) = {
        let mut state = state.lock().unwrap();
        state.steps.push(step);
        ((state.behaviour)(step), state.changes)
    };
    let done = format!("{tag} OK done\r\n");
    let whole = [&data, done.as_bytes()].concat();
    match misbehaviour {
        None => return client.write_all(&whole),
        Some(Misbehaviour::Shorten) => {
            let ImapStep::Content(uid) = step else { return client.write_all(&whole) };
            let mail = state.lock().unwrap().mails[&uid].1.clone();
            let (size, half) = (mail.len(), mail.len() / 2);
            write!(client, "* 1 FETCH (UID {uid} RFC822.SIZE {size} BODY[] {{{half}}}\r\n")?;
            return client.write_all(&[&mail[..half], b")\r\n", done.as_bytes()].concat());
        }
        Some(Misbehaviour::Refuse) => return write!(client, "{tag} NO Server busy\r\n"),
        Some(Misbehaviour::Withhold) => return client.write_all(done.as_bytes()),
        Some(Misbehaviour::Delay(time)) => {
            thread::sleep(time);
            return client.write_all(&whole);
        }
        Some(Misbehaviour::HangUp) => {}
        Some(Misbehaviour::BreakOff) => client.write_all(&whole[..whole.len() / 2])?,
        Some(Misbehaviour::FallSilent) => {
            while state.lock().unwrap().changes == changes {
                thread::sleep(Duration::from_millis(10));
            }
        }
    }
    Err(io::ErrorKind::ConnectionAborted.into())
}
