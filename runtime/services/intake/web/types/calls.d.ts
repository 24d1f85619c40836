// How the generated types of the calls and of their answers give a function's signature.

type NameOf<Call> = Call extends string ? Call : keyof Call;

/** The box reads a field that is left out as null. */
type Sendable<Fields> = Fields extends unknown[]
  ? Fields
  : Fields extends object
    ? { [Key in keyof Fields as null extends Fields[Key] ? never : Key]: Sendable<Fields[Key]> } & {
        [Key in keyof Fields as null extends Fields[Key] ? Key : never]?: Fields[Key];
      }
    : Fields;

type ArgumentsOf<Call, Name extends string> = Name extends Call
  ? []
  : [Sendable<Extract<Call, Record<Name, unknown>>[Name]>];

/** A call whose answer has no type does not pass the check of its constraint. */
type Caller<Call, Answers extends Record<NameOf<Call>, unknown>> = <
  Name extends NameOf<Call> & string,
>(
  name: Name,
  ...fields: ArgumentsOf<Call, Name>
) => Promise<Answers[Name]>;

/** The parts of the tools' results that the console reads. Each tool has a shape of its own. */
interface ToolResult {
  amount?: number;
  has_claimed?: boolean;
  hindrance?: Fault;
  warning?: Maybe<string>;
  not_searched?: string[];
  passages?: { source: string; place?: string; text: string }[];
}
