"""The words that the reader matches. `data/` has a file for each language."""
