// Shows the steps of an explanation, and the near misses of a rule.

import { bench } from "../../bench.js";
import { h, prose } from "../../dom.js";
import { counted } from "../../wording.js";
import { sourceLink } from "../links.js";

const OPEN_DEPTH = 3;
const MOST_LINES = 6;
const OMITTED = { repeat: "explained above", depth: "click its highlight to go deeper" };

function sourceText({ text }) {
  const lines = text.split("\n");
  return h("pre", {}, [...lines.slice(0, MOST_LINES), ...(lines.length > MOST_LINES ? ["…"] : [])].join("\n"));
}

/** The link beside it says where. */
const withoutPlace = (says, source) => (source ? says.replace(` at ${source.file}:${source.line}`, "") : says);

export const reasonTree = (reason) => h("ul", { class: "trace" }, step(reason, 0));

/** Deep steps are drawn only when they are opened. */
function step({ kind, says, at, source, because = [], omitted }, depth) {
  const line = [
    h("span", { class: `says ${kind}`, onmouseenter: () => at && bench.pointOut([at]) }, prose(withoutPlace(says, source))),
    source && sourceLink(source),
    omitted && h("span", { class: "muted" }, OMITTED[omitted]),
  ];
  const code = source && kind !== "entry" && sourceText(source);
  if (!because.length && !code) return h("li", {}, h("div", { class: "leaf" }, line));
  const details = h("details", { open: depth < OPEN_DEPTH }, h("summary", {}, line));
  const unfold = () => details.append(h("div", {}, code, h("ul", {}, because.map((each) => step(each, depth + 1)))));
  if (details.open) unfold();
  else details.addEventListener("toggle", unfold, { once: true });
  return h("li", {}, details);
}

export function answerOfMisses({ subject, source, match_count, matches, miss_count, misses, notes = [] }, number) {
  const counts = `${counted(match_count, "match", "matches")}, ${counted(miss_count, "near miss", "near misses")}`;
  return h(
    "details",
    { class: "misses", open: number === 0 },
    h("summary", {}, h("strong", {}, subject), sourceLink(source), h("span", { class: "muted" }, counts)),
    sourceText(source),
    notes.map((note) => h("p", { class: "muted" }, prose(note))),
    matches.map((match) => h("p", { class: "ok" }, match.says)),
    misses.map(nearMiss),
  );
}

function nearMiss({ says, at, stopped_at: stop, values = {}, hints = [] }) {
  const [first, last] = [at ?? stop, stop ?? at];
  const gap = at && stop && at.end < stop.start && " ";
  return h(
    "div",
    { class: "miss", onmouseenter: () => first && bench.pointOut([{ start: first.start, end: last.end }]) },
    h("p", {}, prose(says)),
    first && h("p", { class: "excerpt" }, first.before, at && h("span", { class: "fitted" }, at.text), gap, stop && h("span", { class: "stopped" }, stop.text), last.after),
    Object.entries(values).map(([name, value]) => h("p", { class: "muted" }, h("code", {}, name), ` is ${value}`)),
    hints.map((hint) => h("p", { class: "muted" }, prose(`Hint: ${hint}`))),
  );
}
