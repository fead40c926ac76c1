"""Serves the desk. A marker's secret travels in a header, never in a cookie, so no other site can use it."""

import asyncio
import inspect
import ipaddress
import json
import logging
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlalchemy.exc import DatabaseError
from tornado import httpserver, netutil, web

from polygrade.desk.desk import Desk
from polygrade.desk.instructor_page import InstructorPage
from polygrade.desk.mark_sheet import Conflict
from polygrade.desk.marking_page import Data, MarkingPage
from polygrade.desk.team import INSTRUCTOR, Team
from polygrade.errors import UserError
from polygrade.publish import page

MAX_REQUEST_BYTES = 1 << 20
_STATIC = Path(__file__).with_name("static")
_FOR_MARKERS = (
    "overview",
    "next",
    "leave",
    "open",
    "save",
    "undo",
    "rubric",
    "answers",
    "notebook",
    "who",
    "history",
)
_FOR_THE_INSTRUCTOR = ("attention", "decide", "totals", "cells", "team")
_SLOW = ("attention", "decide", "totals")  # they read the whole class, and share nothing with other requests
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def listen(host: str, port: int, tls: ssl.SSLContext | None) -> list[socket.socket]:
    """Bind and return the server's sockets.

    Raises UserError if that fails, or if the host is not loopback and there is no TLS, since marks and links would
    then cross a network in the clear.
    """
    try:
        addresses = [found[4][0] for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
        if not tls and not all(ipaddress.ip_address(address).is_loopback for address in addresses):
            raise UserError(
                f"serving {host} needs --certificate and --key. Or leave --host out, and use a tunnel."
            )
        return netutil.bind_sockets(port, host)
    except (OSError, OverflowError) as error:
        raise UserError(
            f"cannot listen on {host}, port {port} ({error}). Name another with --port."
        ) from error


async def serve(
    desk: Desk,
    team: Team,
    sockets: list[socket.socket],
    tls: ssl.SSLContext | None,
    ready: Callable[[], None],
) -> None:
    """Serve the desk on the sockets until the process is interrupted. `ready` is called once it answers.

    Markers' requests are served one at a time, on this thread.
    """
    marking = MarkingPage(desk)
    instructing = InstructorPage(desk, marking, team)
    marking.overview(INSTRUCTOR)  # reads every notebook once, so that no marker waits for that
    calls = {name: getattr(marking, name) for name in _FOR_MARKERS}
    calls |= {name: getattr(instructing, name) for name in _FOR_THE_INSTRUCTOR}
    routes: list[Any] = [
        (r"/api/(\w+)", _Calls, {"calls": calls, "team": team, "desk": desk}),
        (r"/(.*)", _Files, {"files": _files()}),
    ]
    logging.getLogger("tornado.access").disabled = True
    server = httpserver.HTTPServer(web.Application(routes), ssl_options=tls, max_body_size=MAX_REQUEST_BYTES)
    server.add_sockets(sockets)
    ready()
    await asyncio.Event().wait()


def _files() -> dict[str, tuple[str, str]]:
    """By path: the type and the text."""
    shared = [
        (Path(page.__file__).with_name("templates") / name).read_text("utf-8")
        for name in ("base.css", "cells.css")
    ]
    dark = page.syntax_colours("github-dark")
    styles = [
        *shared,
        page.syntax_colours(),
        f"@media (prefers-color-scheme: dark) {{ pre span {{ color: inherit; }} {dark} }}",
    ]
    return {
        "": ("text/html", (_STATIC / "index.html").read_text("utf-8")),
        "desk.css": ("text/css", "\n".join([*styles, (_STATIC / "desk.css").read_text("utf-8")])),
        **{path.name: ("text/javascript", path.read_text("utf-8")) for path in _STATIC.glob("*.js")},
    }


class _Handler(web.RequestHandler):
    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)


class _Files(_Handler):
    def initialize(self, files: dict[str, tuple[str, str]]) -> None:
        self._files = files

    def get(self, name: str) -> None:
        if name not in self._files:
            raise web.HTTPError(404)
        self.set_header("Content-Type", f"{self._files[name][0]}; charset=utf-8")
        self.finish(self._files[name][1])


class _Calls(_Handler):
    def initialize(self, calls: dict[str, Callable[..., Data]], team: Team, desk: Desk) -> None:
        self._calls, self._team, self._desk = calls, team, desk

    async def post(self, name: str) -> None:
        headers = self.request.headers
        marker = self._team.name_of(headers.get("Authorization", "").removeprefix("Bearer "))
        if marker is None or headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
            return self._refuse(403, "This link does not work. Ask the instructor for yours.")
        if name not in self._calls or (name in _FOR_THE_INSTRUCTOR and marker != INSTRUCTOR):
            return self._refuse(403, "Only the instructor can do that.")
        call = self._calls[name]
        try:
            arguments = inspect.signature(call).bind(marker, **json.loads(self.request.body))
        except (TypeError, ValueError, RecursionError):
            return self._refuse(400, "The request was not understood. Reload the page.")
        try:
            if name in _SLOW:
                self._desk.reread_settings()
                self.write(await asyncio.to_thread(call, *arguments.args, **arguments.kwargs))
            else:
                with suppress(UserError):  # marking goes on; the instructor's tabs tell of the mistake
                    self._desk.reread_settings()
                self.write(call(*arguments.args, **arguments.kwargs))
        except UserError as error:
            self._refuse(409 if isinstance(error, Conflict) else 400, str(error))
        except DatabaseError as error:
            self._refuse(503, f"The gradebook cannot be used: {error.orig}.")

    def _refuse(self, status: int, message: str) -> None:
        self.set_status(status)
        self.write({"error": message})
