//! Requests and answers between a network's processes, each a length and then JSON.

mod tls;

use std::collections::VecDeque;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ngari_somewhere::Key;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::task::AbortHandle;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsStream;

pub use tls::Tls;

type Stream = TlsStream<TcpStream>;

const FRAME_BYTES: u32 = 4 << 20;
const HANDSHAKE: Duration = Duration::from_secs(3);
const IDLE: Duration = Duration::from_secs(60);
const MOST_CALLS: usize = 128;
const MOST_HANDSHAKES: usize = 128;

/// The way to one peer. It keeps a connection for each call that is under way at once.
pub struct Link {
    pub key: Key,
    pub address: String,
    tls: Tls,
    idle: Mutex<Vec<Stream>>,
    calls: Semaphore,
    is_silent: AtomicBool,
}

async fn write(stream: &mut Stream, bytes: &[u8]) -> io::Result<()> {
    let length = u32::try_from(bytes.len()).map_err(io::Error::other)?;
    stream.write_all(&[&length.to_be_bytes(), bytes].concat()).await?;
    stream.flush().await
}

async fn read<T: DeserializeOwned>(stream: &mut Stream) -> io::Result<T> {
    let length = stream.read_u32().await?;
    if length > FRAME_BYTES {
        return Err(io::Error::other("a frame is too large"));
    }
    let mut bytes = vec![0; length as usize];
    stream.read_exact(&mut bytes).await?;
    Ok(serde_json::from_slice(&bytes)?)
}

impl Link {
    pub fn new(tls: Tls, key: Key, address: String) -> Self {
        let calls = Semaphore::new(MOST_CALLS);
        Self { key, address, tls, calls, idle: Mutex::default(), is_silent: false.into() }
    }

    /// Its last call has failed.
    pub fn is_silent(&self) -> bool {
        self.is_silent.load(Ordering::Relaxed)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Stream>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The request may arrive twice.
    pub async fn call<T: DeserializeOwned>(
        &self,
        request: &impl Serialize,
        patience: Duration,
    ) -> io::Result<T> {
        let (bytes, _place) =
            (serde_json::to_vec(request)?, self.calls.try_acquire().map_err(io::Error::other)?);
        let over = async |mut stream: Stream| -> io::Result<T> {
            write(&mut stream, &bytes).await?;
            let answer = read(&mut stream).await?;
            self.idle().push(stream);
            Ok(answer)
        };
        let attempt = async {
            let kept = self.idle().pop();
            if let Some(stream) = kept
                && let Ok(answer) = over(stream).await
            {
                return Ok(answer);
            }
            match timeout(HANDSHAKE, self.tls.connect(&self.address)).await?? {
                (key, stream) if key == self.key => over(stream).await,
                _ => Err(io::Error::other("another key answers there")),
            }
        };
        let outcome = timeout(patience, attempt).await.unwrap_or_else(|late| Err(late.into()));
        if let Err(error) = &outcome {
            self.idle().clear();
            if !self.is_silent() {
                tracing::warn!("{:.8} at {} does not answer: {error}", self.key, self.address);
            }
        }
        self.is_silent.store(outcome.is_err(), Ordering::Relaxed);
        outcome
    }
}

/// The answering end.
pub trait Answerer: Send + Sync + 'static {
    type Request: DeserializeOwned + Send;

    /// Asked before anything is read, and again for each request.
    fn admits(&self, key: Key) -> bool;

    /// The answer, as JSON.
    fn answer(&self, from: Key, request: Self::Request) -> impl Future<Output = Vec<u8>> + Send;
}

/// Too many handshakes at once end the oldest, so strangers who hold them open shut no peer out.
pub async fn serve_forever(listener: TcpListener, tls: Tls, answerer: Arc<impl Answerer>) {
    let mut handshakes = VecDeque::<AbortHandle>::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            sleep(Duration::from_millis(50)).await;
            continue;
        };
        handshakes.retain(|task| !task.is_finished());
        if handshakes.len() >= MOST_HANDSHAKES {
            handshakes.pop_front().inspect(|oldest| oldest.abort());
        }
        let (tls, answerer) = (tls.clone(), answerer.clone());
        let greet = async move {
            if let Ok(Ok((key, stream))) = timeout(HANDSHAKE, tls.accept(stream)).await {
                tokio::spawn(converse(key, stream, answerer));
            }
        };
        handshakes.push_back(tokio::spawn(greet).abort_handle());
    }
}

async fn converse(key: Key, mut stream: Stream, answerer: Arc<impl Answerer>) -> io::Result<()> {
    while answerer.admits(key) {
        let request = timeout(IDLE, read(&mut stream)).await??;
        if answerer.admits(key) {
            let answer = answerer.answer(key, request).await;
            timeout(IDLE, write(&mut stream, &answer)).await??;
        }
    }
    Ok(())
}
