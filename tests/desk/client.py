"""Starts `polygrade mark`, and calls it as its page does."""

import json
import re
import subprocess
import sys
import urllib.error
import urllib.request
import uuid

import kit
from commands.test_resilience import wait_until


class Refused(Exception):
    """With the status and the message."""


class Desk:
    def __init__(self, root, *options):
        self.root, self._options, self.port = root, options, 0
        self.start()

    def start(self):
        log = self.root / "desk.log"
        with log.open("w") as output:
            command = [sys.executable, "-m", "polygrade", "mark", "hw", "--no-browser", f"--port={self.port}"]
            self.process = subprocess.Popen(
                [*command, *self._options], cwd=self.root, stdout=output, stderr=output
            )
        wait_until(lambda: "Ctrl+C" in log.read_text() or self.process.poll() is not None)
        self.links = dict(re.findall(r"(\w+): (http\S+)", log.read_text()))
        assert self.links, log.read_text()
        self.port = int(re.findall(r":(\d+)", self.links["instructor"])[0])

    def kill(self):
        self.process.kill()
        self.process.wait()

    def call(self, who, name, headers=(), context=None, **details):
        address, _, token = self.links.get(who, self.links["instructor"].partition("#")[0]).partition("#")
        headers = {"Authorization": f"Bearer {token}", **dict(headers)}
        request = urllib.request.Request(f"{address}api/{name}", json.dumps(details).encode(), headers)
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
        )
        try:
            with opener.open(request, timeout=60) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            raise Refused(f"{error.code} {error.read().decode()}") from None

    def find(self, who, words, question="hw/why"):
        answers = self.call(who, "answers", question=question)["answers"]
        return self.call(
            who, "open", question=question, slot=next(one["slot"] for one in answers if words in one["start"])
        )

    def save(self, who, view, batch=None, **mark):
        mark = mark if "pass_on" in mark else {"ticked": None, "score": "", "comment": ""} | mark
        seen = {name: view["answer"][name] for name in ("slots", "version")}
        return self.call(
            who,
            "save",
            question=view["key"],
            rubric=view["rubric"],
            batch=batch or uuid.uuid4().hex,
            mark=mark,
            **seen,
        )


def scores(root, name="why"):
    """Each student's manual score, read without polygrade."""
    return {
        student: row[1]
        for (student, _, cell), row in kit.stored_grades(root).items()
        if cell == name and row[1] is not None
    }


def resubmit(root, student, /, **answers):
    kit.submit(root, student, kit.filled(kit.released(root), kit.RIGHT | answers))
    kit.polygrade(root, "grade", "hw")
