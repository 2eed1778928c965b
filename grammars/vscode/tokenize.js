// For the tests: reads a JSON list of lines, and prints the [text, scope] pairs that VS Code's engine finds in each.

const { readFileSync } = require("node:fs");
const oniguruma = require("vscode-oniguruma");
const { INITIAL, Registry } = require("vscode-textmate");

async function main() {
  await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new Registry({ onigLib: Promise.resolve(oniguruma), loadGrammar: async () => require("../rules.tmLanguage.json") });
  const grammar = await registry.loadGrammar("source.ruledsl");
  const pairs = (line) =>
    grammar.tokenizeLine(line, INITIAL).tokens
      .filter(({ scopes }) => scopes.length > 1)
      .map(({ startIndex, endIndex, scopes }) => [line.slice(startIndex, endIndex), scopes[1]]);
  console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(pairs)));
}

main();
