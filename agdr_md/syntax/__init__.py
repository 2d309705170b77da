"""Markdown, YAML and TOML syntax. Nothing here knows a field, a dialect or a language."""
