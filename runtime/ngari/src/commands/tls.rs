//! `ngari tls`.

use ngari_error::Fault;
use ngari_terminal::outcome::{Outcome, labelled};
use serde_json::json;

use super::audit::shown_or_written;
use crate::arguments::Tls;
use crate::client::Client;
use crate::files::{Kind, certified};
use crate::pin::with_pin;

pub(super) async fn run(client: &Client, command: Tls) -> Result<Outcome, Fault> {
    let (certified, text) = match command {
        Tls::Show { out } => {
            let tls = client.custody()?.tls().await?;
            let heading = labelled(&[
                ("Name", &tls.name),
                ("Authority", &format!("SHA-256 {}", tls.fingerprint)),
                (
                    "Your own",
                    if tls.has_owners_certificate { "in use for its names" } else { "none" },
                ),
            ]);
            let pem = shown_or_written(&tls.authority, Kind::Certificate, out.as_deref(), client)?;
            return Ok(Outcome::new(tls, format!("{heading}\n\n{pem}")));
        }
        Tls::Use { certificate, key } => {
            let certified = certified(&certificate, &key)?;
            (
                Some(certified),
                "Your certificate is served for its names. Give it again when it is renewed.",
            )
        }
        Tls::Reset => (None, "Only the node's own certificates are served."),
    };
    let node = client.custody()?;
    with_pin(async |pin| node.use_certificate(certified.clone(), pin).await).await?;
    Ok(Outcome::new(json!({ "ok": true }), text))
}
