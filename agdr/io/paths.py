"""Operations on paths."""

import os
from collections.abc import Iterable
from pathlib import Path

from agdr_model.identifiers import DIRECTORY_RECORD_STEMS, get_stem
lazy from agdr_md import format_link_path

type StrPath = str | os.PathLike[str]
type Paths = StrPath | Iterable[StrPath]

STDIN_PATH = Path("<stdin>")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif")


def convert_to_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]


def convert_to_strings(values: Iterable[object] | int) -> list[str]:
    """Return the ids or codes that a caller gave, whether one or several."""
    return [str(values)] if isinstance(values, str | int) else list(map(str, values))


def get_absolute_path(path: StrPath) -> str:
    """Return the absolute, normalised form of `path`, without asking the file system."""
    return os.path.abspath(path)  # noqa: PTH100


def get_record_key(path: Path) -> str:
    """Return a key that a record's Markdown and JSON files share."""
    return get_stem(get_absolute_path(path))


def get_relative_path(path: StrPath, start: StrPath) -> str:
    return os.path.relpath(path, start).replace(os.sep, "/")


def format_relative_link(path: Path, start: Path) -> str:
    """Return the destination of a Markdown link from the directory `start` to `path`."""
    return format_link_path(path.name if path.parent == start else get_relative_path(path, start))


def is_inside(path: Path, directory: Path) -> bool:
    return path.resolve().is_relative_to(directory.resolve())


def path_exists(path: StrPath) -> bool:
    """Return whether `path`, which may be any text from a record, leads to a file or directory."""
    return os.path.exists(path)  # noqa: PTH110


def has_own_directory(path: Path) -> bool:
    """Return whether the record at `path` is named after its directory, as `0001-queue/README.md` is."""
    return get_stem(path.name).lower() in DIRECTORY_RECORD_STEMS


def get_log_directory(path: Path) -> Path:
    return Path(os.path.normpath(path.parent / "..")) if has_own_directory(path) else path.parent


def find_repository_root(path: Path) -> Path | None:
    return next((directory for directory in (path, *path.parents) if (directory / ".git").exists()), None)
