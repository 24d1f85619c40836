// The parts of the box's answers that the console reads.

interface Cause {
  message: string;
  next_step: string;
}
interface Door {
  is_claimed: boolean;
  is_logged_in: boolean;
  has_button: boolean;
  has_display: boolean;
}
interface Pulse {
  status: Status;
  standing: Maybe<Standing>;
}
interface Passkey {
  id: string;
  public_key: string;
  origin: string;
}
interface Standing {
  identity: string;
  is_confirmed: boolean;
  waiting: string[];
  pin: "not_set" | "set" | "locked" | "lost";
  wrong_pins: number;
  passkeys: (Passkey & { name: string; last_used: Maybe<string> })[];
  button_only: boolean;
  has_button: boolean;
  has_display: boolean;
}
interface Status {
  node_id: string;
  public_key: string;
  sealed: boolean;
  has_recovery_code: boolean;
  ready: boolean;
  model: Maybe<string>;
  device: Maybe<string>;
  endpoints: Record<string, Maybe<string>>;
  services: Service[];
  set_back: string[];
  warnings: string[];
}
interface Service {
  name: string;
  state: "ready" | "starting" | "failed";
  restarts: number;
  note?: string;
  sandbox: Record<"no_capabilities" | "no_new_privs" | "landlock" | "seccomp", unknown>;
  doing?: string;
  progress?: { done: number; total: number; unit: string };
  error?: Cause;
}
interface Room {
  total: number;
  available: number;
}
interface UpdateStatus {
  version: string;
  state: string;
  percent?: number;
  target?: string;
  error?: Cause;
}
interface Restored {
  node_id: string;
  time: string;
  files: number;
  flaws: Cause[];
}
interface Setting {
  key: string;
  value: Maybe<string>;
  about: string;
  secret: boolean;
  choices: string[];
}

interface Approval {
  id: string;
  state: string;
  summary: string;
  tool: string;
  digest: string;
  to: string;
  from: string;
  via: string;
  stays_local: boolean;
  subject: string;
  body?: string;
  attachments: { name: string; bytes: number }[];
  first_time: boolean;
  has_code: boolean;
  requested_by: string;
  tainted: boolean;
  created_at: string;
  expires_at: string;
  error?: Cause;
  answer?: string;
}
type Proof =
  | { pin: string }
  | { code: string }
  | { recovery_code: string }
  | { passkey: Record<string, string> };
type Deed =
  "change_password" | "confirm_login" | "make_recovery_code" | "download_backup" | "restore_backup";
type Wish =
  | { permit: Deed }
  | { settings: [string, Maybe<string>][] }
  | { pin: string }
  | { passkey: { name: string; passkey: Passkey } }
  | { join: { origin: string; genesis: Maybe<string>; name: string } }
  | { order: { write: { kind: string; data: object } } }
  | { remove_passkey: string };

interface Said {
  conversation?: string;
  text: string;
  from_link: boolean;
}
interface TurnEvent {
  planning?: string;
  step?: Step;
  done?: Exchange;
  failed?: Cause;
}
interface Topic {
  id: string;
  title: string;
  last_used: string;
}
interface Step {
  tool: string;
  status: string;
  approval_id: Maybe<string>;
  approval_state?: string;
  stays_local?: boolean;
  summary: string;
  error?: Cause;
}
interface Attached {
  name: string;
  base64: string;
}
interface Column {
  title: string;
  figures?: boolean;
}
interface Block {
  heading?: string;
  paragraph?: string;
  list?: string[];
  table?: { columns: Column[]; rows: string[][] };
  file?: Attached;
}
interface Source {
  path: string;
  place?: Maybe<string>;
}
interface Exchange {
  turn: string;
  conversation: string;
  asked: string;
  blocks: Block[];
  sources: Source[];
  steps: Step[];
  closing: Maybe<string>;
  error: Maybe<Cause>;
  tainted_by: string[];
}
interface ToolSummary {
  name: string;
  title: string;
  is_for_mcp: boolean;
  is_for_a2a: boolean;
}
interface Outcome {
  approval_id?: string;
  error?: Cause;
  result?: {
    export?: Attached;
    amount?: number;
    has_claimed?: boolean;
    hindrance?: Cause;
    warning?: Maybe<string>;
    not_searched?: string[];
    passages?: { source: string; place?: string; text: string }[];
  };
}

interface Sums {
  count: number;
  totals: Record<string, string>;
}
interface Books extends Sums {
  months: Record<string, Sums>;
  parties: Record<string, Sums>;
  selected: Sums;
  invoices: {
    date: string;
    number?: string;
    party?: string;
    total: string;
    currency: string;
    source: string;
    place?: string;
  }[];
  left_out: { source: string; place?: string; reason: string }[];
  left_out_count: number;
  duplicates: number;
  others: number;
  notes: string[];
  files: number;
}
type Correction = { place?: Maybe<string>; ignore: boolean } & Partial<
  Record<"date" | "due" | "total" | "currency" | "party" | "number" | "direction", string>
>;
interface Opened {
  glimpse:
    | { kind: "pdf"; page: number; pages: number }
    | { kind: "table"; line: Maybe<number>; rows: [number, string[]][] }
    | { kind: "text"; text: string }
    | { kind: "picture" }
    | { kind: "other" };
  passages: string[];
  invoice: Maybe<Correction>;
  corrections: Correction[];
  invoices: number;
  by_an_agent: boolean;
}

interface Listed {
  path: string;
  bytes: number;
  reason: Maybe<string>;
  invoices: number;
  unread: boolean;
}
interface Added {
  path: string;
  status: string;
  reason: Maybe<string>;
  invoices: number;
  left_out: string[];
  beside?: string;
}
interface Folder {
  folders: { path: string; name: string }[];
  notes: { relPath: string; title: string; updatedAt: Maybe<string> }[];
  files: string[];
}
interface Note {
  title: string;
  revision: string;
  rawMarkdown: string;
  backlinks: { sourceRelPath: string; sourceTitle: string }[];
}
interface Preview {
  proposalId: string;
  files: string[];
  folders: string[];
  totalBytes: number;
  warnings: string[];
  permissions: string[];
  durationDays: number;
}
interface Memory {
  id: string;
  text: string;
  origin: string;
  trust: string;
  saved_at: string;
}

interface Verdict {
  ok: boolean;
  node_id: string;
  records: number;
  signed: number;
  broken?: { seq: number; reason: string };
}
interface LogRecord {
  time: string;
  turn?: string;
  identity?: string;
  approval?: string;
}

interface Terms {
  name: string;
  for: string;
  tools: string[];
  folder: Maybe<string>;
  memories: boolean;
  calendar_account: boolean;
  expires_at: string;
  rate: number;
}
interface Grant extends Terms {
  narrowed?: string;
  id: string;
  state: string;
  last_used: Maybe<string>;
}
interface Peer {
  name: string;
  node_id: string;
  url: Maybe<string>;
  void: boolean;
  last_used: Maybe<string>;
}
interface Connection {
  agentId: string;
  permissions: string[];
  expiresAt: string;
  lastUsedAt: Maybe<string>;
}
interface Space {
  sharedSpaceId: string;
  rootPath: string;
  permissions: string[];
  state: string;
  memberCount: number;
  sharedSpaceExpiresAt: string;
  revokedAt: Maybe<string>;
  lastUsedAt: Maybe<string>;
  readLinkExpiresAt: Maybe<string>;
}
interface Routine {
  id: string;
  when: string;
  request: string;
  plan: string;
  next: Maybe<string>;
  last: Maybe<{ at: string; state: string; reply: string; steps: Step[] }>;
}
interface Deletion {
  id: string;
  path: string;
  is_folder: boolean;
  cause: "deleted" | "replaced";
  deleted_at: string;
  deleted_by: Maybe<string>;
  files: number;
  bytes: number;
}

interface Membership {
  state: "pending" | "rejected" | "approved" | "joined";
  origin: string;
  public_key: string;
  identity: Maybe<string>;
  note: string;
  hindrance?: Cause;
}
interface Line {
  kind: "register" | "claim" | "transfer" | "sent" | "received" | "income" | "order" | "notice";
  state: string;
  at: string;
  peer: Maybe<string>;
  amount: Maybe<number>;
  text: Maybe<string>;
  cause: Maybe<string>;
}

interface Job {
  id: string;
  capability: string;
  status: "OPEN" | "RESERVED" | "SETTLED" | "CANCELLED" | "REFUNDED";
  owner: string;
  requester: string;
  input: unknown;
  output: unknown;
  deadline: number;
  reserved: number;
  contenders: { supplier: string; price: number }[];
  winner: Maybe<string>;
  work: Maybe<{ approval_id?: string; failure?: string }>;
  refund: Job["work"];
}

interface Funds {
  id: string;
  capability: string;
  owner: string;
  total: number;
  available: number;
  expires: number;
  closed: boolean;
}

interface Holdings {
  operations: Job[];
  grants: Funds[];
  hindrance?: Cause;
}
