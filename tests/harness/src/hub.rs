//! A stand-in for the Hugging Face hub that serves one folder as the repository `test/model`.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use sha2::{Digest, Sha256};

pub struct Hub {
    pub url: String,
    /// Every body ends after at most this many bytes.
    cut_after: usize,
    /// While this is set, one byte of each body is wrong.
    pub corrupts: AtomicBool,
    /// The files whose bodies were asked for, each with the byte to start from.
    pub downloads: Mutex<Vec<(String, usize)>>,
    folder: PathBuf,
}

impl Hub {
    pub fn start(folder: &Path, cut_after: usize) -> Arc<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let hub = Arc::new(Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            cut_after,
            corrupts: AtomicBool::new(false),
            downloads: Mutex::default(),
            folder: folder.into(),
        });
        let server = hub.clone();
        std::thread::spawn(move || listener.incoming().flatten().for_each(|c| server.answer(c)));
        hub
    }

    /// As the hub does for large files, it gives the size and digest, and redirects.
    fn answer(&self, mut client: TcpStream) {
        let lines = BufReader::new(&client).lines().map_while(Result::ok);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
        let from = head.iter().find_map(|line| line.strip_prefix("range: bytes="));
        let from = from.map_or(0, |range| range.trim_end_matches('-').parse().unwrap());

        let (place, name) = path.rsplit_once('/').unwrap_or_default();
        let (status, body) = match (place, std::fs::read(self.folder.join(name))) {
            ("/test/model/resolve/main", Ok(bytes)) => {
                let (size, digest) = (bytes.len(), hex::encode(Sha256::digest(&bytes)));
                let status = format!(
                    "302 Found\r\nlocation: /store/{name}\r\nx-linked-size: {size}\r\n\
                     x-linked-etag: \"{digest}\""
                );
                (status, Vec::new())
            }
            ("/store", Ok(mut bytes)) => {
                self.downloads.lock().unwrap().push((name.into(), from));
                bytes[from] ^= u8::from(self.corrupts.load(Ordering::SeqCst));
                (
                    if from > 0 { "206 Partial Content" } else { "200 OK" }.into(),
                    bytes.split_off(from),
                )
            }
            _ => ("404 Not Found".into(), Vec::new()),
        };
        let length = body.len();
        let head =
            format!("HTTP/1.1 {status}\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n");
        let _ = client.write_all(&[head.as_bytes(), &body[..length.min(self.cut_after)]].concat());
    }
}
