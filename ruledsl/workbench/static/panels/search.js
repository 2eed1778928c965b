// Searches the corpus with a pattern.

import { call } from "../api.js";
import { bench } from "../bench.js";
import { fill, h } from "../dom.js";
import { reporting } from "../messages.js";
import { cuttable } from "../offsets.js";
import { counted, number, onOneLine, sentence } from "../wording.js";
import { extentOf, follower } from "./corpus/job.js";
import { lineList } from "./corpus/lines.js";

const STEP = 100;
const UNITS = ["sentence", "line", "paragraph", "document"];
const LINES = "-"; // the other views are tallies, by the name of their capture

const options = (select, pairs) => {
  const chosen = select.selectedOptions[0]?.value;
  if (String([...select.options].map((each) => each.value)) === String(pairs.map(([value]) => value))) return;
  fill(select, pairs.map(([value, title]) => h("option", { value, selected: value === chosen }, title)));
};

const pattern = h("input", { type: "search", class: "corpus-pattern", "aria-label": "Pattern", placeholder: '"named" post:Word+', spellcheck: "false", autocomplete: "off" });
const within = h("select", { "aria-label": "Within" });
const takesAll = h("input", { type: "checkbox" });
const view = h("select", { "aria-label": "Show", class: "end", hidden: true, onchange: reporting(() => showFound()) });
const summary = h("span", { role: "status" });
const problems = h("div", { role: "alert" });
const found = h("div", {}, h("p", { class: "empty" }, "Write a pattern as in a rule, with words in quotes. It can use the lists, defines and annotations of the rules as they are in the editor, and may end with ", h("code", {}, "where"), "."));
let [searched, lines, news, tallied] = ["", null, null, STEP];

const job = follower("search", {
  onStart(started) {
    fill(problems, started.note && h("p", { class: "notice" }, started.note), started.problems.map(problemOf));
    pattern.setAttribute("aria-invalid", started.job === null);
    [lines, news, tallied] = [lineList({ job: started.job }, "Matches", STEP), null, STEP];
    view.hidden = true;
    fill(summary);
    fill(found);
  },
  onNews(latest) {
    news = latest;
    fill(summary, h("strong", {}, counted(news.matches, "match", "matches")), ` in ${number(news.documents)} of ${extentOf(news.status)}`);
    options(view, [[LINES, "Matches in context"], ["", "Tally of matches"], ...news.captures.map((name) => [name, `Tally of ${name}`])]);
    view.hidden = !news.matches;
    return showFound();
  },
});

async function showFound() {
  if (view.value === LINES) {
    if (found.firstChild !== lines.element) fill(found, lines.element);
    return lines.update(news.matches);
  }
  const [capture, asked] = [view.value, news];
  const pages = [];
  for (let offset = 0; offset < tallied; offset += 1000) {
    pages.push(await call("search-tally", { job: asked.status.job, capture, offset, limit: Math.min(1000, tallied - offset) }));
  }
  if (capture !== view.value || asked !== news) return;
  const [items, { kept, untallied }] = [pages.flatMap((page) => page.items), pages[0]];
  const more = reporting(() => ((tallied += STEP), showFound()));
  fill(found,
    h("table", { class: "corpus-tally", "aria-label": "Tally" },
      h("thead", {}, h("tr", {}, h("th", { class: "number" }, "Count"), h("th", {}, "Text"))),
      h("tbody", {}, items.map(([text, count]) => h("tr", {}, h("td", { class: "number" }, number(count)), h("td", {}, text))))),
    h("p", { class: "row corpus-more" },
      items.length < kept && h("button", { onclick: more }, "Show more"),
      h("span", { class: "muted" }, counted(kept, "different text"), untallied > 0 && `; ${number(untallied)} matches of others were not tallied`)));
}

function problemOf({ severity, message, help, start, end, fix }) {
  const text = cuttable(searched);
  const [before, after] = [text.slice(0, start), text.slice(end)];
  const mend = () => ((pattern.value = before + fix + after), search());
  return h("div", { class: `notice corpus-problem ${severity}` },
    h("code", {}, before, h("u", {}, text.slice(start, end) || " "), after),
    h("p", {}, sentence(message), help && h("span", { class: "muted" }, ` – ${help}`), " ", fix !== null && h("button", { onclick: mend }, fix ? `Use ${fix}` : "Remove it")));
}

function search(event) {
  event?.preventDefault();
  if (!pattern.value.trim()) return pattern.focus();
  searched = pattern.value;
  job.start({ pattern: searched, within: within.value, takes_all: takesAll.checked });
}

const showScopes = () => options(within, [...UNITS, ...(bench.run?.types ?? []).map((each) => each.name)].map((name) => [name, `within ${name}`]));
showScopes();
bench.on("run", showScopes);

const form = h("form", { class: "row", role: "search", onsubmit: search },
  pattern, within, h("label", { title: "Every start and end, not only the longest matches" }, takesAll, " Overlaps"), h("button", { class: "primary" }, "Search"));
const element = h("div", { class: "corpus" },
  h("div", { class: "corpus-head" }, form, h("div", { class: "row" }, summary, job.progress, view)), problems, job.faults, found);
const panel = bench.addPanel({ id: "search", title: "Search", element });

bench.addSelectionAction({
  id: "search",
  title: "Find in corpus",
  run() {
    pattern.value = `"${onOneLine(bench.selection.text.trim()).replace(/["\\]/g, "\\$&")}"`;
    panel.show();
    search();
  },
});
