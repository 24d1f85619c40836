//! TLS with a certificate for the very address that a client has reached, so that it is right
//! whenever the machine's address has changed.

use std::collections::HashMap;
use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ngari_error::Fault;
use ngari_service::certificates::Certified;
use rustls::ServerConfig;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use rustls::server::{ClientHello, ParsedCertificate, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use tokio::net::TcpStream;
use tokio::sync::Mutex;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;
use url::Host;

use crate::Front;

use crate::error::ListenerError;

/// How long the notary's answer holds, and so how soon the owner's new certificate is used.
const FRESH: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Cache(Mutex<HashMap<IpAddr, (Instant, Ready)>>);

type Ready = (Arc<Shown>, TlsAcceptor);

/// The certificates for one address. The last is the node's own.
#[derive(Debug)]
pub(crate) struct Shown {
    address: IpAddr,
    keys: Vec<Arc<CertifiedKey>>,
}

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, and needs no C toolchain")]
pub fn cryptography() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

fn load(certified: &Certified) -> Result<CertifiedKey, String> {
    let chain =
        CertificateDer::pem_slice_iter(certified.chain.as_bytes()).collect::<Result<Vec<_>, _>>();
    let chain =
        chain.ok().filter(|it| !it.is_empty()).ok_or("the first file holds no PEM certificate")?;
    let key = PrivateKeyDer::from_pem_slice(certified.key.as_bytes())
        .map_err(|_| "the second file holds no unencrypted PEM private key")?;
    CertifiedKey::from_der(chain, key, &cryptography()).map_err(|error| match error {
        rustls::Error::InconsistentKeys(_) => "the key is not that of the first certificate".into(),
        other => other.to_string(),
    })
}

/// If a listener can use it. A key in the chain's file is dropped, since a chain is stored in the clear.
pub fn checked_certificate(certified: Certified) -> Result<Certified, Fault> {
    const BEGIN: &str = "-----BEGIN ";
    load(&certified).map_err(|cause| ListenerError::UnusableCertificate { cause })?;
    let blocks = certified.chain.split(BEGIN).filter(|block| block.starts_with("CERTIFICATE-"));
    Ok(Certified { chain: blocks.flat_map(|block| [BEGIN, block]).collect(), ..certified })
}

impl Shown {
    fn key_for(&self, name: &ServerName) -> Option<&Arc<CertifiedKey>> {
        self.keys.iter().find(|key| {
            let leaf = key.end_entity_cert().and_then(ParsedCertificate::try_from);
            leaf.and_then(|leaf| rustls::client::verify_server_name(&leaf, name)).is_ok()
        })
    }

    pub(crate) fn covers(&self, host: &Host<&str>) -> bool {
        let name = match *host {
            Host::Domain(name) => ServerName::try_from(name).ok(),
            Host::Ipv4(address) => Some(address.into()),
            Host::Ipv6(address) => Some(address.into()),
        };
        name.is_some_and(|name| self.key_for(&name).is_some())
    }
}

impl ResolvesServerCert for Shown {
    /// A client that connects by address names no server.
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let named = hello.server_name().and_then(|name| ServerName::try_from(name).ok());
        self.key_for(&named.unwrap_or(self.address.into())).or(self.keys.last()).cloned()
    }
}

impl Front {
    async fn acceptor(&self, address: IpAddr) -> io::Result<Ready> {
        let mut cache = self.shown.0.lock().await;
        cache.retain(|_, (made, ..)| made.elapsed() < FRESH);
        if let Some((_, ready)) = cache.get(&address) {
            return Ok(ready.clone());
        }
        let certified = self.certificates.certificates(address).await.map_err(io::Error::other)?;
        let keys: Result<_, _> = certified.iter().map(|it| load(it).map(Arc::new)).collect();
        let shown = Arc::new(Shown { address, keys: keys.map_err(io::Error::other)? });
        let config = ServerConfig::builder_with_provider(cryptography().into())
            .with_safe_default_protocol_versions()
            .map_err(io::Error::other)?
            .with_no_client_auth()
            .with_cert_resolver(shown.clone());
        let acceptor = TlsAcceptor::from(Arc::new(config));
        cache.insert(address, (Instant::now(), (shown.clone(), acceptor.clone())));
        Ok((shown, acceptor))
    }

    pub(crate) async fn handshake(
        &self,
        stream: TcpStream,
    ) -> io::Result<(TlsStream<TcpStream>, Arc<Shown>)> {
        let made = self.acceptor(stream.local_addr()?.ip().to_canonical()).await;
        let (shown, acceptor) =
            made.inspect_err(|error| tracing::error!("no certificate: {error}"))?;
        Ok((acceptor.accept(stream).await?, shown))
    }
}
