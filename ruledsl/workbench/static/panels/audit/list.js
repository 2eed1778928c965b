// The document's results and decisions, as rows and as marks.

import { h } from "../../dom.js";
import { inContext, slotTexts } from "./parts.js";

const MOST_ROWS = 200; // a longer list shows the page of rows that has the current one

function stateOf(item, isFinished) {
  if (item.verdict === "pending") return isFinished ? "new" : "pending";
  return item.verdict === "accepted" && !item.is_found ? "added" : item.verdict;
}

export function rows({ items, cursor, audit }, words) {
  const first = cursor - (cursor % MOST_ROWS);
  return items.slice(first, first + MOST_ROWS).map((item, offset) => {
    const number = first + offset;
    const content =
      item.part === "annotations"
        ? inContext(words, item.label)
        : slotTexts(item.label, words).map(([name, text]) =>
            h("span", { class: "audit-slot" }, h("span", { class: "audit-context" }, `${name} `), h("strong", {}, text), " "),
          );
    return h(
      "div",
      {
        role: "option",
        id: `audit-item-${number}`,
        class: `audit-row is-${item.verdict}`,
        "data-number": String(number),
        "aria-selected": String(number === cursor),
        "aria-posinset": String(number + 1),
        "aria-setsize": String(items.length),
      },
      h("span", { class: "audit-state" }, stateOf(item, audit.is_finished)),
      h("span", { class: "audit-type" }, item.label.type),
      h("span", { class: "audit-what" }, ...content),
    );
  });
}

/** A template's evidence is marked only while it is current, since it mostly lies on spans with verdicts of their own. */
export function decisionMarks({ items, audit }) {
  return items
    .filter((item) => item.part === "annotations" && item.verdict !== "pending")
    .map((item) => ({
      start: item.extents[0][0],
      end: item.extents[0][1],
      className: `audit-${item.verdict}`,
      label: `${item.label.type}, ${stateOf(item, audit.is_finished)}`,
    }));
}
