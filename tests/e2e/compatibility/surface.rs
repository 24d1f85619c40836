//! The command line's help, and the routes.

use std::collections::BTreeSet;

use ngari_harness::{Home, Node, in_repository};
use walkdir::WalkDir;

use super::assert_is_as_recorded;

/// The options that every command has stand once, in the first.
fn help(home: &Home, path: &[&str], all: &mut String) {
    let output =
        home.command(&[path, &["--help"]].concat()).env_remove("NGARI_STATE").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let is_shared = |line: &str| {
        ["--json ", "--state ", "-h, --help", "help  "]
            .iter()
            .any(|it| line.trim_start().starts_with(it))
    };
    let lines = text
        .lines()
        .filter(|line| !line.trim().is_empty() && (path.is_empty() || !is_shared(line)));
    all.extend(lines.map(|line| line.trim_end().to_owned() + "\n").chain(["\n".into()]));
    let commands = text
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    for name in
        commands.filter_map(|line| line.split_whitespace().next()).filter(|it| *it != "help")
    {
        help(home, &[path, &[name]].concat(), all);
    }
}

#[test]
fn every_command_and_option_is_as_recorded() {
    let mut all = String::new();
    help(&Home::default(), &[], &mut all);
    assert_is_as_recorded("help.txt", &all);
}

/// A router cannot list its routes, so those that no document describes are read from the source.
#[test]
fn every_route_is_as_recorded() {
    let mut all = BTreeSet::new();
    for file in WalkDir::new(in_repository("runtime")).into_iter().map(Result::unwrap) {
        let path = file.path().strip_prefix(in_repository("runtime")).unwrap().to_str().unwrap();
        let Some((part, _)) = path.split_once("/src/").filter(|_| path.ends_with(".rs")) else {
            continue;
        };
        let part = part.trim_start_matches("services/");
        let source =
            String::from_iter(std::fs::read_to_string(file.path()).unwrap().split_whitespace());
        let routes = source.split(".route(\"").skip(1).filter_map(|rest| rest.split('"').next());
        all.extend(routes.map(|route| format!("{part} {route}\n")));
        let calls = source.split_once("enumAsked{").filter(|_| path.ends_with("console/calls.rs"));
        all.extend(calls.map(|_| console_calls(file.path())).into_iter().flatten());
    }
    let described = Node::start().client("console", "").get("/openapi.json").json();
    for (route, methods) in described["paths"].as_object().unwrap() {
        all.extend(
            methods.as_object().unwrap().keys().map(|method| format!("vault {route} {method}\n")),
        );
    }
    assert_is_as_recorded("routes.txt", &String::from_iter(all));
}

fn console_calls(file: &std::path::Path) -> Vec<String> {
    let source = std::fs::read_to_string(file).unwrap();
    let lines =
        source.lines().skip_while(|line| *line != "enum Asked {").take_while(|line| *line != "}");
    let variants = lines
        .filter_map(|line| line.strip_prefix("    "))
        .filter(|it| it.starts_with(char::is_uppercase));
    variants.map(|it| format!("console {}\n", it.split([' ', '(', ',']).next().unwrap())).collect()
}
