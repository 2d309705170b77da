"""The Markdown formats. `data/` has a TOML file and a template for each."""
