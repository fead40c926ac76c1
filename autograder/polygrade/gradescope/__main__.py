"""Grades the one submission in a Gradescope container: `python -m polygrade.gradescope /autograder`."""

import json
import pickle
import sys
from dataclasses import replace
from pathlib import Path

from polygrade.folders import written_whole
from polygrade.startup import prepare_process


def main(root: Path) -> None:
    prepare_process()
    from polygrade.gradescope.results import results_json
    from polygrade.grading.engine import start_engine
    from polygrade.kernel import isolation
    from polygrade.plan import Isolation
    from polygrade.repair.submission import read_submission

    isolation.take_over_machine()
    if cause := isolation.unavailable():
        sys.exit(f"student code cannot be isolated here: {cause}.")
    bundle = pickle.loads((root / "source" / "plan.pickle").read_bytes())
    with start_engine() as engine:
        plan, _ = engine.complete(replace(bundle["plan"], isolation=Isolation(True, secret=(str(root),))))
        submission = read_submission(
            "student", root / "submission", plan.limits.submission_mb, plan.limits.files
        )
        with engine.grader(plan) as grader:
            result = grader.grade(submission)
    print(
        f"Status: {result.status}", *(note.text for note in result.notes), result.tracebacks, sep="\n"
    )  # for staff only
    with written_whole(root / "results" / "results.json") as draft:
        draft.write_text(json.dumps(results_json(plan, result, bundle["visibility"])))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
