//! What this service refuses, and what can go wrong in it.
//!
//! The errors that its callers also raise or react to are in `ngari_approval_api`.

use ngari_error::{Fault, errors};

errors! {
    pub(crate) enum DoorError in "owner_door" {
        /// A command has made one of the console's calls, or the console one of a command's.
        WrongDoor => "that call is not answered on this socket", "Report this fault.";
    }
}

errors! {
    pub(crate) enum QueueError in "queue" {
        ShareFull => "too many requests are waiting for the owner's approval",
            "Ask again when the owner has decided on some.";
        Full { limit: usize } => "{limit} approvals are waiting already",
            "Approve or deny some of them (`ngari approvals list`), then ask again.";
        NotFound { id: String } => "there is no approval with the id \"{id}\"",
            "`ngari approvals list` shows the ids of those that wait.";
        NoAttachment => "no such attachment waits", "Load the page again.";
        NoResult => "no verified result has come for that approval", "See `ngari approvals show`.";
        ButtonOnly => "under approval.button_only, only the button approves",
            "`ngari approvals select ID` puts it on the display.";
        NeedsCode => "this takes the code", "Type it in the browser that asked.";
        NeedsProof => "a login alone does not approve", "Try again.";
        NoWaitingMail => "that is not a mail which still waits for approval",
            "Look again at what waits. Nothing was sent or changed.";
        WrongNumberOfMails { limit: usize } =>
            "1 to {limit} different mails can be approved together", "Choose fewer.";
        TriedAgain { approval: String } =>
            "that mail has been tried again already, as {approval}", "See what has become of that one.";
        CannotRetry { days: i64 } => "that approval cannot be tried again",
            "Only a mail that failed or whose outcome is unknown can be, once and within {days} days. Write it anew.";
        Unworded => "the action has no wording", "Report this fault.";
        NotTheAgentsKind => "the agent cannot word an action of that kind", "Report this fault.";
    }
}

errors! {
    /// Why an approval has not ended as done. `action` is a noun such as "mail".
    pub(crate) enum OutcomeError in "approval_outcome" {
        Expired { action: String } =>
            "the approval expired before anyone gave it", "Ask for the {action} again.";
        Restored { action: String, done: &'static str } => "the approval came out of a backup",
            "Check whether the {action} was {done} before you ask for it again.";
        Revoked { action: String } =>
            "the approval is void, since the access that it depended on was revoked or has ended",
            "If you still want the {action}, ask for it yourself.";
        Interrupted => "the node was interrupted while carrying it out",
            "Check whether it was done before you ask again. The node never does it a second time.";
        Altered => "its stored bytes no longer have the digest that was logged",
            "Check the disk, and who else can write to the state folder. Then ask for it again.";
        NotStored { summary: String, cause: Fault } =>
            format!("{summary} That is not written down yet: {}", cause.message),
            "Do not ask for it again. `ngari status` says what is wrong.";
        Renewed { reason: String, approval: String } => "{reason}",
            "The corrected mail waits for your approval, as {approval}.";
        SecretForgotten =>
            "the node has restarted, and forgot the password or token", "Give it again.";
        LoginForgotten => "the node has restarted, and forgot who asked", "Ask again.";
    }
}

errors! {
    /// For the proofs other than the PIN.
    pub(crate) enum ProofError in "proof" {
        NotAPasskey => "that is no passkey", "Try another device or browser.";
        NoSuchPasskey => "there is no such passkey", "Load the page again.";
        TooManyPasskeys { limit: usize } => "there are {limit} passkeys already", "Remove one.";
        PasskeyNotEnrolled => "that passkey is not enrolled", "Try again, or use the PIN.";
        PasskeyRefused { cause: String } => "{cause}", "Try again, or use the PIN.";
        PasskeyCopied => "the passkey's count has gone back, so it may have been copied",
            "Try again, or use the PIN.";
        NoCode => "no code approves this", "Start again, or use the button.";
        WrongCode => "that is not the code", "Type it again.";
        LastWrongCode => "that is not the code", "It has ended. Start again.";
        TooManyCodes { wait_seconds: u64 } =>
            "too many codes have been asked for", "Try again in {wait_seconds} s.";
        RecoveryCodeNeeded => "a reset needs the recovery code", "Give it.";
        RecoveryCodeMisused =>
            "the recovery code approves nothing but a new PIN", "Use the PIN or a passkey.";
        NotPermitted => "this was not approved for this browser, or too long ago", "Start again.";
    }
}

errors! {
    pub(crate) enum PanelError in "panel" {
        ButtonBroken => "the node has no working button", "`ngari doctor` says why.";
        NoButton => "the node has no working button", "`ngari panel simulate` stands in for one.";
        NoDisplay => "the box has no display", "Use a passkey or the PIN.";
        DisplayNeeded => "approval.button_only needs the display, which is not there", "Plug it in.";
        NotSimulated => "this node has a real panel", "Use that one.";
        OtherSimulator =>
            "another simulator is this node's panel", "End it, wait three seconds, and try again.";
    }
}

errors! {
    pub(crate) enum DraftError in "mail_draft" {
        NoOwnAddress => "your mail address is not set, so there is no \"me\" to write to",
            "Run `ngari config set owner.email ADDRESS`, then ask again.";
        NoSender => "your mail address is not set, so the mail has no sender",
            "Run `ngari config set owner.email ADDRESS`, then ask again.";
        NoRecipient => "the mail has no recipient", "Say whom it is for.";
        TooManyRecipients { limit: usize } =>
            "the mail has more than {limit} recipients", "Write several mails.";
        NameInAnEdit { name: String } => "\"{name:.80}\" is not a mail address",
            "An edit takes addresses. To use a contact's name, write a new mail.";
        AttachmentNeeded => "approving this mail also issues what is attached, so that cannot be taken out",
            "Deny it, and write another.";
        NotAttached { name: String } =>
            "the mail has no attachment called \"{name:.80}\"", "Give the name as the approval shows it.";
        SubjectTooLong { limit: usize } =>
            "the subject has more than {limit} characters", "Shorten it.";
        TextTooLong { limit_kib: usize } =>
            "the mail has more than {limit_kib} KiB of text", "Shorten it.";
        Empty => "the mail is empty", "Say what it should hold.";
        AttachmentsTooLarge { limit_mib: usize } =>
            "the attachments have more than {limit_mib} MiB", "Send less at once.";
    }
}

const REMOVE_THE_PEER: &str = "First remove that peer with `ngari peers remove`.";
const ADD_THE_PEER_AGAIN: &str =
    "Add it again with `ngari peers add --token`, and an A2A grant of that node's.";

errors! {
    pub(crate) enum PeerError in "peer_list" {
        UnsafeUrl { url: String } => "\"{url:.200}\" is neither an https address nor on loopback",
            "Give the one that the peer's `ngari status` shows, such as https://192.168.1.20:7421.";
        ReservedName { name: String } => "\"{name}\" stands for this node", "Choose another name.";
        NotANodeId => "that is no node's id", "An id is ngari- and 12 hex digits.";
        NotAToken => "that is no token", "Give what the peer's `ngari grants add` showed.";
        NotFound { name: String } => "there is no peer \"{name:.60}\"", "See `ngari peers list`.";
        KeyTaken { peer: String } => "that is the key of {peer}", REMOVE_THE_PEER;
        NameTaken { peer: String } => "{peer} has another key", REMOVE_THE_PEER;
        TooMany { limit: usize } => "there are {limit} peers already", REMOVE_THE_PEER;
        Restored { peer: String } => "{peer} came out of a backup", ADD_THE_PEER_AGAIN;
        NoToken { peer: String } => "{peer} has no token", ADD_THE_PEER_AGAIN;
        InvalidTask { cause: String } => "{cause}", "Give the task as plain text.";
    }
}

errors! {
    /// `flaw` never repeats the URL, which may hold a password.
    pub(crate) enum SettingError in "setting" {
        Unknown { key: String, known: Vec<String> } => "there is no setting \"{key}\"",
            format!("The settings are {}.", known.join(", "));
        TooLong { limit: usize } => "the value has over {limit} bytes", "Shorten it.";
        WrongCount { limit: usize } => "a request changes 1 to {limit} settings", "Change some.";
        InvalidWebAddress { key: String, flaw: String } => "{key} {flaw}",
            "Write it as https://HOST/PATH, with USER@ before the host if it needs one.";
        InvalidMailUrl { scheme: &'static str, flaw: String, password_key: &'static str } =>
            "mail.{scheme} {flaw}",
            "Write it as {scheme}s://USER@HOST for TLS or {scheme}://USER@HOST for STARTTLS, and \
             give the password with `ngari config set {password_key}`.";
        NoAccount { key: &'static str, needed: &'static str } =>
            "{key} has no account to go with", "First set {needed}.";
        NoPassword => "the password is empty", "Type the account's password.";
        NoSmtpUser => "mail.smtp names no user for that password",
            "First run `ngari config set mail.smtp smtps://USER@HOST`.";
        InsideStateFolder =>
            "that is inside the state folder", "Name one on another disk.";
        NoPanel => "approval.button_only needs a working button and display",
            "`ngari doctor` says which is missing.";
        /// One of several changes has failed. `changed` is a sentence on those made before it.
        PartlyChanged { cause: Fault, changed: String } =>
            cause.message, format!("{} {changed}", cause.next_step);
    }
}

errors! {
    pub(crate) enum WitnessError in "checkpoint_schedule" {
        Restored => "it came out of a backup", "Set it again, or unset it.";
        Interrupted => "the last try was cut short", "The node tries again.";
        NoMailServer => "no mail server is set", "Set mail.smtp.";
    }
}

errors! {
    pub(crate) enum UpdateOfferError in "update_offer" {
        OnTrial => "the new system is still on trial",
            "Wait until `ngari update status` says that it is over, then approve again.";
        AlreadyRunning { version: String } =>
            "version {version} is running already", "Nothing needs doing.";
    }
}

errors! {
    pub(crate) enum LedgerActionError in "ledger_action" {
        NotAGateway => "that is not a gateway's address",
            "Give it as https://HOST, with any port and no path. Plain HTTP is for loopback.";
        JoinByTool => "no tool joins a network", "Join it yourself.";
        InvalidMessage { cause: String } => "{cause}", "Change its length.";
        InvalidOrder { cause: String } => "{cause}", "Mend that, and ask again.";
        OtherGateway { joined: String } =>
            "the invitation is from another gateway", "Get one from the dashboard of {joined}.";
    }
}

ngari_error::errors! {
    pub(crate) enum CalendarDraftError in "calendar_draft" {
        NoAccount => "no calendar account is connected any more", "Ask again.";
        Malformed => "the change to the calendar cannot be shown as it is", "Report this fault.";
    }
}
