import os
import re
from urllib.parse import urlsplit

import pytest

from ruledsl.workbench.api import all_endpoints
from ruledsl.workbench.serving import app
from ruledsl.workbench.serving.guards import TOKEN_HEADER

SECRET = "swordfish"


def _target(url):
    return f"/?{urlsplit(url).query}"


def test_the_printed_address_opens_again_and_again(workbench):
    server = workbench()
    policies = set()
    for host in ("127.0.0.1", "localhost"):
        status, headers, body = server.request("GET", _target(server.url), headers={"Host": f"{host}:{server.port}"})
        assert (status, b"{{nonce}}" in body, "Set-Cookie" in headers) == (200, False, False)
        policies.add(headers["Content-Security-Policy"])
    assert len(policies) == 2


def test_the_page_and_every_endpoint_need_this_launchs_token(workbench):
    server, other = workbench(), workbench()
    for token in ("", other.token, server.token[:-1], server.token + "x", "%C3%A9%FF"):
        assert server.request("GET", f"/?token={token}")[0] == 403
    for name in all_endpoints():
        assert server.request("POST", f"/api/{name}", "{}")[0] == 403
        assert server.request("POST", f"/api/{name}", "{}", {TOKEN_HEADER: "é"})[0] == 403
    for path in ("/static/../api/project", "/static/../app.py", "/static/%2e%2e/app.py", "/static//etc/passwd"):
        assert server.request("GET", path)[0] == 404
        assert server.request("POST", path, "{}")[0] == 405


def test_the_browsers_ticket_works_once(workbench):
    server = workbench()
    assert server.token not in server.server.url_for_once
    assert server.request("GET", "/?ticket=")[0] == 403
    status, headers, _ = server.request("GET", _target(server.server.url_for_once))
    assert (status, headers["Location"]) == (303, _target(server.url))
    assert server.request("GET", _target(server.server.url_for_once))[0] == 403


def test_host_and_origin_are_checked_even_with_the_token(workbench):
    server = workbench()
    own = f"127.0.0.1:{server.port}"
    hosts = ["example.test", f"example.test:{server.port}", f"{own}.example.test", "127.0.0.1", ""]
    origins = ["null", "http://example.test", f"http://127.0.0.1:{server.port + 1}", f"https://{own}", ""]
    for header in [{"Host": each} for each in hosts] + [{"Origin": each} for each in origins]:
        assert server.request("POST", "/api/project", "{}", {TOKEN_HEADER: server.token, **header})[0] == 403, header
        assert server.request("GET", _target(server.url), headers=header)[0] == 403, header
    assert server.request("POST", "/api/project", "", {TOKEN_HEADER: server.token, "Origin": f"http://{own}"})[0] == 200


def test_every_answer_has_the_protective_headers(workbench):
    server = workbench()
    for method, path in [("GET", "/"), ("GET", "/static/none.js"), ("POST", f"/api/project?token={server.token}")]:
        headers = server.request(method, path)[1]
        assert re.match("default-src 'none'.*frame-ancestors 'none'", headers["Content-Security-Policy"])
        assert "unsafe" not in re.search("script-src[^;]*", headers["Content-Security-Policy"])[0]
        assert (headers["X-Content-Type-Options"], headers["Referrer-Policy"]) == ("nosniff", "no-referrer")


def test_a_large_body_is_refused(workbench, monkeypatch):
    monkeypatch.setattr(app, "MOST_REQUEST_BYTES", 100)
    server = workbench()
    assert server.post("format", name="a.rules", text="#" * 100)[0] == 413
    chunked = iter([b" " * 101])
    assert server.request("POST", "/api/project", chunked, {TOKEN_HEADER: server.token})[0] == 413


@pytest.fixture
def outside(tmp_path):
    for name in ("secret.rules", "secret.txt", "secret.csv", "secret.json"):
        (tmp_path / name).write_text(f"{SECRET}\n")
    (tmp_path / "project").mkdir()
    (tmp_path / "project/link.rules").symlink_to(tmp_path / "secret.rules")
    (tmp_path / "project/up").symlink_to(tmp_path)
    return tmp_path


def test_files_outside_the_project_are_neither_read_nor_written(workbench, outside):
    server = workbench(files={".hidden/a.rules": SECRET, "notes.txt": SECRET})
    names = ["../secret.rules", str(outside / "secret.rules"), "link.rules", "up/secret.rules", "up/new.rules"]
    names += ["../new.rules", ".hidden/a.rules", "notes.txt", "documents.jsonl", "new.py", "a\0.rules", ""]
    names += ["<ruledsl>/../pyproject.toml", f"<ruledsl>/{outside}/secret.rules"]
    before = sorted(os.listdir(outside)), sorted(os.listdir(server.folder))
    for name in names:
        for endpoint, ask in [("file", {"name": name}), ("save", {"name": name, "text": "x"})]:
            status, answer = server.post(endpoint, **ask)
            assert (status, SECRET in str(answer)) == (403, False), (endpoint, name)
        assert server.post("versions", names=[name])[0] == 403
    assert (sorted(os.listdir(outside)), sorted(os.listdir(server.folder))) == before


def test_rules_cannot_be_made_to_read_outside_the_project(workbench, outside):
    server = workbench()
    uses = 'phase p { rule r: @L -> T }\ngazetteer @L from "%s"'
    drafts = [f'use "{name}"' for name in ("../secret.rules", outside / "secret.rules", "link.rules", "../secret.rule")]
    drafts += [uses % "../secret.txt", uses % "up/secret.txt", 'facts f from "../secret.csv"']
    drafts += ['phase p { rule r: Word -> T }\ncoref T { algorithm learned model "../secret.json" }']
    for draft in drafts:
        ran = server.call("run", index=0, drafts={"main.rules": draft})
        assert any("only the project's files" in each["message"] for each in ran["diagnostics"]), draft
        assert SECRET not in str(ran)
        assert "did you mean" not in str(ran)
    for typed in ('use "../', 'use "up/', f'use "{outside}/'):
        assert "secret" not in str(server.call("complete", name="main.rules", text=typed, offset=len(typed)))
    server.call("save", name="main.rules", text=drafts[0], version=server.call("file", name="main.rules")["version"])
    assert "only the project's files" in server.call("run")["diagnostics"][0]["message"]
    assert server.post("file", name="../secret.rules")[0] == 403


def test_outside_files_that_the_rules_named_at_the_start_work_despite_a_fault(workbench, outside):
    (outside / "shared.rules").write_text('gazetteer @L from "secret.txt"\n')
    rules = 'use "../shared.rules"\nphase p { rule r: @L -> T }\n'
    server = workbench(rules + "phase {", [f"a {SECRET}"])
    assert server.call("run", index=0, drafts={"main.rules": rules})["result"]["annotations"][0]["text"] == SECRET
    assert server.call("file", name="../secret.txt")["text"] == f"{SECRET}\n"
    assert server.post("file", name="../secret.csv")[0] == 403
