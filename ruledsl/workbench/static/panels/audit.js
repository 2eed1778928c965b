// The Audit panel: goes through a document's results, by key or by button.

import { bench } from "../bench.js";
import { button } from "../controls.js";
import { addStyles, h } from "../dom.js";
import { number } from "../wording.js";
import { Auditor } from "./audit/auditor.js";
import { decisionMarks, rows } from "./audit/list.js";
import { spanForm } from "./audit/span_form.js";
import { templateForm } from "./audit/template_form.js";
import { Words } from "./audit/words.js";

addStyles(new URL("audit.css", import.meta.url));

const auditor = new Auditor(render);
let isShown = false;
let words = new Words("");
let selection = null; // the last one, since a click in a form ends it
let lastType = "";
let dialog = null; // what stands in for the list: {element, index}
let pointedAt = "";

const hasItem = () => Boolean(auditor.current);
const COMMANDS = [
  { key: "a", title: "Accept", can: hasItem, run: () => auditor.judge("accepted") },
  { key: "r", title: "Reject", can: hasItem, run: () => auditor.judge("rejected") },
  { key: "c", title: "Correct", can: hasItem, run: () => correct("extent") },
  { key: "k", title: "Previous item", short: "Previous", can: hasItem, run: () => auditor.move(-1) },
  { key: "j", title: "Next item", short: "Next", can: hasItem, run: () => auditor.move(1) },
  { key: "s", title: "Add span", run: addSpan },
  { key: "m", title: "Add template", run: addTemplate },
  { key: "u", title: "Undo", can: () => auditor.canUndo, run: () => auditor.undo() },
  { key: "A", title: "Accept the rest", can: () => auditor.pending.length > 0, run: () => auditor.acceptRest() },
  { key: "f", title: "Finish document", run: finish },
];
const KEYS_ONLY = [
  { key: "y", title: "Change the type", can: hasItem, run: () => correct("type") },
  { key: "x", title: "Withdraw the decision", can: hasItem, run: () => auditor.judge("pending") },
  { key: "g", title: "Go to the next unfinished document", run: () => auditor.nextDocument() },
];

const perform = ({ can, run }) => auditor.act(() => !dialog && (!can || can()) && run());
const buttons = COMMANDS.map((command) =>
  button(command.short ?? command.title, () => (perform(command), list.focus()), {
    key: command.key,
    "aria-label": command.title,
    "aria-keyshortcuts": command.key === "A" ? "Shift+A" : command.key,
    class: command.key === "f" ? "primary" : "",
  }),
);
const toolbar = h("div", { class: "audit-line audit-tools", role: "group", "aria-label": "Decisions" }, ...buttons);
const notices = h("div", { class: "audit-notices" });
const list = h("div", { class: "audit-list", role: "listbox", tabindex: "0", "aria-label": "Items to audit" });
const empty = h("p", { class: "empty" }, "The rules find nothing here. Add what they missed, then finish the document.");
const stage = h("div", { class: "audit-stage" });
const status = h("div", { class: "audit-line audit-status", role: "status" });
const element = h("div", { class: "audit" }, toolbar, notices, stage, empty, list, status);

function correct(part) {
  const item = auditor.current;
  edit(item.part === "annotations" ? "Correct the span" : "Correct the template", item.part, item.label, item, part);
}

function addSpan() {
  const label = { type: lastType || auditor.audit.types[0] || "", ...(bench.selection && selection) };
  edit("Add a span", "annotations", label, null, label.end ? "type" : "text");
}

function addTemplate() {
  const types = Object.keys(auditor.audit.templates);
  edit("Add a template", "templates", { type: types[0] ?? "", slots: {} }, null, types.length === 1 ? "slots" : "type");
}

function edit(title, part, label, old, focused) {
  const form = (part === "annotations" ? spanForm : templateForm)(title, label, {
    words,
    types: auditor.audit.types,
    templates: auditor.audit.templates,
    near: auditor.current?.extents[0]?.[0] ?? 0,
    selection: () => selection ?? (bench.notify("Select some of the document's text first."), null),
    preview: pointAt,
    cancel: close,
    save(corrected) {
      if (part === "annotations") lastType = corrected.type;
      close();
      auditor.act(() =>
        auditor.put(part, corrected, old).catch((error) => {
          open(form.element); // so that what was typed is not lost
          throw error;
        }),
      );
    },
  });
  open(form.element);
  form.focus(focused);
}

/** A finished document is complete gold, so nothing in it may stay unjudged. */
function finish() {
  const count = auditor.pending.length;
  if (!count) return auditor.finish();
  const choose = (verdict) => (close(), auditor.act(() => auditor.finish(verdict)));
  const question = h(
    "div",
    { class: "audit-form", role: "group", "aria-label": "Results without a decision" },
    h("h3", {}, count === 1 ? "1 result has no decision yet" : `${count} results have no decision yet`),
    h(
      "div",
      { class: "audit-line" },
      button("Accept them and finish", () => choose("accepted"), { key: "Enter", class: "primary" }),
      button("Reject them and finish", () => choose("rejected")),
      button("Cancel", close, { key: "Esc" }),
    ),
  );
  question.addEventListener("keydown", (event) => event.key === "Escape" && close());
  open(question);
  question.querySelector("button").focus();
}

function open(content) {
  dialog = { index: auditor.audit.index };
  stage.replaceChildren(content);
  render();
}

function close() {
  dialog = null;
  stage.replaceChildren();
  render();
  list.focus();
}

function pointAt(extents) {
  bench.setMarks("audit-current", extents.map((each) => ({ ...each, className: "audit-current" })));
  const place = JSON.stringify([bench.document?.index, extents]);
  if (place !== pointedAt) {
    requestAnimationFrame(() => document.querySelector(".audit-current")?.scrollIntoView({ block: "nearest" }));
  }
  pointedAt = place;
}

function render() {
  const { audit, current } = auditor;
  if (audit && words.text !== auditor.document.text) words = new Words(auditor.document.text);
  if (dialog && dialog.index !== audit?.index) return close();
  toolbar.hidden = list.hidden = Boolean(dialog);
  empty.hidden = !audit || Boolean(dialog || current);
  COMMANDS.forEach(({ can }, number) => (buttons[number].disabled = !audit || (can ? !can() : false)));
  notices.replaceChildren(...noticesOf(audit));
  status.replaceChildren(...(audit ? statusOf(audit) : []));
  list.replaceChildren(...rows(auditor, words));
  if (current) list.setAttribute("aria-activedescendant", `audit-item-${auditor.cursor}`);
  else list.removeAttribute("aria-activedescendant");
  const isMarked = isShown && audit?.index === bench.document?.index;
  bench.setMarks("audit", isMarked ? decisionMarks(auditor) : []);
  if (!dialog || !isMarked) pointAt(isMarked && current ? current.extents.map(([start, end]) => ({ start, end })) : []);
  list.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
}

function* noticesOf(audit) {
  if (auditor.error) yield h("p", { class: "audit-fault", role: "alert" }, auditor.error);
  if (audit?.note) yield h("p", {}, audit.note);
  if (audit?.outdated) {
    const message = `The text has changed since it was audited. The decisions on the earlier text (${audit.outdated}) are kept. `;
    yield h("p", {}, message, button("Move them to this text", () => auditor.act(() => auditor.carryOver())));
  }
}

function* statusOf({ items, is_finished, finished_documents, documents, file }) {
  const judged = items.length - auditor.pending.length;
  yield h("progress", { max: String(items.length || 1), value: String(judged), "aria-label": "Items judged" });
  yield h("span", {}, `${judged} of ${items.length} judged${is_finished ? ", finished" : ""}`);
  if (is_finished) yield button("Reopen", () => auditor.act(() => auditor.reopen()));
  const total = `${number(finished_documents)} of ${number(documents)} documents finished`;
  yield h("span", { class: "audit-total" }, total);
  yield h("span", { class: "audit-context", title: file }, `in ${file.split(/[\\/]/).at(-1)}`);
}

list.addEventListener("click", (event) => {
  const number = event.target.closest("[role=option]")?.dataset.number;
  if (number) auditor.act(() => (auditor.cursor = Number(number)));
});
list.addEventListener("keydown", (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity }[event.key];
  if (!step) return;
  event.preventDefault();
  auditor.act(() => auditor.move(step));
});

const panel = bench.addPanel({
  id: "audit",
  title: "Audit",
  element,
  onShow() {
    isShown = bench.isAuditing = true;
    auditor.reload();
  },
  onHide() {
    isShown = bench.isAuditing = false;
    render();
  },
});
for (const command of [...COMMANDS, ...KEYS_ONLY]) {
  bench.addKey({ key: command.key, title: `Audit: ${command.title}`, when: () => isShown, run: () => perform(command) });
}
bench.addSelectionAction({
  id: "audit-add",
  title: "Add as a span",
  run() {
    const extent = selection;
    panel.show();
    auditor.act(() => edit("Add a span", "annotations", { type: lastType || auditor.audit.types[0] || "", ...extent }, null, "type"));
  },
});
bench.on("document", () => {
  selection = null;
  render();
  if (isShown) auditor.reload();
});
bench.on("run", () => isShown && auditor.reload());
bench.on("gold", (source) => isShown && source !== auditor && auditor.reload());
bench.on("selection", () => (selection = bench.selection ? { start: bench.selection.start, end: bench.selection.end } : selection));
bench.on("pick", ({ name: type, start, end }) => {
  if (isShown) auditor.act(() => auditor.point({ part: "annotations", label: { type, start, end } }));
});
window.addEventListener("focus", () => isShown && auditor.reload());
