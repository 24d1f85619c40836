//! Why the notary refuses.

use std::net::IpAddr;

ngari_error::errors! {
    pub(crate) enum NotaryError in "notary" {
        NotOpen => "the notary has not opened the audit log yet", "Try again in a moment.";
        UnreadableKey => "the node's key cannot be read", "Restart the node.";
        ForeignAddress { address: IpAddr } =>
            "{address} is not an address of this machine", "Connect again.";
        RestoreUnderWay => "a restore is under way", "Wait for it.";
        PinSetDuringRestore => "a PIN was set while the backup was being opened", "Restore it again.";
    }
}
