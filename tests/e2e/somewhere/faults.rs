//! Validators on machines of their own, which are killed, cut off, or lie, while transfers go on.

use std::fs;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use ngari_harness::{Home, Port, Running, Testnet, Wallet, eventually, in_a_network_of_its_own};
use ngari_ledger::{Checked, Ledger};
use ngari_somewhere::{Id, Instruction, Key, Secret, Transfer};
use serde_json::{Value, json};

use super::impostor::{Liar, Spy, chain_of, link, offer, serve, tell};

const SPY: &str = "192.0.2.100:7000";

struct Machine {
    running: Option<Running>,
    port: Port,
    home: Home,
    key: Key,
    address: String,
}

struct Cluster {
    machines: Vec<Machine>,
    gateway: Testnet,
    spy: std::sync::Arc<Spy>,
    /// The height and digest of each receipt that a client has been given.
    acknowledged: Mutex<Vec<(u64, Id)>>,
}

fn spys_secret() -> Secret {
    Secret::from_seed(&[9; 32])
}

fn key_of(home: &Home, options: &[&str]) -> Key {
    home.run(&[&["somewhere", "key"], options].concat()).ok().text("public_key").parse().unwrap()
}

impl Machine {
    fn new(number: u8) -> Self {
        let (home, address) = (Home::default(), format!("192.0.2.{number}:7431"));
        Self { key: key_of(&home, &[]), port: Port::new(number), running: None, home, address }
    }

    fn start(&mut self) {
        self.running = None;
        let command = self.port.around(&self.home.command(&["somewhere", "validator"]));
        self.running = Some(Running::start(&self.home, command));
    }

    fn chain(&self) -> Option<Vec<Id>> {
        chain_of(link(&spys_secret(), (self.key, &self.address)))
    }
}

impl Cluster {
    /// As the manual has an operator do it. The fifth machine is not a member, and does not run.
    fn start() -> Self {
        let (mut machines, home) = (Vec::from_iter((1..=5).map(Machine::new)), Home::default());
        let keys = Vec::from_iter(machines[..4].iter().map(|it| it.key.to_string()));
        let words = ["somewhere", "genesis", &keys[0], &keys[1], &keys[2], &keys[3]];
        let genesis = home.command(&words).output().unwrap().stdout;
        let validators = machines.iter().map(|it| json!({ "key": it.key, "address": it.address }));
        let others = [
            json!({ "key": key_of(&home, &["--gateway"]) }),
            json!({ "key": spys_secret().key(), "address": SPY }),
        ];
        let peers = Value::from_iter(validators.chain(others)).to_string();
        for (home, name) in
            machines.iter().map(|it| (&it.home, "validator-1")).chain([(&home, "gateway")])
        {
            home.write(&format!("state/network/{name}/genesis.json"), &genesis);
            home.write(&format!("state/network/{name}/peers.json"), &peers);
        }
        let spy = serve(&spys_secret(), SPY, Spy::default());
        machines[..4].iter_mut().for_each(Machine::start);
        let gateway = Testnet::of(home, &["gateway", "--listen", "127.0.0.1:0"]);
        Self { machines, gateway, spy, acknowledged: Mutex::default() }
    }

    /// Three pairs pay each other all through `story`, which is given a way to wait for commits.
    fn under_load(&mut self, story: impl FnOnce(&mut [Machine], &Testnet, &dyn Fn(usize))) {
        let pairs = [(); 3].map(|()| [(); 2].map(|()| Wallet::funded(&self.gateway)));
        let (is_over, acknowledged) = (AtomicBool::new(false), &self.acknowledged);
        let paid = std::thread::scope(|scope| {
            let pay = |[from, to]: &[Wallet; 2]| {
                let payments = (0..).take_while(|_| !is_over.load(Ordering::Relaxed));
                let note = |_| {
                    let proposal = from.pay(to.actor, 1).certificate.proposal;
                    acknowledged.lock().unwrap().push((proposal.height, proposal.id()));
                };
                payments.map(note).count() as u64
            };
            let payers = pairs.each_ref().map(|pair| scope.spawn(move || pay(pair)));
            let _ends = Ends(&is_over);
            story(&mut self.machines, &self.gateway, &|more| {
                let wanted = acknowledged.lock().unwrap().len() + more;
                eventually("the rest commit", || {
                    (acknowledged.lock().unwrap().len() >= wanted).then_some(())
                });
            });
            is_over.store(true, Ordering::Relaxed);
            payers.map(|payer| payer.join().unwrap())
        });
        for ([from, to], paid) in pairs.iter().zip(paid) {
            assert_eq!((from.balance(), to.balance()), (10_000 - paid, 10_000 + paid));
        }
    }

    #[track_caller]
    fn assert_agree(&self, which: &[usize]) {
        let chain = eventually("all have the same heights", || {
            let chains: Vec<_> =
                which.iter().map(|it| self.machines[*it].chain()).collect::<Option<_>>()?;
            assert!(
                chains.iter().all(|it| it.iter().zip(&chains[0]).all(|(one, other)| one == other)),
                "a fork"
            );
            chains.iter().all(|it| *it == chains[0]).then(|| chains[0].clone())
        });
        for (height, head) in self.acknowledged.lock().unwrap().iter() {
            assert_eq!(chain[*height as usize - 1], *head);
        }
        self.spy.assert_nobody_has_signed_twice();
    }
}

/// So that a story that fails ends the load too.
struct Ends<'a>(&'a AtomicBool);

impl Drop for Ends<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

#[test]
fn with_any_one_killed_or_cut_off_the_rest_commit_and_it_catches_up() {
    in_a_network_of_its_own(|| {
        let mut cluster = Cluster::start();
        cluster.under_load(|machines, _, commits| {
            for machine in &mut machines[..4] {
                machine.running = None;
                commits(12);
                machine.start();
                commits(12);
            }
            machines[1].port.set_connected(false);
            commits(24);
            machines[1].port.set_connected(true);
            // From here on, nothing is committed without it.
            machines[2].running = None;
            commits(12);
            fs::remove_file(machines[2].home.path("state/network/validator-1/ledger.redb"))
                .unwrap();
            machines[2].start();
        });
        cluster.assert_agree(&[0, 1, 2, 3]);
    });
}

#[test]
fn with_two_down_none_commits_and_none_forks_and_after_healing_all_agree() {
    in_a_network_of_its_own(|| {
        let mut cluster = Cluster::start();
        let probe = Wallet::funded(&cluster.gateway);
        let transaction =
            probe.sign(&Instruction::Transfer(Transfer { to: probe.actor, amount: 1 }));
        cluster.under_load(|machines, _, commits| {
            commits(12);
            machines[0].running = None;
            machines[1].port.set_connected(false);
            let height = |machine: &Machine| machine.chain().unwrap().len();
            // Votes that were on their way may still decide one height.
            let most = height(&machines[2]).max(height(&machines[3])) + 1;
            assert_eq!(probe.submit(&transaction).unwrap_err().status, 503);
            assert!(height(&machines[2]) <= most && height(&machines[3]) <= most);
            machines[1].port.set_connected(true);
            commits(12);
            machines[0].start();
        });
        probe.submit(&transaction).unwrap();
        cluster.assert_agree(&[0, 1, 2, 3]);
    });
}

#[test]
fn with_one_lying_the_rest_commit_and_no_client_is_misled() {
    in_a_network_of_its_own(|| {
        let mut cluster = Cluster::start();
        cluster.under_load(|machines, gateway, commits| {
            let seed = fs::read(machines[3].home.path("state/network/validator-1/secret-key.json"));
            let secret =
                Secret::from_seed(&serde_json::from_slice::<Id>(&seed.unwrap()).unwrap().0);
            let others =
                [0, 1, 2].map(|it| link(&secret, (machines[it].key, &machines[it].address)));
            let liar = Liar { secret: secret.clone(), network: gateway.network().id, others };
            serve(&secret, "192.0.2.100:7431", liar);
            machines[3].running = None;
            let folders = machines[..3].iter().map(|it| it.home.path("state/network/validator-1"));
            for file in folders
                .chain([gateway.home.path("state/network/gateway")])
                .map(|it| it.join("peers.json"))
            {
                let moved =
                    fs::read_to_string(&file).unwrap().replace("192.0.2.4:", "192.0.2.100:");
                fs::write(file, moved).unwrap();
            }
            let log = machines[0].home.path("network.log");
            let is_heard = || fs::read_to_string(&log).unwrap().contains("does not follow");
            eventually("its offer is refused", || is_heard().then_some(()));
            commits(40);
        });
        cluster.assert_agree(&[0, 1, 2]);
    });
}

#[test]
fn a_proposer_that_is_killed_after_its_offer_makes_no_second_one() {
    in_a_network_of_its_own(|| {
        let mut cluster = Cluster::start();
        let wallets = [(); 2].map(|()| Wallet::funded(&cluster.gateway));
        let [first, second] = wallets
            .each_ref()
            .map(|it| it.sign(&Instruction::Transfer(Transfer { to: it.actor, amount: 1 })));
        cluster.assert_agree(&[0, 1, 2, 3]);
        let (height, spy) = (5, cluster.spy.clone());
        [0, 2, 3].into_iter().for_each(|other| cluster.machines[other].running = None);
        assert_eq!(wallets[0].submit(&first).unwrap_err().status, 503);
        let before = spy.heard(height);
        assert!(before > 0);
        cluster.machines[1].start();
        assert_eq!(wallets[1].submit(&second).unwrap_err().status, 503);
        assert!(spy.heard(height) > before);
        spy.assert_nobody_has_signed_twice();

        [0, 2].into_iter().for_each(|other| cluster.machines[other].start());
        for transaction in [first, second] {
            eventually("it is committed", || wallets[0].submit(&transaction).ok());
        }
        cluster.assert_agree(&[0, 1, 2]);
    });
}

#[test]
fn a_validator_is_replaced_under_load_and_old_and_new_receipts_both_verify() {
    in_a_network_of_its_own(|| {
        let mut cluster = Cluster::start();
        let wallet = Wallet::funded(&cluster.gateway);
        let old = wallet.pay(wallet.actor, 1);
        cluster.under_load(|machines, gateway, commits| {
            machines[4].start();
            let file = gateway.home.path("handover.json");
            let (file, keys) =
                (file.to_str().unwrap(), [3, 4].map(|it| machines[it].key.to_string()));
            let handover = |home: &Home, words: &[&str]| {
                home.run(&[&["somewhere", "handover"], words].concat())
            };
            handover(&gateway.home, &["draft", &keys[0], &keys[1], file]).ok();
            [4, 0, 1]
                .into_iter()
                .for_each(|it| _ = handover(&machines[it].home, &["sign", file]).ok());
            handover(&gateway.home, &["submit", file]).fails("fewer than three");
            handover(&machines[2].home, &["sign", file]).ok();
            handover(&gateway.home, &["submit", file]).ok();
            commits(12);
            // From here on, nothing is committed without the new one.
            machines[0].running = None;
            commits(12);
            machines[0].start();
        });
        let new = wallet.pay(wallet.actor, 1);
        assert_eq!((old.membership.len(), new.membership.len()), (0, 1));
        assert_eq!(
            wallet.submit(&old.certificate.proposal.transaction).unwrap().certificate.proposal,
            old.certificate.proposal
        );
        cluster.assert_agree(&[0, 1, 2, 4]);
        assert!(
            cluster.machines[3].chain().unwrap().len() < new.certificate.proposal.height as usize
        );
    });
}

#[test]
fn a_backdated_offer_gets_no_vote_and_a_repeated_one_fills_no_disk() {
    let testnet = Testnet::start(&[]);
    let (network, wallet) = (testnet.network(), Wallet::admitted(&testnet));
    let checked = Checked::new(&network, wallet.sign(&Instruction::Register {})).unwrap();
    let block = json!(Ledger::new(network).execute(&checked, 1000).unwrap().proposal);
    let proposer = testnet.secret("validator-2");
    let offers = [Some(0), None].map(|claimed| offer(&proposer, &block, (0, claimed)));
    for number in [1, 3, 4] {
        let process = &testnet.running.started["processes"][number];
        let [key, address] = ["public_key", "address"].map(|it| process[it].as_str().unwrap());
        tell(link(&proposer, (key.parse().unwrap(), address)), &vec![offers.clone(); 200].concat());
    }
    let journal = fs::metadata(testnet.home.path("state/network/validator-1/consensus.wal"));
    assert!(journal.unwrap().len() < 50_000);
    assert!(wallet.write(&Instruction::Register {}).certificate.proposal.at > 1000);
}

#[test]
fn a_key_that_is_no_peer_reads_nothing_and_no_other_key_passes_for_a_validator() {
    in_a_network_of_its_own(|| {
        let cluster = Cluster::start();
        let [first, second, ..] = &cluster.machines[..] else { unreachable!() };
        eventually("a peer is answered", || first.chain());
        assert_eq!(chain_of(link(&Secret::from_seed(&[8; 32]), (first.key, &first.address))), None);
        assert_eq!(chain_of(link(&spys_secret(), (second.key, &first.address))), None);
    });
}
