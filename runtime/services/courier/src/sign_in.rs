//! A new sign-in, from its prompt to its tokens.
//!
//! There is at most one, and it is only in memory. The account is not connected until the owner has
//! approved the settings that `approval` makes of the result.

use std::env;
use std::sync::Arc;
use std::time::Duration;

use ngari_audit::Value;
use ngari_courier_api::accounts::Secret;
use ngari_courier_api::connecting::{Servers, SignInPrompt, SignedIn};
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_http_client::said;
use ngari_mail::Address;
use tokio::sync::watch;
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};
use url::Url;

use crate::errors::ConnectError;
use crate::oauth::{self, Authorization, Tokens};
use crate::providers::{Issuer, Provider, SignInService};
use crate::{Courier, lookup};

/// How long one call waits for the owner to finish on the provider's page.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// After this time a sign-in is forgotten, with its tokens.
const LIFETIME: Duration = Duration::from_secs(1800);

#[derive(Clone, Default)]
pub(crate) struct SignInAttempt(watch::Sender<Option<Attempt>>);

#[derive(Clone)]
struct Attempt {
    id: String,
    address: Address,
    provider: &'static Provider,
    service: &'static SignInService,
    client: oauth::Client,
    stage: Stage,
}

#[derive(Clone)]
enum Stage {
    WaitingForDevice,
    WaitingForCode(Authorization),
    Finished(Result<Arc<Tokens>, Fault>),
}

fn failure(provider: &Provider, error: oauth::Error) -> Fault {
    let provider = provider.name;
    match error {
        oauth::Error::Refused { code, words: cause } => match &*code {
            "access_denied" | "authorization_declined" => ConnectError::Declined { provider },
            "expired_token" | "code_expired" => ConnectError::SignInOver,
            "invalid_client" | "unauthorized_client" => ConnectError::BadClient { provider, cause },
            _ => ConnectError::SignInRefused { provider, cause },
        },
        oauth::Error::Unavailable(cause) => ConnectError::SignInUnreachable { provider, cause },
    }
    .into()
}

/// The code in the address at which the provider has left the browser.
fn code_in(pasted: &str, state: &str, provider: &Provider) -> Result<String, Fault> {
    let query = pasted.trim().split_once('?').ok_or(ConnectError::NotTheLastPage)?.1;
    let query = query.split('#').next().unwrap_or_default();
    let field = |name: &str| {
        let mut fields = url::form_urlencoded::parse(query.as_bytes());
        fields.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    };
    match (field("code"), field("error")) {
        (None, None) => Err(ConnectError::NotTheLastPage.into()),
        _ if field("state").as_deref() != Some(state) => Err(ConnectError::OtherSignIn.into()),
        (_, Some(code)) => {
            let words = said(field("error_description").unwrap_or(code.clone()));
            Err(failure(provider, oauth::Error::Refused { code, words }))
        }
        (Some(code), None) => Ok(code),
    }
}

impl SignInAttempt {
    fn with_id(&self, id: &str) -> Result<Attempt, ConnectError> {
        self.0.borrow().clone().filter(|it| it.id == id).ok_or(ConnectError::SignInOver)
    }

    fn start(&self, attempt: Attempt) {
        let (current, id) = (self.0.clone(), attempt.id.clone());
        self.0.send_replace(Some(attempt));
        tokio::spawn(async move {
            sleep(LIFETIME).await;
            current.send_modify(|attempt| drop(attempt.take_if(|it| it.id == id)));
        });
    }

    fn finish(&self, id: &str, outcome: Result<Tokens, oauth::Error>) {
        self.0.send_modify(|attempt| {
            if let Some(attempt) = attempt.as_mut().filter(|it| it.id == id) {
                let tokens = outcome.map_err(|error| failure(attempt.provider, error));
                attempt.stage = Stage::Finished(tokens.and_then(|it| attempt.usable(it)));
            }
        });
    }

    pub(crate) async fn proceed(&self, id: &str, pasted: Option<String>) -> Result<bool, Fault> {
        let Attempt { provider, service, client, stage, .. } = self.with_id(id)?;
        if let (Stage::WaitingForCode(authorization), Some(pasted)) = (stage, pasted) {
            let code = code_in(&pasted, &authorization.state, provider)?;
            let redeem = move || client.redeem(service, authorization, code);
            match spawn_blocking(redeem).await.cannot("finish the sign-in")? {
                // The code may still be good, so the owner can paste it again.
                Err(error @ oauth::Error::Unavailable(_)) => return Err(failure(provider, error)),
                outcome => self.finish(id, outcome),
            }
        }
        let mut changes = self.0.subscribe();
        let is_over = |attempt: &Option<Attempt>| {
            attempt.as_ref().is_none_or(|it| it.id != id || matches!(it.stage, Stage::Finished(_)))
        };
        let _ = timeout(LONGEST_WAIT, changes.wait_for(is_over)).await;
        match self.with_id(id)?.stage {
            Stage::Finished(outcome) => outcome.map(|_| true),
            _ => Ok(false),
        }
    }

    pub(crate) fn result(
        &self,
        id: &str,
        calendar: bool,
        contacts: bool,
    ) -> Result<SignedIn, Fault> {
        let Attempt { address, provider, service, client, stage, .. } = self.with_id(id)?;
        let Stage::Finished(tokens) = stage else { return Err(ConnectError::Unfinished.into()) };
        let tokens = tokens?;
        let is_granted = |scope: Option<&str>| scope.is_some_and(|scope| tokens.grants(scope));
        let all = provider.servers(&address);
        let servers = Servers {
            calendar: all.calendar.filter(|_| calendar && is_granted(service.calendar_scope)),
            contacts: all.contacts.filter(|_| contacts && is_granted(service.contacts_scope)),
            ..all
        };
        let others = [&servers.smtp, &servers.calendar, &servers.contacts].into_iter().flatten();
        let host = |url: &String| Url::parse(url).ok()?.host_str().map(String::from);
        Ok(SignedIn {
            address,
            other_hosts: others.filter_map(host).collect(),
            servers,
            token_url: client.token_url,
            client_id: client.id,
            client_secret: client.secret,
            refresh_token: tokens.refresh_token.iter().map(|it| &**it.secret()).collect(),
        })
    }
}

impl Attempt {
    /// Google's page lets the owner untick each kind of access. Microsoft's does not, and names the
    /// scopes in forms of its own.
    fn usable(&self, tokens: Tokens) -> Result<Arc<Tokens>, Fault> {
        let has_mail = self.service.issuer == Issuer::Microsoft
            || self.service.mail_scopes.iter().all(|scope| tokens.grants(scope));
        if has_mail && tokens.refresh_token.is_some() {
            Ok(Arc::new(tokens))
        } else {
            Err(ConnectError::NoAccessToMail { provider: self.provider.name }.into())
        }
    }
}

impl Courier {
    /// The client that the owner has set, or else the one that the image carries.
    pub(crate) async fn client_for(
        &self,
        service: &SignInService,
    ) -> Result<Option<oauth::Client>, Fault> {
        let accounts = self.accounts()?;
        let carried = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let (id, secret) = match service.issuer {
            Issuer::Microsoft => {
                (accounts.microsoft_client.or_else(|| carried("NGARI_MICROSOFT_CLIENT")), None)
            }
            Issuer::Google if accounts.google_client.is_some() => {
                let secret = self.credentials.secret(&accounts, Secret::GoogleSecret).await?;
                (accounts.google_client, secret)
            }
            Issuer::Google => (carried("NGARI_GOOGLE_CLIENT"), carried("NGARI_GOOGLE_SECRET")),
        };
        Ok(id.map(|id| oauth::Client { token_url: service.token_url.into(), id, secret }))
    }

    pub(crate) async fn start_sign_in(
        &self,
        address: Address,
        by_link: bool,
    ) -> Result<SignInPrompt, Fault> {
        let entry = AuditEvent::SignInStarted.entry().by("owner");
        self.log.append(entry.with("address", Value::private(address.as_str()))).await?;
        let provider = lookup::mail_servers(&address).await?.provider;
        let (provider, service) = provider
            .and_then(|provider| Some((provider, provider.sign_in?)))
            .ok_or(ConnectError::NoSignIn)?;
        let client = self.client_for(service).await?;
        let client = client.ok_or_else(|| ConnectError::no_client(provider, service))?;
        let id = ngari_random::random_hex(16)?;
        let attempt = |stage| Attempt {
            id: id.clone(),
            address: address.clone(),
            provider,
            service,
            client: client.clone(),
            stage,
        };

        let Some(device_url) = service.device_url.filter(|_| !by_link) else {
            let authorization = client.authorization(service, address.as_str());
            let authorization = authorization.map_err(|error| failure(provider, error))?;
            let url = authorization.url.to_string();
            self.sign_in.start(attempt(Stage::WaitingForCode(authorization)));
            return Ok(SignInPrompt { id, url, user_code: None });
        };
        let asking = client.clone();
        let device = spawn_blocking(move || asking.ask_for_device_code(service, device_url)).await;
        let device = device.cannot("start the sign-in")?.map_err(|it| failure(provider, it))?;
        let page = device.verification_uri().url();
        if page.scheme() != "https" {
            let cause = "its page is not encrypted".into();
            return Err(failure(provider, oauth::Error::Unavailable(cause)));
        }
        let user_code = Some(said(device.user_code().secret()));
        let prompt = SignInPrompt { id: id.clone(), url: page.to_string(), user_code };
        self.sign_in.start(attempt(Stage::WaitingForDevice));
        let current = self.sign_in.clone();
        spawn_blocking(move || {
            let outcome = client.wait_for_device_tokens(&device, || current.with_id(&id).is_err());
            current.finish(&id, outcome);
        });
        Ok(prompt)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_taken_only_from_the_last_page_of_this_sign_in() {
        let google = Provider::of_domain("gmail.com").unwrap();
        for (pasted, outcome) in [
            (" http://127.0.0.1:47811/?state=s&code=4%2F0A&scope=x\n", Ok("4/0A")),
            // A browser's address bar may leave out the scheme, and Microsoft adds a fragment.
            ("localhost:47811/?code=M.C5&state=s#", Ok("M.C5")),
            ("http://127.0.0.1:47811/?state=t&code=c", Err("connect.other_sign_in")),
            ("http://127.0.0.1:47811/?code=c", Err("connect.other_sign_in")),
            ("http://127.0.0.1:47811/?error=access_denied&state=s", Err("connect.declined")),
            ("https://accounts.google.com/auth?state=s", Err("connect.not_the_last_page")),
            ("", Err("connect.not_the_last_page")),
        ] {
            let found = code_in(pasted, "s", google);
            assert_eq!(found.as_deref().map_err(Fault::kind), outcome, "{pasted}");
        }
    }
}
