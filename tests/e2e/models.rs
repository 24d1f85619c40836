//! `ngari models`, and the pin that holds a model to its digest.

use std::fs;
use std::path::PathBuf;

use ngari_harness::{Home, Hub, in_repository};
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::assert_says;
use crate::model::{failure_of_the_model, tiny_model};

const WRONG: &str = "00000000000000000000000000000000000000000000000000000000000000ff";

fn names(home: &Home) -> Vec<String> {
    let listed = home.run(&["models", "list"]).ok();
    listed.list("models").iter().map(|model| model["name"].as_str().unwrap().into()).collect()
}

#[test]
fn an_added_model_is_used_logged_by_its_digest_and_refused_once_altered() {
    let (home, file) = (Home::default(), in_repository("inference/tests/models/llama.gguf"));
    let added = home.run(&["models", "add", file.to_str().unwrap(), "--quantise", "Q8_0"]).ok();
    assert_eq!(added["sha256"], ngari_catalog::sha256(&fs::read(&file).unwrap()));
    assert_eq!((added.text("name"), added.text("quantisation")), ("llama", "q8_0"));
    home.run(&["models", "add", file.to_str().unwrap()]).fails("already");
    home.run(&["models", "use", "lama"]).fails("no model named lama");
    home.run(&["models", "use", "llama"]).ok();

    let mut node = home.launch("auto");
    node.wait_until_ready();
    let loaded = node.records().into_iter().find(|record| record["event"] == "model_loaded");
    assert_eq!(loaded.unwrap()["arguments"]["sha256"], added["sha256"]);

    node.stop(Signal::SIGTERM);
    let mut bytes = fs::read(file).unwrap();
    bytes[200_000] ^= 1;
    node.write(".cache/ngari/downloads/llama/model.gguf", bytes);
    node.launch_again();
    assert_says(&failure_of_the_model(&node), "was altered");
    node.set("owner.email", ngari_harness::OWNER);
    assert_eq!(node.approve(&node.propose("Hello")).ok()["state"], "done");

    node.run(&["models", "remove", "llama"]).ok();
    for folder in [".cache/ngari/downloads", ".cache/ngari/prepared"] {
        assert_eq!(node.path(folder).read_dir().unwrap().count(), 0);
    }
}

#[test]
fn a_pulled_model_is_kept_only_with_the_digest_that_was_asked_for() {
    let hub = Hub::start(&tiny_model(), 50_000);
    let home = Home::default().with("HF_ENDPOINT", &hub.url);
    home.run(&["models", "pull", "test/model", "--sha256", WRONG]).fails("and not 0000");
    assert!(names(&home).is_empty());

    let added = home.run(&["models", "add", tiny_model().to_str().unwrap()]).ok();
    home.run(&["models", "pull", "test/model", "--sha256", added.text("sha256")]).ok();
    let again = home.run(&["models", "pull", "test/model", "--quantise", "f16"]).ok();
    assert_eq!(again["quantisation"], "f16");
    assert_eq!(names(&home), ["llama", "test/model"]);
}

#[test]
fn what_is_no_model_or_no_name_changes_nothing() {
    let (home, model) = (Home::default(), tiny_model());
    let add =
        |more: &[&str]| home.run(&[&["models", "add", model.to_str().unwrap()], more].concat());
    add(&["--sha256", WRONG]).fails("and not 0000");
    for name in ["../up", "none", "a--b", ""] {
        add(&["--name", name]).fails("cannot be named");
    }
    home.run(&["models", "add", &home.write("notes.gguf", "Dear Sir or Madam")]).fails("damaged");
    home.run(&["models", "remove", ".."]).fails("no model named");
    assert!(names(&home).is_empty());
}

/// A copy of the tiny model in which `file` has this value for `key`.
fn altered_model(home: &Home, file: &str, key: &str, value: Value) -> PathBuf {
    for entry in tiny_model().read_dir().unwrap().flatten() {
        let name = entry.file_name().into_string().unwrap();
        home.write(&format!("altered/{name}"), fs::read(entry.path()).unwrap());
    }
    let folder = home.path("altered");
    let mut settings: Value =
        serde_json::from_slice(&fs::read(folder.join(file)).unwrap()).unwrap();
    settings[key] = value;
    fs::write(folder.join(file), settings.to_string()).unwrap();
    folder
}

#[test]
fn a_renamed_repository_is_pulled_by_its_old_name() {
    let hub = Hub::start(&tiny_model(), 50_000);
    let home = Home::default().with("HF_ENDPOINT", &hub.url);
    let added = home.run(&["models", "add", tiny_model().to_str().unwrap()]).ok();
    home.run(&["models", "pull", "test/old-name", "--sha256", added.text("sha256")]).ok();
}

#[test]
fn an_architecture_that_cannot_run_is_refused_before_its_weights_are_downloaded() {
    let home = Home::default();
    let folder = altered_model(&home, "config.json", "model_type", json!("mamba"));
    let hub = Hub::start(&folder, usize::MAX);
    let home = home.with("HF_ENDPOINT", &hub.url);
    home.run(&["models", "pull", "test/model"]).fails("the architecture mamba");
    assert_eq!(home.path(".cache/ngari/downloads").read_dir().unwrap().count(), 0);
    let node = home.launch("test/model");
    assert_says(&failure_of_the_model(&node), "the architecture mamba");
    let downloads = hub.downloads.lock().unwrap();
    assert!(downloads.iter().all(|(name, _)| name != "model.safetensors"), "{downloads:?}");
}

#[test]
fn a_gguf_file_is_refused_by_its_header_before_the_rest_is_downloaded() {
    let home = Home::default();
    let llama = fs::read(in_repository("inference/tests/models/llama.gguf")).unwrap();
    let mut mamba = llama.clone();
    let at = mamba.windows(5).position(|word| word == b"llama").unwrap();
    mamba[at..at + 5].copy_from_slice(b"mamba");
    mamba.resize(8 << 20, 0);
    home.write("hub/llama.gguf", llama);
    home.write("hub/mamba.gguf", mamba);
    let hub = Hub::start(&home.path("hub"), 50_000);
    let home = home.with("HF_ENDPOINT", &hub.url);
    home.run(&["models", "pull", "test/model:mamba.gguf"]).fails("the architecture mamba");
    assert!(hub.downloads.lock().unwrap().iter().all(|(_, from)| *from < 1 << 20));
    home.run(&["models", "pull", "test/model:llama.gguf"]).ok();
}

#[test]
fn of_a_list_of_chat_templates_the_default_is_used() {
    let template = fs::read_to_string(tiny_model().join("chat_template.jinja")).unwrap();
    let with_templates = |name: &str| {
        let home = Home::default();
        let for_tools =
            json!({ "name": "tool_use", "template": "{{ raise_exception('no tools') }}" });
        let templates = json!([for_tools, { "name": name, "template": template }]);
        let folder = altered_model(&home, "tokenizer_config.json", "chat_template", templates);
        fs::remove_file(folder.join("chat_template.jinja")).unwrap();
        let hub = Hub::start(&folder, usize::MAX);
        (home.with("HF_ENDPOINT", &hub.url), hub)
    };
    let (home, _hub) = with_templates("rag");
    home.run(&["models", "pull", "test/model"]).fails("none is named default");
    let (home, _hub) = with_templates("default");
    home.run(&["models", "pull", "test/model"]).ok();
    home.launch("test/model").wait_until_ready();
}
