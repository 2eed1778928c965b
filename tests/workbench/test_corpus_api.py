"""Search, changes and scores, with the commands as their oracles."""

import json

import pytest
from corpus_samples import EDITED, GOLD, RULES, TEXTS, person

from ruledsl.workbench.audit import AuditStore
from ruledsl.workbench.corpus import lines, searching


def finished(w, kind, **ask):
    job = w.call(kind, **ask)["job"]
    while (news := w.call(f"{kind}-status", job=job))["status"]["state"] == "running":
        pass
    return job, news


def lines_by_group(w, job, news):
    return {each["name"]: w.call("lines", job=job, group=each["name"])["items"] for each in news["groups"]}


def test_an_error_points_into_the_pattern(workbench):
    started = workbench().call("search", pattern='"😀" @Psot')
    [problem] = started["problems"]
    assert started["job"] is None
    assert ('"😀" @Psot'[problem["start"] : problem["end"]], problem["fix"]) == ("@Psot", "@Post")


def test_without_an_edit_or_gold_there_is_no_job(workbench):
    w = workbench(RULES)
    assert w.call("changes") == {"job": None}
    assert w.call("scores") == {"job": None, "against": None, "choices": []}
    assert "errors" in w.post("changes", drafts={"main.rules": "phase {"})[1]["error"]
    assert w.post("lines", job=7)[0] == w.post("cancel", job=7)[0] == 400


@pytest.mark.slow
def test_a_search_sees_the_drafts_and_gives_pages_and_tallies(workbench):
    w = workbench(RULES, [*TEXTS, "Eva Paz was MADE Chairman."])
    drafts = {"posts.txt": "chairman\n", "main.rules": RULES + 'define Verb = "made" | "named"'}
    job, news = finished(w, "search", pattern="Verb post:@Post", drafts=drafts)
    assert (news["matches"], news["documents"], news["captures"], news["runs_rules"]) == (2, 2, ["post"], False)
    assert w.call("search-tally", job=job, capture="post")["items"] == [["chairman", 2]]
    job, news = finished(w, "search", pattern="Person")
    page = w.call("lines", job=job, offset=1, limit=2)
    assert (news["matches"], page["kept"], news["runs_rules"]) == (6, 6, True)
    assert [(it["index"], TEXTS[1][it["start"] : it["end"]]) for it in page["items"]] == [
        (1, "Omar Haddad"),
        (1, "New York"),
    ]


@pytest.mark.slow
def test_a_search_goes_on_past_broken_rules_a_failing_document_and_its_bound(workbench, monkeypatch):
    for module in (lines, searching):
        monkeypatch.setattr(module, "MOST_LINES", 60)
    documents = [{"id": "bad", "text": "word", "annotations": [{"type": "Zone", "start": 2, "end": 99}]}]
    w = workbench("input Zone\n" + RULES, documents + ["one two three"] * 100)
    job, news = finished(w, "search", pattern="Word")
    assert (news["matches"], news["status"]["failed"], w.call("lines", job=job)["kept"]) == (300, 1, 60)
    assert "bad" in news["status"]["failures"][0]
    assert finished(w, "search", pattern='"two"', drafts={"main.rules": "phase {"})[1]["matches"] == 100


@pytest.mark.slow
def test_changes_are_those_of_diff_and_the_saved_rules_run_once(workbench, cli):
    w = workbench(RULES, TEXTS)
    edits = [
        EDITED,
        EDITED.replace("CapitalizedWord CapitalizedWord", "CapitalizedWord{2,3}").replace('"named" | ', ""),
    ]
    for recalled, edit in zip((0, 3), edits, strict=True):
        for typed in range(5):
            w.call("run", drafts={"main.rules": f"{edit}# {typed}"})
        job, news = finished(w, "changes", drafts={"main.rules": edit})
        (w.folder / "new.rules").write_text(edit)
        files = [str(w.folder / name) for name in ("main.rules", "new.rules", "documents.jsonl")]
        expected = json.loads(cli("diff", *files, "--format", "json").stdout)
        assert (news["recalled"], news["differing"]) == (recalled, expected["differing"])
        assert {
            rule: [(it["kind"], f"d{it['index']}", it["start"]) for it in found]
            for rule, found in lines_by_group(w, job, news).items()
        } == {
            group["rule"]: [(it["change"], it["id"], it["start"]) for it in group["differences"]]
            for group in expected["rules"]
        }
    assert [(it["name"], it["line"], it["counts"]) for it in news["groups"]] == [
        ("jobs.hired", 7, {"gained": 1, "lost": 1}),
        ("names.person", 4, {"changed": 1}),
    ]
    (w.folder / "posts.txt").write_text("treasurer\n")
    _, news = finished(w, "changes", drafts={"main.rules": EDITED})
    assert (news["recalled"], news["differing"]) == (0, 0)


def figures(rows):
    return {(it["name"], it["slot"]): [it[name] for name in ("precision", "recall", "f1")] for it in rows}


def figures_of_score(cli, rules, gold):
    scores = json.loads(cli("score", str(rules), str(gold), "--format", "json").stdout)
    rows = [{"name": "Total", "slot": None} | scores["micro"]]
    for name, row in (scores["annotations"] | scores["templates"]).items():
        rows += [{"name": name, "slot": slot} | it for slot, it in {None: row, **row.get("slots", {})}.items()]
    return figures(rows)


@pytest.mark.slow
def test_scores_are_those_of_score_for_the_draft_and_the_saved_rules(workbench, cli):
    w = workbench(RULES, GOLD, {"new.rules": EDITED})
    job, news = finished(w, "scores", drafts={"main.rules": EDITED})
    gold = w.folder / "documents.jsonl"
    assert figures(news["rows"]) == figures_of_score(cli, w.folder / "new.rules", gold)
    assert figures(news["saved_rows"]) == figures_of_score(cli, w.folder / "main.rules", gold) != figures(news["rows"])
    [group] = news["groups"]
    assert (group["name"], group["file"], group["line"]) == ("names.person", "main.rules", 4)
    assert [(it["kind"], it["index"], it["text"]) for it in lines_by_group(w, job, news)["names.person"]] == [
        ("spurious", 1, "New York"),
        ("wrong", 2, "Mr Kai"),
        ("missed", 2, "Kai Lund"),
    ]


@pytest.mark.slow
def test_a_mistake_leads_to_the_document_with_the_golds_text_or_else_to_that_text(workbench):
    documents = [{"id": "d1", "text": "Another."}, {"id": "d1", "text": TEXTS[1]}]
    w = workbench(RULES, documents, {"gold.jsonl": "\n".join(map(json.dumps, GOLD))}, gold=["gold.jsonl"])
    job, news = finished(w, "scores")
    found = lines_by_group(w, job, news)
    [post], elsewhere = found["Job.post, by no rule"], found["names.person"][-1]
    assert (post["index"], TEXTS[1][post["start"] : post["end"]]) == (1, "chairman")
    assert (elsewhere["index"], w.call("gold-text", job=job, line=elsewhere)) == (None, TEXTS[2])


@pytest.mark.slow
def test_scores_follow_the_audit_file(workbench, cli):
    w = workbench(RULES, TEXTS)
    for name, is_right, precision in (("Omar Haddad", True, 100), ("New York", False, 50)):
        AuditStore.of(w.bench).mark(w.bench.documents[1], **person(1, name), is_right=is_right)
        _, news = finished(w, "scores", drafts={"main.rules": EDITED})
        assert news["rows"][0]["precision"] == precision
        assert figures(news["saved_rows"]) == figures_of_score(cli, w.folder / "main.rules", w.bench.audit_path)


@pytest.mark.slow
def test_chains_are_scored_and_gold_without_ids_leads_to_its_documents(workbench, cli):
    chains = [{"mentions": [[0, 9], [14, 22], [29, 38]]}]
    record = {"text": "Ana Reyes met Kai Lund. Then Ana Reyes left.", "annotations": [], "entities": chains}
    rules = 'phase names { rule person: "Ana Reyes" | "Kai Lund" -> Person }\ncoref Person'
    w = workbench(rules, [record | {"annotations": [{"type": "Person", "start": 0, "end": 9}]}])
    job, news = finished(w, "scores")
    files = [str(w.folder / name) for name in ("main.rules", "documents.jsonl")]
    conll = json.loads(cli("score", *files, "--format", "json").stdout)["coreference"]["conll"]
    assert 0 < figures(news["rows"])["Coreference (CoNLL)", None][2] == conll < 100
    assert {it["index"] for found in lines_by_group(w, job, news).values() for it in found} == {0}
