// Shows what the gateway has observed, with its gaps.

import { attempt, call, h, moment, section, show } from "./page.js";

/** @typedef {{day: string, observed: number, reachable: number, unknown: number}} Daily */

/** @type {(titles: string[], rows: (string | number)[][]) => HTMLElement} */
const table = (titles, rows) =>
  h(
    "table",
    h(
      "tr",
      titles.map((it) => h("th", it)),
    ),
    rows.map((row) =>
      h(
        "tr",
        row.map((it) => h("td", `${it}`)),
      ),
    ),
  );

await attempt(async () => {
  const it = await call("/v1/availability");
  const [latest] = it.samples;
  /** @type {(day: Daily) => (string | number)[]} */
  const row = ({ day, observed, reachable, unknown }) => [
    day,
    reachable,
    observed - reachable,
    unknown,
  ];
  const today = {
    day: "Last 24 h",
    observed: it.observed_24h,
    reachable: it.reachable_24h,
    unknown: it.unknown_24h,
  };
  const now =
    latest && `${latest.reachable ? "Reachable" : "Not reachable"} at ${moment(latest.at)}.`;
  show(
    section(
      "Latest",
      h("p", now || "Nothing has been observed yet."),
      h("p", "Network ", h("code", it.network)),
    ),
    section(
      "Minutes",
      table(["Day (UTC)", "Up", "Down", "Unknown"], [today, ...it.daily].map(row)),
    ),
  );
});
