"""Writes the instructor's page that shows each pair side by side, with its evidence."""

from pathlib import Path

from polygrade.course.folder import Course
from polygrade.course.ownership import writing
from polygrade.publish.page import template_environment
from polygrade.publish.wording import plural
from polygrade.similarity.explanation import explain, rare_and_uncommon
from polygrade.similarity.records import Corpus, Origin, Pair

MOST_QUESTIONS_NAMED = 3


def write_page(course: Course, assignment: str, corpus: Corpus, pairs: list[Pair]) -> Path:
    """Write the page of pairs to reports/similarity/, and return its path.

    Raises UserError if another file is in the way.
    """
    path = course.root / "reports" / "similarity" / f"{assignment}.html"
    templates = template_environment("polygrade.similarity", "polygrade.publish")
    templates.filters.update(plural=plural, in_brief=in_brief, explain=explain)
    html = templates.get_template("similarity.html").render(
        assignment=assignment,
        compared=what_was_compared(corpus),
        documents=len(corpus.documents),
        limits=rare_and_uncommon(len(corpus.documents)),
        unread=corpus.unread,
        pairs=pairs,
    )
    with writing(course, path, lambda old: b"Similar work" in old.read_bytes()) as draft:
        draft.write_bytes(html.encode(errors="replace"))
    return path


def what_was_compared(corpus: Corpus) -> str:
    """Return the words that follow "Compared": how many submissions, and with what."""
    earlier = corpus.count(Origin.EARLIER)
    others = f", with {plural(earlier, 'earlier work')}" if earlier else ""
    return (
        f"{plural(corpus.count(Origin.CLASS), 'submission')} with each other{others} and with the solutions"
    )


def in_brief(pair: Pair) -> str:
    """Return a few words on where a pair's evidence lies."""
    questions = [match.question for match in pair.matches]
    parts = ["traces of one file"] if pair.artefacts else []
    if questions:
        more = len(questions) - MOST_QUESTIONS_NAMED
        parts.append(", ".join(questions[:MOST_QUESTIONS_NAMED]) + (f" and {more} more" if more > 0 else ""))
    return "; ".join(parts)
