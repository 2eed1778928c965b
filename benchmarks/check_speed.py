"""How long `ruledsl check` takes, lints included, beside Lark's plain parse of the same rules.

python benchmarks/check_speed.py [COUNT ...]
"""

import random
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import regex
from lark import Lark
from measure import first_pass, print_header, print_row

import ruledsl
from ruledsl.compiler.lint.token_regexes import token_matches
from ruledsl.syntax.grammar import grammar

RULES_A_PHASE = 250
DECLARATIONS = """
gazetteer @Title { "president", "vice president", "chief executive", "treasurer" }
gazetteer @Suffix { "Inc.", "Corp.", "Ltd." }
gazetteer @Unit { "mg"{scale = 1}, "g"{scale = 1000} }
define Name = CapitalizedWord [CapitalLetter "."] [CapitalizedWord]
define ListOf<x> = x ("," x)* ["and" x]
template Event { who: Person  where: Company  what: text  amount: number }
phase names {
  rule company: CapitalizedWord+ [","] @Suffix -> Company
  rule person: "Dr." Name -> Person{gender = "f"}
  rule money: "$" n:Number -> Money{value = n.value}
}
"""
# Each W becomes a word, and each N a number.
FORMS = [
    '"W" "W" -> Term',
    '"W W" n:Name -> Person on n',
    'p:Person ("W" | "W" | "W W") c:Company -> Event{who = p, where = c, what = "W"}',
    'c:Company ["W"] "W" p:Person ["as"] t:@Title -> Event{who = p, where = c, what = t}',
    'n:Number u:@Unit ["of"] "W" where n.value < N -> Dose{amount = n.value * u.scale}',
    'CapitalizedWord{1,3} "W" (not followed by "W") -> Place',
    '(preceded by "W" | "W") w:LowerWord+ "W" -> Topic on w',
    '"W" ...{0,5} m:Money{value >= N} -> Event{amount = m.value, what = "W"}',
    'a:Person "W" ["W"] b:Person where a.text != b.text -> knows(a, b)',
    '"W" ":" c:/[A-Z]{2}\\d{3,N}/ -> Code{kind = "W"} on c',
    '"W" ListOf<Company> "W" -> Group',
    '^ "W" !"W"* "W" -> skip',
]
PARSE_ALONE = "import sys, lark; lark.Lark(open(sys.argv[1]).read(), parser='lalr').parse(open(sys.argv[2]).read())"


def ruleset(count: int) -> str:
    chance = random.Random(count)
    syllables = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
    words = ["".join(chance.choices(syllables, k=3)) for _ in range(2 * count)]
    lines = [DECLARATIONS]
    for number in range(count):
        if number % RULES_A_PHASE == 0:
            mode = ("longest", "first")[number // RULES_A_PHASE % 2]
            lines.append(f"{'}' * bool(number)}\nphase p{number} {mode} {{")
        form = re.sub(r"\bW\b", lambda _: chance.choice(words), chance.choice(FORMS))
        form = re.sub(r"\bN\b", lambda _: str(chance.randint(4, 60)), form)
        lines.append(f"  rule r{number}: {form}")
    return "\n".join([*lines, "}"])


def process_seconds(*arguments: object) -> float:
    def run() -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return min(run() for _ in range(2))


def forget_regexes() -> None:
    token_matches.cache_clear()
    regex.purge()


def main() -> None:
    parser = Lark(grammar(), parser="lalr")
    parser.parse(ruleset(50))  # both lexers are built as they are needed
    ruledsl.compile(ruleset(50))
    print_header("Rules", "Lark (s)", "check (s)", "Ratio", "Lark process (s)", "check process (s)", "Ratio")
    for count in map(int, sys.argv[1:] or [1_000, 10_000]):
        source, repeats = ruleset(count), 7 if count <= 1_000 else 3
        parsing, _ = first_pass(lambda text=source: text, parser.parse, repeats)
        checking, _ = first_pass(lambda text=source: forget_regexes() or text, ruledsl.compile, repeats)
        with tempfile.TemporaryDirectory() as folder:
            rules, grammar_file = Path(folder, "big.rules"), Path(folder, "rules.lark")
            rules.write_text(source, encoding="utf-8")
            grammar_file.write_text(grammar(), encoding="utf-8")
            whole_parse = process_seconds("-X", "utf8", "-c", PARSE_ALONE, grammar_file, rules)
            whole_check = process_seconds("-m", "ruledsl", "check", rules)
        figures = parsing, checking, checking / parsing, whole_parse, whole_check, whole_check / whole_parse
        print_row([f"{count:,}", *[f"{figure:.2f}" for figure in figures]])


if __name__ == "__main__":
    main()
