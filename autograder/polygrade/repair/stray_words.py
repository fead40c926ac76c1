"""Finds what a student wrote outside the answer cells, which may be a written answer all the same."""

import ast
import re
from collections import Counter
from itertools import takewhile

from polygrade.python_code import Definition, parse

_COMMENT = re.compile(r"(?m)(^|\s)#.*\w")
_WORD = re.compile(r"\w+")
_MAGIC = re.compile(r"(?m)^([ \t]*)[!%].*")
WORDS_IN_A_SENTENCE = 3


def added_lines(source: str, released: str) -> str:
    """The lines of an edited cell that its release lacks, unless the edit only moved or removed words."""
    if not Counter(_WORD.findall(source)) - Counter(_WORD.findall(released)):
        return ""
    given = {line.strip() for line in released.splitlines()}
    return "\n".join(line for line in source.splitlines() if line.strip() not in given).strip()


def has_words(cell_type: str, text: str, *, in_quotes: bool = True) -> bool:
    """Any text counts. Code does if it has a comment or a sentence `in_quotes`, or is not code at all."""
    if cell_type != "code" or not text.strip():
        return bool(text.strip())
    tree = parse(_MAGIC.sub(r"\1pass", text))
    if tree and any(isinstance(node, Definition) for node in tree.body):
        return False  # its comments are about it
    if _COMMENT.search(text):
        return True
    if tree is None:  # prose, unless it is a scrap of a call
        return "(" not in text or len(_WORD.findall(text)) >= WORDS_IN_A_SENTENCE
    quoted = (node.value for node in ast.walk(tree) if in_quotes and isinstance(node, ast.Constant))
    return any(isinstance(one, str) and len(one.split()) >= WORDS_IN_A_SENTENCE for one in quoted)


def could_answer_two(cell_type: str, text: str) -> bool:
    """Whether an answer has a part that may be for the next question: a second line, or prose after its code."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if cell_type != "code":
        return len(lines) > 1
    closing = " ".join(takewhile(lambda line: line.startswith("#"), reversed(lines)))
    return len(_WORD.findall(closing)) >= 2 * WORDS_IN_A_SENTENCE
