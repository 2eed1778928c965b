// Scores against gold as the rules are edited, and the errors by rule.

import { bench } from "../bench.js";
import { fill, h, prose } from "../dom.js";
import { counted, number, sentence } from "../wording.js";
import { follower, following } from "./corpus/job.js";
import { countsOf, groupList, totalsOf } from "./corpus/lines.js";

const KINDS = ["spurious", "missed", "wrong"];
const MEASURES = { precision: "Precision", recall: "Recall", f1: "F1" };
const GOLDS = { gold: "against the gold", audit: "against audit decisions" };

const against = h("select", { "aria-label": "Score against", hidden: true, class: "end", onchange: refresh });
const summary = h("span", { role: "status", class: "corpus-result" });
const again = h("button", { hidden: true, onclick: refresh }, "Score again");
const table = h("div", { class: "corpus-result" });
const errors = h("h3", { class: "row corpus-result" });
const notes = h("ul", { class: "corpus-notes muted", "aria-label": "Notes" });
const groups = groupList(KINDS, "Errors by rule");
const body = h("div", { hidden: true }, table, notes, errors, groups.element);
const empty = h("p", { class: "empty", hidden: true }, "There is no gold yet. Judge some results in the Audit tab, or start the workbench with ", h("code", {}, "--gold"), ".");
let hasFinal = false; // while it has, the last whole figures stay until the next are ready

const job = follower("scores", {
  onStart(started) {
    empty.hidden = started.job !== null;
    if (started.job === null) {
      [body.hidden, hasFinal] = [true, false];
      fill(summary);
    }
    fill(against, started.choices.map((value) => h("option", { value, selected: value === started.against }, GOLDS[value])));
    against.hidden = started.choices.length < 2;
  },
  async onNews({ status, rows, is_final: isFinal, saved_rows: savedRows, groups: found, notes: said }) {
    again.hidden = status.state !== "cancelled";
    if (!rows.length || (hasFinal && !isFinal)) return;
    await groups.update(status.job, found, true);
    hasFinal = isFinal;
    const saved = savedRows && new Map(savedRows.map((row) => [keyOf(row), row]));
    const extent = isFinal ? `on ${counted(status.total, "document")} ${GOLDS[against.value]}` : `on the first ${counted(status.done, "document")}`;
    fill(summary, h("strong", {}, `F1 ${percent(rows[0].f1)}`), " ", change(rows[0], saved, "f1"), ` ${extent}`, saved && h("span", { class: "muted" }, "; changes are from the saved rules"));
    fill(table, tableOf(rows, saved));
    fill(notes, said.map((each) => h("li", {}, withCode(sentence(each)))));
    fill(errors, isFinal && (found.length ? ["Errors by rule ", countsOf(KINDS, totalsOf(KINDS, found))] : "No errors"));
    body.hidden = false;
    element.classList.remove("outdated");
  },
});

// The notes are those of the command, and name its options.
const withCode = (note) => prose(note.replace("`--", "`ruledsl score --"));

const keyOf = (row) => JSON.stringify([row.name, row.slot]);

// As Python rounds, so that 6.25 is the 6.2 of `ruledsl score`. Only a multiple of 0.25 can be exactly halfway.
const percent = (value) => (Number.isInteger(value * 4) ? value.toLocaleString("en", { minimumFractionDigits: 1, maximumFractionDigits: 1, roundingMode: "halfEven" }) : value.toFixed(1));

function change(row, saved, measure) {
  const by = saved ? row[measure] - (saved.get(keyOf(row))?.[measure] ?? 0) : 0;
  const size = Math.abs(by) < 0.05 ? Math.abs(by).toPrecision(1) : percent(Math.abs(by));
  return h("span", { class: `change ${by > 0 ? "ok" : "error"}` }, Math.abs(by) > 1e-6 && `${by > 0 ? "+" : "−"}${size}`);
}

function tableOf(rows, saved) {
  const titles = [...Object.values(MEASURES).map((title) => h("th", { class: "number measure" }, title)), ["Gold", "Found"].map((title) => h("th", { class: "number" }, title))];
  const rowOf = (row) => h("tr", { class: row.slot !== null && "slot" },
    h("th", { scope: "row", "aria-label": row.slot !== null && `${row.name}.${row.slot}` }, row.slot ?? row.name),
    Object.keys(MEASURES).map((measure) => h("td", { class: "number" }, percent(row[measure]), " ", change(row, saved, measure))),
    [row.gold, row.found].map((count) => h("td", { class: "number muted" }, count !== null && number(count))));
  return h("table", { class: "corpus-scores", "aria-label": "Scores" }, h("thead", {}, h("tr", {}, h("th", {}, "Type"), titles)), h("tbody", {}, rows.map(rowOf)));
}

function refresh() {
  again.hidden = true;
  element.classList.add("outdated");
  job.start({ against: against.value || null });
}

const element = h("div", { class: "corpus" }, h("div", { class: "corpus-head" }, h("div", { class: "row" }, summary, job.progress, again, against)), job.faults, empty, body);
bench.addPanel({ id: "scores", title: "Scores", element, ...following(job, ["edit", "saved", "gold"], element, refresh) });
