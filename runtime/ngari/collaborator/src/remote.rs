//! Calls to a vault over HTTPS. No redirect is followed, so a token goes only to its own base.

use std::io::Read;
use std::path::PathBuf;

use ngari_contract::{Reply, Route};
use ngari_error::{Fault, OrFault};
use ngari_rendering::one_line;
use ngari_vault_api::rules::canonical_base;
use ngari_vault_api::{Code, Operation, Refusal};
use serde::Deserialize;
use serde_json::{Value, json};
use ureq::Body;
use ureq::http::{Request, Response};

use crate::error::{ProfileError, RemoteError};
use crate::{Found, Profile, Profiles};

#[derive(Clone)]
pub struct Remote {
    base: String,
    pub bearer: Option<String>,
    http: ureq::Agent,
}

/// The fields of a `Redemption` that a profile needs. A server of the contract's version 1 has no more.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Redeemed {
    shared_space_id: String,
    root_path: String,
    permissions: Vec<String>,
    access_token: String,
    access_token_expires_at: String,
}

/// A vault's refusal, for a person.
pub fn fault_of(reply: &Reply) -> Fault {
    let body = reply.json();
    let said = |field: &str, otherwise: String| {
        format!("{:.300}", one_line(body[field].as_str().unwrap_or(&otherwise)))
    };
    let error = said("error", format!("the vault answered {}", reply.status));
    let next_action = said("nextAction", "Ask the vault's owner.".into());
    RemoteError::Refused { error: error.trim_end_matches('.').into(), next_action }.into()
}

impl Remote {
    pub fn new(base: &str, bearer: Option<String>) -> Result<Self, Fault> {
        let base = canonical_base(base).ok_or(RemoteError::InsecureAddress)?;
        Ok(Self { http: ngari_http_client::for_one_host(&base), base, bearer })
    }

    pub fn base(&self) -> &str {
        &self.base
    }

    /// Once the vault has shown that it still takes the profile.
    pub fn verified(profile: &Profile) -> Result<Self, Fault> {
        let remote = Self::new(&profile.base, Some(profile.token.clone()))?;
        match remote.perform(Operation::Tree, &json!({}))? {
            reply if reply.is_success() => Ok(remote),
            Reply { status: 401, .. } => {
                Err(ProfileError::Revoked { space: profile.space.clone() }.into())
            }
            reply => Err(fault_of(&reply)),
        }
    }

    /// After an error, nobody knows whether it was done.
    pub fn perform(&self, operation: Operation, input: &Value) -> Result<Reply, Fault> {
        self.reply(self.send(operation, input)?)
    }

    /// Any file's bytes.
    pub fn download(&self, path: &str) -> Result<impl Read + use<>, Fault> {
        match self.send(Operation::Asset, &json!({ "path": path }))? {
            response if response.status().is_success() => Ok(response.into_body().into_reader()),
            response => Err(fault_of(&self.reply(response)?)),
        }
    }

    fn send(&self, operation: Operation, input: &Value) -> Result<Response<Body>, Fault> {
        let route = Route::of(operation).ok_or(RemoteError::NoRoute)?;
        let outgoing = route.outgoing(input);
        let mut request = Request::builder()
            .method(route.method)
            .uri(format!("{}{}", self.base, outgoing.target));
        let bearer = self.bearer.iter().map(|token| ("authorization", format!("Bearer {token}")));
        for (name, value) in outgoing.headers.into_iter().chain(bearer) {
            request = request.header(name, value);
        }
        let sent = match outgoing.body {
            Some(body) => request
                .header("content-type", "application/json")
                .body(body)
                .map(|it| self.http.run(it)),
            None => request.body(()).map(|it| self.http.run(it)),
        };
        sent.map_err(ureq::Error::from).flatten().map_err(|error| {
            let is_untrusted = ngari_http_client::is_bad_certificate(&error);
            let (base, cause) = (self.base.clone(), ngari_http_client::said(error));
            match is_untrusted {
                true => RemoteError::UntrustedCertificate { base, cause }.into(),
                false => RemoteError::Unreachable { base, cause }.into(),
            }
        })
    }

    fn reply(&self, response: Response<Body>) -> Result<Reply, Fault> {
        let status = response.status().as_u16();
        let text =
            ngari_http_client::text_of(response).map_err(|cause| RemoteError::AnswerBrokeOff {
                base: self.base.clone(),
                cause: ngari_http_client::said(cause),
            })?;
        Ok(match serde_json::from_str::<Value>(&text) {
            Ok(body) if body.is_object() => Reply::new(status, &body),
            _ => {
                let error = format!("{} answered {status}, but not as a vault", self.base);
                Refusal::new(502, Code::NoVault, error, "Check the address.").into()
            }
        })
    }
}

/// Spends an invite, saves its profile, and checks it. The invite is kept if there is nowhere to save.
pub fn redeem(invite: &str, profiles: &Profiles) -> Result<(Profile, PathBuf), Fault> {
    let invite = invite.trim().trim_start_matches('<').trim_end_matches('>');
    let (base, _) = invite.rsplit_once("/invites/").ok_or(RemoteError::NotAnInvite)?;
    let remote = Remote::new(base, None)?;
    profiles.prepare(&remote.base)?;
    let input = json!({ "inviteUrl": invite, "idempotencyKey": ngari_random::random_hex(32)? });
    let attempt = || remote.perform(Operation::Redeem, &input);
    // An unknown outcome gets one more request, the very same.
    let reply = attempt().ok().filter(|reply| reply.status < 500).map_or_else(attempt, Ok)?;
    if !reply.is_success() {
        return Err(fault_of(&reply));
    }
    let malformed = |flaw: String| RemoteError::MalformedRedemption { flaw };
    let it =
        Redeemed::deserialize(reply.json()).map_err(|_| malformed("a field is missing".into()))?;
    let values = [
        "2",
        &remote.base,
        &it.shared_space_id,
        &it.root_path,
        &it.permissions.join(","),
        &it.access_token_expires_at,
        &it.access_token,
    ];
    let profile = Profile::from_values(values).map_err(malformed)?;
    let file = profiles.save(&profile)?;
    Remote::verified(&profile)?;
    // An earlier share of the same folder would tie with this one, though it has been revoked.
    for Found { file, profile: earlier } in profiles.of(&profile.base)? {
        let Some(earlier) =
            earlier.ok().filter(|it| it.root == profile.root && it.space != profile.space)
        else {
            continue;
        };
        let check = Remote { bearer: Some(earlier.token), ..remote.clone() }
            .perform(Operation::Tree, &json!({}));
        if check.is_ok_and(|reply| reply.status == 401) {
            std::fs::remove_file(&file).cannot(format!("remove {}", file.display()))?;
        }
    }
    Ok((profile, file))
}
