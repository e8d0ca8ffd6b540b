"""Serving the site. It is held in memory, so no address can lead to any other file."""

import errno
import os
import socket
import socketserver
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import PurePosixPath
from typing import Any

from hazari._errors import HazariError, quoted, reason_of

# Not `mimetypes`, which on Windows may call a script plain text, and then browsers refuse it.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
    ".wasm": "application/wasm",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class SiteServer(socketserver.ThreadingTCPServer):
    allow_reuse_address = os.name == "posix"  # On Windows it would take over a busy port.
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, host: str, port: int) -> None:
        self.site: dict[str, bytes] = {}
        try:
            found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
            self.address_family, *_, address = min(
                found, key=lambda way_in: way_in[0]
            )  # IPv4 first
            super().__init__(address, _Handler)  # type: ignore[arg-type]
        except (OSError, UnicodeError) as error:
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                raise HazariError(f"port {port} is in use: choose another with --port") from None
            place = f"{quoted(host)}, port {port}"
            raise HazariError(f"cannot serve on {place}: {reason_of(error)}") from None

    @property
    def is_on_every_address(self) -> bool:
        return self.socket.getsockname()[0] in _EVERY_ADDRESS

    @property
    def url(self) -> str:
        """The address for a browser on this machine."""
        host, port = self.socket.getsockname()[:2]
        host = _EVERY_ADDRESS.get(host, host)
        return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"

    def handle_error(self, *_: Any) -> None:
        """A browser that hangs up is no news."""


class _Handler(BaseHTTPRequestHandler):
    server: SiteServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 60

    def do_GET(self) -> None:
        self.wfile.write(self._answer())

    def do_HEAD(self) -> None:
        self._answer()

    def _answer(self) -> bytes:
        """Send the headers, and return the content that is still to send."""
        path = self.path.partition("?")[0]
        name = (f"{path}index.html" if path.endswith("/") else path).removeprefix("/")
        if name not in self.server.site:
            self.send_error(HTTPStatus.NOT_FOUND)
            return b""
        kind = _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(self.server.site[name])))
        self.send_header("Cache-Control", "no-cache")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        return self.server.site[name]

    def log_message(self, *_: Any) -> None:
        pass
