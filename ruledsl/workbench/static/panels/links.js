// A place in the rules, which opens in the editor.

import { bench } from "../bench.js";
import { h } from "../dom.js";

export function sourceLink({ file, line }, attributes = {}) {
  const open = (event) => (event.preventDefault(), bench.openSource(file, line)); // or a <summary> around it would fold
  return h("button", { class: "link", title: "Show in the editor", onclick: open, ...attributes }, `${file.replace("<ruledsl>/", "")}:${line}`);
}
