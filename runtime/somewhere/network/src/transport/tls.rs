//! TLS 1.3 in which both ends show a bare Ed25519 key (RFC 7250).
//!
//! A handshake only proves that the other end holds the key that it shows. Whoever has made the
//! connection then judges that key, before anything is said.

use std::io;
use std::sync::Arc;

use ed25519_dalek::VerifyingKey;
use ed25519_dalek::pkcs8::{DecodePublicKey, EncodePrivateKey, EncodePublicKey};
use ngari_somewhere::{Key, Secret, Signature};
use rustls::client::AlwaysResolvesClientRawPublicKeys;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use rustls::server::AlwaysResolvesServerRawPublicKeys;
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::sign::CertifiedKey;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, DistinguishedName, Error, ServerConfig,
    SignatureScheme,
};
use tokio::net::TcpStream;
use tokio_rustls::{TlsAcceptor, TlsConnector, TlsStream};

#[derive(Clone)]
pub struct Tls {
    connector: TlsConnector,
    acceptor: TlsAcceptor,
}

#[derive(Debug)]
struct Possession;

fn key_in(shown: &CertificateDer) -> Option<Key> {
    VerifyingKey::from_public_key_der(shown).ok().map(|key| Key(key.to_bytes()))
}

impl Tls {
    pub fn new(secret: &Secret) -> io::Result<Self> {
        let provider = Arc::new(ngari_http_server::cryptography());
        let private = secret.signing_key().to_pkcs8_der().map_err(io::Error::other)?;
        let public =
            secret.signing_key().verifying_key().to_public_key_der().map_err(io::Error::other)?;
        let configure = || -> Result<Self, Error> {
            let private = PrivatePkcs8KeyDer::from(private.as_bytes().to_vec());
            let signer = provider.key_provider.load_private_key(private.into())?;
            let shown = Arc::new(CertifiedKey::new(vec![public.to_vec().into()], signer));
            let versions = [&rustls::version::TLS13];
            let mut client = ClientConfig::builder_with_provider(provider.clone())
                .with_protocol_versions(&versions)?
                .dangerous()
                .with_custom_certificate_verifier(Arc::new(Possession))
                .with_client_cert_resolver(Arc::new(AlwaysResolvesClientRawPublicKeys::new(
                    shown.clone(),
                )));
            client.resumption = rustls::client::Resumption::disabled();
            let mut server = ServerConfig::builder_with_provider(provider.clone())
                .with_protocol_versions(&versions)?
                .with_client_cert_verifier(Arc::new(Possession))
                .with_cert_resolver(Arc::new(AlwaysResolvesServerRawPublicKeys::new(shown)));
            server.send_tls13_tickets = 0;
            Ok(Self { connector: Arc::new(client).into(), acceptor: Arc::new(server).into() })
        };
        configure().map_err(io::Error::other)
    }

    pub(super) async fn connect(&self, address: &str) -> io::Result<(Key, TlsStream<TcpStream>)> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        let name = ServerName::from(stream.peer_addr()?.ip());
        with_its_key(self.connector.connect(name, stream).await?.into())
    }

    pub(super) async fn accept(
        &self,
        stream: TcpStream,
    ) -> io::Result<(Key, TlsStream<TcpStream>)> {
        stream.set_nodelay(true)?;
        with_its_key(self.acceptor.accept(stream).await?.into())
    }
}

fn with_its_key(stream: TlsStream<TcpStream>) -> io::Result<(Key, TlsStream<TcpStream>)> {
    let key = stream.get_ref().1.peer_certificates().and_then(|shown| key_in(shown.first()?));
    Ok((key.ok_or_else(|| io::Error::other("it has shown no key"))?, stream))
}

/// What the two verifiers share.
macro_rules! by_possession {
    () => {
        fn verify_tls12_signature(
            &self,
            _: &[u8],
            _: &CertificateDer<'_>,
            _: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            Err(CertificateError::BadSignature.into())
        }

        fn verify_tls13_signature(
            &self,
            message: &[u8],
            shown: &CertificateDer<'_>,
            signed: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            let both = key_in(shown).zip(signed.signature().try_into().ok().map(Signature));
            match both.is_some_and(|(key, signature)| key.signed(message, &signature)) {
                true => Ok(HandshakeSignatureValid::assertion()),
                false => Err(CertificateError::BadSignature.into()),
            }
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            vec![SignatureScheme::ED25519]
        }

        fn requires_raw_public_keys(&self) -> bool {
            true
        }
    };
}

impl ServerCertVerifier for Possession {
    by_possession!();

    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }
}

impl ClientCertVerifier for Possession {
    by_possession!();

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        Ok(ClientCertVerified::assertion())
    }
}
