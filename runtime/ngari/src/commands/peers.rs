//! `ngari peers`.

use ngari_approval_api::owner::Caller;
use ngari_approvals::peers::{Listed, Peer};
use ngari_audit::Lineage;
use ngari_discovery_api::DiscoveryError;
use ngari_discovery_api::neighbours::Neighbour;
use ngari_error::Fault;
use ngari_service::ServiceName;
use ngari_terminal::outcome::{Outcome, table};
use serde_json::json;

use super::settings::secret;
use crate::arguments::{NewPeer, Peers};
use crate::client::Client;
use crate::files;
use crate::pin::with_pin;

pub(super) async fn run(client: &Client, command: Peers) -> Result<Outcome, Fault> {
    match command {
        Peers::Add(asked) => add(client, asked).await,
        Peers::List => {
            let peers = client.owner()?.peers().await?;
            let titles = ["Name", "Node", "Key", "Tasks go to", "Mail"];
            let text = table(&titles, peers.iter().map(row).collect(), "There is no peer.");
            Ok(Outcome::new(json!({ "peers": peers }), text))
        }
        Peers::Remove { name } => {
            let peer = client.owner()?.remove_peer(name).await?;
            Ok(Outcome::new(&peer, format!("{peer} is no longer a peer.")))
        }
        Peers::Discover => discover(client).await,
    }
}

fn row(Listed { peer, void, .. }: &Listed) -> Vec<String> {
    let key = match void {
        true => "void since a restore; add it again".into(),
        false => format!("{:.16}…", peer.key.to_string()),
    };
    let destination = if peer.has_token { peer.destination() } else { "(no token)".into() };
    vec![
        peer.name.clone(),
        peer.node_id.clone(),
        key,
        destination,
        peer.mail.clone().unwrap_or_default(),
    ]
}

async fn add(client: &Client, asked: NewPeer) -> Result<Outcome, Fault> {
    let (node, key) = (client.owner()?, files::public_key(&asked.key)?);
    let token = asked.token.then(|| secret("token", "The peer's token: ")).transpose()?;
    let peer = Peer {
        name: asked.name,
        node_id: asked.node.unwrap_or(Lineage { first_key: key, rotations: Vec::new() }.node_id()),
        key,
        url: asked.url,
        mail: asked.mail,
        has_token: asked.token,
    };
    let token = token.map(|token| token.trim().to_owned());
    let add = async |pin| node.add_peer(Caller::Command { pin }, peer.clone(), token.clone()).await;
    let added = with_pin(add).await?;
    let approval_id = added.approval.map(|approval| approval.id);
    let added = Listed { peer: added.peer, void: false, last_used: None, approval_id };
    let text = match (&added.approval_id, &added.peer) {
        (Some(id), peer) => format!("{peer} waits for the button, as approval {id}."),
        (None, peer) if peer.has_token => {
            format!("{peer} is a peer: its handoffs count, and `ngari a2a send` can ask it.")
        }
        (None, peer) => format!("{peer} is a peer: its handoffs count."),
    };
    Ok(Outcome::new(added, text))
}

async fn discover(client: &Client) -> Result<Outcome, Fault> {
    if !client.status().await?.services.iter().any(|it| it.name == ServiceName::Discovery) {
        return Err(DiscoveryError::NotRunning.into());
    }
    let (nodes, peers): (Vec<Neighbour>, _) =
        (client.get("/neighbours").await?, client.owner()?.peers().await?);
    let row = |it: &Neighbour| {
        let known = peers.iter().find(|known| known.peer.node_id == it.node_id);
        vec![
            it.node_id.clone(),
            it.origins.join(", "),
            known.map(|it| it.peer.name.clone()).unwrap_or_default(),
        ]
    };
    let mut text =
        table(&["Node", "At", "Peer"], nodes.iter().map(row).collect(), "No other node was heard.");
    if !nodes.is_empty() {
        text += "\n\nAnyone can announce any id. Get a node's key from its owner.";
    }
    Ok(Outcome::new(json!({ "nodes": nodes }), text))
}
