// Canonical JSON, and the passkey's proof of a body.

/** @typedef {{rp_id: string, origin: string, id: string, public_key: string}} Credential */

const CEREMONY_SECONDS = 120;

export const now = () => Math.floor(Date.now() / 1000);
/** @type {(bytes: ArrayBuffer) => string} */
export const hex = (bytes) =>
  Array.from(new Uint8Array(bytes), (it) => it.toString(16).padStart(2, "0")).join("");
export const random = () => crypto.getRandomValues(new Uint8Array(16)).buffer;

/** @type {(bytes: ArrayBuffer) => string} */
const base64 = (bytes) =>
  btoa(String.fromCharCode(...new Uint8Array(bytes)))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
/** @type {(text: string) => Uint8Array<ArrayBuffer>} */
const bytesOf = (text) =>
  Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));

/**
 * Its names are ASCII and no numbers, so their order is the ledger's.
 * @type {(value: unknown) => Uint8Array<ArrayBuffer>}
 */
export function canonical(value) {
  /** @type {(name: string, it: any) => unknown} */
  const sorted = (_, it) =>
    it?.constructor === Object
      ? Object.fromEntries(Object.entries(it).toSorted(([a], [b]) => (a < b ? -1 : 1)))
      : it;
  /** @type {(unit: string) => string} */
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return new TextEncoder().encode(JSON.stringify(value, sorted).replaceAll(/[^ -~]/g, escaped));
}

/** @type {(value: unknown) => Promise<ArrayBuffer>} */
const digest = (value) => crypto.subtle.digest("SHA-256", canonical(value));
/** @type {(value: unknown) => Promise<string>} */
export const hash = (value) => digest(value).then(hex);

/** @type {() => Promise<Credential>} */
export async function makePasskey() {
  const made = /** @type {PublicKeyCredential} */ (
    await navigator.credentials.create({
      publicKey: {
        rp: { name: "Somewhere" },
        user: { id: random(), name: location.host, displayName: "Somewhere" },
        challenge: random(),
        pubKeyCredParams: [{ type: "public-key", alg: -7 }],
        authenticatorSelection: { residentKey: "required", userVerification: "required" },
      },
    })
  );
  const key = /** @type {AuthenticatorAttestationResponse} */ (made.response).getPublicKey();
  if (!key) throw new Error("This browser does not show the passkey's key.");
  return {
    rp_id: location.hostname,
    origin: location.origin,
    id: made.id,
    public_key: base64(key),
  };
}

/**
 * With no id, the person chooses the passkey.
 * @type {(challenge: ArrayBuffer, id?: string) => Promise<PublicKeyCredential>}
 */
export async function touch(challenge, id) {
  /** @type {PublicKeyCredentialDescriptor[]} */
  const allowCredentials = id ? [{ type: "public-key", id: bytesOf(id) }] : [];
  const publicKey = { challenge, allowCredentials, timeout: CEREMONY_SECONDS * 1000 };
  const answer = await navigator.credentials.get({
    publicKey: { ...publicKey, userVerification: "required" },
  });
  return /** @type {PublicKeyCredential} */ (answer);
}

/** @type {(credential: Credential, body: object, issued_at: number) => Promise<object>} */
export async function prove(credential, body, issued_at) {
  const terms = { version: "a2a.webauthn/1", issued_at, expires: issued_at + CEREMONY_SECONDS };
  const { id, type, response } = await touch(await digest({ ...terms, body }), credential.id);
  const { clientDataJSON, authenticatorData, signature } =
    /** @type {AuthenticatorAssertionResponse} */ (response);
  const parts = Object.entries({ clientDataJSON, authenticatorData, signature });
  const written = Object.fromEntries(parts.map(([name, bytes]) => [name, base64(bytes)]));
  return { ...terms, credential, assertion: { id, rawId: id, type, response: written } };
}
