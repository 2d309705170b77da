"""Conversion of texts and of files."""
