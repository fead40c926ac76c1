"""`polygrade mark`"""

import asyncio
import ssl
import webbrowser
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from polygrade.course.folder import Course
from polygrade.desk.desk import Desk
from polygrade.desk.server import listen, serve
from polygrade.desk.spreadsheet import export_marks, import_marks
from polygrade.desk.team import INSTRUCTOR, Team
from polygrade.errors import UserError
from polygrade.publish.wording import plural
from polygrade.store.gradebook import connect

PORT = 8750


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT")
    parser.add_argument("--no-browser", action="store_true", help="only print the link")
    parser.add_argument(
        "--port", type=int, default=PORT, metavar="N", help=f"default: {PORT}; 0 takes a free one"
    )
    parser.add_argument(
        "--marker", action="append", default=[], metavar="NAME", help="give this person a link too"
    )
    parser.add_argument("--host", default="127.0.0.1", help="serve other machines under this name; needs TLS")
    parser.add_argument("--certificate", type=Path, metavar="FILE", help="for TLS, in PEM form")
    parser.add_argument("--key", type=Path, metavar="FILE", help="the certificate's private key")
    offline = parser.add_mutually_exclusive_group()
    offline.add_argument(
        "--export", type=Path, metavar="FILE", help="write the answers, marks and comments as CSV"
    )
    offline.add_argument(
        "--import", type=Path, metavar="FILE", dest="filled", help="save the marks in such a file"
    )


def run(arguments: Namespace) -> None:
    course = Course.open()
    assignment = course.find_assignment(arguments.assignment)
    with connect(course) as database:
        desk = Desk(course, assignment, database)
        if arguments.export:
            print(f"Wrote {plural(export_marks(desk, arguments.export), 'row')} to {arguments.export}")
            print("Fill in `items` (1 3, all or none) or `score`, and `comment`. Then use --import.")
        elif arguments.filled:
            done = import_marks(desk, arguments.filled)
            print(f"Saved {plural(done.rows, 'row')}: {plural(done.students, 'mark')}.")
        else:
            _serve(desk, arguments)


def _serve(desk: Desk, arguments: Namespace) -> None:
    tls = _tls(arguments.certificate, arguments.key)
    sockets, team = listen(arguments.host, arguments.port, tls), Team(desk.course, desk.assignment)
    for name in arguments.marker:
        team.add(name)
    host = f"[{arguments.host}]" if ":" in arguments.host else arguments.host
    address = f"http{'s' if tls else ''}://{host}:{sockets[0].getsockname()[1]}/#"

    def ready() -> None:
        links = [f"  {name}: {address}{token}" for name, token in team.tokens.items()]
        print(
            f"Marking {desk.assignment}. Each link is one person's own:",
            *links,
            "Ctrl+C ends it.",
            sep="\n",
            flush=True,
        )
        if not arguments.no_browser:
            asyncio.get_running_loop().run_in_executor(
                None, webbrowser.open, address + team.tokens[INSTRUCTOR]
            )

    with suppress(KeyboardInterrupt):
        asyncio.run(serve(desk, team, sockets, tls, ready))


def _tls(certificate: Path | None, key: Path | None) -> ssl.SSLContext | None:
    if not certificate:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key)
    except OSError as error:
        raise UserError(
            f"cannot use {certificate} and {key} as a certificate and its key: {error}"
        ) from error
    return context
