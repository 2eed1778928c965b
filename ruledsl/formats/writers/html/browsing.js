// Moving among documents: the list, search, the legend and the keys.
const root = document.documentElement;
const list = byId("documents");
const search = byId("search");
const SEARCHED = "h2, .text, .findings :is(a, bdi, code)";
const GROUP = 100; // entries of the list that are laid out together
const MOST_MATCHES = 2000; // marked in one document
const inView = new Set();
const documents = all(main, "article").map((article) => ({ article }));
let shown = [];
let current = null;
let pattern = null;
let typing;
let jumpedTo = null; // the scroll position after a jump, which need not bring the last documents to the top
let landing = null; // the document of a jump, while those around it take their real heights

function entryFor(each) {
  const { templates } = each.article.dataset;
  const entry = element("button", element("bdi", each.article.querySelector("h2").textContent));
  entry.title = entry.textContent + (templates === "0" ? "" : `\nTemplates: ${templates}`);
  if (templates !== "0") entry.append(element("span", templates));
  entry.tabIndex = -1;
  entry.onclick = () => goTo(each);
  return entry;
}

function setCurrent(each) {
  if (current) {
    current.entry.removeAttribute("aria-current");
    current.entry.tabIndex = -1;
  }
  current = each;
  if (!each) return;
  each.entry.setAttribute("aria-current", "true");
  each.entry.tabIndex = 0;
  const [entry, box] = [each.entry.getBoundingClientRect(), list.getBoundingClientRect()];
  if (entry.top < box.top || entry.bottom > box.bottom) list.scrollTop += entry.top - box.top - box.height / 2;
}

function goTo(each) {
  if (!each) return;
  const align = (triesLeft) => {
    if (landing !== each) return;
    const before = main.scrollTop;
    main.scrollTop += each.article.getBoundingClientRect().top - main.getBoundingClientRect().top - 14;
    jumpedTo = main.scrollTop;
    if (triesLeft && jumpedTo !== before) afterLayout(() => align(triesLeft - 1));
    else landing = null;
  };
  setCurrent(each);
  landing = each;
  align(4);
  (list.contains(document.activeElement) ? each.entry : each.article.querySelector(".text")).focus({ preventScroll: true });
}

const stepThroughDocuments = (step) => goTo(shown[shown.indexOf(current) + step]);

function followScroll() {
  if (landing || main.scrollTop === jumpedTo) return;
  const line = main.getBoundingClientRect().top + 60;
  const first = shown.find(({ article }) => inView.has(article) && article.getBoundingClientRect().bottom > line);
  if (first && first !== current) setCurrent(first);
}

function applyFilters() {
  clearTimeout(typing);
  const words = search.value.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  pattern = words ? new RegExp(words.split(/\s+/).join("\\s+"), "giu") : null;
  const contentOf = (each) => (each.content ??= all(each.article, SEARCHED).map((part) => part.textContent).join("\0"));
  const needsTemplates = byId("only").checked;
  shown = documents.filter((each) => {
    const isOut = (needsTemplates && each.article.dataset.templates === "0") || (pattern && contentOf(each).search(pattern) < 0);
    each.article.hidden = Boolean(isOut) && documents.length > 1;
    return !each.article.hidden;
  });
  const groups = [];
  for (let start = 0; start < shown.length; start += GROUP) {
    groups.push(element("div", ...shown.slice(start, start + GROUP).map((each) => (each.entry ??= entryFor(each)))));
  }
  list.replaceChildren(...groups);
  const part = shown.length < documents.length ? `${shown.length.toLocaleString("en")} of ` : "";
  byId("count").textContent = `${part}${documents.length.toLocaleString("en")} document${documents.length === 1 ? "" : "s"}`;
  byId("none").hidden = shown.length > 0;
  landing = null;
  main.scrollTop = 0;
  setCurrent(shown[0]);
  markMatches();
}

// A match can run over several text nodes, since highlights cut the text.
function* matchesIn(part) {
  const nodes = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
  let node = nodes.nextNode();
  let passed = 0;
  const locate = (offset) => {
    for (; passed + node.length <= offset; node = nodes.nextNode()) passed += node.length;
    return [node, offset - passed];
  };
  let count = 0;
  for (const match of part.textContent.matchAll(pattern)) {
    if (count++ === MOST_MATCHES) return;
    const [startContainer, startOffset] = locate(match.index);
    const [endContainer, last] = locate(match.index + match[0].length - 1);
    yield new StaticRange({ startContainer, startOffset, endContainer, endOffset: last + 1 });
  }
}

function markMatches() {
  if (!CSS.highlights) return;
  const found = new Highlight();
  for (const part of pattern ? [...inView].flatMap((article) => all(article, SEARCHED)) : []) {
    for (const range of matchesIn(part)) found.add(range);
  }
  CSS.highlights.set("found", found);
}

function revealFirstMatch(text) {
  const [match] = matchesIn(text);
  if (!match) return;
  landing = null;
  // Until its block has its real height, the match can lie beyond the end of the page.
  match.startContainer.parentElement.closest(".text > *").style.contentVisibility = "visible";
  const range = new Range();
  range.setStart(match.startContainer, match.startOffset);
  range.setEnd(match.endContainer, match.endOffset);
  const scroll = () => {
    const below = range.getBoundingClientRect().top - main.getBoundingClientRect().top;
    if (below < 0 || below > main.clientHeight - 40) main.scrollTop += below - main.clientHeight / 2;
  };
  scroll();
  afterLayout(scroll);
}

function setUpLegend() {
  const counts = new Map();
  for (const { className } of main.querySelectorAll("mark[data-type]:not([data-continued])")) {
    counts.set(className, (counts.get(className) ?? 0) + 1);
  }
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets = [sheet];
  const buttons = all(byId("legend"), "button");
  const toggle = (name, isAlone) => {
    if (isAlone) {
      const wasAlone = hiddenTypes.size === buttons.length - 1 && !hiddenTypes.has(name);
      hiddenTypes.clear();
      if (!wasAlone) for (const each of buttons) hiddenTypes.add(each.dataset.class);
      hiddenTypes.delete(name);
    } else if (!hiddenTypes.delete(name)) hiddenTypes.add(name);
    for (const each of buttons) each.setAttribute("aria-pressed", !hiddenTypes.has(each.dataset.class));
    const plain = (each) => `main .text mark.${each} { background: none; box-shadow: none; padding: 0; &::after { content: none; } }
      main .field.${each} { display: none; }`;
    sheet.replaceSync([...hiddenTypes].map(plain).join("\n"));
  };
  for (const button of buttons) {
    const name = button.dataset.class;
    button.hidden = !counts.has(name);
    button.title = "Click to hide or show. Shift-click to show only this type.";
    button.append(element("span", (counts.get(name) ?? 0).toLocaleString("en")));
    button.onclick = (event) => toggle(name, event.shiftKey);
  }
}

function pressKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isInList = list.contains(event.target);
  const step = { j: 1, k: -1, ...(isInList && { ArrowDown: 1, ArrowUp: -1 }) }[event.key];
  if (event.key === "Escape") {
    clearSelection();
    tip.hidden = true;
    return;
  }
  if (event.target === search) {
    if (event.key !== "Enter") return;
    applyFilters();
    goTo(shown[0]);
    if (pattern && current) revealFirstMatch(current.article.querySelector(".text"));
  } else if (step) stepThroughDocuments(step);
  else if (event.key === "/") search.select(), search.focus();
  else return;
  event.preventDefault();
}

root.classList.add("live");
root.classList.toggle("single", documents.length < 2);
root.classList.toggle("framed", window.parent !== window);
setUpLegend();
applyFilters();
const watcher = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) inView[isIntersecting ? "add" : "delete"](target);
  followScroll();
  markMatches();
}, { root: main });
for (const { article } of documents) watcher.observe(article);
if (window.parent === window) main.focus();

search.oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(applyFilters, 150);
};
main.addEventListener("scroll", followScroll);
document.addEventListener("keydown", pressKey);
byId("only").onchange = applyFilters;
byId("labels").onchange = ({ target }) => root.classList.toggle("unlabelled", !target.checked);
byId("previous").onclick = () => stepThroughDocuments(-1);
byId("next").onclick = () => stepThroughDocuments(1);
byId("theme").onclick = () => {
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
};
