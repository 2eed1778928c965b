// The content of a tooltip: a title and some lines, all plain text.

import { h } from "../dom.js";

export const card = (title, lines) => h("div", { class: "cm-card" }, [title, ...lines].map((text) => h("div", {}, text)));
