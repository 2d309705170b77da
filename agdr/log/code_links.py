"""Relates records to the project's files: the paths that a record names, and the ids that a file cites."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from agdr_model.findings import AgdrError
from agdr_model.identifiers import format_id

from ..io.paths import get_relative_path
from .catalog import LogEntry

_PATH = r"(?<![\w./:@*%-])(?:[\w.@*%+-]*+/)*+[\w.@*%+-]*+"
_CITATION = r"(?<![A-Za-z0-9])(?i:ag?dr)(?:[-_]| (?=\d))0*(\d{1,6})(?![\d]|-\d\d-)"
# So many directories have these that the bare name identifies none.
_GENERIC_NAME = r"(?i)(?:readme|index|main|__init__|mod|lib|utils?|types|config|skill|changelog)\..*"


def find_cited_ids(text: str) -> Iterator[str]:
    return (format_id(match[1]) for match in re.finditer(_CITATION, text))


def find_named_paths(entry: LogEntry, root: Path) -> set[str]:
    """Return the path-like words of the record.

    One that starts with `../` is resolved against its directory.
    """
    paths = set()
    with suppress(AgdrError):
        for word in set(
            re.findall(
                _PATH, re.sub(r"\\n|\*\*(?=\w)(?<![\w/]\*\*)|(?<=\w)\*\*(?!/)", " ", entry.source.read_text())
            )
        ):
            path = unquote(word).rstrip(".")
            if path.startswith(("../", "./")):
                paths.add(
                    get_relative_path(entry.path.parent / path, root) + ("/" if path.endswith("/") else "")
                )
            if "/" in path or "." in path or path.endswith("file"):
                paths.add(path.removeprefix("./").removeprefix("/"))
    return paths


def is_path_mentioned(named_paths: set[str], path: PurePosixPath) -> bool:
    """Return whether `named_paths` has `path`, an ancestor or a suffix of it, or a matching glob."""
    candidates = {str(path), f"{path}/"}
    for directory in path.parents[:-1]:
        # Without a slash, a directory's name is an ordinary word.
        candidates |= (
            {f"{directory}/", str(directory)}
            if len(directory.parts) > 1 or directory.name.startswith(".")
            else {f"{directory}/"}
        )
    candidates |= {"/".join(path.parts[start:]) for start in range(1, len(path.parts) - 1)}
    if path.suffix and not re.fullmatch(_GENERIC_NAME, path.name):
        candidates.add(path.name)
    if not candidates.isdisjoint(named_paths):
        return True
    globs = (
        name.rstrip("/")
        for name in named_paths
        if "*" in name and re.match(r"[\w.][\w.@-]*/", name) and name.count("*") < 6
    )
    return any(path.full_match(glob) or path.full_match(f"{glob}/**") for glob in globs)
