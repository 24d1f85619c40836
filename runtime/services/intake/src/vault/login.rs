//! The owner's login, and its cookie.

use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};
use ngari_http_server::{Arrival, BODY_BYTES};
use ngari_vault_api::requests::{Login, Logout};
use ngari_vault_api::rules::Rules;
use ngari_vault_api::{Credential, Refusal, SESSION_DAYS, encoded};
use url::{Position, Url};

use super::respond;
use crate::Node;

const COOKIE: &str = "nabu_session";

pub(crate) fn cookie(head: &Parts) -> Credential {
    let lines = head.headers.get_all(header::COOKIE).iter().filter_map(|it| it.to_str().ok());
    let value = lines
        .flat_map(|it| it.split(';'))
        .find_map(|it| it.trim().strip_prefix(COOKIE)?.strip_prefix('='));
    value.map_or(Credential::None, |it| Credential::Cookie(it.into()))
}

/// Where to redirect to: the path `wanted` if it stays on this node, or else the front page.
fn local(rules: &Rules, wanted: &str) -> String {
    let url =
        Url::parse(&format!("{}{wanted}", rules.base)).ok().filter(|_| wanted.starts_with('/'));
    let path =
        url.map(|url| url[Position::BeforePath..].to_owned()).filter(|it| !it.starts_with("//"));
    path.unwrap_or_else(|| format!("{}/", rules.base_path()))
}

/// An empty `session` takes the cookie away.
pub(crate) fn session_cookie(head: &Parts, session: &str) -> [(HeaderName, String); 1] {
    let is_secure =
        head.extensions.get::<Arrival>().is_some_and(|it| it.origin.starts_with("https:"));
    let secure = if is_secure { "; Secure" } else { "" };
    let seconds = if session.is_empty() { 0 } else { SESSION_DAYS * 86_400 };
    let value = format!("{COOKIE}={session}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Strict");
    [(header::SET_COOKIE, value + secure)]
}

fn redirect(head: &Parts, to: String, session: Option<&str>) -> Response {
    let cookie = session.map(|session| session_cookie(head, session));
    (
        StatusCode::FOUND,
        cookie,
        [(header::LOCATION, to), (header::CACHE_CONTROL, "no-store".into())],
    )
        .into_response()
}

pub(super) async fn submit(node: Node, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let attempt = async {
        let (body, rules) = (node.body(body, BODY_BYTES).await?, node.rules().await?);
        let field = |name: &str| {
            url::form_urlencoded::parse(&body).find(|it| it.0 == name).unwrap_or_default().1
        };
        let login = Login { password: field("password").into() };
        match node.ask_vault(&head, Credential::None, login).await {
            Ok(answer) => {
                Ok(redirect(&head, local(&rules, &field("redirect")), Some(&answer.session)))
            }
            Err(Refusal { status: 401, .. }) => {
                let again =
                    format!("/login?error=1&redirect={:.2000}", encoded(&field("redirect")));
                Ok(redirect(&head, local(&rules, &again), None))
            }
            Err(refusal) => Err(refusal),
        }
    };
    attempt.await.unwrap_or_else(respond)
}

pub(super) async fn out(node: Node, head: Parts) -> Response {
    let attempt = async {
        node.ask_vault(&head, cookie(&head), Logout {}).await?;
        Ok::<_, Refusal>(redirect(&head, local(&node.rules().await?, "/login"), Some("")))
    };
    attempt.await.unwrap_or_else(respond)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_never_leaves_the_node() {
        let rules = |base: &str| Rules { base: base.into(), ..Rules::default() };
        for wanted in [
            "//evil.example",
            "/\\evil.example",
            "/\t/evil.example",
            "/..//evil.example",
            "https://evil.example",
            "@evil.example",
            "",
        ] {
            assert_eq!(local(&rules("https://box.example"), wanted), "/", "{wanted}");
        }
        assert_eq!(local(&rules("https://box.example/ngari"), "/é?a=1"), "/ngari/%C3%A9?a=1");
    }
}
