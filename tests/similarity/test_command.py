"""`polygrade similarity` on a small simulated class, in a course of plain asserts."""

import json
import random
import re
import shutil
from contextlib import redirect_stdout
from io import StringIO

import pytest

import kit
from polygrade.course.folder import Course
from polygrade.course.master import read_master
from polygrade.similarity import workers

SOLUTIONS = "the solutions"
GIVEN = (
    "def tidy(rows):\n    # drop whatever the scanner could not read\n    return [r for r in rows if r == r]"
)
MODEL = {
    "mean": "running = 0.0\n    for count, item in enumerate(xs, 1):\n        running += (item - running) / count\n"
    "    return running",
    "gap": "ordered = sorted(xs)\n    return max(right - left for left, right in zip(ordered, ordered[1:]))",
    "why": "One wild reading drags the mean as far as it likes, whereas the median asks only which side of the middle "
    "each reading falls on, so that nearly half of them must be spoilt before it moves at all.",
}
WAYS = {
    "mean": [
        "return sum(xs) / len(xs)",
        "return sum(xs) / len(xs)",
        "A = sum(xs)\n    return A / len(xs)",
        "A = 0\n    for B in xs:\n        A += B\n    return A / len(xs)",
        "return float(np.mean(xs))",
    ],
    "gap": [
        "return np.diff(sorted(xs)).max()",
        "A = sorted(xs)\n    return max(A[B + 1] - A[B] for B in range(len(A) - 1))",
        "A = np.sort(xs)\n    return np.max(A[1:] - A[:-1])",
    ],
}
PROSE = [
    ["The median", "I think the median", "A median"],
    ["ignores", "is not moved by", "resists", "hardly notices"],
    ["outliers,", "extreme values,", "large errors,", "a few bad points,"],
    ["but the mean", "while an average", "and the mean"],
    ["uses every value.", "is pulled away.", "changes a lot.", "follows them."],
]
ODD = {
    "mean": "def mean(xs):\n    # divide frist so that nothing overflows\n    bits = [x / len(xs) for x in xs[::-1]]\n"
    "    while len(bits) > 1:\n        bits.append(bits.pop() + bits.pop(0))\n    return bits[0]",
    "gap": "def gap(xs):\n    best = -1\n    for x in set(xs):\n        above = [y - x for y in xs if y > x]\n"
    "        if above and min(above) >= best:\n            best = min(above)\n    return best",
    "why": "Picture a bus queue that a billionaire joins. On paper everybody there is suddenly rich, yet the person "
    "standing halfway along still cannot afford lunch, which is why statisticians quote that one for incomes.",
}
DISGUISED = {
    "mean": "def mean(xs):\n    parts=[]\n    for v in xs[::-1]:\n        parts.append(v/len(xs))\n"
    "    while 1<len(parts):\n        s=parts.pop()+parts.pop(0)\n        parts.append(s)\n    return parts[0]",
    "gap": "def gap(xs):\n    out=-1 # start\n    for a in set(xs):\n        d=[b-a for b in xs if a<b]\n"
    "        if d and min(d)>=out: out=min(d)\n    return out",
}


def honest(number):
    chance = random.Random(number)
    names = {"A": chance.choice(["total", "s", "result"]), "B": chance.choice(["i", "k"])}
    bodies = {
        name: re.sub("[AB]", lambda one: names[one[0]], chance.choice(ways)) for name, ways in WAYS.items()
    }
    return as_answers(bodies | {"why": " ".join(map(chance.choice, PROSE))})


def as_answers(bodies):
    return {name: body if name == "why" else f"def {name}(xs):\n    {body}" for name, body in bodies.items()}


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    cells = [
        kit.given("title", "# Summaries\n\nTwo summaries of a list of readings, and a question.", "markdown"),
        kit.cell('NAME = ""\nCOLLABORATORS = ""'),
        kit.given("setup", f"import numpy as np\n\n{GIVEN}"),
        kit.answer("mean", "def mean(xs):", MODEL["mean"]),
        kit.checks("mean-test", 1, "assert mean([1, 3]) == 2"),
        kit.answer("gap", "def gap(xs):", MODEL["gap"]),
        kit.checks("gap-test", 1, "assert gap([1, 7, 3]) == 4"),
        kit.given(
            "why-text",
            "Why might a careful surveyor prefer the median to the mean of her readings?",
            "markdown",
        ),
        kit.written("why", 2, MODEL["why"]),
    ]
    root = kit.make_course(tmp_path_factory.mktemp("similarity"), cells)
    release = read_master(Course.open(root), root / "source/hw/hw.ipynb").released
    for number in range(18):
        kit.submit(root, f"s{number:02}", kit.filled(release, honest(number)))
    return root, release


class Room:
    def __init__(self, root, release):
        self.root, self.release, self.page = root, release, root / "reports/similarity/hw.html"

    def notebook(self, answers, after=None):
        return kit.filled(self.release, answers, after)

    def submit(self, student, answers, after=None):
        kit.submit(self.root, student, self.notebook(answers, after))

    def put(self, files):
        for name, content in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(kit.as_bytes(content))

    def pairs(self, *options):
        with redirect_stdout(StringIO()) as output:
            kit.polygrade(self.root, "similarity", "hw", *options)
        self.output = output.getvalue()
        return set(re.findall(r"(?m)^ +\d+\.\d  (.+?) and (.+?): ", self.output))


@pytest.fixture
def room(template, tmp_path):
    return Room(shutil.copytree(template[0], tmp_path / "course"), template[1])


def test_usual_blank_and_given_work_makes_no_pair(room):
    for student, partner in [("ada", "bob"), ("bob", "ada")]:
        usual = as_answers({"mean": WAYS["mean"][0], "gap": WAYS["gap"][0]})
        quoted = "Why might a careful surveyor prefer the median to the mean of her readings? " + student
        notebook = room.notebook(usual | {"why": quoted}, after={"mean-test": f"{GIVEN}\n{student} = 1"})
        notebook["cells"][1]["source"] = (
            f'NAME = "{student} Q. Public"\nCOLLABORATORS = "{partner} Q. Public"'
        )
        kit.submit(room.root, student, notebook)
        room.submit(f"idle-{student}", {})
    assert room.pairs() == set()
    assert "Compared 22 submissions" in room.output and "No pair stands out" in room.page.read_text()


def test_a_disguised_copy_is_found_and_nothing_is_run_or_changed(room, tmp_path):
    room.submit("ada", ODD, after={"gap-test": f"open({str(tmp_path / 'ran')!r}, 'w')"})
    room.submit("bob", honest(50) | DISGUISED)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert room.pairs() == {("ada", "bob")}
    after = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert before.items() <= after.items()
    assert {path for path in after.keys() - before.keys() if ".polygrade" not in path.parts} == {room.page}


def test_one_reworded_paragraph_is_enough(room):
    room.submit("ada", honest(50) | {"why": ODD["why"]})
    room.submit(
        "bob", honest(51) | {"why": ODD["why"].replace("Picture", "Imagine").replace("rich", "wealthy")}
    )
    assert room.pairs() == {("ada", "bob")}


def test_an_added_cells_id_is_enough_unless_many_have_it(room):
    for number in range(10):
        notebook = room.notebook(honest(number))
        notebook["cells"].append(kit.cell("") | {"id": "5ca1ab1e" if number < 2 else "b0a7f00d"})
        kit.submit(room.root, f"s{number:02}", notebook)
    assert room.pairs() == {("s00", "s01")}
    assert "random id 5ca1ab1e" in room.page.read_text()


@pytest.mark.parametrize("copiers", [1, 12])
def test_the_solutions_are_found_however_many_hand_them_in(room, copiers):
    for number in range(copiers):
        room.submit(f"s{number:02}", as_answers(MODEL))
    pairs = room.pairs()
    assert {one for one, other in pairs if other == SOLUTIONS} == {
        f"s{number:02}" for number in range(copiers)
    }
    assert all(int(name[1:]) < copiers for pair in pairs for name in pair if name != SOLUTIONS)


def test_a_ring_does_not_hide_behind_its_size(room):
    ring = ["ada", "bob", "cy", "di", "ed"]
    for student in ring:
        room.submit(student, DISGUISED if student == "ed" else ODD)
    assert {name for pair in room.pairs() for name in pair} == set(ring)


@pytest.mark.parametrize(
    ("answers", "pairs"), [([ODD], 0), ([ODD, ODD], 1), ([ODD, honest(1)], 0), ([{}, {}], 0)]
)
def test_a_class_of_one_or_two(room, answers, pairs):
    shutil.rmtree(room.root / "submitted")
    for number, one in enumerate(answers):
        room.submit(f"s{number}", one)
    assert len(room.pairs()) == pairs


def test_a_group_is_no_pair_but_an_outsider_with_its_work_is(room):
    for student, answers in {"ada": ODD, "bob": ODD, "cy": DISGUISED}.items():
        notebook = room.notebook(answers)
        notebook["cells"].append(kit.cell("") | {"id": "5ca1ab1e"})
        kit.submit(room.root, student, notebook)
    room.put({"groups.csv": "student,group\nada,A\nbob,A\ncy,A\n"})
    kit.configure(room.root, "c.Term.groups = 'groups.csv'")
    assert room.pairs() == set()
    room.submit("di", ODD)
    assert room.pairs() == {("ada (with bob, cy)", "di"), ("cy (with ada, bob)", "di")}


def test_damaged_and_renamed_submissions_are_compared_or_named(room, monkeypatch):
    stripped = room.notebook(ODD)
    for cell in stripped["cells"]:
        cell["metadata"] = {}
        del cell["id"]
    room.submit("ada", ODD)
    room.put(
        {
            "submitted/bob/hw/work.zip": kit.zipped({"final/hw (1).ipynb": stripped}),
            "submitted/cy/hw/hw.ipynb": room.release[:200],
        }
    )
    assert room.pairs() == {("ada", "bob")}
    alone = room.output, room.page.read_text()
    assert all("cy: no readable hw.ipynb; hw.ipynb is cut short" in text for text in alone)
    monkeypatch.setattr(workers, "SMALL_CLASS", 0)
    room.pairs()
    assert (room.output, room.page.read_text()) == alone


@pytest.mark.parametrize(
    ("against", "name"),
    [
        ("old", "old/2025/submitted/zoe/hw/hw.ipynb"),
        ("old", "old/zoe_123_homework.ipynb"),
        ("old/all.zip", "old/all.zip/zoe_123_homework.ipynb"),
        (".", "old/zoe/last year.ipynb"),
    ],
)
def test_earlier_years_in_any_layout(room, against, name):
    room.submit("ada", honest(50) | DISGUISED)
    files = {
        name.replace("zoe", other): room.notebook(honest(60)) for other in ("xi", "yan")
    }  # not our affair
    files |= {name.replace("submitted", "autograded"): room.notebook(DISGUISED), name: room.notebook(ODD)}
    files[name.replace("zoe", "wim")] = "{"
    if against.endswith(".zip"):
        files = {against: kit.zipped({path.removeprefix(f"{against}/"): one for path, one in files.items()})}
    room.put(files)
    assert room.pairs("--against", against) == {("ada", name)}
    assert (
        "with 2 earlier works" in room.output and f"{name.replace('zoe', 'wim')} is cut short" in room.output
    )


def test_tasks_and_files_that_students_fill_in(room):
    master = json.loads((path := room.root / "source/hw/hw.ipynb").read_text())
    master["cells"].append(kit.cell("Argue for one.", "essay", "markdown", task=True, locked=True, points=1))
    path.write_text(json.dumps(master))
    kit.configure(room.root, "c.Autograde.exclude_overwriting = {'hw': ['helper.py']}")
    for number, student in enumerate(["ada", "bob", "cy", "di"], start=50):
        notebook = room.notebook(honest(number))
        notebook["cells"] += [master["cells"][-1], kit.cell(ODD["why"] * (number < 52), kind="markdown")]
        kit.submit(room.root, student, notebook)
    code = [f"{one['mean']}\n{one['gap']}" for one in (ODD, DISGUISED)]
    room.put({"submitted/cy/hw/helper.py": code[0], "submitted/di/hw/helper.py": code[1]})
    assert room.pairs() == {("ada", "bob"), ("cy", "di")}
    assert "ada and bob: essay" in room.output and "cy and di: helper.py" in room.output


def test_refusals(room):
    assert "no such folder" in kit.refusal(room.root, "similarity", "hw", "--against", "nowhere")
    assert "no other notebook of hw" in kit.refusal(room.root, "similarity", "hw", "--against", "submitted")
    room.put({"reports/similarity/hw.html": "my notes"})
    assert "did not write this" in kit.refusal(room.root, "similarity", "hw")
    shutil.rmtree(room.root / "submitted")
    assert "nothing is submitted" in kit.refusal(room.root, "similarity", "hw")


def test_the_page_shows_students_text_as_text_side_by_side(room, tab):
    markup = '</pre><script>document.title = "ran"</script><img src="x.png"> [see](x.html) &amp; '
    for student in ("ada", "<b>bob"):
        room.submit(student, ODD | {"why": markup + ODD["why"]})
    assert room.pairs() == {("<b>bob", "ada")}
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(room.page.as_uri())
    assert requests == [room.page.as_uri()] and tab.locator("script, img, b").count() == 0
    tab.get_by_role("link", name="<b>bob and ada").click()
    left, right = tab.locator("section:target pre.prose").all()
    assert left.inner_text() == right.inner_text() == markup + ODD["why"]
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    assert (
        tab.locator("li", has_text="divide frist so that nothing overflows")
        .inner_text()
        .endswith("only these two")
    )
    assert "billionaire" in "".join(left.locator("mark.level-2").all_inner_texts())
    tab.set_viewport_size({"width": 380, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") <= 380
