//! What `ngari vault` refuses before it asks a vault, or makes of a vault's answer.

ngari_error::errors! {
    pub(super) enum VaultCommandError in "vault_command" {
        NoHome => "this account has no home folder", "Set HOME.";
        InvalidPath { cause: String } =>
            "that is no path in a vault: {cause}", "Give it from the vault's root.";
        NotFound { path: String } =>
            "there is no note or folder {path}", "For another kind of file, add --out FILE.";
        AnswerToAnotherRequest =>
            "the node answered another request", "If ngari was just upgraded, restart the node.";
        NotANodesVault =>
            "KNOWLEDGE_PATH is not a node's vault",
            "Set it to the folder `vault` in the node's state folder, or unset it.";
        InvalidMcpMode =>
            "NABU_MCP_MODE is direct, or is remote with NABU_URL",
            "Correct the client's configuration.";
    }
}
