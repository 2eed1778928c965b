// The panels under the document.

import { byId, h } from "./dom.js";
import { addKey } from "./keys.js";

const panels = [];
let shown = null;

function show(panel) {
  if (panel === shown) return;
  const earlier = shown;
  shown = panel;
  for (const each of panels) {
    each.holder.hidden = each !== panel;
    each.tab.setAttribute("aria-selected", each === panel);
    each.tab.tabIndex = each === panel ? 0 : -1;
  }
  earlier?.onHide?.();
  panel.onShow?.();
}

export function addPanel({ id, title, element, onShow, onHide }) {
  const badge = h("span", { class: "badge", "aria-hidden": true });
  const tab = h("button", { role: "tab", id: `tab-${id}`, "aria-controls": `panel-${id}`, "aria-selected": false, tabindex: -1 }, title, badge);
  const holder = h("div", { role: "tabpanel", id: `panel-${id}`, "aria-labelledby": tab.id, hidden: true }, element);
  const panel = { tab, holder, onShow, onHide };
  tab.addEventListener("click", () => show(panel));
  byId("tabs").append(tab);
  byId("panels").append(holder);
  if (panels.push(panel) < 10) addKey({ key: String(panels.length), title: `Show ${title}`, run: () => show(panel) });
  if (!shown) show(panel);
  return { show: () => show(panel), isShown: () => shown === panel, setBadge: (text) => (badge.textContent = text || "") };
}

byId("tabs").addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step) return;
  show(panels.at((panels.indexOf(shown) + step) % panels.length));
  shown.tab.focus();
});
