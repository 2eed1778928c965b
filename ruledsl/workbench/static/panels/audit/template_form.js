// Corrects or adds a template. A fill that is not touched stays as it was written, evidence and all.

import { button, field } from "../../controls.js";
import { h } from "../../dom.js";
import { onOneLine } from "../../wording.js";
import { fillText, fillsOf, form, isNested, withSlots } from "./parts.js";

export function templateForm(title, label, { words, templates, selection, save, cancel }) {
  const [type, typeList] = field("Type", label.type, Object.keys(templates));
  const [other] = field("Another slot", "");
  const holder = h("div", {});
  let editor;

  function show(template) {
    editor = slotsEditor(template, "");
    holder.replaceChildren(editor.element);
  }

  function slotsEditor(template, path) {
    const written = withSlots(template);
    const declared = templates[template.type] ?? [];
    const element = h("div", { class: "audit-slots" });
    const slots = new Map();

    function add(name) {
      const kind = declared.find((each) => each.name === name) ?? { name, is_many: true, choices: [] };
      slots.set(name, slotEditor(kind, written.slots[name], path + name));
      element.append(h("span", { class: "audit-slot-name" }, name), slots.get(name).element);
    }

    new Set([...declared.map((each) => each.name), ...Object.keys(written.slots)]).forEach(add);
    return {
      element,
      open(name) {
        if (!slots.has(name)) add(name);
        slots.get(name).element.querySelector("input")?.focus();
      },
      read() {
        const filled = [...slots].map(([name, slot]) => [name, slot.read()]).filter(([, slot]) => slot !== undefined);
        return { ...written, slots: Object.fromEntries(filled) };
      },
    };
  }

  function slotEditor(kind, slot, path) {
    const rows = new Set();
    const more = button("Add a fill", () => add(null).querySelector("input")?.focus(), {
      "aria-label": `Add a fill to ${path}`,
    });
    const element = h("div", { class: "audit-fills" }, more);

    function add(fill) {
      const nested = isNested(fill) ? fill : fill === null && kind.template ? { type: kind.template, slots: {} } : null;
      const row = nested ? nestedEditor(nested, path) : fillEditor(kind, fill, path);
      const remove = () => {
        rows.delete(row);
        line.remove();
        more.hidden = false;
        more.focus();
      };
      const line = h("div", { class: "audit-line" }, ...row.parts, button("Remove", remove, { "aria-label": `Remove ${path}` }));
      rows.add(row);
      more.before(line);
      more.hidden = !kind.is_many;
      return line;
    }

    fillsOf(slot).forEach(add);
    if (!rows.size && !kind.template) add(null); // templates may nest without end
    return {
      element,
      read() {
        const fills = [...rows].map((row) => row.read()).filter((fill) => fill !== null);
        return fills.length > 1 || (fills.length && (kind.is_many || Array.isArray(slot))) ? fills : fills[0];
      },
    };
  }

  function nestedEditor(template, path) {
    const { element, read } = slotsEditor(template, `${path}.`);
    return { parts: [element], read: () => (Object.keys(read().slots).length ? read() : null) };
  }

  function fillEditor(kind, fill, path) {
    const [input, list] = field(path, fillText(fill, words), kind.choices);
    let shown = input.value;
    const valueOf = (text) => (kind.kind === "number" && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text);

    function useSelection() {
      const extent = selection();
      if (!extent) return;
      shown = input.value = onOneLine(words.slice(extent.start, extent.end));
      fill = { value: valueOf(shown), ...extent };
      input.focus();
    }

    return {
      parts: [input, list, button("Use selection", useSelection, { "aria-label": `Use selection for ${path}` })],
      read: () => (input.value === shown ? fill : input.value.trim() ? { value: valueOf(input.value.trim()) } : null),
    };
  }

  function read() {
    const template = { ...editor.read(), type: type.value.trim() };
    if (!template.type) throw new Error("Give a type.");
    if (!Object.keys(template.slots).length && templates[template.type]?.length !== 0) throw new Error("Fill a slot.");
    return template;
  }

  function addSlot() {
    if (other.value.trim()) editor.open(other.value.trim());
    other.value = "";
  }

  type.addEventListener("input", () => show({ ...editor.read(), type: type.value.trim() }));
  other.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !other.value.trim()) return;
    event.preventDefault();
    addSlot();
  });
  show(label);
  const element = form(
    title,
    [
      h("div", { class: "audit-line" }, h("label", {}, "Type", type), typeList),
      holder,
      h("div", { class: "audit-line" }, h("label", {}, "Another slot", other), button("Add slot", addSlot)),
    ],
    { read, save, cancel },
  );

  function focus(part) {
    const input = (part !== "type" && holder.querySelector("input")) || type;
    input.focus();
    input.select();
  }

  return { element, focus };
}
