//! An HTTP client that trusts the system's certificates.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use rustls::crypto::CryptoProvider;
use rustls::{ClientConfig, RootCertStore};
use ureq::config::ConfigBuilder;
use ureq::http::Response;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::typestate::AgentScope;
use ureq::{Agent, Body};

/// The most bytes of a response body that are read into memory.
const LONGEST: u64 = 48 << 20;
/// A server that asks for a longer pause is tried again after this one.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(3600);

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, and needs no C toolchain")]
fn cryptography() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// The system's roots, and `also`.
pub fn trusting(also: Option<Certificate<'static>>) -> TlsConfig {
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

pub fn config() -> ConfigBuilder<AgentScope> {
    // An error here means that the process has a provider already.
    let _ = cryptography().install_default();
    Agent::config_builder()
        .tls_config(trusting(None))
        .http_status_as_error(false)
        .timeout_resolve(Some(Duration::from_secs(15)))
        .timeout_connect(Some(Duration::from_secs(15)))
}

/// It follows no redirect, so that it reaches only the host that the owner set.
pub fn for_an_account() -> Agent {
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

pub fn tls() -> Result<Arc<ClientConfig>, String> {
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

/// How long the answer's `Retry-After` says to wait, in seconds or until a date (RFC 9110).
pub fn retry_after<B>(response: &Response<B>) -> Option<Duration> {
    let header = |name| response.headers().get(name)?.to_str().ok().map(str::trim);
    let date = |text| jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text).ok();
    let value = header("retry-after")?;
    let pause = match value.parse() {
        Ok(seconds) => Duration::from_secs(seconds),
        Err(_) => {
            // The server's own clock is the one that its date is meant by.
            let now = header("date").and_then(date).unwrap_or_else(Timestamp::now);
            date(value)?.duration_since(now).try_into().unwrap_or_default()
        }
    };
    Some(pause.min(LONGEST_RETRY_AFTER))
}

/// A server's words are outside text.
pub fn said(error: impl ToString) -> String {
    ngari_rendering::one_line(&error.to_string()).chars().take(300).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date_and_at_most_an_hour() {
        for (value, seconds) in [
            ("7", Some(7)),
            ("3600", Some(3600)),
            ("3601", Some(3600)),
            ("Wed, 04 Mar 2026 09:01:30 GMT", Some(90)),
            ("Wed, 04 Mar 2026 08:00:00 GMT", Some(0)),
            ("soon", None),
        ] {
            let response = Response::builder().header("date", "Wed, 04 Mar 2026 09:00:00 GMT");
            let response = response.header("retry-after", value).body(()).unwrap();
            assert_eq!(retry_after(&response), seconds.map(Duration::from_secs), "{value}");
        }
    }
}
