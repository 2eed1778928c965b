// Single keys, which work wherever nothing is being typed.

import { byId, h } from "./dom.js";
import { reporting, showDialog } from "./messages.js";

const keys = [];
const IN_THE_EDITOR = [
  ["Ctrl S", "Save"],
  ["Ctrl Space", "Complete"],
  ["F12", "Go to the definition"],
  ["Ctrl F", "Find and replace"],
  ["Ctrl /", "Comment lines out, or in"],
  ["Esc, Tab", "Leave the editor"],
];

/** Of those that share a key, the first whose `when` holds is run; with `isUrgent`, before the others. */
export const addKey = (key) => (key.isUrgent ? keys.unshift(key) : keys.push(key));

function showHelp() {
  const rows = [...keys.toSorted((a, b) => a.title.includes(":") - b.title.includes(":")).map(({ key, title }) => [key, title]), ...IN_THE_EDITOR.map(([key, title]) => [key, `Editor: ${title}`])];
  showDialog("Keyboard shortcuts", h("ul", { class: "keys" }, rows.map(([key, title]) => h("li", {}, h("span", {}, h("kbd", {}, key)), title))));
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.closest?.("input:not([type=checkbox]), textarea, select, [contenteditable], dialog");
  if (isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const found = keys.find(({ key, when }) => key === event.key && (when?.() ?? true));
  if (!found) return;
  event.preventDefault();
  reporting(found.run)(event);
});

addKey({ key: "?", title: "Show these keys", run: showHelp });
byId("help").addEventListener("click", showHelp);
