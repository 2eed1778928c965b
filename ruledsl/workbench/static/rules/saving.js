// Saves edits, and asks what to do about a file that another program has changed meanwhile.

import { call } from "../api.js";
import { h } from "../dom.js";
import { notify, showDialog } from "../messages.js";
import { bufferOf, noteDisk, unsaved } from "./buffers.js";

const [CANCEL, THEIRS, MINE] = ["Cancel", "Load the version on disk", "Overwrite it with mine"];
let queue = Promise.resolve(); // so that a second save quotes the version that the first one made

/** `setText(name, text)` makes an edit that can be undone. */
export function saveAll(setText) {
  const saveEach = async () => {
    for (const name of unsaved()) await save(name, setText);
  };
  return (queue = queue.then(saveEach, saveEach));
}

async function save(name, setText, version) {
  const buffer = await bufferOf(name);
  try {
    noteDisk(name, await call("save", { name, text: buffer.text, version: version === undefined ? buffer.version : version }));
    notify(`Saved ${name}`);
  } catch (error) {
    if (error.status !== 409) throw error;
    const { disk } = error.answer;
    const choice = await askAboutConflict(name, buffer.text, disk);
    if (choice === MINE) await save(name, setText, disk?.version ?? null);
    if (choice !== THEIRS) return;
    noteDisk(name, disk);
    await setText(name, disk.text);
    notify("Undo in the editor brings your version back.");
  }
}

function askAboutConflict(name, mine, disk) {
  const side = (title, text, other) => {
    const others = new Set(other.split("\n"));
    return h("section", {}, h("h3", {}, title), h("pre", { tabindex: 0 }, text.split("\n").map((line) => h("span", { class: !others.has(line) && "differs" }, `${line}\n`))));
  };
  const content = [
    h("p", {}, `${name} was ${disk ? "changed" : "removed"} on disk after you opened it, so it has not been saved.`),
    disk && h("div", { class: "versions" }, side("On disk", disk.text, mine), side("Yours", mine, disk.text)),
  ];
  const dialog = showDialog("The file changed on disk", content, disk ? [CANCEL, THEIRS, MINE] : [CANCEL, MINE]);
  for (const text of dialog.querySelectorAll("pre")) text.querySelector(".differs")?.scrollIntoView({ block: "center" });
  return dialog.closed;
}
