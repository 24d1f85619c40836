//! A real testnet on loopback: commits a second, their latency, and proofs as the ledger grows.

#![allow(clippy::unwrap_used)]

use std::sync::Arc;
use std::time::{Duration, Instant};

use ngari_harness::{Testnet, Wallet, status_of};
use ngari_network::transport::{Link, Tls};
use ngari_somewhere::{Instruction, Secret, Transfer, balance_id, hash};
use serde_json::{Value, json};
use tokio::task::JoinSet;

const EACH_RUN: Duration = Duration::from_secs(10);
const PROOFS: usize = 300;
const AT_ONCE: usize = 32;

fn spread(mut times: Vec<Duration>) -> String {
    times.sort();
    let at = |share: usize| times[(times.len() - 1) * share / 100];
    format!("median {:.1?}, 99th percentile {:.1?}", at(50), at(99))
}

/// Each payer proves its dependencies, signs, submits, and verifies the proof and the receipt.
fn transfers(testnet: &Testnet, payers: usize) {
    let pairs = Vec::from_iter((0..payers).map(|_| [(); 2].map(|()| Wallet::funded(testnet))));
    let began = Instant::now();
    let pay = |[from, to]: &[Wallet; 2]| {
        let one = |_| {
            let transaction =
                from.sign(&Instruction::Transfer(Transfer { to: to.actor, amount: 1 }));
            let sent = Instant::now();
            from.submit(&transaction).map(|_| sent.elapsed()).unwrap()
        };
        Vec::from_iter((0..).take_while(|_| began.elapsed() < EACH_RUN).map(one))
    };
    let times: Vec<Duration> = std::thread::scope(|scope| {
        let payers = Vec::from_iter(pairs.iter().map(|pair| scope.spawn(|| pay(pair))));
        payers.into_iter().flat_map(|payer| payer.join().unwrap()).collect()
    });
    let rate = times.len() as f64 / began.elapsed().as_secs_f64();
    println!("{payers} payers: {rate:.0} commits a second; to the receipt, {}", spread(times));
}

/// Straight to the validators, since the operator would have to admit each key.
async fn register(testnet: &Testnet, numbers: std::ops::Range<usize>) {
    let (tls, network) = (Tls::new(&testnet.secret("gateway")).unwrap(), testnet.network());
    let link = |it: &Value| {
        let [key, address] = ["public_key", "address"].map(|field| it[field].as_str().unwrap());
        Arc::new(Link::new(tls.clone(), key.parse().unwrap(), address.into()))
    };
    let links = Vec::from_iter(
        testnet.running.started["processes"].as_array().unwrap()[1..].iter().map(link),
    );
    let mut calls = JoinSet::new();
    for number in numbers {
        let secret = Secret::from_seed(&hash(&("newcomer", number)).0);
        let actor = network.identity_of(secret.key());
        let absent = [actor, ngari_somewhere::balance_id(actor)];
        let transaction = network.write(
            &secret,
            &Instruction::Register {},
            1,
            absent.into_iter().map(|id| (id, None)).collect(),
        );
        for link in &links {
            let link = link.clone();
            let request = json!({ "query": { "floor": 0, "query": { "submit": transaction } } });
            calls.spawn(async move {
                let answer: Value = link.call(&request, Duration::from_secs(30)).await.unwrap();
                assert!(answer["Ok"].is_object(), "{answer}");
            });
        }
        while calls.len() > AT_ONCE {
            calls.join_next().await.unwrap().unwrap();
        }
    }
    calls.join_all().await;
}

fn main() {
    let testnet = Testnet::start(&[]);
    [1, 4, 16].into_iter().for_each(|payers| transfers(&testnet, payers));
    drop(testnet);

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let mut testnet = Testnet::start(&[]);
    let (reader, mut objects) = (Wallet::funded(&testnet), 4);
    for wanted in [1_000, 10_000, 100_000] {
        let began = Instant::now();
        runtime.block_on(register(&testnet, objects / 2..wanted / 2));
        let rate = (wanted - objects) as f64 / 2.0 / began.elapsed().as_secs_f64();
        objects = wanted;
        let prove = |_| {
            let began = Instant::now();
            reader
                .prove(vec![reader.actor, balance_id(reader.actor)], Vec::new())
                .map(|_| began.elapsed())
                .unwrap()
        };
        let validator = testnet.running.started["processes"][1]["pid"].as_u64().unwrap() as u32;
        println!(
            "{objects} objects, at {rate:.0} registrations a second: a verified proof of two, {}; a validator holds {}",
            spread((0..PROOFS).map(prove).collect()),
            status_of(validator, "VmRSS").unwrap(),
        );
    }
    testnet.running.kill();
    let (began, testnet) =
        (Instant::now(), Testnet::of(testnet.home, &["testnet", "--listen", "127.0.0.1:0"]));
    Wallet::admitted(&testnet).write(&Instruction::Register {});
    println!("From a power cut of all four to the next commit: {:.1?}", began.elapsed());
}
