// Turns the selected text into an entry of a list.

import { call } from "../api.js";
import { bench } from "../bench.js";
import { labelledField } from "../controls.js";
import { showForm } from "../messages.js";
import { onOneLine } from "../wording.js";

let lastList = "";

async function addEntry({ text }) {
  const lists = await call("lists", { drafts: bench.drafts() });
  const [list, listRow] = labelledField("List", lastList, lists.map((each) => each.name));
  const [entry, entryRow] = labelledField("Entry", onOneLine(text));
  list.placeholder = "one of the lists, or a new name";
  showForm("Add to a list", [listRow, entryRow], "Add entry", async () => {
    const edit = await call("add-entry", { list: list.value, entry: entry.value, drafts: bench.drafts() });
    await bench.editSource(edit.file, edit.text, edit);
    lastList = list.value;
  });
}

bench.addSelectionAction({ id: "entry", title: "Add to a list", key: "l", run: addEntry });
