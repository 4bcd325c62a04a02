"""Serves one page, and the latest dance for it, to this machine alone."""

import json
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

_LOOPBACK = "127.0.0.1"
_LONGEST_WAIT = 25.0  # Seconds. A page that has no news by then asks again.
_SHUTDOWN_POLL = 0.05  # Seconds.


class Showing(NamedTuple):
    """What the page is to show. After an error, it keeps the last dance that had none."""

    number: int = 0
    dance: bytes = b""
    music: tuple[str, bytes] | None = None
    music_number: int = 0  # It changes only with the music, which is then fetched again.
    problems: tuple[dict[str, Any], ...] = ()


class Server(ThreadingHTTPServer):
    """Its address has a secret in it, so that other users and other sites cannot read the dance."""

    def __init__(self, page: str, port: int) -> None:
        super().__init__((_LOOPBACK, port), _Handler)
        self.page = page.encode()
        self.host = f"{_LOOPBACK}:{self.server_port}"
        self.folder = f"/{secrets.token_urlsafe(12)}/"
        self.showing = Showing()
        self._news = threading.Condition()

    @property
    def url(self) -> str:
        return f"http://{self.host}{self.folder}"

    def show(self, showing: Showing) -> None:
        with self._news:
            self.showing = showing._replace(number=self.showing.number + 1)
            self._news.notify_all()

    def showing_after(self, number: str) -> Showing:
        with self._news:
            self._news.wait_for(lambda: str(self.showing.number) != number, _LONGEST_WAIT)
            return self.showing


@contextmanager
def serving(page: str, port: int = 0) -> Iterator[Server]:
    with Server(page, port) as server:
        threading.Thread(target=server.serve_forever, args=[_SHUTDOWN_POLL], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        """No name is ever looked up on the disk."""
        server = self.server
        name, _, query = self.path.removeprefix(server.folder).partition("?")
        # Another site could reach loopback under a host name of its own.
        if self.headers["Host"] != server.host or not self.path.startswith(server.folder):
            self.send_error(HTTPStatus.NOT_FOUND)
        elif name == "":
            self._send("text/html; charset=utf-8", server.page)
        elif name == "news":
            showing = server.showing_after(query)
            news = {
                "number": showing.number,
                "hasDance": bool(showing.dance),
                "music": showing.music and showing.music_number,
                "problems": showing.problems,
            }
            self._send("application/json", json.dumps(news).encode())
        elif name == "dance":
            self._send("application/octet-stream", server.showing.dance)
        elif name == "music" and (music := server.showing.music):
            self._send(*music)
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _send(self, kind: str, contents: bytes) -> None:
        with suppress(ConnectionError):  # The page may have been closed meanwhile.
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(contents)))
            self.send_header("Cache-Control", "no-store")
            self.send_header("X-Content-Type-Options", "nosniff")
            self.end_headers()
            self.wfile.write(contents)

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal is for the score's problems."""
