"""Serves one bench on a port of this machine."""

from __future__ import annotations

import errno
import secrets
import socket

import uvicorn

from ruledsl.errors import UsageError, cause_of
from ruledsl.workbench.bench import Bench
from ruledsl.workbench.serving.app import application
from ruledsl.workbench.serving.guards import LOOPBACK


class Server:
    """It listens from the moment that it is made, and answers once it runs. Port 0 is any free one."""

    def __init__(self, bench: Bench, port: int = 0) -> None:
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            cause = "it is in use" if error.errno == errno.EADDRINUSE else cause_of(error)
            raise UsageError(f"cannot listen on port {port}: {cause}; without --port, a free one is chosen") from None
        # asyncio leaves this out for such a socket, and each small answer would then wait 40 ms.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port: int = self._socket.getsockname()[1]
        self.token = secrets.token_urlsafe(32)
        self.url = f"http://{LOOPBACK}:{self.port}/?token={self.token}"
        ticket = secrets.token_urlsafe(32)
        self.url_for_once = f"http://{LOOPBACK}:{self.port}/?ticket={ticket}"
        settings = uvicorn.Config(
            application(bench, self.port, self.token, ticket),
            loop="asyncio",
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="critical",
            access_log=False,  # it would hold the token
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(settings)

    def run(self) -> None:
        """Until `stop` or a signal."""
        with self._socket:
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True
