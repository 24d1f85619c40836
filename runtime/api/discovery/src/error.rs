//! Why other nodes cannot be found on the local network.

ngari_error::errors! {
    pub enum DiscoveryError in "discovery" {
        NotRunning =>
            "this node does not look for others on the local network",
            "Start it with `--a2a 0.0.0.0:7421`, or give `ngari peers add` the other node's --url.";
        MdnsFailed { cause: String } =>
            "mDNS does not work: {cause}", "Check the network, or add --no-discovery.";
    }
}
