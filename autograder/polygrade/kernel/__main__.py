"""The first kernel process. It loads the libraries once, forks workers, and cleans up after them all.

When the grader's end of the channel closes, however the grader ended, every descendant is killed.
"""

import gc
import os
import random
import secrets
import socket
import sys
from contextlib import suppress

import psutil

from polygrade.kernel import isolation, process
from polygrade.kernel.channel import Channel


def main(descriptor: int, folder: str, preloads: bool) -> None:
    # By default, a fifth of the time for imports goes on looking for garbage among modules.
    gc.set_threshold(20_000)
    # numpy takes its seeds from here, so a notebook gets the same score even if it sets none.
    secrets.randbits = random.Random(0).getrandbits  # type: ignore[assignment]
    try:
        from polygrade.kernel import server

        process.adopt_orphans()
        isolation.choose()  # loads the back ends' libraries, once for all workers
        if preloads:
            _preload()
        server.Server(Channel(socket.socket(fileno=descriptor))).serve()
    finally:
        while descendants := psutil.Process().children(recursive=True):
            for one in descendants:
                with suppress(OSError, psutil.Error):
                    if os.getpgid(one.pid) != os.getpgid(0):
                        os.killpg(os.getpgid(one.pid), 9)
                    one.kill()
        process.remove([folder])
    os._exit(0)


def _preload() -> None:
    """The libraries that most notebooks use."""
    import ipywidgets  # noqa: F401
    import matplotlib.pyplot  # noqa: F401
    import numpy.random
    import numpy.testing  # noqa: F401

    from polygrade.kernel import figures

    figures.warm_up()


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2], sys.argv[3] == "True")
