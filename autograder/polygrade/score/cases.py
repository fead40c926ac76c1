"""Turns what the judge finds in a test's hidden cases into a share of its points, and words for the student."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from polylab.diagnosis import Evidence, known_mistake
from polylab.judge import Comparison, CriterionError, Finding
from polylab.values.kinds import Raised

ROUNDING = 1e-9
MAX_REASONS = 5


class Case(NamedTuple):
    """One hidden case, and what the judge found in the student's result for it."""

    comparison: Comparison
    finding: Finding


class _Failure(NamedTuple):
    label: str  # the case's, or ""
    reason: str  # safe to show to the student
    is_known_mistake: bool  # whether the reason names a mistake, and not just a symptom
    detail: str  # may quote hidden values


@dataclass(frozen=True)
class Judgement:
    """What a test's hidden cases earn, as a share of its points from 0 to 1, and why."""

    share: float
    hint: str = ""  # safe to show to the student
    mistake: str = ""
    detail: str = ""  # for markers only


def judged_claims(claims: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Those of a cell's claims that come from hidden checks."""
    return [claim for claim in claims if "reference" in claim]


def require_whole_points(comparisons: Sequence[Comparison], points: float, test: str) -> None:
    """Raise CriterionError unless the cases' own points, and those that the others share, make up the test's."""
    own = [one.points for one in comparisons if one.points is not None]
    rest = points - sum(own)
    if own and (min(own) < 0 or (rest <= ROUNDING if len(own) < len(comparisons) else abs(rest) > ROUNDING)):
        others = ", which leaves nothing for its other cases" if len(own) < len(comparisons) else ""
        raise CriterionError(
            f"the test {test} has {points:g} points, but its cases have {sum(own):g}{others}"
        )


def decide_cases(comparisons: Sequence[Comparison], claims: Sequence[Mapping[str, Any]]) -> list[Case] | None:
    """Pair each case with what the judge finds in the student's claim for it.

    Returns None if the claims are not those that the solution's run made. Raises CriterionError if a check is
    faulty.
    """
    if [claim["reference"] for claim in claims] != [one.name for one in comparisons]:
        return None
    return [Case(one, one.decide(claim)) for one, claim in zip(comparisons, claims, strict=True)]


def judge(comparisons: Sequence[Comparison], claims: Sequence[Mapping[str, Any]], points: float) -> Judgement:
    """Judge a student's claims for a test that is worth `points`. Raises CriterionError if a check is faulty."""
    cases = decide_cases(comparisons, claims)
    if cases is None:
        return Judgement(0, "The hidden checks did not run as written.")
    failures = _failures(cases)
    if not failures:
        return Judgement(1)
    return Judgement(
        share=_points_earned(cases, points) / points if points else 0,
        hint=_hint(failures),
        mistake=next((one.reason for one in failures if one.is_known_mistake), ""),
        detail="\n".join(
            f"{one.label}: {one.detail}" if one.label else one.detail for one in failures[:MAX_REASONS]
        ),
    )


def _points_earned(cases: list[Case], points: float) -> float:
    """A case with points of its own earns those. The others share the rest, and the worst of them decides it."""
    own = [(one.points, finding.share) for one, finding in cases if one.points is not None]
    worst = min((finding.share for one, finding in cases if one.points is None), default=0)
    return sum(worth * share for worth, share in own) + (points - sum(worth for worth, _ in own)) * worst


def _failures(cases: list[Case]) -> list[_Failure]:
    """The cases that fail. Where a known mistake explains all of a reference's cases, that is the reason."""
    failed = [(one, finding.mismatch) for one, finding in cases if finding.mismatch]
    mistakes = {name: _mistake(cases, name) for name in {one.name for one, _ in failed}}
    return [
        _Failure(
            label=one.label,
            reason=mistakes[one.name] or mismatch.hint,
            is_known_mistake=bool(mistakes[one.name]) or mismatch.named,
            detail=str(mismatch),
        )
        for one, mismatch in failed
    ]


def _hint(failures: list[_Failure]) -> str:
    """A line for each reason that has labelled cases. Of the other reasons only one, a known mistake if any."""
    labels: dict[str, list[str]] = {}  # by reason
    for failure in failures:
        labels.setdefault(failure.reason, []).extend([failure.label] if failure.label else [])
    known = [failure.reason for failure in failures if failure.is_known_mistake]
    unlabelled = [reason for reason in [*known, *labels] if not labels[reason]]
    labelled = [f"Case: {'; '.join(dict.fromkeys(own))}. {reason}" for reason, own in labels.items() if own]
    return "\n".join([*unlabelled[:1], *labelled])


def _mistake(cases: list[Case], reference: str) -> str:
    return known_mistake(
        Evidence(
            finding.result if finding.has_result else Raised("Exception"),
            finding.mismatch is not None,
            one.mistakes,
            one.tolerance,
        )
        for one, finding in cases
        if one.name == reference
    )
