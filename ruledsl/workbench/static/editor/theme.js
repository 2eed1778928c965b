// The editor's look, from the variables in theme.css.

import { EditorView } from "../vendor/codemirror-view.js";
import { StyleModule } from "../vendor/style-mod.js";

// CodeMirror would put its styles in a <style> element, which the page's policy forbids. Given a root that has no
// <head>, it uses an adopted style sheet instead.
const headless = {
  ownerDocument: document,
  get adoptedStyleSheets() { return document.adoptedStyleSheets; },
  set adoptedStyleSheets(sheets) { document.adoptedStyleSheets = sheets; },
};
const { mount } = StyleModule;
StyleModule.mount = (_root, modules) => mount(headless, modules);

const tint = (colour, percent) => `color-mix(in srgb, ${colour} ${percent}%, transparent)`;
const [text, muted, surface, border, accent] = ["text", "muted", "surface", "border", "accent"].map((name) => `var(--${name})`);
const control = { font: "inherit", color: text, background: surface, border: `1px solid ${border}`, borderRadius: "5px" };

export const theme = EditorView.theme({
  "&": { height: "100%", color: text, backgroundColor: surface, fontSize: "12.5px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono, monospace)", lineHeight: "1.55" },
  ".cm-content": { padding: "8px 0" },
  ".cm-line": { paddingLeft: "calc(4ch + 6px)", textIndent: "-4ch" }, // a wrapped line hangs
  ".cm-cursor": { borderLeftColor: text },
  ".cm-gutters": { color: muted, backgroundColor: surface, border: "none" },
  ".cm-activeLine": { backgroundColor: tint(accent, 8) },
  ".cm-activeLineGutter": { color: text, backgroundColor: tint(accent, 8) },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": { background: tint(accent, 26) },
  ".cm-selectionMatch": { backgroundColor: tint(accent, 14) },
  "&.cm-focused .cm-matchingBracket": { backgroundColor: tint(accent, 24) },
  ".cm-searchMatch": { backgroundColor: tint("gold", 30) },
  ".cm-searchMatch-selected": { backgroundColor: tint("orange", 50) },

  ".cm-panels": { color: text, backgroundColor: surface, zIndex: 1 },
  ".cm-panels-top": { borderBottomColor: border },
  ".cm-panels-bottom": { borderTopColor: border },
  ".cm-textfield, .cm-button, .cm-button:active": { ...control, fontSize: "12px" },
  ".cm-panel.cm-search [name=close], .cm-panel.cm-panel-lint [name=close]": { color: muted },
  ".cm-panel.cm-panel-lint ul [aria-selected], .cm-panel.cm-panel-lint ul:focus [aria-selected]": { color: text, backgroundColor: tint(accent, 18) },

  ".cm-tooltip": { ...control, maxWidth: "min(34rem, 90vw)", boxShadow: `0 6px 20px ${tint("black", 22)}` },
  ".cm-tooltip-section:not(:first-child)": { borderTopColor: border },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono, monospace)", maxWidth: "inherit", maxHeight: "15em" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "3px 8px" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { color: text, background: tint(accent, 22) },
  ".cm-completionMatchedText": { color: accent, fontWeight: "600", textDecoration: "none" },
  ".cm-completionDetail": { color: muted, fontStyle: "normal", marginLeft: "1.2em" },
  ".cm-card": { padding: "6px 10px", color: muted, whiteSpace: "pre-wrap", overflowWrap: "anywhere" },
  ".cm-card > :first-child": { color: text, fontWeight: "600" },
  ".cm-diagnostic": { padding: "0 0 6px" },
  ".cm-diagnosticAction": { ...control, color: accent, margin: "0 10px 4px", padding: "2px 8px" },
  ".cm-diagnosticSource": { padding: "0 10px", fontSize: "11px" },
  ".cm-lint-marker": { width: "0.7em", height: "0.7em", marginTop: "0.25em", content: "normal", borderRadius: "50%" },
  ".cm-lint-marker-error": { background: "var(--error)" },
  ".cm-lint-marker-warning": { background: "var(--warning)" },
  ".cm-lintRange": { backgroundImage: "none", paddingBottom: 0, textDecorationSkipInk: "none", textUnderlineOffset: "3px" },
  ".cm-lintRange-error": { textDecoration: "underline wavy var(--error)" },
  ".cm-lintRange-warning": { textDecoration: "underline wavy var(--warning)" },

  ".rules-comment": { color: muted, fontStyle: "italic" },
  ".rules-keyword": { color: "light-dark(#8a2fb8, #d2a2f7)" },
  ".rules-string": { color: "light-dark(#1a7338, #8fd19e)" },
  ".rules-regex, .rules-number, .rules-constant": { color: "light-dark(#b3410e, #f5a97f)" },
  ".rules-list": { color: "light-dark(#b02468, #f59ac4)" },
  ".rules-type": { color: "light-dark(#1a56c4, #8ab8ff)" },
  ".rules-label": { color: "light-dark(#855c00, #e6c77a)" },
  ".rules-call": { color: "light-dark(#0b6e7d, #72d0de)" },
  ".rules-declared": { fontWeight: "700" },
  ".rules-operator": { color: "light-dark(#57606e, #aab3c2)" },
});
