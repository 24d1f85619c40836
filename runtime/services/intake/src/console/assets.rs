//! The console's page, styles and scripts, which are part of the binary.

use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use ngari_audit::Hash;

/// With Trusted Types, no string can become markup but through the one policy, which is for notes.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; form-action 'none'; frame-ancestors 'none'; \
                      base-uri 'none'; require-trusted-types-for 'script'; trusted-types note";

macro_rules! embedded {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../web/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embedded! {
    "index.html" "icon.svg" "style.css" "frame.css" "parts.css" "pages.css" "app.js"
    "api.js" "approval.js" "blocks.js" "dialogs.js" "dom.js" "forms.js" "passkeys.js" "parts.js"
    "progress.js" "pulse.js" "router.js" "tools.js" "words.js"
    "pages/accounts.js" "pages/activity.js" "pages/agents.js" "pages/approvals.js" "pages/ask.js"
    "pages/books.js" "pages/box.js" "pages/certificate.js" "pages/door.js" "pages/importing.js"
    "pages/jobs.js"
    "pages/memories.js" "pages/note.js" "pages/routines.js" "pages/security.js" "pages/setup.js"
    "pages/sharing.js" "pages/somewhere.js"
    "pages/source.js" "pages/trash.js" "pages/upkeep.js" "pages/vault.js"
};

pub(super) async fn named(Path(name): Path<String>, headers: HeaderMap) -> Response {
    serve(&name, &headers)
}

pub(super) fn serve(name: &str, asked: &HeaderMap) -> Response {
    let Some((_, text)) = FILES.iter().find(|file| file.0 == name) else {
        return super::no_route();
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let tag = format!("\"{:.16}\"", Hash::of(text).to_string());
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::ETAG, &tag),
        (header::CACHE_CONTROL, "no-cache"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // With `no-referrer`, a browser may post with the origin `null`.
        (header::REFERRER_POLICY, "same-origin"),
    ];
    match asked.get(header::IF_NONE_MATCH).is_some_and(|known| *known == tag) {
        true => (StatusCode::NOT_MODIFIED, headers).into_response(),
        false => (headers, *text).into_response(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_module_that_a_script_imports_is_embedded() {
        let base = url::Url::parse("file:///").unwrap();
        for (name, text) in FILES {
            for rest in text.split(" from \"").skip(1).filter(|rest| rest.starts_with('.')) {
                let target = base.join(name).unwrap().join(rest.split('"').next().unwrap());
                let path = &target.as_ref().unwrap().path()[1..];
                assert!(FILES.iter().any(|file| file.0 == path), "{name} imports {path}");
            }
        }
    }
}
