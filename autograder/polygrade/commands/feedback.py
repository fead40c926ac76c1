"""`polygrade feedback`: a page for each student."""

from argparse import ArgumentParser, Namespace

from polygrade.course.folder import Course
from polygrade.lms.exporting import GRADES_FIRST, feedback_zip_path
from polygrade.publish.feedback import write_feedback
from polygrade.publish.feedback_zip import write_feedback_zip
from polygrade.publish.terminal import print_list
from polygrade.publish.wording import plural
from polygrade.totals.standings import final_standings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT")
    parser.add_argument("--zip", action="store_true", help="also write the zip that the LMS takes back")


def run(arguments: Namespace) -> None:
    course = Course.open()
    assignment = course.find_assignment(arguments.assignment)
    with course.locked(assignment):
        standings = final_standings(course, assignment)
        pages = write_feedback(course, assignment, standings)
        print(f"Wrote {plural(len(pages), 'page')} to {course.feedback('STUDENT', assignment)}")
        if unfinished := sum(
            not standing.is_final for standing in standings if standing.marks and not standing.excused
        ):
            print(f"The score is not final on {unfinished} of them. Run this again after marking.")
        if arguments.zip:
            made = write_feedback_zip(course, assignment, standings, pages)
            print_list(
                "Not in the zip, because the LMS has no file of theirs that it could go with", made.left_out
            )
            print_list(
                "Reached through a partner, if it is a group assignment in the LMS", made.through_partner
            )
            print(f"Wrote {made.path}")
            if "Moodle" in made.lms:
                print(GRADES_FIRST)
        elif (earlier := feedback_zip_path(course, assignment)).exists():
            print(f"{earlier} is from an earlier run. Add --zip to write it again before you upload it.")
