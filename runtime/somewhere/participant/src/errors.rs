//! Why the node could not do something on a Somewhere network.

use ngari_somewhere::Key;

ngari_error::errors! {
    pub(crate) enum GatewayError in "gateway" {
        Refused { cause: String } =>
            "the gateway refuses: {cause}", "Mend that, or ask its operator.";
        Unanswered { cause: String } => "the network does not answer: {cause}", "Try again later.";
        Unverified { cause: String } =>
            "the gateway's answer does not verify: {cause}",
            "Nothing of it was used. Check the address and the fingerprint with the operator.";
    }
}

ngari_error::errors! {
    pub(crate) enum JoiningError in "joining" {
        OtherGenesis =>
            "this node has joined a network of another genesis", "A node joins only one.";
        BadName { cause: String } => "{cause}", "Give another name.";
        NotAdmittedByNewGateway { current: String } =>
            "that gateway has not admitted this node, which stays with {current}",
            "A node joins only one network.";
        NotAdmittedYet { key: Key } =>
            "the operator has not admitted this node yet", "Ask them to admit the key {key}.";
        NewKeyNotAdmittedYet { key: Key } =>
            "the operator has not admitted the new key yet",
            "Ask them to admit the key {key}, then ask again.";
        Rejected =>
            "the operator has turned this node down",
            "Ask them why. `ngari somewhere status` looks again.";
        NotRegistered { cause: String } => "{cause}", "The node keeps trying to register.";
        KeyLost { name: String } => "the participant's {name} key is lost", "Restore a backup.";
    }
}

ngari_error::errors! {
    /// Why a write to the ledger, or a message, was not signed or did not end well.
    pub(crate) enum WriteError in "ledger_write" {
        NotALedgerAction => "that is nothing for the network", "Ask for it again.";
        OwnIdentity => "that identity is this node's own", "Give another.";
        NoEncryptionKey => "that identity has published no encryption key", "Ask its owner to.";
        CannotEncrypt { cause: String } => "{cause}", "Ask again.";
        InvitationNotOpen { status: String } =>
            "the invitation is {status}", "Get a new one from the dashboard.";
        /// The ledger's rules would refuse it.
        Invalid { cause: String } => "{cause}", "Nothing was signed.";
        EarlierUnsettled =>
            "the outcome of an earlier write is not known yet",
            "`ngari somewhere history` shows it. Ask again once it is settled.";
        AlreadySending => "that very write is being sent", "`ngari somewhere history` shows it.";
        Failed { cause: String } => "{cause}", "You may ask again.";
        OutcomeUnknown { cause: String } => "{cause}", "Look at the balance before you ask again.";
        Unsettled { cause: String } =>
            "{cause}",
            "Do not ask again: the node keeps sending these very bytes, which count only once. \
             `ngari somewhere history` shows how it ends.";
        RefundUnsettled { cause: String } =>
            "{cause}",
            "If its buyer has ended the grant, a supplier must ask once more. Only one refund can \
             count.";
    }
}

ngari_error::errors! {
    pub(crate) enum ReadError in "ledger_read" {
        NoSuchJob => "the node has no such job", "See `ngari somewhere market list`.";
        NoActiveJob =>
            "the node has no such job that is active", "See `ngari somewhere market list`.";
        NoSuchContract => "there is no such contract", "See `ngari somewhere program list`.";
        SnapshotTooLarge { limit: usize } =>
            "a snapshot holds at most {limit} objects", "Name fewer.";
        ExportFailed { cause: String } => "{cause}", "Nothing was exported.";
    }
}
