// Markup in every kind of text, other sites, links, and a box that goes away.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { claim, eventually, given, newOwner, ngari, story } from "./owner.mjs";

async function textStaysText(owner) {
  const stays = async () => {
    await owner.sees(given.markup);
    assert.equal(await owner.page.locator("main img, main script, main b").count(), 0);
  };
  await owner.open("Books");
  await stays();
  await owner.open("Vault");
  await owner.open("Markup");
  await stays();
  const links = await owner.page
    .locator("article a")
    .evaluateAll((all) => all.map((it) => it.protocol));
  assert.deepEqual(links, ["https:", "http:"]);
  await owner.open("Ask");
  await owner.ask('invoice_summary("all time")');
  await stays();
  await owner.open("Approvals");
  await stays();
  await owner.sees("pay⟨U+200B⟩pal");
  await owner.inspect("markup");
  await owner.press("Deny");
  await owner.sees("was declined in the console");
}

async function deepLink(owner) {
  const turns = () =>
    ngari("audit", "show", "--count", "9999").records.filter((it) => it.event === "turn_started");
  const before = turns().length;
  const text = 'memory_save("a link said so")';
  await owner.page.goto(`${given.url}chat?prompt=${encodeURIComponent(text)}`);
  await owner.sees("Nothing has run.");
  assert.equal(await owner.page.getByLabel("Your request").inputValue(), text);
  await owner.inspect("deep-link");
  assert.equal(turns().length, before);
  await owner.press("Ask", owner.page.locator("main"));
  await owner.sees("from a link");
  await owner.sees("Waits for you");
}

async function errorsNameAPageAndNoCommand(owner) {
  await owner.page.goto(`${given.url}#/ask?id=none`);
  await owner.page.reload();
  await owner.ask('rag_search("flour")');
  const alert = owner.page.getByRole("main").getByRole("alert");
  await owner.sees("There is no such conversation.", alert);
  assert.doesNotMatch(await alert.innerText(), /ngari/);
  await alert.getByRole("link", { name: "Ask" }).click();

  await owner.sees("For example");
}

async function otherSite(owner) {
  const site = createServer((_, response) =>
    response.end(`<!doctype html><iframe src="${given.url}"></iframe>`),
  );
  await once(site.listen(0, "127.0.0.1"), "listening");
  site.unref();
  // Another port of the same host, so that the browser sends the cookie.
  const page = await owner.page.context().newPage();
  await page.goto(`http://localhost:${site.address().port}/`);
  assert.equal(page.frames()[1].url(), "chrome-error://chromewebdata/");
  const [{ id }] = ngari("approvals", "list").approvals;
  const deny = {
    method: "POST",
    mode: "no-cors",
    credentials: "include",
    body: JSON.stringify({ id }),
  };
  await page.evaluate(
    (it) => fetch(...it).catch(String),
    [`${given.url}api/console/call/deny`, deny],
  );
  assert.equal(ngari("approvals", "show", id).state, "pending");
  await page.close();
}

async function typedTextIsKept(owner) {
  const typed = () => owner.page.getByLabel("Your request").inputValue();
  const text = 'rag_search("flour")';
  await owner.press("New conversation");
  await owner.sees("For example");
  await owner.page.context().setOffline(true);
  await owner.ask(text);
  await owner.sees("The connection to the box is lost.");
  await owner.sees("The connection to the box was lost.");
  await owner.inspect("lost");
  await owner.page.context().setOffline(false);
  await owner.page.reload();
  assert.equal(await typed(), text);

  await owner.page.context().clearCookies();
  await owner.sees("Your login has expired");
  await owner.inspect("expired");
  await owner.logIn();
  await owner.sees("Confirm it is you");
  assert.equal(await typed(), text);

  const stop = () => {
    const { pid } = ngari("status").services.find((it) => it.name === "agent");
    return pid && process.kill(pid, "SIGKILL");
  };
  const banner = owner.page.getByRole("status").getByText("What you typed is kept");
  // It restarts later each time, so a beat soon finds it stopped.
  await eventually(async () => (await banner.count()) || void stop());
  assert.match(await banner.innerText(), /agent/);
  await owner.inspect("stopped");
  await eventually(() => ngari("status").ready);
  assert.equal(await typed(), text);
  await owner.press("Ask", owner.page.locator("main"));
  await owner.sees("an unconfirmed login");
}

await story(async () => {
  const owner = await newOwner();
  await claim(owner);
  await owner.page.goto(`${given.url}#/ask`);
  for (const part of [
    textStaysText,
    deepLink,
    otherSite,
    typedTextIsKept,
    errorsNameAPageAndNoCommand,
  ])
    await part(owner);
});
