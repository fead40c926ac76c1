"""Answers to the real ps5, from its bank."""

from kit import as_bytes, filled, released
from polygrade.authoring.bank import read_bank

PS5 = "ps5-bias-variance"


def right_answers(course):
    """The first for each cell. Later ones may pass arguments by names that another cell's answer lacks."""
    return {answer.cell: answer.source for answer in reversed(read_bank(course, PS5)) if answer.right}


def known_mistake(course, cell):
    return next(answer for answer in read_bank(course, PS5) if answer.cell == cell and answer.hint)


def fill_in(course, target, answers):
    """Save the released notebook at `target`, with `answers` in place of the cells that they name."""
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(as_bytes(filled(released(course, PS5), answers)))
