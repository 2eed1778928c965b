"""Keeps out other machines, other users of this one, and other pages in the browser.

The token is in the page's address and in a header of each call. It is never in a cookie, which the browser
would also send to every other port of this machine. A browser that is started gets a ticket instead, which it can
trade for the token once, because every user of the machine can see a program's arguments.
"""

from __future__ import annotations

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
TOKEN_HEADER = "X-Workbench-Token"
STATIC = "/static"

_NO_TOKEN = "the token is missing or is from an earlier start: open the address that `ruledsl workbench` printed"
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

    def __init__(self, app: ASGIApp, port: int, token: str, ticket: str) -> None:
        self._app = app
        self._token = token
        self._ticket: str | None = ticket
        self._hosts = {name + f":{port}" * (port != 80) for name in (LOOPBACK, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        nonce = scope["nonce"] = secrets.token_urlsafe(16)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = {"Content-Security-Policy": _POLICY.format(nonce=nonce)}
                MutableHeaders(scope=message).update(_HEADERS | policy)
            await send(message)

        await self._handler_for(Request(scope))(scope, receive, send_guarded)

    def _handler_for(self, request: Request) -> ASGIApp:
        host = ",".join(request.headers.getlist("host")).lower()
        if host not in self._hosts:
            return _refusal(request, f"the workbench answers only as {min(self._hosts)}")
        if any(origin != f"http://{host}" for origin in request.headers.getlist("origin")):
            return _refusal(request, "the workbench answers only its own page")
        token = request.headers.get(TOKEN_HEADER) or request.query_params.get("token", "")
        if request.scope["path"].startswith(f"{STATIC}/") or _is_same(token, self._token):
            return self._app
        if self._ticket and _is_same(request.query_params.get("ticket", ""), self._ticket):
            self._ticket = None
            return RedirectResponse(f"/?token={self._token}", 303)
        return _refusal(request, _NO_TOKEN)


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def _refusal(request: Request, cause: str) -> Response:
    return JSONResponse({"error": cause}, 403) if request.method == "POST" else PlainTextResponse(cause, 403)
