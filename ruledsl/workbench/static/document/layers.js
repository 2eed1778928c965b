// What is marked in the text: the annotations by type, the chains, and the marks of panels.

import { byId, fill, h } from "../dom.js";
import { emit, on, state } from "../state.js";
import { number } from "../wording.js";
import { hueOf } from "./colours.js";
import { markAt, showMarks } from "./text.js";

const CHAINS = "Coreference chains"; // no type has a space in its name
const LONG = 80; // characters, past which a tint would drown the marks within
const MOST_URGENT = 20;
const switchedOff = new Set();
const extra = new Map(); // layer -> marks
let found = [];

export function setMarks(layer, marks) {
  if (!marks.length && !extra.delete(layer)) return;
  const asMark = ({ start, end, className, label }) => ({ start, end, className: `extra ${className ?? ""}`, title: label, isUrgent: marks.length <= MOST_URGENT });
  if (marks.length) extra.set(layer, marks.map(asMark));
  draw();
}

const draw = () => showMarks([...[...extra.values()].flat(), ...found]);

/** Lights up some of the text, and brings it into sight. */
export function pointOut(extents) {
  setMarks("pointed", extents.map((each) => ({ ...each, className: "pointed" })));
  const [mark, frame] = [document.querySelector("#text .pointed"), byId("text").getBoundingClientRect()];
  const top = mark?.getBoundingClientRect().top;
  if (top < frame.top || top > frame.bottom - 30) mark.scrollIntoView({ block: "center" });
}

export function lightChain(number) {
  for (const mark of document.querySelectorAll("#text [data-chain]")) mark.classList.toggle("lit", mark.dataset.chain === String(number));
}

function showResult() {
  const { annotations = [], entities = [] } = state.run?.result ?? {};
  const mentions = new Map();
  for (const [chain, entity] of switchedOff.has(CHAINS) ? [] : entities.entries()) {
    for (const [start, end] of entity.mentions.length > 1 ? entity.mentions : []) mentions.set(`${start}-${end}`, { start, end, chain, entity });
  }
  const unmarked = new Map(mentions);
  found = annotations.filter(({ type }) => !switchedOff.has(type)).map(({ type, start, end, features, rule }) => {
    unmarked.delete(`${start}-${end}`);
    const title = [`${type}, from ${rule}`, ...Object.entries(features).map(([name, value]) => `${name} = ${value}`)].join("\n");
    const chain = mentions.get(`${start}-${end}`)?.chain;
    return { start, end, chain, title, label: type, className: end - start > LONG ? "annotation long" : "annotation", style: hueOf(type), pick: { kind: "annotation", name: type, start, end } };
  });
  for (const { start, end, chain, entity } of unmarked.values()) {
    found.push({ start, end, chain, title: entity.name, className: "mention", style: hueOf(entity.type), pick: { kind: "link", start, end } });
  }
  draw();
  showLegend(annotations, entities.filter((entity) => entity.mentions.length > 1).length);
}

function showLegend(annotations, chains) {
  const byType = Map.groupBy(annotations, (each) => each.type);
  const order = (state.run?.types ?? []).map((each) => each.name).filter((name) => byType.has(name));
  const layers = [...order.map((name) => [name, byType.get(name).length]), ...(chains ? [[CHAINS, chains]] : [])];
  const toggle = (name) => (event) => {
    const others = layers.map(([other]) => other).filter((other) => other !== name);
    if (!event.shiftKey) switchedOff.delete(name) || switchedOff.add(name);
    else if (others.every((other) => switchedOff.has(other))) switchedOff.clear();
    else for (const [each] of layers) each === name ? switchedOff.delete(each) : switchedOff.add(each);
    showResult();
    byId("legend").children[layers.findIndex(([each]) => each === name)].focus();
  };
  const chip = ([name, count]) =>
    h(
      "button",
      { class: name === CHAINS ? "chip plain" : "chip", style: name !== CHAINS && hueOf(name), "aria-pressed": !switchedOff.has(name), title: "Show or hide; with Shift, show only this", onclick: toggle(name) },
      name,
      h("span", {}, ` ${number(count)}`),
    );
  fill(byId("legend"), layers.map(chip));
}

function innermost(event, selector) {
  return event.target.closest(`#text ${selector}`);
}

on("run", showResult);
on("document", () => (extra.delete("pointed"), showResult()));
byId("text").addEventListener("mouseover", (event) => lightChain(innermost(event, "[data-chain]")?.dataset.chain));
byId("text").addEventListener("mouseleave", () => lightChain());
byId("text").addEventListener("click", (event) => {
  const element = innermost(event, ":is(.annotation, .mention)");
  if (element && getSelection().isCollapsed) emit("pick", markAt(element).pick);
});
byId("show-labels").addEventListener("change", (event) => byId("text").classList.toggle("labelled", event.target.checked));
