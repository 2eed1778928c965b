// The rule editor. It keeps a CodeMirror state for each file, and takes and gives offsets in code points.

import { closeBrackets, closeBracketsKeymap } from "../vendor/codemirror-autocomplete.js";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "../vendor/codemirror-commands.js";
import { bracketMatching, indentOnInput } from "../vendor/codemirror-language.js";
import { highlightSelectionMatches, search, searchKeymap } from "../vendor/codemirror-search.js";
import { Annotation, EditorState } from "../vendor/codemirror-state.js";
import {
  drawSelection, EditorView, highlightActiveLine, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers,
} from "../vendor/codemirror-view.js";
import { assistance } from "./assistance.js";
import { diagnosticsDisplay, showDiagnostics } from "./diagnostics.js";
import { rulesLanguage } from "./language.js";
import { theme } from "./theme.js";

const fromDisk = Annotation.define();

// Left to itself, Chrome keeps the look of the replaced text in an inline style, which the page's policy forbids.
const typingOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { from, to } = view.state.selection.main;
    if (inputType !== "insertText" || !data || from === to || view.composing || view.state.readOnly) return false;
    const insertion = () => view.state.update(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    if (!view.state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, data, insertion))) view.dispatch(insertion());
    return true;
  },
});

export function createEditor(parent, hooks) {
  const view = new EditorView({ parent, state: EditorState.create({ extensions: [theme, EditorView.editable.of(false)] }) });
  const putAway = new Map(); // name -> {state, scroll}, for the files that are not shown
  let shown = null;

  const stateOf = (name) => (name === shown ? view.state : putAway.get(name)?.state);

  function update(name, change) {
    if (name === shown) view.dispatch(change);
    else putAway.get(name).state = stateOf(name).update(change).state;
  }

  function setText(name, text, ...annotations) {
    const state = stateOf(name);
    const changes = difference(state.doc.toString(), state.toText(text).toString());
    if (changes) update(name, { changes, annotations: [isolateHistory.of("full"), ...annotations] });
    return Boolean(changes);
  }

  return {
    open(name, text, { readOnly = false } = {}) {
      if (stateOf(name)) setText(name, text, fromDisk.of(true));
      if (name === shown) return;
      if (shown !== null) putAway.set(shown, { state: view.state, scroll: view.scrollSnapshot() });
      const { state, scroll } = putAway.get(name) ?? { state: newState(name, text, readOnly, hooks) };
      putAway.delete(name);
      shown = name;
      view.setState(state);
      view.dispatch({ effects: scroll ?? EditorView.scrollIntoView(0) });
    },

    // An edit that can be undone, in a file that has been opened. `onChange` hears of it.
    replace(name, text) {
      if (setText(name, text) && name !== shown) hooks.onChange?.(name, stateOf(name).doc.toString());
    },

    text: (name) => stateOf(name)?.doc.toString(),

    showLine(number) {
      const line = view.state.doc.line(Math.max(1, Math.min(number, view.state.doc.lines)));
      const anchor = line.from + Math.max(0, line.text.search(/\S/));
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    },

    // Each is {severity, code, message, help, start, end, replacement}.
    setDiagnostics(name, diagnostics) {
      if (stateOf(name)) update(name, showDiagnostics(stateOf(name), diagnostics));
    },

    focus: () => view.focus(),
  };
}

function newState(name, text, readOnly, hooks) {
  const save = { key: "Mod-s", preventDefault: true, stopPropagation: true, run: () => (hooks.onSave?.(), true) };
  const extensions = [
    name.endsWith(".rules") ? [rulesLanguage, assistance(name, hooks), closeBrackets(), indentOnInput()] : [],
    EditorState.readOnly.of(readOnly),
    EditorView.contentAttributes.of({ "aria-label": `Rules editor: ${name}` }),
    EditorView.lineWrapping,
    EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((each) => each.annotation(fromDisk))) hooks.onChange?.(name, state.doc.toString());
    }),
    keymap.of([save, ...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap, indentWithTab]),
    typingOverSelection,
    diagnosticsDisplay,
    lineNumbers(),
    history(),
    drawSelection(),
    bracketMatching(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    highlightSelectionMatches({ minSelectionLength: 2 }),
    highlightSpecialChars(),
    search({ top: true }),
    theme,
  ];
  return EditorState.create({ doc: text, extensions });
}

// Only what differs is replaced, so that the cursor and the marks elsewhere stay put.
function difference(before, after) {
  if (before === after) return null;
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
