import http.client
import json
import shutil
import threading
from pathlib import Path

import pytest

from ruledsl.workbench.bench import Bench
from ruledsl.workbench.serving.guards import TOKEN_HEADER
from ruledsl.workbench.serving.server import Server

RULES = """\
gazetteer @Post from "posts.txt"

template Job {
  person: Person
  post: text
}

phase names {
  rule person: CapitalizedWord CapitalizedWord -> Person
}

phase jobs {
  rule hired: who:Person "was" "named" post:@Post -> Job{person = who, post = post}
}
"""
TEXTS = ["Ana Reyes was named treasurer.", "Then, Omar Haddad was made chairman.", "Nothing happened."]


class Workbench:
    """A running server. `url` is the address to open, and `folder` has the project's files."""

    def __init__(self, bench, folder):
        self.bench, self.folder, self.server = bench, folder, Server(bench)
        self.url, self.port, self.token = self.server.url, self.server.port, self.server.token
        self.thread = threading.Thread(target=self.server.run, daemon=True)
        self.thread.start()

    def request(self, method, path, body=None, headers=None):
        """The status, headers and body. No token is added."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.headers, response.read()
        finally:
            connection.close()

    def post(self, endpoint, /, **ask):
        """The status and the answer."""
        status, _, body = self.request("POST", f"/api/{endpoint}", json.dumps(ask), {TOKEN_HEADER: self.token})
        return status, json.loads(body)

    def call(self, endpoint, /, **ask):
        status, answer = self.post(endpoint, **ask)
        assert status == 200, answer
        return answer

    def close(self):
        self.server.stop()
        self.bench.close()


@pytest.fixture
def workbench(tmp_path):
    """Starts a server: `workbench()`, or `workbench(rules=TEXT, documents=[text or record], files={name: text})`.

    `main` may name a shipped ruleset, and `inputs` and `gold` name files in the project. The rest goes to `Bench`.
    """
    started = []

    def start(rules=RULES, documents=TEXTS, files=None, *, main=None, inputs=("documents.jsonl",), gold=(), **others):
        folder = tmp_path / "project"
        records = [{"id": f"d{n}", "text": each} if isinstance(each, str) else each for n, each in enumerate(documents)]
        lines = "".join(json.dumps(record) + "\n" for record in records)
        usual = {"main.rules": rules, "posts.txt": "treasurer\nchairman\n", "documents.jsonl": lines}
        for name, content in (usual | (files or {})).items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content if isinstance(content, bytes) else content.encode())
        others.setdefault("audit_path", folder / "audit.jsonl")
        inputs, gold = ([str(folder / name) for name in names] for names in (inputs, gold))
        bench = Bench(main or str(folder / "main.rules"), inputs, gold=gold, **others)
        bench.documents.wait_for()
        started.append(Workbench(bench, folder))
        return started[-1]

    yield start
    for each in started:
        each.close()


@pytest.fixture(scope="module")
def chromium():
    """For one module, since Playwright's event loop would get in the way of other tests."""
    if not (path := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def browser_page(chromium, workbench):
    """Opens a workbench's page, and waits for its first answer. A script error or an outside request fails the test."""
    from playwright.sync_api import expect

    context, faults = chromium.new_context(viewport={"width": 1366, "height": 768}), []
    expect.set_options(timeout=20_000)

    def open_page(started):
        page, origin = context.new_page(), f"http://127.0.0.1:{started.port}/"
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))
        page.goto(started.url)
        expect(page.locator("#status")).not_to_have_text("Compiling…")
        return page

    yield open_page
    context.close()
    assert faults == []
