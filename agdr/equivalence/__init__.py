"""Checks that two forms of a record say the same."""
