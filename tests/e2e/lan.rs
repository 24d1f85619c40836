//! Nodes on a network of their own: TLS, mDNS, and a change of address.

use std::process::Command;

use libc::{AF_INET, AF_UNIX, SOCK_DGRAM, SOCK_STREAM, SYS_socket};
use ngari_harness::{Argument, Host, Node, Probe, eventually};
use serde_json::json;

use crate::a2a::with_a_lease;
use crate::assert_says;
use crate::delegation::delegate;
use crate::sandbox::assert_every_thread_is_confined;

pub(crate) fn on_the_lan(host: &Host) -> Node {
    host.home().running_with(&["--a2a", "0.0.0.0:7421", "--console", "0.0.0.0:7420"]).start()
}

pub(crate) fn id_of(node: &Node) -> String {
    node.run(&["status"]).text("node_id").into()
}

/// The page, if TLS and HTTP both succeed. `name` is looked up as `address`.
pub(crate) fn curl(
    from: &Host,
    authority: &str,
    url: &str,
    (name, address): (&str, &str),
) -> Option<String> {
    let mut curl = from.command("curl");
    curl.args(["--silent", "--fail", "--max-time", "30", "--cacert", authority, url]);
    let output = curl.args(["--connect-to", &format!("{name}::{address}:")]).output().unwrap();
    output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
}

pub(crate) fn authority_of(node: &Node) -> String {
    node.write("authority.pem", node.run(&["tls", "show"]).ok().text("authority"))
}

#[test]
fn two_nodes_find_each_other_and_delegate_over_tls_also_after_a_change_of_address() {
    let hosts = Host::pair();
    let [node, peer] = hosts.each_ref().map(|host| with_a_lease(on_the_lan(host)));
    for (one, other) in [(&node, &peer), (&peer, &node)] {
        let heard = eventually("it is heard", || {
            one.run(&["peers", "discover"]).ok()["nodes"].get(0).cloned()
        });
        assert_eq!(heard, json!({ "node_id": id_of(other), "origins": [other.endpoint("a2a")] }));
        let token = other.grant("neighbour", "a2a", &["--folder", "shared"]).token;
        one.add_peer("landlord", &other.public_key(), Some(&token), &[]).ok();
        assert_says(delegate(one, "Notice?").ok().text("answer"), "three months");
    }
    assert_eq!(peer.endpoint("a2a"), "https://192.168.7.2:7421");

    hosts[1].ip("address delete 192.168.7.2/24 dev lan");
    hosts[1].ip("address add 192.168.7.77/24 dev lan");
    eventually("the new address is announced", || {
        (node.run(&["peers", "discover"])["nodes"][0]["origins"]
            == json!(["https://192.168.7.77:7421"]))
        .then_some(())
    });
    assert_says(delegate(&node, "Notice?").ok().text("answer"), "three months");
    let (authority, name) = (authority_of(&peer), id_of(&peer) + ".local");
    for host in ["192.168.7.77", &name] {
        let page = |path: &str| {
            curl(&hosts[0], &authority, &format!("https://{host}:{path}"), (&name, "192.168.7.77"))
        };
        assert_eq!(page("7420/health").unwrap(), r#"{"ready":true}"#);
        assert_says(
            &page("7421/.well-known/agent-card.json").unwrap(),
            &format!("https://{host}:7421/a2a"),
        );
    }
}

#[test]
fn beyond_loopback_there_is_only_tls_under_an_authority_that_outlasts_a_restart() {
    let [near, far] = Host::pair();
    let mut node = on_the_lan(&far);
    let (authority, other) = (authority_of(&node), near.home().start());
    node.crash_and_restart();
    let get =
        |authority: &str, url: &str| curl(&near, authority, url, ("evil.example", "192.168.7.2"));
    for port in [7420, 7421] {
        assert!(get(&authority, &format!("https://192.168.7.2:{port}/llms.txt")).is_some());
        assert!(get(&authority, &format!("http://192.168.7.2:{port}/llms.txt")).is_none());
        assert!(get(&authority, &format!("https://evil.example:{port}/llms.txt")).is_none());
        assert!(
            get(&authority_of(&other), &format!("https://192.168.7.2:{port}/llms.txt")).is_none()
        );
    }
    // As strict as Python is from 3.13 on.
    let mut openssl = near.command("openssl");
    openssl.args([
        "s_client",
        "-connect",
        "192.168.7.2:7421",
        "-x509_strict",
        "-verify_return_error",
    ]);
    let output =
        openssl.args(["-verify_ip", "192.168.7.2", "-CAfile", &authority]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(
        !String::from_utf8_lossy(&std::fs::read(node.path("state/supervisor/tls.json")).unwrap())
            .contains("PRIVATE")
    );
}

#[test]
fn the_owners_certificate_is_served_for_its_name_and_the_nodes_own_for_the_others() {
    let [near, far] = Host::pair();
    let node = on_the_lan(&far);
    let [(own, key), (_, other_key)] = ["own", "other"].map(|name| {
        let [certificate, key] = ["pem", "key"].map(|ending| node.write(&format!("{name}.{ending}"), ""));
        let request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=box -addext subjectAltName=DNS:box.example";
        let made = Command::new("openssl").args(request.split(' ')).args(["-out", &certificate, "-keyout", &key]).output();
        assert!(made.unwrap().status.success());
        (certificate, key)
    });
    node.run(&["tls", "use", &own, &other_key]).fails("the key is not that of");
    node.run(&["tls", "use", &key, &own]).fails("no PEM certificate");

    let get = |authority: &str, host: &str| {
        curl(
            &near,
            authority,
            &format!("https://{host}:7421/llms.txt"),
            ("box.example", "192.168.7.2"),
        )
    };
    let both = node.write("both.pem", [&key, &own].map(|it| std::fs::read(it).unwrap()).concat());
    node.run(&["tls", "use", &both, &both]).ok();
    assert_says(
        &eventually("it is served", || get(&own, "box.example")),
        "https://box.example:7421/a2a",
    );
    assert!(get(&authority_of(&node), "192.168.7.2").is_some());
    assert!(
        !String::from_utf8_lossy(&std::fs::read(node.path("state/supervisor/tls.json")).unwrap())
            .contains("PRIVATE")
    );
    node.run(&["tls", "reset"]).ok();
    eventually("it is no longer served", || get(&own, "box.example").is_none().then_some(()));
}

#[test]
fn discovery_has_datagrams_and_nothing_else_and_runs_only_where_it_is_wanted() {
    let [near, far] = Host::pair();
    let quiet = near.home().running_with(&["--a2a", "0.0.0.0:7421", "--no-discovery"]).start();
    assert!(quiet.service("discovery").is_null());
    let node = on_the_lan(&far);
    assert!(node.run(&["peers", "discover"]).ok().list("nodes").is_empty());

    assert!(assert_every_thread_is_confined(node.pid_of("discovery")) > 1);
    let probe = Probe::attach(node.pid_of("discovery"));
    let makes = |(family, kind): (i32, i32)| {
        probe.call(SYS_socket, &[family, kind].map(|it| Argument::Number(it.into()))).is_ok()
    };
    assert_eq!(
        [(AF_INET, SOCK_DGRAM), (AF_INET, SOCK_STREAM), (AF_UNIX, SOCK_DGRAM)].map(makes),
        [true, false, false]
    );
    assert!(
        probe
            .call(libc::SYS_openat, &[Argument::Number(0), Argument::Bytes(b"/etc/hosts")])
            .is_err()
    );
}
