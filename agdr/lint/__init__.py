"""`validate` and `fix`. The rules are in `rules/`, and `registry.py` lists them."""
