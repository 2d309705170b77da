"""Reads the options. Each form has an extractor, and `selection` decides which candidates are options."""
