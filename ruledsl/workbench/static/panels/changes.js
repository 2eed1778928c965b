// What the unsaved edit gained, lost and changed across the corpus.

import { bench } from "../bench.js";
import { fill, h } from "../dom.js";
import { number } from "../wording.js";
import { extentOf, follower, following } from "./corpus/job.js";
import { countsOf, groupList, totalsOf } from "./corpus/lines.js";

const KINDS = ["gained", "lost", "changed"];

const summary = h("span", { role: "status", class: "corpus-result" });
const again = h("button", { hidden: true, onclick: refresh }, "Compare again");
const groups = groupList(KINDS, "Changes by rule");
const empty = h("p", { class: "empty" }, "There is no unsaved edit. Change a rule or a list, and what that gains and loses across the corpus shows here before you save.");

const job = follower("changes", {
  onStart(started) {
    if (started.job === null) showNothing();
  },
  async onNews({ status, differing, groups: found }) {
    await groups.update(status.job, found, status.state !== "running");
    const extent = differing ? `in ${number(differing)} of ${extentOf(status)}` : `No changes in ${extentOf(status)}`;
    fill(summary, countsOf(KINDS, totalsOf(KINDS, found)), (status.done > 0 || status.state !== "running") && extent);
    again.hidden = status.state !== "cancelled";
    element.classList.remove("outdated");
  },
});

function showNothing() {
  empty.hidden = false;
  fill(summary);
  fill(job.faults);
  groups.update(null, []);
}

function refresh() {
  again.hidden = empty.hidden = true;
  if (Object.keys(bench.drafts()).length) job.start({});
  else showNothing();
}

const element = h("div", { class: "corpus" }, h("div", { class: "corpus-head" }, h("div", { class: "row" }, summary, job.progress, again)), job.faults, empty, groups.element);
bench.addPanel({ id: "changes", title: "Changes", element, ...following(job, ["edit", "saved"], element, refresh) });
