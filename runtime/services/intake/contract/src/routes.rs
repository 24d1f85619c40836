//! The table of routes.

use ngari_vault_api::Operation::{self, *};

pub struct Route {
    pub operation: Operation,
    pub method: &'static str,
    /// The path below the node's base URL. A field's name in braces stands for its value.
    pub path: &'static str,
    pub(crate) about: &'static str,

    /// Its name over MCP, if it has one.
    pub(crate) tool: Option<&'static str>,
}

const fn route(
    operation: Operation,
    method: &'static str,
    path: &'static str,

    about: &'static str,
) -> Route {
    Route { operation, method, path, about, tool: None }
}

impl Route {
    const fn tool(self, name: &'static str) -> Self {
        Self { tool: Some(name), ..self }
    }

    pub fn of(operation: Operation) -> Option<&'static Self> {
        ROUTES.iter().find(|route| route.operation == operation)
    }
}

const NOTE: &str = "/api/vault/notes/by-path";
const FOLDERS: &str = "/api/vault/folders";
const PDFS: &str = "/api/vault/documents/{documentId}";
const READ_LINK: &str = "/api/shared-spaces/{sharedSpaceId}/read-link";

#[rustfmt::skip]
pub const ROUTES: &[Route] = &[
    route(Identify, "GET", "/api/auth/me",
        "Says whose the credential is, and how far it reaches"),
    route(Index, "GET", "/api/vault/",
        "Lists every folder and note"),
    route(Summary, "GET", "/api/vault/summary",
        "Counts the notes and lists the folders").tool("get_vault_summary"),
    route(Stats, "GET", "/api/vault/index/stats",
        "Counts the notes, and warns of any that are flawed"),
    route(Tree, "GET", "/api/vault/tree",
        "Gives the folders as a tree"),
    route(ListFolder, "GET", FOLDERS,
        "Lists one folder's folders, notes and other files").tool("list_folder"),
    route(ReadNote, "GET", NOTE,
        "Reads a note, with its revision, links and backlinks").tool("read_note"),
    route(ReadSlug, "GET", "/api/vault/notes/{slug}",
        "Reads the first note that has a slug"),
    route(Neighborhood, "GET", "/api/vault/notes/neighborhood",
        "Gives a note's links, its backlinks and the notes near it").tool("get_neighborhood"),
    route(Search, "GET", "/api/vault/search",
        "Searches the notes").tool("search_notes"),
    route(Asset, "GET", "/api/vault/assets",
        "Gives a file's bytes"),
    route(CreateFolder, "POST", FOLDERS,
        "Makes a folder"),
    route(DeleteFolder, "DELETE", FOLDERS,
        "Deletes an empty folder"),
    route(CreateNote, "POST", "/api/vault/notes",
        "Writes a new note").tool("create_note"),
    route(UpdateNote, "PUT", NOTE,
        "Replaces a note").tool("update_note"),
    route(MoveNote, "PATCH", NOTE,
        "Moves a note, and rewrites no link").tool("move_note"),
    route(DeleteNote, "DELETE", NOTE,
        "Moves a note to the owner's trash").tool("delete_note"),
    route(UploadPdf, "POST", PDFS,
        "Stores the body as a PDF's next version"),
    route(ReadPdf, "GET", PDFS,
        "Lists a PDF's versions, or gives one"),
    route(ArchivePdf, "PATCH", PDFS,
        "Archives or restores a PDF. For a person"),
    route(Endorse, "POST", "/api/vault/endorsements",
        "Lifts the label untrusted from a file that an agent wrote. For a person"),
    route(Propose, "POST", "/api/shared-spaces/proposals",
        "Shows all that sharing a folder would share, and shares nothing").tool("propose_shared_space"),
    route(Confirm, "POST", "/api/shared-spaces/",
        "Shares what was proposed, and gives a one-time invite").tool("confirm_shared_space"),
    route(Spaces, "GET", "/api/shared-spaces/",
        "Lists the shared spaces").tool("list_shared_spaces"),
    route(Space, "GET", "/api/shared-spaces/{sharedSpaceId}",
        "Shows one shared space").tool("get_shared_space"),
    route(Revoke, "POST", "/api/shared-spaces/{sharedSpaceId}/revoke",
        "Ends a shared space at once").tool("revoke_shared_space"),
    route(Invite, "POST", "/api/shared-spaces/{sharedSpaceId}/invites",
        "Gives one more one-time invite").tool("create_shared_space_invite"),
    route(Extend, "POST", "/api/shared-spaces/{sharedSpaceId}/extend",
        "Makes a shared space last longer").tool("extend_shared_space"),
    route(IssueReadLink, "POST", READ_LINK,
        "Gives a read-only link, which ends this shared space's last one"),
    route(RevokeReadLink, "DELETE", READ_LINK,
        "Ends the read-only link"),
    route(Redeem, "POST", "/api/shared-spaces/invites/redeem",
        "Trades an invite for a token. Keep the token secret").tool("redeem_shared_space_invite"),
    route(Connect, "POST", "/api/agent/connections",
        "Gives a one-time link to the whole vault. For a person"),
    route(RedeemConnection, "POST", "/api/agent/connections/redeem",
        "Trades that link for a credential of 90 days"),
    route(Connections, "GET", "/api/agent/connections",
        "Lists the connected agents. For a person"),
    route(Disconnect, "DELETE", "/api/agent/connections/{agentId}",
        "Ends an agent's credential. For a person"),
];
