//! Why the courier could not send, fetch or download something.

use serde::Serialize;

use crate::providers::{Issuer, Provider, SignInService};

const CHECK_ARRIVAL: &str = "Check whether it arrived before you try again. The node never sends it a second time by itself.";
const CHECK_SERVER: &str = "Check mail.smtp and the network, then ask again.";
const SAFE_TO_REPEAT: &str = "A task only reads, so it is safe to send again.";

/// The steps of an SMTP delivery, in their order.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SmtpStep {
    TlsSetup,
    /// A connection that starts in plain text.
    Connection,
    /// A connection that starts with a TLS handshake.
    TlsConnection,
    StartTls,
    Login,
    Sender,
    Recipient,
    /// The command `DATA`, which announces the message.
    Data,
    Message,
}

impl SmtpStep {
    fn subject(self) -> &'static str {
        match self {
            Self::TlsSetup => "TLS",
            Self::Connection | Self::TlsConnection => "the connection",
            Self::StartTls => "STARTTLS",
            Self::Login => "the login",
            Self::Sender => "the sender",
            Self::Recipient => "the recipient",
            Self::Data | Self::Message => "the message",
        }
    }

    fn advice(self) -> &'static str {
        match self {
            Self::TlsSetup | Self::TlsConnection | Self::StartTls => {
                "Check that mail.smtp has the right scheme and port, and the name that is on the \
                 server's certificate. Then ask again."
            }
            Self::Connection | Self::Data => CHECK_SERVER,
            Self::Login => {
                "Check the user in mail.smtp and run `ngari config set mail.password`, then ask \
                 again."
            }
            Self::Sender => {
                "Check mail.from or owner.email, and the user in mail.smtp. Then ask again."
            }
            Self::Recipient => {
                "Check the address. `ngari approvals retry` queues the mail again, and you can then edit it."
            }
            Self::Message => "Mend the cause, then ask again.",
        }
    }
}

ngari_error::errors! {
    pub(crate) enum SendError in "send" {
        NotForTheCourier => "that is nothing to send", "Ask for it again.";
        BadMessage { cause: String } =>
            "cannot write the mail: {cause}", "Check the addresses, then ask again.";
        UnknownHost { host: String, cause: String } => "cannot find {host}: {cause}", CHECK_SERVER;
        NoPassword { server: String } =>
            "no password is kept for {server}", SmtpStep::Login.advice();
        ConnectionLost { server: String, cause: String } =>
            "the connection to {server} failed: {cause}", CHECK_SERVER;
        /// The server answered with a 4xx code.
        RefusedForNow { server: String, step: SmtpStep, cause: String } =>
            format!("{server} refused {} for now ({cause})", step.subject()), "Ask again later.";
        /// The server answered with a 5xx code.
        Refused { server: String, step: SmtpStep, cause: String } =>
            format!("{server} refused {} ({cause})", step.subject()), step.advice();
        StepFailed { server: String, step: SmtpStep, cause: String } =>
            format!("{} failed with {server} ({cause})", step.subject()), step.advice();
        Unconfirmed { server: String, cause: String } =>
            "{server} gave no answer after it was handed the message ({cause})", CHECK_ARRIVAL;
        Interrupted => "the courier failed while sending it", CHECK_ARRIVAL;
    }
}

ngari_error::errors! {
    pub(crate) enum AccountError in "account" {
        MailLoginRefused { server: String, cause: String } =>
            "mail is disconnected, and could not be checked ({server}: {cause})",
            "Check mail.imap and its password or token, then run `ngari accounts`.";
        MailUnreachable { server: String, cause: String } =>
            "mail is disconnected, and could not be checked ({server}: {cause})",
            "The node tries again by itself. If this lasts, check the network and mail.imap.";
        CalendarLate =>
            "the calendar is disconnected (it has not answered yet)",
            "Ask again in a moment. If that fails too, check calendar.url.";
        CalendarDisconnected { cause: String } =>
            "the calendar is disconnected ({cause})",
            "Check calendar.url and calendar.password, then run `ngari accounts`.";
        ContactsDisconnected { cause: String } =>
            "the contacts are disconnected ({cause})",
            "Check contacts.url and contacts.password, then run `ngari accounts`.";
        /// `failure` says which use of the account fails, here and in the next three.
        RefusedByProvider { failure: &'static str, cause: String, advice: &'static str } =>
            "{failure} ({cause})", "{advice}";
        SignInEnded { failure: &'static str, cause: String, reason: &'static str } =>
            "{failure} (the sign-in has ended: {cause})",
            "{reason} Sign in again, with `ngari accounts connect`.";
        SignInUnavailable { failure: &'static str, cause: String } =>
            "{failure} (the sign-in could not be renewed just now: {cause})",
            "It has not ended. Check the network, and try again later.";
        /// `hosts` is the value that `setting` needs.
        LeadsElsewhere { failure: &'static str, host: String, setting: &'static str, hosts: String } =>
            "{failure} (it leads to another server, {host})",
            "If that server is your provider's, allow it with `ngari config set {setting} {hosts}`. \
             It then gets the account's password too.";
    }
}

const SET_BY_HAND: &str =
    "Check the address, or set the servers by hand, as your provider gives them.";

ngari_error::errors! {
    /// Why an account's servers were not found, or its sign-in has failed.
    pub(crate) enum ConnectError in "connect" {
        NothingFound { domain: String } => "{domain} does not say where its mail servers are", SET_BY_HAND;
        LookupFailed { domain: String, cause: String } =>
            "{domain} could not be looked up ({cause})", "Check the network, and try again.";
        NoSignIn => "that provider has no sign-in here", "Connect the account with a password.";
        NoClient { provider: &'static str, setting: &'static str } =>
            "{provider} needs a client id in the setting {setting}, and none is set",
            "Whoever supplies the box can give you one. The guide to accounts also says how to \
             register your own.";
        BadClient { provider: &'static str, cause: String } =>
            "{provider} does not accept the client id ({cause})",
            "Check the settings that begin with \"signin\", or ask whoever supplies the box.";
        SignInUnreachable { provider: &'static str, cause: String } =>
            "{provider} cannot be reached for the sign-in ({cause})", "Check the network, and try again.";
        SignInRefused { provider: &'static str, cause: String } =>
            "{provider} refused the sign-in ({cause})", "Start the sign-in again.";
        Declined { provider: &'static str } =>
            "the sign-in was declined at {provider}",
            "Start it again, and allow the access. A firm's administrator may have to allow it first.";
        NoAccessToMail { provider: &'static str } =>
            "{provider} gave no lasting access to mail",
            "Start the sign-in again, and tick each kind of access that it asks for.";
        SignInOver => "the sign-in has expired, or another has replaced it", "Start it again.";
        Unfinished => "the sign-in has not finished", "Finish it on the provider's page first.";
        NotTheLastPage =>
            "that is not the address at which the sign-in ends",
            "Sign in until a page does not load, and copy all of that page's address.";
        OtherSignIn =>
            "that address is from another sign-in", "Open the latest link, and sign in there.";
    }
}

impl ConnectError {
    pub(crate) fn no_client(provider: &Provider, service: &SignInService) -> Self {
        let setting = match service.issuer {
            Issuer::Microsoft => "signin.microsoft_client",
            Issuer::Google => "signin.google_client",
        };
        Self::NoClient { provider: provider.name, setting }
    }
}

ngari_error::errors! {
    /// Why a task that was delegated to a peer has no result.
    pub(crate) enum DelegationError in "delegation" {
        PeerRemoved => "the peer or its token has been removed", "Add it again.";
        Unreachable { cause: String } =>
            "the peer cannot be reached: {cause}",
            "Check that it runs, and compare `ngari peers list` with its `ngari status`.";
        WrongCertificate { url: String, cause: String } =>
            "the certificate at {url} is not the peer's: {cause}",
            "Check the peer's address, and both clocks.";
        Unanswered { cause: String } => "no answer came: {cause}", SAFE_TO_REPEAT;
        Unauthorized { cause: String } =>
            "the peer refused it: \"{cause}\"",
            "Ask its owner for a new grant, and add the peer again.";
        Refused { cause: String } => "the peer refused it: \"{cause}\"", SAFE_TO_REPEAT;
        TimedOut => "no result came in time", SAFE_TO_REPEAT;
        NotCompleted => "the peer reports that it was not completed", "Its answer says why.";
        Unverified { cause: String } =>
            "its result does not verify, and is discarded: {cause}", "Tell the peer's owner.";
        Interrupted => "the courier failed while sending it", SAFE_TO_REPEAT;
    }
}

ngari_error::errors! {
    /// Why a model could not be downloaded.
    pub(crate) enum DownloadError in "download" {
        Failed { repository: String, endpoint: String, cause: String } =>
            "cannot download {repository} from {endpoint}: {cause}",
            "Check the network; the download goes on from where it stopped. Without a network, \
             give --model a folder, or none.";
        MissingFile { repository: String, endpoint: String, file: String } =>
            "{endpoint} gives no {file} for {repository}",
            "Check the model's name. For a model that needs a login, download it yourself and \
             give --model its folder.";
        WrongDigest { model: String, found: String, expected: String } =>
            "{model} has the SHA-256 {found}, and not {expected}",
            "Nothing was kept. Check the digest, and where the model comes from.";
    }
}

const LOOK_AGAIN: &str =
    "Look at the event as it is now, and ask again if you still want the change.";
const LOOK_FIRST: &str =
    "Look at the calendar before you ask again. The node never sends the change a second time.";

ngari_error::errors! {
    /// Why an approved change to the calendar account was not made, or may not have been.
    pub(crate) enum CalendarWriteError in "calendar_write" {
        AccountChanged => "the calendar account has changed since it was asked for", "Ask again.";
        NotRead { cause: String } =>
            "the calendar could not be read first ({cause})", "Check the calendar account, and ask again.";
        CalendarGone { calendar: String } =>
            "the account no longer has the calendar \"{calendar}\"", "Ask again, for another calendar.";
        EventChanged => "the event has been changed in the calendar since it was read", LOOK_AGAIN;
        EventGone => "the event is no longer in that calendar", "Look at the calendar as it is now.";
        AlreadyThere => "the calendar has that event already", "Nothing more needs to be done.";
        NotAsDescribed => "the server's event is not the one that the approval describes", LOOK_AGAIN;
        LoginRefused => "the server refused the login", "Connect the calendar account anew, and ask again.";
        Forbidden { calendar: String, status: u16 } =>
            "the server does not allow this change to \"{calendar}\" (HTTP status {status})",
            "The calendar may be shared with you only for reading. Choose another, or ask its owner.";
        Full => "the server has no room left (HTTP status 507)", "Make room in the account, and ask again.";
        Refused { status: u16 } =>
            "the server refused it (HTTP status {status})",
            "Ask again later, or make the change in your calendar program.";
        Unconfirmed { cause: String } =>
            "the server did not confirm it ({cause}), and the change could not be seen afterwards", LOOK_FIRST;
        Interrupted => "the courier failed while sending it", LOOK_FIRST;
    }
}
