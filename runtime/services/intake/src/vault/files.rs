//! The vault's files on their way out. None ever runs as the console's origin.

use std::convert::Infallible;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use axum::body::{Body, Bytes};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use http_body_util::Channel;
use ngari_channel::Descriptor;
use ngari_vault_api::encoded;

const PIECE: usize = 64 << 10;

/// Its type and disposition. What could be a page or a script is only ever bytes to save.
pub(super) fn served_as(name: &str) -> (&'static str, &'static str) {
    match name.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
        "png" => ("image/png", "inline"),
        "jpg" | "jpeg" => ("image/jpeg", "inline"),
        "gif" => ("image/gif", "inline"),
        "webp" => ("image/webp", "inline"),
        "avif" => ("image/avif", "inline"),
        "svg" => ("image/svg+xml", "attachment"),
        "pdf" => ("application/pdf", "attachment"),
        "csv" => ("text/csv", "attachment"),
        "txt" | "md" => ("text/plain", "attachment"),
        _ => ("application/octet-stream", "attachment"),
    }
}

pub(crate) fn download(path: &str, file: Descriptor) -> Response {
    let (mut file, name) = (File::from(file.0), path.rsplit('/').next().unwrap_or(path));
    let size = file
        .seek(SeekFrom::End(0))
        .and_then(|size| file.rewind().map(|()| size))
        .unwrap_or_default();
    let (mut sender, body) = Channel::<Bytes, Infallible>::new(2);
    tokio::spawn(async move {
        let (mut file, mut piece) = (file.take(size), vec![0; PIECE]);
        while let Ok(read @ 1..) = file.read(&mut piece)
            && sender.send_data(Bytes::copy_from_slice(&piece[..read])).await.is_ok()
        {}
    });
    let (kind, disposition) = served_as(name);
    let headers = [
        (header::CONTENT_TYPE, kind.into()),
        (header::CONTENT_LENGTH, size.to_string()),
        (header::CONTENT_DISPOSITION, format!("{disposition}; filename*=UTF-8''{}", encoded(name))),
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; sandbox".into()),
    ];
    (headers, Body::new(body)).into_response()
}
