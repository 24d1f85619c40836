// The owner at a real Chromium, who has a keyboard and no mouse.
//
// tests/e2e/browser.rs starts the node, and says where it is in the script's one argument.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setTimeout as pause } from "node:timers/promises";

export const given = JSON.parse(process.argv[2]);
export const [PASSWORD, PIN] = ["flour and water", "730194"];

const require = createRequire(`${given.packages}/`);
const PATIENCE_MS = 90_000;
const MOST_TABS = 200;
const PHONE = { width: 360, height: 740 };
const SCREENS = [
  ["phone", PHONE, "light"],
  ["desktop", { width: 1280, height: 800 }, "dark"],
];

const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"];
const browser = await require("playwright-core").chromium.launch({ executablePath, args });

export function ngari(...words) {
  const env = { HOME: given.home, NGARI_STATE: `${given.home}/state`, NGARI_PIN: PIN };
  return JSON.parse(execFileSync(given.binary, [...words, "--json"], { env }));
}

export async function eventually(check) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await pause(100)) {
    const found = await check();
    if (found) return found;
  }
  assert.fail(`never so: ${check}`);
}

const read = (name) => readFileSync(`${given.home}/${name}`, "utf8");
const requests = () => read("node.log").split("If it is yours, type ").slice(1);

/** The code that `cause` makes the box show, in its output or in its private file. */
export async function codeAfter(cause) {
  const { length } = requests();
  await cause();
  const request = await eventually(() => requests()[length]);
  return /^this code.*: (\d+ \d+)/.exec(request)?.[1] ?? read("state/approval/code.txt").trim();
}

class Owner {
  /** A script's error, a breach of the content security policy, or a request to elsewhere. */
  faults = [];

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on("console", (line) => {
      if (/Content Security|Trusted/.test(line.text())) this.faults.push(line.text());
    });
    page.on("request", (request) => {
      const isOurs = /^(blob:)?http:\/\/(localhost|127\.0\.0\.1):/.test(request.url());
      if (!isOurs) this.faults.push(request.url());
    });
  }

  /** What is in front: the last dialog, or else the page. */
  get front() {
    return this.page.locator("body, dialog").last();
  }

  async tabTo(target) {
    await target.waitFor();
    for (let tabs = 0; tabs < MOST_TABS; tabs++) {
      if (await target.evaluate((it) => it === document.activeElement)) return;
      await this.page.keyboard.press("Tab");
    }
    assert.fail(`the keyboard does not reach ${target}`);
  }

  async press(name, within = this.front) {
    const named = (role) => within.getByRole(role, { name, exact: true });
    const summary = within.locator("summary", { hasText: name });
    await this.tabTo(named("button").or(named("link")).or(summary).first());
    await this.page.keyboard.press("Enter");
  }

  async type(label, text, within = this.front) {
    await this.tabTo(within.getByLabel(label, { exact: true }).first());
    await this.page.keyboard.press("Control+A");
    await this.page.keyboard.insertText(text);
  }

  async choose(label, option) {
    await this.tabTo(this.front.getByLabel(label, { exact: true }));
    await this.page.keyboard.type(option);
  }

  async pick(control, files) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.tabTo(control);
    await this.page.keyboard.press("Space");
    await (await chooser).setFiles(files);
  }

  async download(name, to) {
    const download = this.page.waitForEvent("download");
    await this.press(name);
    await (await download).saveAs(`${given.home}/${to}`);
    return readFileSync(`${given.home}/${to}`, "utf8");
  }

  sees(text, within = this.front) {
    return within.getByText(text).filter({ visible: true }).first().waitFor();
  }

  async open(link, title = link) {
    await this.press(link === "Approvals" ? /^Approvals/ : link);
    await this.at(title);
  }

  at(name) {
    return this.page.getByRole("heading", { name, level: 1, exact: true }).waitFor();
  }

  async approve() {
    const dialog = this.page.getByRole("dialog", { name: "Approve this?" });
    await this.type("PIN", PIN, dialog);
    const shown = await dialog.elementHandle();
    await this.page.keyboard.press("Enter");
    await shown.waitForElementState("hidden");
  }

  async plugInAuthenticator() {
    const devtools = await this.page.context().newCDPSession(this.page);
    await devtools.send("WebAuthn.enable");
    const verifying = { hasUserVerification: true, isUserVerified: true, hasResidentKey: true };
    const options = { protocol: "ctap2", transport: "internal", ...verifying };
    await devtools.send("WebAuthn.addVirtualAuthenticator", { options });
  }

  async ask(text) {
    await this.type("Your request", text);
    await this.page.keyboard.press("Enter");
  }

  async logIn(password = PASSWORD) {
    await this.type("Password", password);
    await this.page.keyboard.press("Enter");
  }

  /** On each screen, axe finds nothing serious and nothing overflows. It keeps a picture. */
  async inspect(name) {
    const { page } = this;
    await page.evaluate(require("axe-core").source);
    for (const [screen, size, colorScheme] of SCREENS) {
      await page.setViewportSize(size);
      await page.emulateMedia({ colorScheme });
      const fullPage = !(await page.locator("dialog").count());
      await page.evaluate(() => scrollTo(0, 0));
      await page.screenshot({ path: `${given.pictures}/${name}-${screen}.png`, fullPage });
      const { violations } = await page.evaluate(() => window.axe.run());
      const serious = violations.filter((it) => ["serious", "critical"].includes(it.impact));
      const found = serious.flatMap(({ id, nodes }) => nodes.map((it) => `${id}: ${it.html}`));
      assert.deepEqual([...found, ...(await page.evaluate(overflowing))], [], `${name}, ${screen}`);
    }
    await page.setViewportSize(PHONE);
  }
}

function overflowing() {
  const boxes = document.querySelectorAll("html, dialog, .card, .sections, .sections a, button");
  const wide = [...boxes].filter(
    (it) => it.scrollWidth > it.clientWidth + 1 && it.clientWidth > 40,
  );
  return wide.map((it) => `overflows: ${it.outerHTML.slice(0, 200)}`);
}

const owners = [];

/** In a browser profile of their own. */
export async function newOwner(url = given.url) {
  const options = { viewport: PHONE, locale: "en-GB", timezoneId: "UTC" };
  const owner = new Owner(await (await browser.newContext(options)).newPage());
  owners.push(owner);
  await owner.page.goto(url);
  return owner;
}

export async function claim(owner) {
  await owner.type("Code", await codeAfter(() => owner.press("Set up this box")));
  await owner.inspect("presence");
  await owner.press("Confirm");
  for (const label of ["New password", "New password again"]) await owner.type(label, PASSWORD);
  for (const label of ["New PIN", "New PIN again"]) await owner.type(label, PIN);
  await owner.inspect("password");
  await owner.press("Continue");
  return owner.page.getByRole("group", { name: "Recovery code" }).textContent();
}

/** Runs a test, and closes the browser whatever comes of it. */
export async function story(tell) {
  try {
    await tell();
    assert.deepEqual(
      owners.flatMap((it) => it.faults),
      [],
    );
  } catch (error) {
    for (const { page, faults } of owners) {
      console.error(faults, await page.locator("body").innerText().catch(String));
    }
    throw error;
  } finally {
    await browser.close();
  }
}
