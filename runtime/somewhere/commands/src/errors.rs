//! Why a command under `ngari somewhere` fails.

use std::path::PathBuf;

use ngari_somewhere::Id;
use ngari_somewhere_api::credits;

ngari_error::errors! {
    /// What a person typed, or the file that they named.
    pub(crate) enum InputError in "somewhere_input" {
        FileTooLarge { path: PathBuf } =>
            format!("cannot read {}: it is over 1 MiB", path.display()), "Name another file.";
        NotText { path: PathBuf, cause: String } =>
            format!("cannot read {}: {cause}", path.display()), "Name another file.";
        /// `what` names the value, such as "the input".
        Invalid { what: String, cause: String } => "{what} is refused: {cause}", "Correct it.";
        /// `kind` is the kind of object that was looked for, such as "grant".
        NotOnTheLedger { kind: &'static str } => "there is no such {kind}", "Check what you gave.";
        NoSuchObject => "the ledger has no such object", "Check what you gave.";
        AmbiguousId =>
            "not just one job or grant starts so", "See `ngari somewhere market list`.";
        ObjectsInArchive => "an archive holds all of the node's objects", "Leave --object out.";
        Unverified { path: PathBuf, cause: String } =>
            format!("{} does not verify: {cause}", path.display()),
            "Use nothing of it. Check the pins, and that the file is as it was written.";
    }
}

ngari_error::errors! {
    /// Why something that the node's owner asked for did not happen.
    pub(crate) enum OrderError in "somewhere_order" {
        NotCarriedOut { summary: String } => "{summary}", "Ask again.";
        ClaimUnfinished { cause: String } =>
            "{cause}", "`ngari somewhere history` shows how it stands.";
        NotLinked { cause: String } => "the node is not linked: {cause}", "Get a new invitation.";
        NoUsableQuote { supplier: Option<Id> } =>
            match supplier {
                Some(supplier) => format!("no quote of {supplier:.12} can take that job now"),
                None => "no quote can take that job now".into(),
            },
            "See `ngari somewhere market quotes`.";
        SeveralSuppliers => "only a race has several suppliers", "Name one.";
        Overdrawn { held: u64 } =>
            format!("the resource holds {}", credits(*held)), "Withdraw less.";
        SimulationRejected { cause: String } =>
            "{cause}", "Instructions count from 0. Change the values, or the program.";
    }
}

ngari_error::errors! {
    pub(crate) enum HandoverError in "handover" {
        BadFile { path: PathBuf, cause: String } =>
            format!("{} is no handover: {cause}", path.display()),
            "Make one with `ngari somewhere handover draft`.";
        WrongKeys =>
            "the first key must be a member's, and the second no member's", "Check both.";
        OtherNetwork => "the handover is for another network", "Check the file.";
        NotAccepted => "the new validator has not signed", "Have it sign the file.";
    }
}

ngari_error::errors! {
    /// Why a gateway or a validator cannot be started or reached.
    pub(crate) enum NetworkError in "somewhere_network" {
        NoGateway { state: PathBuf } =>
            format!("no gateway is running in {}", state.display()),
            "Name the network's folder with --state.";
        BadValidators { cause: String } => "{cause}", "Give four keys.";
        CannotListen { address: String, cause: String } =>
            "cannot listen on {address}: {cause}", "Give another with --listen.";
        WrongTransport =>
            "a gateway speaks plain HTTP on loopback, and TLS everywhere else",
            "Give --certificate and --key only beyond loopback, and always there.";
        FolderInUse => "a gateway runs in that folder", "Name another with --state.";
        NoOrigin =>
            "the gateway needs an origin",
            "Give --origin as https://HOST, with any port and no path.";
        NoAddress => "peers.json gives this validator no address", "Give one with --listen.";
        Ended { name: String, cause: String } => "{name} has ended: {cause}", "Start it again.";
        AllEnded => "all have ended", "Start them again.";
    }
}
