// The box's tools, as the agent describes them.

import { call } from "./api.js";

/** @type {ToolSummary[]} */
let known = [];

/** A page calls this before it shows a tool. While the agent is down, it gives those of last time. */
export async function loadTools() {
  known = await call("tools").catch(() => known);
  return known;
}

/** @type {(name: string) => string} */
export const toolTitle = (name) => known.find((tool) => tool.name === name)?.title ?? name;
