//! Why a command cannot write its result.

use std::path::PathBuf;

const NAME_ANOTHER: &str = "Name another file.";

ngari_error::errors! {
    pub enum OutputError in "output" {
        NotJson { cause: String } => "{cause}", "Use paths that are plain text.";
        NotAFile { path: PathBuf } =>
            format!("cannot write {}: it is a folder, a pipe or a device", path.display()),
            NAME_ANOTHER;
        Exists { path: PathBuf } =>
            format!("cannot write {}: it exists", path.display()), NAME_ANOTHER;
        HoldsSomethingElse { path: PathBuf } =>
            format!("cannot write {}: it holds something else", path.display()), NAME_ANOTHER;
        BackupOfAnotherNode { path: PathBuf } =>
            format!(
                "cannot write {}: it is older than this node, and may be the only backup of another",
                path.display()
            ),
            NAME_ANOTHER;
        InsideStateFolder { path: PathBuf } =>
            format!("cannot write {}: it is inside the state folder", path.display()), NAME_ANOTHER;
    }
}
