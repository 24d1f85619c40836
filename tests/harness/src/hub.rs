//! A stand-in for the Hugging Face hub that serves one folder as the repository `test/model`,
//! which was once named `test/old-name`.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use sha2::{Digest, Sha256};

use crate::{Request, Web, response};

pub struct Hub {
    pub url: String,
    /// Every body ends after at most this many bytes.
    cut_after: usize,
    /// While this is set, one byte of each body is wrong.
    pub corrupts: AtomicBool,
    /// While this is locked, no body of the weights goes on from where it ended.
    pub stall: Mutex<()>,
    /// The files whose bodies were asked for, each with the byte to start from.
    pub downloads: Mutex<Vec<(String, usize)>>,
    folder: PathBuf,
}

impl Hub {
    pub fn start(folder: &Path, cut_after: usize) -> Arc<Self> {
        Arc::new_cyclic(|hub: &Weak<Self>| {
            let hub = hub.clone();
            let answer = move |request: &Request| hub.upgrade().map(|it| it.answer(request));
            Self {
                url: Web::start(move |request| answer(request).unwrap_or_default()).url,
                cut_after,
                corrupts: AtomicBool::new(false),
                stall: Mutex::default(),
                downloads: Mutex::default(),
                folder: folder.into(),
            }
        })
    }

    /// As the hub does for large files, it gives the size and digest, and redirects.
    fn answer(&self, request: &Request) -> Vec<u8> {
        let from = request.header("range").and_then(|range| range.strip_prefix("bytes="));
        let from = from.map_or(0, |range| range.trim_end_matches('-').parse().unwrap());

        let (place, name) = request.path.rsplit_once('/').unwrap_or_default();
        let (status, body) = match (place, std::fs::read(self.folder.join(name))) {
            ("/test/model/resolve/main", Ok(bytes)) => {
                let (size, digest) = (bytes.len(), hex::encode(Sha256::digest(&bytes)));
                let status = format!(
                    "302 Found\r\nlocation: /store/{name}\r\nx-linked-size: {size}\r\n\
                     x-linked-etag: \"{digest}\""
                );
                (status, Vec::new())
            }
            _ if place.starts_with("/test/old-name/") => {
                let moved = request.path.replace("old-name", "model");
                (format!("307 Temporary Redirect\r\nlocation: {moved}"), Vec::new())
            }
            ("/store", Ok(mut bytes)) => {
                drop((from > 0 && name.ends_with(".safetensors")).then(|| self.stall.lock()));
                self.downloads.lock().unwrap().push((name.into(), from));
                bytes[from] ^= u8::from(self.corrupts.load(Ordering::SeqCst));
                (
                    if from > 0 { "206 Partial Content" } else { "200 OK" }.into(),
                    bytes.split_off(from),
                )
            }
            _ => ("404 Not Found".into(), Vec::new()),
        };
        let mut whole = response(&status, &body);
        whole.truncate(whole.len() - body.len().saturating_sub(self.cut_after));
        whole
    }
}
