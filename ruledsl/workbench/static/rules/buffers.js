// The files that have been opened: each one's text on disk, and its text on this page.

import { call } from "../api.js";
import { emit, on } from "../state.js";

const STORED = "drafts";
const buffers = new Map(); // name -> {saved, version, readOnly, text}

const isEdited = (buffer) => buffer.text !== buffer.saved;
const edited = () => [...buffers].filter(([, buffer]) => isEdited(buffer));

export const drafts = () => Object.fromEntries(edited().map(([name, { text }]) => [name, text]));

/** The edited ones, but for those that may only be tried. */
export const unsaved = () => edited().flatMap(([name, { readOnly }]) => (readOnly ? [] : [name]));

export async function bufferOf(name) {
  if (!buffers.has(name)) {
    const file = await call("file", { name });
    if (!buffers.has(name)) buffers.set(name, { ...onDisk(file), text: file.text });
  }
  return buffers.get(name);
}

const onDisk = (file) => ({ saved: file.text, version: file.version, readOnly: file.read_only });

export function noteText(name, text) {
  buffers.get(name).text = text;
  emit("edit", name);
}

/** The file is now so on disk, or with null is gone. The page's text stays. */
export function noteDisk(name, file) {
  Object.assign(buffers.get(name), file ? onDisk(file) : { saved: null, version: null });
  emit("saved", name);
}

/** Takes over what other programs wrote to files that have no edits here, and gives their names. */
export async function reloadChanged() {
  const known = Object.fromEntries([...buffers].map(([name, { version }]) => [name, version]));
  const versions = await call("versions", { names: Object.keys(known) });
  const reloaded = [];
  for (const [name, version] of Object.entries(versions)) {
    const buffer = buffers.get(name);
    if (version === null || version === known[name] || isEdited(buffer)) continue;
    const file = await call("file", { name });
    if (isEdited(buffer) || buffer.version !== known[name]) continue;
    buffer.text = file.text;
    noteDisk(name, file);
    reloaded.push(name);
  }
  return reloaded;
}

// Edits outlast a reload. Each keeps the version that it began from, so a save still notices a change on disk.
for (const [name, buffer] of JSON.parse(sessionStorage.getItem(STORED) ?? "[]")) buffers.set(name, buffer);

function store() {
  try {
    sessionStorage.setItem(STORED, JSON.stringify(edited()));
  } catch {
    sessionStorage.removeItem(STORED); // too large; leaving the page still asks first
  }
}
on("edit", store);
on("saved", store);
window.addEventListener("beforeunload", (event) => unsaved().length && event.preventDefault());
