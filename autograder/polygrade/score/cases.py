"""Turns what the judge finds in a test's hidden cases into a share of its points, and words for the student."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from polylab.diagnosis import Evidence, known_mistake
from polylab.judge import Comparison, CriterionError, Finding
from polylab.values.kinds import Raised

ROUNDING = 1e-9
MAX_REASONS = 5
Case = tuple[Comparison, Finding]


@dataclass(frozen=True)
class Judgement:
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
    """Each case with what the judge finds in it, or None if the claims are not those of the solution's run."""
    if [claim["reference"] for claim in claims] != [one.name for one in comparisons]:
        return None
    return [(one, one.decide(claim)) for one, claim in zip(comparisons, claims, strict=True)]


def judge(comparisons: Sequence[Comparison], claims: Sequence[Mapping[str, Any]], points: float) -> Judgement:
    """A case earns its own points. Those without any stand or fall together, and share the rest."""
    cases = decide_cases(comparisons, claims)
    if cases is None:
        return Judgement(0, "The hidden checks did not run as written.")
    failed = [(one, finding) for one, finding in cases if finding.mismatch]
    if not failed:
        return Judgement(1)
    own = [(one.points, finding.share) for one, finding in cases if one.points is not None]
    shared = min((finding.share for one, finding in cases if one.points is None), default=0)
    earned = sum(worth * share for worth, share in own) + (points - sum(worth for worth, _ in own)) * shared
    mistakes = {name: _mistake(cases, name) for name in {one.name for one, _ in failed}}
    reasons: dict[str, list[str]] = {}  # the labels of the cases that fail for each reason
    named = []
    for one, finding in failed:
        assert finding.mismatch
        reason = mistakes[one.name] or finding.mismatch.hint
        reasons.setdefault(reason, []).extend([one.label] if one.label else [])
        named += [reason] if mistakes[one.name] or finding.mismatch.named else []
    # Without a label to tell cases apart, the most telling reason is enough.
    told = [reason for reason, labels in reasons.items() if labels]
    unlabelled = [reason for reason in [*named, *reasons] if not reasons[reason]]
    lines = [*unlabelled[:1], *(f"Case: {'; '.join(dict.fromkeys(reasons[one]))}. {one}" for one in told)]
    detail = "\n".join(
        f"{one.label}: " * bool(one.label) + str(found.mismatch) for one, found in failed[:MAX_REASONS]
    )
    return Judgement(earned / points if points else 0, "\n".join(lines), named[0] if named else "", detail)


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
