"""The HTML page as markup. test_page_browser.py has its behaviour."""

import copy
import pickle
from collections import defaultdict

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from page_samples import MARKUP, RULES, STORY, marked, markup_everywhere, rules
from selectolax.lexbor import LexborHTMLParser as Parsed

import ruledsl
from ruledsl import Fill, Report, Result, Template
from ruledsl.formats.writers.html import highlights, notebook


def texts(page, selector):
    return [node.text() for node in page.css(selector)]


@st.composite
def texts_with_spans(draw):
    text = draw(st.text("ab <&\"'\n😀א", min_size=1, max_size=30))
    span = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted).map(tuple)
    return text, draw(st.sets(span, max_size=25))


@given(texts_with_spans(), st.sampled_from([3, 1000]))
def test_each_span_covers_exactly_its_text_or_is_listed(case, block):
    text, spans = case
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(highlights, "_BLOCK", block)
        page = Parsed(marked(text, spans).to_html())
    drawn = defaultdict(str)
    for mark in page.css("mark"):
        drawn[mark.attributes["data-at"]] += mark.text()
    listed = {link.attributes["data-at"] for link in page.css(".findings a")}
    expected = {f"{start}-{end}": text[start:end] for start, end in spans}
    assert texts(page, ".text") == [text]
    assert drawn == {at: words for at, words in expected.items() if at not in listed}
    for at in listed:
        start, end = map(int, at.split("-"))
        assert sum(first <= start < last for first, last in spans) > highlights.DEEPEST
        assert page.css(f'[data-from="{at}"]')
        assert page.css(f'[data-to="{start}-{end}"]')


@pytest.mark.parametrize("shape", [lambda i, n: (i, i + n), lambda i, n: (i, 2 * n - i)], ids=["crossing", "nested"])
def test_the_page_grows_in_step_with_overlapping_spans(shape):
    small, large = (len(marked("x" * 2 * n, [shape(i, n) for i in range(n)]).to_html()) for n in (500, 2000))
    assert large < 4.2 * small


def test_nested_templates_are_shown_once_with_their_evidence():
    page = Parsed(rules().extract(STORY).to_html())
    assert texts(page, "details > .template > h3") == ["Deal-1"]
    assert texts(page, ".template .template dd") == ["Ana Roig", "Bo Lind"]
    evidence = [texts(page, f'mark[data-at="{link.attributes["data-at"]}"]') for link in page.css("dd > a")]
    assert evidence == [["Ana Roig"], ["Bo Lind"], ["Norra"]]
    assert texts(page, ".facts li") == ["bought(Ana Roig, Norra)"]


def test_templates_that_hold_each_other_are_all_shown():
    result = marked("x", [])
    result.templates = [Template("T", f"T-{n}", {"next": Fill(f"T-{3 - n}", type="T")}) for n in (1, 2)]
    assert texts(Parsed(result.to_html()), "h3") == ["T-1", "T-2"]


def test_nothing_of_the_users_is_markup():
    page = Parsed(markup_everywhere().to_html())
    assert (len(page.css("script")), page.css("img, [onerror], [src], [href]")) == (1, [])
    for selector in ["title", "h1", "#legend button", "h2", "h3", "dt", "dd > a", ".chains b", ".tag", ".facts code"]:
        assert set(texts(page, selector)) == {MARKUP}, selector
    assert page.css_first("mark").attributes["title"].endswith(f"rule: {MARKUP}\n{MARKUP}: {MARKUP}")


def test_characters_that_html_cannot_hold_keep_their_place():
    page = Parsed(marked("\0\x1b\ud800 end", [(4, 7)]).to_html().encode().decode())
    assert (texts(page, ".text"), texts(page, "mark")) == (["␀␛� end"], ["end"])


def test_the_command_writes_the_same_page_with_any_number_of_jobs(cli, tmp_path):
    (tmp_path / "deals.rules").write_text(RULES)
    (tmp_path / "story.txt").write_text(STORY, encoding="utf-8")
    assert cli("run", "deals.rules", "story.txt", "-o", "out.html").exit_code == 0
    written = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert written.startswith("<!DOCTYPE html>")
    assert written.endswith("</html>\n")
    assert texts(Parsed(written), "h2, mark[data-type]") == ["story", "Ana Roig", "Bo Lind", "Norra", "Ana Roig"]
    assert cli("run", "deals.rules", "story.txt", "--format", "html", "--jobs", 2).stdout == written


def test_a_result_keeps_its_text_out_of_its_data():
    [result] = rules().extract_many([STORY], jobs=2)
    for twin in (result, pickle.loads(pickle.dumps(result)), copy.copy(result), copy.deepcopy(result)):
        assert twin.text == STORY
    decoded = msgspec.json.decode(msgspec.json.encode(result), type=Result)
    assert (decoded, decoded.text) == (result, None)
    assert "text" not in result.to_dict()
    page = Parsed(decoded.to_html())
    assert texts(page, ".text") == ["This result has no text."]
    assert "Norra" in texts(page, "dd")


def test_a_notebook_gets_the_page_in_a_sandboxed_frame():
    result = rules().extract(STORY)
    cell = Parsed(result._repr_html_())
    assert [node.tag for node in cell.css("body *")] == ["div", "iframe"]
    frame = cell.css_first("iframe").attributes
    assert (frame["sandbox"], frame["srcdoc"]) == ("allow-scripts", result.to_html())


def test_a_notebook_says_how_many_documents_it_leaves_out(monkeypatch):
    monkeypatch.setattr(notebook, "_MOST_CHARACTERS", 2500)
    report = Report(marked("x" * 1000, []) for _ in range(5))
    page = Parsed(Parsed(report._repr_html_()).css_first("iframe").attributes["srcdoc"])
    assert len(page.css("article")) == 2
    assert "3 documents not shown" in page.body.text()
    assert len(Parsed(report.to_html()).css("article")) == 5


def test_a_report_refuses_what_is_no_result():
    with pytest.raises(ruledsl.UsageError, match="not of str"):
        Report([STORY])
