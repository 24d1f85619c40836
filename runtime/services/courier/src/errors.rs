//! Why the courier could not send, fetch or download something.

use serde::Serialize;

const CHECK_ARRIVAL: &str =
    "Check whether it arrived before you ask again. The node never sends it a second time.";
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
            Self::Recipient => "Check the address, then ask again.",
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
