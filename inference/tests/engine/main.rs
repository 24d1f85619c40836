//! The engine, through its public functions.

#![allow(clippy::unwrap_used)]

mod answers;
mod reference;
mod refusals;

use std::path::{Path, PathBuf};

use ngari_inference::{Device, Engine, Message, Options, Role};
use tempfile::{TempDir, tempdir};

fn model(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/models").join(name)
}

fn load(model: &Path) -> (Engine, TempDir) {
    load_on(Device::Cpu, model)
}

fn load_on(device: Device, model: &Path) -> (Engine, TempDir) {
    let (prepared, options) = (tempdir().unwrap(), Options { device, ..Options::default() });
    (Engine::load_with(model, prepared.path(), &options, &|_| {}).unwrap(), prepared)
}

fn installed(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../test-tools").join(name);
    assert!(folder.exists(), "`tests/run setup` downloads it");
    folder
}

fn user(text: &str) -> Vec<Message> {
    vec![Message { role: Role::User, content: text.into() }]
}
