//! What can go wrong with a credential profile, or with a call to another vault.

use ngari_error::errors;

errors! {
    /// Each `flaw` says what is wrong with a file or a folder, and never repeats what a file holds.
    pub(crate) enum ProfileError in "profile" {
        FolderNotPrivate { flaw: String } =>
            "{flaw}",
            "Make it a folder of your own with `chmod 700`, or set NABU_CREDENTIALS_DIR.";
        UnusableOnceSaved { flaw: String } =>
            "the new profile cannot be used: {flaw}", "Ask for a new invite.";
        NoneUsable =>
            "there is no credential profile that can be used",
            "See `ngari vault profiles`, or run `ngari vault redeem`.";
        SeveralVaults { bases: Vec<String> } =>
            format!("there are profiles for several vaults: {}", bases.join(", ")),
            "Name one in NABU_URL.";
        NoneAllows { base: String, flaws: Vec<String> } =>
            format!("no profile for {base} allows that{}", unusable(flaws)),
            "See `ngari vault profiles`, or ask for an invite.";
        Ambiguous { spaces: Vec<String> } =>
            format!("several profiles fit equally: {}", spaces.join(", ")),
            "Name a narrower folder, or delete the files that you do not need. \
             `ngari vault profiles` lists them.";
        Revoked { space: String } =>
            "the profile for {space} failed its check: the share was revoked or has ended",
            "Ask the vault's owner for a new invite.";
    }
}

fn unusable(flaws: &[String]) -> String {
    flaws.iter().map(|flaw| format!("; one is unusable, as {flaw}")).collect()
}

errors! {
    pub(crate) enum RemoteError in "remote_vault" {
        /// The vault's own words, from the contract's `error` and `nextAction`.
        Refused { error: String, next_action: String } => "{error}", "{next_action}";
        InsecureAddress =>
            "the vault's address is neither plain https nor on loopback",
            "Give one such as https://box.example/ngari.";
        NoRoute => "that has no route", "Do it on the node.";
        Unreachable { base: String, cause: String } =>
            "{base} did not answer: {cause}", "Check the address and the network.";
        UntrustedCertificate { base: String, cause: String } =>
            "{base} did not answer: {cause}",
            "Set SSL_CERT_FILE to the file from its owner's `ngari tls show --out`.";
        AnswerBrokeOff { base: String, cause: String } =>
            "{base} did not answer: {cause}", "Try again.";
        NotAnInvite => "that is not an invite", "Give the whole link, which has /invites/ in it.";
        MalformedRedemption { flaw: String } =>
            "the vault's answer makes no profile: {flaw}", "Ask its owner for a new invite.";
    }
}
