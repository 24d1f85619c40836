//! An HTTP client that trusts the system's certificates.

use std::sync::Arc;
use std::time::Duration;

use rustls::crypto::CryptoProvider;
use rustls::{ClientConfig, RootCertStore};
use ureq::config::ConfigBuilder;
use ureq::http::Response;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::typestate::AgentScope;
use ureq::{Agent, Body};

/// Of an answer that is held in memory.
const LONGEST: u64 = 48 << 20;

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, and needs no C toolchain")]
fn cryptography() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// The system's roots, and `also`.
pub(crate) fn trusting(also: Option<Certificate<'static>>) -> TlsConfig {
    let roots = rustls_native_certs::load_native_certs().certs;
    let roots = roots.iter().map(|der| Certificate::from_der(der).to_owned());
    let roots = RootCerts::new_with_certs(&Vec::from_iter(roots.chain(also)));
    TlsConfig::builder().root_certs(roots).build()
}

/// Then the handshake has failed, and no byte of the request has gone.
pub fn is_bad_certificate(error: &ureq::Error) -> bool {
    let cause = match error {
        ureq::Error::Rustls(cause) => Some(cause),
        ureq::Error::Io(error) => error.get_ref().and_then(|cause| cause.downcast_ref()),
        _ => None,
    };
    matches!(cause, Some(rustls::Error::InvalidCertificate(_)))
}

pub(crate) fn config() -> ConfigBuilder<AgentScope> {
    // An error here means that the process has a provider already.
    let _ = cryptography().install_default();
    Agent::config_builder()
        .tls_config(trusting(None))
        .http_status_as_error(false)
        .timeout_resolve(Some(Duration::from_secs(15)))
        .timeout_connect(Some(Duration::from_secs(15)))
}

/// It follows no redirect, so that it reaches only the host that the owner set.
pub(crate) fn for_an_account() -> Agent {
    let config = config().max_redirects(0).allow_non_standard_methods(true);
    config.timeout_global(Some(Duration::from_secs(45))).build().into()
}

/// It follows no redirect, and gives a proxy nothing that is not encrypted.
pub fn for_one_host(url: &str) -> Agent {
    let proxy = ureq::Proxy::try_from_env().filter(|_| url.starts_with("https:"));
    config()
        .max_redirects(0)
        .proxy(proxy)
        .timeout_global(Some(Duration::from_secs(45)))
        .build()
        .into()
}

pub(crate) fn tls() -> Result<Arc<ClientConfig>, String> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let config = ClientConfig::builder_with_provider(cryptography().into());
    let config = config.with_safe_default_protocol_versions().map_err(said)?;
    Ok(Arc::new(config.with_root_certificates(roots).with_no_client_auth()))
}

pub fn text_of(response: Response<Body>) -> Result<String, String> {
    response
        .into_body()
        .with_config()
        .limit(LONGEST)
        .lossy_utf8(true)
        .read_to_string()
        .map_err(said)
}

/// A server's words are outside text.
pub fn said(error: impl ToString) -> String {
    ngari_report::one_line(&error.to_string()).chars().take(300).collect()
}
