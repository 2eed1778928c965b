// All that a panel needs of the page.
//
// `project`, `document`, `selection` ({start, end, text}) and `run` (the latest answer for rules without errors) may be
// null. The events are "document", "run", "edit", "saved", "selection", "pick" and "gold". Offsets count code points.

import { openDocument } from "./document/choosing.js";
import { pointOut, setMarks } from "./document/layers.js";
import { addSelectionAction } from "./document/selection.js";
import { addKey } from "./keys.js";
import { notify, reporting } from "./messages.js";
import { bufferOf, drafts } from "./rules/buffers.js";
import { editSource, openSource } from "./rules/pane.js";
import { emit, on, state } from "./state.js";
import { addPanel } from "./tabs.js";

export const bench = Object.assign(state, {
  on,
  emit,
  drafts,
  textOf: async (name) => (await bufferOf(name)).text,
  editSource,
  openSource: reporting(openSource),
  openDocument: reporting(openDocument),
  setMarks,
  pointOut,
  addPanel,
  addSelectionAction,
  addKey,
  notify,
});
