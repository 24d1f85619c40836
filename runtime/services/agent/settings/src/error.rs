//! What can go wrong with the agent's settings, other than an invalid new value.

ngari_error::errors! {
    pub(crate) enum PreferenceError in "preference" {
        NotDefined { key: String } => "the agent has no setting \"{key}\"", "Report this fault.";
        UnknownTimeZone { name: String } =>
            "the time zone {name} is unknown", "Run `ngari config set owner.timezone ZONE`.";
    }
}
