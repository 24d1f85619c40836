//! The node's certificate authority can vouch only for its own names and for private addresses.

use std::fs;
use std::process::Command;

use ngari_harness::{Host, Node};
use ngari_keys::{Keyring, TpmAccess};
use nix::sys::signal::Signal;
use rcgen::{BasicConstraints, CertificateParams, DnType, IsCa, Issuer, KeyPair};
use serde_json::{Value, json};

use crate::assert_says;
use crate::lan::{authority_of, curl, id_of, on_the_lan};

const FILE: &str = "state/supervisor/tls.json";

fn keys_of(node: &Node) -> Keyring {
    Keyring::unlock(&node.path("state/supervisor/keys.json"), None, &TpmAccess::Direct).unwrap()
}

fn stored(node: &Node) -> Value {
    serde_json::from_slice(&fs::read(node.path(FILE)).unwrap()).unwrap()
}

fn authoritys_key(node: &Node) -> String {
    let encrypted = stored(node)["authority"]["key"].take();
    keys_of(node).secrets.decrypt("tls", encrypted.as_str().unwrap()).unwrap()
}

/// Without any constraint.
fn authority_parameters(node_id: &str) -> CertificateParams {
    let mut parameters = CertificateParams::default();
    parameters.distinguished_name.push(DnType::CommonName, format!("{node_id} authority"));
    parameters.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
    parameters
}

/// Whether OpenSSL accepts a certificate for `name` that was signed with the authority's own key.
fn is_accepted(node: &Node, name: &str) -> bool {
    let authority = authority_of(node);
    let key = KeyPair::from_pem(&authoritys_key(node)).unwrap();
    let issuer = Issuer::new(authority_parameters(&id_of(node)), key);
    let leaf = CertificateParams::new([name.to_owned()]).unwrap();
    let leaf = leaf.signed_by(&KeyPair::generate().unwrap(), &issuer).unwrap();
    let mut openssl = Command::new("openssl");
    openssl.args(["verify", "-purpose", "sslserver", "-CAfile", &authority]);
    let output = openssl.arg(node.write("leaf.pem", leaf.pem())).output().unwrap();
    if !output.status.success() {
        assert_says(&String::from_utf8_lossy(&output.stderr), "permitted subtree violation");
    }
    output.status.success()
}

#[test]
fn even_with_the_authoritys_key_no_certificate_holds_for_a_public_address_or_name() {
    let node = Node::start();
    let own_name = id_of(&node) + ".local";
    for name in [&own_name, "localhost", "10.1.2.3", "172.16.0.9", "192.168.1.20", "::1", "fd00::7"]
    {
        assert!(is_accepted(&node, name), "{name}");
    }
    for name in ["example.com", "other.local", "203.0.113.7", "172.32.0.1", "2001:db8::7"] {
        assert!(!is_accepted(&node, name), "{name}");
    }
}

#[test]
fn at_an_address_that_is_not_private_the_node_is_still_reached_by_its_name() {
    let [near, far] = Host::pair();
    near.ip("address add 192.0.2.1/24 dev lan");
    far.ip("address add 192.0.2.2/24 dev lan");
    let node = on_the_lan(&far);
    let (authority, name) = (authority_of(&node), id_of(&node) + ".local");
    let get = |host: &str| {
        curl(&near, &authority, &format!("https://{host}:7420/health"), (&name, "192.0.2.2"))
    };
    assert!(get(&name).is_some());
    assert!(get("192.0.2.2").is_none());
}

#[test]
fn the_first_releases_authority_is_replaced_with_its_key_and_the_owner_is_told() {
    let mut node = Node::start();
    let node_id = id_of(&node);
    assert!(!node.run(&["status"])["warnings"].to_string().contains("authority"));
    node.stop(Signal::SIGTERM);
    let old_key = KeyPair::generate().unwrap();
    let chain = authority_parameters(&node_id).self_signed(&old_key).unwrap().pem();
    let key = keys_of(&node).secrets.encrypt("tls", &old_key.serialize_pem()).unwrap();
    let owners = json!({ "chain": chain, "key": key });
    node.write(FILE, json!({ "format": 1, "authority": owners, "owners": owners }).to_string());

    node.start_again();
    assert_ne!(authoritys_key(&node), old_key.serialize_pem());
    assert_eq!(stored(&node)["owners"], owners);
    assert!(is_accepted(&node, "192.168.1.20") && !is_accepted(&node, "203.0.113.7"));
    assert_says(&node.run(&["status"])["warnings"].to_string(), "new certificate authority");

    let replaced = stored(&node);
    node.crash_and_restart();
    assert_eq!(stored(&node), replaced);
    assert_eq!(node.records().iter().filter(|it| it["event"] == "authority_replaced").count(), 1);
}
