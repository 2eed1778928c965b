// Runs the rules again after each change. One request is out at a time, and the next takes whatever is newest.

import { call } from "./api.js";
import { byId, fill } from "./dom.js";
import { drafts } from "./rules/buffers.js";
import { emit, on, state } from "./state.js";
import { counted, number } from "./wording.js";

const PATIENCE_MS = 500;
let isRunning = false;
let isDue = false;

export async function run() {
  isDue = true;
  if (isRunning) return;
  isRunning = true;
  while (isDue) {
    isDue = false;
    await runOnce().catch((error) => showStatus(error.message, "error"));
  }
  isRunning = false;
}

async function runOnce() {
  const ask = { drafts: drafts(), index: state.document?.index ?? null, hidden: byId("show-hidden").checked };
  const started = performance.now();
  const slow = setTimeout(() => showStatus("Compiling…", "busy"), PATIENCE_MS);
  const answer = await call("run", ask).finally(() => clearTimeout(slow));
  emit("checked", { ...answer, drafts: ask.drafts });
  if (answer.index !== (state.document?.index ?? null)) return;
  const errors = answer.diagnostics.filter((each) => each.severity === "error").length;
  const warnings = answer.diagnostics.length - errors;
  document.body.classList.toggle("stale", errors > 0);
  if (errors) return showStatus(counted(errors, "error") + (state.run?.result ? "; showing earlier results" : ""), "error");
  state.run = answer;
  emit("run", answer);
  const time = `Updated in ${number(Math.round(performance.now() - started))} ms`;
  showStatus(warnings ? `${counted(warnings, "warning")}. ${time}` : time, warnings ? "warning" : "ok");
}

function showStatus(text, kind) {
  fill(byId("status"), text).className = kind;
}

for (const event of ["edit", "saved", "document"]) on(event, run);
byId("show-hidden").addEventListener("change", run);
on("connection", (isUp) => (byId("offline").hidden = isUp));
