//! Carries an MCP session over standard input and output, and refuses what its library would drop.

use std::io;

use ngari_error::Fault;
use ngari_terminal::outcome::Outcome;
use rmcp::service::ServerInitializeError;
use rmcp::{ServerHandler, ServiceExt};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader, Stdout};
use tokio::sync::Mutex;

use crate::command_errors::ClientError;

/// Above the largest PDF, in base64.
const LINE_BYTES: u64 = 64 << 20;
const INVALID_REQUEST: i32 = -32600;

#[derive(Deserialize)]
struct Numbered<'a> {
    #[serde(borrow)]
    id: &'a RawValue,
}

async fn say(output: &Mutex<Stdout>, line: String) -> io::Result<()> {
    let mut output = output.lock().await;
    output.write_all((line + "\n").as_bytes()).await?;
    output.flush().await
}

async fn pass_in(mut server: impl AsyncWrite + Unpin, output: &Mutex<Stdout>) -> io::Result<()> {
    let mut input = BufReader::new(tokio::io::stdin());
    loop {
        let mut line = Vec::new();
        match (&mut input).take(LINE_BYTES + 1).read_until(b'\n', &mut line).await? as u64 {
            0 => return server.shutdown().await,
            1..=LINE_BYTES if ngari_formats::is_too_deep(&line) => {
                let id = serde_json::from_slice::<Numbered>(&line).ok();
                let id =
                    id.and_then(|it| serde_json::from_str::<serde_json::Value>(it.id.get()).ok());
                let error =
                    json!({ "code": INVALID_REQUEST, "message": "it is nested more than 32 deep" });
                say(output, json!({ "jsonrpc": "2.0", "id": id, "error": error }).to_string())
                    .await?;
            }
            1..=LINE_BYTES => server.write_all(&line).await?,
            _ => return Err(io::Error::other("a line is over 64 MiB")),
        }
    }
}

pub(super) async fn over_stdio(server: impl ServerHandler) -> Result<Outcome, Fault> {
    let ((ours, theirs), output) = (tokio::io::duplex(64 << 10), Mutex::new(tokio::io::stdout()));
    let (answers, requests) = tokio::io::split(ours);
    let pass_out = async {
        let mut lines = BufReader::new(answers).lines();
        while let Some(line) = lines.next_line().await? {
            say(&output, line).await?;
        }
        Ok(())
    };
    let serve = async {
        match server.serve(theirs).await {
            Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    };
    tokio::try_join!(pass_in(requests, &output), pass_out, serve)
        .map_err(|cause| ClientError::McpBrokeOff { cause: cause.to_string() })?;
    Ok(Outcome::default())
}
