// Which document is shown: stepping through them, and the list to choose from.

import { call, latestOnly } from "../api.js";
import { byId, fill, h } from "../dom.js";
import { addKey } from "../keys.js";
import { reporting, showDialog } from "../messages.js";
import { emit, on, state } from "../state.js";
import { counted, number } from "../wording.js";
import { pointOut } from "./layers.js";
import { showText } from "./text.js";

const PAGE = 50;
const POLL_MS = 400;
const fetchDocument = latestOnly((index) => call("document", { index }));
let wanted = 0; // ahead of the one that is shown, while keys are held down
let corpus = { total: 0, is_complete: false, unreadable_count: 0 };

export async function openDocument(index, extent) {
  wanted = index;
  const opened = await fetchDocument(index);
  if (!opened) return;
  if (index !== state.document?.index) {
    state.document = opened;
    state.run = state.run && { ...state.run, index, result: null, error: null };
    history.replaceState(null, "", `#${index + 1}`);
    showText(opened.text);
    showPosition();
    emit("document", opened);
  }
  if (extent?.end > extent?.start) pointOut([extent]);
}

/** Opens the document that the address names, and keeps count while the others are being read. */
export async function watchCorpus() {
  corpus = await call("documents", { limit: 0 });
  state.project.documents = corpus.total;
  const asked = Math.max(0, parseInt(location.hash.slice(1)) - 1 || 0);
  if (!state.document && corpus.total && (asked < corpus.total || corpus.is_complete)) await openDocument(Math.min(asked, corpus.total - 1));
  showPosition();
  if (!corpus.is_complete) setTimeout(reporting(watchCorpus), POLL_MS);
}

function showPosition() {
  const { index = -1, id = corpus.is_complete ? "No documents" : "Reading…", place } = state.document ?? {};
  fill(byId("choose"), String(id)).title = place ?? "";
  const total = number(corpus.total) + (corpus.is_complete ? "" : "…");
  const unreadable = corpus.unreadable_count > 0 && h("span", { class: "warning" }, `, ${number(corpus.unreadable_count)} unreadable`);
  fill(byId("position"), `${number(index + 1)} of ${total}`, unreadable);
  byId("previous").disabled = index <= 0;
  byId("next").disabled = index >= corpus.total - 1;
}

function showFault() {
  const fault = state.document?.error ?? state.run?.error;
  fill(byId("document-fault"), fault).hidden = !fault;
}

function choose() {
  const query = h("input", { type: "search", "aria-label": "Filter documents", placeholder: "Part of an id, or of the text" });
  const [list, foot, faults] = [h("div", { class: "documents" }), h("div", { class: "row muted" }), h("div")];
  const fetchPage = latestOnly((offset) => call("documents", { query: query.value, offset, limit: PAGE }));
  const row = ({ index, id, preview }) =>
    h("button", { "aria-current": index === state.document?.index, onclick: reporting(() => (dialog.close(), openDocument(index))) }, h("strong", {}, String(id)), h("span", {}, preview));
  let timer;
  const show = reporting(async (offset) => {
    clearTimeout(timer);
    const page = await fetchPage(offset);
    if (!page) return;
    const turn = (title, to) => h("button", { disabled: to < 0 || to >= page.matching, onclick: () => ((list.scrollTop = 0), show(to)) }, title);
    const range = page.matching > PAGE ? `${number(offset + 1)}–${number(offset + page.items.length)} of ` : "";
    const content = JSON.stringify(page.items);
    if (list.dataset.content !== content) fill(list, page.items.map(row)).dataset.content = content;
    fill(foot, range, counted(page.matching, "document"), !page.is_complete && " so far", h("span", { class: "end" }), turn("Earlier", offset - PAGE), turn("Later", offset + PAGE));
    const messages = [...page.unreadable, ...page.warnings];
    if (messages.length !== faults.querySelectorAll("li").length) {
      fill(faults, h("details", {}, h("summary", { class: "warning" }, `${counted(messages.length, "message")} from reading`), h("ul", {}, messages.map((each) => h("li", {}, each)))));
    }
    if (!page.is_complete && dialog.open) timer = setTimeout(show, POLL_MS, offset);
  });
  const dialog = showDialog("Documents", [query, list, foot, faults]);
  query.addEventListener("input", () => show(0));
  dialog.addEventListener("keydown", (event) => {
    const stops = [query, ...list.children];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(event.target) + step]?.focus();
    else if (event.key === "Enter" && event.target === query) list.firstChild?.click();
    else return;
    event.preventDefault();
  });
  query.focus();
  show(wanted - (wanted % PAGE));
}

const step = (by) => reporting(() => wanted + by >= 0 && wanted + by < corpus.total && openDocument(wanted + by));
byId("previous").addEventListener("click", step(-1));
byId("next").addEventListener("click", step(1));
byId("choose").addEventListener("click", choose);
addKey({ key: "[", title: "Previous document", run: step(-1) });
addKey({ key: "]", title: "Next document", run: step(1) });
addKey({ key: "/", title: "Choose a document", run: choose });
on("document", showFault);
on("run", showFault);
