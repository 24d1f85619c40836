// The browser's side of passkeys. The box checks every answer against the approval's digest.

import { Failure } from "./api.js";
import { decoded } from "./dom.js";

/** ES256, EdDSA and RS256. */
const ALGORITHMS = [-7, -8, -257];

/** @type {(bytes: ArrayBuffer) => string} */
function encoded(bytes) {
  const base64 = btoa(String.fromCharCode(...new Uint8Array(bytes)));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** A passkey belongs to a name, so a page at a numeric address can have none. */
export const canHavePasskeys = () =>
  "PublicKeyCredential" in window && !/^[\d.]+$|:/.test(location.hostname);

/** @type {(standing: Standing) => PublicKeyCredentialDescriptor[]} */
export function usable(standing) {
  const here = standing.passkeys.filter((it) => it.origin === location.origin);
  return here.map((it) => ({ type: "public-key", id: decoded(it.id) }));
}

/** @type {(error: DOMException) => never} */
function explained(error) {
  if (error.name === "InvalidStateError") {
    throw new Failure("this device already has a passkey for the box", "Use that one.");
  }
  const nextStep = "Try again. A browser gives none until it trusts the box's certificate.";
  throw new Failure("the browser gave no passkey", nextStep);
}

/** @type {(pulse: Pulse & { standing: Standing }) => Promise<Passkey>} */
export async function makePasskey({ status, standing }) {
  /** @type {PublicKeyCredentialCreationOptions} */
  const publicKey = {
    rp: { name: "ngari" },
    // A new id each time: an authenticator would replace a passkey that has the same one.
    user: { id: crypto.getRandomValues(new Uint8Array(16)), name: status.node_id, displayName: "" },
    challenge: crypto.getRandomValues(new Uint8Array(32)),
    pubKeyCredParams: ALGORITHMS.map((alg) => ({ type: "public-key", alg })),
    authenticatorSelection: { userVerification: "required", residentKey: "preferred" },
    excludeCredentials: usable(standing),
  };
  const made = await navigator.credentials.create({ publicKey }).catch(explained);
  const { id, response } = /** @type {PublicKeyCredential} */ (made);
  const key = /** @type {AuthenticatorAttestationResponse} */ (response).getPublicKey();
  return { id, public_key: key ? encoded(key) : "", origin: location.origin };
}

/** @type {(standing: Standing, digest: string) => Promise<Proof>} */
export async function sign(standing, digest) {
  const challenge = Uint8Array.from(digest.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  /** @type {PublicKeyCredentialRequestOptions} */
  const publicKey = { challenge, allowCredentials: usable(standing), userVerification: "required" };
  const given = await navigator.credentials.get({ publicKey }).catch(explained);
  const { id, response } = /** @type {PublicKeyCredential} */ (given);
  const answer = /** @type {AuthenticatorAssertionResponse} */ (response);
  return {
    passkey: {
      id,
      authenticator_data: encoded(answer.authenticatorData),
      client_data: encoded(answer.clientDataJSON),
      signature: encoded(answer.signature),
    },
  };
}
