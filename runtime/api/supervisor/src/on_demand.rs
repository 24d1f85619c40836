//! `approval` to the supervisor: start a service that runs only once it is needed.

ngari_channel::protocol! {
    peer "the supervisor", limit 4 * ngari_channel::KIB;
    /// Returns once it runs.
    fn start_participant() -> (), within 60;
}
