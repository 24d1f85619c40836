// Connects an account from its address: its servers are shown, and then it takes a password or a
// sign-in, and one approval.

import { call } from "../api.js";
import { approved, asOwner, request } from "../approval.js";
import { dialog } from "../dialogs.js";
import { fill, h } from "../dom.js";
import { action, check, field, form, primary } from "../forms.js";
import { card, facts, hint, notice, secret, trouble } from "../parts.js";
import { sentence } from "../words.js";

/** @type {Record<ServerSource, string>} */
const SOURCES = {
  table: "The box knows this provider.",
  mx: "Your domain's mail goes to this provider.",
  autoconfig: "Your domain publishes these servers.",
  srv: "Your domain's DNS records name these servers.",
};

/** @type {Record<string, string>} */
const USES = {
  mail: "Reading mail",
  sending: "Sending mail",
  calendar: "Calendar",
  contacts: "Contacts",
};

/** @type {(url: string | null) => Part} */
const hostOf = (url) => url?.match(/^\w+:\/\/(?:[^@/]*@)?([^:/?#]*)/)?.[1] ?? "None";

/** @type {(servers: AccountServers) => Part} */
const serverList = ({ imap, smtp, calendar, contacts }) => [
  facts(
    [USES.mail, hostOf(imap)],
    [USES.sending, hostOf(smtp)],
    [USES.calendar, hostOf(calendar)],
    [USES.contacts, hostOf(contacts)],
  ),
  calendar && check("Use its calendar", "calendar", true),
  contacts && check("Use its contacts", "contacts", true),
];

/** @type {(url: string, label: string) => Part} */
const providersPage = (url, label) =>
  h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, label);

/**
 * Settles once the owner has signed in on the provider's own page.
 * @type {(provider: string, prompt: SignInPrompt) => Promise<void>}
 */
function signIn(provider, { id, url, user_code }) {
  return dialog(`Sign in to ${provider}`, (close, cancel, ended) => {
    const leave = action("button", "Cancel", cancel);
    if (!user_code) {
      /** @type {(values: Record<string, string>) => Promise<unknown>} */
      const submit = async ({ pasted }) =>
        (await call("continue_sign_in", { id, pasted })) && close();
      return form(submit, [
        h(
          "ol",
          h(
            "li",
            providersPage(url, `Open ${provider}'s page`),
            ", sign in, and allow the access.",
          ),
          h("li", "It ends on a page that does not load. That is as it should be."),
          h("li", "Copy that page's address from the top of the browser, and paste it here."),
        ),
        field("The last page's address", "pasted", { required: true, spellcheck: "false" }),
        h("div.row", primary("Continue"), leave),
      ]);
    }
    const state = h("div", { role: "status" }, hint("The box goes on once you have signed in."));
    const wait = async () => {
      while (!ended.aborted) {
        if (await call("continue_sign_in", { id, pasted: null })) return close();
      }
    };
    wait().catch((error) => fill(state, trouble(error)));
    return [
      h("p", "Open ", providersPage(url, url), ", type this code, and sign in."),
      secret("Code", user_code),
      state,
      h("div.row", leave),
    ];
  });
}

/**
 * Asks the owner about the servers that lead elsewhere, as iCloud's do, and then calls `then`.
 * @type {(checks: AccountCheck[], then: () => unknown) => Part}
 */
export function otherHosts(checks, then) {
  const asked = checks.flatMap(({ error }) =>
    error?.kind === "account.leads_elsewhere" && error.fields ? [error.fields] : [],
  );
  if (!asked.length) return null;
  const hosts = [...new Set(asked.map((it) => it.host))].join(" and ");
  const allow = async () => {
    await request({ settings: asked.map((it) => [it.setting, it.hosts]) });
    return then();
  };
  return notice(
    "warn",
    h("p", "The server sends the box on to ", h("strong", hosts), "."),
    h("p", "Allow that only if it is your provider's, since your password goes there too."),
    h("div.row", action("button", "Allow it", allow)),
  );
}

/** @type {(place: HTMLElement, onChange: () => unknown) => Promise<void>} */
async function showTests(place, onChange) {
  fill(place, hint("The account is being tested. With much mail, that takes a minute."));
  const all = await call("check_accounts").finally(() => fill(place));
  const checks = all.filter((it) => it.name in USES && it.ok !== null);
  /** @type {(found: AccountCheck) => Part} */
  const line = ({ name, ok, detail, error }) => {
    if (error?.kind === "account.leads_elsewhere") return null;
    if (error) {
      // One cause, such as a wrong password, often stops them all. Its advice is given once.
      const first = checks.find((it) => it.error?.next_step === error.next_step);
      if (first?.name === name) return trouble(error);
      return notice("bad", h("p", h("strong", `${USES[name]}: the same problem.`)));
    }
    const verdict = h("strong", `${USES[name]}: ${ok ? "it works" : "something is wrong"}.`);
    return notice(ok ? "good" : "bad", h("p", verdict, " ", sentence(detail)));
  };
  const again = async () => {
    await onChange();
    return showTests(place, onChange);
  };
  fill(place, checks.length ? checks.map(line) : hint("No account is set."));
  place.append(h("div", otherHosts(checks, again)));
}

/** @type {(found: FoundAccount, connect: (how: AccountConnection) => Promise<void>) => Part} */
function waysToConnect(found, connect) {
  const { address, provider, source, with_password, with_sign_in, notes } = found;
  const name = provider ?? address;
  /** @type {(by_link: boolean, values: Record<string, unknown>) => Promise<void>} */
  const bySignIn = async (by_link, { calendar, contacts }) => {
    const prompt = await call("begin_sign_in", { address, by_link });
    await signIn(name, prompt);
    return connect({ sign_in: { id: prompt.id, calendar: !!calendar, contacts: !!contacts } });
  };
  // Only a provider that takes no password has codes, and a firm may forbid those.
  const byLink = !with_password && action("button.quiet", "Use no code", () => bySignIn(true, {}));
  const signInForm =
    with_sign_in &&
    form(
      (values) => bySignIn(false, values),
      [serverList(with_sign_in), h("div.row", primary(`Sign in to ${name}`), byLink)],
    );
  const passwordForm =
    with_password &&
    form(
      ({ password, calendar, contacts }) => {
        const servers = {
          ...with_password,
          calendar: calendar ? with_password.calendar : null,
          contacts: contacts ? with_password.contacts : null,
        };
        return connect({ password: { address, servers, password } });
      },
      [
        serverList(with_password),
        found.password_advice && notice("calm", h("p", found.password_advice)),
        field(
          "The account's password",
          "password",
          { type: "password", required: true, autocomplete: "new-password" },
          "It goes only to these servers, once you have approved them.",
        ),
        h("div.row", primary("Connect")),
      ],
    );
  return [
    h("p", h("strong", `${name}.`), " ", SOURCES[source]),
    notes.map((note) => notice(provider ? "calm" : "warn", h("p", note))),
    signInForm ?? passwordForm,
    signInForm && passwordForm && h("details", h("summary", "Use a password"), passwordForm),
  ];
}

/**
 * `onChange` is called whenever it has changed a setting.
 * @type {(address: string | null, onChange: () => unknown) => Part}
 */
export function connectCard(address, onChange) {
  const [ways, tests] = [h("div.stack"), h("div.stack", { role: "status" })];
  /** @type {(how: AccountConnection) => Promise<void>} */
  const connect = async (how) => {
    await approved(await call("connect_account", how));
    fill(ways);
    await onChange();
    await showTests(tests, onChange).catch((error) => fill(tests, trouble(error)));
  };
  /** @type {(values: Record<string, string>) => Promise<void>} */
  const find = async (values) => {
    fill(ways);
    fill(tests);
    const found = await asOwner(() => call("find_account", { address: values.address }));
    fill(ways, waysToConnect(found, connect));
  };
  const title = "Connect an account";
  const element = card(
    title,
    form(find, [
      field(
        "The account's address",
        "address",
        { type: "email", required: true, value: address },
        "The box finds its servers for mail, calendar and contacts, and shows them to you first.",
      ),
      h(
        "div.row",
        primary("Find its servers"),
        action("button", "Test what is connected", () => showTests(tests, onChange)),
      ),
    ]),
    ways,
    tests,
  );
  element.ariaLabel = title;
  return element;
}
