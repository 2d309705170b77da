"""The project's settings, and the location of its log."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from agdr_md import BUILT_IN_NAMES, BUILT_IN_REGISTRY, DialectRegistry
from agdr_model.codes import FindingCode
from agdr_model.findings import create_exception

from .io.paths import Paths, StrPath, convert_to_paths, find_repository_root, is_inside
from .io.reading import read_text
lazy from .settings_file import read_settings_file

SETTINGS_FILE_NAME = "agdr.toml"
USUAL_DIRECTORIES = (
    "docs/agdr", "docs/adr", "docs/decisions", "docs/architecture/decisions", "doc/adr",
    "architecture/decisions", "adr", "docs/adrs", "doc/decisions", "doc/architecture/decisions",
    "docs/architecture/adr", "docs/architecture-decisions", "adrs", "decisions",
)  # fmt: skip


@dataclass(frozen=True)
class Settings:
    """`root` is the project's directory: that of the settings `file`, or else the repository's root."""

    root: Path = field(default_factory=Path)
    dir: Path | None = None
    dialect: str | None = None
    ignore: tuple[str, ...] = ()
    fill: Mapping[str, str] = frozendict()
    join_subfolders: bool = False
    per_file_ignores: Mapping[str, tuple[str, ...]] = frozendict()
    registry: DialectRegistry = BUILT_IN_REGISTRY
    file: Path | None = None

    @classmethod
    def find(cls, start: StrPath | None = None) -> Settings:
        """Return the nearest `agdr.toml`, or `pyproject.toml` with `[tool.agdr]`, from `start` upwards."""
        directories = _list_ancestors(Path(start or ""))
        for directory in directories:
            for file in (directory / SETTINGS_FILE_NAME, directory / "pyproject.toml"):
                if file.is_file() and (values := read_settings_file(file)) is not None:
                    return cls(root=directory, file=file, **values)
        is_in_repository = (directories[-1] / ".git").exists()
        return cls(directories[-1] if is_in_repository else directories[0])

    @classmethod
    def find_for_paths(cls, paths: Paths | None) -> Settings:
        """Return the settings of the current directory, unless the first of `paths` is in another project."""
        settings = cls.find()
        path = next(iter(convert_to_paths(paths or ())), None)
        if not path or str(path) == "-" or (settings.file and is_inside(path, settings.root)):
            return settings
        path_settings = cls.find(path if path.is_dir() else path.parent)
        if path_settings.file or not (settings.file or is_inside(path, settings.root)):
            return path_settings
        return settings

    def find_log_directory(self, start: Path | None = None) -> Path | None:
        """Return the directory in the settings or in `.adr-dir`, or else the nearest of the usual ones."""
        if self.dir:
            return self.dir
        marker_names = [
            name
            for dialect in map(self.registry.get_dialect, BUILT_IN_NAMES)
            if (name := dialect.directory_marker_file)
        ]
        for directory in _list_ancestors(start or Path()):
            for marker in (directory / name for name in marker_names):
                if marker.is_file():
                    return directory / read_text(marker).lstrip("\ufeff").strip()
            if usual := [directory / name for name in USUAL_DIRECTORIES if (directory / name).is_dir()]:
                return next((candidate for candidate in usual if any(candidate.glob("*[0-9]*"))), usual[0])
        return None

    def resolve_paths(self, paths: Paths | None) -> list[Path]:
        """Return `paths`, or the project's log if there are none."""
        if given_paths := convert_to_paths(paths or ()):
            return given_paths
        if directory := self.find_log_directory():
            return [directory]
        hint = "name one, set dir in agdr.toml, or run `agdr init`"
        raise create_exception(
            FindingCode.NO_RECORDS, "found no directory of decision records", ".", hint=hint
        )

    def get_dialect_name(self, path: Path) -> str | None:
        """Return the dialect that the settings assign to the Markdown at `path`."""
        return self.dialect if self.dialect and (not self.dir or is_inside(path, self.dir)) else None


def _list_ancestors(start: Path) -> list[Path]:
    """Return `start` and its ancestors up to the root of its repository. A relative path stays relative."""
    real_path = start.resolve()
    top = find_repository_root(real_path) or Path(real_path.anchor)
    directories = [real_path, *real_path.parents][: len(real_path.parts) - len(top.parts) + 1]
    return (
        directories
        if start.is_absolute()
        else [Path(os.path.relpath(directory)) for directory in directories]
    )
