//! The list of hosts that the node may connect to, for the console.

use ngari_approvals::peers::Listed;
use ngari_courier_api::release::Host;
use ngari_error::Fault;

use super::OwnerParts;

impl OwnerParts {
    pub(super) async fn hosts(&self) -> Result<Vec<Host>, Fault> {
        let mut hosts = Vec::new();
        if let Some(server) = self.settings.mail_server()? {
            hosts.push(Host::new(server, "Sending the mail that you approve"));
        }
        hosts.extend(self.courier.hosts().await?);
        for Listed { peer, void, .. } in self.peers.list()? {
            if peer.has_token && !void {
                let purpose = format!("The tasks that you approve for {}", peer.name);
                hosts.push(match &peer.url {
                    Some(url) => Host::of_url(url, purpose),
                    None => Host::new(format!("{}, on the local network", peer.node_id), purpose),
                });
            }
        }
        hosts.extend(self.somewhere.gateway_host()?);
        if self.is_announced {
            let purpose = "Announcing its name on the local network";
            hosts.push(Host::new("224.0.0.251 and ff02::fb", purpose));
        }
        Ok(hosts)
    }
}
