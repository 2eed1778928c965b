// Links within one document: tooltips, chains, and slots with their evidence.
const byId = (id) => document.getElementById(id);
const all = (within, selector) => [...within.querySelectorAll(selector)];
const tip = byId("tip");
const hiddenTypes = new Set();
let selected = [];

function element(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

// What was out of view takes its real height only after a scroll, so each scroll is made again.
const afterLayout = (action) => requestAnimationFrame(() => requestAnimationFrame(action));

const isShown = (mark) => !hiddenTypes.has(mark.classList[0]);

// The innermost first. Several annotations can lie under one word.
function marksAround(target) {
  const marks = [];
  for (let mark = target.closest("mark"); mark; mark = mark.parentElement.closest("mark")) marks.push(mark);
  return marks;
}

function showTip(target, pointerY) {
  const marks = marksAround(target);
  for (const mark of marks.filter((each) => each.title)) {
    mark.dataset.tip = mark.title; // or the browser would show its own as well
    mark.removeAttribute("title");
  }
  const described = marks.filter((mark) => mark.dataset.tip && isShown(mark));
  tip.hidden = !described.length;
  if (tip.hidden) return;
  tip.replaceChildren(...described.map((mark) => element("p", mark.dataset.tip)));
  const lines = [...marks[0].getClientRects()];
  const line = lines.find((each) => each.top <= pointerY && pointerY <= each.bottom) ?? lines[0];
  const fitsBelow = line.bottom + 8 + tip.offsetHeight < innerHeight;
  tip.style.left = "0";
  tip.style.left = `${Math.max(4, Math.min(line.left, innerWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${fitsBelow ? line.bottom + 8 : Math.max(4, line.top - 8 - tip.offsetHeight)}px`;
}

function clearSelection() {
  for (const each of selected) each.classList.remove("lit", "chained");
  selected = [];
}

function light(article, selector, name) {
  const found = all(article, selector);
  for (const each of found) {
    each.classList.add(name);
    selected.push(each);
  }
  return found;
}

function reveal(target) {
  if (!target) return;
  const section = target.closest("details");
  if (section) section.open = true;
  target.scrollIntoView({ block: "nearest" });
  afterLayout(() => target.scrollIntoView({ block: "nearest" }));
}

function selectUndrawn(article, at) {
  const [from, to] = ["from", "to"].map((end) => article.querySelector(`[data-${end}="${at}"]`));
  if (from) getSelection().setBaseAndExtent(from, 0, to, 0);
  return from;
}

function selectInText(target) {
  const article = target.closest("article");
  const marks = marksAround(target);
  const mention = marks.find((mark) => mark.dataset.chain);
  const evidence = marks.find((mark) => "evidence" in mark.dataset);
  const chain = mention ? light(article, `:is(mark, li)[data-chain="${mention.dataset.chain}"]`, "chained") : [];
  const linked = light(article, `[data-at="${(evidence ?? mention ?? marks[0]).dataset.at}"]`, "lit");
  const slot = linked.find((each) => each.closest(".template"));
  // Where the findings are below the text, going to a chain would take its mentions out of view.
  const panel = article.querySelector(".findings");
  const isBeside = panel && getComputedStyle(panel).position === "sticky";
  reveal(slot ?? (isBeside ? chain.find((each) => each.matches("li")) : null));
}

function selectInFindings(link) {
  const article = link.closest("article");
  const { at, chain, template } = link.dataset;
  if (template) return reveal(light(article, `.template[data-id="${CSS.escape(template)}"]`, "lit")[0]);
  const linked = at ? light(article, `[data-at="${at}"]`, "lit") : [];
  const marks = linked.filter((each) => each.matches("mark"));
  const box = linked.find((each) => each.matches(".field"));
  const number = chain ?? marks[0]?.dataset.chain;
  const mentions = number ? light(article, `:is(mark, li)[data-chain="${number}"]`, "chained") : [];
  reveal(at ? (box ?? marks[0] ?? selectUndrawn(article, at)) : mentions[0]);
}

function select(target) {
  clearSelection();
  if (target.closest("mark")) selectInText(target);
  else if (target.closest(".field")) light(target.closest("article"), `[data-at="${target.closest(".field").dataset.at}"]`, "lit");
  else if (target.matches(".findings a")) selectInFindings(target);
}

// A text is one stop for Tab, and the arrows move within it.
function stepThroughMarks(target, step) {
  const marks = all(target.closest(".text"), "mark:not([data-continued])").filter(isShown);
  const next = marks[marks.indexOf(target) + step];
  if (!next) return;
  next.tabIndex = -1;
  next.setAttribute("aria-describedby", "tip");
  next.focus();
}

const main = document.querySelector("main");
main.addEventListener("click", ({ target }) => target.closest("summary") || select(target));
main.addEventListener("mouseover", ({ target, clientY }) => showTip(target, clientY));
main.addEventListener("mouseleave", () => (tip.hidden = true));
main.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && showTip(target));
main.addEventListener("scroll", () => {
  if (document.activeElement.matches("mark:focus-visible")) showTip(document.activeElement);
  else tip.hidden = true;
});
main.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (step && event.target.closest(".text")) stepThroughMarks(event.target, step);
  else if (["Enter", " "].includes(event.key) && event.target.matches("mark, a")) select(event.target);
  else return;
  event.preventDefault();
});
