"""Builds a CellRun from a kernel's messages, trusting neither their form nor their size."""

import json
import re
from typing import Any

from polygrade.kernel.channel import Message
from polygrade.kernel.terms import Kind
from polygrade.run.steps import CellRun, Ending, Obstacle, Stderr
from polylab.grader_link import CLAIM_MIME

KEPT_TEXT_CHARS = 50_000  # of what one cell prints
KEPT_OUTPUTS = 200  # of one cell
KEPT_NAMES = 20  # obstacles, or replaced tools, of one cell
SHORTENED = {"output_type": "stream", "name": "stderr", "text": "\n[More output is not shown.]\n"}
_SURROGATE = re.compile("[\ud800-\udfff]")


class Collector:
    def __init__(self, room: int) -> None:
        """`room` is how many characters of output may be kept."""
        self._shown_error: Message = {}
        self.run = CellRun()
        self._room = room
        self._clear_next = False
        self._clear()

    def take(self, message: Message) -> None:
        """Add a message from the kernel. One of no known kind is ignored."""
        match message.get("kind"):
            case Kind.STATEMENT:
                self.run.statements += 1
            case Kind.OUTPUT:
                self.take_output(message)
            case Kind.CLEAR:
                self._clear_next = True
                if not message.get("wait"):
                    self._clear()
            case Kind.OBSTACLE if message.get("obstacle") in list(Obstacle):
                found = Obstacle(message["obstacle"]), " ".join(text_of(message.get("text"))[:200].split())
                if found not in self.run.obstacles and len(self.run.obstacles) < KEPT_NAMES:
                    self.run.obstacles.append(found)

    def take_output(self, message: Message) -> None:
        """Add one of a notebook's outputs. One that a check displayed for the judge is kept as a claim."""
        kind, data = message.get("output_type"), message.get("data")
        if kind == "stream":
            name = "stdout" if message.get("name") == "stdout" else "stderr"
            self._keep({"output_type": kind, "name": name, "text": text_of(message.get("text"))})
        elif kind == "error":
            lines = message.get("traceback")
            fields = {name: text_of(message.get(name)) for name in ("ename", "evalue")}
            lines = list(map(text_of, lines)) if isinstance(lines, list) else []
            self._keep({"output_type": kind, **fields, "traceback": lines})
            self._shown_error = self._shown_error or {"error": fields["ename"], "message": fields["evalue"]}
        elif isinstance(data, dict) and CLAIM_MIME in data:
            self.run.claims.append(_claim(data[CLAIM_MIME]))
        elif isinstance(data, dict):
            forms = {text_of(mime): text_of(form) for mime, form in data.items()}
            output: dict[str, Any] = {"output_type": "display_data", "data": forms, "metadata": {}}
            if kind == "execute_result":
                output |= {"output_type": kind, "execution_count": None}
            self._keep(output)

    def finish(self, reply: Message) -> CellRun:
        """As in nbgrader, a cell that shows an error has failed, even if a magic or a widget caught it."""
        run, reply = self.run, self._shown_error | reply
        value, replaced = reply.get("value"), reply.get("replaced")
        run.ending = Ending.RAISED if "error" in reply else Ending.FINISHED
        run.error, run.message, run.mistake = (
            text_of(reply.get(key))[:5000] for key in ("error", "message", "mistake")
        )
        run.value = value if isinstance(value, float | bool) else None
        run.stderr = next((kind for kind in Stderr if kind == reply.get("stderr")), Stderr.NOTHING)
        run.replaced = (
            [text_of(name)[:80] for name in replaced[:KEPT_NAMES]] if isinstance(replaced, list) else []
        )
        return run

    def _clear(self) -> None:
        self.run.outputs, self._size, self._printed, self._clear_next = [], 0, 0, False

    def _keep(self, output: dict[str, Any]) -> None:
        if self._clear_next:
            self._clear()
        outputs, whole = self.run.outputs, True
        if "text" in output:
            text = output["text"][: max(0, KEPT_TEXT_CHARS - self._printed)]
            whole, output["text"] = text == output["text"], text
            self._printed += len(text)
        size = size_of(output)
        if self._size + size > self._room or len(outputs) >= KEPT_OUTPUTS:
            whole = False
        elif output.get("text") and outputs and outputs[-1].get("name") == output["name"]:
            outputs[-1] = outputs[-1] | {"text": outputs[-1]["text"] + output["text"]}
            self._size += size
        elif output.get("text") != "":
            outputs.append(output)
            self._size += size
        if not whole and SHORTENED not in outputs[-1:] and len(outputs) <= KEPT_OUTPUTS:
            outputs.append(SHORTENED)


def size_of(output: dict[str, Any]) -> int:
    parts = [
        output.get("text", ""),
        output.get("evalue", ""),
        output.get("ename", ""),
        *output.get("traceback", ()),
    ]
    return sum(map(len, [*parts, *output.get("data", {}), *output.get("data", {}).values()]))


def text_of(value: Any) -> str:
    """A string that can be written as UTF-8, or ""."""
    if not isinstance(value, str):
        return ""
    return value if value.isascii() else _SURROGATE.sub("\ufffd", value)


def _claim(encoded: Any) -> dict[str, Any]:
    try:
        claim = json.loads(encoded)
    except (TypeError, ValueError, RecursionError):
        return {}
    return claim if isinstance(claim, dict) else {}
