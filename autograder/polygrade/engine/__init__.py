"""Joins repair, run and score into one function, and runs it on this machine or on a cluster."""
