//! What goes wrong in a command itself, as opposed to what the node answers.

use std::path::PathBuf;

use ngari_error::errors;

errors! {
    pub(crate) enum ClientError in "node_client" {
        NoNode { state: PathBuf } => format!("no node is running in {}", state.display()),
            "Start one with `ngari run`, or name its folder with --state.";
        InvalidRequest { cause: String } => "{cause}", "Shorten the request.";
        NoAnswer { cause: String } => "the node stopped before it answered ({cause})",
            "Nothing is sent without approval. Look at `ngari status`, then try again.";
        UnreadableAnswer { status: String, body: String } => "the node answered {status}: {body}",
            "If ngari was just upgraded, restart the node.";
        TurnBrokeOff => "the turn broke off", "Look at `ngari approvals list`, then ask again.";
        McpBrokeOff { cause: String } => "the MCP session broke off: {cause:.300}", "Start it again.";
        /// The tool gave neither a result nor an error. `text` is what it said.
        NoToolResult { text: String } => "{text}", "";
    }
}

errors! {
    /// For arguments, standard input and the environment.
    pub(crate) enum InputError in "command_input" {
        NoHome { option: &'static str } =>
            "this account has no home folder", "Name a folder with {option}.";
        NoDataFolder => "this account has no home folder", "Set HOME.";
        NoMcpToken { variable: &'static str } => "{variable} is not set",
            "Set it to the token from `ngari grants add NAME --for mcp`.";
        UnreadableRequest { cause: String } => "cannot read the request: {cause}",
            "Give each request as one line of text, of at most 4,000 characters.";
        NoValue { key: String } => "no value was given for {key}",
            "Add the value, or restore the default with `ngari config unset`.";
        NoSecret { what: String } => "no {what} was given", "Give it as one line of standard input.";
        SecretsDiffer { what: String } => "the two {what}s differ", "Try again.";
        NoRecoveryCode => "without the present PIN, a new one needs the recovery code",
            "Give it as the second line of standard input. Or add --at-the-box, and type the code \
             that the box shows.";
        PinNotSet => "the PIN was not set", "Start again.";
        NotATime => "--at is no time", "Give it in Unix seconds.";
    }
}

errors! {
    /// For the files and folders that a command is given.
    pub(crate) enum PathArgumentError in "path_argument" {
        EmptyFolder => "there is no file in that folder", "Check the path.";
        NotAFile { path: PathBuf } => format!("{} is a pipe or a device", path.display()),
            "Save its content as a file, and add that.";
        DocumentTooLarge { path: PathBuf, limit_mib: u64 } =>
            format!("{} is larger than {limit_mib} MiB", path.display()), "Split it.";
        UnknownExportFormat { path: PathBuf } =>
            format!("{} has no known ending", path.display()), "End its name in .csv or .xlsx.";
        NotForADesktopEntry { path: PathBuf } =>
            format!("a desktop entry cannot name {}", path.display()), "Use a plainer path.";
        NotOneBundle { path: PathBuf, count: usize } =>
            format!("{} holds {count} files that end in .raucb", path.display()),
            "Name the bundle itself, or leave only one there.";
    }
}

errors! {
    pub(crate) enum BenchError in "bench" {
        NoModel => "there is no model to measure", "Name one with --model.";
        TextTooLarge { path: PathBuf, limit_mib: u64 } =>
            format!("{} is larger than {limit_mib} MiB", path.display()), "Give a part of it.";
        NotText { path: PathBuf } =>
            format!("{} is not UTF-8 text", path.display()), "Give a file of plain text.";
        TextTooShort { tokens: usize } => "the text has under {tokens} tokens", "Use a longer one.";
    }
}

errors! {
    pub(crate) enum ModelImportError in "model_import" {
        WrongDigest { name: String, found: String, expected: String } =>
            "{name} has the SHA-256 {found}, and not {expected}",
            "Check the digest. If `ngari models list` shows the model, remove it and get it anew.";
        NotARepository { repository: String } => "{repository} is no repository",
            format!("Name one such as {}, or OWNER/NAME:FILE.gguf.", ngari_service::ModelSource::DEFAULT);
        InvalidName { name: String } => "a model cannot be named \"{name}\"",
            "Give --name another, of letters, digits, dots and single dashes.";
        NameTaken { name: String } => "there is a model named {name} already",
            "Give --name another, or `ngari models remove` that one.";
    }
}

errors! {
    /// For handoffs and tasks' results.
    pub(crate) enum PeerCommandError in "peer_command" {
        UnknownPeer { name: String } => "there is no peer \"{name:.60}\"",
            "Give --to a name from `ngari peers list`. To sign, a node's id will do.";
        NoMailAddress { peer: String } =>
            "{peer} has no mail address", "Add it again, with --mail ADDRESS.";
        ResultNotVerified { cause: String } => "the result does not verify: {cause:.300}",
            "Check the key, and save the task again, unchanged and as UTF-8.";
    }
}
