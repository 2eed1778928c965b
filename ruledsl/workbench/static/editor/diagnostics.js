// The compiler's errors and warnings as underlines, with their quick fixes.

import { forEachDiagnostic, lintGutter, lintKeymap, setDiagnostics } from "../vendor/codemirror-lint.js";
import { keymap } from "../vendor/codemirror-view.js";
import { card } from "./card.js";
import { toUnits } from "../offsets.js";

export const diagnosticsDisplay = [lintGutter(), keymap.of([{ key: "Mod-.", run: fixOnThisLine }, ...lintKeymap])];

export function showDiagnostics(state, diagnostics) {
  const text = state.doc.toString();
  return setDiagnostics(state, diagnostics.map(({ severity, code, message, help, start, end, replacement }) => {
    const [from, to] = [toUnits(text, start), toUnits(text, end)];
    const actions = replacement == null || state.readOnly ? [] : [quickFix(text.slice(from, to), replacement)];
    return { from, to, severity, message, source: code, actions, renderMessage: () => card(message, help ? [help] : []) };
  }));
}

function quickFix(faulty, insert) {
  const name = !insert.trim() ? "Remove it" : `${faulty ? "Change to" : "Insert"} ${insert.trim()}`;
  function apply(view, from, to) {
    // The text may have been edited since the compiler saw it.
    if (view.state.sliceDoc(from, to) === faulty) view.dispatch({ changes: { from, to, insert }, userEvent: "input.fix" });
    view.focus();
  }
  return { name, apply };
}

function fixOnThisLine(view) {
  const { head } = view.state.selection.main;
  const line = view.state.doc.lineAt(head);
  const fixes = [];
  forEachDiagnostic(view.state, ({ actions: [fix] }, from, to) => {
    if (fix && from <= line.to && to >= line.from) fixes.push({ fix, from, to });
  });
  const chosen = fixes.find(({ from, to }) => from <= head && head <= to) ?? fixes[0];
  chosen?.fix.apply(view, chosen.from, chosen.to);
  return Boolean(chosen);
}
