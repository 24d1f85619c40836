// What each call takes and gives.

type Caller<All> = <Name extends keyof All & string>(
  name: Name,
  ...fields: All[Name] extends (...given: infer Given extends [any?]) => any ? Given : never
) => Promise<All[Name] extends (...given: any) => infer Answer ? Answer : never>;
type ById = { id: string };

interface DoorCalls {
  look(): Door;
  log_in(fields: { password: string }): void;
  log_out(): void;
  knock(fields: { secret: string; recovery_code?: string }): Approval;
  show(fields: { secret: string; id: string }): Approval;
  approve(fields: { secret: string; id: string; code: string }): void;
  deny(fields: { secret: string; id: string }): void;
  claim(fields: { secret: string; password: string; pin: string }): void;
  reset(fields: { secret: string; password: string }): void;
}

interface Calls {
  pulse(): Pulse;
  conversations(): Topic[];
  conversation(fields: ById): Exchange[];
  forget_conversation(fields: ById): void;
  read_link(fields: { link: string }): string;
  tools(): ToolSummary[];
  tool(fields: { name: string; arguments: object }): Outcome;
  approvals(): Approval[];
  approval(fields: ById): Approval;
  attachment(fields: { id: string; index: number }): Attached;
  approve(fields: { id: string; digest: string; proof: Proof }): { approval: Approval };
  deny(fields: ById): { approval: Approval };
  select(fields: ById): Approval;
  request(wish: Wish): Approval;
  books(fields: { period: string; selection: object }): Books;
  source(source: Source): Opened;
  correct(fields: { path: string; correction: Correction; undo: boolean }): void;
  documents(): Listed[];
  remove_documents(fields: { path: string }): void;
  trash(): Deletion[];
  restore_document(fields: { path: string; id: string }): {
    renamed: { from: string; to: string }[];
  };
  empty_trash(fields: { id?: string }): Approval;
  note(fields: { path: string }): { note: Note; html: string };
  memories(): Memory[];
  endorse(fields: ById): Approval;
  forget(fields: ById): void;
  activity(fields: { filter: Values; count: number }): {
    lines: { sentence: string; record: LogRecord }[];
    total: number;
  };
  verify(): Verdict;
  receipt(fields: ById): { verdict: Verdict; file: string };
  export_log(): string;
  grants(): Grant[];
  add_grant(terms: Terms): Grant & { token: string; reach: string[]; approval_id: string };
  revoke_grant(fields: ById): void;
  peers(): Peer[];
  add_peer(fields: Query): Approval;
  remove_peer(fields: { name: string }): void;
  routines(): Routine[];
  add_routine(fields: { text: string }): Approval;
  run_routine(fields: ById): { reply: string };
  remove_routine(fields: ById): void;
  somewhere(asked: string | object): unknown;
  settings(): Setting[];
  check_accounts(): { name: string; ok: Maybe<boolean>; detail: string }[];
  gauges(): { memory: Maybe<Room>; disk: Maybe<Room>; temperatures: [string, number][] };
  hosts(): { name: string; purpose: string }[];
  tls(): { fingerprint: string; name: string; has_owners_certificate: boolean };
  show_fingerprint(): void;
  update_status(): Maybe<UpdateStatus>;
  change_password(fields: { password: string }): void;
  new_recovery_code(): string;
  confirm_recovery_code(fields: { code: string }): void;
  back_up(): string;
}
