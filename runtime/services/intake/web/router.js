// Shows the page that the address names after its #.

import { address } from "./api.js";
import { fill, h } from "./dom.js";
import { action } from "./forms.js";
import { empty, heading, trouble } from "./parts.js";
import { box, watch } from "./pulse.js";

export const main = h("main.stack");

/** @type {Record<string, Page>} */
let pages = {};
let leaving = new AbortController();
let shown = "";

/** @type {Page} */
const nowhere = async () => [
  heading("Not found"),
  empty("There is no such page", h("a", { href: "#/ask" }, "Go to Ask")),
];

export const route = () => location.hash.slice(1).split("?")[0] || "/ask";

/** @type {(element: Element | null) => string | null | undefined} */
const nameOf = (element) =>
  element?.getAttribute("aria-label") ?? element?.getAttribute("name") ?? element?.textContent;

/** @type {(hear: () => void) => void} */
export const onEachPage = (hear) => main.addEventListener("page", hear);

/** Draws the page anew. Where it is the same page, the focus and the scroll stay. */
export async function refresh() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const query = Object.fromEntries(new URLSearchParams(location.hash.split("?")[1]));
  main.ariaBusy = "true";
  main.dispatchEvent(new Event("page"));
  const content = await (pages[route()] ?? nowhere)({ query, signal }).catch((error) => {
    watch(() => [box.fault?.code, box.latest?.status.ready], refresh, signal);
    const again = h("div.row", action("button", "Try again", refresh));
    return [heading("This page cannot be shown"), trouble(error), again];
  });
  if (signal.aborted) return;
  const [isSame, focused] = [shown === route(), document.activeElement];
  const hadFocus = main.contains(focused);
  fill(main, content);
  [main.ariaBusy, main.dataset.page, shown] = [null, route(), route()];
  const title = main.querySelector("h1");
  document.title = `${title?.textContent} · ngari`;
  if (!isSame) scrollTo(0, 0);
  if (isSame && !hadFocus && focused !== document.body) return;
  const twins = isSame ? main.getElementsByTagName(focused?.tagName ?? "") : [];
  const twin = [...twins].find((it) => nameOf(it) === nameOf(focused));
  /** @type {HTMLElement | null} */ (twin ?? title)?.focus({ preventScroll: true });
}

/** @type {(page: string, query?: Values) => Promise<void>} */
export function go(page, query = {}) {
  history.pushState(null, "", address(`#${page}`, query));
  return refresh();
}

/** @type {(all: Record<string, Page>) => Promise<void>} */
export function start(all) {
  pages = all;
  addEventListener("hashchange", refresh);
  return refresh();
}
