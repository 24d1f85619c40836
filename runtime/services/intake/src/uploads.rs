//! A request's body, as a descriptor for another service.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use http_body_util::BodyExt;
use ngari_agent_api::requests::DOCUMENT_BYTES;
use ngari_channel::{CallError, Descriptor};
use ngari_error::{Fault, OrFault};
use rustix::fs::{MemfdFlags, memfd_create};
use tokio::io::AsyncWriteExt;
use tokio::time::timeout;

use crate::answers::socket_pair;
use crate::error::IntakeError;

const RECEIVE: &str = "receive the file";
/// After this, an upload counts as broken off, and its place is free for another.
const SILENCE: Duration = Duration::from_secs(60);

fn scratch() -> Result<File, Fault> {
    memfd_create("upload", MemfdFlags::CLOEXEC).map(File::from).cannot(RECEIVE)
}

async fn next_piece(body: &mut Body) -> io::Result<Option<Bytes>> {
    let frame = timeout(SILENCE, body.frame()).await?.transpose().map_err(io::Error::other)?;
    Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
}

pub(crate) fn in_memory(bytes: &[u8]) -> Result<Descriptor, Fault> {
    let mut file = scratch()?;
    file.write_all(bytes).cannot(RECEIVE).map(|()| Descriptor(file.into()))
}

/// The whole upload as a file in memory, so that one that breaks off never reaches the vault.
pub(crate) async fn receive(mut body: Body) -> Result<Descriptor, Fault> {
    let (mut file, mut size) = (scratch()?, 0);
    while let Some(bytes) = next_piece(&mut body).await.cannot(RECEIVE)? {
        size += bytes.len() as u64;
        if size + body.size_hint().lower() > DOCUMENT_BYTES {
            return Err(IntakeError::UploadTooLarge { mebibytes: DOCUMENT_BYTES >> 20 }.into());
        }
        file.write_all(&bytes).cannot(RECEIVE)?;
    }
    file.rewind().cannot(RECEIVE)?;
    Ok(Descriptor(file.into()))
}

/// For what may be larger than memory. Its reader must notice by itself if it breaks off.
pub(crate) async fn streamed<T>(
    mut body: Body,
    read: impl AsyncFnOnce(Descriptor) -> Result<T, CallError>,
) -> Result<T, CallError> {
    let (mut socket, theirs) = socket_pair().cannot(RECEIVE).map_err(CallError::Refused)?;
    // A browser shows no answer before it has sent all, so the rest is taken even after a refusal.
    let pump = async move {
        while let Ok(Some(bytes)) = next_piece(&mut body).await {
            let _ = socket.write_all(&bytes).await;
        }
    };
    tokio::join!(read(theirs), pump).0
}
