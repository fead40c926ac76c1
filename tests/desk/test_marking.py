"""Marking through a real server."""

import json
import random
import ssl
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import kit
from commands.test_resilience import simulate, wait_until
from desk.client import Refused, resubmit, scores
from polygrade.course.folder import Course
from polygrade.desk.answers import Answers
from polygrade.desk.questions import read_questions

WHY = "hw/why"


def feedback(root, student):
    kit.polygrade(root, "feedback", "hw")
    return (root / "feedback" / student / "hw" / "hw.html").read_text()


def test_every_shipped_rubric_adds_up_and_has_its_remarks():
    course = Course.open(kit.REPOSITORY)
    for assignment in course.assignments():
        questions = read_questions(course, assignment)
        items = [item for question in questions for item in question.items]
        assert sum(item.points for item in items) == 5
        assert all(item.remark and item.if_missed and "Remark" not in item.text for item in items)
        assert all(
            one.title.startswith("Question") and one.prompt and "SOLUTION" not in one.model
            for one in questions
        )


def test_identical_answers_are_marked_once_and_similar_ones_follow(desk, root):
    view = desk.call("ann", "next", question=WHY)
    assert [(item["points"], item["text"]) for item in view["items"]] == [
        (2, "SECRET-WORDING: says that squares are never negative."),
        (1, "(b) gives an example."),
    ]
    assert len(view["answer"]["slots"]) == 2 and "<math" in view["prompt"] and "MODEL-ANSWER" in view["model"]
    desk.save("ann", view, ticked=[], comment="Do try.")
    following = desk.save("ann", desk.find("ann", "as in"), ticked=[1, 2])
    assert "Squares are never negative." in following["answer"]["cells"][0]["source"]
    assert (scores(root), following["comments"]) == ({"ada": 3, "bo": 0, "cy": 0}, ["Do try."])
    assert following["markers"] == [{"name": "ann", "count": 3, "mean": 1}]
    page = feedback(root, "cy")
    assert "Think about the sign of a square." in page and "Do try." in page and "SECRET" not in page


def test_the_index_of_answers_only_saves_time(root):
    def signatures():
        return Answers(Course.open(root), "hw").signatures("ada", "hw")

    resubmit(root, "ada", why="Because of signs.")
    index = root / ".polygrade" / "hw.answers.json"
    indexed, earlier = signatures(), index.read_text()
    assert indexed["why"].start == "Because of signs." and "Because of signs." in earlier
    index.write_text(earlier[:50])
    assert signatures() == indexed
    resubmit(root, "ada", why="Another reason.")
    index.write_text(earlier)
    assert signatures()["why"].start == "Another reason."


def test_coded_answers_and_tasks_are_served_with_their_outputs(desk):
    drawn = desk.call("ann", "next", question="hw/draw")
    assert drawn["left"] == 1 and "<img" in drawn["answer"]["cells"][0]["outputs"][0]
    assert "plot" in drawn["model"] and "70707" not in json.dumps(drawn)
    task = desk.find("ann", "my own", "hw/task")
    assert task["left"] == 6 and "my own" in task["answer"]["cells"][0]["outputs"][0]
    assert desk.save("ann", task, score="0,5", comment="Short.")["left"] == 5
    assert scores(desk.root, "task") == {"ada": 0.5} and "Short." in feedback(desk.root, "ada")


def test_a_changed_rubric_rescores_everyone_who_has_the_item(desk, root):
    desk.save("ann", desk.find("ann", "as in"), ticked=[1], score="2.5", comment="Nearly.")
    desk.save("ann", desk.find("ann", "imaginary"), ticked=[1])
    desk.save("ben", desk.find("ben", "No idea"), ticked=[1])
    kit.mark(root, "bo", "why", 1.25)
    before = desk.find("ben", "negative.")
    items = [
        before["items"][0] | {"points": "1,5", "remark": "Yes."},
        {**before["items"][1], "id": 0, "if_missed": "New."},
    ]
    assert desk.call("ann", "rubric", question=WHY, rubric=before["rubric"], items=items) == {"rescored": 3}
    assert scores(root) == {"ada": 2, "bo": 1.25, "cy": 1.5, "flo": 1.5}
    page = feedback(root, "ada")
    assert "Yes.<br>" in page and "Nearly." in page and "Right about" not in page and "New." not in page
    with pytest.raises(Refused, match="409.*The rubric has changed"):
        desk.save("ben", before, ticked=[1])


def test_work_is_dealt_out_skipped_passed_on_and_undone(desk, root):
    first, second = (desk.call(who, "next", question=WHY) for who in ("ann", "ben"))
    assert not set(first["answer"]["slots"]) & set(second["answer"]["slots"])
    view = desk.call("ann", "next", question=WHY, skip=first["answer"]["slots"][0])
    view = desk.save("ann", view, pass_on="Is this allowed?")
    for _ in range(2):
        assert view["answer"]["slots"] != first["answer"]["slots"]
        view = desk.save("ann", view, ticked=[2])
    assert view["answer"]["slots"] == first["answer"]["slots"]
    view = desk.save("ann", view, score="1")
    assert (view["answer"], view["left"], view["passed"], view["holders"]) == (None, 2, 1, ["ben"])
    assert desk.call("instructor", "next", question=WHY)["answer"]["passed_on"] == "ann: Is this allowed?"
    undone = desk.call("ann", "undo", question=WHY)
    assert (undone["draft"]["score"], len(scores(root))) == ("1", 2)
    events = desk.call("ben", "history", question=WHY, slot=undone["answer"]["slots"][0])["events"]
    assert [(one["author"], one["action"], one["score"]) for one in events] == [
        ("ann", "marked", 1),
        ("ann", "undone", None),
    ]
    assert desk.call("ann", "undo", question=WHY)["draft"]["ticked"] == [2] and len(scores(root)) == 1


def test_a_save_against_what_has_since_changed_is_refused(desk, root):
    mine, theirs = (desk.find(who, "imaginary") for who in ("ann", "ben"))
    desk.save("ben", theirs, score="1.5", batch="once")
    desk.save("ben", theirs, score="1.5", batch="once")  # as when the reply was lost
    for who, view in (("ann", mine), ("ben", theirs)):
        with pytest.raises(Refused, match="409.*changed since you opened it, by ben"):
            desk.save(who, view, score="3", batch="once")
    old = desk.find("ann", "as in")
    resubmit(root, "ada", why="Something else.")
    resubmit(root, "flo", why="Second thoughts.")
    with pytest.raises(Refused, match="409"):
        desk.save("ann", old, score="3")
    with pytest.raises(Refused, match="409.*changed or flagged"):
        desk.call("ben", "undo", question=WHY)
    flagged = desk.find("ann", "Second")
    assert (scores(root), flagged["answer"]["pending"]) == ({"flo": 1.5}, True)
    for mark, cause in (
        ({}, "Tick an item"),
        ({"score": "4"}, "from 0 to 3"),
        ({"score": "nan"}, "not a number"),
    ):
        with pytest.raises(Refused, match=f"400.*{cause}"):
            desk.save("ann", flagged, **mark)


def test_a_mark_is_for_all_that_its_marker_was_shown(desk, root):
    def hand_in(student, why, far):
        after = {"why": "root(4)  # " + (far if why else ""), "closing": f"# {far}", "task": "# Done."}
        kit.submit(
            root, student, kit.filled(kit.released(root), kit.RIGHT | ({"why": why} if why else {}), after)
        )

    for student, why, far in (
        ("gus", "", "Squares."),
        ("hal", "", "Bananas."),
        ("ivy", "See below.", "Right."),
    ):
        hand_in(student, why, far)
    kit.polygrade(root, "grade", "hw")
    for question in (WHY, "hw/task"):
        assert [one["count"] for one in desk.call("ann", "answers", question=question)["answers"]].count(
            1
        ) >= 7
    assert desk.find("ann", "Bananas.")["answer"]["gathered"]
    desk.save("ann", desk.find("ann", "See below."), score="3")
    desk.save("ann", desk.find("ann", "imaginary"), score="1")
    desk.save("ann", desk.find("ann", "imaginary"), pass_on="Copied?")
    hand_in("ivy", "See below.", "Wrong.")
    kit.polygrade(root, "grade", "hw")
    assert [kit.exported(root)[student]["why"] for student in ("ivy", "flo")] == ["", ""]


def test_a_markers_link_gives_only_marking(desk, root):
    view = desk.find("ann", "as in")
    about = {"question": WHY, "slot": view["answer"]["slots"][0]}
    notebook = json.dumps(desk.call("ann", "notebook", **about))
    assert (
        "the end" in notebook and "70707" not in notebook and "ada" not in json.dumps(view["answer"]["cells"])
    )
    assert desk.call("ann", "who", **about) == {"names": ["ada"]}
    for who, name, headers in (
        *(("ann", name, {}) for name in ("attention", "decide", "totals", "cells", "team")),
        ("stranger", "overview", {}),
        ("instructor", "overview", {"Sec-Fetch-Site": "cross-site"}),
    ):
        with pytest.raises(Refused, match="403"):
            desk.call(who, name, headers)
    desk.call("instructor", "team", remove="ann")
    with pytest.raises(Refused, match="403"):
        desk.call("ann", "overview")
    assert (root / ".polygrade/hw.markers.json").stat().st_mode & 0o077 == 0


def test_other_machines_are_served_only_over_tls(open_desk, root):
    assert "needs --certificate" in kit.refusal(root, "mark", "hw", "--host=0.0.0.0")
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=desk"
    subprocess.run(
        [*make.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=root, check=True, capture_output=True
    )
    desk = open_desk("--certificate=cert.pem", "--key=key.pem")
    trusting = ssl.create_default_context(cafile=root / "cert.pem")
    assert desk.links["instructor"].startswith("https://") and desk.call(
        "instructor", "overview", context=trusting
    )


def test_eight_markers_a_regrade_and_a_killed_server_lose_no_mark(open_desk, root):
    simulate(root, 60)
    kit.polygrade(root, "grade", "hw")
    desk, saved, lock = open_desk(*(f"--marker=m{number}" for number in range(8))), {}, threading.Lock()

    def mark(who):
        chance, deadline = random.Random(who), time.monotonic() + 120
        while time.monotonic() < deadline:
            try:
                view = desk.call(who, "next", question=WHY)
                if not view["left"]:
                    return
                if view["answer"]:
                    names = desk.call(who, "who", question=WHY, slot=view["answer"]["slots"][0])["names"]
                    desk.save(who, view, score=(score := chance.randrange(13) / 4))
                    with lock:
                        assert not saved.keys() & names
                        saved.update(dict.fromkeys(names, score))
            except (OSError, Refused, ValueError):
                pass
            time.sleep(0.3)

    with ThreadPoolExecutor(9) as pool:
        regrade = pool.submit(kit.command, root, "polygrade", "grade", "hw", "--force")
        before = (root / "autograded/ada/hw/hw.ipynb").stat().st_mtime_ns
        wait_until(lambda: (root / "autograded/ada/hw/hw.ipynb").stat().st_mtime_ns != before)
        markers = [pool.submit(mark, f"m{number}") for number in range(8)]
        wait_until(lambda: len(saved) > 20)
        desk.kill()
        desk.start()
        assert [one.result() for one in markers] == [None] * 8 and regrade.result().returncode == 0
    stored = {student: row["why"] for student, row in kit.exported(root).items()}
    assert len(saved) >= 56 and all(stored.values())
    assert {student: float(stored[student]) for student in saved} == saved
