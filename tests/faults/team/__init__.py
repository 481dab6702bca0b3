"""Random histories of two people who share a repository, and the judges of every command in them.

`python -m tests.faults.team SEED` prints one history as a shell script.
"""
