import pytest
from document_samples import read_one, refusal, zones

CASES = [
    ("<title>T</title><style>p{}</style><script>a<b</script><p>One<!-- c --><p>Two", "One\n\nTwo"),
    ("<b>Ac</b>me <i>Corp</i>.<span> and</span>\n  <a href=x>others</a>", "Acme Corp. and others"),
    ("a<div>b</div>c<br>d<br> <br>e", "a\n\nb\n\nc\nd\n\ne"),
    ("<pre>a  b\n  c</pre>d  e", "a  b\n  c\n\nd e"),
    ("<table><tr><td>Ana<td>Bo<tr><th>Cy</table><ul><li>x<li>y</ul>", "Ana\n\nBo\n\nCy\n\nx\n\ny"),
    ("AT&amp;T &eacute;&#233;&#x20ac; co&shy;op a&nbsp;b &lt;i&gt; R&D", "AT&T éé€ coop a\xa0b <i> R&D"),
    ("a<template>x</template><noscript>x</noscript><span hidden>x</span><i style='DISPLAY: none'>x</i>b", "ab"),
    ("<dialog>x</dialog><svg><title>x</title><text>a</text><text>b</text></svg><button>c</button>d", "a b c d"),
    ("<style>.h, #i {display:none}</style><p class='k h'>x<p id=i>x<p class=k>a", "a"),
    ("<style>.t{display:none} .t.on{display:block}</style><p class='t on'>a", "a"),
    ("<style>@media print {.p{display:none}} body{display:none}</style><p class=p aria-hidden=true>a", "a"),
    ("<div>" * 50_000 + "a<p hidden>x</p>b" + "</div>" * 50_000 + "c", "ab\n\nc"),
    ("<span>" * 50_000 + "a<span hidden>x</span>" + "</span>" * 50_000 + "b", "ab"),
]


@pytest.mark.parametrize(("markup", "text"), CASES, ids=range(len(CASES)))
def test_visible_text(markup, text, tmp_path):
    assert read_one(tmp_path, "a.html", markup).text == text


@pytest.mark.parametrize(
    ("declared", "encoding", "text"),
    [
        ("koi8-r", "koi8-r", "Привет"),
        ("Shift_JIS", "cp932", "東京①"),
        ("iso-8859-2", "iso-8859-2", "Łódź"),
        ("iso-8859-1", "cp1252", "“café”"),
        ("iso-8859-1", "utf-8", "“café”"),
        ("utf-8", "cp1252", "“café”"),
        ("koi8-r", "utf-16", "Привет"),
        ("no-such-set", "utf-8", "café"),
        ("base64", "utf-8", "café"),
    ],
)
def test_character_sets(declared, encoding, text, tmp_path):
    assert read_one(tmp_path, "a.html", f'<meta charset="{declared}"><p>{text}'.encode(encoding)).text == text


def test_bytes_outside_the_declared_set_are_refused(tmp_path):
    assert "euc-jp" in refusal(tmp_path, "a.html", b"<meta charset=euc-jp><p>\xff\xff")


def test_zones_and_metadata(tmp_path):
    head = "<title>The  Gazette</title><meta property=article:published_time content=2024-01-05>"
    body = "<h1><img></h1>Menu<h1>Mill <i>shuts</i></h1>Today.<h2>Why</h2><table><tr><td>a<td>b</table>"
    document = read_one(tmp_path, "a.html", head + body)
    assert document.metadata == {"title": "The Gazette", "date": "2024-01-05"}
    assert zones(document, "headline") == ["Mill shuts"]
    assert zones(document, "body") == ["Menu", "Today.\n\nWhy\n\na\n\nb"]
    assert (zones(document, "heading"), zones(document, "row")) == (["Why"], ["a\n\nb"])
