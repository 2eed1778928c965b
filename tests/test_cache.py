import os
import stat

import pytest

import ruledsl
from ruledsl import loading

RULES = 'use "part.rules"\ndefine Idle = "x"\nphase p { rule r: @Fruit -> Fruit }\n'


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEDSL_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    for name, text in {"main.rules": RULES, "part.rules": 'gazetteer @Fruit from "l.txt"', "l.txt": "pear"}.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.fixture
def compiles(monkeypatch):
    calls, compile_sources = [], loading.compile_sources
    monkeypatch.setattr(loading, "compile_sources", lambda *given: calls.append(given[0]) or compile_sources(*given))
    return calls


def found(path="main.rules", **options):
    return [each.text for each in ruledsl.load(path, **options).extract("a pear, a plum").annotations]


def test_unchanged_rules_are_compiled_once_and_keep_their_warnings(project, compiles):
    first, second = ruledsl.load("main.rules"), ruledsl.load("main.rules")
    assert len(compiles) == 1
    assert second.to_bytes() == first.to_bytes()
    assert [each.render() for each in second.warnings] == [each.render() for each in first.warnings] != []


def test_a_changed_list_counts_even_with_its_old_size_and_time(project):
    assert found() == ["pear"]
    before = (project / "l.txt").stat()
    (project / "l.txt").write_text("plum")
    os.utime(project / "l.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert found() == ["plum"]
    (project / "l.txt").unlink()
    with pytest.raises(ruledsl.CompileError, match="there is no such file"):
        found()


def test_other_limits_are_another_entry(project):
    found()
    with pytest.raises(ruledsl.CompileError, match="source_bytes"):
        found(limits={"source_bytes": 100})


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:-50] + bytes(50)])
def test_a_damaged_entry_is_replaced(project, compiles, damage):
    found()
    [entry] = (project / "cache").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert (found(), found(), len(compiles)) == (["pear"], ["pear"], 2)


@pytest.mark.parametrize("setting", ["off", "l.txt/cache"])
def test_rules_load_without_a_cache(project, monkeypatch, compiles, setting):
    monkeypatch.setenv("RULEDSL_CACHE", setting)
    assert (found(), found(), len(compiles)) == (["pear"], ["pear"], 2)
    assert sorted(os.listdir()) == ["l.txt", "main.rules", "part.rules"]


@pytest.mark.skipif(os.name != "posix", reason="modes are POSIX's")
def test_entries_are_private_and_old_ones_go(project):
    found()
    [old] = (project / "cache").iterdir()
    assert [stat.S_IMODE(each.stat().st_mode) for each in (old.parent, old)] == [0o700, 0o600]
    os.utime(old, (0, 0))
    (project / "other.rules").write_text(RULES)
    found("other.rules")
    assert not old.exists()
