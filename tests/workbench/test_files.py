import codecs
import os

import pytest

from ruledsl.shipped import shipped_file
from ruledsl.workbench.project import files

SAVED_AS = [
    (b"", "utf-8", "\n"),
    (b"", "utf-8", "\r"),
    (codecs.BOM_UTF8, "utf-8", "\r\n"),
    (b"", "cp1252", "\r\n"),
    (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
    (codecs.BOM_UTF16_BE, "utf-16-be", "\n"),
    (codecs.BOM_UTF32_BE, "utf-32-be", "\n"),
]


def _append(server, name, more):
    opened = server.call("file", name=name)
    return server.post("save", name=name, text=opened["text"] + more, version=opened["version"])


def test_a_save_keeps_the_encoding_and_line_ends(workbench):
    server = workbench()
    path, text = server.folder / "posts.txt", "attaché\ntreasurer\n"
    for mark, encoding, line_end in SAVED_AS:
        path.write_bytes(mark + text.replace("\n", line_end).encode(encoding))
        status, saved = _append(server, "posts.txt", "maître\n")
        assert (status, saved["text"]) == (200, text + "maître\n")
        assert path.read_bytes() == mark + saved["text"].replace("\n", line_end).encode(encoding)
        assert server.call("versions", names=["posts.txt"]) == {"posts.txt": saved["version"]}


def test_lines_keep_their_own_ends_in_a_file_that_mixes_them(workbench):
    server = workbench(files={"posts.txt": b"a\r\nb\nc\r\nd"})
    server.call(
        "save", name="posts.txt", text="new\na\nb\nc\nd", version=server.call("file", name="posts.txt")["version"]
    )
    assert (server.folder / "posts.txt").read_bytes() == b"new\r\na\r\nb\nc\r\nd"


def test_a_file_of_ascii_or_nothing_becomes_utf_8(workbench):
    server = workbench()
    for earlier in ("", "cook\n"):
        (server.folder / "posts.txt").write_text(earlier)
        assert _append(server, "posts.txt", "Łódź 🙂\n")[0] == 200
        assert (server.folder / "posts.txt").read_bytes() == f"{earlier}Łódź 🙂\n".encode()


def test_text_that_the_file_cannot_hold_is_not_saved(workbench):
    earlier = "attaché\n".encode("cp1252")
    server = workbench(files={"posts.txt": earlier})
    assert "has no `Ł`" in _append(server, "posts.txt", "Łódź\n")[1]["error"]
    assert _append(server, "posts.txt", "\0")[0] == 400
    assert (server.folder / "posts.txt").read_bytes() == earlier


def test_a_save_keeps_the_mode_and_a_link(workbench):
    server = workbench()
    link, real = server.folder / "posts.txt", server.folder / "real.txt"
    link.rename(real)
    link.symlink_to("real.txt")
    real.chmod(0o640)
    assert _append(server, "posts.txt", "cook\n")[0] == 200
    assert (link.is_symlink(), real.stat().st_mode & 0o777, real.read_text().split()[-1]) == (True, 0o640, "cook")


def test_a_file_that_changed_on_disk_is_not_overwritten(workbench):
    server = workbench()
    path, opened = server.folder / "posts.txt", server.call("file", name="posts.txt")
    assert server.call("versions", names=["posts.txt"]) == {"posts.txt": opened["version"]}
    times = path.stat()
    path.write_text(theirs := opened["text"].upper())
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    for version in (opened["version"], None):
        status, answer = server.post("save", name="posts.txt", text="mine\n", version=version)
        assert (status, answer["disk"]["text"], path.read_text()) == (409, theirs, theirs)
    assert server.call("versions", names=["posts.txt"]) == {"posts.txt": answer["disk"]["version"]}
    saved = server.call("save", name="posts.txt", text="mine\n", version=answer["disk"]["version"])
    path.unlink()
    status, answer = server.post("save", name="posts.txt", text="again\n", version=saved["version"])
    assert (status, answer["disk"], path.exists()) == (409, None, False)
    assert server.call("versions", names=["posts.txt"]) == {"posts.txt": None}
    server.call("save", name="posts.txt", text="again\n")
    assert path.read_text() == "again\n"


@pytest.mark.parametrize("fault", ["full disk", "another writer"])
def test_a_save_that_fails_half_way_leaves_nothing_behind(workbench, monkeypatch, fault):
    server = workbench()
    path, before = server.folder / "posts.txt", sorted(os.listdir(server.folder))

    def interfere(descriptor):
        if fault == "full disk":
            raise OSError(28, "No space left on device")
        path.write_text("theirs\n")

    monkeypatch.setattr(files.os, "fsync", interfere)
    assert _append(server, "posts.txt", "cook\n")[0] == (400 if fault == "full disk" else 409)
    assert path.read_text() == ("treasurer\nchairman\n" if fault == "full disk" else "theirs\n")
    assert sorted(os.listdir(server.folder)) == before


@pytest.mark.slow
def test_shipped_files_can_be_tried_but_not_saved(workbench):
    server = workbench(main="starter.hires")
    name = server.call("project")["main"]
    opened = server.call("file", name=name)
    draft = opened["text"] + '\nphase mine { rule r: "Nothing" -> Mine }\n'
    assert server.call("run", index=2, drafts={name: draft})["result"]["annotations"][0]["type"] == "Mine"
    status, answer = server.post("save", name=name, text=draft, version=opened["version"])
    assert (status, "`extend`" in answer["error"], opened["read_only"] in answer["error"]) == (403, True, True)
    assert shipped_file("starter/hires.rules").read_text() == opened["text"]


@pytest.mark.slow
def test_a_shipped_file_is_not_saved_through_its_path_either(workbench):
    path = shipped_file("starter/hires.rules").as_posix()
    assert "comes with ruledsl" in workbench(f'use "{path}"').call("file", name=path)["read_only"]
