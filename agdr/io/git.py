"""Runs git. No call fetches, takes a lock, or runs a program that the repository configures."""

import os
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from agdr_model.codes import FindingCode
from agdr_model.findings import AgdrError, create_exception
from agdr_model.identifiers import get_record_name, parse_file_name

from .paths import find_repository_root, get_relative_path, is_inside

_OPTIONS = (
    "-c",
    "log.showSignature=false",
    "-c",
    "core.fsmonitor=false",
    "-c",
    "core.quotePath=false",
    "-c",
    "protocol.allow=never",
)
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0"}
_COMMIT_MARKER = "\x01"


class AdditionTime(NamedTuple):
    """The time of the commit that added a file, or else why it is unknown."""

    timestamp: str | None
    reason: str = ""


def run_git(root: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    """Return the output of git in `root`. Raise `AgdrError` if it fails."""
    try:
        process = subprocess.run(
            ["git", *_OPTIONS, *arguments],
            cwd=root,
            input=stdin,
            capture_output=True,
            env=os.environ | _ENVIRONMENT,
            check=False,
        )
    except OSError:
        raise create_exception(FindingCode.GIT_FAILED, "git is not installed", root) from None
    if process.returncode:
        raise create_exception(
            FindingCode.GIT_FAILED, f"git {arguments[0]} failed: {os.fsdecode(process.stderr).strip()}", root
        )
    return process.stdout


def list_git_output(root: Path, *arguments: str) -> list[str]:
    """Return the NUL-separated words that git prints."""
    return [word for word in os.fsdecode(run_git(root, *arguments)).split("\0") if word]


def format_pathspec(directory: Path, root: Path) -> str:
    return f":(literal){get_relative_path(directory.resolve(), root)}"


def find_addition_times(paths: Iterable[Path]) -> dict[Path, AdditionTime]:
    times = {}
    find_root, read_log = cache(find_repository_root), cache(_read_addition_times)
    for path in paths:
        root = find_root(path.resolve().parent)
        if path.suffix == ".jsonl":
            times[path] = AdditionTime(None, "a line of JSON Lines has no history of its own")
        elif not root:
            times[path] = AdditionTime(None, "the file is not in a git repository")
        else:
            timestamps, reason = read_log(root)
            times[path] = AdditionTime(timestamps.get(get_relative_path(path.resolve(), root)), reason)
    return times


def _read_addition_times(root: Path) -> tuple[dict[str, str], str]:
    """Return when each record file was added, following renames, and the reason for any that is absent."""
    arguments = (
        "log",
        "--reverse",
        "--topo-order",
        "--full-history",
        "-z",
        "-m",
        "-M",
        "--name-status",
        "--format=%x01%aI|%P|%D",
    )
    try:
        output = os.fsdecode(run_git(root, *arguments, "--", "*.md", "*.mdx", "*.markdown", "*.json"))
    except AgdrError as error:
        return {}, f"{error.findings[0].message}; the file counts as untracked"
    times: dict[str, str] = {}
    for commit in output.split(_COMMIT_MARKER)[1:]:
        header, *words = commit.split("\0")
        time, parents, decorations = header.split("|", 2)
        if "grafted" in decorations.split(", "):
            return {}, "the clone is shallow, so its history is incomplete; run git fetch --unshallow"
        for old_name, name in _iterate_additions(iter(words)):
            # A merge is listed once for each parent, and shows the other parent's files as added.
            is_known = " " in parents and times.get(name, time) != time
            if not is_known:
                times[name] = times.get(old_name, time)
    return times, "the file is untracked, or not committed yet"


def _iterate_additions(words: Iterator[str]) -> Iterator[tuple[str, str]]:
    """Yield the former name, or an empty string, and the name of each added or renamed file."""
    for word in words:
        status, name = word.strip(), next(words, "")
        if status.startswith("R"):
            new_name = next(words)
            old, new = (parse_file_name(get_record_name(Path(path))) for path in (name, new_name))
            # Records resemble each other, so git's similarity alone would pair unrelated ones.
            is_same_record = (
                status == "R100" or old.slug == new.slug or (old.id is not None and old.id == new.id)
            )
            yield name if is_same_record else "", new_name
        elif status == "A":
            yield "", name


def list_files_ever_added(directory: Path, former_directories: Sequence[Path]) -> list[Path]:
    """Return each file under `directory` that any ref's history or any worktree has, relative to it.

    The history of `former_directories`, from which the log may have moved, counts too.
    """
    root = find_repository_root(directory.resolve())
    paths: list[Path] = []
    if not root:
        return paths
    prefix = Path(get_relative_path(directory.resolve(), root))
    with suppress(AgdrError):
        paths += _list_added_files(
            root, [directory, *(path for path in former_directories if is_inside(path, root))]
        )
        if (root / ".git").is_file() or (root / ".git" / "worktrees").is_dir():
            for line in list_git_output(root, "worktree", "list", "--porcelain", "-z"):
                if line.startswith("worktree "):
                    log_directory = Path(line.removeprefix("worktree ")) / prefix
                    paths += [
                        path.relative_to(log_directory)
                        for pattern in ("*", "*/*")
                        for path in log_directory.glob(pattern)
                    ]
    return paths


def list_files_on_other_refs(directory: Path) -> list[Path]:
    """Return each file under `directory` that was added on a branch which HEAD does not contain."""
    root = find_repository_root(directory.resolve())
    with suppress(AgdrError):
        if root:
            return _list_added_files(root, [directory], "--not", "HEAD")
    return []


def _list_added_files(root: Path, directories: Sequence[Path], *revisions: str) -> list[Path]:
    prefixes = [Path(get_relative_path(directory.resolve(), root)) for directory in directories]
    pathspecs = [format_pathspec(directory, root) for directory in directories]
    options = ("--full-history", "--format=", "--name-only", "--no-renames", "--diff-filter=A", "-m", "-z")
    names = list_git_output(root, "log", *options, "--all", *revisions, "--", *pathspecs)
    paths = {Path(name.lstrip("\n")) for name in names}
    return [
        next(path.relative_to(prefix) for prefix in prefixes if path.is_relative_to(prefix))
        for path in paths
        if any(map(path.is_relative_to, prefixes))
    ]
