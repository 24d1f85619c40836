//! What can go wrong between two processes.

ngari_error::errors! {
    pub enum ChannelError in "channel" {
        Unreachable { peer: &'static str } =>
            "{peer} is not running", "Run `ngari status` to see why, then try again.";
        Lost { peer: &'static str } =>
            "{peer} stopped or stalled before it answered",
            "Run `ngari status` to see why, then try again.";
        TooLarge { bytes: usize, limit: usize } =>
            "a message of {bytes} bytes is over the limit of {limit}", "Ask for less at a time.";
        Malformed { cause: String } =>
            "a message between the node's parts is malformed: {cause}",
            "If ngari was just upgraded, restart the node.";
    }
}
