// Completion, hover and go to definition, answered by the hooks given to `createEditor`.

import { acceptCompletion, autocompletion } from "../vendor/codemirror-autocomplete.js";
import { EditorView, hoverTooltip, keymap } from "../vendor/codemirror-view.js";
import { card } from "./card.js";
import { toCodePoints, toUnits } from "../offsets.js";

export function assistance(name, { complete, hover, definition }) {
  return [complete ? completion(name, complete) : [], hover ? hovering(name, hover) : [], definition ? jumping(name, definition) : []];
}

// Help that fails is left out: the page reports a lost server when it next runs the rules.
const orNothing = (answer) => Promise.resolve(answer).catch(() => null);

function completion(name, complete) {
  async function source(context) {
    // Not after a full stop, which may end a clause: Enter would then take a proposal.
    if (!context.explicit && !context.matchBefore(/[\p{L}\p{N}_@]$/u)) return null;
    const text = context.state.doc.toString();
    const found = await orNothing(complete(name, text, toCodePoints(text, context.pos)));
    if (!found?.length) return null;
    return {
      from: toUnits(text, found[0].start),
      validFor: /^@?[\p{L}\p{N}_]+$/u,
      options: found.map(({ label, kind, detail, insert }, rank) => ({ label, type: kind, detail, rank, apply: insert || label })),
    };
  }
  const compareCompletions = (one, other) => one.rank - other.rank;
  return [autocompletion({ override: [source], icons: false, compareCompletions }), keymap.of([{ key: "Tab", run: acceptCompletion }])];
}

function hovering(name, hover) {
  return hoverTooltip(async (view, position, side) => {
    const text = view.state.doc.toString();
    const found = await orNothing(hover(name, toCodePoints(text, side < 0 ? Math.max(0, position - 1) : position)));
    if (!found) return null;
    const create = () => ({ dom: card(found.title, found.lines) });
    return { pos: toUnits(text, found.start), end: toUnits(text, found.end), create };
  }, { hideOnChange: true });
}

// The hook opens the place itself, since it may be in another file.
function jumping(name, definition) {
  function jump(view, position) {
    orNothing(definition(name, toCodePoints(view.state.doc.toString(), position)));
    return true;
  }
  return [
    keymap.of([{ key: "F12", preventDefault: true, run: (view) => jump(view, view.state.selection.main.head) }]),
    EditorView.domEventHandlers({
      mousedown(event, view) {
        const position = (event.ctrlKey || event.metaKey) && event.button === 0 ? view.posAtCoords(event) : null;
        return position !== null && jump(view, position);
      },
    }),
  ];
}
