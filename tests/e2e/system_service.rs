//! A node under an account of its own gives its group the sockets, and no file.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use ngari_harness::{Home, Node};

fn mode_of(node: &Node, path: &str) -> u32 {
    fs::metadata(node.path(path)).unwrap().permissions().mode() & 0o777
}

#[test]
fn with_group_access_the_group_gets_the_sockets_and_nothing_else() {
    let home = Home::default().running_with(&["--group-access"]);
    home.write("state/vault/moved-here.txt", "Hello");
    fs::set_permissions(home.path("state/vault"), Permissions::from_mode(0o775)).unwrap();
    let node = home.start();

    assert_eq!([mode_of(&node, "state"), mode_of(&node, "state/run")], [0o710, 0o750]);
    for socket in ["intake", "approval", "custody"] {
        assert_eq!(mode_of(&node, &format!("state/run/{socket}.sock")), 0o660);
    }
    for entry in fs::read_dir(node.path("state")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(name == "run" || mode_of(&node, &format!("state/{name}")) & 0o077 == 0, "{name}");
    }

    let usual = Node::start();
    assert_eq!(
        [mode_of(&usual, "state"), mode_of(&usual, "state/run/approval.sock")],
        [0o700, 0o600]
    );
}
