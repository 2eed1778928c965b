// Corrects or adds a span: its type, and its extent by typing, by the word, or from the selection.

import { button, field } from "../../controls.js";
import { h } from "../../dom.js";
import { onOneLine } from "../../wording.js";
import { form, inContext } from "./parts.js";

/** `label` lacks an extent if the span is new, and then typed words are looked for from `near` on. */
export function spanForm(title, label, { words, types, near, selection, preview, save, cancel }) {
  let extent = null;
  let places = [];
  const [type, typeList] = field("Type", label.type, types);
  const [text] = field("Text", "");
  const count = h("span", { class: "audit-context", role: "status" });
  const shown = h("div", { class: "audit-extent", tabindex: "0", role: "group", "aria-label": "Boundaries" });

  function show(next, isTyped = false) {
    extent = next;
    if (!isTyped) {
      text.value = next ? onOneLine(words.slice(next.start, next.end)) : "";
      places = words.find(text.value);
    }
    const number = places.findIndex((each) => each.start === next?.start) + 1;
    count.textContent = number && places.length > 1 ? `place ${number} of ${places.length} (↑ ↓)` : "";
    const hint = text.value.trim() ? "These words are not in the document." : "Type the words, or select them.";
    shown.replaceChildren(...(next ? inContext(words, next) : [h("span", { class: "audit-context" }, hint)]));
    preview(next ? [next] : []);
  }

  const move = (edge, step) => extent && show(words.moved(extent, edge, step));
  const useSelection = () => selection() && show(selection());

  text.addEventListener("input", () => {
    places = words.find(text.value);
    show(places.find((each) => each.end > near) ?? places[0] ?? null, true);
  });
  text.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step || !places.length) return;
    event.preventDefault();
    show(places.at((places.findIndex((each) => each.start === extent?.start) + step) % places.length), true);
  });
  shown.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (step) move(event.shiftKey ? "start" : "end", step);
    else if (event.key === "Enter") element.requestSubmit();
    else if (event.key === "s") useSelection();
    else if (event.key === "t") focusOn(type);
    else return;
    event.preventDefault();
    event.stopPropagation();
  });

  function read() {
    if (!extent) throw new Error("Give words that are in the document.");
    if (!type.value.trim()) throw new Error("Give a type.");
    const known = types.find((each) => each.toLowerCase() === type.value.trim().toLowerCase());
    const name = types.includes(type.value) ? type.value : (known ?? type.value.trim());
    return { ...label, type: name, ...extent, text: words.slice(extent.start, extent.end) };
  }

  const element = form(
    title,
    [
      h("div", { class: "audit-line" }, h("label", {}, "Text", text), count, h("label", {}, "Type", type), typeList),
      shown,
      h(
        "div",
        { class: "audit-line" },
        button("Start earlier", () => move("start", -1), { key: "⇧←" }),
        button("Start later", () => move("start", 1), { key: "⇧→" }),
        button("End earlier", () => move("end", -1), { key: "←" }),
        button("End later", () => move("end", 1), { key: "→" }),
        button("Use selection", useSelection, { key: "s" }),
      ),
    ],
    { read, save, cancel },
  );
  show(label.end ? { start: label.start, end: label.end } : null);
  return { element, focus: (part) => focusOn({ type, text, extent: shown }[part]) };
}

function focusOn(element) {
  element.focus();
  element.select?.();
}
