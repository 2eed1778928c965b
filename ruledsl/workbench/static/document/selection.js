// The selected text, and the menu of what can be done with it.

import { button } from "../controls.js";
import { byId } from "../dom.js";
import { addKey } from "../keys.js";
import { reporting } from "../messages.js";
import { emit, on, state } from "../state.js";
import { selectedExtent, textBetween } from "./text.js";

const menu = byId("selection-menu");
let isDragging = false;

export function addSelectionAction({ title, key, run }) {
  const act = reporting(() => {
    menu.hidden = true;
    return run(state.selection);
  });
  menu.append(button(title, act, { key }));
  if (key) addKey({ key, title: `Selection: ${title}`, when: () => !menu.hidden, run: act, isUrgent: true });
}

function withoutOuterSpace({ start, end }) {
  const whole = textBetween(start, end);
  const text = whole.trim();
  start += whole.length - whole.trimStart().length;
  return text ? { start, end: start + [...text].length, text } : null;
}

function noteSelection() {
  const extent = selectedExtent();
  const selection = extent && withoutOuterSpace(extent);
  if (JSON.stringify(selection) === JSON.stringify(state.selection)) return;
  state.selection = selection;
  emit("selection", selection);
  placeMenu();
}

function placeMenu() {
  menu.hidden = !state.selection || isDragging || getSelection().isCollapsed;
  if (menu.hidden) return;
  const [selected, frame] = [getSelection().getRangeAt(0).getBoundingClientRect(), byId("text").getBoundingClientRect()];
  const left = Math.min(selected.left, frame.right - menu.offsetWidth - 8);
  menu.style.left = `${Math.max(8, left)}px`;
  menu.style.top = `${Math.max(frame.top, Math.min(selected.bottom, frame.bottom)) + 6}px`;
}

document.addEventListener("selectionchange", noteSelection);
byId("text").addEventListener("pointerdown", () => (isDragging = true));
document.addEventListener("pointerup", () => {
  if (!isDragging) return;
  isDragging = false;
  noteSelection();
  placeMenu();
});
byId("text").addEventListener("scroll", () => menu.hidden || placeMenu());
menu.addEventListener("mousedown", (event) => event.preventDefault()); // which would end the selection
on("document", noteSelection);
addKey({ key: "Escape", title: "End the selection", when: () => state.selection, run: () => getSelection().empty() });
