// Shows one proposed rule, with what it matches.

import { bench } from "../../bench.js";
import { button } from "../../controls.js";
import { h } from "../../dom.js";
import { number } from "../../wording.js";

const ORDER = ["wrong", "new", "right"];

function hitRow(hit, judge) {
  const { index, id, left, text, right, verdict } = hit;
  const verdictButton = (title, isRight) => h("button", { "aria-label": `${title}: ${text}`, onclick: () => judge(hit, isRight) }, title);
  return h(
    "li",
    {},
    h("button", { class: "quiet context", title: id, disabled: index === null, onclick: () => bench.openDocument(index, hit) }, left, h("mark", {}, text), right),
    verdict === "new" && index !== null ? [verdictButton("Right", true), verdictButton("Wrong", false)] : h("span", { class: verdict === "right" ? "ok" : "error" }, verdict),
  );
}

export function proposalCard({ pattern, right, wrong, new: others, hits, decision }, type, isCurrent, { accept, reject, edit, judge, choose }) {
  const precision = Math.round((100 * right) / (right + wrong || 1));
  return h(
    "article",
    { "aria-current": isCurrent, "aria-label": pattern, onclick: (event) => event.target.closest("button") || choose() },
    h("code", {}, `${pattern} -> ${type} on it`),
    h(
      "div",
      { class: "row" },
      h("span", { class: "muted" }, `Support ${right}, precision ${precision}%, ${number(others)} not yet judged`),
      h("span", { class: decision === "Accepted" ? "end ok" : "end muted" }, decision),
      decision !== "Accepted" && [button("Accept", accept, { key: "a", class: "primary" }), button("Edit", edit, { key: "e" }), button("Reject", reject, { key: "r" })],
    ),
    isCurrent && h("ul", {}, hits.toSorted((a, b) => ORDER.indexOf(a.verdict) - ORDER.indexOf(b.verdict)).map((hit) => hitRow(hit, judge))),
  );
}
