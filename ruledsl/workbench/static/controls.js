// Buttons and fields.

import { h } from "./dom.js";

let lastId = 0;

/** `key` is only shown on it. */
export const button = (title, onclick, { key, ...attributes } = {}) =>
  h("button", { type: "button", onclick, ...attributes }, title, key && h("kbd", { "aria-hidden": true }, key));

/** A text field, and the list of what it suggests. */
export function field(label, value, suggestions = []) {
  const id = `suggestions-${lastId++}`;
  const input = h("input", { type: "text", "aria-label": label, list: suggestions.length > 0 && id, autocomplete: "off", spellcheck: "false" });
  input.value = value;
  return [input, h("datalist", { id }, suggestions.map((each) => h("option", { value: each })))];
}

/** The field, and a row that has it with its label. */
export function labelledField(label, value, suggestions) {
  const [input, list] = field(label, value, suggestions);
  return [input, [h("label", {}, h("span", {}, label), input), list]];
}
