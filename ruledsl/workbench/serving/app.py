"""The page, its files and its endpoints, as a web application."""

from __future__ import annotations

import asyncio
import mimetypes
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import msgspec
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ruledsl.errors import Error
from ruledsl.workbench.api import Endpoint, all_endpoints
from ruledsl.workbench.bench import Bench
from ruledsl.workbench.errors import ConflictError, RefusedError, message_of
from ruledsl.workbench.serving.guards import STATIC, Guards

MOST_REQUEST_BYTES = 64_000_000
_THREADS = 32
_FOLDER = Path(__file__).parent.with_name("static")


def application(bench: Bench, port: int, token: str, ticket: str) -> ASGIApp:
    endpoints = all_endpoints()
    turns = {name: asyncio.Lock() for name, each in endpoints.items() if each.takes_turns}
    threads = ThreadPoolExecutor(_THREADS)  # with starlette's own, Ctrl-C would wait for a long compilation
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise, and modules then fail

    async def call(request: Request) -> Response:
        name = request.path_params["name"]
        if name not in endpoints:
            return _json({"error": f"there is no endpoint `{name}`"}, 404)
        body = await _body_of(request)
        if body is None:
            return _json({"error": f"a request may have at most {MOST_REQUEST_BYTES:,} bytes"}, 413)
        async with turns.get(name) or nullcontext():
            if name in turns and await request.is_disconnected():
                return Response(status_code=204)
            return await asyncio.get_running_loop().run_in_executor(threads, _answer, endpoints[name], bench, body)

    routes = [
        Route("/", _page),
        Route("/api/{name:path}", call, methods=["POST"]),
        Mount(STATIC, StaticFiles(directory=_FOLDER, check_dir=False)),
    ]
    return Guards(Starlette(routes=routes), port, token, ticket)


def _page(request: Request) -> Response:
    return HTMLResponse((_FOLDER / "index.html").read_text("utf-8").replace("{{nonce}}", request.scope["nonce"]))


async def _body_of(request: Request) -> bytearray | None:
    """None if it is too large, or was broken off."""
    if int(request.headers.get("content-length", 0)) > MOST_REQUEST_BYTES:
        return None
    body = bytearray()
    try:
        async for piece in request.stream():
            body += piece
            if len(body) > MOST_REQUEST_BYTES:
                return None
    except ClientDisconnect:
        return None
    return body


def _answer(endpoint: Endpoint, bench: Bench, body: bytearray) -> Response:
    try:
        ask = msgspec.json.decode(body or b"{}", type=endpoint.asked)
    except (ValueError, RecursionError) as error:
        return _json({"error": f"bad request: {error}"}, 400)
    try:
        return _json(endpoint.answer(bench, ask), 200)
    except ConflictError as error:
        return _json({"error": str(error), "disk": error.disk}, 409)
    except Error as error:
        return _json({"error": str(error)}, 403 if isinstance(error, RefusedError) else 400)
    except Exception as error:
        return _json({"error": message_of(error)}, 500)


def _json(value: object, status: int) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")
