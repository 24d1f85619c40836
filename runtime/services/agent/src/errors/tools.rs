//! Errors of a tool call: before its handler runs, and in handlers.

use ngari_books::Period;

/// The next step for a remote agent that asks for more than reading.
pub(super) const ONLY_READS: &str = "Ask a question instead. To have something written, sent, \
    spent or run, send a signed handoff, which a person can approve.";

fn name_the_keys(tool: &str, keys: &[&str]) -> String {
    format!("Give {tool} a JSON object of texts, with keys from: {}.", keys.join(", "))
}

ngari_error::errors! {
    /// Why a call does not reach its handler. `keys` lists the tool's parameters.
    pub(crate) enum ToolCallError in "tool_call" {
        UnknownTool { name: String, tools: Vec<&'static str> } =>
            "there is no tool \"{name}\"", format!("The tools are {}.", tools.join(", "));
        ArgumentsNotJson { tool: &'static str, keys: Vec<&'static str>, cause: String } =>
            "the arguments cannot be read: {cause}", name_the_keys(tool, keys);
        UnknownArgument { tool: &'static str, keys: Vec<&'static str>, name: String } =>
            "{tool} takes no \"{name}\"", name_the_keys(tool, keys);
        MissingArgument { tool: &'static str, keys: Vec<&'static str>, name: &'static str } =>
            "{tool} needs \"{name}\"", name_the_keys(tool, keys);
        BadArgument { tool: &'static str, keys: Vec<&'static str>, cause: String } =>
            "{cause}", name_the_keys(tool, keys);
        NotGranted { tool: &'static str } =>
            "the grant does not include {tool}", "Ask the node's owner for one that does.";
        /// In these three, `reason` is the gate's.
        RefusedToRemoteAgent { reason: &'static str } => "{reason}", ONLY_READS;
        RefusedToClient { reason: &'static str } => "{reason}", "Run it on the client's side.";
        RefusedToOwner { reason: &'static str } => "{reason}", "Ask again in a new conversation.";
        /// `approval` stopped before it answered, so the proposal may or may not be waiting.
        ProposalLost { cause: String } =>
            "{cause}", "Nothing was sent. Look at `ngari approvals list` before you ask again.";
        CannotRunUnapproved { tool: &'static str } =>
            "{tool} never runs without approval", "Report this fault.";
        CannotBeApproved { tool: &'static str } => "{tool} cannot be approved", "Report this fault.";
    }
}

ngari_error::errors! {
    /// The failures of handlers, other than those about periods, prices and memories.
    pub(crate) enum ToolError in "tool" {
        NoPython => "there is no python3 in /usr/bin", "Install Python.";
        CodeStopped { reason: String } => "the code was stopped: {reason}", "Ask for less.";
        AttachmentOutsideGrant { path: String } =>
            "{path} is outside the grant", "Attach a file of its folder.";
        FileInMessage => "a message carries no file", "Send it by mail.";
    }
}

fn name_a_period() -> String {
    format!("Give \"period\" as {}; or give \"from\" and \"to\" as dates.", Period::EXAMPLES)
}

ngari_error::errors! {
    pub(crate) enum PeriodArgumentError in "period" {
        Missing => "no period was given", name_a_period();
        GivenTwice => "both a period and dates were given", name_a_period();
        Invalid { cause: String } => "{cause}", name_a_period();
        ClockUnset { cause: String } => "{cause}", "Set the machine's clock, or give the dates.";
    }
}

ngari_error::errors! {
    pub(crate) enum QuoteError in "quote" {
        NotListed { symbol: String } =>
            "there is no price for \"{symbol}\": it is on neither the watch list nor a price list \
             that holds today",
            "Set market.provider and market.watch, or add a table with the headings Symbol, Price, \
             Currency and Date.";
        ProviderFailed { symbol: String, cause: String } =>
            "there is no price for \"{symbol}\": {cause}",
            "Run `ngari accounts` to see each symbol of the watch list.";
        /// `warning` says how many files have not been read yet.
        StillReading { symbol: String, warning: String } =>
            "no price for \"{symbol}\" has been found so far", "{warning} Ask again soon.";
        InDoubt { path: String, line: String, cause: String } =>
            "the price in {path}, line {line} is in doubt: {cause}", "Correct the price list.";
    }
}
