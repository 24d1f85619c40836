//! The gateway's pages, which are part of the binary.

use axum::http::header;
use axum::response::Redirect;
use axum::routing::get;

use super::http::Routes;

/// With Trusted Types and no policy, no string can become markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; \
                      connect-src 'self'; form-action 'none'; frame-ancestors 'none'; \
                      base-uri 'none'; require-trusted-types-for 'script'; trusted-types 'none'";
const HTML: &str = "text/html; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

const FILES: [(&str, &str, &str); 9] = [
    ("/dashboard/", HTML, include_str!("../../web/dashboard.html")),
    ("/connect-agent/", HTML, include_str!("../../web/connect-agent.html")),
    ("/status", HTML, include_str!("../../web/status.html")),
    ("/web/style.css", "text/css; charset=utf-8", include_str!("../../web/style.css")),
    ("/web/account.js", SCRIPT, include_str!("../../web/account.js")),
    ("/web/dashboard.js", SCRIPT, include_str!("../../web/dashboard.js")),
    ("/web/page.js", SCRIPT, include_str!("../../web/page.js")),
    ("/web/signing.js", SCRIPT, include_str!("../../web/signing.js")),
    ("/web/status.js", SCRIPT, include_str!("../../web/status.js")),
];

pub(super) fn routes() -> Routes {
    let start = Routes::new().route("/", get(Redirect::temporary("/status")));
    FILES.into_iter().fold(start, |routes, (path, kind, text)| {
        let headers = [
            (header::CONTENT_TYPE, kind),
            (header::CACHE_CONTROL, "no-cache"),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "same-origin"),
        ];
        routes.route(path, get((headers, text)))
    })
}
