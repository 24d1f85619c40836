// A person's account. The passkey signs once for a key that may read for an hour, and never leaves this tab.

import { call } from "./page.js";
import { canonical, hash, hex, makePasskey, now, prove, random, touch } from "./signing.js";

/** @typedef {import("./signing.js").Credential} Credential */

const VERSION = "a2a.signed-ledger/2";
const READ_SECONDS = 3600;
const REMEMBERED = "passkey";

export class Account {
  /**
   * @param {Credential} credential
   * @param {{network: string, actor: string, key: string, expires: number, signature: object}} certificate
   * @param {CryptoKey} secret
   */
  constructor(credential, certificate, secret) {
    this.credential = credential;
    this.certificate = certificate;
    this.secret = secret;
  }

  /** @type {(path: string, kind: string, data: object) => Promise<any>} */
  async read(path, kind, data) {
    const { network, actor, key: signer } = this.certificate;
    const body = {
      version: VERSION,
      network,
      actor,
      signer,
      kind,
      data,
      nonce: hex(random()),
      expected: {},
    };
    const signature = hex(await crypto.subtle.sign("Ed25519", this.secret, canonical(body)));
    return call(path, {
      ...body,
      signature: { version: "ngari.delegated/1", certificate: this.certificate, signature },
    });
  }

  /** @type {(action: string, more?: object) => Promise<any>} */
  ask(action, more) {
    return this.read("/api/owner", "owner", { action, at: now(), ...more });
  }

  /** @type {(id: string) => Promise<any>} */
  async object(id) {
    const reading = {
      objects: [id],
      revisions: [],
      at: now(),
      min_height: 0,
      min_head: this.certificate.network,
    };
    return (await this.read("/v1/ledger/proof", "proof", reading)).proofs[0].value;
  }

  /**
   * The proposals of every page.
   * @type {(view: object) => Promise<any[]>}
   */
  async view(view) {
    const all = [];
    for (let after = 0; after !== null;) {
      const { items, next } = await this.read("/v1/ledger/inbox", "inbox", { ...view, after });
      for (const { proposal } of items) all.push(proposal);
      after = next;
    }
    return all;
  }

  /** @type {(id: string, body: object) => Promise<unknown>} */
  async countersign(id, body) {
    return this.ask("approve", { id, owner_signature: await prove(this.credential, body, now()) });
  }
}

/** @param {Credential} credential @param {number} epoch */
async function permission(credential, epoch) {
  const [{ network }, root] = [await call("/v1/ledger/model"), await hash(credential)];
  const actor = await hash({ network, identity_key: root, version: VERSION });
  const pair = /** @type {CryptoKeyPair} */ (
    await crypto.subtle.generateKey("Ed25519", false, ["sign"])
  );
  const [key, issued_at] = [hex(await crypto.subtle.exportKey("raw", pair.publicKey)), now()];
  const times = { issued_at, expires: issued_at + READ_SECONDS };
  return {
    read: { version: "a2a.account-read/1", network, actor, root, key, epoch, ...times },
    secret: pair.privateKey,
  };
}

/** @type {Credential | undefined} */
let made;

/**
 * A second try uses the passkey that the first has made.
 * @type {(invitation: string) => Promise<Account>}
 */
export async function enrol(invitation) {
  const credential = (made ??= await makePasskey());
  const { read, secret } = await permission(credential, 0);
  const { network, actor, root: signer } = read;
  const expected = { [actor]: null, [await hash({ resource: "balance", owner: actor })]: null };
  const nonce = "1".padStart(32, "0");
  const registration = {
    version: VERSION,
    network,
    actor,
    signer,
    kind: "register",
    data: {},
    nonce,
    expected,
  };
  const enrollment = { version: "somewhere.enrollment/1", registration, read };
  const signature = { ...(await prove(credential, enrollment, read.issued_at)), enrollment };
  await call("/api/enrol", { invitation, registration: { ...registration, signature } });
  localStorage.setItem(REMEMBERED, credential.id);
  return new Account(credential, { ...read, signature }, secret);
}

/**
 * In a browser that has not been used here, a first touch says which passkey it is.
 * @type {() => Promise<Account>}
 */
export async function signIn() {
  const id = localStorage.getItem(REMEMBERED) ?? (await touch(random())).id;
  localStorage.removeItem(REMEMBERED);
  const { credential, epoch } = await call("/api/credential", { id });
  const { read, secret } = await permission(credential, epoch);
  const signature = await prove(credential, read, read.issued_at);
  localStorage.setItem(REMEMBERED, id);
  return new Account(credential, { ...read, signature }, secret);
}
