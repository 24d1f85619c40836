//! Running a network.

use ngari_harness::{Argument, Home, Node, Probe, Testnet, Wallet, in_a_network_of_its_own};
use serde_json::json;

use super::{approved, balance, inbox, member};
use crate::assert_says;
use crate::sandbox::assert_every_thread_is_confined;

#[test]
fn a_testnet_is_five_confined_processes_that_keep_all_through_a_power_cut() {
    let mut testnet = Testnet::start(&[]);
    let ((sender, _), (reader, to)) = (member(&testnet), member(&testnet));
    approved(&sender, &["transfer", &to, "5"]).ok();
    approved(&sender, &["send", &to, "Hello"]).ok();
    let processes = testnet.running.started["processes"].as_array().unwrap().clone();
    assert_eq!(processes.len(), 5);
    processes
        .iter()
        .for_each(|it| _ = assert_every_thread_is_confined(it["pid"].as_u64().unwrap() as u32));
    // The C library's resolver gives up if it may not set this. There is no such socket.
    let option = [-1, libc::IPPROTO_IP, libc::IP_RECVERR].map(|it| Argument::Number(it.into()));
    let answer = Probe::attach(processes[0]["pid"].as_u64().unwrap() as u32)
        .call(libc::SYS_setsockopt, &option);
    assert_eq!(answer, Err(nix::errno::Errno::EBADF));
    testnet.home.run(&["somewhere", "testnet", "--listen", "127.0.0.1:0"]).fails("a gateway runs");
    testnet.home.run(&["somewhere", "admit", &"0".repeat(64)]).fails("made no request");

    inbox(&reader);
    testnet.running.kill();
    testnet.home.run(&["somewhere", "requests"]).fails("no gateway is running");
    reader.run(&["somewhere", "balance"]).fails("does not answer");
    assert_says(reader.run(&["somewhere", "inbox"]).ok().text("text"), "There may be newer");
    let testnet = Testnet::of(testnet.home, &["testnet", "--listen", "127.0.0.1:0"]);
    assert_eq!(
        reader.run(&["somewhere", "join", testnet.origin(), "--name", "New"]).ok()["identity"],
        json!(to)
    );
    assert_eq!((balance(&reader), &inbox(&reader)[0]["text"]), (10_005, &json!("Hello")));
    assert_eq!(Wallet::funded(&testnet).balance(), 10_000);
}

#[test]
fn beyond_loopback_a_gateway_speaks_tls_and_a_node_checks_its_certificate() {
    in_a_network_of_its_own(|| {
        let (home, listen) = (Home::default(), ["testnet", "--listen", "192.0.2.100:0"]);
        home.run(&[&["somewhere"], &listen[..]].concat()).fails("TLS");
        let made = rcgen::generate_simple_self_signed(["192.0.2.100".into()]).unwrap();
        let (chain, key) = (
            home.write("chain.pem", made.cert.pem()),
            home.write("key.pem", made.signing_key.serialize_pem()),
        );
        let testnet =
            Testnet::of(home, &[&listen[..], &["--certificate", &chain, "--key", &key]].concat());
        Node::start().run(&["somewhere", "join", testnet.origin()]).fails("certificate");
        let node = Home::default().with("SSL_CERT_FILE", &chain).start();
        testnet.let_in(&node);
        assert_eq!(balance(&node), 0);
    });
}
