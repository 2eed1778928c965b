// Written by `python -m ruledsl.highlighting.generate`. Edit ruledsl/highlighting/tokens.py instead.

export const TOKENS = [
  ["comment", /#[^\n]*/uy],
  ["string", /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/uy],
  ["regex", /(?:(?<=text)|(?<=text )(?<!\.text ))\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]?|[^\/\\\n\[])+\/?/uy],
  ["regex", /(?<![\p{L}\p{N}_])(?<!\))\/(?!\s|[0-9.]+(?:[\s,)}]|$))(?:\\.|\[(?:\\.|[^\]\\\n])*\]?|[^\/\\\n\[])+\/?/uy],
  ["number", /[0-9]+(?:\.[0-9]+)?/uy],
  ["list", /@[\p{L}_][\p{L}\p{N}_]*/uy],
  ["operator", /\.\.\.|->|:-|[!<>]=|[-+*\/?!|=<>~^$]/uy],
  ["feature", /\.[\p{L}_][\p{L}\p{N}_]*/uy],
  ["declared", /(?:(?<=phase )(?<![\p{L}\p{N}_]phase )|(?<=rule )(?<![\p{L}\p{N}_]rule )|(?<=sieve )(?<![\p{L}\p{N}_]sieve ))[\p{L}_][\p{L}\p{N}_]*/uy],
  ["label", /[\p{L}_][\p{L}\p{N}_]*(?=[ \t]*:(?!-))/uy],
  ["keyword", /(?:and|by|inside|not|or|where|required|skip)(?![\p{L}\p{N}_])/uy],
  ["keyword", /(?:all|each|first|longest)(?![\p{L}\p{N}_])(?=[ \t]*(?:\{|within(?![\p{L}\p{N}_])))/uy],
  ["constant", /(?:false|true)(?![\p{L}\p{N}_])/uy],
  ["type", /[A-Z][\p{L}\p{N}_]*/uy],
  ["call", /[\p{L}_][\p{L}\p{N}_]*(?=\()/uy],
  ["feature", /[\p{L}_][\p{L}\p{N}_]*(?=[ \t]*(?:[!<>]?=|<|>))/uy],
  ["keyword", /(?:above|add|after|algorithm|and|anycase|around|as|before|below|box|by|contains|coref|count|default|define|disable|drop|exact|expect|extend|facts|followed|for|form|from|function|fuzzy|gazetteer|given|hidden|in|infer|input|inside|is|layout|left|lemma|link|many|max|mentions|merge|min|model|no|not|nouns|of|on|one|or|parallel|people|phase|preceded|private|remove|required|right|rule|sentence|sentences|sieve|sieves|skip|sum|summed|template|test|text|threshold|to|unaccented|unless|unquoted|use|where|within|without)(?![\p{L}\p{N}_])(?![ \t]*[,)}]|[ \t]+(?:in|is|not in)(?![\p{L}\p{N}_]))/uy],
  ["name", /[\p{L}_][\p{L}\p{N}_]*/uy],
  ["punctuation", /[()\[\]{},:.]/uy],
];
