// Lists of places in documents, which are fetched a page at a time, and groups of them by rule.

import { call } from "../../api.js";
import { bench } from "../../bench.js";
import { fill, h } from "../../dom.js";
import { reporting, showDialog } from "../../messages.js";
import { cuttable } from "../../offsets.js";
import { number, onOneLine } from "../../wording.js";
import { sourceLink } from "../links.js";

const GROUPS_OPEN = 3;
const SHORT_CONTEXT = 24; // characters, which fit without being cut

/** `update(total)` fetches what is still wanted of a list that may be growing. */
export function lineList(ask, label, step) {
  const list = h("ul", { class: "corpus-lines", "aria-label": label });
  const more = h("button", { hidden: true, onclick: reporting(() => ((wanted += Math.max(step, 100)), update(total))) }, "Show more");
  const rest = h("span", { class: "muted" });
  let [wanted, total, kept, queue] = [step, 0, Infinity, Promise.resolve()];

  async function fetchWanted() {
    const offset = list.children.length;
    if (offset < Math.min(wanted, total)) {
      const page = await call("lines", { ...ask, offset, limit: Math.min(wanted - offset, 1000) });
      list.append(...page.items.map((line) => h("li", {}, lineButton(ask.job, line))));
      kept = page.kept < total ? page.kept : Infinity;
    }
    const shown = list.children.length;
    more.hidden = shown >= Math.min(total, kept);
    fill(rest, shown < total && `${number(shown)} of ${number(total)} shown${more.hidden ? "; the rest were only counted" : ""}`);
  }

  function update(newTotal) {
    total = newTotal;
    return (queue = queue.then(fetchWanted, fetchWanted));
  }

  return { element: h("div", {}, list, h("p", { class: "row corpus-more" }, more, rest)), update };
}

function lineButton(job, line) {
  const open = reporting(async ({ currentTarget: button }) => {
    button.closest("[role=tabpanel]").querySelector("[aria-current]")?.removeAttribute("aria-current");
    button.setAttribute("aria-current", true);
    await (line.index === null ? showGold(job, line) : bench.openDocument(line.index, line));
  });
  const id = h("span", { class: "id", title: line.id }, h("bdi", {}, String(line.id)));
  const context = [
    h("span", { class: line.left.length < SHORT_CONTEXT ? "left whole" : "left" }, h("span", {}, onOneLine(line.left))),
    h("span", { class: "right" }, h("mark", {}, onOneLine(line.text)), onOneLine(line.right)),
  ];
  if (!line.title) return h("button", { class: "corpus-line match", onclick: open }, id, context);
  return h("button", { class: "corpus-line", onclick: open },
    h("span", { class: `kind ${line.kind}` }, line.kind),
    h("span", { class: "what" }, h("code", {}, line.title), line.detail && h("span", { class: "muted" }, " ", line.detail)),
    id,
    line.text && h("span", { class: "context" }, context));
}

/** Gold that is not among the documents cannot be opened in their pane. */
async function showGold(job, line) {
  const text = cuttable(await call("gold-text", { job, line }));
  const [start, end] = [line.start ?? 0, line.end ?? 0];
  const mark = h("mark", {}, text.slice(start, end));
  showDialog(`Gold document ${line.id}`, [
    h("p", {}, h("span", { class: `kind ${line.kind}` }, line.kind), " ", h("code", {}, line.title), " ", line.detail),
    h("p", { class: "corpus-gold", tabindex: 0 }, text.slice(0, start), mark, text.slice(end)),
    h("p", { class: "muted" }, "This gold is not among the documents. Give it as INPUT too, to see its results and ask why."),
  ]);
  mark.scrollIntoView({ block: "center" });
}

/** `update(job, groups)` keeps what is open, also from one job to the next. */
export function groupList(kinds, label) {
  const element = h("div", { class: "corpus-groups", role: "group", "aria-label": label });
  const chosen = new Map(); // whether a group is open, where that was by choice
  let [views, shownJob] = [new Map(), null];

  function viewOf(job, { name, file, line, is_saved: isSaved }) {
    const place = file && sourceLink({ file, line }, isSaved ? { title: "Where the saved rules have it" } : {});
    const toggle = h("button", { class: "quiet name", onclick: reporting(() => open(!isOpen(), only)) }, name);
    const filters = kinds.map((kind) => h("button", { class: `kind ${kind}`, title: "Show only these", onclick: reporting(() => open(true, only === kind ? null : kind)) }));
    const [body, lists, isFirst] = [h("div"), new Map(), views.size < GROUPS_OPEN];
    const isOpen = () => chosen.get(name) ?? isFirst;
    let [counts, only] = [{}, null];

    function open(isWanted, kind) {
      chosen.set(name, isWanted);
      only = kind;
      return show(counts);
    }

    function show(latest) {
      counts = latest;
      for (const [at, kind] of kinds.entries()) {
        Object.assign(filters[at], { textContent: `${number(counts[kind] ?? 0)} ${kind}`, hidden: !counts[kind], ariaPressed: kind === only });
      }
      toggle.ariaExpanded = isOpen();
      body.hidden = !isOpen();
      if (body.hidden) return;
      if (!lists.has(only)) lists.set(only, lineList({ job, group: name, kind: only }, name, 10));
      if (body.firstChild !== lists.get(only).element) fill(body, lists.get(only).element);
      return lists.get(only).update(only ? counts[only] : Object.values(counts).reduce((sum, each) => sum + each));
    }

    return { element: h("section", {}, h("h4", { class: "row" }, toggle, place, h("span", { class: "row end" }, filters)), body), show };
  }

  async function update(job, groups, isFinal) {
    if (job !== shownJob) [views, shownJob] = [new Map(), job];
    const mine = views;
    for (const group of groups) if (!mine.has(group.name)) mine.set(group.name, viewOf(job, group));
    await Promise.all(groups.map((group) => mine.get(group.name).show(group.counts)));
    if (mine !== views) return;
    // Groups are sorted only at the end, or they would move away under the pointer.
    const wanted = (isFinal ? groups.map((group) => mine.get(group.name)) : [...mine.values()]).map((view) => view.element);
    wanted.forEach((each, at) => element.children[at] === each || element.insertBefore(each, element.children[at] ?? null));
    while (element.children.length > wanted.length) element.lastChild.remove();
  }

  return { element, update };
}

export const countsOf = (kinds, counts) =>
  kinds.filter((kind) => counts[kind]).flatMap((kind) => [h("span", { class: `kind ${kind}` }, `${number(counts[kind])} ${kind}`), " "]);

export const totalsOf = (kinds, groups) =>
  Object.fromEntries(kinds.map((kind) => [kind, groups.reduce((sum, group) => sum + (group.counts[kind] ?? 0), 0)]));
