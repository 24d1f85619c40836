//! The notary to `approval`: check the PIN that came with one of the owner's commands.

ngari_channel::protocol! {
    peer "the approval service", limit 16 * ngari_channel::KIB;
    /// A wrong PIN counts as a failed attempt.
    fn require_pin(pin: Option<String>) -> (), within 600;
}
