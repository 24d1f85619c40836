//! `ngari handoff`.

use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use ngari_agent_api::listings::{Received, Submitted};
use ngari_approvals::peers::Peer;
use ngari_error::Fault;
use ngari_formats::handoff::{MAIL_BYTES, Rejection, Sealed};
use ngari_terminal::outcome::{Outcome, Style, labelled, local_time};
use serde_json::json;

use super::approvals::set_off;
use super::turn;
use crate::arguments::{Handoff, Signing};
use crate::client::Client;
use crate::command_errors::{InputError, PeerCommandError};
use crate::files;
use crate::pin::with_pin;
use crate::progress::until_settled;

pub(super) async fn run(client: &Client, command: Handoff, style: Style) -> Result<Outcome, Fault> {
    match command {
        Handoff::Sign(signing) => {
            let peer = match &signing.to {
                Some(to) if !ngari_formats::is_node_id(to) => Some(peer(client, to).await?),
                _ => None,
            };
            let sealed = sign(client, signing, peer).await?;
            Ok(Outcome::new(
                &sealed,
                format!("Subject: {}\n\n{}", sealed.subject, sealed.body.trim_end()),
            ))
        }
        Handoff::Send { signing, via } => send(client, signing, via, style).await,
        Handoff::Verify { file, key, node, at } => verify(&file, &key, node.as_deref(), at),
        Handoff::Submit { file, wait } => {
            let mail = files::start_of(&file, MAIL_BYTES as u64)?;
            until_settled(async || client.status().await).await?;
            let mut submitted: Submitted = client.post("/handoffs", mail).await?;
            submitted.turn = turn::settled(client, submitted.turn, wait).await?;
            Ok(Outcome::new(&submitted, &submitted.turn.reply)
                .failed_if(turn::has_failed(&submitted.turn)))
        }
        Handoff::List => {
            let handoffs: Vec<Received> = client.get("/handoffs").await?;
            let text = Vec::from_iter(handoffs.iter().map(describe)).join("\n\n");
            let text = if text.is_empty() { "No handoff has come.".into() } else { text };
            Ok(Outcome::new(json!({ "handoffs": handoffs }), text))
        }
    }
}

async fn peer(client: &Client, name: &str) -> Result<Peer, Fault> {
    let mut peers =
        client.owner()?.peers().await?.into_iter().filter(|it| !it.void).map(|it| it.peer);
    peers.find(|peer| peer.name == name || peer.node_id == name).ok_or_else(|| {
        PeerCommandError::UnknownPeer { name: ngari_rendering::one_line(name) }.into()
    })
}

async fn sign(client: &Client, signing: Signing, peer: Option<Peer>) -> Result<Sealed, Fault> {
    let to = peer.map(|peer| peer.node_id).or(signing.to);
    let lifetime = SignedDuration::from_hours(24 * i64::from(signing.days));
    let (node, text) = (client.custody()?, signing.text.join(" "));
    with_pin(async |pin| node.sign_handoff(text.clone(), to.clone(), lifetime, pin).await).await
}

async fn send(
    client: &Client,
    signing: Signing,
    via: Option<String>,
    style: Style,
) -> Result<Outcome, Fault> {
    let peer = peer(client, signing.to.as_deref().unwrap_or_default()).await?;
    if let Some(to) = via {
        let Sealed { subject, body, .. } = sign(client, signing, Some(peer)).await?;
        let message = json!({ "to": to, "text": format!("Subject: {subject}\n\n{body}") });
        return turn::tool(client, "somewhere_send", message.to_string(), style).await;
    }
    let to = peer
        .mail
        .clone()
        .ok_or_else(|| PeerCommandError::NoMailAddress { peer: peer.to_string() })?;
    let Sealed { subject, body, .. } = sign(client, signing, Some(peer)).await?;
    let mail = json!({ "to": to, "subject": subject, "body": body });
    turn::tool(client, "send_email", mail.to_string(), style).await
}

fn verify(file: &Path, key: &Path, node: Option<&str>, at: Option<f64>) -> Result<Outcome, Fault> {
    let (mail, key) = (files::start_of(file, MAIL_BYTES as u64)?, files::public_key(key)?);
    let time =
        |seconds| Timestamp::from_duration(SignedDuration::try_from_secs_f64(seconds).ok()?).ok();
    let now = at.map_or(Some(Timestamp::now()), time);
    let now = now.ok_or(InputError::NotATime)?;
    let letter = ngari_extract::letter(&mail).map_err(Rejection::Malformed);
    let handoff = letter.and_then(|letter| letter.signed_by(&[key]));
    Ok(match handoff.and_then(|handoff| handoff.holds(node, now).map(|()| handoff)) {
        Ok(handoff) => {
            let (prompt, node_id) = (handoff.signed_text.as_str(), &handoff.node_id);
            let text = format!(
                "That key has signed this task for {}. Only that node knows if it has run.\n\n{}",
                ngari_rendering::one_line(node_id),
                set_off(prompt)
            );
            Outcome::new(
                json!({ "ok": true, "reason": "ok", "prompt": prompt, "node_id": node_id }),
                text,
            )
        }
        Err(rejection) => {
            Outcome::new(json!({ "ok": false, "reason": rejection.reason(), "prompt": null }), "")
                .with_error(Some(rejection.fault()))
        }
    })
}

fn describe(Received { at, mail, prompt, submitted }: &Received) -> String {
    let Submitted { turn, reason, sender } = submitted;
    let heading = labelled(&[
        ("Handoff", &format!("{}, {reason}, {}", turn.id, turn.state.as_str())),
        (
            "Came",
            &format!(
                "{}, {}",
                local_time(*at),
                mail.as_deref().unwrap_or("as a file or a message")
            ),
        ),
        ("From", sender.as_deref().unwrap_or("(no known key)")),
        ("Task", prompt.as_deref().unwrap_or_default()),
    ]);
    format!("{heading}\n{}", set_off(&turn.reply))
}
