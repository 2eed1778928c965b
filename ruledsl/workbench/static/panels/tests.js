// The Tests panel, and turning the selected text into a test.

import { call, latestOnly } from "../api.js";
import { bench } from "../bench.js";
import { labelledField } from "../controls.js";
import { addStyles, fill, h, prose } from "../dom.js";
import { showForm } from "../messages.js";
import { counted, onOneLine } from "../wording.js";
import { sourceLink } from "./links.js";

const PAUSE_MS = 250;
addStyles(new URL("teaching.css", import.meta.url));

const element = h("div", { class: "tests padded" });
const panel = bench.addPanel({ id: "tests", title: "Tests", element, onShow: refresh });
const runTests = latestOnly(() => call("tests", { drafts: bench.drafts() }));
let timer;

const hasFailed = (test) => test.error !== null || test.failures.length > 0;
const link = (file, line) => sourceLink({ file, line }, { class: "link end" });

function row(test) {
  const failure = ({ expectation, line, actual }) =>
    h("div", { class: "failure" }, h("div", { class: "row" }, h("code", {}, expectation), link(test.file, line)), actual.map((each) => h("p", { class: "muted" }, each)));
  return h(
    "li",
    {},
    h("div", { class: "row" }, hasFailed(test) ? h("span", { class: "error" }, "✕ Failed") : h("span", { class: "ok" }, "✓ Passed"), h("span", {}, test.name), link(test.file, test.line)),
    test.error && h("p", { class: "failure" }, test.error),
    test.failures.map(failure),
  );
}

async function refresh() {
  try {
    const tests = await runTests();
    if (!tests) return;
    const failed = tests.filter(hasFailed);
    panel.setBadge(failed.length);
    if (!tests.length) return fill(element, h("p", { class: "empty" }, "These rules have no tests yet. Select some text, and choose “Make a test”."));
    const summary = `${counted(tests.length - failed.length, "test")} passed, ${failed.length} failed`;
    fill(element, h("h3", { role: "status" }, summary), h("ul", {}, [...failed, ...tests.filter((each) => !hasFailed(each))].map(row)));
  } catch (error) {
    fill(element, h("p", { class: "notice error" }, prose(error.message)));
  }
}

async function makeTest({ start, end, text }) {
  const sample = await call("sample", { index: bench.document.index, start, end, drafts: bench.drafts() });
  const [name, nameRow] = labelledField("Name", onOneLine(text).slice(0, 60));
  const [wanted, wantedRow] = labelledField("Also expect", "", (bench.run?.types ?? []).map((each) => each.name));
  wanted.placeholder = "a type that the selection should have, and lacks";
  const choices = sample.findings.map(({ written, is_selected }) => {
    const option = (value, title) => h("option", { value, selected: value === (is_selected ? "expect" : "") }, title);
    return [h("select", { "aria-label": written }, option("expect", "expect"), option("expect no", "expect no"), option("", "leave out")), written];
  });
  const found = choices.length > 0 && h("ul", { class: "expectations" }, choices.map(([choice, written]) => h("li", {}, choice, h("code", {}, written))));
  showForm("Make a test", [h("blockquote", {}, sample.text), nameRow, found, wantedRow], "Add test", async () => {
    const lines = choices.filter(([choice]) => choice.value).map(([choice, written]) => `${choice.value} ${written}`);
    if (wanted.value.trim()) lines.push(`expect ${wanted.value.trim()} ${sample.selection}`);
    if (!lines.length) throw new Error("Choose something to expect.");
    const edit = await call("add-test", { name: name.value, text: sample.text, steps: [...sample.givens, ...lines], drafts: bench.drafts() });
    await bench.editSource(edit.file, edit.text, edit);
    panel.show();
  });
}

bench.addSelectionAction({ id: "test", title: "Make a test", key: "t", run: makeTest });
bench.on("run", () => {
  clearTimeout(timer);
  if (panel.isShown()) timer = setTimeout(refresh, PAUSE_MS);
  else panel.setBadge("");
});
