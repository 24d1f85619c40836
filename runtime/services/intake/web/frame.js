// The frame around every page: the navigation, and what is wrong just now.

import { door } from "./api.js";
import { request } from "./approval.js";
import { fill, h } from "./dom.js";
import { adviceOn, explain } from "./errors.js";
import { action } from "./forms.js";
import { accounts } from "./pages/accounts.js";
import { activity } from "./pages/activity.js";
import { agents } from "./pages/agents.js";
import { approvals } from "./pages/approvals.js";
import { ask } from "./pages/ask.js";
import { books } from "./pages/books.js";
import { questions } from "./pages/books_questions.js";
import { bank, debts, tax } from "./pages/books_reports.js";
import { status } from "./pages/box.js";
import { certificate } from "./pages/certificate.js";
import { diary } from "./pages/diary.js";
import { freeTime } from "./pages/free_time.js";
import { mail, thread } from "./pages/mail.js";
import { newMail } from "./pages/mail_writing.js";
import { memories } from "./pages/memories.js";
import { note } from "./pages/note.js";
import { dueReminders, reminders } from "./pages/reminders.js";
import { routines } from "./pages/routines.js";
import { sales, salesDetails } from "./pages/sales.js";
import { salesPaper } from "./pages/sales_paper.js";
import { newPaper } from "./pages/sales_writing.js";
import { changePin, security } from "./pages/security.js";
import { setup } from "./pages/setup.js";
import { somewhere } from "./pages/somewhere.js";
import { source } from "./pages/source.js";
import { today } from "./pages/today.js";
import { trash } from "./pages/trash.js";
import { upkeep } from "./pages/upkeep.js";
import { vault } from "./pages/vault.js";
import { notice } from "./parts.js";
import { beat, box, keepBeating, waiting, watch } from "./pulse.js";
import { main, onEachPage, refresh, route, start } from "./router.js";
import { sentence } from "./words.js";

/** @type {Record<string, Page>} */
const PAGES = {
  "/ask": ask,
  "/today": today,
  "/today/diary": diary,
  "/today/free": freeTime,
  "/today/reminders": reminders,
  "/approvals": approvals,
  "/mail": mail,
  "/mail/new": newMail,
  "/mail/thread": thread,
  "/books": books,
  "/books/debts": debts,
  "/books/sales": sales,
  "/books/sales/new": newPaper,
  "/books/sales/paper": salesPaper,
  "/books/sales/details": salesDetails,
  "/books/tax": tax,
  "/books/bank": bank,
  "/books/questions": questions,
  "/vault": vault,
  "/vault/note": note,
  "/vault/file": source,
  "/vault/memories": memories,
  "/vault/trash": trash,
  "/activity": activity,
  "/agents": agents,
  "/agents/somewhere": somewhere,
  "/box": status,
  "/box/accounts": accounts,
  "/box/security": security,
  "/box/certificate": certificate,
  "/box/routines": routines,
  "/box/upkeep": upkeep,
  "/setup": setup,
};

const SECTIONS = [
  ["/ask", "Ask"],
  ["/today", "Today"],
  ["/approvals", "Approvals"],
  ["/mail", "Mail"],
  ["/books", "Books"],
  ["/vault", "Vault"],
  ["/activity", "Activity"],
  ["/agents", "Agents"],
  ["/box", "Box"],
];

function navigation() {
  const number = h("span.count");
  const links = SECTIONS.map(([page, name]) =>
    h("a", { href: `#${page}` }, name, page === "/approvals" && number),
  );
  const show = () => {
    links.forEach((link, index) => {
      link.ariaCurrent = route().startsWith(SECTIONS[index][0]) ? "page" : null;
    });
    const { length } = waiting();
    fill(number, length > 0 && [h("span.unseen", " waiting: "), String(length)]);
  };
  onEachPage(show);
  watch(waiting, show);
  show();
  return h("nav.sections", { "aria-label": "Sections" }, links);
}

/** @returns {{ text: string, error?: Fault }[]} */
function alarms() {
  if (box.fault?.code === "LOST") {
    const text =
      "The connection to the box is lost. What you typed is kept, and this page keeps trying.";
    return [{ text }];
  }
  if (box.fault) return [{ text: `${sentence(explain(box.fault).cause)} What you typed is kept.` }];
  const failed = box.latest?.status.services.filter((it) => it.state === "failed") ?? [];
  const stopped = failed.map(({ name, error }) => ({
    text: `The service ${name} has stopped. ${sentence(explain(error).cause)} `,
    error,
  }));
  const hasLostChanges = route() === "/ask" && Boolean(box.latest?.status.set_back.length);
  const loss = "The box has lost some of what it had stored. Box, Status says what.";
  return hasLostChanges ? [...stopped, { text: loss }] : stopped;
}

function banners() {
  const element = h("div.banners", { role: "status" });
  const isUnconfirmed = () => route() === "/ask" && box.latest?.standing?.is_confirmed === false;
  const isPinLost = () => box.latest?.standing?.pin === "lost";
  const confirm = () => request({ permit: "confirm_login" });
  const show = () =>
    fill(
      element,
      alarms().map(({ text, error }) => notice("bad", h("p", text, error && adviceOn(error)))),
      isPinLost() &&
        notice(
          "warn",
          h(
            "p",
            "A restore or a repair has removed the PIN and all passkeys. Nothing is approved until there is a new PIN.",
          ),
          h(
            "div.row",
            action("button.primary", "Choose a new PIN", () => changePin().then(refresh)),
          ),
        ),
      isUnconfirmed() &&
        !isPinLost() &&
        notice(
          "calm",
          h(
            "p",
            "Agents may know the password too. Until you confirm that it is you, the box treats what you ask as outside text.",
          ),
          h("div.row", action("button", "Confirm it is you", confirm)),
        ),
    );
  watch(() => [alarms(), isPinLost(), box.latest?.standing?.is_confirmed], show);
  onEachPage(show);
  show();
  return element;
}

async function logOut() {
  await door("log_out");
  sessionStorage.clear();
  location.reload();
}

export async function openConsole() {
  await beat();
  const skip = action("button.skip", "Skip to the page", () => main.querySelector("h1")?.focus());
  const brand = h("span.brand", h("img", { src: "console/icon.svg", alt: "" }), "ngari");
  const top = h("header.top", skip, brand, navigation(), action("button.quiet", "Log out", logOut));
  fill(document.body, top, h("div.sheet", banners(), dueReminders(), main));
  document.body.className = "console";
  await start(PAGES);
  keepBeating();
}
