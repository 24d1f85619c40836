//! `update` to the supervisor: restart the box.

use ngari_channel::KIB;

ngari_channel::protocol! {
    peer "the supervisor", limit 4 * KIB;
    fn reboot() -> (), within 60;
}
