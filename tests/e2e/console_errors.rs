//! The console has its own wording for each error whose words assume a terminal.
//!
//! The errors are read from the `errors!` declarations in the source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use ngari_harness::in_repository;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use regex::Regex;
use walkdir::WalkDir;

const TABLE: &str = "runtime/services/intake/web/errors.js";

/// Folders under `runtime/` whose code runs in no service that the console talks to.
const OUTSIDE_THE_NODE: [&str; 6] = [
    "demo",
    "ngari",
    "platform/error/src/declare.rs",
    "platform/terminal",
    "somewhere/commands",
    "somewhere/network",
];

/// Errors that only a command meets, or that stop a node before its console listens.
const NEVER_IN_A_BROWSER: &[&str] = &[
    "custody.bad_recipient",
    "custody.has_recovery_code",
    "custody.other_pcrs",
    "discovery.mdns_failed",
    "discovery.not_running",
    "log.no_node",
    "pin.needed",
    "repair.another_account",
    "repair.folder_not_empty",
    "start.folder_in_use",
    "start.not_started_by_a_node",
    "supervisor.key_and_log_are_gone",
    "supervisor.mcp_beyond_loopback",
    "supervisor.not_started_by_ngari",
    "supervisor.restore_was_cut_short",
];

struct Declared {
    fields: BTreeSet<String>,
    /// Its fields' types and its wording, followed by the constants and functions that these name.
    source: String,
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(name) if name == word)
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(found) if found.as_char() == mark)
}

/// The source of some tokens, without attributes and so without comments.
fn text_of(tokens: &[TokenTree]) -> String {
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        match token {
            _ if index > 0 && is_mark(&tokens[index - 1], '#') => {}
            TokenTree::Group(group) => text += &text_of(&Vec::from_iter(group.stream())),
            other => text += &format!("{other} "),
        }
    }
    text
}

/// The source of a file's constants, functions and `impl` blocks, by their names.
fn helpers_in(tokens: &[TokenTree]) -> BTreeMap<String, String> {
    let ends_an_item = |token: &TokenTree| match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        other => is_mark(other, ';'),
    };
    let mut helpers = BTreeMap::<String, String>::new();
    for item in tokens.split_inclusive(ends_an_item) {
        let after = |word| item.iter().skip_while(|token| !is_word(token, word)).nth(1);
        if let Some(name) = ["const", "fn", "for", "impl"].into_iter().find_map(after) {
            *helpers.entry(name.to_string()).or_default() += &text_of(item);
        }
    }
    helpers
}

/// Each variant of each `enum Name in "family" { … }`, by its kind.
fn variants_in(tokens: &[TokenTree], found: &mut BTreeMap<String, Declared>) {
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        let body = Vec::from_iter(group.stream());
        let family = match &tokens[..index] {
            [.., keyword, _, _, TokenTree::Literal(family)] if is_word(keyword, "enum") => {
                family.to_string()
            }
            _ => {
                variants_in(&body, found);
                continue;
            }
        };
        for row in body.split(|token| is_mark(token, ';')) {
            let Some(start) = row.iter().position(|it| matches!(it, TokenTree::Ident(_))) else {
                continue;
            };
            let mut fields = BTreeSet::new();
            if let TokenTree::Group(group) = &row[start + 1] {
                let inside = Vec::from_iter(group.stream());
                let named = inside.windows(2).filter(|pair| is_mark(&pair[1], ':'));
                fields.extend(named.map(|pair| pair[0].to_string()));
            }
            let kind =
                ngari_error::support::kind(family.trim_matches('"'), &row[start].to_string());
            let earlier =
                found.insert(kind.clone(), Declared { fields, source: text_of(&row[start + 1..]) });
            assert!(earlier.is_none(), "{kind} is declared twice");
        }
    }
}

fn errors_of_the_node() -> BTreeMap<String, Declared> {
    let runtime = in_repository("runtime");
    let mut files = Vec::new();
    for entry in WalkDir::new(&runtime) {
        let path = entry.unwrap().into_path();
        let is_outside = OUTSIDE_THE_NODE.iter().any(|it| path.starts_with(runtime.join(it)));
        if is_outside || path.extension().is_none_or(|it| it != "rs") {
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        if text.contains("errors! {") {
            files.push(Vec::from_iter(text.parse::<TokenStream>().unwrap()));
        }
    }
    let everywhere = BTreeMap::from_iter(files.iter().flat_map(|file| helpers_in(file)));
    let word = Regex::new(r"\w+").unwrap();
    let mut all = BTreeMap::new();
    for file in &files {
        let (helpers, mut declared) = (helpers_in(file), BTreeMap::new());
        variants_in(file, &mut declared);
        for error in declared.values_mut() {
            let expand = |found: &regex::Captures| match helpers
                .get(&found[0])
                .or(everywhere.get(&found[0]))
            {
                Some(helper) if &found[0] != "Fault" => helper.replace(&found[0], ""),
                _ => found[0].to_owned(),
            };
            error.source = word.replace_all(&error.source, expand).into_owned();
        }
        all.append(&mut declared);
    }
    all
}

/// The kinds in the console's table, each with the fields that its row reads.
fn rows() -> BTreeMap<String, Vec<String>> {
    let table = fs::read_to_string(in_repository(TABLE)).unwrap();
    let row = Regex::new(r#"(?m)^  "([^"]+)": \((?:\{([^}]*)\})?\) =>"#).unwrap();
    let read = |row: regex::Captures| {
        let fields = row.get(2).map_or("", |it| it.as_str()).split(',').map(str::trim);
        (row[1].to_owned(), fields.filter(|it| !it.is_empty()).map(String::from).collect())
    };
    row.captures_iter(&table).map(read).collect()
}

#[test]
fn each_error_that_assumes_a_terminal_has_a_wording_for_the_browser() {
    // An error that wraps a `Fault` passes on the words of any other.
    let for_a_terminal =
        Regex::new(r"`|\s--[a-z]|\b[A-Z]+_[A-Z_]+\b|\bterminal\b|command line|\bFault\b").unwrap();
    let (errors, rows) = (errors_of_the_node(), rows());
    assert!(errors.len() > 200, "only {} errors were found", errors.len());
    let mut lacking = Vec::new();
    for (kind, error) in &errors {
        let is_settled = rows.contains_key(kind) || NEVER_IN_A_BROWSER.contains(&kind.as_str());
        if for_a_terminal.is_match(&error.source) && !is_settled {
            lacking.push(kind);
        }
    }
    assert!(lacking.is_empty(), "{TABLE} needs a row for each of {lacking:?}");
}

#[test]
fn each_wording_for_the_browser_is_of_an_error_that_exists_and_reads_only_its_fields() {
    let errors = errors_of_the_node();
    let exempt = NEVER_IN_A_BROWSER.iter().map(|kind| (kind.to_string(), Vec::new()));
    let mut flaws = Vec::new();
    for (kind, fields) in rows().into_iter().chain(exempt) {
        let Some(error) = errors.get(&kind) else {
            flaws.push(format!("no error has the kind {kind}"));
            continue;
        };
        let unknown = fields.iter().filter(|field| !error.fields.contains(*field));
        flaws.extend(unknown.map(|field| format!("{kind} has no field {field}")));
    }
    assert!(flaws.is_empty(), "{flaws:#?}");
}
