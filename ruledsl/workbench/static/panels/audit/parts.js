// What the audit's list and forms share.

import { button } from "../../controls.js";
import { h } from "../../dom.js";

const CONTEXT = 24;

export function inContext(words, { start, end }) {
  const before = words.slice(start - CONTEXT, start);
  const after = words.slice(end, end + CONTEXT);
  return [
    h("span", { class: "audit-context" }, start > CONTEXT ? before.replace(/^\S*\s/, "…") : before),
    h("strong", {}, words.slice(start, end)),
    h("span", { class: "audit-context" }, end + CONTEXT < words.characters.length ? after.replace(/\s\S*$/, "…") : after),
  ];
}

export function fillsOf(slot) {
  return (Array.isArray(slot) ? slot : [slot]).filter((fill) => fill != null && fill !== "");
}

export function isNested(fill) {
  return fill?.type !== undefined && ("slots" in fill || !("value" in fill));
}

/** A copy that has its slots under `slots`, where gold may have them beside `type`. */
export function withSlots(template) {
  if (template.slots) return { ...template, slots: { ...template.slots } };
  const { type, optional, slots: _, ...slots } = template;
  return { type, optional, slots };
}

export function fillText(fill, words) {
  if (Array.isArray(fill)) return fill.map((each) => fillText(each, words)).join(" / ");
  if (fill === null || typeof fill !== "object") return String(fill ?? "");
  if (isNested(fill)) {
    return `${fill.type} (${slotTexts(fill, words).map(([name, text]) => `${name}: ${text}`).join("; ")})`;
  }
  if (fill.any_of?.length) return fillText([fill.value ?? [], fill.any_of].flat(), words);
  return String(fill.value ?? fill.text ?? (fill.end ? words.slice(fill.start, fill.end) : ""));
}

export function slotTexts(template, words) {
  return Object.entries(withSlots(template).slots)
    .map(([name, slot]) => [name, fillsOf(slot).map((fill) => fillText(fill, words)).join(", ")])
    .filter(([, text]) => text);
}

/** `read` gives the label, or throws what is wrong with it. */
export function form(title, children, { read, save, cancel }) {
  const fault = h("span", { class: "audit-fault", role: "alert" });
  const element = h(
    "form",
    { class: "audit-form", "aria-label": title },
    h(
      "div",
      { class: "audit-line audit-form-head" },
      h("h3", {}, title),
      fault,
      button("Save decision", null, { key: "Enter", type: "submit", class: "primary" }),
      button("Cancel", cancel, { key: "Esc" }),
    ),
    ...children,
  );
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    try {
      save(read());
    } catch (error) {
      fault.textContent = error.message;
    }
  });
  element.addEventListener("input", () => (fault.textContent = ""));
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    cancel();
  });
  return element;
}
