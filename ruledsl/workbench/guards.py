"""Keeps out other machines, other users of this one, and other pages in the browser.

The token is in the page's address and in a header of each call. It is never in a cookie, which the browser
would also send to every other port of this machine.
"""

from __future__ import annotations

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
TOKEN_HEADER = "X-Workbench-Token"
STATIC = "/static"

_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_POLICY = (
    "default-src 'none'; script-src 'self' 'nonce-{nonce}'; style-src 'self' 'nonce-{nonce}'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class Guards:
    """Only the page's scripts and styles, which are the same for everyone, are served without the token."""

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app = app
        self._token = token.encode()
        self._hosts = {name + f":{port}" * (port != 80) for name in (LOOPBACK, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        nonce = scope["nonce"] = secrets.token_urlsafe(16)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = {"Content-Security-Policy": _POLICY.format(nonce=nonce)}
                MutableHeaders(scope=message).update(_HEADERS | policy)
            await send(message)

        cause = self._cause_to_refuse(Request(scope))
        await (_refusal(scope, cause) if cause else self._app)(scope, receive, send_guarded)

    def _cause_to_refuse(self, request: Request) -> str | None:
        host = ",".join(request.headers.getlist("host")).lower()
        if host not in self._hosts:
            return f"the workbench answers only as {min(self._hosts)}"
        if any(origin != f"http://{host}" for origin in request.headers.getlist("origin")):
            return "the workbench answers only its own page"
        token = request.headers.get(TOKEN_HEADER) or request.query_params.get("token", "")
        if request.scope["path"].startswith(f"{STATIC}/") or secrets.compare_digest(token.encode(), self._token):
            return None
        return "the token is missing or is from an earlier start: open the address that `ruledsl workbench` printed"


def _refusal(scope: Scope, cause: str) -> Response:
    return JSONResponse({"error": cause}, 403) if scope["method"] == "POST" else PlainTextResponse(cause, 403)
