//! The table.

use ngari_agent_api::vault::Operation::{self, *};

use crate::field::{Field, Kind, Place, field, text};

pub struct Route {
    pub operation: Operation,
    pub method: &'static str,
    /// From the base. A field's name in braces stands for its value.
    pub path: &'static str,
    pub(crate) about: &'static str,
    pub(crate) fields: &'static [Field],
    /// Its name over MCP, if it has one.
    pub(crate) tool: Option<&'static str>,
}

const PATH: Field = text("path", "From the vault's root, such as projects/plan.md").required();
const FOLDER: Field = text("path", "A folder. Without it, all that you may see").in_query();
const RAW: Field = text("rawMarkdown", "The whole file. Not together with document");
const DOCUMENT: Field =
    field("document", Kind::Document, "An agent gives all its fields but references");
const REVISION: Field = text("expectedRevision", "The revision that you read");
const CONTENT_HASH: Field = text("expectedContentHash", "The contentHash that you read");
const RAW_HASH: Field = text("expectedRawContentHash", "The rawContentHash that you read");
pub(crate) const IF_MATCH: Field =
    text("ifMatch", "The ETag that you read").at(Place::Header("if-match"));
pub(crate) const PUBLISHING: Field = text("publishingGuideRead", "Where /agents.md asks for it")
    .at(Place::Header("x-nabu-publishing-guide-read"));
pub(crate) const ENGINEERING: Field = text("engineeringGuideRead", "Where /agents.md asks for it")
    .at(Place::Header("x-nabu-engineering-guide-read"));
const PDF: Field =
    text("documentId", "Its path in the vault, percent-encoded").required().at(Place::Path);
const SPACE: Field = text("sharedSpaceId", "From its confirmation").required().at(Place::Path);
const VERSION: Field =
    field("contractVersion", Kind::Count, "2 binds the days and the permissions to the proposal");
const DAYS: Field = field("durationDays", Kind::Days, "From now. Without it, 7");
const PERMISSIONS: Field = field("permissions", Kind::Permissions, "read, or read and write");
const CONFIRMED: Field =
    field("confirmed", Kind::Flag, "true, once the owner has seen it and agreed").required();

const SEARCH: &[Field] = &[
    text("query", "Words, and exact phrases in quotes").required().at(Place::Query("q")),
    FOLDER,
    text("tag", "Only notes that have it").in_query(),
    field("limit", Kind::Count, "20 without it, and 50 at most").in_query(),
    field("offset", Kind::Count, "How many hits to pass over").in_query(),
    ENGINEERING,
];
const BY_PATH: &[Field] = &[PATH.in_query(), ENGINEERING];
const BY_SLUG: &[Field] =
    &[text("slug", "Several notes may have one").required().at(Place::Path), ENGINEERING];
const UPDATE: &[Field] =
    &[PATH, RAW, DOCUMENT, REVISION, CONTENT_HASH, RAW_HASH, IF_MATCH, PUBLISHING, ENGINEERING];
const MOVE: &[Field] = &[
    PATH,
    text("toPath", "Where nothing is yet").required(),
    REVISION,
    CONTENT_HASH,
    IF_MATCH,
    ENGINEERING,
];
const READ_PDF: &[Field] = &[
    PDF,
    field("version", Kind::Count, "With it, the answer is those bytes").in_query(),
    ENGINEERING,
];
const ARCHIVE: &[Field] =
    &[PDF, field("action", Kind::Action, "An archived PDF keeps its versions").required()];
const CONFIRM: &[Field] = &[
    text("proposalId", "It lasts 10 minutes").required(),
    CONFIRMED,
    VERSION,
    text("path", "As it was proposed"),
    DAYS,
    PERMISSIONS,
];
const REDEEM: &[Field] = &[
    text("inviteUrl", "The whole link").required(),
    text("idempotencyKey", "22 to 256 random characters. Sent again, it gives the same token")
        .at(Place::Header("idempotency-key")),
];
const CONNECTION: Field = text("connectionUrl", "The whole link").required();
const AGENT: Field = text("agentId", "As its notes name it").required().at(Place::Path);

const fn route(
    operation: Operation,
    method: &'static str,
    path: &'static str,
    fields: &'static [Field],
    about: &'static str,
) -> Route {
    Route { operation, method, path, about, fields, tool: None }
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
    route(Identify, "GET", "/api/auth/me", &[],
        "Says whose the credential is, and how far it reaches"),
    route(Index, "GET", "/api/vault/", &[],
        "Lists every folder and note"),
    route(Summary, "GET", "/api/vault/summary", &[],
        "Counts the notes and lists the folders").tool("get_vault_summary"),
    route(Stats, "GET", "/api/vault/index/stats", &[],
        "Counts the notes, and warns of any that are flawed"),
    route(Tree, "GET", "/api/vault/tree", &[],
        "Gives the folders as a tree"),
    route(ListFolder, "GET", FOLDERS, &[FOLDER],
        "Lists one folder's folders, notes and other files").tool("list_folder"),
    route(ReadNote, "GET", NOTE, BY_PATH,
        "Reads a note, with its revision, links and backlinks").tool("read_note"),
    route(ReadSlug, "GET", "/api/vault/notes/{slug}", BY_SLUG,
        "Reads the first note that has a slug"),
    route(Neighborhood, "GET", "/api/vault/notes/neighborhood", BY_PATH,
        "Gives a note's links, its backlinks and the notes near it").tool("get_neighborhood"),
    route(Search, "GET", "/api/vault/search", SEARCH,
        "Searches the notes").tool("search_notes"),
    route(Asset, "GET", "/api/vault/assets", BY_PATH,
        "Gives a file's bytes"),
    route(CreateFolder, "POST", FOLDERS, &[PATH],
        "Makes a folder"),
    route(DeleteFolder, "DELETE", FOLDERS, &[PATH.in_query()],
        "Deletes an empty folder"),
    route(CreateNote, "POST", "/api/vault/notes", &[PATH, RAW, DOCUMENT, PUBLISHING],
        "Writes a new note").tool("create_note"),
    route(UpdateNote, "PUT", NOTE, UPDATE,
        "Replaces a note").tool("update_note"),
    route(MoveNote, "PATCH", NOTE, MOVE,
        "Moves a note, and rewrites no link").tool("move_note"),
    route(DeleteNote, "DELETE", NOTE, &[PATH.in_query(), REVISION.in_query(), IF_MATCH, ENGINEERING],
        "Moves a note to the owner's trash").tool("delete_note"),
    route(UploadPdf, "POST", PDFS, &[PDF],
        "Stores the body as a PDF's next version"),
    route(ReadPdf, "GET", PDFS, READ_PDF,
        "Lists a PDF's versions, or gives one"),
    route(ArchivePdf, "PATCH", PDFS, ARCHIVE,
        "Archives or restores a PDF. For a person"),
    route(Endorse, "POST", "/api/vault/endorsements", &[PATH],
        "Lifts the label untrusted from a file that an agent wrote. For a person"),
    route(Propose, "POST", "/api/shared-spaces/proposals", &[PATH, VERSION, DAYS, PERMISSIONS],
        "Shows all that sharing a folder would share, and shares nothing").tool("propose_shared_space"),
    route(Confirm, "POST", "/api/shared-spaces/", CONFIRM,
        "Shares what was proposed, and gives a one-time invite").tool("confirm_shared_space"),
    route(Spaces, "GET", "/api/shared-spaces/", &[],
        "Lists the shared spaces").tool("list_shared_spaces"),
    route(Space, "GET", "/api/shared-spaces/{sharedSpaceId}", &[SPACE],
        "Shows one shared space").tool("get_shared_space"),
    route(Revoke, "POST", "/api/shared-spaces/{sharedSpaceId}/revoke", &[SPACE],
        "Ends a shared space at once").tool("revoke_shared_space"),
    route(Invite, "POST", "/api/shared-spaces/{sharedSpaceId}/invites", &[SPACE],
        "Gives one more one-time invite").tool("create_shared_space_invite"),
    route(Extend, "POST", "/api/shared-spaces/{sharedSpaceId}/extend", &[SPACE, CONFIRMED, DAYS],
        "Makes a shared space last longer").tool("extend_shared_space"),
    route(IssueReadLink, "POST", READ_LINK, &[SPACE, DAYS],
        "Gives a read-only link, which ends this shared space's last one"),
    route(RevokeReadLink, "DELETE", READ_LINK, &[SPACE],
        "Ends the read-only link"),
    route(Redeem, "POST", "/api/shared-spaces/invites/redeem", REDEEM,
        "Trades an invite for a token. Keep the token secret").tool("redeem_shared_space_invite"),
    route(Connect, "POST", "/api/agent/connections", &[PERMISSIONS.required()],
        "Gives a one-time link to the whole vault. For a person"),
    route(RedeemConnection, "POST", "/api/agent/connections/redeem", &[CONNECTION],
        "Trades that link for a credential of 90 days"),
    route(Connections, "GET", "/api/agent/connections", &[],
        "Lists the connected agents. For a person"),
    route(Disconnect, "DELETE", "/api/agent/connections/{agentId}", &[AGENT],
        "Ends an agent's credential. For a person"),
];
