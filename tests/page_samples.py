"""Results for the tests of the HTML page."""

from functools import cache

import ruledsl
from ruledsl import Annotation, Entity, Fact, Fill, Result, Template

RULES = """
gazetteer @people { "Ana Roig", "Bo Lind" }
template Party { name: Person }
template Deal { buyers: many Party  target: Firm }
phase names {
  rule person: @people -> Person
  rule firm: ("Norra" | "Sudo") -> Firm
}
coref Person { sieves names }
phase deals {
  rule buy: a:Person "and" b:Person "bought" f:Firm -> bought(a, f),
    Deal{buyers = Party{name = a}, target = f}, Deal{buyers = Party{name = b}, target = f}
}
merge Deal on target
"""
STORY = "😀𝒜 Ana Roig and Bo Lind bought Norra. Ana Roig smiled."
MARKUP = (
    "</script></mark>\"'><img src=x onerror=\"document.title='run'\"><script>document.title='run'</script>&amp;$title"
)


@cache
def rules():
    return ruledsl.compile(RULES)


def marked(text, spans):
    annotations = [Annotation("Thing", start, end, text[start:end], "rule", {}) for start, end in spans]
    result = Result("doc", annotations, [], [], [])
    result.text = text
    return result


def markup_everywhere():
    size = len(MARKUP)
    slots = {MARKUP: [Fill(MARKUP, 0, 20), Fill(MARKUP, 0, size, MARKUP, {MARKUP: Fill(MARKUP)})]}
    result = Result(
        MARKUP,
        [Annotation(MARKUP, 0, size, MARKUP, MARKUP, {MARKUP: MARKUP})] * 9,
        [Entity(MARKUP, MARKUP, [(0, size), (size, 2 * size)])],
        [Fact(MARKUP, [MARKUP])],
        [Template(MARKUP, MARKUP, slots)],
    )
    result.text = MARKUP * 2
    return ruledsl.Report(result, title=MARKUP)
