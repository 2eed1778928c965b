// Highlighting, indentation and comments for .rules files.

import { StreamLanguage, syntaxHighlighting } from "../vendor/codemirror-language.js";
import { Tag, tagHighlighter } from "../vendor/lezer-highlight.js";
import { TOKENS } from "./tokens.js";

const tagOf = Object.fromEntries(TOKENS.map(([kind]) => [`rules-${kind}`, Tag.define()]));

const language = StreamLanguage.define({
  name: "ruledsl",
  tokenTable: tagOf,
  startState: () => ({ depth: 0 }),

  token(stream, state) {
    if (stream.eatSpace()) return null;
    for (const [kind, pattern] of TOKENS) {
      pattern.lastIndex = stream.pos; // not `stream.match`, which hides the text that a pattern looks back at
      if (!pattern.test(stream.string)) continue;
      stream.pos = pattern.lastIndex;
      if (stream.current() === "{") state.depth++;
      if (stream.current() === "}") state.depth = Math.max(0, state.depth - 1);
      return `rules-${kind}`;
    }
    stream.next();
    return null;
  },

  indent: (state, after, { unit }) => unit * Math.max(0, state.depth - after.startsWith("}")),

  languageData: {
    commentTokens: { line: "#" },
    closeBrackets: { brackets: ["(", "[", "{", '"'] },
    indentOnInput: /^\s*\}$/,
  },
});

const classes = tagHighlighter(Object.entries(tagOf).map(([name, tag]) => ({ tag, class: name })));

export const rulesLanguage = [language, syntaxHighlighting(classes)];
