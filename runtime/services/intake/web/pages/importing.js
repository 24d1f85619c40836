// Takes dropped or chosen files into a folder, one at a time, and says what came of each.

import { address, upload } from "../api.js";
import { fill, h } from "../dom.js";
import { action } from "../forms.js";
import { badge, item, sourceLink, trouble } from "../parts.js";
import { capital, count, prose, within } from "../words.js";

/** As the box has it. A larger file is refused before it is sent. */
const LARGEST_MIB = 64;

/** @typedef {[string, File]} Offered */

/** @type {(entry: FileSystemEntry) => Promise<Offered[]>} */
async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const leaf = /** @type {FileSystemFileEntry} */ (entry);
    return [[entry.fullPath.slice(1), await new Promise((got, failed) => leaf.file(got, failed))]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const all = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((got, failed) => reader.readEntries(got, failed));
    if (!batch.length) return all;
    all.push(...(await Promise.all(batch.map(filesUnder))).flat());
  }
}

/** @type {(added: Added) => Part} */
function outcome({ path, status, reason, invoices, left_out, beside, error }) {
  const words = [
    status === "duplicate" && "The vault already has it. ",
    invoices > 0 && `${count(invoices, "invoice")}. `,
    error ? trouble(error) : reason && [prose(capital(reason)), ". "],
    beside && `A different file is named ${beside}, so this one has a new name. `,
    left_out.map((it) => h("div", "Left out: ", prose(it))),
  ];
  const kept = left_out.length ? badge("warn", "Needs a look") : badge("good", capital(status));
  const mark = status === "unreadable" ? badge("bad", "Not read") : kept;
  return item(status === "unreadable" ? path : sourceLink({ path }, path), words, mark);
}

// These outlive the page, since an import goes on while the owner looks elsewhere.
const [results, tally] = [h("ul.items"), h("p", { role: "status" })];
let [queue, offered, ended, changed] = [Promise.resolve(), 0, 0, async () => {}];
addEventListener("beforeunload", (event) => ended < offered && event.preventDefault());

const sayHowFar = () => fill(tally, `${ended} of ${count(offered, "file")} handled`);

/** @type {(file: Offered) => Promise<void>} */
async function send([path, file]) {
  const progress = h("progress", { value: 0, "aria-label": path });
  const row = item(path, progress);
  results.prepend(row);
  try {
    if (file.size > LARGEST_MIB << 20) {
      throw { message: `the file is larger than ${LARGEST_MIB} MiB`, next_step: "Split it." };
    }
    const route = address("documents", { path, replace: "false" });
    row.replaceWith(/** @type {Node} */ (outcome(await upload(route, file, progress))));
  } catch (error) {
    const again = action(
      "button",
      "Try again",
      () => (failed.remove(), take("", [[path, file]])),
      path,
    );
    const failed = item(path, trouble(error), again);
    row.replaceWith(failed);
  }
  if (ended + 1 === offered) await changed().catch(() => {});
  ended += 1;
  sayHowFar();
}

/** @type {(folder: string, files: Offered[]) => void} */
function take(folder, files) {
  offered += files.length;
  sayHowFar();
  files.forEach(([name, file]) => (queue = queue.then(() => send([within(folder, name), file]))));
}

/** @type {(folder: string, redraw: () => Promise<void>, signal: AbortSignal) => Part} */
export function importer(folder, redraw, signal) {
  changed = redraw;
  const report = h("div.card.imports", tally, results);
  const clear = () => {
    if (ended < offered)
      throw { message: "files are still on their way", next_step: "Wait for them." };
    [offered, ended] = [0, 0];
    [tally, results].forEach((it) => fill(it));
  };
  report.append(h("div.row", action("button.quiet", "Clear this list", clear)));

  const picker = h("input", { type: "file", multiple: true, hidden: true });
  picker.onchange = () => {
    take(
      folder,
      Array.from(picker.files ?? [], (file) => [file.name, file]),
    );
    picker.value = "";
  };
  const zone = h(
    "div.drop",
    h("p", "Drop files or folders here, or"),
    picker,
    action("button.primary", "Choose files", () => picker.click()),
  );
  /** @type {(event: DragEvent) => void} */
  const hover = (event) => {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
  };
  /** @type {(event: DragEvent) => Promise<void>} */
  const drop = async (event) => {
    hover(event);
    const each = Array.from(event.dataTransfer?.items ?? [], (it) => {
      const [entry, file] = [it.webkitGetAsEntry(), it.getAsFile()];
      return entry ? filesUnder(entry) : /** @type {Offered[]} */ (file ? [[file.name, file]] : []);
    });
    await Promise.all(each).then(
      (all) => take(folder, all.flat()),
      (error) => fill(tally, trouble(error)),
    );
  };
  addEventListener("dragover", hover, { signal });
  addEventListener("dragleave", hover, { signal });
  addEventListener("drop", drop, { signal });
  return h("div.stack", zone, report);
}
