// The rules' side of the page: the choice of file, the editor and the list of problems.

import { call } from "../api.js";
import { byId, fill, h, prose } from "../dom.js";
import { createEditor } from "../editor/editor.js";
import { notify, reporting } from "../messages.js";
import { cuttable } from "../offsets.js";
import { emit, on } from "../state.js";
import { counted } from "../wording.js";
import { bufferOf, drafts, noteText, reloadChanged, unsaved } from "./buffers.js";
import { saveAll } from "./saving.js";

const POLL_MS = 1500;
const MOST_PROBLEMS = 50;
let shown = null;
let files = [];
let checked = { diagnostics: [], drafts: {} }; // the latest answer, and the texts that it is about

const askAt = (name) => (file, offset, text) => call(name, { name: file, offset, text, drafts: drafts() });
const save = reporting(() => saveAll(editSource));
const editor = createEditor(byId("editor"), {
  onChange: noteText,
  onSave: save,
  complete: (name, text, offset) => askAt("complete")(name, offset, text).catch(() => []),
  hover: (name, offset) => askAt("hover")(name, offset).catch(() => null),
  definition: reporting(async (name, offset) => {
    const found = await askAt("definition")(name, offset);
    if (found) await openSource(found.file, found.line);
  }),
});

export async function openSource(name, line) {
  const buffer = await bufferOf(name);
  editor.open(name, buffer.text);
  shown = name;
  sessionStorage.setItem("file", name);
  fill(byId("read-only"), buffer.readOnly && prose(buffer.readOnly)).hidden = !buffer.readOnly;
  byId("format").disabled = !name.endsWith(".rules");
  showFiles();
  markProblems();
  if (line) editor.showLine(line);
}

export async function editSource(name, text, { line } = {}) {
  await openSource(name);
  editor.replace(name, text);
  if (line) editor.showLine(line);
}

function showFiles() {
  const edits = drafts();
  const names = new Set([...files.map((each) => each.name), ...Object.keys(edits), shown].filter(Boolean));
  const option = (name) => h("option", { value: name, selected: name === shown }, name.replace("<ruledsl>/", ""), name in edits && " •");
  const group = (label, isShipped) => {
    const members = [...names].filter((name) => name.startsWith("<ruledsl>/") === isShipped);
    return members.length > 0 && h("optgroup", { label }, members.map(option));
  };
  const content = JSON.stringify([[...names], Object.keys(edits), shown]);
  if (byId("file").dataset.content !== content) fill(byId("file"), group("Project", false), group("Shipped", true)).dataset.content = content;
  const count = unsaved().length;
  fill(byId("unsaved"), count > 0 && (count > 1 ? `${counted(count, "file")} unsaved` : "Unsaved"));
  byId("save").disabled = count === 0;
  byId("revert").hidden = !(shown in edits);
}

const isCurrent = (name) => checked.drafts[name] === drafts()[name];

function markProblems() {
  const own = checked.diagnostics.filter((each) => each.file === shown);
  if (isCurrent(shown)) editor.setDiagnostics(shown, own.map((each) => ({ ...each, replacement: each.fix })));
}

async function applyFix({ file, start, end, line, fix }) {
  const text = cuttable((await bufferOf(file)).text);
  if (isCurrent(file)) await editSource(file, text.slice(0, start) + fix + text.slice(end), { line });
}

function problemRow(problem) {
  const open = reporting(async () => (await openSource(problem.file, problem.line), editor.focus()));
  return h(
    "li",
    { class: problem.severity },
    h("span", {}, h("strong", {}, prose(problem.message)), " ", h("span", { class: "muted" }, prose(problem.help))),
    problem.fix !== null && h("button", { onclick: reporting(() => applyFix(problem)) }, "Fix"),
    h("button", { class: "link", onclick: open }, `${problem.file}:${problem.line}`),
  );
}

on("checked", (answer) => {
  checked = answer;
  files = answer.files;
  const problems = answer.diagnostics.toSorted((a, b) => a.severity.localeCompare(b.severity));
  fill(byId("problems"), problems.slice(0, MOST_PROBLEMS).map(problemRow));
  showFiles();
  markProblems();
});
on("edit", showFiles);
on("saved", showFiles);

byId("file").addEventListener("change", reporting((event) => openSource(event.target.value)));
byId("save").addEventListener("click", save);
byId("format").addEventListener("click", reporting(async () => {
  const [name, text] = [shown, editor.text(shown)];
  const formatted = await call("format", { name, text });
  if (editor.text(name) === text) editor.replace(name, formatted.text);
}));
byId("revert").addEventListener("click", reporting(async () => {
  editor.replace(shown, (await bufferOf(shown)).saved ?? "");
  notify("Undo in the editor brings your edits back.");
}));
document.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  save();
});

// Files that were never opened here count too, since they change the results.
let versionsSeen = null;
async function watchDisk() {
  try {
    const reloaded = await reloadChanged();
    if (reloaded.includes(shown)) await openSource(shown);
    const versions = await call("versions", { names: files.filter((each) => !each.is_shipped).map((each) => each.name) });
    if (Object.entries(versionsSeen ?? {}).some(([name, version]) => name in versions && versions[name] !== version)) emit("saved");
    versionsSeen = versions;
  } catch {
    // A lost server is shown at the top of the page.
  }
  setTimeout(watchDisk, POLL_MS);
}
setTimeout(watchDisk, POLL_MS);
