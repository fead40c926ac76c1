"""Sorts the files of a download by student and attempt, according to the LMS that named them."""
