// The Explain panel: why a result came out, or why none did. Its answer follows the edits.

import { call, latestOnly } from "../api.js";
import { bench } from "../bench.js";
import { addStyles, fill, h, prose } from "../dom.js";
import { counted } from "../wording.js";
import { answerOfMisses, reasonTree } from "./explain/traces.js";

const MOST_SUGGESTIONS = 24;
addStyles(new URL("explain.css", import.meta.url));

const name = h("input", { type: "text", list: "why-not-names", "aria-label": "What was expected", placeholder: "a type, template or rule", autocomplete: "off", spellcheck: "false" });
const [names, place, body] = [h("datalist", { id: "why-not-names" }), h("span", { class: "where" }), h("div", { class: "answer" })];
const form = h(
  "form",
  { class: "row", "aria-label": "Why not", onsubmit: (event) => (event.preventDefault(), whyNot(bench.selection ?? question?.extent)) },
  h("strong", {}, "Why no"),
  name,
  names,
  place,
  h("button", { type: "submit" }, "Ask"),
);
const panel = bench.addPanel({ id: "explain", title: "Explain", element: h("div", { class: "explain" }, form, body), onShow: refresh, onHide: () => bench.pointOut([]) });
const ask = latestOnly((endpoint, question) => call(endpoint, { index: bench.document.index, drafts: bench.drafts(), ...question }));
let question = null; // {pick} or {name}, with the `extent` that it is about
let drawn = "";

function pose(next) {
  question = next;
  drawn = "";
  fill(body, h("p", { class: "empty" }, "Tracing…"));
  bench.pointOut(next.extent ? [next.extent] : []);
  if (panel.isShown()) refresh();
  else panel.show();
}

function whyNot(extent) {
  if (bench.document) pose({ name: name.value.trim(), extent });
}

async function refresh() {
  const { pick, name, extent } = question ?? {};
  fill(place, extent?.text && !pick ? ["at ", h("q", {}, extent.text)] : "in this document");
  if (!question) return fill(body, h("p", { class: "empty" }, "Click a highlight, a slot or a fact to see why it came out. Select text to ask why something did not."));
  try {
    const answer = await (pick ? ask("explain", pick) : ask("why-not", { name, start: extent?.start, end: extent?.end }));
    if (!answer || drawn === (drawn = JSON.stringify(answer))) return;
    fill(body, pick ? reasons(answer) : name ? misses(answer) : suggestions(answer));
  } catch (error) {
    drawn = "";
    fill(body, h("p", { class: "notice error", role: "alert" }, prose(error.message)));
  }
}

function reasons({ found, discarded }) {
  const all = [...found, ...discarded];
  return all.length ? all.map(reasonTree) : h("p", { class: "empty" }, "The rules no longer find this.");
}

function misses({ answers, omitted }) {
  return [answers.map(answerOfMisses), omitted > 0 && h("p", { class: "muted" }, `${counted(omitted, "other rule")} came less near.`)];
}

function suggestions(answer) {
  fill(names, answer.suggestions.map((each) => h("option", { value: each.name })));
  const chip = (each) => h("button", { class: "chip plain", title: each.kind, onclick: () => ((name.value = each.name), whyNot(question.extent)) }, each.name);
  return [h("p", { class: "muted" }, "What did you expect here?"), h("div", { class: "row" }, answer.suggestions.slice(0, MOST_SUGGESTIONS).map(chip))];
}

bench.addSelectionAction({ id: "why-not", title: "Why not?", key: "w", run: (selection) => ((name.value = ""), whyNot(selection)) });
// During an audit, a click chooses the item to judge.
bench.on("pick", (pick) => bench.isAuditing || pose({ pick, extent: pick.end > pick.start ? { start: pick.start, end: pick.end } : null }));
bench.on("run", () => panel.isShown() && refresh());
bench.on("document", () => {
  question = null;
  refresh();
});
