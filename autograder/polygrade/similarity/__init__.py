"""Finds the pairs of submissions that are more alike than chance explains, without running any of them."""
