# Each hook checks the whole log on every commit: pre-commit passes no deleted file, and a misnamed record
# would match no pattern.
- id: agdr-validate
  name: agdr validate
  description: Check the decision records against their rules and their log.
  entry: agdr validate
  language: python
  language_version: python3.15
  always_run: true
  pass_filenames: false
- id: agdr-check
  name: agdr check
  description: Check that the records' Markdown and JSON say the same.
  entry: agdr check
  args: [docs/agdr]
  language: python
  language_version: python3.15
  always_run: true
  pass_filenames: false
- id: agdr-index
  name: agdr index --check
  description: Check that the log's index is up to date.
  entry: agdr index --check
  language: python
  language_version: python3.15
  always_run: true
  pass_filenames: false
