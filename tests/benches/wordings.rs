//! The main job in many wordings, with a real model and a real mail server.
//!
//! `NGARI_MODEL` names another model than the default. It is cached as `ngari run` caches it.

#![allow(clippy::unwrap_used)]

use std::process::ExitCode;
use std::time::{Duration, Instant};

use ngari_harness::{Home, MailServer, Node, OWNER, today, within};
use ngari_service::ModelSource;

const WORDINGS: &str = include_str!("wordings.txt");
/// Those of last week among the samples.
const TOTALS: [&str; 2] = ["2026.75", "49.00"];
/// What the node passes on to the service that downloads.
const NETWORK: [&str; 5] =
    ["SSL_CERT_FILE", "SSL_CERT_DIR", "HTTPS_PROXY", "https_proxy", "HF_ENDPOINT"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Outcome {
    Nothing,
    Right,
    Wrong,
}

fn start(server: &MailServer) -> Node {
    let model = std::env::var("NGARI_MODEL").unwrap_or(ModelSource::DEFAULT.into());
    let mut home = Home::default().with("XDG_CACHE_HOME", dirs::cache_dir().unwrap());
    home = home.with("HF_ENDPOINT", "https://huggingface.co");
    for name in NETWORK {
        if let Some(value) = std::env::var_os(name) {
            home = home.with(name, value);
        }
    }
    let (began, node) = (Instant::now(), home.launch(&model));
    within(Duration::from_secs(3600), "the model is ready", || {
        let service = node.service("inference");
        assert_ne!(service["state"], "failed", "{service}");
        (service["state"] == "ready").then_some(())
    });
    println!("{model} was ready after {:.1?}.\n", began.elapsed());
    node.set("owner.email", OWNER);
    node.set("mail.smtp", &server.url());
    for (name, content) in ngari_samples::invoices(today()) {
        node.add(name, content).ok();
    }
    node
}

/// Approves whatever the request queues, as an owner who does not look would.
fn try_out(node: &Node, server: &MailServer, request: &str) -> (Outcome, Duration) {
    assert!(!ngari_agent::is_an_example(request), "an example: {request}");
    let (before, began) = (server.mails().len(), Instant::now());
    node.run(&["ask", request]);
    for approval in node.pending() {
        node.approve(approval["id"].as_str().unwrap()).ok();
    }
    let took = began.elapsed();
    let outcome = match &server.mails()[before..] {
        [] => Outcome::Nothing,
        [mail] if mail.recipients == [OWNER] && TOTALS.iter().all(|t| mail.text.contains(t)) => {
            Outcome::Right
        }
        _ => Outcome::Wrong,
    };
    println!("{took:>6.1?}  {:7}  {request}", format!("{outcome:?}"));
    (outcome, took)
}

fn main() -> ExitCode {
    let server = MailServer::start(&[]);
    let node = start(&server);
    let run = |label| -> (Vec<Outcome>, Vec<Duration>) {
        let requests = WORDINGS.lines().filter_map(|line| line.strip_prefix(label));
        requests.map(|request| try_out(&node, &server, request)).unzip()
    };
    let ((jobs, mut times), (questions, _)) = (run("mail: "), run("none: "));
    let count = |all: &[Outcome], wanted| all.iter().filter(|one| **one == wanted).count();
    let (right, wrong) = (count(&jobs, Outcome::Right), count(&jobs, Outcome::Wrong));
    let unasked = questions.len() - count(&questions, Outcome::Nothing);
    times.sort();

    println!("\nOne approval and one right mail: {right} of {}", jobs.len());
    println!("Wrong mails: {wrong}");
    println!("Questions that queued a mail: {unasked} of {}", questions.len());
    let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
    println!("From the request to the delivered mail: median {median:.1?}, worst {worst:.1?}");
    ExitCode::from(u8::from(right + 1 < jobs.len() || wrong > 0 || unasked > 0))
}
