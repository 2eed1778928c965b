"""Fetching CodeMirror, with the real npm and a registry of one package on this machine."""

import base64
import hashlib
import io
import json
import shutil
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ruledsl.workbench import vendor

needs_npm = pytest.mark.skipif(not shutil.which("npm"), reason="npm is not installed")
ABOUT = {"name": "tiny", "version": "1.0.0", "exports": {"import": "./index.js"}, "scripts": {"install": "exit 1"}}


def tarball(code):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in {"package.json": json.dumps(ABOUT), "index.js": code, "LICENSE": "Free."}.items():
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


@pytest.fixture
def registry(tmp_path, monkeypatch):
    served, lock = tmp_path / "registry", tmp_path / "lock" / "package-lock.json"
    served.mkdir()
    lock.parent.mkdir()
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served))
    address = f"http://127.0.0.1:{server.server_port}"
    packed = tarball("import { a } from '@some/thing';\nconst b = \"from 'c'\";\n")
    integrity = "sha512-" + base64.b64encode(hashlib.sha512(packed).digest()).decode()
    (served / "tiny.tgz").write_bytes(packed)
    versions = {"1.0.0": ABOUT | {"dist": {"tarball": f"{address}/tiny.tgz"}}}
    (served / "tiny").write_text(json.dumps({"name": "tiny", "versions": versions}))
    wanted = {"dependencies": {"tiny": "1.0.0"}}
    packages = {"": wanted, "node_modules/tiny": {"version": "1.0.0", "integrity": integrity, "hasInstallScript": True}}
    lock.with_name("package.json").write_text(json.dumps(wanted))
    lock.write_text(json.dumps({"lockfileVersion": 3, "packages": packages}))
    monkeypatch.setattr(vendor, "LOCK", lock)
    monkeypatch.setenv("NPM_CONFIG_REGISTRY", address)
    monkeypatch.setenv("NPM_CONFIG_NOPROXY", "127.0.0.1")
    monkeypatch.setenv("NPM_CONFIG_CACHE", str(tmp_path / "cache"))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield served
    server.shutdown()
    server.server_close()


@needs_npm
@pytest.mark.slow
def test_the_module_and_licence_are_kept(registry, tmp_path):
    folder = tmp_path / "vendor"
    assert "-m ruledsl.workbench.vendor" in vendor.what_is_missing(folder)
    vendor.fetch(folder)
    assert (folder / "tiny.js").read_text() == 'import { a } from "./some-thing.js";\nconst b = "from \'c\'";\n'
    assert (folder / "tiny.LICENSE").read_text() == "Free."
    assert vendor.what_is_missing(folder) is None
    vendor.LOCK.write_text("{}")
    assert "out of date" in vendor.what_is_missing(folder)


@needs_npm
@pytest.mark.slow
def test_a_package_that_differs_from_the_lock_is_refused(registry, tmp_path):
    (registry / "tiny.tgz").write_bytes(tarball("other();"))
    with pytest.raises(vendor.FetchError, match="EINTEGRITY"):
        vendor.fetch(tmp_path / "vendor")
    assert not (tmp_path / "vendor").exists()


def test_the_lack_of_npm_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(vendor, "find_spec", lambda name: None)
    with pytest.raises(vendor.FetchError, match="there is no `npm`"):
        vendor.fetch(tmp_path / "vendor")
