//! Whether a request is meant for this listener.
//!
//! A page on another site can reach it, by DNS rebinding too, but cannot hide its own name.

use axum::http::{HeaderMap, header};
use url::{Host, Url};

use crate::tls::Shown;

/// The origin that `Host` names, if that and every `Origin` are the listener's own. The port may
/// be any, since it may be forwarded.
pub(crate) fn origin(headers: &HeaderMap, tls: Option<&Shown>) -> Option<String> {
    let scheme = if tls.is_some() { "https" } else { "http" };
    let own = |origin: &str| {
        let url = Url::parse(origin).ok()?;
        let is_own = match (url.host()?, tls) {
            (host, Some(shown)) => shown.covers(&host),
            (Host::Domain(name), None) => name == "localhost",
            (Host::Ipv4(address), None) => address.is_loopback(),
            (Host::Ipv6(address), None) => address.is_loopback(),
        };
        let is_bare = url.as_str() == url.origin().ascii_serialization() + "/";
        (is_own && is_bare && url.scheme() == scheme).then_some(url)
    };
    let mut hosts = headers.get_all(header::HOST).iter();
    let (Some(host), None) = (hosts.next(), hosts.next()) else { return None };
    let host = own(&format!("{scheme}://{}", host.to_str().ok()?))?;
    let is_same = |origin: &str| own(origin).is_some_and(|it| it.port() == host.port());
    let mut origins = headers.get_all(header::ORIGIN).iter();
    origins.all(|it| it.to_str().is_ok_and(is_same)).then(|| host.origin().ascii_serialization())
}

/// The origin of `base`, if `Host` and every `Origin` name that. A proxy before the listener may
/// have put the listener's own name in `Host`.
pub(crate) fn alias(headers: &HeaderMap, tls: Option<&Shown>, base: &str) -> Option<String> {
    let base = Url::parse(base).ok()?;
    let (alias, hosts) =
        (base.origin().ascii_serialization(), headers.get_all(header::HOST).iter());
    let only_host = HeaderMap::from_iter(hosts.map(|host| (header::HOST, host.clone())));
    let names_it = |host: &str| {
        let url = Url::parse(&format!("{}://{host}", base.scheme()));
        only_host.len() == 1 && url.is_ok_and(|url| url.as_str() == format!("{alias}/"))
    };
    let is_known =
        names_it(only_host.get(header::HOST)?.to_str().ok()?) || origin(&only_host, tls).is_some();
    (is_known && headers.get_all(header::ORIGIN).iter().all(|it| *it == alias)).then_some(alias)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_names_and_pages_of_the_same_port_pass() {
        let passes = |host: &str, page: Option<&str>| {
            let given = [(header::HOST, Some(host)), (header::ORIGIN, page)].into_iter();
            let headers = given.filter_map(|(name, it)| Some((name, it?.parse().unwrap())));
            origin(&headers.collect(), None).is_some()
        };
        assert!(passes("LOCALHOST:7", Some("http://127.0.0.1:7")) && passes("[::1]:7", None));
        for host in
            ["evil.example", "localhost.evil.example", "evil.example@localhost", "localhost/a", ""]
        {
            assert!(!passes(host, None), "{host}");
        }
        for page in ["null", "http://evil.example:7", "http://localhost:8", "https://localhost:7"] {
            assert!(!passes("localhost:7", Some(page)), "{page}");
        }
    }
}
