"""Builds logs of any size from the public MADR records in `shared/corpus`, beside the checkout."""

import re
from functools import cache
from itertools import cycle
from pathlib import Path

import agdr

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus" / "madr"
SOURCE_COUNT = 20
MAX_TITLE_LENGTH = 100  # adrkit refuses long titles


@cache
def read_source_texts():
    """Return the longest valid records that have a status, and that supersede no other."""
    rows = [
        row
        for row in agdr.list_records(dir=CORPUS)
        if row["dialect"] == "madr"
        and row["status"] == "executed"
        and not row["supersedes"]
        and len(row["title"]) <= MAX_TITLE_LENGTH
    ]
    paths = sorted((Path(row["path"]) for row in rows), key=lambda path: -path.stat().st_size)
    valid_paths = (path for path in paths if agdr.validate(path).ok)
    return [next(valid_paths).read_text(encoding="utf-8") for _ in range(SOURCE_COUNT)]


def create_project(directory, record_count):
    """Write a project with `record_count` records in `docs/adr`.

    Each has its number in its lines of prose.
    """
    log_directory = directory / "docs" / "adr"
    log_directory.mkdir(parents=True)
    for number, text in zip(range(1, record_count + 1), cycle(read_source_texts()), strict=False):
        unique_text = re.sub(r"(?m)^# .*", rf"\g<0> in service {number}", text, count=1)
        unique_text = re.sub(r"(?m)^(?!#)(.{30,}\w{4}) (?=\w{4})", rf"\1 {number} ", unique_text)
        (log_directory / f"{number:04}-service-{number}.md").write_text(unique_text, encoding="utf-8")
    (directory / ".log4brains.yml").write_text("project:\n  name: bench\n  tz: UTC\n  adrFolder: docs/adr\n")
    return directory
