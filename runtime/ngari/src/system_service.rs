//! Finds the node that the package's system service runs, under an account of its own.

use std::path::{Path, PathBuf};

/// The home of that account. `packaging/ngari-system.service` names the same folders.
const HOME: &str = "/var/lib/ngari";
const STATE: &str = "/var/lib/ngari/state";

/// The state folder of a command that names none. An account's own node comes first.
pub(crate) fn default_state(own: Option<PathBuf>, needs_its_own: bool) -> Option<PathBuf> {
    let is_the_services_account = dirs::home_dir().is_some_and(|home| home == Path::new(HOME));
    let has_its_own = own.as_ref().is_some_and(|folder| folder.exists());
    // Only root and the members of the service's group can see that the folder exists.
    let may_use_the_service = !needs_its_own && !has_its_own && Path::new(STATE).exists();
    if is_the_services_account || may_use_the_service { Some(STATE.into()) } else { own }
}
