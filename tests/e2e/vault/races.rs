//! One winner among many, and nothing half done after a kill.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ngari_harness::{Answer, Client};
use serde_json::json;

use super::{REDEEM, with_notes};

fn at_once(attempt: impl Fn(usize) -> Answer + Sync) -> (BTreeMap<u16, usize>, Vec<Answer>) {
    let (start, attempt) = (&Barrier::new(50), &attempt);
    let answers = std::thread::scope(|threads| {
        let begin = |number| threads.spawn(move || (start.wait(), attempt(number)).1);
        Vec::from_iter(Vec::from_iter((0..50).map(begin)).into_iter().map(|it| it.join().unwrap()))
    });
    let mut counts = BTreeMap::new();
    answers.iter().for_each(|answer| *counts.entry(answer.status).or_default() += 1);
    (counts, answers)
}

fn redeem(client: &Client, invite: &str, key: usize) -> Answer {
    let body = json!({ "inviteUrl": invite }).to_string();
    client.at(REDEEM).request("POST", &[("Idempotency-Key", &format!("{key:032}"))], &body)
}

#[test]
fn of_50_redemptions_one_wins_and_of_50_writes_on_one_revision_one_wins() {
    let node = with_notes();
    let (invite, stranger) = (node.share("shared").0, node.client("console", ""));
    let (counts, answers) = at_once(|key| redeem(&stranger, &invite, key));
    assert_eq!(counts, [(200, 1), (410, 49)].into());
    let token = answers.iter().find(|it| it.status == 200).unwrap().json()["accessToken"].take();

    let client = node.client("console", token.as_str().unwrap());
    let revision = client.note("shared/plan.md").json()["note"]["revision"].take();
    let (counts, answers) =
        at_once(|number| client.update("shared/plan.md", &revision, &format!("By {number}")));
    assert_eq!(counts, [(200, 1), (409, 49)].into());
    let winner = answers.iter().position(|it| it.status == 200).unwrap();
    assert!(
        fs::read_to_string(node.path("state/vault/shared/plan.md"))
            .unwrap()
            .ends_with(&format!("By {winner}"))
    );
}

#[test]
fn after_a_kill_no_note_is_partial_and_no_spent_invite_is_live() {
    let mut node = with_notes();
    let (invite, space) = node.share("shared");
    let token = node.collaborator(&invite).token;
    let body = |number: usize| format!("{} end {number}", "crumb ".repeat(20_000));
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..12 {
        let (client, agent) = (node.client("console", &token), node.pid_of("agent"));
        let invites = Vec::from_iter(
            (0..8)
                .map(|_| node.run(&["vault", "invite", &space]).ok().text("inviteUrl").to_owned()),
        );
        let path = format!("shared/{round}.md");
        let mut revision = client.create(&path, &body(0)).json()["note"]["revision"].take();
        let is_killed = AtomicBool::new(false);
        let (written, redeemed) = std::thread::scope(|threads| {
            let writer = threads.spawn(|| {
                let mut write = |number: &usize| {
                    revision =
                        client.update(&path, &revision, &body(*number)).json()["note"]["revision"]
                            .take();
                    revision.is_string()
                };
                (1..)
                    .take_while(|number| !is_killed.load(Ordering::Relaxed) && write(number))
                    .count()
            });
            let redeemer =
                threads.spawn(|| Vec::from_iter(invites.iter().map(|it| redeem(&client, it, 1))));
            // The moment of the kill is what varies. Nothing is waited for.
            std::thread::sleep(Duration::from_micros(random.u64(..150_000)));
            ngari_harness::signal(agent, nix::sys::signal::Signal::SIGKILL);
            is_killed.store(true, Ordering::Relaxed);
            (writer.join().unwrap(), redeemer.join().unwrap())
        });
        node.crash_and_restart();

        let (client, text) = (
            node.client("console", &token),
            fs::read_to_string(node.path("state/vault").join(&path)).unwrap(),
        );
        assert!(
            text.ends_with(&body(written)) || text.ends_with(&body(written + 1)),
            "round {round}"
        );
        for (invite, before) in invites.iter().zip(redeemed) {
            let (other, same) = (redeem(&client, invite, 2), redeem(&client, invite, 1));
            assert_eq!(other.status + same.status, 200 + 410, "round {round}");
            assert!(
                before.status != 200 || before.json()["accessToken"] == same.json()["accessToken"]
            );
        }
    }
    let entries = fs::read_dir(node.path("state/vault")).unwrap().map(|it| it.unwrap().file_name());
    assert_eq!(entries.filter(|name| name != ".trash").count(), 2);
    node.run(&["audit", "verify"]).ok();
}
