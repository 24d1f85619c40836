//! Why a listener refuses a request or a certificate.

ngari_error::errors! {
    pub(crate) enum ListenerError in "listener" {
        BodyTooLarge { mebibytes: usize } => "the body is over {mebibytes} MiB", "Send less.";
        BodyBrokeOff => "the body broke off", "Send it again.";
        BodyTooSlow { seconds: u64 } => "the body took over {seconds} s", "Send it again.";
        UnusableCertificate { cause: String } =>
            "{cause}", "Give the chain, with the node's certificate first, and then its key.";
    }
}
