// Draws the document's text with marks on it. It is cut into parts, and only those in or near sight are marked up.

import { byId, fill, h } from "../dom.js";
import { cuttable, toCodePoints } from "../offsets.js";

const PART = /[^]{1,3000}(?:[^\n]{0,3000}\n|\S{0,100})/gu;
const MOST_DEPTH = 12;
const holder = byId("text");
const watcher = new IntersectionObserver(noteSight, { root: holder, rootMargin: "100%" });
const marksOf = new WeakMap(); // element -> the mark that it shows
let text = cuttable("");
let parts = []; // {start, end, element, marks, isNear, drawn}

export const textBetween = (start, end) => text.slice(start, end);
export const markAt = (element) => marksOf.get(element);

export function showText(whole) {
  watcher.disconnect();
  text = cuttable(whole);
  let end = 0;
  parts = (whole.match(PART) ?? []).map((piece, number) => {
    const start = end;
    end += toCodePoints(piece, piece.length);
    return { start, end, element: h("div", { "data-part": number }, piece), marks: [], isNear: number === 0, drawn: "[]" };
  });
  fill(holder, parts.map((part) => part.element)).scrollTop = 0;
  for (const part of parts) watcher.observe(part.element);
}

/** Each is {start, end, className, style, label, title, chain, isUrgent}. An urgent one is drawn even out of sight. */
export function showMarks(marks) {
  for (const part of parts) part.marks = [];
  let first = 0;
  for (const mark of marks.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    while (first < parts.length && parts[first].end <= mark.start) first++;
    for (let n = first; n < parts.length && parts[n].start < mark.end; n++) parts[n].marks.push(mark);
  }
  parts.forEach(draw);
}

function noteSight(entries) {
  for (const { target, isIntersecting } of entries) {
    const part = parts[target.dataset.part];
    if (part?.element !== target) continue;
    part.isNear = isIntersecting;
    draw(part);
  }
}

function draw(part) {
  if (!part.isNear && !part.marks.some((mark) => mark.isUrgent)) return;
  const content = JSON.stringify(part.marks);
  if (content === part.drawn) return;
  const selected = selectedExtent();
  fill(part.element, nested(part.marks, part.start, part.end, 0));
  part.drawn = content;
  if (selected && selected.start <= part.end && part.start <= selected.end) getSelection().setBaseAndExtent(...pointAt(selected.start), ...pointAt(selected.end));
}

/** A mark that crosses the end of the one around it goes on in a second piece. */
function nested(marks, start, end, depth) {
  const nodes = [];
  let rest = depth < MOST_DEPTH ? marks.filter((mark) => mark.end > start) : [];
  let place = start;
  while (rest.length) {
    const [mark] = rest;
    const [from, to] = [Math.max(mark.start, place), Math.min(mark.end, end)];
    const after = rest.findIndex((other) => other.start >= to);
    const inner = rest.slice(1, after < 0 ? undefined : after);
    const { className, style, title, chain } = mark;
    const label = mark.end <= end && mark.label;
    const element = h("mark", { class: className, style, title, "data-label": label, "data-chain": chain }, nested(inner, from, to, depth + 1));
    marksOf.set(element, mark);
    nodes.push(text.slice(place, from), element);
    place = to;
    rest = to < end ? [...inner.filter((other) => other.end > to), ...(after < 0 ? [] : rest.slice(after))] : [];
  }
  return [...nodes, text.slice(place, end)].filter(Boolean);
}

/** What is selected of the text, in code points. */
export function selectedExtent() {
  const selection = getSelection();
  if (selection.isCollapsed || !parts.length) return null;
  const range = selection.getRangeAt(0);
  if (!holder.contains(range.startContainer) && !holder.contains(range.endContainer)) return null;
  const start = holder.contains(range.startContainer) ? offsetOf(range.startContainer, range.startOffset) : 0;
  const end = holder.contains(range.endContainer) ? offsetOf(range.endContainer, range.endOffset) : text.length;
  return start < end ? { start, end } : null;
}

function offsetOf(node, offset) {
  if (node === holder) return parts[offset]?.start ?? text.length;
  const part = parts[(node.closest ? node : node.parentElement).closest("[data-part]").dataset.part];
  const before = new Range();
  before.setStart(part.element, 0);
  before.setEnd(node, offset);
  return part.start + [...before.toString()].length;
}

function pointAt(offset) {
  const part = parts.find((each) => offset < each.end) ?? parts.at(-1);
  const walker = document.createTreeWalker(part.element, NodeFilter.SHOW_TEXT);
  let units = text.slice(part.start, offset).length;
  while (walker.nextNode() && units > walker.currentNode.length) units -= walker.currentNode.length;
  return [walker.currentNode, Math.min(units, walker.currentNode.length ?? 0)];
}
