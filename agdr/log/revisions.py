"""Reads a log, and the changed files, at a git revision."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import batched
from pathlib import Path
from typing import NamedTuple

from agdr_model.codes import FindingCode
from agdr_model.findings import AgdrError, create_exception, format_excerpt

from ..formats import MARKDOWN, get_suffix_format
from ..io.discovery import is_excluded_name
from ..io.git import format_pathspec, list_git_output, run_git
from ..io.paths import get_relative_path, has_own_directory
from ..io.reading import read_bytes
from ..io.record_names import is_json_record_name, is_record_name
from ..io.sources import InputSource
from ..io.splitting import split_file
from .decision_log import DecisionLog


class AddedLine(NamedTuple):
    path: str  # relative to the repository's root
    number: int
    text: str


def resolve_commits(root: Path, ref: str) -> tuple[str, str]:
    """Return the commit that `ref` names, and its merge base with HEAD."""
    hint = "name a branch, a tag or a commit; fetch it first if it is on a remote"
    message = f"{format_excerpt(ref)} is not a commit of this repository"
    unknown_ref_error = create_exception(FindingCode.GIT_FAILED, message, root, hint=hint)
    if not ref or ref.startswith("-") or "\0" in ref:
        raise unknown_ref_error
    try:
        commit = (
            run_git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
            .decode()
            .strip()
        )
    except AgdrError:
        raise unknown_ref_error from None
    try:
        return commit, run_git(root, "merge-base", commit, "HEAD").decode().strip()
    except AgdrError:
        is_shallow = run_git(root, "rev-parse", "--is-shallow-repository").strip() == b"true"
        shallow_hint = (
            "the clone is shallow: run `git fetch --unshallow`, or check out with fetch-depth: 0"
            if is_shallow
            else None
        )
        raise create_exception(
            FindingCode.GIT_FAILED,
            f"HEAD and {format_excerpt(ref)} have no merge base",
            root,
            hint=shallow_hint,
        ) from None


def find_log_at(log: DecisionLog, root: Path, commit: str) -> tuple[Path, dict[Path, str]]:
    """Return the log's directory and record blobs at `commit`. Git's rename detection finds a moved log."""
    if blobs := list_record_blobs(log, log.directory, root, commit):
        return log.directory, blobs
    fields = list_git_output(root, "diff", "-M", "--diff-filter=R", "--name-status", "-z", commit, "--")
    old_directories = Counter(
        (root / old_name).parent
        for _, old_name, new_name in batched(fields, 3, strict=True)
        if (root / new_name).parent == log.directory.resolve()
    )
    if not old_directories:
        return log.directory, {}
    directory = Path(os.path.relpath(old_directories.most_common(1)[0][0]))
    return directory, list_record_blobs(log, directory, root, commit)


def list_record_blobs(log: DecisionLog, directory: Path, root: Path, commit: str) -> dict[Path, str]:
    """Return the blob of each file under `directory` at `commit` that may be a record, by its path."""
    blobs = {}
    for line in list_git_output(root, "ls-tree", "-r", "-z", commit, "--", format_pathspec(directory, root)):
        header, _, name = line.partition("\t")
        mode, _, blob = header.split()
        relative_path = Path(get_relative_path(root / name, directory.resolve()))
        path = directory / relative_path
        is_markdown = (
            get_suffix_format(path) == MARKDOWN
            and is_record_name(path, log.settings.registry)
            and not (has_own_directory(path) and path.parent == directory)
        )
        if (
            mode.startswith("100")
            and (is_markdown or is_json_record_name(path))
            and not any(map(is_excluded_name, relative_path.parts))
        ):
            blobs[path] = blob
    return blobs


def read_sources(log: DecisionLog, root: Path, blobs: dict[Path, str]) -> Iterator[InputSource]:
    output = run_git(
        root, "cat-file", "--batch", stdin="".join(f"{blob}\n" for blob in blobs.values()).encode()
    )
    position = 0
    for path in blobs:
        start = output.index(b"\n", position) + 1
        size = output[position:start].split()[-1]
        if not size.isdigit():
            raise create_exception(
                FindingCode.GIT_FAILED, "the file's earlier version is not in this partial clone", path
            )
        position = start + int(size) + 1
        format_name = log.settings.get_dialect_name(path) if get_suffix_format(path) == MARKDOWN else None
        source = InputSource(
            path,
            log.directory,
            text=output[start : position - 1].decode(errors="replace"),
            format_name=format_name,
            registry=log.settings.registry,
        )
        yield from split_file(source) or [source]


def list_changed_files(root: Path, base: str) -> tuple[list[str], list[AddedLine]]:
    """Return the files changed since `base`, and the added lines that may cite a record."""
    options = ("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules")
    untracked_names = list_git_output(root, "ls-files", "-z", "--others", "--exclude-standard")
    names = list_git_output(root, *options, "--no-renames", "--name-only", "-z", base, "--")
    patch = os.fsdecode(
        run_git(
            root,
            *options,
            "-M",
            "-U0",
            "--src-prefix=a/",
            "--dst-prefix=b/",
            "-G[Dd][Rr][-_ ][0-9]",
            base,
            "--",
        )
    )
    lines = list(_iterate_added_lines(patch))
    for name in untracked_names:
        path = root / name
        if path.is_file(follow_symlinks=False) and b"\0" not in (data := read_bytes(path)):
            lines += [
                AddedLine(name, number, text)
                for number, text in enumerate(data.decode(errors="replace").split("\n"), 1)
                if "dr" in text.lower()
            ]
    return sorted({*names, *untracked_names}), lines


def _iterate_added_lines(patch: str) -> Iterator[AddedLine]:
    name, number, is_in_header = "", 0, False
    for line in patch.split("\n"):
        if line.startswith("diff --git "):
            is_in_header = True
        elif is_in_header and line.startswith("+++ "):
            name = line[4:].rstrip("\t").strip('"').removeprefix("b/")
        elif hunk := re.match(r"@@ -\S+ \+(\d+)", line):
            number, is_in_header = int(hunk[1]), False
        elif line.startswith("+") and not is_in_header:
            yield AddedLine(name, number, line[1:])
            number += 1
