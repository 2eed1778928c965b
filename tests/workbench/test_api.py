def test_run_gives_what_the_rules_find(workbench):
    ran = workbench().call("run", index=0)
    assert ran["diagnostics"] == []
    assert [each["name"] for each in ran["files"] if not each["is_shipped"]] == ["main.rules", "posts.txt"]
    [mark] = ran["result"]["annotations"]
    assert (mark["type"], mark["text"], mark["rule"], mark["stage"]) == ("Person", "Ana Reyes", "names.person", "names")
    [job] = ran["result"]["templates"]
    assert job["slots"]["post"] == {"value": "treasurer", "start": 20, "end": 29}
