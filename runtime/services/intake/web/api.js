// Speaks to the box. A call that finds the login expired waits for a new one, and is made again.

/** An error that a page throws. One that came from the box has a kind and its fields too. */
export class Failure extends Error {
  /**
   * @param {string} message
   * @param {string} nextStep
   * @param {string} [code]
   */
  constructor(message, nextStep, code) {
    super(message);
    this.next_step = nextStep;
    this.code = code;
  }

  /** @type {(fault: Fault) => Failure} */
  static from({ message, next_step, kind, fields }) {
    return Object.assign(new Failure(message, next_step), { kind, fields });
  }
}

const lost = () =>
  new Failure(
    "the connection to the box was lost",
    "What you typed is kept. Once it is back, look whether this was done before you try again.",
    "LOST",
  );

let logInAgain = async () => {};

/** @type {(handler: () => Promise<void>) => void} */
export function whenLoggedOut(handler) {
  /** @type {Promise<void> | undefined} */
  let asking;
  logInAgain = () => (asking ??= handler().finally(() => (asking = undefined)));
}

/** @type {(route: string, values: Values) => string} */
export function address(route, values) {
  const given = Object.entries(values).filter(([, value]) => value);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return given.length ? `${route}?${query}` : route;
}

/** @type {(attempt: () => Promise<Response>) => Promise<Response>} */
async function answered(attempt) {
  const response = await attempt().catch(() => Promise.reject(lost()));
  if (response.ok) return response;
  if (response.status === 401) return logInAgain().then(() => answered(attempt));
  const body = await response.json().catch(() => ({}));
  if (body.message) throw Failure.from(body);
  // The vault's routes refuse in the words of their contract.
  const message = body.error ?? `the box answered ${response.status}`;
  throw new Failure(message, body.nextAction ?? "Try again.", body.code);
}

/** @type {(method: string, url: string, fields: unknown) => Promise<Response>} */
function send(method, url, fields) {
  const headers = { "content-type": "application/json" };
  return answered(() => fetch(url, { method, headers, body: JSON.stringify(fields) }));
}

/** @type {(response: Response) => Promise<any>} */
async function read(response) {
  return JSON.parse((await response.text().catch(() => Promise.reject(lost()))) || "null");
}

/** @type {Caller<ConsoleCall, ConsoleAnswers>} */
export const call = (name, ...[fields]) =>
  send("POST", `api/console/call/${name}`, fields ?? null).then(read);

/** @type {Caller<DoorCall, DoorAnswers>} */
export const door = (name, ...[fields]) =>
  send("POST", `api/console/door/${name}`, fields ?? null).then(read);

/**
 * A route of the vault's contract.
 * @type {(method: string, route: string, fields?: object) => Promise<any>}
 */
export const contract = (method, route, fields) => send(method, `api/${route}`, fields).then(read);

/** @type {(said: ConsoleMessage, hear: (event: TurnEvent) => void) => Promise<Exchange>} */
export async function converse(said, hear) {
  const { body } = await send("POST", "api/console/call/converse", said);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const piece = await reader?.read().catch(() => undefined);
    if (!piece || piece.done) throw lost();
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines.filter(Boolean)) {
      /** @type {Exclude<TurnEvent, { done: unknown }> | { done: Exchange }} */
      const event = JSON.parse(line);
      if ("done" in event) return event.done;
      if ("failed" in event) throw Failure.from(event.failed);
      hear(event);
    }
  }
}

/**
 * Only XMLHttpRequest tells how far an upload is.
 * @param {string} route
 * @param {Blob} file
 * @param {HTMLProgressElement} progress
 * @param {Record<string, string>} headers
 * @returns {Promise<any>}
 */
export function upload(route, file, progress, headers = {}) {
  /** @type {() => Promise<Response>} */
  const attempt = () =>
    new Promise((resolve, reject) => {
      const request = new XMLHttpRequest();
      request.open("POST", `api/console/${route}`);
      Object.entries(headers).forEach(([name, value]) => request.setRequestHeader(name, value));
      request.upload.onprogress = (event) => (progress.value = event.loaded / event.total);
      // The box is now at work on it, for nobody knows how long.
      request.upload.onload = () => progress.removeAttribute("value");
      request.onload = () => resolve(new Response(request.response, { status: request.status }));
      request.onerror = reject;
      request.send(file);
    });
  return answered(attempt).then(read);
}
