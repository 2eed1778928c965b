// The Results panel: the document's templates, coreference chains and facts.

import { bench } from "../bench.js";
import { hueOf } from "../document/colours.js";
import { lightChain } from "../document/layers.js";
import { textBetween } from "../document/text.js";
import { addStyles, fill, h } from "../dom.js";
import { counted, number } from "../wording.js";

const MOST = 200; // of each kind, until more are asked for
addStyles(new URL("results.css", import.meta.url));

const element = h("div", { class: "results" });
const panel = bench.addPanel({ id: "results", title: "Results", element });
let most = MOST;
let drawn = "";

function asking(pick, attributes, ...content) {
  return h("button", { class: "quiet", title: "Explain", onclick: () => bench.emit("pick", pick), ...attributes }, content);
}

function slotRows(id, slots) {
  const value = (name, each) =>
    each.slots
      ? h("div", { class: "nested" }, asking({ kind: "template", name: each.value }, { class: "quiet muted" }, each.type), slotRows(each.value, each.slots))
      : asking({ kind: "slot", name: `${id}.${name}`, start: each.start, end: each.end }, {}, String(each.value));
  return h("dl", {}, Object.entries(slots).map(([name, fills]) => [h("dt", {}, name), h("dd", {}, [fills].flat().map((each) => value(name, each)))]));
}

function templateCard({ id, type, slots }) {
  return h("article", { class: "template", style: hueOf(type), "aria-label": id }, h("h4", {}, asking({ kind: "template", name: id }, {}, type, h("span", {}, id.slice(type.length + 1)))), slotRows(id, slots));
}

function chainRow([number, { type, name, mentions }]) {
  const mention = ([start, end]) => asking({ kind: "link", start, end }, {}, textBetween(start, end));
  const more = mentions.length > 30 && h("span", { class: "muted" }, `and ${mentions.length - 30} more`);
  return h(
    "li",
    { onmouseenter: () => lightChain(number), onmouseleave: () => lightChain(), "aria-label": name ?? type },
    h("span", { class: "chip", style: hueOf(type) }, type),
    mentions.slice(0, 30).map(mention),
    more,
  );
}

function factRows(facts) {
  const seen = new Map();
  return facts.map(({ relation, args }) => {
    const nth = seen.get(relation) ?? 0;
    seen.set(relation, nth + 1);
    return h("li", {}, asking({ kind: "fact", name: relation, nth }, {}, h("code", {}, `${relation}(${args.map((each) => JSON.stringify(each)).join(", ")})`)));
  });
}

function annotationRow({ type, start, end, text, features }) {
  const said = Object.entries(features).map(([name, value]) => `${name} = ${value}`).join(", ");
  return h("li", {}, h("span", { class: "chip", style: hueOf(type) }, type), asking({ kind: "annotation", name: type, start, end }, {}, text), h("span", { class: "muted" }, said));
}

function section(title, items, kind, rowsOf) {
  const more = items.length > most && h("button", { onclick: () => ((most *= 5), render()) }, "Show more");
  const rows = h(kind === "templates" ? "div" : "ul", { class: kind }, rowsOf(items.slice(0, most)));
  return items.length > 0 && h("section", { "aria-label": title }, h("h3", {}, title, " ", h("span", {}, number(items.length))), rows, more);
}

function render() {
  const result = bench.run?.result;
  const content = JSON.stringify([result, most]);
  if (content === drawn) return;
  drawn = content;
  panel.setBadge(result?.templates.length);
  if (!result) return fill(element);
  const chains = [...result.entities.entries()].filter(([, entity]) => entity.mentions.length > 1);
  const order = bench.run.template_types.map((each) => each.name);
  const templates = result.templates.toSorted((a, b) => order.indexOf(a.type) - order.indexOf(b.type));
  const sections = [
    section("Templates", templates, "templates", (items) => items.map(templateCard)),
    section("Coreference chains", chains, "chains", (items) => items.map(chainRow)),
    section("Facts", result.facts, "facts", factRows),
    section("Annotations", result.annotations, "annotations", (items) => items.map(annotationRow)),
  ].filter(Boolean);
  fill(
    element,
    result.dropped_templates > 0 && h("p", { class: "muted" }, `${counted(result.dropped_templates, "template")} lacked a required slot.`),
    sections.length ? sections : h("p", { class: "empty" }, "The rules find nothing in this document. Select some text and ask “Why not?”."),
  );
}

bench.on("run", render);
bench.on("document", () => ((most = MOST), render()));
