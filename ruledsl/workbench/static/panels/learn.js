// The Learn panel: marks examples, has rules proposed from them, and goes through the proposals.

import { call } from "../api.js";
import { bench } from "../bench.js";
import { labelledField } from "../controls.js";
import { addStyles, fill, h, prose } from "../dom.js";
import { reporting, showForm } from "../messages.js";
import { counted } from "../wording.js";
import { proposalCard } from "./learn/proposal.js";

const LEAST_EXAMPLES = 3;
addStyles(new URL("teaching.css", import.meta.url));

const types = h("select", { "aria-label": "Type to learn", onchange: () => ((proposals = null), render()) });
const start = h("button", { class: "primary", onclick: () => propose() }, "Propose rules");
const [news, list] = [h("span", { class: "muted", role: "status" }), h("div", { class: "proposals" })];
const element = h("div", { class: "learn" }, h("div", { class: "row head" }, types, start, news), list);
const panel = bench.addPanel({ id: "learn", title: "Learn", element, onShow: reporting(count) });
let examples = {};
let proposals = null; // each with its `decision`, if there is one
let cursor = 0;
let turn = 0;
let lastType = "";

async function count() {
  examples = await call("examples");
  const chosen = lastType || types.value;
  fill(types, Object.entries(examples).map(([type, n]) => h("option", { value: type, selected: type === chosen }, `${type} (${counted(n, "example")})`)));
  render();
}

function render() {
  types.hidden = !types.value;
  start.disabled = !(examples[types.value] >= LEAST_EXAMPLES);
  if (!proposals) return fill(list, h("p", { class: "empty" }, `Select an example in the text, and choose “Mark as…”. With ${LEAST_EXAMPLES} or more of one type, rules can be proposed.`));
  if (!proposals.length) return fill(list, h("p", { class: "empty" }, "No rule was found that adds to what the rules already find."));
  const actions = (proposal, number) => ({ accept: () => accept(proposal), reject: () => decide(proposal, "Rejected"), edit: () => edit(proposal), judge, choose: () => moveTo(number) });
  fill(list, proposals.map((each, number) => proposalCard(each, types.value, number === cursor, actions(each, number))));
}

/** Gives what the job found at its end, or null if a newer one has begun. */
async function follow(patterns, onNews = () => {}) {
  const mine = ++turn;
  const { job } = await call("learn", { type: types.value, patterns, drafts: bench.drafts() });
  while (mine === turn) {
    const { status, found } = await call("learn-status", { job });
    if (mine !== turn) break;
    if (status.error) throw new Error(status.error);
    if (found) onNews(found);
    if (status.state !== "running") return found;
  }
  return null;
}

async function propose() {
  fill(news, "Learning…");
  try {
    const found = await follow(null, () => fill(news, "Searching the documents…"));
    if (!found) return;
    [proposals, cursor] = [found.rules, 0];
    fill(news, `${counted(proposals.length, "rule")}, tried on ${counted(found.searched, "document")}`);
    render();
  } catch (error) {
    fill(news, h("span", { class: "error" }, prose(error.message)));
  }
}

function moveTo(number) {
  if (number === cursor || !proposals[number]) return;
  cursor = number;
  render();
  list.querySelector("[aria-current=true]").scrollIntoView({ block: "nearest" });
}

function decide(proposal, decision) {
  proposal.decision = decision;
  render();
  moveTo(proposals.findIndex((each) => !each.decision));
}

const accept = reporting(async (proposal) => {
  if (proposal.decision === "Accepted") return;
  const { pattern, right, wrong, hits } = proposal;
  const example = hits.find((hit) => hit.verdict === "right");
  const note = `support ${right}, precision ${(right / (right + wrong || 1)).toFixed(2)}${example ? `; example: ${example.left}[${example.text}]${example.right}` : ""}`;
  const added = await call("add-rule", { type: types.value, pattern, note, drafts: bench.drafts() });
  await bench.editSource(added.file, added.text, added);
  decide(proposal, "Accepted");
});

function edit(proposal) {
  const [pattern, row] = labelledField("Pattern", proposal.pattern);
  pattern.classList.add("code");
  showForm("Edit the rule", [row, h("p", { class: "muted" }, prose("The part named `it:` is annotated."))], "Try it", async () => {
    Object.assign(proposal, (await follow([pattern.value]))?.rules[0], { decision: null });
    render();
  });
}

const judge = reporting(async (hit, isRight) => {
  await call("mark", { index: hit.index, type: types.value, start: hit.start, end: hit.end, is_right: isRight, drafts: bench.drafts() });
  hit.verdict = isRight ? "right" : "wrong";
  fill(news, "Propose again to learn from that.");
  bench.emit("gold");
});

function markAs({ start, end, text }) {
  const [type, row] = labelledField("Type", lastType, [...new Set([...Object.keys(examples), ...(bench.run?.types ?? []).filter((each) => !each.is_hidden).map((each) => each.name)])]);
  showForm("Mark an example", [h("blockquote", {}, text), row], "Mark", async () => {
    await call("mark", { index: bench.document.index, type: type.value.trim(), start, end, drafts: bench.drafts() });
    if (types.value !== (lastType = type.value.trim())) proposals = null;
    bench.emit("gold");
    bench.notify(`Marked as ${lastType}`);
    panel.show();
  });
}

const KEYS = [
  ["a", "Accept the rule", accept],
  ["r", "Reject the rule", (proposal) => decide(proposal, "Rejected")],
  ["e", "Edit the rule", edit],
  ["j", "Next rule", () => moveTo(cursor + 1)],
  ["k", "Previous rule", () => moveTo(cursor - 1)],
];
for (const [key, title, run] of KEYS) {
  bench.addKey({ key, title: `Learn: ${title}`, when: () => panel.isShown() && proposals?.length > 0, run: () => run(proposals[cursor]) });
}
bench.addSelectionAction({ id: "mark", title: "Mark as…", key: "m", run: markAs });
bench.on("gold", reporting(() => panel.isShown() && count()));
types.addEventListener("change", () => (lastType = types.value));
