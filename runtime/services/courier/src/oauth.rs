//! The requests of OAuth 2.0, through the `oauth2` crate. Each of them blocks.

use std::io;
use std::time::Duration;

use ngari_http_client::{said, text_of};
use oauth2::basic::{
    BasicErrorResponse, BasicRevocationErrorResponse, BasicTokenIntrospectionResponse,
    BasicTokenType,
};
use oauth2::{
    AccessToken, AuthType, AuthUrl, AuthorizationCode, ClientId, ClientSecret, CsrfToken,
    DeviceAuthorizationUrl, EndpointNotSet, EndpointSet, ErrorResponse, HttpRequest, HttpResponse,
    PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, RefreshToken, RequestTokenError, Scope,
    StandardDeviceAuthorizationResponse, StandardRevocableToken, TokenResponse, TokenUrl,
};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::providers::SignInService;

/// The shortest pause between two polls of the device flow.
const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
/// The longest time for which a device code is polled.
const LONGEST_POLLING: Duration = Duration::from_secs(1800);

/// A token endpoint's answer. The crate's own type refuses one without `token_type`, which some
/// servers leave out.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Tokens {
    pub(crate) access_token: AccessToken,
    /// Some servers issue a new one each time that one is used.
    pub(crate) refresh_token: Option<RefreshToken>,
    /// A number of seconds, which some servers send as a string.
    #[serde(default)]
    expires_in: serde_json::Value,
    scope: Option<String>,
}

impl Tokens {
    /// An answer without scopes grants all that were asked for (RFC 6749, section 5.1).
    pub(crate) fn grants(&self, scope: &str) -> bool {
        self.scope.as_ref().is_none_or(|all| all.split(' ').any(|it| it == scope))
    }
}

impl TokenResponse for Tokens {
    type TokenType = BasicTokenType;

    fn access_token(&self) -> &AccessToken {
        &self.access_token
    }

    fn token_type(&self) -> &BasicTokenType {
        &BasicTokenType::Bearer
    }

    fn expires_in(&self) -> Option<Duration> {
        let seconds = self.expires_in.as_u64().or_else(|| self.expires_in.as_str()?.parse().ok());
        seconds.map(Duration::from_secs)
    }

    fn refresh_token(&self) -> Option<&RefreshToken> {
        self.refresh_token.as_ref()
    }

    fn scopes(&self) -> Option<&Vec<Scope>> {
        None
    }
}

/// Why an endpoint has given no tokens. The texts may quote it.
#[derive(Clone, Debug)]
pub(crate) enum Error {
    /// It has said no, so asking again will not help. `code` is one such as `invalid_grant`.
    Refused { code: String, words: String },
    /// It cannot be reached, or cannot answer for now.
    Unavailable(String),
}

#[derive(Deserialize)]
struct Refusal {
    error: String,
    error_description: Option<String>,
}

impl<T: ErrorResponse> From<RequestTokenError<io::Error, T>> for Error {
    fn from(error: RequestTokenError<io::Error, T>) -> Self {
        let body = match error {
            RequestTokenError::ServerResponse(refusal) => {
                serde_json::to_vec(&refusal).unwrap_or_default()
            }
            // Some servers refuse with the status 200.
            RequestTokenError::Parse(_, body) => body,
            RequestTokenError::Request(error) => return Self::Unavailable(said(error)),
            RequestTokenError::Other(cause) => return Self::Unavailable(said(cause)),
        };
        let Ok(Refusal { error, error_description }) = serde_json::from_slice(&body) else {
            return Self::Unavailable("its answer holds no tokens".into());
        };
        let detail = error_description.as_deref().and_then(|it| it.lines().next());
        let words = said(detail.map_or(error.clone(), |detail| format!("{error}: {detail}")));
        match &*error {
            "temporarily_unavailable" | "server_error" => Self::Unavailable(words),
            _ => Self::Refused { code: error, words },
        }
    }
}

/// An overloaded server counts as one that cannot be reached, whatever its answer says.
fn send(request: HttpRequest) -> io::Result<HttpResponse> {
    let response = ngari_http_client::for_an_account().run(request).map_err(io::Error::other)?;
    let status = response.status();
    if status.is_server_error() || status == 429 {
        return Err(io::Error::other(format!("it answered with HTTP status {}", status.as_u16())));
    }
    let mut answer = HttpResponse::new(text_of(response).map_err(io::Error::other)?.into());
    *answer.status_mut() = status;
    Ok(answer)
}

fn parse(url: &str) -> Result<Url, Error> {
    Url::parse(url).map_err(|error| Error::Unavailable(said(error)))
}

fn scopes_of(service: &SignInService) -> impl Iterator<Item = Scope> {
    service.scopes().map(|scope| Scope::new(scope.into()))
}

/// The node, as a provider knows it.
#[derive(Clone)]
pub(crate) struct Client {
    pub(crate) token_url: String,
    pub(crate) id: String,
    pub(crate) secret: Option<String>,
}

type LibraryClient = oauth2::Client<
    BasicErrorResponse,
    Tokens,
    BasicTokenIntrospectionResponse,
    StandardRevocableToken,
    BasicRevocationErrorResponse,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointSet,
>;

/// A code flow that waits for its code.
#[derive(Clone)]
pub(crate) struct Authorization {
    pub(crate) url: Url,
    pub(crate) state: String,
    verifier: String,
}

impl Client {
    fn library_client(&self) -> Result<LibraryClient, Error> {
        let client: LibraryClient = oauth2::Client::new(ClientId::new(self.id.clone()))
            .set_auth_type(AuthType::RequestBody)
            .set_token_uri(TokenUrl::from_url(parse(&self.token_url)?));
        Ok(match self.secret.clone() {
            Some(secret) => client.set_client_secret(ClientSecret::new(secret)),
            None => client,
        })
    }

    pub(crate) fn refresh(&self, token: String) -> Result<Tokens, Error> {
        let token = RefreshToken::new(token);
        Ok(self.library_client()?.exchange_refresh_token(&token).request(&send)?)
    }

    pub(crate) fn ask_for_device_code(
        &self,
        service: &SignInService,
        device_url: &str,
    ) -> Result<StandardDeviceAuthorizationResponse, Error> {
        let url = DeviceAuthorizationUrl::from_url(parse(device_url)?);
        let client = self.library_client()?.set_device_authorization_url(url);
        Ok(client.exchange_device_code().add_scopes(scopes_of(service)).request(&send)?)
    }

    /// Polls until the owner has decided, the code has expired, or `is_abandoned` says so.
    pub(crate) fn wait_for_device_tokens(
        &self,
        device: &StandardDeviceAuthorizationResponse,
        is_abandoned: impl Fn() -> bool,
    ) -> Result<Tokens, Error> {
        // The crate goes on after a request that fails, and stops at an answer that it cannot read.
        let poll = |request| match is_abandoned() {
            true => Ok(HttpResponse::default()),
            false => send(request),
        };
        let pause = |interval: Duration| {
            std::thread::sleep(interval.clamp(SHORTEST_INTERVAL, LONGEST_POLLING));
        };
        let patience = device.expires_in().min(LONGEST_POLLING);
        let client = self.library_client()?;
        Ok(client.exchange_device_access_token(device).request(&poll, pause, Some(patience))?)
    }

    pub(crate) fn authorization(
        &self,
        service: &SignInService,
        address: &str,
    ) -> Result<Authorization, Error> {
        let client = self
            .library_client()?
            .set_auth_uri(AuthUrl::from_url(parse(service.authorization_url)?))
            .set_redirect_uri(redirect_of(service)?);
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let mut request = client
            .authorize_url(CsrfToken::new_random)
            .add_scopes(scopes_of(service))
            .add_extra_param("login_hint", address)
            .set_pkce_challenge(challenge);
        for (name, value) in service.parameters {
            request = request.add_extra_param(*name, *value);
        }
        let (url, state) = request.url();
        Ok(Authorization { url, state: state.into_secret(), verifier: verifier.into_secret() })
    }

    pub(crate) fn redeem(
        &self,
        service: &SignInService,
        authorization: Authorization,
        code: String,
    ) -> Result<Tokens, Error> {
        let client = self.library_client()?.set_redirect_uri(redirect_of(service)?);
        let request = client.exchange_code(AuthorizationCode::new(code));
        Ok(request
            .set_pkce_verifier(PkceCodeVerifier::new(authorization.verifier))
            .request(&send)?)
    }
}

fn redirect_of(service: &SignInService) -> Result<RedirectUrl, Error> {
    RedirectUrl::new(service.redirect_url.into()).map_err(|error| Error::Unavailable(said(error)))
}
