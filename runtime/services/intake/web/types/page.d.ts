// The page's own types. Nothing in this folder reaches a browser.

type Part = Node | string | false | null | undefined | Part[];
type Attributes = { [name: string]: any };
type Tag<S> = S extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[S] : HTMLElement;
type ElementOf<S> = S extends `${infer Name}.${string}` ? Tag<Name> : Tag<S>;
type Values = Record<string, string | number | false | null | undefined>;
type Query = Record<string, string>;
type Page = (visit: { query: Query; signal: AbortSignal }) => Promise<Part>;
type Mood = "good" | "warn" | "bad" | "calm";
type Maybe<T> = T | null;

interface Window {
  trustedTypes?: {
    createPolicy<T extends { createHTML(html: string): string }>(name: string, rules: T): T;
  };
}

interface AccountKind {
  key: string;
  secret: string;
  schemes?: string[][];
  example: string;
  help: string;
  /** What it has found in words, or a check that asks the owner about another host. */
  test(): Promise<string | AccountCheck>;
}
