"""Counts the launches and loads of calls under Oclgrind. See ../counts.py."""
