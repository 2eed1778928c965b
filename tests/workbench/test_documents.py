import json

from ruledsl.workbench.project import filtering


def _listed(server, **ask):
    return [each["index"] for each in server.call("documents", **ask)["items"]]


def test_listing_pages_and_filters(workbench):
    texts = [f"Story {n}. " + "Filler. " * 20 + ("The Große\n  Mühle shut." if n % 7 == 0 else "") for n in range(50)]
    server = workbench(documents=texts)
    assert _listed(server, offset=48) == [48, 49]
    assert _listed(server, query="D49") == [49]
    listing = server.call("documents", query="grosse  MÜHLE", offset=1, limit=2)
    assert ([each["id"] for each in listing["items"]], listing["matching"], listing["total"]) == (["d7", "d14"], 8, 50)
    assert all("Große Mühle" in each["preview"] for each in listing["items"])


def test_a_long_search_goes_on_over_several_requests(workbench, monkeypatch):
    server = workbench(documents=["a cat", "a dog"] * 5)
    monkeypatch.setattr(filtering, "_SECONDS_A_REQUEST", -1)
    monkeypatch.setattr(filtering, "_BATCH", 4)
    answers = [server.call("documents", query="cat") for _ in range(3)]
    assert [(each["matching"], each["is_complete"]) for each in answers] == [(2, False), (4, False), (5, True)]


def test_documents_that_share_an_id_stay_apart(workbench):
    records = [{"id": 1, "text": "Ana Reyes", "year": 1999}, {"id": "1", "text": "Omar Haddad"}, {"id": 2, "text": "."}]
    server = workbench(documents=records)
    assert [each["shares_id"] for each in server.call("documents")["items"]] == [True, True, False]
    assert server.call("document", index=0)["metadata"] == {"year": 1999}
    assert server.call("run", index=1)["result"]["annotations"][0]["text"] == "Omar Haddad"
    assert [server.bench.documents.index_of(each) for each in ("1", "2", "3")] == [0, 2, None]


def test_unreadable_documents_are_listed_as_such(workbench):
    files = {"in/a.jsonl": '{"text": "one"}\n{broken\n{"text": "two"}\n', "in/b.txt": b"\0\1\2\3" * 50 + b"\xff"}
    server = workbench(files=files, inputs=["in"])
    listing = server.call("documents")
    assert [each.text for each in server.bench.documents] == ["one", "two"]
    assert ["a.jsonl" in listing["unreadable"][0], "b.txt" in listing["unreadable"][1]] == [True, True]
    assert (listing["total"], listing["unreadable_count"]) == (2, 2)


def test_input_that_has_labels_is_gold(workbench):
    labelled = {"text": "Ana", "annotations": [{"type": "Person", "start": 0, "end": 3}]}
    server = workbench(documents=["unlabelled", labelled])
    assert server.call("project")["gold"] == [str(server.folder / "documents.jsonl")]
    for other in ("plain", labelled | {"facts": []}, labelled | {"annotations": []}):
        assert workbench(documents=[other]).call("project")["gold"] == []


def test_the_audit_file_is_no_document_of_its_folder(workbench, tmp_path):
    files = {"in/a.txt": "one", "in/audit.jsonl": json.dumps({"id": "a", "text": "one"})}
    assert workbench(
        files=files, inputs=["in"], audit_path=tmp_path / "project/in/audit.jsonl"
    ).bench.documents.ids == ["a"]
