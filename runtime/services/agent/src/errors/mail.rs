//! Errors about the inbox, contacts and the writing of mail.

const TEACH_AN_ADDRESS: &str = "Give the address itself. To use the name, add their card to the vault, or have the node remember their address.";

ngari_error::errors! {
    pub(crate) enum MailError in "correspondence" {
        NoSuchContact { name: String } => "\"{name}\" is not one mail address, and no contact has that name", TEACH_AN_ADDRESS;
        NoConfirmedAddress { name: String } => "no address of {name} is confirmed", TEACH_AN_ADDRESS;
        SeveralContacts { name: String, choices: Vec<String> } =>
            "it is not clear who is meant by \"{name}\"", format!("Say whether it is {}.", choices.join(", or "));
        UnclearList { text: String } => "it is not clear whether \"{text}\" is one person or two",
            "For one, give only the address. For two, put a semicolon between them.";
        TooManyRecipients { limit: usize } => "the mail has more than {limit} recipients", "Write several mails.";
        NoSuchFile { name: String } => "no file is called \"{name}\"", "Add it to the vault, or give other words of its name.";
        SeveralFiles { name: String, choices: Vec<String> } =>
            "it is not clear which file is meant by \"{name}\"", format!("Say whether it is {}.", choices.join(", or "));
        TooManyFiles { limit: usize } => "more than {limit} files are to be attached", "Send less at once.";
        NothingFound { to: String } => "nothing was found to send to {to}", "Check the period and the names, and ask again.";
        NoSuchMail { id: String } => "there is no mail with the id \"{id}\"", "List the mail again.";
        OwnMail => "you wrote that mail yourself", "Answer one that you received.";
        NoSender => "that mail has no sender to whom a reply could go", "Write a new mail instead.";
        EmptyReply => "the reply is empty", "Say what it should hold.";
        BadSkip => "\"skip\" is not a whole number", "Give it as 50, for example.";
    }
}
