"""Measures `polygrade similarity` against copydetect, on a simulated class with planted copies.

    python -m pip install copydetect
    python benchmarks/similarity.py --students 800 --seeds 1 2 3

A copy is found if the command lists its student with the very work that they copied. A listed pair is false if its
two works are not in one ring. copydetect gets each work's code, as polygrade's repairs find it, and the release's code
as boilerplate. Its pairs are ranked by each of its scores in turn, and the best ranking counts.
"""

import argparse
import io
import json
import re
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import chdir
from dataclasses import dataclass
from itertools import chain
from math import ceil
from pathlib import Path

import numpy as np
from classes import HERE, timed
from scipy import sparse

from polygrade.course.folder import Course
from polygrade.similarity.gathering import gather
from polygrade.similarity.pairs import Comparison
from polygrade.similarity.records import Corpus, Origin

EARLIER, SOLUTIONS = "earlier-year", "the solutions"
Pair = frozenset[str]


@dataclass(frozen=True)
class Truth:
    assignment: str
    copies: dict[Pair, dict]
    rings: dict[str, int]  # each work's, if it is in one

    def is_false(self, pair: Pair) -> bool:
        one, other = (self.rings.get(name, name) for name in pair)
        return one != other


def read_truth(root: Path) -> Truth:
    def name(source: dict) -> str:
        names = {"classmate": source["student"], EARLIER: f"{EARLIER}/{source['student']}"}
        return names.get(source["kind"], SOLUTIONS)

    planted = json.loads((root / "planted.json").read_text())
    return Truth(
        planted["assignment"],
        {frozenset((copy["student"], name(copy["source"]))): copy for copy in planted["copies"]},
        {
            member: number
            for number, ring in enumerate(planted["rings"])
            for member in [*ring["members"], name(ring["origin"])]
        },
    )


def short(name: str) -> str:
    """An earlier work is listed by its path."""
    return "/".join(name.split("/")[:2])


def run_polygrade(root: Path, truth: Truth) -> tuple[list[Pair], str]:
    """The pairs that the command prints, and what it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    timing = timed(root, "polygrade", "similarity", truth.assignment, "--against", EARLIER)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    lines = re.findall(r"(?m)^ +\d+\.\d  (.+?) and (.+?): ", (root / "command.log").read_text())
    cost = f"{timing.seconds:.1f} s ({cpu:.1f} s of CPU), {timing.peak_mb:.0f} MB"
    return [frozenset(map(short, names)) for names in lines], cost


def run_copydetect(corpus: Corpus, noise: int) -> dict[str, np.ndarray]:
    """Each of its scores, for every work of the class and every work.

    Its own loop over the pairs takes minutes. So the overlaps of its fingerprints are counted all at once, and
    checked against its own count for a sample of the pairs.
    """
    from copydetect import CodeFingerprint, compare_files

    def fingerprint(pieces: list, boilerplate: list[int]) -> CodeFingerprint:
        code = io.StringIO("\n\n".join(piece.text for piece in pieces if piece.is_code) + "\n")
        return CodeFingerprint("answers.py", noise, 1, np.array(boilerplate), language="python", fp=code)

    release = list(fingerprint(corpus.given, []).hashes)
    files = [fingerprint(list(chain(*work.answers.values())), release) for work in corpus.documents]
    overlaps = count_overlaps(files, noise)
    shares = overlaps / np.array([[max(1, file.token_coverage)] for file in files])
    for one, other in np.random.default_rng(0).integers(len(files), size=(300, 2)):
        overlap, theirs, _ = compare_files(files[one], files[other])
        assert np.allclose([overlap, *theirs], [overlaps[one, other], shares[one, other], shares[other, one]])
    scores = {
        "larger share": np.maximum(shares, shares.T),
        "smaller share": np.minimum(shares, shares.T),
        "mean share": (shares + shares.T) / 2,
        "overlap": np.maximum(overlaps, overlaps.T),
    }
    return {name: score[: corpus.count(Origin.CLASS)] for name, score in scores.items()}


def count_overlaps(files: list, length: int) -> np.ndarray:
    """For each file and each other, how much of the first is covered by fingerprints that the second has too."""
    numbers = {key: number for number, key in enumerate({key for file in files for key in file.hashes})}
    held = np.array([(numbers[key], column) for column, file in enumerate(files) for key in file.hashes])
    holders = sparse.csr_array((np.ones(len(held), bool), held.T), shape=(len(numbers), len(files)))
    overlaps = np.zeros((len(files), len(files)))
    for row, file in enumerate(files):
        if found := sorted((start, numbers[key]) for key in file.hashes for start in file.hash_idx[key]):
            starts, keys = np.array(found).T
            shared = holders[keys].tocsc().tocoo()  # by file, then by place
            gaps = np.diff(
                shared.col * (starts[-1] + length) + starts[shared.row].astype(float), append=np.inf
            )
            overlaps[row] = np.bincount(shared.col, np.minimum(gaps, length), len(files))
    return overlaps


def false_pairs(scores: np.ndarray, names: list[str], truth: Truth, found: int) -> int:
    """How many false pairs score above the last copy that it takes to find this many."""
    numbers = {name: number for number, name in enumerate(names)}
    places = [
        tuple(sorted(numbers[name] for name in pair)) for pair in truth.copies if pair <= numbers.keys()
    ]
    lowest = sorted((scores[place] for place in places), reverse=True)[:found][-1]
    above = zip(*np.nonzero(np.triu(scores > lowest, 1)), strict=True)
    return sum(truth.is_false(frozenset((names[one], names[other]))) for one, other in above)


def measure(root: Path, noises: list[int], totals: Counter) -> None:
    truth = read_truth(root)
    listed, cost = run_polygrade(root, truth)
    found, false = truth.copies.keys() & listed, sum(map(truth.is_false, listed))
    in_ring = {name for pair in listed if not truth.is_false(pair) for name in pair}
    linked = sum(copy["student"] in in_ring for copy in truth.copies.values())
    print(
        f"  polygrade: {len(found)} of {len(truth.copies)} copies ({linked} with any of their ring), "
        f"{false} false pairs of {len(listed)}; {cost}"
    )
    totals.update({"copies": len(truth.copies), "found": len(found), "linked": linked, "false": false})
    for pair, copy in truth.copies.items():
        for label in (f"from {copy['source']['kind']}", f"taken {copy['taken']}", f"effort {copy['effort']}"):
            totals.update({(label, "copies"): 1, (label, "found"): int(pair in found)})
    if not noises or not found:
        return
    with chdir(root):
        corpus = gather(Course.open(), truth.assignment, [Path(EARLIER)])
    names, results = [short(work.name) for work in corpus.documents], []
    bar = ceil(0.9 * len(truth.copies))
    if len(found) < bar:
        more = false_pairs(Comparison(corpus).strengths, names, truth, bar)
        print(f"  polygrade, read on below its threshold: {more} false pairs at 90%")
    for noise in noises:
        for score, scores in run_copydetect(corpus, noise).items():
            counts = [false_pairs(scores, names, truth, n) for n in (len(found), bar)]
            results.append((*counts, f"noise threshold {noise}, by {score}"))
    same, _, setting = min(results)
    at_90 = min(result[1] for result in results)
    print(f"  copydetect: {same} false pairs at the same recall ({setting}); {at_90} at 90%")
    totals["copydetect"] += same


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--students", type=int, default=800)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument(
        "--noise",
        type=int,
        nargs="*",
        default=[25],
        help="copydetect's thresholds to try; none leaves it out",
    )
    parser.add_argument(
        "--keep", type=Path, help="keep the classes in this folder, and use those that it has"
    )
    arguments = parser.parse_args()
    totals: Counter = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in arguments.seeds:
            root = (arguments.keep or Path(scratch)).resolve() / f"{arguments.students}-{seed}"
            if not root.exists():
                options = ["--students", str(arguments.students), "--seed", str(seed)]
                command = [sys.executable, HERE / "copied_class.py", root, *options]
                subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            print(f"{arguments.students} students, seed {seed}", flush=True)
            measure(root, arguments.noise, totals)
    print(
        f"In all: {totals['found']} of {totals['copies']} copies ({totals['found'] / totals['copies']:.1%}), "
        f"{totals['linked']} with any of their ring, {totals['false']} false pairs"
        + (f"; copydetect {totals['copydetect']}" if arguments.noise else "")
    )
    for label in sorted({key[0] for key in totals if isinstance(key, tuple)}):
        print(f"  {label}: {totals[label, 'found']} of {totals[label, 'copies']}")


if __name__ == "__main__":
    main()
