//! Nothing outside a shared folder can be learnt from inside it.

use std::fs;
use std::os::unix::fs::symlink;
use std::sync::atomic::{AtomicBool, Ordering};

use fastrand::Rng;
use ngari_harness::{Client, Node, document};
use regex::Regex;
use serde_json::{Value, json};

use super::with_notes;

const NAMES: [&str; 6] = ["rye", "spelt", "oven", "ledger", "plan", "shared"];
const INSIDE: [&str; 3] = ["work/shared", "work/shared/oven", "work/shared/rye"];
const OUTSIDE: [&str; 5] = [".", "work", "work/shared-private", "oven", "shared/rye"];

fn name(random: &mut Rng) -> &'static str {
    random.choice(NAMES).unwrap()
}

fn path(random: &mut Rng, folders: &[&str]) -> String {
    format!("{}/{}.md", random.choice(folders).unwrap(), name(random))
}

/// So few names that titles, slugs, aliases, tags and links collide across the boundary.
fn note(random: &mut Rng) -> String {
    let [title, slug, tag, alias, word, wiki, near] = [(); 7].map(|()| name(random));
    let far = path(random, &[&INSIDE[..], &OUTSIDE].concat());
    let front = [
        format!("title: {title}\n"),
        format!("slug: {slug}\n"),
        format!("tags: [{tag}]\n"),
        format!("aliases: [{alias}]\n"),
    ];
    let front = String::from_iter(front.into_iter().filter(|_| random.bool()));
    let flaw = if random.u8(..8) == 0 { "a: [\n" } else { "" };
    format!(
        "---\n{front}{flaw}---\n{word} {tag} [[{wiki}]] [[{far}]] [up](../{near}.md) [far](/{far}) ![[{near}.png]]\n"
    )
}

fn fill(node: &Node, seed: u64, folders: &[&str]) {
    let random = &mut Rng::with_seed(seed);
    for _ in 0..random.usize(3..14) {
        node.put_in_vault(&path(random, folders), note(random));
        node.put_in_vault(
            &path(random, folders).replace(".md", random.choice([".png", ".pdf"]).unwrap()),
            "%PDF-bytes",
        );
    }
}

fn request(random: &mut Rng) -> (&'static str, String, Value) {
    let mut anywhere =
        || if random.bool() { path(random, &INSIDE) } else { path(random, &OUTSIDE) };
    let (file, other) = (anywhere(), anywhere());
    let (folder, word, pdf) =
        (file.rsplit_once('/').unwrap().0, name(random), file.replace(".md", ".pdf"));
    let tool = |name: &str, arguments| json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": name, "arguments": arguments } });
    let written = json!({ "path": file, "toPath": other, "document": document(&note(random)) });
    let get = |route: String| ("GET", route, Value::Null);
    let (method, route, body) = match random.u8(..22) {
        0 => get(String::new()),
        1 => get(random.choice(["index/stats", "summary", "tree"]).unwrap().into()),
        2 => get(format!("folders?path={folder}")),
        3 => get(format!("notes/{word}")),
        4 | 5 => get(format!("notes/by-path?path={file}")),
        6 | 7 => get(format!("notes/neighborhood?path={file}")),
        8 => get(format!("search?q={word}&limit=2&offset={}", random.u8(..2))),
        9 => get(format!("search?q={word}+{}&path={folder}&tag={word}", name(random))),
        10 => get(format!("assets?path={}", file.replace(".md", ".png"))),
        11 => get(format!("documents/{pdf}")),
        12 => ("POST", format!("documents/{pdf}"), Value::Null),
        13 => ("POST", "folders".into(), json!({ "path": file.replace(".md", "") })),
        14 => ("DELETE", format!("folders?path={folder}"), Value::Null),
        15 => ("POST", "notes".into(), written),
        16 => ("PUT", "notes/by-path".into(), written),
        17 => ("PATCH", "notes/by-path".into(), written),
        18 => ("DELETE", format!("notes/by-path?path={file}"), Value::Null),
        19 => return ("POST", "/mcp".into(), tool("search_notes", json!({ "query": word }))),
        20 => return ("POST", "/mcp".into(), tool("read_note", json!({ "path": file }))),
        _ => return get(format!("/?path={}", random.choice([&*file, folder]).unwrap())),
    };
    (method, format!("/api/vault/{route}"), body)
}

/// With the revision that the collaborator can read, so that updates and moves go through.
fn answer(
    client: &Client,
    link: Option<&str>,
    (method, route, body): &(&str, String, Value),
) -> String {
    let mut body = body.clone();
    if let (Some(path), None) = (body["path"].as_str(), link) {
        body["expectedRevision"] = client.note(path).json()["note"]["revision"].take();
    }
    let query =
        link.map(|token| format!("{}token={token}", if route.contains('?') { '&' } else { '?' }));
    let route = route.clone() + &query.unwrap_or_default();
    let answer = match *method == "POST" && body.is_null() && link.is_none() {
        true => client.at(&route).request(method, &[], "%PDF-new"),
        false => client.send(method, &route, &body),
    };
    format!("{} {}", answer.status, answer.text)
}

#[test]
fn two_vaults_that_differ_only_outside_the_shared_folder_give_the_same_answers() {
    let nodes = [Node::start(), Node::start()];
    // Times and ids differ between nodes, and so do the hashes of notes that have them.
    let stamps = Regex::new(r"\d{4}-[\d-]+T[\d:.]+Z|(ngari|member|space)_[0-9a-f]+").unwrap();
    let hashes = Regex::new("[0-9a-f]{64}").unwrap();
    let sides = nodes.each_ref().map(|node| {
        fill(node, 0, &INSIDE);
        let (invite, space) = node.share(INSIDE[0]);
        let link = node
            .run(&["vault", "link", &space])
            .ok()
            .text("shareUrl")
            .rsplit('=')
            .next()
            .unwrap()
            .to_owned();
        (node.collaborator(&invite), node.client("console", ""), link)
    });
    let mut successes = 0;
    for seed in 1..=12 {
        for (node, side) in nodes.iter().zip([100, 200]) {
            let folders =
                fs::read_dir(node.path("state/vault")).unwrap().map(|it| it.unwrap().path());
            folders
                .for_each(|it| fs::remove_dir_all(&it).or_else(|_| fs::remove_file(&it)).unwrap());
            fill(node, seed, &INSIDE);
            fill(node, seed + side, &OUTSIDE);
        }
        let (random, mut has_written) = (&mut Rng::with_seed(seed), false);
        for _ in 0..100 {
            let (request, by_link) = (request(random), random.u8(..3) == 0);
            has_written |= request.2["document"].is_object();
            let [one, other] = sides.each_ref().map(|(member, stranger, link)| {
                let said = if by_link {
                    answer(stranger, Some(link), &request)
                } else {
                    answer(member, None, &request)
                };
                let said = stamps.replace_all(&said, "").into_owned();
                if has_written { hashes.replace_all(&said, "").into_owned() } else { said }
            });
            assert_eq!(one, other, "seed {seed}: {request:?}");
            successes += usize::from(one.starts_with('2'));
        }
    }
    assert!(successes > 300, "only {successes} requests got an answer");
}

#[test]
fn a_link_that_is_swapped_in_during_requests_is_never_followed() {
    let node = with_notes();
    node.put_in_vault("shared/box/salaries.md", "Harmless");
    let (client, inside) = (node.collaborator(&node.share("shared").0), |name| {
        node.path("state/vault/shared").join(name)
    });
    symlink("../../vault/shared-private", inside(".link")).unwrap();
    let (is_done, mut statuses) = (AtomicBool::new(false), Vec::new());
    let answers = std::thread::scope(|threads| {
        threads.spawn(|| {
            for (from, to) in [("box", ".box"), (".link", "box"), ("box", ".link"), (".box", "box")]
                .iter()
                .cycle()
            {
                // A write may have made the folder anew meanwhile.
                let _ = fs::rename(inside(from), inside(to)).or_else(|_| {
                    fs::remove_dir_all(inside(to))
                        .and_then(|()| fs::rename(inside(from), inside(to)))
                });
                std::thread::yield_now();
                if is_done.load(Ordering::Relaxed) {
                    break;
                }
            }
        });
        let round = |number| {
            let written = client.create(&format!("shared/box/{number}.md"), "New");
            [
                written,
                client.note("shared/box/salaries.md"),
                client.get("/api/vault/assets?path=shared/box/salaries.md"),
            ]
        };
        let answers = Vec::from_iter((0..150).flat_map(round));
        is_done.store(true, Ordering::Relaxed);
        answers
    });
    for answer in answers {
        assert!(!answer.text.contains("secret"), "{}", answer.text);
        statuses.push(answer.status);
    }
    assert!(statuses.contains(&404));
    assert_eq!(fs::read_dir(node.path("state/vault/shared-private")).unwrap().count(), 1);
}
