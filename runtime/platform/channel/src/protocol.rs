//! Declares a protocol once, for both of its ends.

/// Adds three items to the module that it stands in: a `Client`, a `Serve` trait, and a `serve`
/// function. `peer` names the answering side in errors, `limit` caps a message in bytes, and each
/// call states how many seconds its caller waits.
#[macro_export]
macro_rules! protocol {
    (
        peer $peer:literal, limit $limit:expr;
        $(
            $(#[$doc:meta])*
            fn $call:ident($($argument:ident: $kind:ty),*) -> $answer:ty, within $seconds:literal;
        )+
    ) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        #[allow(non_camel_case_types, clippy::large_enum_variant)]
        enum Request {
            $($call { $($argument: $kind),* }),+
        }

        /// The calling end. Its clones share one channel.
        #[derive(Clone)]
        pub struct Client(std::sync::Arc<$crate::Caller>);

        impl Default for Client {
            fn default() -> Self {
                Self(std::sync::Arc::new($crate::Caller::new($peer, $limit)))
            }
        }

        impl Client {
            pub fn attach(&self, socket: std::os::fd::OwnedFd) -> std::io::Result<()> {
                self.0.attach(socket)
            }

            $(
                $(#[$doc])*
                pub async fn $call(
                    &self,
                    $($argument: $kind),*
                ) -> Result<$answer, $crate::CallError> {
                    let within = std::time::Duration::from_secs($seconds);
                    self.0.call(Request::$call { $($argument),* }, within).await
                }
            )+
        }

        /// The answering end.
        pub trait Serve: Send + Sync + 'static {
            $(
                $(#[$doc])*
                fn $call(
                    &self,
                    $($argument: $kind),*
                ) -> impl Future<Output = $crate::Answer<$answer>> + Send;
            )+
        }

        /// Answers calls on `socket`. The task ends when the peer hangs up.
        pub fn serve(
            socket: std::os::fd::OwnedFd,
            server: std::sync::Arc<impl Serve>,
        ) -> std::io::Result<$crate::ServingTask> {
            $crate::serve(socket, $limit, move |request: Request| {
                let server = server.clone();
                async move {
                    match request {
                        $(Request::$call { $($argument),* } => {
                            $crate::Packet::encode(&server.$call($($argument),*).await, $limit)
                        })+
                    }
                }
            })
        }
    };
}
