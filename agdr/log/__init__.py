"""Keeps and queries a decision log. Each change is one call that writes all its files or none."""
